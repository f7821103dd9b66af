import { type Locator, type Page, expect } from "@playwright/test";

export interface Point {
  x: number;
  y: number;
}

export async function middleOf(element: Locator): Promise<Point> {
  // An edit draws its card afresh, and an element that has just been replaced has no box.
  const box = await element.boundingBox();
  if (box) return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  await expect(element).toBeVisible();
  return middleOf(element);
}

/** One tab on one flow, driven as a designer would. */
export class Editor {
  readonly canvas: Locator;

  constructor(
    readonly page: Page,
    readonly id: string,
  ) {
    this.canvas = page.locator("[data-canvas]");
  }

  /** `query` is such as `node=greet` or `view=0,0,1`. */
  async open(query = ""): Promise<this> {
    await this.page.goto(`/flows/${this.id}${query && `?${query}`}`);
    await this.ready();
    return this;
  }

  async ready(): Promise<void> {
    await expect(this.canvas).toHaveAttribute("data-view", /,/);
  }

  async inNewTab(query = ""): Promise<Editor> {
    return new Editor(await this.page.context().newPage(), this.id).open(query);
  }

  card(node: string): Locator {
    return this.page.locator(`[data-node=${JSON.stringify(node)}]`);
  }

  field(name: string): Locator {
    return this.page.locator(`[data-field=${JSON.stringify(name)}]`).first();
  }

  /** The port of a card's exit; -1 is the last. */
  port(node: string, row: number): Locator {
    return this.card(node).locator("[data-port]").nth(row);
  }

  header(node: string): Locator {
    return this.card(node).locator(".card-head");
  }

  async select(node: string): Promise<void> {
    await this.header(node).click();
  }

  get saveState(): Locator {
    return this.page.locator("[data-save-state]");
  }

  async saved(): Promise<void> {
    await expect(this.saveState).toHaveAttribute("data-save-state", "saved");
  }

  /** The draft as the server has it. */
  async stored(): Promise<string> {
    const reply = await this.page.request.get(`/api/flows/${this.id}/export`);
    expect(reply.status()).toBe(200);
    return (await reply.body()).toString();
  }

  /** The file, once every edit has been saved. */
  async exported(): Promise<string> {
    await this.saved();
    return this.stored();
  }

  async view(): Promise<Point & { zoom: number }> {
    const [x, y, zoom] = (await this.canvas.getAttribute("data-view"))!.split(",").map(Number);
    return { x, y, zoom };
  }

  async drag(from: Locator | Point, to: Locator | Point, button: "left" | "middle" = "left"): Promise<void> {
    const [start, end] = await Promise.all([from, to].map((place) => ("x" in place ? place : middleOf(place))));
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(end.x, end.y, { steps: 4 });
    await this.page.mouse.up({ button });
    await this.painted();
  }

  async dragBy(element: Locator, x: number, y: number): Promise<void> {
    const start = await middleOf(element);
    await this.drag(start, { x: start.x + x, y: start.y + y });
  }

  async painted(): Promise<void> {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /** Presses a shortcut with the focus on the canvas. */
  async press(keys: string): Promise<void> {
    await this.canvas.press(keys);
    await this.painted();
  }
}

import { expect, test } from "@playwright/test";
import type { ElementHandle, KeyInput, Page, Point } from "puppeteer-core";

/** A page in Firefox, used with the mouse and the keyboard. Elements are named by CSS, and perhaps by their words. */
export class Tab {
  constructor(readonly page: Page) {}

  /** Waits for the first one that shows. */
  async find(selector: string, words = ""): Promise<ElementHandle<Element>> {
    const first = (selector: string, words: string) =>
      [...document.querySelectorAll(selector)].find((element) => element.checkVisibility() && element.textContent.includes(words));
    let found: ElementHandle<Element> | null = null;
    // It is tried again if the page is left meanwhile.
    await expect(async () => {
      found = (await this.page.evaluateHandle(first, selector, words)).asElement() as ElementHandle<Element> | null;
      expect(found, `${selector} ${words}`).toBeTruthy();
    }).toPass({ timeout: 20_000, intervals: [100] });
    return found!;
  }

  async middleOf(selector: string, words = ""): Promise<Point> {
    await this.painted();
    return (await this.find(selector, words)).clickablePoint();
  }

  async click(selector: string, words = ""): Promise<void> {
    await this.find(selector, words);
    const { x, y } = await this.middleOf(selector, words);
    await this.page.mouse.click(x, y);
  }

  async type(selector: string, text: string): Promise<void> {
    await this.click(selector);
    await this.page.keyboard.type(text);
  }

  async drag(from: Point, to: Point): Promise<void> {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 4 });
    await this.page.mouse.up();
  }

  async withControl(key: KeyInput): Promise<void> {
    await this.page.keyboard.down("Control");
    await this.page.keyboard.press(key);
    await this.page.keyboard.up("Control");
  }

  /** As whoever is signed in. With a `body`, it is posted. */
  fetch(path: string, body?: object): Promise<string> {
    const request: RequestInit = body ? { method: "POST", body: JSON.stringify(body) } : {};
    return this.page.evaluate(async (path, request) => (await fetch(path, request)).text(), path, request);
  }

  async screenshot(name: string): Promise<void> {
    await this.painted();
    await this.page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  }

  private async painted(): Promise<void> {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }
}

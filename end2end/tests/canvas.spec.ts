import { type Editor, expect, grid, middleOf, test, turing } from "../support/index.ts";

const VIEW = "view=40,120,1";
const edges = async (editor: Editor) =>
  JSON.parse(await editor.exported()).graph.edges.map((edge: { source: string; target: string }) => `${edge.source}>${edge.target}`);
const positionOf = async (editor: Editor, index: number) => JSON.parse(await editor.exported()).graph.nodes[index].position;

test("the address sets the view, and a card's corner is its position", async ({ edit }) => {
  const editor = await edit(turing, "view=25,75,0.5");
  await expect(editor.canvas).toHaveAttribute("data-view", "25,75,0.5");
  const [canvas, card] = [(await editor.canvas.boundingBox())!, (await editor.card("later").boundingBox())!];
  expect([card.x - canvas.x, card.y - canvas.y, card.width]).toEqual([25 + 340, 75 + 130, 120]);
});

test("the address picks a flow of a bundle and a node in it", async ({ edit }) => {
  const bundle = [{ ...JSON.parse(turing.text), id: "first" }, { ...JSON.parse(grid(400).text), id: "second" }];
  const editor = await edit({ name: "bundle.json", text: JSON.stringify(bundle) }, "flow=second&node=n333");
  await expect(editor.card("n333")).toBeInViewport();
  await expect(editor.card("n333")).toHaveClass(/selected/);
  expect(await editor.page.locator("[data-node]").count()).toBeLessThan(100);
});

test("two fingers, the middle button and Space pan; a pinch zooms about the pointer", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await page.mouse.move(700, 700);
  await page.mouse.wheel(30, -50);
  await expect(editor.canvas).toHaveAttribute("data-view", "10,170,1");
  const header = await middleOf(editor.header("ask"));
  await editor.drag(header, { x: header.x + 20, y: header.y + 10 }, "middle");
  await expect(editor.canvas).toHaveAttribute("data-view", "30,180,1");
  await page.keyboard.down("Space");
  await editor.dragBy(editor.header("ask"), 10, 20);
  await page.keyboard.up("Space");
  await expect(editor.canvas).toHaveAttribute("data-view", "40,200,1");

  const before = await middleOf(editor.header("ask"));
  await page.mouse.move(before.x, before.y);
  await page.keyboard.down("Control");
  for (let step = 0; step < 5; step++) await page.mouse.wheel(0, -10);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await editor.card("ask").boundingBox())!.width).toBeCloseTo(240 * Math.exp(0.5), 0);
  const after = await middleOf(editor.header("ask"));
  expect(Math.hypot(after.x - before.x, after.y - before.y)).toBeLessThan(1.5);
  expect(await page.evaluate(() => visualViewport!.scale)).toBe(1);
  expect(await editor.exported()).toBe(turing.text);
});

test("scrolling a panel leaves the canvas still", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await page.locator("[data-kind]").first().hover();
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.locator(".palette-list").evaluate((list) => list.scrollTop)).toBeGreaterThan(0);
  await expect(editor.canvas).toHaveAttribute("data-view", "40,120,1");
});

test("two fingers on a touch screen pinch and pan", async ({ edit, page, context }) => {
  const editor = await edit(turing, VIEW);
  const touch = await context.newCDPSession(page);
  const spread = (gap: number) => [{ x: 700 - gap, y: 700, id: 1 }, { x: 700 + gap, y: 700, id: 2 }];
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: spread(50) });
  for (const gap of [75, 100]) await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: spread(gap) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await editor.view()).zoom).toBeCloseTo(2, 1);
});

test("Fit shows the whole flow, and the minimap leads back into it", async ({ edit, page }) => {
  const editor = await edit(grid(400), VIEW);
  await page.getByRole("button", { name: "Fit" }).click();
  await expect.poll(async () => (await editor.view()).zoom).toBeLessThan(0.15);
  await expect(page.locator("[data-node]")).toHaveCount(0);
  await editor.press("0");
  await page.locator(".minimap").click({ position: { x: 160, y: 98 } });
  await expect(editor.card("n399")).toBeInViewport();
});

test("the header drags a card from the farthest zoom", async ({ edit }) => {
  const editor = await edit(grid(9), "view=300,300,0.01");
  const canvas = (await editor.canvas.boundingBox())!;
  const from = { x: canvas.x + 300 + (340 + 120) * 0.01, y: canvas.y + 300 + (200 + 20) * 0.01 };
  await editor.drag(from, { x: from.x + 20, y: from.y + 10 });
  expect(await positionOf(editor, 4)).toEqual({ x: 2340, y: 1200 });
});

test("Escape gives up a drag", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  const [before, header] = [await editor.card("ask").boundingBox(), await middleOf(editor.header("ask"))];
  await page.mouse.move(header.x, header.y);
  await page.mouse.down();
  await page.mouse.move(header.x + 50, header.y + 200, { steps: 3 });
  await expect.poll(async () => (await editor.card("ask").boundingBox())!.y).toBe(before!.y + 200);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect.poll(() => editor.card("ask").boundingBox()).toEqual(before);
  expect(await editor.exported()).toBe(turing.text);
});

test("edges are re-targeted, deleted and drawn by their ports", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await editor.drag(editor.port("ask", 0), editor.header("later"));
  expect(await edges(editor)).toEqual(["start>ask", "ask>later"]);

  const input = (await editor.card("later").boundingBox())!;
  await editor.drag({ x: input.x, y: input.y + 20 }, editor.header("bye"));
  expect(await editor.exported()).toBe(turing.text);

  await editor.drag(editor.port("ask", 0), editor.header("start"));
  await expect(page.getByText("Nothing can lead into")).toBeVisible();
  expect(await editor.exported()).toBe(turing.text);

  await editor.port("start", 0).click();
  await page.getByRole("button", { name: "Delete this connection" }).click();
  expect(await edges(editor)).toEqual(["ask>bye"]);
  await editor.drag(editor.port("start", 0), editor.header("later"));
  expect(await edges(editor)).toEqual(["ask>bye", "start>later"]);
});

test("a fault shows on its card as soon as it is made, and goes when it is undone", async ({ edit }) => {
  const editor = await edit(turing, VIEW);
  await expect(editor.card("later")).toHaveClass(/has-/);
  await editor.drag(editor.port("ask", 0), editor.header("later"));
  await expect(editor.card("bye")).toHaveClass(/has-/);
  await expect(editor.card("later")).not.toHaveClass(/has-/);
  await editor.press("Control+z");
  await expect(editor.card("bye")).not.toHaveClass(/has-/);
});

test("keys in a text box act on its text, not on the node", async ({ edit }) => {
  const editor = await edit(turing, "node=ask");
  await editor.field("aiInstruction").fill("ab");
  for (let press = 0; press < 4; press++) await editor.page.keyboard.press("Backspace");
  await expect(editor.card("ask")).toBeVisible();
});

test("Tidy is one undo step", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await page.getByRole("button", { name: "Tidy" }).click();
  await expect.poll(() => editor.stored()).not.toBe(turing.text);
  await editor.press("Control+z");
  expect(await editor.exported()).toBe(turing.text);
});

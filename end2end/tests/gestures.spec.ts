import { type Editor, expect, grid, middleOf, samples, superDialog, test, turing } from "../support/index.ts";

const VIEW = "view=40,120,1";
const graph = async (editor: Editor) => JSON.parse(await editor.exported()).graph;
const edges = async (editor: Editor): Promise<string[]> =>
  (await graph(editor)).edges.map((edge: { source: string; target: string }) => `${edge.source}>${edge.target}`);
const positions = async (editor: Editor) => (await graph(editor)).nodes.map((node: { position: object }) => node.position);
const selected = async (editor: Editor) => (await editor.page.locator(".card.selected").getAttribute("data-node"))!;
const choose = (editor: Editor, name: string) => editor.page.getByRole("menuitem", { name, exact: true }).click();

/** The middle of the edge from `ask` to `bye`. */
async function onEdge(editor: Editor) {
  const [from, to] = [await middleOf(editor.port("ask", 0)), (await editor.card("bye").boundingBox())!];
  return { x: (from.x + to.x) / 2, y: (from.y + to.y + 20) / 2 };
}

test("a line dropped on empty canvas makes a node and leads to it, in one undo step", async ({ edit, page }) => {
  const editor = await edit(superDialog, VIEW);
  await editor.drag(editor.port("ask", -1), { x: 700, y: 600 });
  await expect(page.getByRole("menuitem", { name: "Anywhere" })).toHaveCount(0);
  await choose(editor, "Scripted line");
  const added = await selected(editor);
  expect(JSON.parse(await editor.exported()).nodes[0].edges[1].target_node_id).toBe(added);
  expect(await editor.card(added).boundingBox()).toMatchObject({ x: 700, y: 580 });
  await editor.press("Control+z");
  expect(await editor.exported()).toBe(superDialog.text);
});

test("a kind dropped on an edge is inserted, and delete and reconnect takes it out again", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  const [at, canvas] = [await onEdge(editor), (await editor.canvas.boundingBox())!];
  await page.locator("[data-kind]").first().dragTo(editor.canvas, { targetPosition: { x: at.x - canvas.x, y: at.y - canvas.y } });
  const added = await selected(editor);
  expect(await edges(editor)).toEqual(["start>ask", `ask>${added}`, `${added}>bye`]);
  await editor.header(added).click({ button: "right" });
  await choose(editor, "Delete and reconnect");
  expect(await editor.exported()).toBe(turing.text);
});

test("a loose card dropped on an edge goes into it", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await page.mouse.dblclick(500, 700);
  await choose(editor, "Question");
  const added = await selected(editor);
  await editor.drag(editor.header(added), await onEdge(editor));
  expect(await edges(editor)).toEqual(["start>ask", `ask>${added}`, `${added}>bye`]);
});

for (const sample of samples) {
  test(`${sample.format}: the wording is edited on the card`, async ({ edit, page }) => {
    const editor = await edit(sample, VIEW);
    await editor.card("ask").locator(".card-says").dblclick();
    await expect(page.locator(".card-editor textarea")).toBeFocused();
    await page.keyboard.type("Nicely: ");
    await page.keyboard.press("Escape");
    await expect(page.locator(".card-editor")).toHaveCount(0);
    await expect(editor.card("ask")).toContainText("Nicely: ");
    expect((await editor.exported()).replace("Nicely: ", "")).toBe(sample.text);
  });
}

test("Shift and a marquee select several, which move, align and tidy together", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  const canvas = (await editor.canvas.boundingBox())!;
  await page.keyboard.down("Shift");
  await editor.drag({ x: canvas.x + 700, y: canvas.y + 600 }, { x: canvas.x + 900, y: canvas.y + 60 });
  await editor.select("ask");
  await editor.select("bye");
  await page.keyboard.up("Shift");
  await expect(page.locator(".card.selected")).toHaveCount(2);
  await editor.dragBy(editor.header("ask"), -20, 50);
  expect(await positions(editor)).toEqual([{ x: 0, y: 0 }, { x: 320, y: 50 }, { x: 680, y: 0 }, { x: 660, y: 310 }]);

  await editor.header("ask").click({ button: "right" });
  await choose(editor, "Align left");
  const aligned = await positions(editor);
  expect(aligned[3]).toEqual({ x: 320, y: 310 });

  await editor.header("ask").click({ button: "right" });
  await choose(editor, "Tidy these nodes");
  await expect.poll(() => positions(editor)).not.toEqual(aligned);
  const [start, , bye] = await positions(editor);
  expect([start, bye]).toEqual([aligned[0], aligned[2]]);
});

test("a card snaps level with its neighbour, unless Alt is held", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await editor.dragBy(editor.header("ask"), 30, 3);
  expect((await positions(editor))[1]).toEqual({ x: 370, y: 0 });
  await page.keyboard.down("Alt");
  await editor.dragBy(editor.header("ask"), 30, 3);
  expect((await positions(editor))[1]).toEqual({ x: 400, y: 3 });
});

test("a sticky note is written, moved and kept, and the file stays as it was", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await page.mouse.click(500, 700, { button: "right" });
  await choose(editor, "Add a note");
  const note = page.getByRole("textbox", { name: "Note" });
  await expect(note).toBeFocused();
  await page.keyboard.type("Ask <b>legal</b> first");
  await editor.dragBy(page.locator(".sticky header"), 60, -40);
  expect(await editor.exported()).toBe(turing.text);
  await page.reload();
  await expect(note).toHaveValue("Ask <b>legal</b> first");
  expect(await page.locator(".sticky").boundingBox()).toMatchObject({ x: 560, y: 660 });
  await page.getByRole("button", { name: "Delete this note" }).click();
  await expect(note).toHaveCount(0);
  await editor.press("Control+z");
  await expect(note).toHaveValue("Ask <b>legal</b> first");
});

test("what leads to and from a node stays lit, and the rest is dimmed", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  await editor.select("ask");
  await editor.press("p");
  await expect(page.locator(".card.dimmed")).toHaveAttribute("data-node", "later");
  await editor.select("later");
  await expect(page.locator(".card.dimmed")).toHaveCount(3);
  await page.getByRole("button", { name: "Show all" }).click();
  await expect(page.locator(".card.dimmed")).toHaveCount(0);
});

test("the menu of a selection works by keyboard", async ({ edit, page }) => {
  const editor = await edit(grid(4), "node=n2");
  await editor.press("Shift+F10");
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await expect(editor.card("n2")).toHaveCount(0);
  await expect(page.getByRole("menu", { name: "Actions" })).toHaveCount(0);
  await expect(editor.canvas).toBeFocused();
});

test("the menu duplicates, cuts and pastes", async ({ edit, page }) => {
  const editor = await edit(turing, VIEW);
  const questions = async () => (await graph(editor)).nodes.filter((node: { type: string }) => node.type === "aiQuestion").length;
  await editor.header("ask").click({ button: "right" });
  await choose(editor, "Duplicate");
  expect(await questions()).toBe(2);
  await editor.header("ask").click({ button: "right" });
  await choose(editor, "Cut");
  expect(await questions()).toBe(1);
  await page.context().grantPermissions(["clipboard-read"]);
  await page.mouse.click(350, 850, { button: "right" });
  await choose(editor, "Paste");
  await expect.poll(questions).toBe(2);
});

test("a double click steps into a sub-flow", async ({ edit }) => {
  const [main, inner] = [JSON.parse(turing.text), JSON.parse(grid(3).text)];
  Object.assign(main.graph.nodes[1], { type: "subFlow", data: { type: "subFlow", subFlowId: "inner" } });
  const bundle = [{ ...main, id: "main" }, { ...inner, id: "inner" }];
  const editor = await edit({ name: "bundle.json", text: JSON.stringify(bundle) }, VIEW);
  await editor.card("ask").locator(".card-says").dblclick();
  await expect(editor.card("n1")).toBeVisible();
});

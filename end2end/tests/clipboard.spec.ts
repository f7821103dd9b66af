import { Editor, expect, test } from "../support/index.ts";
import { smallFlow, step } from "../support/screens.ts";
import { turing } from "../support/samples.ts";

const menu = { ...step("menu", "ask"), instruction: "When they choose, call menu_done.", colour: "teal" };
const desk = smallFlow("desk", [menu]);
const nodesOf = async (editor: Editor) => JSON.parse(await editor.exported()).nodes;

async function selectGroup(editor: Editor): Promise<void> {
  await editor.press("Shift+1");
  await editor.select("menu");
  await editor.header("ask").click({ modifiers: ["Shift"] });
}

test("a group pasted into another tab has new ids, its inner edges and a note of what stayed behind", async ({ edit, upload, context }) => {
  const source = await edit(desk);
  await selectGroup(source);
  await source.press("Control+c");
  await expect(source.page.getByText("Copied 2 nodes")).toBeVisible();

  const other = await new Editor(await context.newPage(), await upload(desk)).open();
  await other.press("Control+v");
  await expect(other.page.getByText(/left unconnected.*bye/)).toBeVisible();
  await expect(other.page.getByRole("heading", { name: "2 nodes selected" })).toBeVisible();
  const [ask, pasted] = (await nodesOf(other)).slice(4);
  expect(pasted).toMatchObject({ id: "menu_2", colour: "teal", instruction: "When they choose, call menu_done_2." });
  expect(pasted.edges).toMatchObject([{ id: "menu_done_2", target_node_id: "ask_2" }]);
  expect(ask.edges[0].target_node_id).toBeNull();

  for (const id of ["menu_2", "ask_2"]) await expect(other.card(id)).toBeInViewport({ ratio: 0.99 });
  const boxes = await Promise.all((await other.page.locator("[data-node]").all()).map((card) => card.boundingBox()));
  for (const a of boxes) {
    const under = boxes.filter((b) => a!.x < b!.x + b!.width && b!.x < a!.x + a!.width && a!.y < b!.y + b!.height && b!.y < a!.y + a!.height);
    expect(under).toEqual([a]);
  }
  expect(await source.exported()).toBe(desk.text);
  await other.press("Control+z");
  expect(await other.exported()).toBe(desk.text);
});

test("cut takes the nodes out until they are pasted, and duplicate leaves the clipboard alone", async ({ edit }) => {
  const editor = await edit(desk, "node=menu");
  await editor.press("Control+x");
  await expect(editor.card("menu")).toHaveCount(0);
  await editor.press("Shift+1");
  await editor.select("bye");
  await editor.press("Control+d");
  await editor.press("Control+d");
  await editor.press("Control+v");
  await expect(editor.card("menu")).toBeVisible();
  expect((await nodesOf(editor)).map(({ id }: { id: string }) => id)).toEqual(["greet", "ask", "bye", "bye_2", "bye_3", "menu"]);
});

test("copy, paste and duplicate work on a Russian keyboard", async ({ edit, page, context }) => {
  const editor = await edit(desk, "node=bye");
  await editor.canvas.focus();
  const keyboard = await context.newCDPSession(page);
  for (const [key, latin] of ["сC", "мV", "вD"]) {
    const press = { key, code: `Key${latin}`, windowsVirtualKeyCode: latin.charCodeAt(0), modifiers: 2 };
    await keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...press });
    await keyboard.send("Input.dispatchKeyEvent", { type: "keyUp", ...press });
  }
  await expect(editor.card("bye_3")).toBeVisible();
});

test("a text box keeps its own clipboard, and another format is refused", async ({ edit, page }) => {
  const editor = await edit(desk, "node=ask");
  for (const keys of ["Control+a", "Control+c", "End", "Control+v"]) await editor.field("instruction").press(keys);
  await expect(editor.field("instruction")).toHaveValue("Ask how you can help.".repeat(2));
  await editor.select("ask");
  await editor.press("Control+v");
  await expect(page.getByText("There are no nodes on the clipboard")).toBeVisible();
  await editor.press("Control+c");
  expect(await nodesOf(editor)).toHaveLength(4);

  const other = await edit(turing);
  await other.press("Control+v");
  await expect(page.getByText("SuperDialog nodes cannot be pasted into a Turing flow")).toBeVisible();
  expect(await other.exported()).toBe(turing.text);
});

test("a command copies to the real clipboard, and pastes even where the browser will not let it read", async ({ edit, page, context }) => {
  const editor = await edit(desk, "node=bye");
  const run = async (command: string) => {
    await editor.press("Control+k");
    await page.keyboard.type(command);
    await page.keyboard.press("Enter");
  };
  await run("Copy the selection");
  await run("Paste nodes");
  await expect(editor.card("bye_2")).toBeVisible();
  await context.grantPermissions(["clipboard-read"]);
  await page.reload();
  await editor.ready();
  await run("Paste nodes");
  await expect(editor.card("bye_3")).toBeVisible();
});

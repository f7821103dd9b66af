import type { Page } from "@playwright/test";
import { type Editor, expect, superDialog, test, vfdl } from "../support/index.ts";
import { button, smallFlow } from "../support/screens.ts";

const code = (page: Page) => page.getByRole("textbox", { name: "The file's text" });
const show = (page: Page, view: string) => button(page.getByRole("group", { name: "View" }), view).click();
const notice = (page: Page) => page.locator(".source-notice");

/** Puts the caret at the end of the line that has `text`, and then `back` letters before that. */
async function caretAt(page: Page, text: string, back = 0) {
  await page.locator(".cm-line", { hasText: text }).first().click({ position: { x: 2, y: 8 } });
  await page.keyboard.press("End");
  for (let left = back; left > 0; left--) await page.keyboard.press("ArrowLeft");
}

async function reword(editor: Editor, text: string) {
  const other = await editor.inNewTab("node=ask");
  await other.field("instruction").fill(text);
  await expect.poll(() => other.stored()).toContain(text);
  await other.page.close({ runBeforeUnload: true });
}

test("the editor is fetched only when it is opened, follows the selection, and looking changes nothing", async ({ edit, page }) => {
  const fetched: string[] = [];
  page.on("request", (request) => /vendor|edits/.test(request.url()) && fetched.push(request.url()));
  const editor = await edit(superDialog, "node=bye");
  expect(fetched).toEqual([]);
  await show(page, "Source");
  await expect(page.locator(".cm-activeLine")).toContainText('"id": "bye"');
  await caretAt(page, superDialog.wording);
  await expect(editor.field("instruction")).toHaveValue(superDialog.wording);
  await show(page, "Canvas");
  await expect(button(page, "Undo")).toBeDisabled();
  expect(fetched.filter((address) => address.includes("vendor"))).toHaveLength(1);
  expect(await editor.exported()).toBe(superDialog.text);
});

test("typing is applied as an undo step that keeps the mark and the line breaks, and its keys stay in the editor", async ({ edit, page }) => {
  const text = `\ufeff${vfdl.text.replaceAll("\n", "\r\n")}`;
  const editor = await edit({ ...vfdl, text }, "node=ask");
  await show(page, "Source");
  await caretAt(page, vfdl.wording);
  await page.keyboard.press("Backspace");
  await page.keyboard.type(" - or 0 days");
  const wording = `${vfdl.wording.slice(0, -1)} - or 0 days`;
  await expect(editor.field("prompt")).toHaveValue(new RegExp(wording));
  expect(await editor.exported()).toBe(text.replace(vfdl.wording, wording));
  while (await button(page, "Undo").isEnabled()) await button(page, "Undo").click();
  await expect(code(page)).toContainText(vfdl.wording);
  expect(await editor.exported()).toBe(text);
});

test("edits made elsewhere appear without moving the caret, and findings are marked", async ({ edit, page }) => {
  const editor = await edit(superDialog);
  await show(page, "Source");
  await caretAt(page, "They name a day", 3);
  await reword(editor, "Ask for a date.");
  await expect(code(page)).toContainText("Ask for a date.");
  await page.keyboard.type("!");
  await expect(page.locator(".cm-lintRange-error")).toContainText('"bye!"');
  expect(await editor.exported()).toBe(superDialog.text.replace(superDialog.wording, "Ask for a date.").replace('"bye"}', '"bye!"}'));
});

test("text that does not parse outlives other views and a reload, and then merges with what was changed meanwhile", async ({ edit, page }) => {
  const editor = await edit(superDialog);
  await show(page, "Source");
  await caretAt(page, '"team"');
  await page.keyboard.type(' "mine": ,');
  await expect(notice(page)).toContainText("Line 4");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "unapplied");
  await show(page, "Canvas");
  await reword(editor, "Ask for a date.");
  await page.reload();
  await expect(editor.saveState).toHaveAttribute("data-save-state", "unapplied");
  await button(page, "Go to the line").click();
  await expect(page.locator(".cm-activeLine")).toContainText('"mine": ,');
  await caretAt(page, '"team"', 1);
  await page.keyboard.type("1");
  await expect(notice(page)).toBeHidden();
  expect(await editor.exported()).toBe(superDialog.text.replace(superDialog.wording, "Ask for a date.").replace("1.10},", '1.10}, "mine": 1,'));
  await page.reload();
  await editor.ready();
  await editor.saved();
});

test("a clash is asked about, and text can be discarded and brought back", async ({ edit, page }) => {
  const editor = await edit(superDialog);
  await show(page, "Source");
  await caretAt(page, superDialog.wording, 2);
  await page.keyboard.type('.."');
  await expect(notice(page)).toContainText("cannot be read yet");
  await reword(editor, "Ask which day suits her.");
  await page.keyboard.press("Backspace");
  await expect(notice(page)).toContainText("suits her.");
  expect(await editor.stored()).toContain("suits her.");
  await button(page, "Discard my text").click();
  await expect(code(page)).toContainText("suits her.");
  await editor.saved();
  await button(page, "Bring it back").click();
  await button(page, "Keep mine").click();
  await expect(notice(page)).toBeHidden();
  expect(await editor.exported()).toBe(superDialog.text.replace("them.", "them..."));
});

test("text typed just before leaving the view, or the page, is applied", async ({ edit, page }) => {
  const editor = await edit(smallFlow());
  for (const leave of [() => show(page, "Canvas"), () => page.reload()]) {
    await show(page, "Source");
    await caretAt(page, "You answer the phone.", 2);
    await page.keyboard.type("!");
    await leave();
    await editor.ready();
    await editor.saved();
  }
  expect(await editor.stored()).toContain("You answer the phone.!!");
});

import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { faulty } from "../support/faulty.ts";
import { button, tab } from "../support/screens.ts";
import { expect, samples, superDialog, test } from "../support/team.ts";

const EDITS = /^(Add(?! a comment)|Delete|Remove|Clear|Move|Rename|Undo|Redo|Tidy|Fix|Replace|Silence|Set as|Edit|Import|Paste|Cut|Duplicate|Extract|Align)\b/;

/** Collects the requests that are not plain reads. */
function writesOf(page: Page): string[] {
  const writes: string[] = [];
  page.on("request", (request) => request.method() !== "GET" && writes.push(`${request.method()} ${request.url()}`));
  return writes;
}

async function expectNothingThatEdits(page: Page) {
  await expect(page.getByRole("button", { name: EDITS }).or(page.getByRole("menuitem", { name: EDITS }))).toHaveCount(0);
  const fields = ":is(.top-bar, .inspector, .stage) :is(input:not([type=search]), textarea), .inspector select";
  await expect(page.locator(`:is(${fields}):not([readonly], :disabled):visible`)).toHaveCount(0);
}

const show = (page: Page, view: string) => button(page.getByRole("group", { name: "View" }), view).click();

for (const sample of samples) {
  test(`no gesture or key of a viewer changes a ${sample.format} flow`, async ({ upload, join }) => {
    const { page, open } = await join("Viewer One", "viewer");
    const writes = writesOf(page);
    const editor = await open(await upload(sample));
    await expect(page.getByText("View only")).toBeVisible();
    await expect(tab(page, "Add")).toHaveCount(0);
    const gap = async () => {
      const [ask, bye] = await Promise.all(["ask", "bye"].map((id) => editor.card(id).boundingBox()));
      return [bye!.x - ask!.x, bye!.y - ask!.y].map(Math.round);
    };
    const [apart, view, cards] = [await gap(), await editor.view(), await page.locator("[data-node]").count()];

    await editor.dragBy(editor.header("ask"), 0, 60);
    await expect.poll(async () => (await editor.view()).y).not.toBe(view.y);
    await editor.dragBy(editor.port("ask", 0), 0, -60);
    await editor.canvas.dblclick({ position: { x: 30, y: 30 } });
    await editor.card("ask").dblclick();
    await editor.header("ask").dblclick();
    await expect(page.locator(".card-editor, [role=menu]:visible")).toHaveCount(0);
    await editor.header("ask").click({ button: "right" });
    await expect(page.getByRole("menuitem", { name: "Copy" })).toBeVisible();
    await expectNothingThatEdits(page);
    await page.keyboard.press("Escape");

    const chords = ["c", "v", "x", "d", "z", "y", "Shift+z"].map((key) => `ControlOrMeta+${key}`);
    for (const key of ["Delete", "Backspace", "Shift+Delete", "Enter", "F2", "n", "ArrowUp", "ArrowDown", ...chords]) await editor.press(key);
    await expect(page.locator(".card-editor, .sticky")).toHaveCount(0);
    await expect(page.locator("[data-node]")).toHaveCount(cards);
    expect(await gap()).toEqual(apart);

    const field = editor.field(sample.field);
    const wording = await field.inputValue();
    expect(wording).toContain(sample.wording);
    await field.pressSequentially("no{{");
    await field.press("Control+Space");
    await expect(field).toHaveValue(wording);
    await page.locator(".exit input").first().click();
    await page.keyboard.press("ArrowDown");
    await expect(page.locator(".inspector [role=option]")).toHaveCount(0);
    await button(page, "Show this edge").first().click();
    await expectNothingThatEdits(page);

    await page.keyboard.press("ControlOrMeta+k");
    await expect(page.getByRole("option", { name: /^Search/ })).toBeVisible();
    await expect(page.getByRole("dialog").getByRole("option", { name: EDITS })).toHaveCount(0);
    await page.keyboard.press("Escape");
    await show(page, "Script");
    await expect(page.locator(".script-passage textarea:visible").first()).toBeVisible();
    await expectNothingThatEdits(page);
    await show(page, "Source");
    const code = page.getByRole("textbox", { name: "The file's text" });
    await code.pressSequentially("zzz");
    await expect(code).not.toContainText("zzz");

    await expect(page.locator(".view-only")).toHaveText("View only");
    expect(writes).toEqual([]);
    expect(await editor.stored()).toBe(sample.text);
  });
}

test("a reviewer reads every panel, and none offers a change", async ({ upload, join }, info) => {
  test.slow();
  const { page, open } = await join("Reviewer One", "reviewer");
  for (const [index, file] of faulty.slice(0, 3).entries()) {
    await open(await upload(file));
    await expectNothingThatEdits(page);
    await page.locator(".problem-counts").click();
    await expect(page.locator(".problem").first()).toBeVisible();
    await page.keyboard.press("F8");
    await expect(page.locator(".problem-details")).toBeVisible();
    for (const each of await page.getByRole("tablist", { name: "Tools" }).getByRole("tab").all()) {
      await each.click();
      await expectNothingThatEdits(page);
    }
    await tab(page, "Search").click();
    await page.screenshot({ path: info.outputPath(`panels-${index}.png`) });
  }
  await audit(page, "view only");
});

test("a page follows its role, and neither sends nor recovers edits while it is read-only", async ({ upload, join, context }, info) => {
  const { page, open, id } = await join("Editor Two", "editor");
  const become = async (role: string) => expect(await context.request.patch(`/api/people/${id}`, { data: { role } })).toBeOK();
  const editor = await open(await upload(superDialog), "node=ask");
  await page.route("**/edits*", (route) => route.abort());
  await editor.field("instruction").fill("Ask for a morning.");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "offline");

  await become("viewer");
  await expect(page.getByText("View only, so your last edits are not saved")).toBeVisible();
  await expectNothingThatEdits(page);
  await page.unrouteAll();
  const writes = writesOf(page);
  await editor.open("node=ask");
  await expect(editor.field("instruction")).toHaveValue(superDialog.wording);
  await page.screenshot({ path: info.outputPath("viewer.png") });
  expect(writes).toEqual([]);

  await become("editor");
  await expect(tab(page, "Add")).toBeVisible();
  await expect(editor.field("instruction")).toBeEditable();
  await editor.open();
  expect(await editor.exported()).toContain("Ask for a morning.");
});

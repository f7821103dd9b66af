import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { Editor, expect, middleOf, superDialog, test, turing } from "../support/team.ts";

const box = (page: Page, name = "New comment") => page.getByRole("textbox", { name, exact: true });
const threads = (page: Page) => page.locator(".thread");
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const tab = (page: Page, name = "Comments") => page.getByRole("tab", { name });
const fieldOf = (editor: Editor, name: string) => editor.page.locator(".field", { has: editor.field(name) }).last();

async function send(page: Page, text: string, name?: string): Promise<void> {
  await expect(box(page, name)).toBeFocused();
  await page.keyboard.type(text);
  await page.keyboard.press("Control+Enter");
  await expect(box(page, name)).toHaveValue("");
}

async function commentOn(editor: Editor, node: string, text: string): Promise<void> {
  await editor.select(node);
  await editor.press("c");
  await send(editor.page, text);
}

test("a reviewer's mention on a field reaches the editor live, who answers and resolves it", async ({ edit, join, page }) => {
  const editor = await edit(turing, "view=20,120,0.7");
  const reviewer = await join("Reviewer One", "reviewer");
  const theirs = await reviewer.open(editor.id, "node=ask");
  await fieldOf(theirs, turing.field).getByRole("button", { name: "Comment on this field" }).click();
  await expect(box(reviewer.page)).toBeFocused();
  await reviewer.page.keyboard.type("Too blunt, @ow");
  await expect(reviewer.page.getByRole("listbox", { name: "People" }).getByRole("option")).toHaveText([/Owner/]);
  await audit(reviewer.page, "mentioning");
  await reviewer.page.keyboard.press("Enter");
  await send(reviewer.page, "?");

  const unread = async () => (await (await page.request.get("/api/unread-threads")).json()).length;
  await expect(tab(page)).toContainText("1");
  expect(await unread()).toBe(1);
  await page.getByRole("button", { name: "1 thread on ask, unread" }).click();
  await expect(threads(page).locator(".comment-text")).toHaveText("Too blunt, @Owner ?");
  await expect(threads(page).locator(".mention.you")).toBeVisible();
  await expect(threads(page).locator("blockquote")).toHaveText(turing.wording);
  await expect.poll(unread).toBe(0);

  await press(page, "Show the field");
  await expect(fieldOf(editor, turing.field).getByRole("button", { name: "1 thread on this field" })).toBeFocused();
  await audit(page, "a field with a thread");
  await editor.field(turing.field).fill("Kindly ask for a day.");
  await press(page, "1 thread on this field");
  await expect(threads(page).locator(".now")).toHaveText("Now: Kindly ask for a day.");
  await box(page, "Reply").click();
  await send(page, "Softened.", "Reply");
  await expect(threads(reviewer.page).locator(".comment-text")).toHaveText([/blunt/, "Softened."]);
  await expect(reviewer.page.getByRole("button", { name: "Delete this comment" })).toHaveCount(1);
  await audit(page, "a thread");

  await press(page, "Resolve");
  await expect(page.getByText("All resolved")).toBeVisible();
  await expect(threads(reviewer.page)).toContainText("Resolved by Owner");
  await expect(reviewer.page.locator(".pin")).toHaveCount(0);
  await press(reviewer.page, "Reopen");
  await expect(page.locator(".pin")).toHaveCount(1);
});

test("E2: a thread outlives renaming and deleting its node, and undo puts its pin back", async ({ edit, page }) => {
  const editor = await edit(superDialog);
  await commentOn(editor, "ask", "Which day?");
  await tab(page, "Inspector").click();
  await editor.field("id").fill("choose");
  await editor.field("id").press("Enter");
  await expect(editor.card("choose")).toBeVisible();
  await expect(page.locator(".pin")).toHaveCount(1);
  await editor.press("Delete");
  await tab(page).click();
  await expect(threads(page)).toContainText("Node no longer in the draft");
  await expect(threads(page).locator("blockquote")).toHaveText(superDialog.wording);
  await expect(page.locator(".pin")).toHaveCount(0);
  await editor.press("Control+z");
  await expect(threads(page)).not.toContainText("no longer");
  await expect(page.locator(".pin")).toHaveCount(1);
});

test("an unsent text keeps its place and survives a lost answer, on a node that is not yet saved", async ({ edit, page }) => {
  const editor = await edit(turing, "view=20,120,0.6");
  await page.route("**/edits*", (route) => route.abort());
  await editor.select("later");
  await editor.press("Control+d");
  await expect(page.locator("[data-node]")).toHaveCount(5);
  const added = (await page.locator(".card.selected").getAttribute("data-node"))!;
  await editor.press("c");
  await box(page).fill("Do we need this");
  await editor.select("ask");
  await tab(page, "Inspector").click();
  await tab(page).click();

  await page.route("**/threads", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, "Comment");
  await expect(page.locator(".composer").getByRole("alert")).toHaveText("Not sent. The server cannot be reached.");
  await page.keyboard.press("End");
  await send(page, "?");
  await expect(page.locator(".comment-text")).toHaveText(["Do we need this?"]);
  await page.unroute("**/edits*");
  await editor.select("start");
  await page.locator(".pin").click();
  await expect(editor.card(added)).toHaveClass(/selected/);
});

test("A2: a comment stays text, a link opens its thread, and a viewer only reads", async ({ edit, join, page, context }) => {
  const editor = await edit(turing);
  await context.grantPermissions(["clipboard-read"]);
  const text = "<img src=x onerror=alert(1)> [go](javascript:alert(1))\nSee https://example.com/a?b=1.";
  await commentOn(editor, "ask", text);
  expect(await page.locator(".comment-text").innerText()).toBe(text);
  await expect(page.locator(".comment-text *")).toHaveAttribute("href", "https://example.com/a?b=1");
  await press(page, "Copy link");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await press(page, "Resolve");
  await expect(threads(page)).toHaveCount(0);

  const viewer = await join("Viewer One", "viewer");
  await viewer.page.goto(link);
  await expect(viewer.page.locator(".thread.chosen")).toContainText("Resolved by Owner");
  await expect(new Editor(viewer.page, editor.id).card("ask")).toHaveClass(/selected/);
  await expect(viewer.page.locator(".comments textarea")).toHaveCount(0);
  await expect(viewer.page.getByRole("button", { name: "Reopen" })).toHaveCount(0);
  await press(viewer.page, "Mine");
  await expect(viewer.page.getByText("Nothing of yours")).toBeVisible();
  await audit(viewer.page, "no threads");
});

test("edges and the flow take threads, the selection's come first, and pins follow their cards from afar", async ({ edit, page }) => {
  const editor = await edit(turing, "view=20,120,0.7");
  const port = await middleOf(editor.port("start", 0));
  await page.mouse.click(port.x, port.y, { button: "right" });
  await page.getByRole("menuitem", { name: "Comment" }).click();
  await send(page, "On the edge");
  await commentOn(editor, "ask", "One");
  await commentOn(editor, "ask", "Two");
  await editor.press("Escape");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("Add a comment");
  await page.keyboard.press("Enter");
  await send(page, "On it all");
  await expect(page.locator(".thread-place")).toHaveText(["Visit", "ask", "ask", "start → ask"]);
  await editor.select("ask");
  await expect(page.locator(".comment-text")).toHaveText(["Two", "One", "On it all", "On the edge"]);

  const pin = page.getByRole("button", { name: "2 threads on ask" });
  const before = await middleOf(pin);
  await editor.dragBy(editor.header("ask"), 0, 140);
  await expect.poll(async () => (await middleOf(pin)).y - before.y).toBeGreaterThan(120);
  await editor.saved();
  await editor.open("view=200,200,0.1");
  await expect(page.locator(".pin")).toHaveCount(2);
  expect((await pin.boundingBox())!.height).toBeGreaterThan(20);
  await pin.click();
  await expect(page.locator(".thread.chosen")).toContainText("Two");
});

test("one's own comment can be changed and deleted, and composing never sends it", async ({ edit, page }) => {
  const editor = await edit(turing);
  await commentOn(editor, "ask", "Frist, @Owner");
  await page.locator(".comment").hover();
  await press(page, "Edit this comment");
  await expect(box(page, "Your comment")).toHaveValue("Frist, @Owner");
  await box(page, "Your comment").fill("First, @Owner");
  await box(page, "Your comment").dispatchEvent("keydown", { key: "Escape", isComposing: true });
  await box(page, "Your comment").dispatchEvent("keydown", { key: "Enter", ctrlKey: true, isComposing: true });
  await editor.painted();
  await expect(box(page, "Your comment")).toBeEditable();
  await press(page, "Save");
  await expect(page.locator(".comment")).toContainText("editedFirst, @Owner");
  await expect(page.locator(".mention")).toHaveCount(1);
  await page.locator(".comment").hover();
  await press(page, "Delete this comment");
  await press(page, "Delete");
  await expect(page.getByText("No comments yet")).toBeVisible();
  expect(await editor.exported()).toBe(turing.text);
});

test("a thread on a folded field that the file lacks leads back to it", async ({ edit, page }) => {
  const editor = await edit(superDialog, "node=ask");
  await page.getByRole("button", { name: /^Advanced/ }).click();
  const field = page.locator(".inspector-body > .part .field").first();
  const name = (await field.locator("[data-field]").getAttribute("data-field"))!;
  expect(superDialog.text).not.toContain(`"${name}"`);
  await field.getByRole("button", { name: "Comment on this field" }).click();
  await send(page, "Set this?");
  await editor.open();
  await page.locator(".pin").click();
  await press(page, "Show the field");
  await expect(fieldOf(editor, name).getByRole("button", { name: "1 thread on this field" })).toBeFocused();
});

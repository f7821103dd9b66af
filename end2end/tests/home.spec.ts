import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { Editor, type FlowFile, expect, templates, test } from "../support/index.ts";
import { MARKUP, button, smallFlow } from "../support/screens.ts";

const CONFLICTED: FlowFile = {
  name: "merged.yaml",
  text: "initial_node: greet\nnodes:\n<<<<<<< HEAD\n  - id: greet\n=======\n  - id: hello\n>>>>>>> other\n",
};

const names = (page: Page) => page.locator(".tile-name");

async function choose(page: Page, ...files: FlowFile[]): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Import").click();
  await (await chooser).setFiles(files.map(({ name, text }) => ({ name, mimeType: "", buffer: Buffer.from(text) })));
}

async function act(page: Page, flow: string, action: string): Promise<void> {
  const tile = page.getByRole("listitem").filter({ has: page.getByRole("link", { name: flow, exact: true }) });
  await button(tile, "Actions").click();
  await page.getByRole("menuitem", { name: action }).click();
}

async function opened(page: Page): Promise<Editor> {
  await page.waitForURL(/\/flows\//);
  const editor = new Editor(page, new URL(page.url()).pathname.split("/")[2]);
  await editor.ready();
  return editor;
}

async function putOnClipboard(page: Page, text: string): Promise<void> {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
}

test("an empty flow of each format opens on an empty canvas", async ({ page }) => {
  for (const format of ["Turing", "SuperDialog", "VFDL"]) {
    await page.goto("/");
    await button(page, "New flow").click();
    await button(page.getByRole("dialog"), `Empty ${format} flow`).click();
    await opened(page);
    await expect(page.getByText("This flow has no nodes yet")).toBeVisible();
    await expect(page.getByRole("banner")).toContainText(format);
  }
});

test("a chosen file opens at once with its bytes untouched, whatever its extension", async ({ page }) => {
  const text = "\ufeff" + smallFlow().text.replaceAll("\n", "\r\n");
  await page.goto("/");
  await choose(page, { name: "Заказ & co #1.BAK", text });
  expect(await (await opened(page)).stored()).toBe(text);
  await page.goBack();
  await expect(names(page)).toHaveText([/Заказ & co #1/]);
});

test("of several files, the good ones are imported and the others explained", async ({ page }) => {
  await page.goto("/");
  await choose(page, smallFlow("one"), { name: "empty.json", text: "" }, smallFlow("two"), {
    name: "package.json",
    text: '{"name": "shop"}',
  });
  const dialog = page.getByRole("dialog", { name: "2 files could not be imported" });
  await expect(dialog.getByRole("alert")).toHaveText([/empty/, /not a flow/]);
  await button(dialog, "Done").click();
  await expect(names(page)).toHaveText(["two", "one"]);
});

test("conflict markers are refused with their line, and nothing changes", async ({ page }) => {
  await page.goto("/");
  await choose(page, CONFLICTED);
  await expect(page.getByRole("alert")).toContainText(/conflict.*line 3/);
  await expect(page.locator(".at-fault")).toHaveText("3<<<<<<< HEAD");
  expect(await (await page.request.get("/api/flows")).json()).toEqual([]);
});

test("a file dropped anywhere is imported", async ({ page }) => {
  await page.goto("/");
  await expect(button(page, "Choose files")).toBeVisible();
  const dataTransfer = await page.evaluateHandle(({ name, text }) => {
    const data = new DataTransfer();
    data.items.add(new File([text], name));
    return data;
  }, smallFlow());
  await page.getByRole("banner").dispatchEvent("dragover", { dataTransfer });
  await expect(page.getByText("Drop to import")).toBeVisible();
  await page.getByRole("banner").dispatchEvent("drop", { dataTransfer });
  expect(await (await opened(page)).stored()).toBe(smallFlow().text);
});

test("text pasted on the page or in the dialog is imported with its line endings", async ({ page }) => {
  const text = smallFlow().text.replaceAll("\n", "\r\n");
  await page.goto("/");
  await putOnClipboard(page, text);
  await expect(button(page, "Choose files")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+V");
  expect(await (await opened(page)).stored()).toBe(text);

  await page.goto("/");
  await button(page, "Paste").click();
  await page.getByRole("dialog").getByRole("textbox").press("ControlOrMeta+V");
  await button(page.getByRole("dialog"), "Import").click();
  expect(await (await opened(page)).stored()).toBe(text);
});

test("refused text stays in the dialog until it is mended", async ({ page }) => {
  await page.goto("/");
  await putOnClipboard(page, CONFLICTED.text);
  await expect(button(page, "Choose files")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+V");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText("line 3");
  await expect(dialog.getByRole("textbox")).toHaveValue(CONFLICTED.text);

  await dialog.getByRole("textbox").fill('{\n  "nodes": [,]\n}');
  await button(dialog, "Import").click();
  await expect(dialog.getByRole("alert")).toContainText("line 2");
  await expect(dialog.getByRole("textbox")).toHaveValue('{\n  "nodes": [,]\n}');

  await dialog.getByRole("textbox").fill(smallFlow().text);
  await page.keyboard.press("ControlOrMeta+Enter");
  expect(await (await opened(page)).stored()).toBe(smallFlow().text);
});

test("search and the format filter narrow the tiles, which have thumbnails", async ({ page, upload }) => {
  for (const file of [...templates, smallFlow("Ночная смена")]) await upload(file);
  await page.goto("/");
  await expect(names(page)).toHaveCount(templates.length + 1);
  await expect(page.locator(".tile").first()).toContainText("3 nodes · Edited just now");
  await expect(page.locator(".tile img").first()).not.toHaveJSProperty("naturalWidth", 0);

  await page.getByRole("searchbox").fill("СМЕНА ноч");
  await expect(names(page)).toHaveText(["Ночная смена"]);
  await button(page, "Turing").click();
  await expect(page.getByText("No flow matches")).toBeVisible();
  await button(page, "Clear the search").click();
  await button(page, "SuperDialog").click();
  await expect(page.locator(".tile .badge")).toHaveText(["SuperDialog", "SuperDialog"]);
});

test("a flow is renamed from the keyboard, duplicated and downloaded", async ({ page, upload }) => {
  await upload(smallFlow("desk"));
  await page.goto("/");
  await button(page, "Actions").press("Enter");
  await expect(page.getByRole("menuitem", { name: "Rename" })).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await expect(page.getByRole("menuitem", { name: "Move to the bin" })).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Name" })).toBeFocused();
  await page.keyboard.type("Front desk\n");
  await expect(names(page)).toHaveText(["Front desk"]);

  await act(page, "Front desk", "Duplicate");
  await expect(names(page)).toHaveText(["Front desk (copy)", "Front desk"]);
  const download = page.waitForEvent("download");
  await act(page, "Front desk (copy)", "Download the draft");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(smallFlow().text);
});

test("the bin undoes, restores, and deletes for ever only when told twice", async ({ page, upload }) => {
  const id = await upload(smallFlow("desk"));
  const toBin = async () => {
    await button(page, "Flows").click();
    await expect(page.locator(".tile-facts")).toContainText(["Edited"]);
    await act(page, "desk", "Move to the bin");
    await expect(names(page)).toHaveCount(0);
  };
  await page.goto("/");
  await toBin();
  await button(page, "Undo").click();
  await toBin();
  await button(page, "Bin").click();
  await act(page, "desk", "Restore");
  await expect(page.getByText("The bin is empty")).toBeVisible();
  await toBin();

  await button(page, "Bin").click();
  await act(page, "desk", "Delete for ever");
  await button(page, "Cancel").click();
  expect((await page.request.get(`/api/flows/${id}`)).status()).toBe(200);
  await act(page, "desk", "Delete for ever");
  await button(page, "Delete for ever").click();
  await expect(page.getByText("The bin is empty")).toBeVisible();
  expect((await page.request.get(`/api/flows/${id}`)).status()).toBe(404);
});

test("markup in a name, a file name or a refused file stays text", async ({ page, upload }) => {
  await page.request.patch(`/api/flows/${await upload(smallFlow())}`, { data: { name: MARKUP } });
  await page.goto("/");
  await expect(names(page)).toHaveText([MARKUP]);
  await act(page, MARKUP, "Move to the bin");
  await expect(page.locator(".toast")).toContainText(MARKUP);
  await choose(page, { name: MARKUP, text: JSON.stringify({ [MARKUP]: 1 }) });
  await expect(page.locator(".rejected-name")).toHaveText(MARKUP);
  await expect(page.locator(".at-fault")).toContainText(MARKUP);
  await expect(page.locator("marquee")).toHaveCount(0);
});

test("a server that is down, and signing out, are explained", async ({ page, server }) => {
  await page.goto("/");
  await expect(button(page, "Choose files")).toBeVisible();
  await server.kill();
  await button(page, "Bin").click();
  await expect(page.getByText("The server cannot be reached.")).toBeVisible();
  await server.start();
  await button(page, "Try again").click();
  await expect(page.getByText("The bin is empty")).toBeVisible();

  await button(page, "Your account").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByText("turnwise login-link")).toBeVisible();
  expect((await page.request.get("/api/flows")).status()).toBe(401);
});

test("the theme follows the system until one is chosen, which is remembered", async ({ page }) => {
  const expectScheme = (scheme: string) => expect(page.locator("html")).toHaveCSS("color-scheme", scheme);
  const pick = async (name: string) => {
    await button(page, "Theme").click();
    await page.getByRole("menuitemradio", { name }).click();
  };
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/");
  await expectScheme("dark");
  await pick("Light");
  await page.reload();
  await expectScheme("light");
  await pick("Match the system");
  await expectScheme("dark");
});

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { Editor, expect, superDialog, test } from "../support/index.ts";
import { MARKUP, button, runCommand } from "../support/screens.ts";

const line = (page: Page, number: number) => page.getByRole("group", { name: `Version ${number}`, exact: true });
const item = (page: Page, name: string) => page.getByRole("menuitem", { name, exact: true });
const openMenu = (page: Page, number: number) => button(line(page, number), "Actions").click();
const openHistory = (page: Page) => button(page.locator(".top-bar"), "History").click();
const fileOf = async ({ page, id }: Editor, number: number) =>
  (await page.request.get(`/api/flows/${id}/versions/${number}/export`)).text();
const worded = (wording: string) => superDialog.text.replace(superDialog.wording, wording);

async function saveName(page: Page, name: string) {
  await page.getByRole("textbox", { name: "Version name" }).fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

async function reword(page: Page, id: string, wording: string) {
  const { revision } = await (await page.request.get(`/api/flows/${id}`)).json();
  await expect(await page.request.put(`/api/flows/${id}/source?revision=${revision}`, { data: worded(wording) })).toBeOK();
}

test("a named version has the last character typed, however slow the save", async ({ edit, page }) => {
  const editor = await edit(superDialog, "node=ask");
  await page.route("**/edits?*", async (route) => {
    await sleep(1500);
    await route.continue();
  });
  await editor.field("instruction").fill("Offer Monday.");
  await runCommand(page, "Name this version");
  await saveName(page, MARKUP);
  expect(await fileOf(editor, 2)).toBe(worded("Offer Monday."));

  await openHistory(page);
  await expect(line(page, 2).getByRole("link")).toHaveText(MARKUP);
  await expect(line(page, 2).getByRole("img", { name: "Owner" })).toBeVisible();
  await expect(line(page, 1)).toContainText("Published");
  await openMenu(page, 2);
  await item(page, "Rename…").click();
  await saveName(page, "Mondays");
  await expect(line(page, 2).getByRole("link")).toHaveText("Mondays");
  await audit(page, "history");
});

test("text typed in the Source view is in the version, and unsaved edits stop it being made", async ({ edit, page }) => {
  const editor = await edit(superDialog);
  await openHistory(page);
  await button(page, "Source").click();
  await page.locator(".cm-content").fill(worded("From the source."));
  await button(page, "Name this version").click();
  await saveName(page, "Typed");
  expect(await fileOf(editor, 2)).toBe(worded("From the source."));

  await page.route("**/edits?*", (route) => route.abort());
  await page.locator(".cm-content").fill(worded("Never sent."));
  await button(page, "Name this version").click();
  await page.keyboard.type("Too soon");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not saved yet");
  await expect(line(page, 3)).toHaveCount(0);
});

test("a version is viewed, exported and restored, and the draft that it replaced comes back", async ({ edit, page }) => {
  const editor = await edit(superDialog, "node=ask");
  await editor.field("instruction").fill("Newer words.");
  await editor.saved();
  await openHistory(page);
  await openMenu(page, 1);
  const [download] = await Promise.all([page.waitForEvent("download"), item(page, "Export this version").click()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(superDialog.text);
  await page.context().grantPermissions(["clipboard-read"]);
  await openMenu(page, 1);
  await item(page, "Copy its permanent address").click();
  const address = await page.evaluate(() => navigator.clipboard.readText());
  expect(address).toBe(new URL(`/api/flows/${editor.id}/versions/1/export`, page.url()).href);

  await line(page, 1).getByRole("link").click();
  const banner = page.getByRole("region", { name: "The version being viewed" });
  await expect(banner).toContainText("Version 1 · First version");
  await expect(editor.card("ask")).toContainText(superDialog.wording);
  await audit(page, "version");
  await editor.select("ask");
  await expect(editor.field("instruction")).toHaveValue(superDialog.wording);
  await editor.press("Delete");
  await expect(editor.card("ask")).toBeVisible();

  await button(banner, "Restore").click();
  await button(page.getByRole("dialog"), "Restore").click();
  await page.waitForURL(`/flows/${editor.id}`);
  await expect(editor.card("ask")).toContainText(superDialog.wording);
  await openHistory(page);
  await expect(line(page, 3)).toContainText("Restored version 1");
  await openMenu(page, 2);
  await item(page, "Restore…").click();
  await button(page.getByRole("dialog"), "Restore").click();
  await expect(editor.card("ask")).toContainText("Newer words.");
  await expect(line(page, 4)).toContainText("Restored version 2");

  await page.goto(`/flows/${editor.id}/versions/9`);
  await expect(page.getByRole("heading", { name: "There is no version at this address" })).toBeVisible();
});

test("versions without a name are folded, and any two can be compared", async ({ upload, page }) => {
  const id = await upload(superDialog);
  const editor = await new Editor(page, id).open("node=ask");
  for (const wording of ["One.", "Two.", "Three."]) {
    await editor.field("instruction").fill(wording);
    await editor.saved();
    const { number } = await (await page.request.post(`/api/flows/${id}/versions`, { data: { name: wording } })).json();
    await page.request.patch(`/api/flows/${id}/versions/${number}`, { data: { name: "" } });
  }
  await new Editor(page, id).open();
  await runCommand(page, "Show the history");
  await expect(line(page, 4)).toContainText("Edited");
  await expect(line(page, 3)).toHaveCount(0);
  await button(page, "2 automatic versions").click();
  await openMenu(page, 3);
  const comparing = (from: number, to: number | string) => `/flows/${id}/compare?from=${from}&to=${to}`;
  await expect(item(page, "Compare with the one before")).toHaveAttribute("href", comparing(2, 3));
  await expect(item(page, "Compare with the draft")).toHaveAttribute("href", comparing(3, "draft"));
  await expect(item(page, "Compare with published")).toHaveAttribute("href", comparing(1, 3));
  await item(page, "Compare with another…").click();
  await line(page, 4).getByRole("link").click();
  await expect(page).toHaveURL(comparing(3, 4));
});

test("a long history is shown a page at a time, with no gap when it grows", async ({ edit, page }) => {
  const editor = await edit(superDialog);
  for (let number = 1; number <= 103; number++) {
    await page.request.post(`/api/flows/${editor.id}/versions`, { data: { name: `Take ${number}` } });
  }
  await openHistory(page);
  await expect(page.locator("[data-version]")).toHaveCount(100);
  await button(page, "Show older versions").click();
  await expect(page.locator("[data-version]")).toHaveCount(103);
  await button(page, "Name this version").click();
  await saveName(page, "One more");
  await expect(page.locator("[data-version]")).toHaveCount(104);
});

test("the inspector says who last changed a node, and asks nothing until one is selected", async ({ edit, page }) => {
  const asked: string[] = [];
  page.on("request", (request) => asked.push(...(request.url().match(/blame|versions/) ?? [])));
  const editor = await edit(superDialog);
  await sleep(600);
  expect(asked).toEqual([]);
  const last = page.locator(".last-changed");
  await editor.select("ask");
  await expect(last).toContainText("Added with the flow by Owner, just now");
  await editor.field("instruction").fill("Changed.");
  await expect(last).toContainText("Last changed by Owner, just now");
  await editor.dragBy(editor.header("bye"), 0, 90);
  await editor.saved();
  await editor.open("node=bye");
  await expect(last).toContainText("Added with the flow");
});

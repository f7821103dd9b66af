import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { MARKUP, button, runCommand, smallFlow } from "../support/screens.ts";
import { expect, test } from "../support/team.ts";

const FILE = smallFlow();
const saying = (words: string) => FILE.text.replace("Goodbye.", words);

async function reword(page: Page, id: string, words: string): Promise<void> {
  const { revision } = await (await page.request.get(`/api/flows/${id}`)).json();
  const reply = await page.request.put(`/api/flows/${id}/source?revision=${revision}`, { data: Buffer.from(saying(words)) });
  expect(reply.ok(), await reply.text()).toBe(true);
}

/** In a team of one. Returns the version. */
async function publish(page: Page, id: string): Promise<number> {
  const { revision, published } = await (await page.request.get(`/api/flows/${id}`)).json();
  const reply = await page.request.post(`/api/flows/${id}/publish`, { data: { revision, against: published } });
  expect(reply.ok(), await reply.text()).toBe(true);
  return (await reply.json()).published;
}

async function downloaded(control: Locator): Promise<string> {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return readFileSync(await file.path(), "utf8");
}

test("the published page gives the file, and rolls it back and forth without touching the draft", async ({ page, upload, join }) => {
  const id = await upload(FILE);
  await page.request.patch(`/api/flows/${id}`, { data: { name: MARKUP } });
  await page.goto(`/flows/${id}/published`);
  const standing = page.getByRole("region", { name: "What is published" });
  await expect(standing).toContainText("Version 1 is published");
  await expect(standing).toContainText("The draft is the same as this version.");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(standing.getByRole("button")).toHaveCount(0);

  await reword(page, id, "Farewell.");
  const second = await publish(page, id);
  await reword(page, id, "Unfinished");
  await page.reload();
  await expect(standing).toContainText(`Version ${second} is published`);
  await expect(standing).toContainText("Published by Owner, just now");
  await expect(standing).toContainText("The draft has changes that agents do not get.");
  expect(await downloaded(standing.getByRole("link", { name: /^Download/ }))).toBe(saying("Farewell."));
  await audit(page, "the published page");

  const served = async () => (await page.request.get(await page.getByRole("textbox", { name: "The address" }).inputValue())).text();
  await button(standing, "Roll back to version 1").click();
  await audit(page, "rolling back");
  await button(page.getByRole("dialog"), "Roll back to version 1").click();
  await expect(standing).toContainText(`Rolled back from version ${second} by Owner`);
  expect(await served()).toBe(FILE.text);
  expect(await (await page.request.get(`/api/flows/${id}/export`)).text()).toBe(saying("Unfinished"));

  const rows = page.getByRole("region", { name: "Publications" }).getByRole("listitem");
  await button(rows.nth(1), "Actions").click();
  await page.getByRole("menuitem", { name: "Roll back to this version…" }).click();
  await button(page.getByRole("dialog"), `Return to version ${second}`).click();
  await expect(rows).toHaveCount(4);
  expect(await served()).toBe(saying("Farewell."));

  await button(standing, "Roll back to version 1").click();
  await page.request.post(`/api/flows/${id}/rollback`, { data: { from: second } });
  await button(page.getByRole("dialog"), "Roll back to version 1").click();
  await expect(page.locator(".toast.error")).toContainText("The published version is now 1");
  await expect(standing).toContainText("Version 1 is published");

  const reviewer = await join("Reviewer", "reviewer");
  await reviewer.page.goto(`/flows/${id}/published`);
  await expect(reviewer.page.getByText("An editor can make one for you.")).toBeVisible();
  await expect(reviewer.page.getByRole("button", { name: /Roll back|Return|token/ })).toHaveCount(0);
});

test("a fetch token is shown once, and works until it is revoked", async ({ page, upload, request }) => {
  const id = await upload(FILE);
  await page.goto(`/flows/${id}/published`);
  await page.getByLabel("Name of the new token").fill(MARKUP);
  await page.keyboard.press("Enter");
  const token = await page.getByRole("textbox", { name: "The token" }).inputValue();
  await audit(page, "a new token");
  await button(page, "Done").click();
  const fetchIt = () => request.get(`/api/flows/${id}/published`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await fetchIt()).text()).toBe(FILE.text);

  await page.reload();
  const tokens = page.getByRole("region", { name: "Fetch tokens" }).getByRole("listitem");
  await expect(tokens).toContainText(`${MARKUP}Used just now`);
  expect(await page.content()).not.toContain(token);
  await button(page, `Revoke ${MARKUP}`).click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await expect(tokens).toHaveCount(0);
  expect((await fetchIt()).status()).toBe(401);
});

test("export says whether it gives the draft or the published version", async ({ page, edit }) => {
  const { id } = await edit(FILE);
  await button(page, "Export").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  await expect(dialog).toContainText("You are exporting the draft. It is the same as the published version (1).");
  await reword(page, id, "Farewell.");
  await expect(dialog).toContainText("You are exporting the draft. It differs from the published version (1).");
  expect(await downloaded(button(dialog, "Download"))).toBe(saying("Farewell."));

  await button(dialog, "Published").click();
  await expect(dialog).toContainText("You are exporting the published version (1). The draft’s changes are not in it.");
  expect(await downloaded(button(dialog, "Download"))).toBe(FILE.text);
  await audit(page, "exporting the published version");
  await dialog.locator("[data-format=react-flow]").click();
  expect(await downloaded(button(dialog, "Download"))).toContain("Goodbye.");
  await dialog.locator("[data-format=svg]").click();
  expect(await downloaded(button(dialog, "Download"))).toContain("Goodbye.");

  const second = await publish(page, id);
  await expect(dialog).toContainText(`You are exporting the published version (${second}).`);
  expect(await downloaded(button(dialog, "Download"))).toContain("Farewell.");
  await dialog.getByRole("link", { name: "Fetch it from an agent" }).click();
  await expect(page).toHaveURL(`/flows/${id}/published`);

  await page.getByRole("link", { name: "Open the draft" }).click();
  await expect(page.locator("[data-canvas]")).toHaveAttribute("data-view", /,/);
  await runCommand(page, "Show what is published");
  await expect(page).toHaveURL(`/flows/${id}/published`);

  await reword(page, id, "Unfinished");
  await page.goto("/");
  for (const [name, words] of [["Download the draft", "Unfinished"], [`Download the published version (${second})`, "Farewell."]]) {
    await button(page, "Actions").click();
    expect(await downloaded(page.getByRole("menuitem", { name }))).toBe(saying(words));
  }
});

test("the activity page lists who did what by day, with links, filters and older entries", async ({ page, upload, join }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Activity" }).click();
  await expect(page.getByRole("heading", { name: "Nothing has happened yet" })).toBeVisible();
  await audit(page, "no activity");

  const [id, other] = [await upload(FILE), await upload(smallFlow("other"))];
  for (let count = 0; count < 50; count++) await page.request.patch(`/api/flows/${other}`, { data: { name: `Name ${count}` } });
  await reword(page, id, "Farewell.");
  const second = await publish(page, id);
  const editor = await join("Editor One", "editor");
  await editor.page.request.patch(`/api/flows/${id}`, { data: { name: MARKUP } });
  await page.reload();
  const entries = page.getByRole("main").getByRole("listitem");
  await expect(entries).toHaveCount(50);
  await expect(page.getByRole("heading", { name: "Today" })).toBeVisible();
  await expect(entries.first()).toContainText(`Editor One renamed “desk” to ${MARKUP}`);
  await audit(page, "activity");
  await button(page, "Show older activity").click();
  await expect(entries.last()).toContainText("Owner added desk");
  await expect(button(page, "Show older activity")).toHaveCount(0);

  await page.getByRole("combobox", { name: "Flow" }).selectOption(id);
  await expect(entries.filter({ hasText: "Name 4" })).toHaveCount(0);
  const published = entries.filter({ hasText: `Owner published version ${second} of desk` });
  await expect(published.getByRole("link").first()).toHaveAttribute("href", `/flows/${id}/versions/${second}`);
  await page.getByRole("combobox", { name: "Person" }).selectOption({ label: "Editor One" });
  await expect(entries).toHaveCount(1);
  await page.reload();
  await expect(page.getByRole("combobox", { name: "Flow" })).toHaveValue(id);
  await page.getByRole("combobox", { name: "Flow" }).selectOption(other);
  await button(page, "Show all activity").click();
  await expect(entries).toHaveCount(50);
});

import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { type FlowFile, changedLines, expect, test } from "../support/index.ts";
import { MARKUP, button, flowSet, smallFlow, step } from "../support/screens.ts";

const BROKEN = smallFlow("broken", [step("lost", "nowhere")]);

async function openExport(page: Page): Promise<Locator> {
  await button(page, "Export").click();
  return page.getByRole("dialog", { name: "Export" });
}

async function downloaded(within: Locator): Promise<FlowFile> {
  const [file] = await Promise.all([within.page().waitForEvent("download"), button(within, "Download").click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

test("download and copy give the same bytes back, also without navigator.clipboard", async ({ context, edit, page }) => {
  const file = { name: "Стойка.json", text: "\ufeff" + smallFlow().text.replaceAll("\n", "\r\n") };
  // As on a page served over plain HTTP.
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await edit(file);
  expect(await page.evaluate(() => "clipboard" in navigator)).toBe(false);
  const dialog = await openExport(page);
  expect(await downloaded(dialog)).toEqual(file);

  await button(dialog, "Copy").click();
  await expect(page.getByText("Copied to the clipboard")).toBeVisible();
  await context.grantPermissions(["clipboard-read"]);
  const reader = await context.newPage();
  await reader.goto("/healthz");
  expect(await reader.evaluate(() => navigator.clipboard.readText())).toBe(file.text);
});

test("export has the last character typed, while the server is down", async ({ edit, page, server }) => {
  const editor = await edit(smallFlow(), "node=greet");
  await expect(button(page, "No problems")).toBeVisible();
  await server.kill();
  await editor.field("instruction").press("ControlOrMeta+End");
  await page.keyboard.type(" Be brief!");
  const dialog = await openExport(page);
  const { text } = await downloaded(dialog);
  expect(changedLines(smallFlow().text, text)).toEqual(['      "instruction": "Ask how you can help. Be brief!",']);

  await page.keyboard.press("Escape");
  await expect(page.locator(".banner")).toContainText("The server cannot be reached");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "offline");
  await server.start();
  expect(await editor.exported()).toBe(text);
  await expect(page.locator(".banner")).toHaveCount(0);
});

test("each conversion is the one that the API gives", async ({ edit, page }) => {
  const editor = await edit(smallFlow());
  const dialog = await openExport(page);
  const served = async (query: string) => (await page.request.get(`/api/flows/${editor.id}/export?${query}`)).text();
  await dialog.locator("[data-format=react-flow]").click();
  expect((await downloaded(dialog)).text).toBe(await served("to=react-flow"));
  await dialog.locator("[data-format=superdialog]").click();
  await button(dialog, "YAML").click();
  expect(await downloaded(dialog)).toEqual({ name: "desk.yaml", text: await served("to=superdialog&syntax=yaml") });
});

test("errors are shown before export, and do not block it", async ({ edit, page }) => {
  const editor = await edit(BROKEN);
  const dialog = await openExport(page);
  await expect(dialog.getByRole("alert")).toContainText("1 error");
  expect(await downloaded(dialog)).toEqual(BROKEN);
  await dialog.getByRole("button", { name: /nowhere/ }).click();
  await expect(dialog).toHaveCount(0);
  await expect(editor.field("id")).toHaveValue("lost");
});

test("export says what upstream would drop, and what stops a conversion", async ({ edit, page }) => {
  await edit(smallFlow("odd", [{ ...step("extra", "bye"), mood: "calm", is_final: "perhaps" }]));
  const dialog = await openExport(page);
  await expect(dialog.locator(".callout.warning")).toContainText("mood");
  await dialog.locator("[data-format=react-flow]").click();
  await expect(dialog.getByRole("alert")).toContainText(/must be mended.*is_final/);
  await expect(button(dialog, "Download")).toHaveCount(0);
});

test("a problem has its place, shows its node, and goes when it is mended", async ({ edit, page }) => {
  const editor = await edit(BROKEN, "view=9000,9000,1");
  await page.getByRole("button", { name: "1 error" }).click();
  const problem = page.getByRole("region", { name: "Problems" }).getByRole("option", { name: /nowhere/ });
  const lines = BROKEN.text.split("\n");
  const line = lines.findIndex((text) => text.includes("nowhere"));
  await expect(problem.locator(".problem-place")).toHaveText(`${line + 1}:${lines[line].indexOf('"nowhere') + 1}`);
  await problem.click();
  await expect(editor.card("lost")).toBeInViewport();
  await editor.press("Delete");
  await expect(button(page, "No problems")).toBeVisible();
  await expect(problem).toHaveCount(0);
});

test("a long list of problems builds few rows, and scrolls to its end", async ({ edit, page }) => {
  await edit(smallFlow("many", Array.from({ length: 600 }, (_, index) => step(`lost${index}`, `gone${index}`))));
  await page.getByRole("button", { name: "600 errors" }).click();
  await expect(page.locator(".problem").first()).toContainText("gone0");
  await page.getByRole("listbox", { name: "Problems" }).evaluate((list) => list.scrollTo(0, 599 * 28));
  await expect(page.locator(".problem", { hasText: "gone599" })).toBeInViewport();
  expect(await page.locator(".problem").count()).toBeLessThan(40);
});

test("the palette adds by click, Enter, search and drag, and the bar undoes each", async ({ edit, page }) => {
  const editor = await edit(smallFlow(), "view=40,40,0.7");
  const expectNodes = (count: number) =>
    expect.poll(async () => JSON.parse(await editor.stored()).nodes.length).toBe(count);
  await expect(button(page, "Undo")).toBeDisabled();

  await button(page, "Add Router").dragTo(editor.canvas, { targetPosition: { x: 400, y: 600 } });
  await expectNodes(4);
  const [canvas, card] = [await editor.canvas.boundingBox(), await page.locator("[data-node]:has-text('Router')").boundingBox()];
  expect(Math.abs(card!.x + card!.width / 2 - canvas!.x - 400)).toBeLessThan(card!.width / 2);
  expect(Math.abs(card!.y - canvas!.y - 600)).toBeLessThan(card!.height);

  await button(page, "Add Instruction").click();
  await expectNodes(5);
  await button(page, "Add Scripted line").press("Enter");
  await expectNodes(6);
  await page.getByRole("searchbox", { name: "Add a node" }).fill("ending");
  await expect(page.locator(".palette-item")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expectNodes(7);

  for (let count = 0; count < 4; count++) await button(page, "Undo").click();
  await expect(button(page, "Undo")).toBeDisabled();
  expect(await editor.exported()).toBe(smallFlow().text);
  await button(page, "Redo").click();
  await expectNodes(4);
});

test("the bottom bar zooms and fits", async ({ edit, page }) => {
  const editor = await edit(smallFlow(), "view=9000,9000,0.5");
  const zoom = async () => (await editor.view()).zoom;
  await button(page, "50%").click();
  await expect.poll(zoom).toBe(1);
  await button(page, "Zoom in").click();
  await expect.poll(zoom).toBeGreaterThan(1);
  await button(page, "Zoom out").click();
  await expect.poll(zoom).toBeCloseTo(1);
  await button(page, "Fit").click();
  for (const node of ["greet", "bye"]) await expect(editor.card(node)).toBeInViewport({ ratio: 1 });
});

test("the name changes in place, and Escape or a blank leaves it", async ({ edit, page }) => {
  const editor = await edit(smallFlow());
  const name = page.getByRole("textbox", { name: "Flow name" });
  for (const [text, key] of [["Oops", "Escape"], [" ", "Enter"]]) {
    await name.fill(text);
    await name.press(key);
    await expect(name).toHaveValue("desk");
  }
  await name.fill("Front desk");
  await name.press("Enter");
  await expect(page).toHaveTitle("Front desk · Turnwise");
  await editor.open();
  await expect(name).toHaveValue("Front desk");
  expect(await editor.stored()).toBe(smallFlow().text);
});

test("a file of several flows has a picker, and converts to a file each", async ({ edit, page }) => {
  const editor = await edit(flowSet("sales", "support"));
  await button(page, "Flows in this file").click();
  await page.getByRole("menuitemradio", { name: "support" }).click();
  await expect(editor.card("in_support")).toBeVisible();
  await page.reload();
  await expect(editor.card("in_support")).toBeVisible();

  const dialog = await openExport(page);
  await dialog.locator("[data-format=superdialog]").click();
  await expect(dialog.locator(".export-file strong")).toHaveText(["sales.json", "support.json"]);
  expect((await downloaded(dialog.locator(".export-file").last())).text).toContain("in_support");
});

for (const [choice, kept] of [["Keep mine", "Mine"], ["Keep theirs", "Theirs"]]) {
  test(`a conflict shows both values and waits for “${choice}”`, async ({ edit, page }) => {
    await page.routeWebSocket(/live/, () => {});
    const editor = await edit(smallFlow(), "node=greet");
    const other = await editor.inNewTab("node=greet");
    await other.field("instruction").fill("Theirs");
    await expect.poll(() => other.stored()).toContain("Theirs");
    await editor.field("instruction").fill("Mine");

    const dialog = page.getByRole("dialog");
    await expect(dialog.locator(".sides p")).toHaveText(["Mine", "Theirs"]);
    for (const key of ["Space", "Enter", "Escape"]) await page.keyboard.press(key);
    await expect(editor.saveState).toHaveAttribute("data-save-state", "conflict");
    await button(dialog, choice).click();
    expect(JSON.parse(await editor.exported()).nodes[0].instruction).toBe(kept);
    await expect(editor.field("instruction")).toHaveValue(kept);
  });
}

test("banners say when the flow is in the bin or the user signed out", async ({ edit, page, server }) => {
  const editor = await edit(smallFlow(), "node=greet");
  await page.request.delete(`/api/flows/${editor.id}`);
  await editor.field("instruction").fill("Binned");
  await button(page.locator(".banner"), "Restore").click();
  expect(await editor.exported()).toContain("Binned");
  await expect(page.locator(".banner")).toHaveCount(0);

  await page.context().clearCookies();
  await editor.field("instruction").fill("Locked out");
  await expect(page.locator(".banner")).toContainText("You are signed out");
  await page.request.get(server.newSignInLink());
  expect(await editor.exported()).toContain("Locked out");
});

test("a flow that cannot be opened says why", async ({ page, upload }) => {
  await page.goto("/flows/no-such-flow");
  await expect(page.getByText("There is no flow at this address")).toBeVisible();
  const id = await upload(smallFlow());
  await page.route("**/draft", (route) => route.fulfill({ json: {} }), { times: 1 });
  await page.goto(`/flows/${id}`);
  await expect(page.getByText("The flow could not be read")).toBeVisible();
  await page.context().clearCookies();
  await button(page, "Try again").click();
  await expect(page.getByText("Sign in to Turnwise")).toBeVisible();
});

test("markup in names stays text in the bar, the picker, the problems and export", async ({ edit, page }) => {
  const flows = { [MARKUP]: JSON.parse(smallFlow("", [step(MARKUP, `to${MARKUP}`)]).text), plain: JSON.parse(smallFlow().text) };
  await edit({ name: "set.json", text: JSON.stringify({ flows }) });
  await page.getByRole("textbox", { name: "Flow name" }).fill(MARKUP);
  await page.getByRole("button", { name: /\d error/ }).click();
  await expect(page).toHaveTitle(`${MARKUP} · Turnwise`);
  await expect(page.locator(".problem-owner").first()).toHaveText(`${MARKUP} / ${MARKUP}`);
  await button(page, "Flows in this file").click();
  await expect(page.getByRole("menuitemradio")).toHaveText([MARKUP, "plain"]);
  await expect((await openExport(page)).getByRole("alert")).toContainText(`to${MARKUP}`);
  await expect(page.locator("marquee")).toHaveCount(0);
});

test("the canvas has its room, and the frame holds in a small window", async ({ edit, page }) => {
  const editor = await edit(flowSet("a long name ".repeat(12), "other"));
  const canvas = (await editor.canvas.boundingBox())!;
  expect(canvas.width).toBeGreaterThanOrEqual(950);
  expect(canvas.height).toBeGreaterThanOrEqual(880);

  await page.setViewportSize({ width: 1024, height: 700 });
  await page.getByRole("textbox", { name: "Flow name" }).fill("a long name ".repeat(12));
  for (const name of ["Export", "Undo", "Tidy", "Add Ending"]) await expect(button(page, name)).toBeInViewport({ ratio: 1 });
  await button(page, "Shortcuts").click();
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("Escape");
  await expect(button(page, "Shortcuts")).toBeFocused();
});

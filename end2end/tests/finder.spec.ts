import type { Page } from "@playwright/test";
import { changedLines, expect, grid, samples, test } from "../support/index.ts";
import { MARKUP, button, flowSet, runCommand, smallFlow, step, tab } from "../support/screens.ts";

const options = (page: Page, list: string) => page.getByRole("listbox", { name: list }).getByRole("option");
const outline = (page: Page) => options(page, "Nodes in running order");
const summary = (page: Page) => page.locator(".search-panel").getByRole("status");

async function find(page: Page, text: string, replacement = ""): Promise<void> {
  await page.keyboard.press("ControlOrMeta+f");
  await expect(page.getByRole("searchbox", { name: "Find" })).toBeFocused();
  await page.keyboard.insertText(text);
  await page.getByRole("textbox", { name: "Replace with" }).fill(replacement);
}

test("the command box opens from a text box, and gives the focus back", async ({ edit, page }) => {
  const editor = await edit(smallFlow(), "node=greet");
  await editor.field("instruction").press("ControlOrMeta+k");
  await page.keyboard.type("qqq");
  await expect(page.getByText("No command or node matches.")).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(editor.field("instruction")).toBeFocused();
  expect(await editor.exported()).toBe(smallFlow().text);
});

test("commands add, undo, zoom, restyle and open things", async ({ edit, page }) => {
  const editor = await edit(smallFlow(), "view=0,0,0.5");
  await runCommand(page, "add rout");
  expect(JSON.parse(await editor.exported()).nodes[3].node_type).toBe("router");
  await runCommand(page, "undo");
  expect(await editor.exported()).toBe(smallFlow().text);
  await runCommand(page, "zoom 100");
  await expect.poll(async () => (await editor.view()).zoom).toBe(1);
  await runCommand(page, "dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await runCommand(page, "outl");
  await expect(page.getByRole("listbox")).toBeFocused();
  await runCommand(page, "problems");
  await expect(page.getByRole("region", { name: "Problems" })).toBeVisible();
  await button(page, "Commands").click();
  await page.keyboard.type("export");
  await options(page, "Commands and nodes").first().click();
  await expect(page.getByRole("dialog", { name: "Export" })).toBeVisible();
});

test("the command box goes to flows, and to nodes of any flow", async ({ edit, page }) => {
  const editor = await edit(flowSet("sales", "support"));
  await runCommand(page, "in_spprt");
  await expect(editor.card("in_support")).toBeInViewport();
  await expect(editor.field("id")).toHaveValue("in_support");
  await runCommand(page, "flow sales");
  await expect(editor.card("in_sales")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("greet");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("option", { selected: true })).toContainText("support");
  await page.keyboard.press("Enter");
  await expect(editor.card("in_support")).toBeAttached();
});

for (const sample of samples) {
  test(`${sample.format}: replacing changes only the wording`, async ({ edit, page }) => {
    const editor = await edit(sample);
    await find(page, "WHICH DAY", "what time");
    await options(page, "Results").last().click();
    await expect(editor.field(sample.field)).toHaveValue(/which day/);
    await button(page, "Replace all").click();
    await expect(summary(page)).toHaveText("No results");
    expect(await editor.exported()).toBe(sample.text.replace("which day", "what time"));
  });
}

test("replace all covers every flow, spares ids, and is one undo step", async ({ edit, page }) => {
  const file = flowSet("sales", "support");
  const editor = await edit(file);
  await find(page, "bye", "night");
  await expect(summary(page)).toHaveText("4 results");
  await button(page, "Whole word").click();
  await expect(summary(page)).toHaveText("2 results");
  await button(page, "Replace all").click();
  expect(changedLines(file.text, await editor.exported()).map((line) => line.trim())).toEqual(Array(2).fill('"name": "night",'));
  await button(page, "Undo").click();
  expect(await editor.exported()).toBe(file.text);
  await expect(summary(page)).toHaveText("2 results");
});

test("matches are replaced one by one, and variables are left", async ({ edit, page }) => {
  const editor = await edit(smallFlow("desk", [{ id: "n", name: "N", instruction: "Day {{day}} day, day" }]));
  await find(page, "day", "weekday");
  await button(page, "Match case").click();
  await expect(summary(page)).toHaveText("3 results, with 1 name to keep");
  const box = page.getByRole("textbox", { name: "Replace with" });
  for (const expected of ["Day {{day}} day, day", "Day {{day}} day, day", "Day {{day}} weekday, day", "Day {{day}} weekday, weekday"]) {
    await box.press("Enter");
    await expect(editor.field("instruction")).toHaveValue(expected);
  }
});

test("a click selects the match in its box, far down a long prompt", async ({ edit, page }) => {
  const instruction = `${"Be kind 🙂\r\n".repeat(200)}Offer a refund.`;
  const editor = await edit(smallFlow("desk", [{ id: "n", name: "N", instruction }]));
  await find(page, "refund");
  await options(page, "Results").last().click();
  await expect(editor.field("instruction")).toBeFocused();
  const state = (box: HTMLTextAreaElement) => [box.value.slice(box.selectionStart, box.selectionEnd), box.scrollTop > 2000];
  expect(await editor.field("instruction").evaluate(state)).toEqual(["refund", true]);
});

test("results name their field, follow edits, and keep markup as text", async ({ edit, page }) => {
  const editor = await edit(smallFlow("desk", [step(MARKUP, "bye")]), "node=greet");
  await find(page, "answer");
  await expect(options(page, "Results").nth(0)).toHaveText("Flow settings");
  await expect(options(page, "Results").nth(1)).toHaveText("You answer the phone.System prompt");
  await expect(options(page, "Results").nth(3)).toContainText("Exit › When");
  await editor.field("instruction").fill(`answer ${MARKUP}`);
  await expect(options(page, "Results").nth(3)).toContainText(`answer ${MARKUP}`);
  await expect(page.locator("marquee")).toHaveCount(0);
});

test("the outline is in running order, marks faults, and is in step with the selection", async ({ edit, page }) => {
  const flow = JSON.parse(smallFlow("desk", [step("lost", "nowhere")]).text);
  flow.nodes.reverse();
  const editor = await edit({ name: "desk.json", text: JSON.stringify(flow) });
  await tab(page, "Outline").click();
  await expect(outline(page)).toHaveText(["greet", "ask", "bye", /Never reached/, "lost"]);
  await expect(outline(page).last().getByRole("img", { name: "error" })).toBeVisible();
  await editor.select("ask");
  await expect(page.getByRole("option", { selected: true })).toHaveText("ask");

  for (const id of ["bye", "lost"]) {
    await page.getByRole("listbox").press("ArrowDown");
    await expect(editor.field("id")).toHaveValue(id);
  }
  await page.keyboard.press("Delete");
  await expect(outline(page)).toHaveText(["greet", "ask", "bye"]);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(outline(page)).toHaveCount(5);
});

test("long lists build few rows, and reach their ends", async ({ edit, page }) => {
  const editor = await edit(grid(2000));
  await tab(page, "Outline").click();
  await page.getByRole("listbox").press("End");
  await expect(outline(page).last()).toHaveText("n1999");
  await expect(outline(page).last()).toBeInViewport();
  await expect(editor.card("n1999")).toBeInViewport();
  expect(await outline(page).count()).toBeLessThan(50);

  await find(page, "suits");
  await expect(summary(page)).toHaveText("1,999 results");
  await page.getByRole("searchbox", { name: "Find" }).press("Shift+Enter");
  await expect(page.getByRole("option", { selected: true })).toBeInViewport();
  await expect(page.locator(".result-group").last()).toHaveText("n1999");
  expect(await options(page, "Results").count()).toBeLessThan(50);
});

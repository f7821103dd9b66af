// What a designer does in the editor. A new action is one row of `ACTIONS`.
import { readFileSync } from "node:fs";
import { type Editor, expect, middleOf } from "../../end2end/support/index.ts";
import { button, tab } from "../../end2end/support/screens.ts";
import type { Subject } from "../flows/subjects.ts";
import type { Page } from "../support/browser.ts";
import { mustHave } from "../support/figures.ts";

export interface Desk {
  editor: Editor;
  page: Page;
  flow: Subject;
}

type Step = (desk: Desk) => Promise<unknown>;

export interface Action {
  name: string;
  on?: (flow: Subject) => boolean;
  /** Not timed. Each action starts on a fresh import, with the flow's node selected and in view. */
  prepare?: Step;
  /** Timed. It waits for its result to show, unless it is an edit, which shows by the next frame. */
  act: Step;
  /** For an edit: throws unless the stored file has it. */
  check?: (file: string, desk: Desk) => unknown;
}

const TYPED = "Keep it short ";
const count = (text: string, part: string): number => text.split(part).length - 1;
const isSound = ({ isFaulty }: Subject): boolean => !isFaulty;
const isFaulty = (flow: Subject): boolean => flow.isFaulty;
const differs: Action["check"] = (file, { flow }) => expect(file === flow.text, "the file is as it was").toBe(false);
const hasTyping: Action["check"] = (file) => mustHave(file, TYPED.trim());
const hasGrown: Action["check"] = (file, { flow }) => expect(file.length).toBeGreaterThan(flow.text.length);
const hasShrunk: Action["check"] = (file, { flow }) => expect(file.length).toBeLessThan(flow.text.length);
const isRestored: Action["check"] = (file, { flow }) => expect(file === flow.text, "the file is as it was").toBe(true);

const press = (keys: string): Step => ({ editor }) => editor.canvas.press(keys);
const inTurn = (...steps: Step[]): Step => async (desk) => {
  for (const step of steps) await step(desk);
};
const click = (name: string): Step => ({ page }) => button(page, name).first().click();
const see = (selector: string): Step => ({ page }) => page.locator(selector).first().waitFor();
const openTab = (name: string): Step => ({ page }) => tab(page, name).click();
const showView = (name: string): Step => ({ page }) => button(page.getByRole("group", { name: "View" }), name).click();
const saved: Step = ({ editor }) => editor.saved();
const type: Step = ({ page }) => page.keyboard.type(TYPED);
const focusPrompt: Step = ({ editor, flow }) => editor.field(flow.format.field).focus();
const selectAll = inTurn(press("Control+a"), ({ page }) => page.getByRole("heading", { name: /nodes selected/ }).waitFor());
const openProblems = inTurn(({ page }) => page.locator(".problem-counts").click(), see("section.problems"));

const find: Step = async ({ page, flow }) => {
  await page.getByRole("searchbox", { name: "Find" }).fill(flow.phrase);
  await expect(page.locator(".search-panel").getByRole("status")).toHaveText(/\d results/);
};

const replaceAll: Step = ({ page }) => button(page, "Replace all").click();
const prepareToReplace = inTurn(openTab("Search"), find, ({ page }) => page.getByRole("textbox", { name: "Replace with" }).fill(TYPED));

const pickUp: Step = async ({ editor, page, flow }) => {
  const { x, y } = await middleOf(editor.header(flow.node));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 30, { steps: 4 });
};

/** Layout may be kept beside the file, so this looks for an edit that can be undone. */
const hasMoved: Action["check"] = (_, { page }) => expect(button(page.locator(".top-bar"), "Undo")).toBeEnabled();

function download(format: string, wanted: (flow: Subject) => string): Step {
  return async ({ page, flow }) => {
    await page.locator(`[data-format=${format}]`).click();
    const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    mustHave(readFileSync(await file.path(), "utf8"), wanted(flow));
  };
}

const reopen: Step = async ({ editor, page }) => {
  await page.reload();
  await editor.ready();
};

export const ACTIONS: Action[] = [
  { name: "open", act: reopen },
  { name: "a keystroke", prepare: focusPrompt, act: ({ page }) => page.keyboard.type("§"), check: (file) => mustHave(file, "§") },
  { name: `${TYPED.length} keystrokes`, prepare: focusPrompt, act: type, check: hasTyping },
  { name: "release a drag", prepare: pickUp, act: ({ page }) => page.mouse.up(), check: hasMoved },
  { name: "connect", act: ({ editor, flow }) => editor.drag(editor.port(flow.node, 0), editor.header(flow.node)), check: differs },
  { name: "add a node", act: ({ page }) => page.locator("[data-kind]").first().click(), prepare: openTab("Add"), check: hasGrown },
  { name: "delete a node", act: press("Delete"), check: hasShrunk },
  { name: "paste a node", prepare: press("Control+c"), act: press("Control+v"), check: hasGrown },
  { name: "undo a deletion", prepare: inTurn(press("Delete"), saved), act: press("Control+z"), check: isRestored },
  { name: "show paths", act: inTurn(press("p"), see(".card[class*=lit-]")) },
  { name: "select all", act: selectAll },
  { name: "move all", prepare: inTurn(selectAll, pickUp), act: ({ page }) => page.mouse.up(), check: hasMoved },
  { name: "copy all", prepare: selectAll, act: inTurn(press("Control+c"), ({ page }) => page.getByText(/Copied [\d,]+ nodes/).waitFor()) },
  { name: "paste all", on: ({ nodes }) => nodes <= 25_000, prepare: inTurn(selectAll, press("Control+c")), act: press("Control+v"), check: hasGrown },
  { name: "delete all", prepare: selectAll, act: press("Delete"), check: hasShrunk },
  { name: "undo deleting all", prepare: inTurn(selectAll, press("Delete"), saved), act: press("Control+z"), check: isRestored },
  { name: "fit", act: inTurn(press("Shift+1"), ({ editor }) => expect.poll(async () => (await editor.view()).zoom).toBeLessThan(0.5)) },
  {
    name: "tidy",
    prepare: inTurn(pickUp, ({ page }) => page.mouse.up(), saved),
    act: async ({ editor, page }) => {
      const before = (await editor.canvas.getAttribute("data-view"))!;
      await button(page, "Tidy").click();
      await page.locator(`[data-view]:not([data-view="${before}"])`).waitFor();
    },
    check: hasMoved,
  },
  { name: "outline", act: inTurn(openTab("Outline"), see("[role=listbox] [role=option]")) },
  { name: "variables", act: inTurn(openTab("Variables"), see("[data-variable]")) },
  {
    name: "rename a variable",
    on: ({ isReal }) => !isReal,
    prepare: async (desk) => {
      const { page, flow } = desk;
      await openTab("Variables")(desk);
      await page.locator(`[data-variable=${flow.variable}]`).hover();
      await button(page, `Rename ${flow.variable}`).click();
      await page.getByRole("textbox", { name: `New name for ${flow.variable}` }).fill("renamed");
    },
    act: ({ page }) => page.keyboard.press("Enter"),
    check: (file) => expect(count(file, "renamed")).toBeGreaterThan(1),
  },
  { name: "search", prepare: inTurn(openTab("Search"), ({ page }) => page.getByRole("searchbox", { name: "Find" }).clear()), act: find },
  { name: "replace all", prepare: prepareToReplace, act: replaceAll, check: hasTyping },
  {
    name: "find a node in the command box",
    act: async ({ page, flow }) => {
      await page.keyboard.press("Control+k");
      await page.getByRole("combobox", { name: "Command or node" }).fill(flow.last);
      await page.getByRole("dialog", { name: "Commands" }).getByRole("option").first().waitFor();
    },
  },
  { name: "problems", act: openProblems },
  { name: "fix all", on: isFaulty, prepare: openProblems, act: inTurn(({ page }) => page.getByRole("button", { name: /^Fix all/ }).click(), see(".toast")), check: differs },
  { name: "script", act: inTurn(showView("Script"), see("[aria-label=Script] textarea")) },
  { name: "type in the script", prepare: inTurn(showView("Script"), ({ page }) => page.locator("[aria-label=Script] textarea").first().focus()), act: type, check: hasTyping },
  { name: "source", act: inTurn(showView("Source"), see(".cm-line")) },
  {
    name: "type in the source",
    on: ({ isReal }) => !isReal,
    prepare: inTurn(showView("Source"), async ({ page, flow }) => {
      await page.locator(".cm-line", { hasText: flow.phrase }).first().click();
      for (const key of ["End", "End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
    }),
    act: inTurn(type, ({ page }) => expect(button(page.locator(".top-bar"), "Undo")).toBeEnabled()),
    check: hasTyping,
  },
  { name: "export dialog", act: inTurn(click("Export"), see("[data-format]")) },
  { name: "export a picture", prepare: click("Export"), act: download("svg", () => "</svg>") },
  {
    name: "playbook report",
    on: isSound,
    prepare: click("Export"),
    act: inTurn(({ page }) => page.locator("[data-format=playbook]").click(), click("Review and convert"), see("[aria-label='Coverage report'] table")),
  },
  { name: "preview", on: isSound, act: inTurn(openTab("Preview"), see(".bubble")) },
  { name: "generate tests", on: isSound, prepare: openTab("Tests"), act: inTurn(click("Generate tests"), see(".test-tally")), check: hasMoved },
  { name: "comments", act: inTurn(press("c"), ({ page }) => page.getByRole("textbox", { name: "New comment" }).waitFor()) },
  { name: "history", act: inTurn(openTab("History"), see("[data-version]")) },
  {
    name: "changes, all reworded",
    prepare: inTurn(prepareToReplace, replaceAll, saved),
    act: inTurn(({ page, editor }) => page.goto(`/flows/${editor.id}/compare`), see(".change"), ({ editor }) => editor.ready()),
  },
];

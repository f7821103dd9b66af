import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { MARKUP, button, runCommand, smallFlow, step, tab } from "../support/screens.ts";
import { Editor, type FlowFile, expect, templates, test, turing } from "../support/team.ts";

test.use({ viewport: { width: 1280, height: 720 } });

const tally = (page: Page) => page.locator(".test-tally");
const rows = (page: Page) => page.getByRole("listbox", { name: "Tests" }).getByRole("option");
const covered = (page: Page) => page.locator("[data-covered]");
const dialog = (page: Page) => page.getByRole("dialog");
const chosen = ({ name, text }: FlowFile) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });

const suite: FlowFile = {
  name: "Visit.tests.yaml",
  text: `tests:
  - name: ${JSON.stringify(MARKUP)}
    steps: [{say: Monday}]
    expect: {path: [start, ask, bye], variables: {day: Monday}}
  - name: Waits for a day
    expect: {path: [start, ask]}
`,
};

async function downloaded(page: Page, press: () => Promise<void>): Promise<FlowFile> {
  const [file] = await Promise.all([page.waitForEvent("download"), press()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

test("a test that is chosen before its first result is lit when that comes", async ({ edit, page, context }) => {
  let release = (): void => {};
  const chosen = new Promise<void>((resolve) => (release = resolve));
  const editor = await edit(templates.find(({ name }) => name.startsWith("returns"))!);
  await page.request.put(`/api/flows/${editor.id}/tests`, { data: "tests: [{name: Opens}]" });
  await context.route("**/worker-boot.js", (route) => chosen.then(() => route.continue()));
  await editor.open();
  await tab(page, "Tests").click();
  await rows(page).first().click();
  await expect(editor.card("start")).not.toHaveClass(/lit-success/);
  release();
  await expect(editor.card("start")).toHaveClass(/lit-success/);
});

test("tests are generated, rerun after an edit, mended, rewritten, deleted and imported", async ({ edit, page }) => {
  const flow = smallFlow("desk", [{ ...step("island", "bye"), is_final: true }]);
  const editor = await edit(flow);
  await tab(page, "Tests").click();
  await expect(page.getByText("Save a preview as a test")).toBeVisible();
  await expect(tally(page)).toHaveCount(0);
  await audit(page, "no tests");
  await button(page, "Generate tests").click();
  await expect(tally(page)).toHaveText("1 test passes");
  await expect(covered(page)).toHaveText(["3 of 4", "2 of 3"]);
  await page.getByText("1 edge could not be reached", { exact: true }).click();
  await expect(button(page, "island → bye")).toBeVisible();
  await runCommand(page, "coverage");
  await expect(editor.card("ask")).toHaveClass(/lit-success/);
  await expect(editor.card("island")).toHaveClass(/lit-danger/);
  await editor.press("Escape");
  await expect(page.getByRole("switch", { name: "Show coverage on the canvas" })).not.toBeChecked();
  expect(await editor.exported()).toBe(flow.text);
  await button(page.locator(".top-bar"), "Undo").click();
  await expect(tally(page)).toHaveCount(0);
  await button(page.locator(".top-bar"), "Redo").click();

  await editor.select("greet");
  await editor.drag(editor.port("greet", 0), editor.header("island"));
  await expect(tally(page)).toHaveText("1 test fails");
  await rows(page).click();
  await expect(page.locator(".test-failure")).toContainText("Expected to go from greet to ask, but the conversation went to island.");
  await expect(editor.card("greet")).toHaveClass(/lit-danger/);
  await audit(page, "a failing test");
  await button(page, "Open in preview").click();
  await expect(tab(page, "Preview")).toHaveAttribute("aria-selected", "true");
  await button(page, "Accept what happens now").click();
  await expect(tally(page)).toHaveText("1 test passes");

  await page.getByRole("textbox", { name: "Name of the test" }).fill("Through the island");
  await page.keyboard.press("Enter");
  await expect(rows(page)).toHaveText(["Through the island"]);
  await button(page, "Show as YAML").click();
  const yaml = dialog(page).getByRole("textbox");
  await expect(yaml).toContainText("name: Through the island");
  await yaml.fill("name: By hand\nexpct: {}");
  await expect(dialog(page).getByRole("status")).toContainText(/Line 2: .*expect/);
  await button(page, "Save").click();
  await yaml.fill("name: By hand\nexpect: {ended: true}");
  await button(page, "Save").click();
  await expect(page.locator(".test-failure")).toHaveText(/Fails at the end.*but it waits at greet/);

  const file = await downloaded(page, () => button(page, "Download the tests").click());
  expect(file.name).toBe("desk.tests.yaml");
  await rows(page).click();
  await page.keyboard.press("Delete");
  await expect(page.getByRole("heading", { name: "No tests yet" })).toBeVisible();
  await expect(editor.card("greet")).toBeVisible();
  await page.getByLabel("A file of tests").setInputFiles(chosen({ ...file, text: "tests:\n  - steps: []\n" }));
  await expect(page.locator(".tests").getByRole("alert")).toContainText("desk.tests.yaml was not imported. Line 2:");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), runCommand(page, "Import tests")]);
  await chooser.setFiles(chosen(file));
  await expect(rows(page)).toHaveText(["By hand"]);
  await expect(page.locator(".tests").getByRole("alert")).toHaveCount(0);
  await page.getByLabel("A file of tests").setInputFiles(chosen({ ...file, text: file.text.replace("By hand", "Its twin") }));
  await expect(tally(page)).toHaveText("2 of 2 tests fail");
  await button(page, "Accept what happens now in every failing test").click();
  await expect(tally(page)).toHaveText("2 tests pass");
});

test("tests come in with their flow, show in its review, and export from each version", async ({ page, join }) => {
  await page.goto("/");
  const stray = { ...suite, name: "other.tests.yml" };
  await page.getByLabel("Flow files to import").setInputFiles([suite, smallFlow(), stray, turing].map(chosen));
  await expect(dialog(page)).toContainText(/Imported 2 other files.*other.tests.yml.*This is a file of tests./);
  await button(page, "Done").click();
  await page.getByRole("link", { name: "Visit" }).click();
  await expect(tally(page)).toHaveText("2 tests pass");
  const editor = new Editor(page, new URL(page.url()).pathname.split("/")[2]);
  await button(page, "Publish").click();
  await expect(dialog(page).getByRole("group", { name: "Tests" })).toContainText("2 tests pass.");
  await button(dialog(page), "Publish").click();
  await expect(page).toHaveURL(/published$/);

  const reviewer = await join("Reviewer One", "reviewer");
  await editor.open("node=ask");
  await editor.field("outputVariable").fill("date");
  await editor.field("outputVariable").press("Tab");
  await button(page, "Request review").click();
  await expect(dialog(page).getByRole("group", { name: "Tests" })).toContainText(/1 of 2 tests fails.*Newly fails/);
  await button(dialog(page), "Request review").click();
  await expect(page).toHaveURL(/reviews\/1$/);
  // The review stays one of the version that was requested.
  await page.request.put(`/api/flows/${editor.id}/tests`, { data: "tests: [{name: Later}]" });

  const theirs = reviewer.page;
  await theirs.goto(page.url());
  const summary = theirs.getByRole("group", { name: "Tests" });
  await expect(summary.getByRole("listitem")).toContainText(`${MARKUP}Newly failsExpected day to be “Monday”, but it has no value.`);
  await expect(covered(theirs)).toHaveText(["2 of 4", "1 of 2"]);
  await audit(theirs, "tests in a review");
  await button(summary, "Open in preview").click();
  await expect(theirs.getByText("Monday", { exact: true }).first()).toBeVisible();

  await theirs.goto(`/flows/${editor.id}/versions/3`);
  await tally(theirs).click();
  await rows(theirs).first().click();
  await expect(theirs.locator(".tests").getByRole("button")).toHaveCount(5);
  await expect(button(theirs, "Accept what happens now")).toHaveCount(0);
  await expect(theirs.locator("marquee")).toHaveCount(0);
  await button(theirs, "Export").click();
  await expect(dialog(theirs)).toContainText("You are exporting version 3. The published one is version 2.");
  const save = () => downloaded(theirs, () => button(dialog(theirs), "Download").click());
  expect(await save()).toEqual({ name: turing.name, text: turing.text.replace('"day"', '"date"') });
  await button(dialog(theirs), "Published").click();
  expect((await save()).text).toBe(turing.text);
  await dialog(theirs).locator("[data-format=tests]").click();
  await expect(dialog(theirs).locator("pre")).toContainText("Waits for a day");
  expect(await save()).toEqual({ name: "visit.tests.yaml", text: await (await page.request.get(`/api/flows/${editor.id}/published/tests`)).text() });
});

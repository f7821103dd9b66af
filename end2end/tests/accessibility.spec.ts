import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { expect, samples, templates, test, turing } from "../support/index.ts";
import { button, flowSet, runCommand, smallFlow, step, tab } from "../support/screens.ts";

/** Checks the dialog or menu that `open` brings up, and closes it. */
async function auditPopup(page: Page, screen: string, open: () => Promise<unknown>): Promise<void> {
  const popup = page.getByRole("dialog").or(page.getByRole("menu"));
  await open();
  await expect(popup).toBeVisible();
  await audit(page, screen);
  await page.keyboard.press("Escape");
  await expect(popup).toHaveCount(0);
}

test.use({ viewport: { width: 1280, height: 720 } });

test("the home page and its dialogs", async ({ page, upload }) => {
  await page.goto("/");
  await expect(button(page, "Choose files")).toBeVisible();
  await audit(page, "first run");
  for (const sample of samples) await upload(sample);
  await page.reload();
  await expect(button(page, "Actions")).toHaveCount(3);
  await audit(page, "library");
  for (const name of ["New flow", "Paste", "Theme", "Actions"]) await auditPopup(page, name, () => button(page, name).first().click());
  await button(page, "Bin").click();
  await expect(button(page, "Actions")).toHaveCount(0);
  await audit(page, "bin");
  await page.goto("/flows/none");
  await expect(page.getByText("There is no flow")).toBeVisible();
  await audit(page, "missing flow");
  await page.context().clearCookies();
  await page.goto("/");
  await expect(page.getByText("Sign in to Turnwise")).toBeVisible();
  await audit(page, "signed out");
});

for (const template of templates) {
  test(`the canvas and the inspector of ${template.name}`, async ({ edit, page }) => {
    await edit(template);
    await expect(button(page, "No problems")).toBeVisible();
    await audit(page, "flow settings");
    await tab(page, "Outline").click();
    await page.getByRole("option").nth(1).click();
    await page.locator(".inspector").getByRole("button", { name: /Advanced/ }).first().click();
    await audit(page, "node and outline");
    await button(page, "Edit this edge").first().click();
    await audit(page, "edge");
  });
}

test("every tab, with faults showing", async ({ edit, page }) => {
  await edit(smallFlow("broken", [step("lost", "nowhere")]), "node=lost");
  await page.getByRole("button", { name: "1 error" }).click();
  for (const panel of await page.getByRole("tab").all()) {
    await panel.click();
    await audit(page, `${await panel.getAttribute("aria-label")} tab`);
  }
  await tab(page, "Search").click();
  await page.getByRole("searchbox", { name: "Find" }).fill("help");
  await page.keyboard.press("Enter");
  await page.getByRole("textbox", { name: "Replace with" }).fill("serve");
  await audit(page, "search results");
});

test("the script and the source", async ({ edit, page }) => {
  await edit(smallFlow("broken", [step("lost", "nowhere")]));
  await runCommand(page, "View Script");
  const line = page.getByRole("region", { name: "Script" }).getByRole("textbox", { name: "Instruction" }).first();
  const [sheet] = await Promise.all([page.waitForEvent("download"), button(page, "Download CSV").click()]);
  await line.fill("Ask how we can help.");
  await expect(button(page, "Change the copies too")).toBeVisible();
  await audit(page, "script");
  await auditPopup(page, "CSV preview", async () => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import CSV").click()]);
    const buffer = Buffer.from(readFileSync(await sheet.path(), "utf8").replace("Goodbye", "Cheerio"));
    await chooser.setFiles({ name: "wording.csv", mimeType: "text/csv", buffer });
  });
  await runCommand(page, "View Source");
  await page.locator(".cm-line", { hasText: "initial_node" }).click();
  await audit(page, "source");
  await page.keyboard.type(",,");
  await expect(page.locator(".source-notice")).toBeVisible();
  await audit(page, "source that does not parse");
});

test("variables, the larger box, and several flows", async ({ edit, page }) => {
  const editor = await edit(turing, "node=ask");
  await editor.field("aiInstruction").fill("Ask about {{day}} and {{unset}}.");
  await tab(page, "Variables").click();
  await page.locator("[data-variable=day] button").first().click();
  await audit(page, "variables");
  await auditPopup(page, "larger box", () => button(page, "Edit in a larger box").first().click());
  await tab(page, "Flows").click();
  await auditPopup(page, "adding a flow", () => button(page, "Add a flow").click());
  await runCommand(page, "Extract");
  await page.getByRole("dialog").getByLabel("Name").fill("Pick a day");
  await page.keyboard.press("Enter");
  await button(page, "Open Pick a day").click();
  await audit(page, "sub-flow");
  await editor.press("ControlOrMeta+a");
  await audit(page, "several nodes");
});

test("the editor's dialogs and menus", async ({ edit, page }) => {
  const editor = await edit(flowSet("sales", "support"), "node=greet");
  for (const name of ["Commands", "Shortcuts", "Export", "Flows in this file"]) await auditPopup(page, name, () => button(page, name).click());
  await auditPopup(page, "node menu", () => editor.header("greet").click({ button: "right" }));
  await page.getByRole("combobox", { name: "Add an exit" }).click();
  await audit(page, "node picker");
  await editor.press("n");
  await audit(page, "note");
});

test("a conflict, and being offline", async ({ edit, page, server }) => {
  await page.routeWebSocket(/live/, () => {});
  const editor = await edit(smallFlow(), "node=greet");
  const other = await editor.inNewTab("node=greet");
  await other.field("instruction").fill("Theirs");
  await expect.poll(() => other.stored()).toContain("Theirs");
  await other.page.close();
  await editor.field("instruction").fill("Mine");
  await expect(button(page, "Keep mine")).toBeVisible();
  await audit(page, "conflict");
  await server.kill();
  await button(page, "Keep mine").click();
  await expect(page.locator(".banner")).toBeVisible();
  await audit(page, "offline");
});

test("the controls for schemas, free data and exits", async ({ edit, page }) => {
  const schema = { type: "object", properties: { day: { type: "string", enum: ["Friday"] } }, required: ["day"] };
  const edges = [{ id: "a", condition: "One", target_node_id: "bye", input_schema: schema }, { id: "b", condition: "Two", target_node_id: "ask" }];
  await edit(smallFlow("desk", [{ ...step("more", "bye"), edges, extra: { on: true, size: 2, list: ["a"] } }]), "node=more");
  await page.getByRole("button", { name: /^Other fields/ }).click();
  await audit(page, "free data and exits");
  await auditPopup(page, "kinds of value", () => button(page, "Kind of value").first().click());
  await button(page, "Edit this edge").first().click();
  await expect(page.getByRole("switch", { name: "Required" })).toBeChecked();
  await audit(page, "schema");
});

test("the canvas's menus, notes and editor on a card", async ({ edit, page }) => {
  const editor = await edit(turing, "view=20,60,0.7");
  await auditPopup(page, "menu of a node", () => editor.header("ask").click({ button: "right" }));
  await auditPopup(page, "kinds of node", () => page.mouse.dblclick(400, 560));
  await editor.press("n");
  await page.getByRole("textbox", { name: "Note" }).fill("Ask legal");
  await editor.card("ask").locator(".card-says").dblclick();
  await audit(page, "a note, and the editor on a card");
  await editor.press("p");
  await expect(page.locator(".card.dimmed")).toHaveCount(1);
  await audit(page, "paths");
});

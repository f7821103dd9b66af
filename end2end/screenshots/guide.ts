// Takes the pictures in docs/images from the templates: `npm run screenshots`.
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { type FlowFile, expect, templates, test } from "../support/index.ts";
import { button, tab } from "../support/screens.ts";

const template = (start: string): FlowFile => templates.find(({ name }) => name.startsWith(start))!;
const [turing, superDialog, vfdl] = ["returns", "parcel", "bike"].map(template);

async function capture(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(800);
  await page.screenshot({ path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)) });
}

const showView = (page: Page, name: string): Promise<void> => button(page.getByRole("group", { name: "View" }), name).click();

test("home", async ({ page, upload }) => {
  for (const file of templates) await upload(file);
  await page.goto("/");
  await capture(page, "home");
});

test("canvas", async ({ edit, page }) => {
  await edit(superDialog, "node=offer&view=28,200,0.7");
  await capture(page, "canvas");
});

test("commands", async ({ edit, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await edit(turing);
  await tab(page, "Outline").click();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("ask");
  await capture(page, "commands");
});

test("variables", async ({ edit, page }) => {
  await edit(vfdl, "node=booked");
  await tab(page, "Variables").click();
  await capture(page, "variables");
});

test("script", async ({ edit, page }) => {
  await edit(superDialog);
  await showView(page, "Script");
  await capture(page, "script");
});

test("source", async ({ edit, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await edit(vfdl, "node=choose_service");
  await showView(page, "Source");
  await expect(page.locator(".cm-activeLine")).toBeVisible();
  await capture(page, "source");
});

test("problems", async ({ edit, page }) => {
  const flow = JSON.parse(superDialog.text);
  flow.nodes[2].edges.push({ id: "any_day", condition: "Any day will do", target_node_id: "booked" });
  flow.nodes.push({ ...flow.nodes[5], id: "survey", name: "Survey" });
  flow.actions[0].method = flow.actions[0].method.toLowerCase();
  await edit({ ...superDialog, text: JSON.stringify(flow, null, 2) });
  await page.getByRole("button", { name: /\d warning/ }).click();
  await page.getByRole("option").filter({ hasText: "delivery_day" }).last().click();
  await capture(page, "problems");
});

test("preview", async ({ edit, page }) => {
  await edit(turing);
  await button(page.getByRole("banner"), "Preview").click();
  const message = page.getByRole("textbox", { name: "Message" });
  await message.fill("The blue desk lamp");
  await message.press("Enter");
  await page.getByRole("group", { name: "Decide for the model" }).waitFor();
  await capture(page, "preview");
});

test("tests", async ({ edit, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await edit(superDialog);
  await tab(page, "Tests").click();
  await button(page, "Generate tests").click();
  await page.getByRole("listbox", { name: "Tests" }).getByRole("option").first().click();
  await capture(page, "tests");
});

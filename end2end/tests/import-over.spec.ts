import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { expect, test, vfdl } from "../support/index.ts";
import { button, runCommand } from "../support/screens.ts";

const newer = vfdl.text.replaceAll("bye:", "farewell:").replace(": bye", ": farewell").replace("Be brief.", "Be kind.");
const file = (text: string, name = vfdl.name) => ({ name, mimeType: "", buffer: Buffer.from(text) });
const flows = async (page: Page) => (await page.request.get("/api/flows")).json();

test("a newer file replaces the draft, keeps the layout, and ends on the comparison", async ({ edit, page }, info) => {
  const editor = await edit(vfdl);
  await editor.dragBy(editor.header("bye"), 0, 160);
  const moved = await editor.card("bye").boundingBox();
  await runCommand(page, "import a newer");
  const dialog = page.getByRole("dialog", { name: "Import a newer file" });
  await dialog.getByLabel("The newer file").setInputFiles(file("states: ["));
  await expect(dialog.getByRole("status")).toContainText("The file was not imported");
  await page.screenshot({ path: info.outputPath("refused.png") });
  await audit(page, "importing a newer file");

  await dialog.getByLabel("The newer file").setInputFiles(file(newer));
  await expect(dialog.getByRole("link", { name: "See what changed" })).toHaveAttribute("href", `/flows/${editor.id}/compare?from=2&to=3`);
  await page.screenshot({ path: info.outputPath("done.png") });
  await button(dialog, "Done").click();
  await expect(editor.card("farewell")).toBeVisible();
  expect(await editor.card("farewell").boundingBox()).toMatchObject({ x: moved!.x, y: moved!.y });
  expect(await editor.exported()).toBe(newer);
});

test("a file with the name of a hosted flow updates it or is added, as one chooses", async ({ upload, page }, info) => {
  const id = await upload(vfdl);
  await page.goto("/");
  const choose = () => page.getByLabel("Flow files to import").setInputFiles(file(newer, "Visit (1).yaml"));
  await choose();
  await expect(button(page, "Update that flow")).toBeVisible();
  await page.screenshot({ path: info.outputPath("home.png") });
  await button(page, "Update that flow").click();
  await expect(page.getByRole("link", { name: "See what changed" })).toHaveAttribute("href", `/flows/${id}/compare?from=1&to=2`);
  expect(await (await page.request.get(`/api/flows/${id}/export`)).text()).toBe(newer);
  expect(await flows(page)).toHaveLength(1);
  await button(page, "Done").click();

  await choose();
  await button(page, "Add as a new flow").click();
  await page.waitForURL(/\/flows\//);
  expect(await flows(page)).toHaveLength(2);
});

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { Editor, type FlowFile, expect, test, turing, vfdl } from "../support/index.ts";
import { MARKUP, button, smallFlow } from "../support/screens.ts";
import { BINARY, type Server } from "../support/server.ts";

const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });
const rows = (page: Page) => page.getByRole("list", { name: "Flows in this file" }).getByRole("listitem");
const trail = (page: Page) => page.getByRole("navigation", { name: "Calling flows" });

async function name(page: Page, text: string): Promise<void> {
  await page.getByRole("dialog").getByLabel("Name").fill(text);
  await page.keyboard.press("Enter");
}

async function addFlow(page: Page, text: string): Promise<void> {
  await tab(page, "Flows").click();
  await button(page, "Add a flow").click();
  await name(page, text);
}

async function act(page: Page, row: number, action: string): Promise<void> {
  await button(rows(page).nth(row), "Actions").click();
  await page.getByRole("menuitem", { name: action }).click();
}

async function expectAccessible(page: Page, part: string): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).include(part).analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
}

/** What the command line makes of the file. It throws unless both commands succeed. */
async function transpiled(editor: Editor, server: Server) {
  const file = join(server.data, "bundle.json");
  writeFileSync(file, await editor.exported());
  execFileSync(BINARY, ["lint", file]);
  return JSON.parse(execFileSync(BINARY, ["convert", file, "--to", "turing"], { stdio: "pipe" }).toString());
}

test("a bundle of a router and two sub-flows is built from an empty canvas, and is valid", async ({ page, server }) => {
  await page.goto("/");
  await button(page, "Empty Turing flow").click();
  await page.waitForURL(/\/flows\//);
  const editor = new Editor(page, new URL(page.url()).pathname.split("/")[2]);
  await editor.ready();
  const card = (prefix: string) => page.locator(`[data-node^=${prefix}]`);
  const add = async (kind: string) => {
    await tab(page, "Add").click();
    await button(page, `Add ${kind}`).click();
  };
  const join = async (...prefixes: string[]) => {
    await editor.press("Shift+1");
    for (const [index, to] of prefixes.slice(1).entries()) {
      await editor.drag(card(prefixes[index]).locator("[data-port]").first(), card(to).locator(".card-head"));
    }
  };

  await tab(page, "Flows").click();
  await act(page, 0, "Rename");
  await name(page, "Main");
  for (const flow of ["Sales", "Support"]) {
    await addFlow(page, flow);
    await editor.select("start");
    await add("End");
    await join("start", "end");
  }
  await tab(page, "Flows").click();
  await rows(page).first().getByText("Main").click();
  await add("Start");
  await add("Sub-flow switch");
  await editor.field("switchVariable").fill("intent");
  const options = page.locator("[data-list=switchOptions]");
  for (const [index, flow] of ["Sales", "Support"].entries()) {
    await options.locator("[data-field=label]").nth(index).fill(flow);
    await options.locator("[data-field=subFlowId]").nth(index).fill(flow.toLowerCase());
    await page.keyboard.press("Tab");
  }
  await expect(page.getByRole("button", { name: /^Open S/ })).toHaveText(["Open Sales", "Open Support"]);
  await add("End");
  await join("start", "subFlowSwitch", "end");

  const bundle = await transpiled(editor, server);
  expect(bundle.map((flow: { id: string }) => flow.id)).toEqual(["main", "sales", "support"]);
  expect(bundle[0].graph.nodes[1].data.switchOptions).toMatchObject([
    { label: "Sales", subFlowId: "sales", subFlowName: "Sales" },
    { label: "Support", subFlowId: "support", subFlowName: "Support" },
  ]);
});

test("a selection is extracted, stepped into and back out of, and undone", async ({ edit, page, server }) => {
  const data = JSON.parse(turing.text);
  data.graph.nodes.pop();
  const file = { name: turing.name, text: JSON.stringify(data, null, 2) };
  const editor = await edit(file);
  await editor.press("Control+a");
  await button(page, "Extract into a sub-flow").click();
  await expect(page.getByText("The start stays in this flow")).toBeVisible();
  await editor.header("start").click({ modifiers: ["Shift"] });
  await button(page, "Extract into a sub-flow").click();
  await name(page, "Pick a day");
  await expect(editor.card("ask")).toHaveCount(0);
  expect(await transpiled(editor, server)).toHaveLength(2);

  await button(page, "Open Pick a day").click();
  await expect(editor.card("ask")).toBeVisible();
  await tab(page, "Flows").click();
  await expectAccessible(page, ".trail, .flow-list");
  await button(trail(page), "Visit").click();
  await expect(button(page, "Open Pick a day")).toBeVisible();
  await expect(trail(page)).toHaveCount(0);

  await act(page, 1, "Remove");
  await expect(page.getByRole("dialog")).toContainText(/run by 1 node.*in Visit/);
  await expectAccessible(page, "dialog");
  await button(page.getByRole("dialog"), "Remove").click();
  await expect(rows(page)).toHaveCount(1);
  for (const _ of ["remove", "extract"]) await button(page, "Undo").click();
  expect(await editor.exported()).toBe(file.text);
});

test("a SuperDialog flow becomes a set, and a format of one flow has no Flows tab", async ({ edit, page }) => {
  const editor = await edit(smallFlow());
  await addFlow(page, "main");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("already called");
  await name(page, MARKUP);
  await expect(rows(page).locator("strong")).toHaveText(["main", MARKUP]);
  await expect(page.getByText("This flow has no nodes yet")).toBeVisible();
  await act(page, 1, "Rename");
  await name(page, "night");
  const { flows } = JSON.parse(await editor.exported());
  expect([Object.keys(flows), flows.main]).toEqual([["main", "night"], JSON.parse(smallFlow().text)]);

  await edit(vfdl);
  await expect(tab(page, "Add")).toBeVisible();
  await expect(tab(page, "Flows")).toHaveCount(0);
});

test("several files of one format are imported apart, or as one", async ({ page }) => {
  const choose = (...files: FlowFile[]) =>
    page.getByLabel("Flow files to import").setInputFiles(files.map(({ name, text }) => ({ name, mimeType: "", buffer: Buffer.from(text) })));
  await page.goto("/");
  await choose(smallFlow("day"), smallFlow("night"));
  await button(page, "Import separately").click();
  await expect(page.locator(".tile-name")).toHaveText(["night", "day"]);
  await choose(smallFlow("day"), smallFlow("night"));
  await button(page, "Import as one set").click();
  await tab(page, "Flows").click();
  await expect(rows(page).locator("strong")).toHaveText(["day", "night"]);
});

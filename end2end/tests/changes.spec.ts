import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { Editor, type FlowFile, expect, test } from "../support/index.ts";
import { MARKUP, button, flowSet, smallFlow, step } from "../support/screens.ts";

const entries = (page: Page) => page.locator(".change");
const chosen = (page: Page) => page.locator(".change.chosen");

/** Opens the comparison of `file` with a draft that `change` has made of it. */
async function compare(page: Page, id: string, file: FlowFile, change: (flow: any) => void): Promise<Editor> {
  const flow = JSON.parse(file.text);
  change(flow);
  const { revision } = await (await page.request.get(`/api/flows/${id}`)).json();
  const reply = await page.request.put(`/api/flows/${id}/source?revision=${revision}`, { data: Buffer.from(JSON.stringify(flow)) });
  expect(reply.ok(), await reply.text()).toBe(true);
  await page.goto(`/flows/${id}/compare`);
  const editor = new Editor(page, id);
  await editor.ready();
  return editor;
}

test("changes are shown on the canvas and in words, and each leads to the other", async ({ page, upload }) => {
  const file = smallFlow("desk", [{ id: "spare", name: "spare", static_text: "Unused.", is_final: true }]);
  const editor = await compare(page, await upload(file), file, (flow) => {
    flow.nodes[0].instruction = `Ask how we can help. ${MARKUP}`;
    flow.nodes[1].edges[0].target_node_id = "confirm";
    flow.nodes[3] = { ...step("confirm", "bye"), instruction: "Read the request back." };
  });
  await expect(entries(page).locator(".change-summary")).toHaveText([
    /^Reworded “.*” of greet$/,
    "The caller has answered of ask now leads to confirm, not bye",
    /^Added the node confirm/,
    /^Removed the node spare/,
  ]);
  await expect(entries(page).first().locator("del")).toHaveText("you");
  await expect(entries(page).first().locator(".avatar")).toHaveCount(1);
  await expect(page.locator("marquee")).toHaveCount(0);
  await expect(page.locator(".changes-problems")).toContainText("fixed problem");
  await audit(page, "a comparison", ".card.dimmed");

  await page.keyboard.press("j");
  await page.keyboard.press("ArrowDown");
  await expect(chosen(page)).toContainText("now leads to");
  await expect(editor.card("ask").locator("[data-tone]")).toHaveCount(2);
  await entries(page).last().click();
  await expect(editor.card("spare")).toHaveClass(/selected.*lit-danger/);
  expect(await editor.card("spare").evaluate((card) => getComputedStyle(card, "::before").content)).toContain("Removed");

  await entries(page).nth(1).click();
  await editor.select("ask");
  await expect(chosen(page)).toContainText("now leads to");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Delete");
  await expect(editor.card("ask")).toHaveClass(/lit-warning/);

  await page.getByLabel("Compare to").selectOption("1");
  await expect(page.getByRole("heading", { name: "This is one version twice" })).toBeVisible();
});

test("choosing a change in another flow of the file shows that flow", async ({ page, upload }) => {
  const file = flowSet("main", "returns");
  const editor = await compare(page, await upload(file), file, ({ flows }) => {
    for (const name of ["main", "returns"]) flows[name].nodes[3].instruction = "Ask what is wrong.";
  });
  await entries(page).last().click();
  await expect(editor.card("in_returns")).toHaveClass(/selected/);
  await expect(editor.card("in_main")).toHaveCount(0);
});

test("hundreds of changes come a page at a time", async ({ page, upload }) => {
  const file = smallFlow("large", Array.from({ length: 250 }, (_, n) => step(`step_${n}`, "bye")));
  await compare(page, await upload(file), file, (flow) => flow.nodes.forEach((node: any) => (node.name += "!")));
  await expect(page.getByRole("heading", { name: "253 changes" })).toBeVisible();
  await expect(entries(page)).toHaveCount(100);
  await button(page, "Next page").click();
  await button(page, "Next page").click();
  await expect(entries(page)).toHaveCount(53);
  await page.keyboard.press("k");
  await expect(page.locator(".changes-footer")).toContainText("200 of 253");
  await expect(chosen(page)).toBeInViewport();
});

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { MARKUP, button, flowSet, smallFlow, step, tab } from "../support/screens.ts";
import { Editor, expect, test } from "../support/team.ts";

/** The way out of each of its many steps has a guard. */
function guarded(steps: number) {
  const one = (_: unknown, n: number) => {
    const node = step(`n${n}`, n + 1 < steps ? `n${n + 1}` : "bye") as { edges: object[] };
    return { ...node, name: n === 1 ? MARKUP : `Step ${n}`, edges: [{ ...node.edges[0], guard: "age > 17" }] };
  };
  const file = smallFlow("desk", Array.from({ length: steps }, one));
  return { ...file, text: file.text.replace('"target_node_id": "bye"', '"target_node_id": "n0"') };
}

async function review(page: Page, format: string) {
  await button(page, "Export").click();
  await page.locator(`[data-format=${format}]`).click();
  await expect(page.getByRole("table", { name: "Totals" })).toBeVisible();
  await button(page, "Review and convert").click();
  const report = page.getByRole("region", { name: "Coverage report" });
  await expect(report.getByRole("table")).toBeVisible();
  return report;
}

async function downloaded(page: Page): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  return readFileSync(await download.path(), "utf8");
}

test("a playbook's report lists the losses, stamps the cards, follows edits and downloads", async ({ edit, page }) => {
  const me = await edit(guarded(60), "node=greet");
  const report = await review(page, "playbook");
  const rows = report.getByRole("listbox").getByRole("option");
  await expect(me.card("greet").locator(".card-stamp")).toHaveText("Checkpoint");
  await expect(rows.filter({ hasText: MARKUP }).first()).toBeVisible();
  await expect(page.locator("marquee")).toHaveCount(0);
  expect(await rows.count()).toBeLessThan(30);
  await audit(page, "the coverage report");

  await button(report, "By reason").click();
  const guards = rows.filter({ hasText: /Dropped in \d+ places/ }).filter({ hasText: /guard/i });
  await expect(guards).toContainText("60 places");
  await guards.click();
  await rows.filter({ has: page.getByText("Step 2", { exact: true }) }).click();
  await expect(me.card("n2").locator(".card-exit[data-tone=warning]")).toBeInViewport();

  await button(report, "By node").click();
  await report.getByRole("searchbox").fill("main.n59");
  await rows.first().click();
  await expect(me.card("n59")).toHaveClass(/selected/);
  await report.getByRole("searchbox").fill("");
  const dropped = button(page.getByRole("group", { name: "Legend" }), "Dropped");
  const canvas = (await page.locator("[data-canvas]").boundingBox())!;
  expect((await dropped.boundingBox())!.y).toBeGreaterThanOrEqual(canvas.y + canvas.height);
  await dropped.click();
  await expect(me.card("bye")).toHaveClass(/dimmed/);
  await expect(report.getByRole("combobox")).toHaveValue("Dropped");
  await dropped.click();

  await me.field("instruction").fill("Ask for the parcel's number.");
  expect(await downloaded(page)).toContain("Ask for the parcel's number.");
  await expect(button(report, "Create a converted copy")).toHaveCount(0);
  await button(report, "By reason").click();
  await me.select("n59");
  await page.keyboard.press("Delete");
  await expect(report.getByText("60 places")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(guards).toContainText("60 places");

  await button(report, "Close the report").click();
  await expect(page.locator(".card-stamp, .conversion-legend")).toHaveCount(0);
  await expect(tab(page, "Add")).toHaveAttribute("aria-selected", "true");
});

test("an editor makes a converted copy, and a viewer downloads the same file", async ({ edit, join, page }) => {
  const file = smallFlow();
  const me = await edit(file);
  const viewer = await join("Viewer", "viewer");
  await viewer.open(me.id);
  await review(viewer.page, "vfdl");
  await expect(button(viewer.page, "Create a converted copy")).toHaveCount(0);
  const text = await downloaded(viewer.page);
  expect(text).toContain("Ask how you can help.");

  await button(await review(page, "vfdl"), "Create a converted copy").click();
  await page.waitForURL((address) => !address.pathname.includes(me.id));
  const copy = new Editor(page, new URL(page.url()).pathname.split("/")[2]);
  await copy.ready();
  await expect(page.getByLabel("Flow name")).toHaveValue(/ \(VFDL\)$/);
  expect([await copy.stored(), await me.stored()]).toEqual([text, file.text]);

  await edit(flowSet("billing", "sales"));
  await button(await review(page, "vfdl"), "Create a converted copy").click();
  await expect(page.getByText(/^(billing|sales) \(VFDL\)$/)).toHaveCount(2);
});

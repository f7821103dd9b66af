import type { Locator, Page } from "@playwright/test";
import { expect, test } from "../support/index.ts";
import { button, smallFlow, tab } from "../support/screens.ts";

const width = async (element: Locator) => (await element.boundingBox())!.width;
const left = (page: Page) => page.getByRole("complementary", { name: "Tools" });
const inspector = (page: Page) => page.locator(".side");

test("only the open tab is built, and the arrows move between tabs", async ({ edit, page }) => {
  await edit(smallFlow());
  await expect(page.locator(".list-box")).toHaveCount(0);
  await tab(page, "Add").press("ArrowRight");
  await expect(tab(page, "Outline")).toBeFocused();
  await expect(page.getByRole("tabpanel", { name: "Outline" }).getByRole("option")).toHaveCount(3);
  await expect(page.locator(".palette-item")).toHaveCount(0);
});

test("another view covers the canvas, which keeps its place and takes no keys", async ({ edit, page }) => {
  const editor = await edit(smallFlow(), "node=greet");
  const view = await editor.view();
  await button(page, "Script").click();
  await expect(editor.canvas).toBeHidden();
  await page.keyboard.press("Delete");
  await button(page, "Canvas").click();
  await expect(page.locator(".stage-view > *")).toHaveCount(0);
  await expect(editor.card("greet")).toBeVisible();
  expect(await editor.view()).toEqual(view);
});

test("panels resize by pointer and keyboard, collapse, and are remembered", async ({ edit, page }) => {
  const editor = await edit(smallFlow());
  await editor.dragBy(page.getByRole("separator", { name: "Width of the left panel" }), 100, 0);
  expect(await width(left(page))).toBe(348);
  const edge = page.getByRole("separator", { name: "Width of the inspector" });
  await edge.press("ArrowLeft");
  await expect(edge).toHaveAttribute("aria-valuenow", "336");
  expect(await width(page.getByRole("region", { name: "Inspector" }))).toBe(335);
  await button(page, "Show or hide the left panel").click();

  await editor.open();
  await expect(left(page)).toHaveCount(0);
  expect(await width(editor.canvas)).toBe(1600 - 336);
  await button(page, "Show or hide the left panel").click();
  expect(await width(left(page))).toBe(348);
  await edge.dblclick();
  expect(await width(inspector(page))).toBe(320);
});

test("wide panels give way to the canvas in a smaller window", async ({ edit, page }) => {
  const editor = await edit(smallFlow());
  for (const edge of await page.getByRole("separator", { name: "Width" }).all()) await edge.press("End");
  await page.setViewportSize({ width: 1100, height: 720 });
  await expect.poll(() => width(editor.canvas)).toBe(360);
});

for (const viewport of [{ width: 1280, height: 720 }, { width: 820, height: 1180 }]) {
  test(`every control of the bars is in reach at ${viewport.width} × ${viewport.height}`, async ({ edit, page }) => {
    await page.setViewportSize(viewport);
    const editor = await edit(smallFlow("a long name ".repeat(8)));
    expect(await width(editor.canvas)).toBeGreaterThanOrEqual(500);
    for (const control of await page.locator(".top-bar, .bottom-bar").getByRole("button").all()) {
      await expect(control).toBeInViewport({ ratio: 1 });
    }
  });
}

test("a tablet shows one panel at a time", async ({ edit, page }) => {
  await page.setViewportSize({ width: 820, height: 1180 });
  await edit(smallFlow());
  await expect(left(page)).toHaveCount(0);
  await button(page, "Show or hide the left panel").click();
  await expect(left(page)).toBeVisible();
  await expect(inspector(page)).toHaveCount(0);
  await page.setViewportSize({ width: 1180, height: 820 });
  await expect(inspector(page)).toBeVisible();
});

test("the first-run hint keeps off the canvas, and goes for good", async ({ edit, page }) => {
  const editor = await edit(smallFlow());
  const [canvas, hint] = [await editor.canvas.boundingBox(), await page.locator(".first-run").boundingBox()];
  expect(hint!.y).toBeGreaterThanOrEqual(canvas!.y + canvas!.height);
  await button(page, "Got it").click();
  expect(await editor.canvas.boundingBox()).toEqual(canvas);
  await editor.open();
  await expect(page.locator(".first-run")).toHaveCount(0);
});

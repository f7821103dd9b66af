import type { BrowserContext } from "@playwright/test";
import { Editor, expect, test, turing } from "../support/index.ts";
import { button, tab } from "../support/screens.ts";
import { BINARY } from "../support/server.ts";

/** A little above what it is, so that a panel or an engine that slips into the first load is noticed. */
const BUDGET_BYTES = 1_250_000;
const FAILURE = "Part of the editor could not be loaded";

const IS_DEBUG = /[\\/]debug[\\/]/.test(BINARY);

test.skip(IS_DEBUG && !process.env.TURNWISE_RELEASE_EDITOR, "this build's editor is in one piece");

/** Fails each request for those files until the result is called. */
async function withhold(context: BrowserContext, files: string): Promise<() => void> {
  let isWithheld = true;
  await context.route(files, (route) => (isWithheld ? route.abort() : route.continue()));
  return () => (isWithheld = false);
}

test("a cold open keeps to its budget of bytes until the flow can be edited", async ({ page, server, upload }) => {
  test.skip(IS_DEBUG, "a debug build compresses nothing");
  const id = await upload(turing);
  // Only then does it compress for a browser on its own machine.
  server.flags = ["--public-url", server.origin];
  await server.kill();
  await server.start();
  await page.addInitScript(() => {
    new MutationObserver(() => performance.mark("editable")).observe(document, { subtree: true, attributeFilter: ["data-view"] });
  });
  await new Editor(page, id).open();
  await expect(page.locator(".problem-counts")).not.toContainText("Checking");
  const fetched = await page.evaluate(() => {
    const [editable] = performance.getEntriesByName("editable");
    const all = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type)) as PerformanceResourceTiming[];
    return all.filter((file) => file.startTime <= editable.startTime).map((file) => ({ name: file.name, bytes: file.transferSize }));
  });
  expect(fetched.find((file) => file.name.endsWith("/editor_bg.wasm"))?.bytes).toBeGreaterThan(0);
  const total = fetched.reduce((sum, file) => sum + file.bytes, 0);
  expect(total, JSON.stringify(fetched, null, 1)).toBeLessThan(BUDGET_BYTES);
});

test("while the rest cannot be fetched edits are saved, and what was asked for opens when it comes", async ({ context, edit, page }) => {
  const mend = await withhold(context, "**/{split,chunk}_*.wasm");
  const editor = await edit(turing, "view=20,120,0.7");
  await expect(page.locator(".toast.error")).toContainText(FAILURE);
  await editor.select("ask");
  await editor.field(turing.field).fill("Typed with half an editor");
  await expect.poll(() => editor.stored()).toContain("Typed with half an editor");

  await tab(page, "Outline").click();
  await expect(page.locator("#tab-panel")).toContainText(FAILURE);
  await button(page, "Export").click();
  await expect(page.getByRole("dialog", { name: FAILURE })).toBeVisible();

  mend();
  await expect(page.getByRole("dialog", { name: "Export" })).toBeVisible({ timeout: 30_000 });
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.locator("#tab-panel")).toContainText("bye");
  await expect(page.locator(".problem-counts")).not.toContainText("Checking", { timeout: 30_000 });
});

test("a home page that cannot be fetched says so, and can be tried again", async ({ context, page }) => {
  const mend = await withhold(context, "**/split_home.wasm");
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "This page could not be loaded" })).toBeVisible();
  mend();
  await button(page, "Try again").click();
  await expect(page.getByRole("heading", { name: "Flows", exact: true })).toBeVisible();
});

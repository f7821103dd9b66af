import { gallery } from "../support/flows.ts";
import { Editor, expect, test } from "../support/index.ts";
import { button } from "../support/screens.ts";

test("a template is found in the gallery, and opens with no problems and with tests that pass", async ({ page }) => {
  const cards = page.locator("[data-template]");
  const start = async (id: string, tests: number) => {
    await page.locator(`[data-template="${id}"]`).press("Enter");
    await page.waitForURL(/\/flows\//);
    const editor = new Editor(page, new URL(page.url()).pathname.split("/")[2]);
    await editor.ready();
    expect(await editor.stored()).toBe(gallery.find(({ name }) => name.startsWith(id))!.text);
    await expect(button(page, "No problems")).toBeVisible();
    await page.getByRole("tab", { name: "Tests" }).click();
    await expect(page.getByRole("listbox", { name: "Tests" }).getByRole("option")).toHaveCount(tests);
    await expect(page.locator(".test-tally")).toHaveText(`${tests} tests pass`);
  };

  await page.route("**/api/templates", (route) => route.abort(), { times: 3 });
  await page.goto("/");
  await expect(page.getByText("The templates could not be loaded")).toBeVisible();
  await button(page, "Try again").click();
  await expect(cards).toHaveCount(gallery.length);
  await expect(cards.filter({ hasText: "Expense claim" })).toContainText("2 flows, 14 nodes · 5 tests");
  await start("expense-claim", 5);

  await page.goto("/");
  await button(page, "New flow").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "SuperDialog").click();
  await expect(cards.locator("strong")).toHaveText(["Parcel redelivery", "Identity check", "Support triage"]);
  await expect(dialog.locator("[data-empty]")).toHaveText(["Empty SuperDialog flow"]);
  await expect(cards.locator("img").first()).toHaveJSProperty("naturalWidth", 320);
  await start("identity-check", 8);
});

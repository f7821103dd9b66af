import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { Editor, expect, test as real } from "../support/index.ts";
import { judge, published } from "../support/review.ts";
import { button, tab } from "../support/screens.ts";
import { Server } from "../support/server.ts";

const test = real.extend({
  server: async ({}, use) => {
    const server = new Server();
    server.isDemo = true;
    await server.start();
    await use(server);
    await server.dispose();
  },
});

const tour = (page: Page) => page.getByRole("region", { name: "Turnwise in ten minutes" });
const badge = (page: Page) => page.getByRole("link", { name: "Demo tour" });

/** From wherever the visitor is. */
async function visit(page: Page, stop: string): Promise<Editor> {
  await badge(page).click();
  await page.waitForURL("/?tour");
  await tour(page).getByRole("link", { name: stop }).click();
  await page.waitForURL(/\/flows\//);
  return new Editor(page, new URL(page.url()).pathname.split("/")[2]);
}

test("each stop of the tour opens on what it promises", async ({ page }) => {
  test.slow();
  await page.goto("/");
  await expect(tour(page)).toContainText("all that you change is deleted when it stops");
  await expect(tour(page).getByRole("link")).toHaveCount(8);
  await audit(page, "the tour");

  await visit(page, "Try a conversation");
  await expect(page.getByRole("log", { name: "Conversation" })).toContainText("how many people");

  await visit(page, "Mend a broken flow");
  const problems = page.getByRole("region", { name: "Problems" }).locator(".problem");
  await expect(page.locator(".test-tally")).toHaveCount(1);
  for (const slip of ["hled", "delivery_dya", "is_fallbak"]) {
    await problems.filter({ hasText: slip }).first().click();
    await page.getByRole("article", { name: "The chosen problem" }).locator(".problem-actions .primary").first().click();
    await expect(problems.filter({ hasText: slip })).toHaveCount(0);
  }
  await expect(button(page, "No problems")).toBeVisible();
  await expect(page.locator(".test-tally")).toHaveText("4 tests pass");

  const tested = await visit(page, "Break a test");
  await expect(tab(page, "Tests")).toHaveAttribute("aria-selected", "true");
  await expect(page.locator(".test-tally")).toHaveText("4 tests pass");
  await tested.select("contact_details");
  await tested.press("Delete");
  await expect(page.locator(".test-tally")).toContainText("fail");
  await tested.saved();

  await visit(page, "Answer a comment");
  await expect(page.locator(".thread")).toContainText("so I made it thirty");

  const { id } = await visit(page, "Review a change");
  await judge(page, "Approve");
  await button(page, "Publish").click();
  expect(await published(page, id)).toContain("To the sales team");

  await visit(page, "Go back in time");
  await expect(page.getByRole("tabpanel", { name: "History" })).toContainText("Say how long returns are free");

  await visit(page, "Call a published flow");
  await expect(page.getByRole("main")).toContainText("Ended");

  await visit(page, "Export or convert");
  await expect(page.getByRole("dialog", { name: "Export" })).toContainText("This file");
});

test("a closed tour stays closed until it is asked for, or another demo starts", async ({ page, server }) => {
  const close = async () => {
    await button(page, "Close the tour").click();
    await expect(tour(page)).toHaveCount(0);
  };
  await page.goto("/");
  await close();
  await Promise.all([page.waitForResponse("/api/tour"), page.reload()]);
  await expect(page.getByRole("link", { name: "Table booking" })).toBeVisible();
  await expect(tour(page)).toHaveCount(0);
  await badge(page).click();
  await close();

  await server.kill();
  await server.start();
  await page.goto(server.signInLink);
  await expect(tour(page)).toBeVisible();
});

real("a real server shows no tour", async ({ page }) => {
  await page.goto("/?tour");
  await expect(page.getByRole("heading", { name: "Flows", level: 1 })).toBeVisible();
  await expect(badge(page).or(tour(page))).toHaveCount(0);
});

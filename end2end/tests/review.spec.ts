import { setTimeout as sleep } from "node:timers/promises";
import type { Page, TestInfo } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { checks, dialog, judge, published, state, threePeopleReview } from "../support/review.ts";
import { MARKUP, button, runCommand } from "../support/screens.ts";
import { expect, superDialog, test } from "../support/team.ts";

test.use({ viewport: { width: 1280, height: 720 } });

/** Audits the screen, and keeps its picture in both themes with the test's results. */
async function inspect(page: Page, screen: string, info: TestInfo): Promise<void> {
  await audit(page, screen);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await sleep(150);
    await page.screenshot({ path: info.outputPath(`${screen} ${colorScheme}.png`) });
  }
}

async function tabTo(page: Page, name: string): Promise<void> {
  const target = button(page, name).last();
  await expect(target).toBeEnabled();
  for (let presses = 0; presses < 80 && !(await target.evaluate((it) => it === document.activeElement)); presses++) {
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("three people go from invitation through edit, comment, requested changes and approval to the published file", async ({ page, upload, visitor }, info) => {
  test.setTimeout(240_000);
  await threePeopleReview({ page, upload, visitor }, (theirs, screen) => inspect(theirs, screen, info));
});

test("S4: alone, the last keystroke is published, but not a new error", async ({ edit, page }, info) => {
  const editor = await edit(superDialog, "node=ask");
  await button(page, "Publish").click();
  await expect(dialog(page)).toContainText("nothing to publish");
  await page.keyboard.press("Escape");

  await page.request.put(`/api/flows/${editor.id}/source?revision=0`, { data: Buffer.from(superDialog.text.replace(': "bye"}', ': "gone"}')) });
  await button(page, "Publish").click();
  await expect(checks(page)).toContainText("1 error that the published version does not have");
  await expect(button(dialog(page), "Publish")).toBeDisabled();
  await inspect(page, "a new error", info);
  await page.request.put(`/api/flows/${editor.id}/source?revision=1`, { data: Buffer.from(superDialog.text) });

  await editor.open("node=ask");
  await page.route("**/edits?*", async (route) => {
    await sleep(1000);
    await route.continue();
  });
  await editor.field("instruction").fill("Ask kindly!");
  await button(page, "Publish").click();
  await button(dialog(page), "Publish").click();
  expect(await published(page, editor.id)).toBe(superDialog.text.replace(superDialog.wording, "Ask kindly!"));
});

test("R1, E6: by keyboard, a request shows a colleague's late edit, and each approves the other's part", async ({ edit, page, join }) => {
  const colleague = await join("Editor One", "editor");
  await colleague.page.request.patch("/api/account", { data: { name: MARKUP } });
  const editor = await edit(superDialog, "node=ask");
  const theirs = await colleague.open(editor.id, "node=bye");
  await editor.field("instruction").fill("Ask kindly.");
  await runCommand(page, "Request a review");
  const changes = page.getByRole("list", { name: "Changes" }).getByRole("listitem");
  await expect(changes).toHaveCount(1);
  await theirs.field("static_text").fill("Half a thou");
  await theirs.saved();
  await expect(page.getByRole("textbox", { name: "Message" })).toBeFocused();
  await page.keyboard.type(MARKUP);
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("alert")).toContainText("The draft was edited while you were looking.");
  await expect(changes).toContainText(["Owner", MARKUP]);
  await page.keyboard.press("Control+Enter");

  await tabTo(page, "Approve");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Note" })).toBeFocused();
  await page.keyboard.press("Control+Enter");
  await expect(button(page, "Approved")).toBeFocused();
  await expect(checks(page).getByRole("listitem")).toHaveText(["No new errors.", `1 change by Owner needs 1 approval, from ${MARKUP}.`]);
  await expect(page.locator("marquee")).toHaveCount(0);
  await colleague.page.getByRole("link", { name: "In review" }).click();
  await judge(colleague.page, "Approve");
  await tabTo(page, "Publish");
  await page.keyboard.press("Enter");
  expect(await published(page, editor.id)).toContain("Half a thou");
});

test("a team with too few reviewers is told what an admin can do, and a request can be withdrawn", async ({ edit, page, join }, info) => {
  await join("Reviewer One", "reviewer");
  await page.goto("/team");
  await page.getByRole("combobox", { name: /^Approvals for each change/ }).selectOption("2");
  await expect(page.getByRole("region", { name: "Publishing" })).toContainText("too few");
  await page.getByRole("region", { name: "Publishing" }).scrollIntoViewIfNeeded();
  await inspect(page, "the setting", info);
  const editor = await edit(superDialog, "node=ask");
  await editor.field("instruction").fill("Ask kindly.");
  await button(page, "Request review").click();
  await button(dialog(page), "Request review").click();
  await expect(state(page)).toHaveText("In review");
  await expect(checks(page)).toContainText("but only Reviewer One can approve");
  await button(page, "More about this review").click();
  await page.getByRole("menuitem", { name: "Withdraw…" }).click();
  await button(dialog(page), "Withdraw").click();
  await expect(state(page)).toHaveText("Withdrawn");
  await editor.open();
  await expect(button(page, "Request review")).toBeVisible();
  expect(await editor.stored()).toContain("Ask kindly.");
});

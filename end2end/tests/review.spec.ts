import { setTimeout as sleep } from "node:timers/promises";
import type { Page, TestInfo } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { MARKUP, button, runCommand } from "../support/screens.ts";
import { Editor, PASSWORD, expect, superDialog, test } from "../support/team.ts";

test.use({ viewport: { width: 1280, height: 720 } });

const dialog = (page: Page) => page.getByRole("dialog");
const state = (page: Page) => page.locator("[data-review-state]");
const checks = (page: Page) => page.getByRole("list", { name: "Checks" });
const listed = (page: Page) => page.locator(".change");

async function published(page: Page, id: string): Promise<string> {
  await expect(page).toHaveURL(`/flows/${id}/published`);
  return (await page.request.get(await page.getByRole("textbox", { name: "The address" }).inputValue())).text();
}

/** Audits the screen, and keeps its picture in both themes with the test's results. */
async function inspect(page: Page, screen: string, info: TestInfo): Promise<void> {
  await audit(page, screen);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await sleep(150);
    await page.screenshot({ path: info.outputPath(`${screen} ${colorScheme}.png`) });
  }
}

async function judge(page: Page, verdict: string, note = ""): Promise<void> {
  await button(page, verdict).click();
  await page.getByRole("textbox", { name: "Note" }).fill(note);
  await button(dialog(page), verdict).click();
  await expect(dialog(page)).toHaveCount(0);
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
  const id = await upload(superDialog);
  await page.request.patch("/api/account", { data: { name: "Team Admin" } });
  const invited = async (name: string, role: string) => {
    await page.goto("/team");
    await button(page, "Invite").click();
    await dialog(page).getByRole("radio", { name: new RegExp(`^${role}`) }).check();
    await button(page, "Make link").click();
    const theirs = await visitor();
    await theirs.goto(await page.getByRole("textbox", { name: "Invitation link" }).inputValue());
    await theirs.getByLabel("Your name").fill(name);
    await theirs.getByLabel("Sign-in name").fill(role.toLowerCase());
    await theirs.locator("[type=password]").fill(PASSWORD);
    await button(theirs, "Join the team").click();
    await expect(theirs.getByRole("heading", { name: "Flows", level: 1 })).toBeVisible();
    return theirs;
  };
  const [author, reviewer] = [await invited("Editor One", "Editor"), await invited("Reviewer One", "Reviewer")];

  const editor = await new Editor(author, id).open("node=bye");
  await editor.field("static_text").fill("Thank you. See you then.");
  await editor.open("node=ask");
  await editor.field("instruction").fill("Tell them which day to come.");
  await button(author, "Request review").click();
  await author.getByRole("textbox", { name: "Message" }).fill("Shorten the booking call");
  await author.getByRole("checkbox", { name: "Reviewer One" }).check();
  await expect(author.getByRole("list", { name: "Changes" }).getByRole("listitem")).toHaveText([/Ask.*Editor One/, /Bye.*Editor One/]);
  await inspect(author, "1 request", info);
  await button(dialog(author), "Request review").click();
  await expect(state(author)).toHaveText("In review");
  await expect(checks(author)).toContainText("2 changes by Editor One need 1 approval, from Team Admin or Reviewer One.");
  await expect(button(author, "Approve")).toHaveCount(0);
  await expect(button(author, "Publish")).toBeDisabled();

  await reviewer.reload();
  await expect(reviewer.getByRole("link", { name: "In review" })).toBeVisible();
  await reviewer.getByRole("link", { name: "Inbox 1" }).click();
  const waiting = reviewer.getByRole("region", { name: "Reviews to give" }).getByRole("link");
  await expect(waiting).toContainText("Shorten the booking call");
  await inspect(reviewer, "2 inbox", info);
  await waiting.click();
  await expect(listed(reviewer)).toHaveCount(2);
  const canvas = new Editor(reviewer, id);
  await canvas.ready();
  await inspect(reviewer, "3 review", info);
  await canvas.select("ask");
  await canvas.press("c");
  await expect(reviewer.getByRole("textbox", { name: "New comment" })).toBeFocused();
  await reviewer.keyboard.type("Let them choose, @Ed");
  await expect(reviewer.getByRole("option", { name: /Editor One/ })).toBeVisible();
  await reviewer.keyboard.press("Enter");
  await reviewer.keyboard.press("Control+Enter");
  await expect(reviewer.locator(".pin")).toHaveCount(1);
  await judge(reviewer, "Request changes", "The caller should still pick the day.");
  await expect(state(author)).toHaveText("Changes requested");

  await author.goto("/inbox");
  await expect(author.getByRole("region", { name: "Your requests" })).toContainText("Changes requested");
  await author.getByRole("region", { name: "Mentions and replies" }).getByRole("link", { name: /Let them choose/ }).click();
  await expect(author.locator(".thread")).toContainText("Let them choose");
  await editor.open("node=ask");
  await editor.field("instruction").fill("Offer two days, and ask which suits them.");
  await author.getByRole("link", { name: "Changes requested" }).click();
  await expect(author.getByText("The draft has later edits.")).toBeVisible();
  await expect(author.getByRole("list", { name: "Reviewers" })).toContainText("The caller should still pick the day.");
  await inspect(author, "4 changes requested", info);
  await button(author, "Update the request").click();
  await button(dialog(author), "Update the request").click();
  await expect(state(author)).toHaveText("In review");

  await expect(button(reviewer, "Approve")).toHaveCount(0);
  await button(reviewer, "Show the latest").click();
  await reviewer.getByRole("switch", { name: "Since you last looked" }).click();
  await expect(listed(reviewer)).toHaveText([/Offer/]);
  await canvas.ready();
  await inspect(reviewer, "5 since last look", info);
  await judge(reviewer, "Approve", "Better.");
  await expect(state(author)).toHaveText("Ready to publish");

  const admins = await new Editor(page, id).open("node=bye");
  await admins.field("static_text").fill("Unfinished");
  await admins.saved();
  await inspect(author, "6 ready", info);
  await button(author, "Publish").click();
  const approved = superDialog.text.replace(superDialog.wording, "Offer two days, and ask which suits them.");
  expect(await published(author, id)).toBe(approved.replace("See you", "Thank you. See you"));
  await expect(state(reviewer)).toHaveText("Published");

  await runCommand(page, "Show the reviews");
  await dialog(page).getByRole("link", { name: /Shorten the booking call/ }).click();
  await expect(listed(page)).toHaveCount(2);
  await expect(page.getByRole("list", { name: "Timeline" }).getByRole("listitem")).toHaveText([
    /Editor One published/,
    /Reviewer One approved.*Better/,
    /updated the request/,
    /requested changes.*pick the day/,
    /requested a review/,
  ]);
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

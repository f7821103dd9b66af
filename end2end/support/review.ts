import type { Page } from "@playwright/test";
import { button, runCommand } from "./screens.ts";
import { Editor, type FlowFile, PASSWORD, expect, superDialog } from "./team.ts";

export const dialog = (page: Page) => page.getByRole("dialog");
export const state = (page: Page) => page.locator("[data-review-state]");
export const checks = (page: Page) => page.getByRole("list", { name: "Checks" });
const listed = (page: Page) => page.locator(".change");

export async function published(page: Page, id: string): Promise<string> {
  await expect(page).toHaveURL(`/flows/${id}/published`);
  return (await page.request.get(await page.getByRole("textbox", { name: "The address" }).inputValue())).text();
}

export async function judge(page: Page, verdict: string, note = ""): Promise<void> {
  await button(page, verdict).click();
  await page.getByRole("textbox", { name: "Note" }).fill(note);
  await button(dialog(page), verdict).click();
  await expect(dialog(page)).toHaveCount(0);
}

interface Fixtures {
  page: Page;
  upload: (file: FlowFile) => Promise<string>;
  visitor: () => Promise<Page>;
}

/** From invitation through edit, comment, requested changes and approval to the published file. */
export async function threePeopleReview({ page, upload, visitor }: Fixtures, atScreen = async (_page: Page, _screen: string) => {}): Promise<void> {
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
  await atScreen(author, "1 request");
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
  await atScreen(reviewer, "2 inbox");
  await waiting.click();
  await expect(listed(reviewer)).toHaveCount(2);
  const canvas = new Editor(reviewer, id);
  await canvas.ready();
  await atScreen(reviewer, "3 review");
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
  await atScreen(author, "4 changes requested");
  await button(author, "Update the request").click();
  await button(dialog(author), "Update the request").click();
  await expect(state(author)).toHaveText("In review");

  await expect(button(reviewer, "Approve")).toHaveCount(0);
  await button(reviewer, "Show the latest").click();
  await reviewer.getByRole("switch", { name: "Since you last looked" }).click();
  await expect(listed(reviewer)).toHaveText([/Offer/]);
  await canvas.ready();
  await atScreen(reviewer, "5 since last look");
  await judge(reviewer, "Approve", "Better.");
  await expect(state(author)).toHaveText("Ready to publish");

  const admins = await new Editor(page, id).open("node=bye");
  await admins.field("static_text").fill("Unfinished");
  await admins.saved();
  await atScreen(author, "6 ready");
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
}

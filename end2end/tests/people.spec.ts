import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { MARKUP, button, smallFlow } from "../support/screens.ts";
import { PASSWORD, expect, superDialog, test } from "../support/team.ts";

test.use({ viewport: { width: 1280, height: 720 } });

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const heading = (page: Page) => page.getByRole("heading", { level: 1 });
const row = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text });

async function signIn(page: Page, name: string, password = PASSWORD): Promise<void> {
  await field(page, "Sign-in name").fill(name);
  await field(page, "Password").fill(password);
  await page.keyboard.press("Enter");
}

test("the owner gives their name and invites someone, who joins once", async ({ page, visitor }) => {
  await page.goto("/team");
  await button(page, "Invite").click();
  await field(page, "First, your own name").fill("Team Lead");
  await field(page, "Who it is for").fill("The new reviewer");
  await page.getByRole("radio", { name: /^Reviewer/ }).check();
  await audit(page, "invite");
  await button(page, "Make link").click();
  const link = await field(page, "Invitation link").inputValue();
  await audit(page, "invitation link");
  await button(page, "Done").click();
  await expect(row(page, "The new reviewer")).toContainText("Reviewer · From Team Lead · Expires in 7 days");

  const guest = await visitor();
  const sent: string[] = [];
  guest.on("request", (request) => sent.push(request.url().split("#")[0], request.headers().referer ?? ""));
  await guest.goto(link);
  await guest.reload();
  await expect(guest.getByText("Team Lead has invited you")).toBeVisible();
  await expect(field(guest, "Your name")).toBeFocused();
  await field(guest, "Your name").fill(MARKUP);
  await field(guest, "Sign-in name").fill("reviewer@example.com");
  await field(guest, "Password").fill("short");
  await button(guest, "Join the team").click();
  await expect(guest.getByRole("alert")).toContainText("10 to 256 characters");
  await audit(guest, "join");
  await field(guest, "Password").fill(PASSWORD);
  await button(guest, "Join the team").click();
  await expect(guest.getByText("There are no flows yet")).toBeVisible();
  expect(sent.join()).not.toContain(new URL(link).hash.slice(1));
  await guest.goto(link);
  await expect(heading(guest)).toHaveText("This link no longer works");

  await page.reload();
  await expect(row(page, "reviewer@example.com")).toContainText(MARKUP);
  await expect(row(page, "The new reviewer").or(page.locator("marquee"))).toHaveCount(0);
});

test("signing in returns to the address that was asked for, and only on this server", async ({ join, upload, server }) => {
  const id = await upload(smallFlow());
  const { page, signInName } = await join("Editor One", "editor");
  await page.context().clearCookies();
  await page.goto(`/flows/${id}?node=ask`);
  await signIn(page, signInName, "not the password");
  await expect(page.getByRole("alert")).toContainText("do not match");
  await audit(page, "sign in");
  await signIn(page, signInName.toUpperCase());
  await expect(page).toHaveURL(new RegExp(`/flows/${id}\\?node=ask`));

  // The same server under another name is another origin.
  const elsewhere = server.origin.replace("127.0.0.1", "localhost");
  for (const next of [`${elsewhere}/team`, `${elsewhere.slice(5)}/team`, "javascript:void(0)"]) {
    await page.goto(`/sign-in?next=${encodeURIComponent(next)}`, { waitUntil: "commit" });
    await expect(page).toHaveURL(`${server.origin}/`);
  }
});

test("someone signed out in the midst of editing signs in on the spot and loses nothing", async ({ join, upload }) => {
  const { page, signInName, open } = await join("Editor One", "editor");
  const editor = await open(await upload(smallFlow()), "node=ask");
  await page.context().clearCookies();
  await editor.field("instruction").fill("Typed while signed out");
  await button(page.locator(".banner"), "Sign in").click();
  await audit(page, "sign in again");
  await signIn(page, signInName);
  await expect(page.locator(".banner")).toHaveCount(0);
  expect(await editor.exported()).toContain("Typed while signed out");
});

test("the owner sets a name and a password, changes it, and makes and revokes a token", async ({ page, visitor }) => {
  await page.goto("/");
  await button(page, "Your account").click();
  await audit(page, "user menu");
  await page.getByRole("menuitem", { name: "Account" }).click();
  await field(page, "Your name").fill("Team Lead");
  await button(page, "Save").click();
  await expect(button(page, "Your account")).toHaveText("TL");
  await field(page, "Sign-in name").fill("lead");
  await field(page, "New password").fill(PASSWORD);
  await button(page, "Set password").click();
  await field(page, "Current password").fill(PASSWORD);

  const other = await visitor();
  await other.goto("/account");
  await signIn(other, "lead");
  await expect(heading(other)).toHaveText("Account");
  await field(page, "New password").fill("a cup of black coffee");
  await button(page, "Change password").click();
  await expect(field(page, "Current password")).toHaveValue("");
  expect((await other.request.get("/api/me")).status()).toBe(401);

  await button(page, "New token").click();
  await field(page, "Name").fill("Nightly check");
  await button(page, "Make token").click();
  const headers = { authorization: `Bearer ${await field(page, "Token").inputValue()}` };
  await button(page, "Done").click();
  expect((await other.request.get("/api/me", { headers })).status()).toBe(200);
  await audit(page, "account");
  await button(row(page, "Nightly check"), "Revoke…").click();
  await button(page, "Revoke").click();
  await expect(page.getByText("You have no tokens.")).toBeVisible();
  expect((await other.request.get("/api/me", { headers })).status()).toBe(401);
});

test("an admin changes a role, makes a reset link, revokes an invitation and removes someone", async ({ page, join, invite }) => {
  const member = await join("Editor One", "editor");
  await invite("viewer");
  await page.goto("/team");
  await button(row(page, "Editor One"), "Change role").click();
  await audit(page, "team");
  await page.getByRole("menuitemradio", { name: /^Viewer/ }).click();
  await expect(button(page, "Change role")).toHaveText("Viewer");
  await button(page, "Revoke").click();
  await expect(row(page, "Whoever has the link")).toHaveCount(0);

  await button(page, "Actions").click();
  await page.getByRole("menuitem", { name: "Make a reset link" }).click();
  await button(page, "Make link").click();
  await member.page.goto(await field(page, "Reset link").inputValue());
  await button(page, "Done").click();
  await field(member.page, "New password").fill("a cup of black coffee");
  await audit(member.page, "reset");
  await button(member.page, "Set the password and sign in").click();
  await member.page.getByRole("link", { name: "Team" }).click();
  await expect(row(member.page, "Editor One")).toContainText("Viewer");
  await expect(member.page.getByRole("main").getByRole("button")).toHaveCount(0);

  await button(page, "Actions").click();
  await page.getByRole("menuitem", { name: "Remove from the team" }).click();
  await audit(page, "removal");
  await button(page, "Remove").click();
  await expect(row(page, "Editor One")).toHaveCount(0);
  await member.page.goto("/", { waitUntil: "commit" });
  await expect(heading(member.page)).toHaveText("Sign in to Turnwise");
});

test("a reviewer is offered nothing on the flows page that the server would refuse", async ({ join, upload }) => {
  await upload(smallFlow("desk"));
  const { page } = await join("Reviewer One", "reviewer");
  await page.goto("/");
  await button(page, "Actions").click();
  await expect(page.getByRole("menuitem", { name: "Download" }).first()).toBeVisible();
  await expect(page.getByRole("menuitem", { name: /Rename|Duplicate|bin/ })).toHaveCount(0);
  await expect(page.getByRole("button", { name: /Paste|Import|New flow/ }).or(page.locator("[type=file]"))).toHaveCount(0);
});

test("edits that one person left unsaved in a browser are not saved under the next person's name", async ({ join, upload }) => {
  const [first, second] = [await join("Editor One", "editor"), await join("Editor Two", "editor")];
  const id = await upload(superDialog);
  const editor = await first.open(id, "node=ask");
  await editor.page.route("**/edits?*", (route) => route.abort());
  await editor.field("instruction").fill("Ask kindly.");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "offline");
  await editor.page.goto("/healthz");
  await editor.page.unroute("**/edits?*");
  for (const [person, wording] of [[second, superDialog.wording], [first, "Ask kindly."]] as const) {
    await first.page.request.post("/api/sign-in", { data: { sign_in_name: person.signInName, password: PASSWORD } });
    await expect((await first.open(id, "node=ask")).field("instruction")).toHaveValue(wording);
  }
});

import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { CLIENT, CompanyProvider } from "./provider.ts";
import { MARKUP, button, smallFlow } from "../support/screens.ts";
import { Editor, PASSWORD, expect, test } from "../support/team.ts";

test.use({ viewport: { width: 1280, height: 720 } });

const ACCOUNTS = {
  designer: { name: "Designer One", email: "designer@example.com", email_verified: true },
  guest: { name: MARKUP, email: "guest@example.org", email_verified: true },
  member: { name: "Member", email: "member.one@example.com", email_verified: true },
};

const provider = new CompanyProvider();
test.afterEach(() => provider.stop());

const setOff = (page: Page) => button(page, "Continue with Okta").click();
const row = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text });

async function approve(page: Page, account: keyof typeof ACCOUNTS): Promise<void> {
  await page.getByLabel("Account", { exact: true }).fill(account);
  await button(page, "Approve").click();
}

test("people sign in, join and link through a real provider", async ({ page, server, visitor, invite, join, upload }) => {
  await provider.start(`${server.origin}/api/sign-in/sso/callback`, ACCOUNTS);
  server.flags = ["--oidc-issuer", provider.issuer, "--oidc-client-id", CLIENT.client_id, "--oidc-client-secret", CLIENT.client_secret];
  server.flags.push("--oidc-label", "Okta", "--oidc-domain", "example.com=editor");
  await server.kill();
  await server.start();
  const id = await upload(smallFlow());

  await test.step("a stranger is refused in words, and a colleague reaches the page that they asked for", async () => {
    const tab = await visitor();
    const hosts = new Set<string>();
    tab.context().on("request", (request) => hosts.add(new URL(request.url()).origin));
    await tab.goto(`/sign-in?next=${encodeURIComponent(`/flows/${id}?node=ask`)}`);
    await setOff(tab);
    await button(tab, "Cancel").click();
    await expect(tab.getByRole("alert")).toContainText("cancelled");
    await setOff(tab);
    await approve(tab, "guest");
    await expect(tab.getByRole("alert")).toContainText("That Okta account is not in this team");
    await audit(tab, "refused");
    await setOff(tab);
    await approve(tab, "designer");
    const editor = new Editor(tab, id);
    await expect(editor.field("instruction")).toBeVisible();

    // The sign-in ends in the midst of an edit.
    await tab.context().clearCookies({ name: /^turnwise/ });
    await editor.field("instruction").fill("Typed while signed out");
    await button(tab.locator(".banner"), "Sign in").click();
    const opening = tab.context().waitForEvent("page");
    await tab.getByRole("link", { name: "Continue with Okta" }).click();
    await (await opening).waitForURL(`${server.origin}/`);
    // Without a screen, no tab is ever hidden.
    await tab.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
    await expect(tab.locator(".banner")).toHaveCount(0);
    expect(await editor.exported()).toContain("Typed while signed out");
    expect(hosts).toEqual(new Set([server.origin, provider.issuer]));
  });

  await test.step("a member links with their password, and unlinks", async () => {
    const { page: tab } = await join("Member Two", "viewer");
    await tab.goto("/account");
    await tab.getByLabel("Your password").fill(PASSWORD);
    await button(tab, "Link account").click();
    await approve(tab, "member");
    await expect(tab.getByText("Linked to member.one@example.com")).toBeVisible();
    await button(tab, "Unlink").click();
    await expect(tab.getByText("Not linked")).toBeVisible();
  });

  await test.step("with passwords off, a guest accepts an invitation", async () => {
    server.flags.push("--no-passwords");
    await server.kill();
    await server.start();
    const tab = await visitor();
    await tab.goto(await invite("reviewer"));
    await expect(button(tab, "Continue with Okta")).toBeVisible();
    await expect(tab.getByLabel("Password")).toHaveCount(0);
    await setOff(tab);
    await approve(tab, "guest");
    await expect(button(tab, "Your account")).toBeVisible();
  });

  await page.goto("/team");
  await expect(row(page, "guest@example.org")).toContainText(`${MARKUP}Single sign-on`);
  await expect(row(page, "guest@example.org")).toContainText("Reviewer");
  await expect(row(page, "Member Two")).not.toContainText("Single sign-on");
  await page.goto("/activity");
  await expect(row(page, "Designer One joined the team through Okta as an editor")).toBeVisible();
});

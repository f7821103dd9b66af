import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { button } from "../support/screens.ts";
import { BINARY } from "../support/server.ts";
import { Editor, expect, test } from "../support/team.ts";

test("a .flow.ts goes from git through push, the browser, review and pull, and differs in one line", async ({ page, server, join }, info) => {
  const cwd = info.outputPath("project");
  mkdirSync(cwd, { recursive: true });
  const TURNWISE_TOKEN = execFileSync(BINARY, ["token", "--data", server.data]).toString().trim();
  const env = { PATH: process.env.PATH, HOME: info.outputPath(), TURNWISE_SERVER: server.origin, TURNWISE_TOKEN };
  const turnwise = (...words: string[]) => execFileSync(BINARY, words, { cwd, env }).toString();
  const git = (...words: string[]) => execFileSync("git", ["-c", "user.name=Tester", "-c", "user.email=tester@example.com", ...words], { cwd, env }).toString();
  git("init", "--quiet");
  turnwise("init");
  const id = turnwise("push").match(/^flows\/returns\.flow\.ts: imported as \S+\/flows\/(\S+)\n$/)![1];
  git("add", ".");
  git("commit", "--quiet", "--message", "Start");

  const designer = await join("Editor One", "editor");
  const editor = await designer.open(id, "node=ask-item");
  await editor.field("aiInstruction").fill("Ask kindly which item is going back.");
  await button(designer.page, "Request review").click();
  await designer.page.getByRole("textbox", { name: "Message" }).fill("A shorter opening");
  await button(designer.page.getByRole("dialog"), "Request review").click();
  await expect(designer.page.locator("[data-review-state]")).toHaveText("In review");
  expect(turnwise("pull")).toContain("up to date");

  await page.goto(designer.page.url());
  await new Editor(page, id).ready();
  await expect(page.locator(".change")).toHaveText([/kindly/]);
  await button(page, "Approve").click();
  await button(page.getByRole("dialog"), "Approve").click();
  await expect(designer.page.locator("[data-review-state]")).toHaveText("Ready to publish");
  await button(designer.page, "Publish").click();
  await expect(designer.page).toHaveURL(`/flows/${id}/published`);

  expect(turnwise("pull")).toMatch(/^flows\/returns\.flow\.ts: pulled flow from version \d+\n$/);
  expect(git("diff", "--numstat", "--", ".", ":!*.turnwise")).toBe("1\t1\tflows/returns.flow.ts\n");
  expect(git("diff", "--no-ext-diff")).toMatch(/^\+.*aiInstruction: "Ask kindly which item is going back\.",/m);
  expect(git("status", "--short")).toBe(" M flows/returns.flow.ts\n M flows/returns.flow.ts.turnwise\n");
  expect(turnwise("push")).toContain("nothing to push");
});

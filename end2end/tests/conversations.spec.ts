import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { audit } from "../support/audit.ts";
import { MARKUP, button } from "../support/screens.ts";
import { expect, templates, test } from "../support/team.ts";

test("the example on the published page holds a conversation, which editors can read and delete", async ({ page, upload, join }) => {
  const id = await upload(templates.find(({ name }) => name.startsWith("returns"))!);
  await page.goto(`/flows/${id}/published`);
  const recent = page.getByRole("region", { name: "Conversations" });
  await expect(recent).toContainText("None yet.");
  await page.getByLabel("Name of the new run token").fill("Shop");
  await page.keyboard.press("Enter");
  const token = await page.getByRole("textbox", { name: "The token" }).inputValue();
  await button(page, "Done").click();
  await expect(page.getByRole("region", { name: "Run tokens" }).getByRole("listitem")).toContainText("Shop");

  const address = await page.getByRole("textbox", { name: "Conversation address" }).inputValue();
  for (let count = 0; count < 5; count++) await page.request.post(address);
  const code = (await page.getByRole("region", { name: "Example conversation" }).textContent())!;
  const { stdout } = await promisify(execFile)("sh", ["-c", code], { env: { PATH: process.env.PATH, TURNWISE_TOKEN: token } });
  const step = JSON.parse(stdout);
  expect(step).toMatchObject({ number: 1, node: "ask-wish", variables: { item: "Hello" } });
  for (const data of [{ say: "Refund" }, { set: { order: 7 } }, { say: MARKUP }]) await page.request.post(`${address}/${step.id}/events`, { data });

  await page.reload();
  const rows = recent.getByRole("listitem");
  await expect(rows.first()).toContainText("at ask-email");
  await expect(page.getByRole("region", { name: "Fetch tokens" }).getByRole("listitem")).toHaveCount(0);
  await audit(page, "running a flow here");
  await button(recent, "Show older ones").click();
  await expect(rows).toHaveCount(1);
  await button(recent, "Show the newest").click();
  await expect(rows).toHaveCount(5);

  await rows.first().getByRole("button").click();
  const transcript = page.getByRole("region", { name: "Transcript" });
  for (const words of ["VisitorHello", "route-wish → ask-reason", "Variables setorder: 7", MARKUP, "Not said, since there was no model"]) {
    await expect(transcript).toContainText(words);
  }
  await audit(page, "a transcript");
  await button(page, "Delete…").click();
  await button(page, "Delete it for ever").click();
  await expect(rows.first()).toContainText("at ask-item");
  expect((await page.request.get(`${address}/${step.id}`)).status()).toBe(404);

  const viewer = await join("Viewer", "viewer");
  await viewer.page.goto(`/flows/${id}/published`);
  await expect(viewer.page.getByRole("region", { name: "Conversations" })).toContainText("Only editors and admins can run");
  await expect(viewer.page.getByRole("button", { name: /^Read/ })).toHaveCount(0);
});

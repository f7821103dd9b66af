import { truncateSync, writeFileSync } from "node:fs";
import { expect, superDialog, test } from "../support/index.ts";

test("the page waits out the server's allowance and loses nothing, and refuses too large a file unsent", async ({ edit, page, server }, info) => {
  await server.kill();
  server.flags = ["--rate-limit", "120"];
  await server.start();
  const editor = await edit(superDialog, "node=ask");
  let refusals = 0;
  page.on("response", (response) => response.status() === 429 && response.request().method() === "POST" && refusals++);
  // Another tab of the same person takes the allowance just before each save, until one has been refused.
  await page.route("**/edits?*", async (route) => {
    while (!refusals && (await page.request.get("/api/me")).ok());
    await route.continue();
  });
  let typed = "Ask which week suits them.";
  await expect(async () => {
    await editor.field("instruction").fill((typed += "!"));
    await expect.poll(() => refusals, { timeout: 3000 }).toBeGreaterThan(0);
  }).toPass();
  await expect(editor.saveState).toHaveAttribute("data-save-state", "saving");
  await editor.saved();
  await expect(async () => expect(JSON.parse(await editor.stored()).nodes[0].instruction).toBe(typed)).toPass();

  await page.goto("/");
  const huge = info.outputPath("huge.json");
  writeFileSync(huge, "");
  truncateSync(huge, 64 * 1024 * 1024 + 1);
  await page.getByLabel("Flow files to import").setInputFiles(huge);
  await expect(page.getByText("This file is larger than the limit of 64 MB.")).toBeVisible();
});

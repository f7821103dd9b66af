import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { connectionOf } from "../support/connection.ts";
import { expect, middleOf, test, turing } from "../support/index.ts";

const notice = (page: Page) => page.locator(".upgrade");
const comeBack = (page: Page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

/** Leaves the tab alone for longer than it waits, and says whether it reloaded. */
async function reloadsWhenLeft(page: Page, ms = 11_000): Promise<boolean> {
  await page.evaluate(() => Object.assign(window, { isOld: true }));
  await page.clock.fastForward(ms);
  await page.waitForTimeout(250);
  return page.evaluate(() => !("isOld" in window)).catch(() => true);
}

test("a tab reloads for an upgrade once nothing would be lost, and never in a loop", async ({ edit, page }) => {
  const own = await (await page.request.get("/assets/release")).text();
  // The page that it is sent stays the same, as if each reload reached a server that is not yet upgraded.
  let [releases, asked] = [[own], 0];
  await page.route("**/assets/release", (route) => route.fulfill({ body: releases[asked++ % releases.length] }));
  const files: string[] = [];
  page.context().on("request", (request) => /\.(js|wasm|css|woff2)$/.test(request.url()) && files.push(new URL(request.url()).pathname));
  const connection = await connectionOf(page);
  await page.clock.install();
  const editor = await edit(turing, "view=20,120,0.7");
  await expect.poll(() => files).toContain(`/assets/${own}/worker-boot.js`);
  expect(files.filter((path) => !path.startsWith(`/assets/${own}/`))).toEqual(["/assets/upgrade.js"]);

  [releases, asked] = [["abc123", own], 0];
  await comeBack(page);
  await expect.poll(() => asked).toBe(2);
  await expect(notice(page)).toHaveCount(0);

  await editor.select("ask");
  await connection.cut();
  await editor.field(turing.field).fill("Typed during the upgrade");
  releases = ["abc123"];
  await comeBack(page);
  await expect(notice(page)).toContainText("Reload when you have finished here");
  await audit(page, "an upgrade");
  expect(await reloadsWhenLeft(page), "with an edit that is not saved").toBe(false);
  await page.keyboard.press("Shift");
  connection.mend();
  await editor.saved();

  const spare = await page.evaluateHandle(() => document.body.appendChild(Object.assign(document.createElement("input"), { style: "position: fixed; top: 0" })));
  await spare.fill("Stored nowhere");
  expect(await reloadsWhenLeft(page), "with text in a field").toBe(false);
  await spare.fill("");

  const { x, y } = await middleOf(editor.header("ask"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  expect(await reloadsWhenLeft(page), "in a gesture").toBe(false);
  await page.mouse.up();

  await editor.press("c");
  const comment = page.getByRole("textbox", { name: "New comment", exact: true });
  await comment.fill("Half a thought");
  expect(await reloadsWhenLeft(page, 3000), "between two keys").toBe(false);
  await expect(notice(page)).toContainText("This tab will reload when you pause");
  await Promise.all([page.waitForEvent("load"), page.clock.fastForward(11_000)]);
  await editor.ready();
  await expect(editor.field(turing.field)).toHaveValue("Typed during the upgrade");
  await editor.press("c");
  await expect(comment).toHaveValue("Half a thought");

  await comeBack(page);
  await expect(notice(page)).toBeVisible();
  expect(await reloadsWhenLeft(page), "a second time for one release").toBe(false);
  releases = [own];
  await Promise.all([page.waitForEvent("load"), notice(page).getByRole("button", { name: "Reload now" }).click()]);
  await expect(notice(page)).toHaveCount(0);
});

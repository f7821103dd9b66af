import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, superDialog, test } from "../support/index.ts";
import { BINARY } from "../support/server.ts";

test("a tab that is ahead of a restored backup starts afresh, and keeps what it had not saved", async ({ edit, server, page }) => {
  const editor = await edit(superDialog, "node=ask");
  const field = editor.field("instruction");
  const stored = async () => JSON.parse(await editor.exported()).nodes[0].instruction;
  const backup = execFileSync(BINARY, ["backup", "-", "--data", server.data], { stdio: "pipe" });
  const restore = async () => {
    rmSync(server.data, { recursive: true });
    execFileSync(BINARY, ["restore", "-", "--data", server.data], { input: backup, stdio: "pipe" });
    await Promise.all([page.waitForEvent("load"), server.start()]);
  };
  const type = async (place: string, text: string) => {
    await field.press(place);
    await field.pressSequentially(text);
  };

  await type("Control+End", " Later.");
  expect(await stored()).toBe(`${superDialog.wording} Later.`);
  await server.kill();
  await restore();
  await expect(field).toHaveValue(superDialog.wording);

  // With no socket, it finds out by trying to save.
  await page.routeWebSocket(/\/live/, (socket) => socket.close());
  await page.reload();
  await type("Control+End", " Later.");
  expect(await stored()).toBe(`${superDialog.wording} Later.`);
  await server.kill();
  await type("Control+Home", "Unsaved. ");
  await restore();
  await expect(field).toHaveValue(`Unsaved. ${superDialog.wording}`);
  expect(await stored()).toBe(`Unsaved. ${superDialog.wording}`);
});

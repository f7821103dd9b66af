import { setTimeout as sleep } from "node:timers/promises";
import { audit } from "../support/audit.ts";
import { connectionOf } from "../support/connection.ts";
import { Editor, expect, superDialog, test } from "../support/index.ts";

const instruction = async (editor: Editor) => JSON.parse(await editor.exported()).nodes[0].instruction;
const isPost = (method: string) => method === "POST";

async function type(editor: Editor, text: string, delay = 0) {
  await editor.field("instruction").press("Control+End");
  await editor.field("instruction").pressSequentially(text, { delay });
}

/** A second tab, which can neither save nor hear of the first until it is reconnected. */
async function cutOffTab(first: Editor) {
  const page = await first.page.context().newPage();
  const connection = await connectionOf(page);
  const second = await new Editor(page, first.id).open("node=ask");
  await connection.cut();
  return { second, reconnect: connection.mend };
}

test("typing goes on while the reply to a save takes 3 s, and Saved waits for the server", async ({ edit, page }) => {
  const editor = await edit(superDialog, "node=ask");
  let unanswered = 0;
  await page.route("**/edits?*", async (route) => {
    if (!isPost(route.request().method())) return route.continue();
    unanswered++;
    const response = await route.fetch();
    await sleep(3000);
    unanswered--;
    await route.fulfill({ response });
  });
  const more = " Offer Monday first, then Tuesday.";
  await type(editor, more, 110);
  await expect(editor.saveState).toHaveAttribute("data-save-state", "saving");
  expect(unanswered).toBe(1);
  expect(await instruction(editor)).toBe(superDialog.wording + more);
  await expect(editor.field("instruction")).toHaveValue(superDialog.wording + more);
  await page.reload();
  await expect(editor.field("instruction")).toHaveValue(superDialog.wording + more);
});

test("edits made while the server is down are saved when it is back", async ({ edit, server }) => {
  const editor = await edit(superDialog, "node=ask");
  await server.kill();
  await type(editor, " Kindly.");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "offline");
  await server.start();
  expect(await instruction(editor)).toBe(`${superDialog.wording} Kindly.`);
});

test("edits outlast a full disk, a reload meanwhile and a log that has moved on", async ({ edit, page, server }) => {
  const editor = await edit(superDialog, "node=ask");
  server.setDiskFull(true);
  await type(editor, " Kindly.");
  const banner = page.locator(".banner");
  await expect(banner).toContainText(/Your edits are not saved yet\..*disk is full.*wait in this browser/);
  await audit(page, "a full disk");
  await page.reload();
  await expect(editor.field("instruction")).toHaveValue(`${superDialog.wording} Kindly.`);
  await expect(editor.saveState).toHaveAttribute("data-save-state", "unavailable");
  await expect(page.locator('[data-node="ask"]')).toContainText("Kindly.");
  server.setDiskFull(false);
  expect(await instruction(editor)).toBe(`${superDialog.wording} Kindly.`);
  await expect(banner).toHaveCount(0);

  // A batch that the server has taken, whose answer was lost, is not applied again by the tab that takes it over.
  const refusal = (status: number, code: string) => ({ status, json: { status, code, title: "", detail: "Not now." } });
  await page.route("**/edits?*", async (route) => {
    await route.fetch();
    await route.fulfill(refusal(503, "database-unavailable"));
  });
  await page.routeWebSocket(/\/live/, (socket) => socket.close());
  await page.reload();
  await type(editor, " Once.");
  await expect(banner).toContainText("Not now.");
  await page.reload();
  await expect(banner).toContainText("Not now.");
  await page.unrouteAll({ behavior: "wait" });
  expect(await instruction(editor)).toBe(`${superDialog.wording} Kindly. Once.`);
  await expect(editor.field("instruction")).toHaveValue(`${superDialog.wording} Kindly. Once.`);

  // As the server answers a tab that has slept for months.
  await page.route("**/edits?after=*", (route) => route.fulfill(refusal(410, "compacted")));
  await Promise.all([page.waitForEvent("load"), type(editor, "!")]);
  await expect(editor.field("instruction")).toHaveValue(`${superDialog.wording} Kindly. Once.!`);
  expect(await instruction(editor)).toBe(`${superDialog.wording} Kindly. Once.!`);
});

test("edits made after the sign-in has expired are saved after the next", async ({ edit, server, context }) => {
  const editor = await edit(superDialog, "node=ask");
  await context.clearCookies();
  await type(editor, " Kindly.");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "signed-out");
  await context.request.get(server.newSignInLink());
  expect(await instruction(editor)).toBe(`${superDialog.wording} Kindly.`);
});

for (const reached of [false, true]) {
  test(`edits of a killed tab come back once, ${reached ? "though" : "unless"} they had reached the server`, async ({ edit }) => {
    const editor = await edit(superDialog, "node=ask");
    await editor.page.route("**/edits?*", async (route) => {
      if (reached) await route.fetch();
      await route.abort();
    });
    await type(editor, " Kindly.");
    await expect(editor.saveState).toHaveAttribute("data-save-state", "offline");
    await type(editor, " Twice.");
    await editor.page.close({ runBeforeUnload: false });
    const next = await editor.inNewTab("node=ask");
    await expect(next.field("instruction")).toHaveValue(`${superDialog.wording} Kindly. Twice.`);
    expect(await instruction(next)).toBe(`${superDialog.wording} Kindly. Twice.`);
    expect(await next.page.evaluate(() => Object.keys(localStorage).filter((name) => name.includes("outbox")))).toEqual([]);
  });
}

test("a second tab follows the first, and looking writes nothing", async ({ edit }) => {
  const first = await edit(superDialog, "node=ask");
  const second = await first.inNewTab("node=ask");
  const posts: string[] = [];
  second.page.on("request", (request) => isPost(request.method()) && posts.push(request.url()));
  await type(first, " Kindly.");
  await expect(second.field("instruction")).toHaveValue(`${superDialog.wording} Kindly.`);
  await second.field("instruction").focus();
  await second.select("bye");
  await second.drag({ x: 700, y: 800 }, { x: 760, y: 700 }, "middle");
  await second.saved();
  expect(posts).toEqual([]);
});

test("a stale edit to other words merges, and undo takes back only one's own", async ({ edit }) => {
  const first = await edit(superDialog, "node=ask");
  const { second, reconnect } = await cutOffTab(first);
  await first.field("instruction").fill("Find out which day suits them.");
  await first.saved();
  await second.field("instruction").fill("Ask which day suits everyone.");
  reconnect();
  expect(await instruction(second)).toBe("Find out which day suits everyone.");
  await expect(first.field("instruction")).toHaveValue("Find out which day suits everyone.");
  await second.press("Control+z");
  expect(await instruction(second)).toBe("Find out which day suits them.");
});

for (const [choice, kept] of [["Keep mine", "Ask which hour suits them."], ["Keep theirs", "Ask which week suits them."]]) {
  test(`a stale edit to the same words asks, even after a reload: ${choice}`, async ({ edit }) => {
    const first = await edit(superDialog, "node=ask");
    const { second, reconnect } = await cutOffTab(first);
    await first.field("instruction").fill("Ask which week suits them.");
    await first.saved();
    await second.field("instruction").fill("Ask which hour suits them.");
    reconnect();
    const dialog = second.page.getByRole("dialog");
    await expect(dialog).toContainText(/which hour[^]*which week/);
    await second.page.reload();
    await expect(dialog).toContainText(/which hour[^]*which week/);
    await dialog.getByRole("button", { name: choice }).click();
    expect(await instruction(second)).toBe(kept);
    await expect(first.field("instruction")).toHaveValue(kept);
  });
}

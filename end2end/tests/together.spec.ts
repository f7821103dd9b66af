import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { connectionOf } from "../support/connection.ts";
import { button, flowSet, smallFlow } from "../support/screens.ts";
import { type Editor, expect, middleOf, test } from "../support/team.ts";

const WORDING = "Ask how you can help.";
const instruction = async (editor: Editor) => JSON.parse(await editor.exported()).nodes[0].instruction;
const listening = (editor: Editor) => expect(editor.page.locator(".company[data-live]")).toBeAttached();
const picture = (page: Page, name: string) => page.screenshot({ path: test.info().outputPath(`${name}.png`) });

async function write(editor: Editor, text: string) {
  await editor.field("instruction").fill(text);
  await editor.saved();
}

async function putCaret(editor: Editor, at: number) {
  await editor.field("instruction").focus();
  await editor.field("instruction").evaluate((area: HTMLTextAreaElement, at) => area.setSelectionRange(at, at), at);
}

test("edits are pushed, two people type in one text, and undo takes back only one's own", async ({ edit, join, page }) => {
  const mine = await edit(smallFlow(), "node=greet");
  const theirs = await (await join("Editor Two", "editor")).open(mine.id, "node=greet");
  await Promise.all([mine, theirs].map(listening));
  const fetched: string[] = [];
  page.on("request", (request) => request.method() === "GET" && request.url().includes("/edits") && fetched.push(request.url()));

  await putCaret(mine, "Ask".length);
  await putCaret(theirs, WORDING.length);
  await Promise.all([page.keyboard.type(" very kindly", { delay: 90 }), theirs.page.keyboard.type(" Be brief.", { delay: 110 })]);
  for (const editor of [mine, theirs]) await expect(editor.field("instruction")).toHaveValue("Ask very kindly how you can help. Be brief.");
  // A sign of life may overtake one commit, which is then fetched.
  expect(fetched.length).toBeLessThan(2);

  await mine.press("Control+z");
  await expect(theirs.field("instruction")).toHaveValue("Ask how you can help. Be brief.");
  await expect(button(page, "Undo")).toBeDisabled();
});

test("another's edit leaves my caret, my composition and my drag alone", async ({ edit, join, page }) => {
  const mine = await edit(smallFlow(), "node=greet");
  const theirs = await (await join("Editor Two", "editor")).open(mine.id, "node=greet");
  await putCaret(mine, "Ask how you".length);
  await write(theirs, "Now ask how you can assist.");
  await expect(mine.field("instruction")).toHaveValue("Now ask how you can assist.");
  await page.keyboard.type("!");
  await expect(theirs.field("instruction")).toHaveValue("Now ask how you! can assist.");

  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await write(theirs, "First ask how you! can serve.");
  await expect(mine.card("greet")).toContainText("serve");
  await keyboard.send("Input.insertText", { text: "日本" });
  await expect(theirs.field("instruction")).toHaveValue("First ask how you!日本 can serve.");

  await Promise.all([mine, theirs].map((editor) => editor.press("Shift+1")));
  const port = await middleOf(mine.port("greet", 0));
  await page.mouse.move(port.x, port.y);
  await page.mouse.down();
  await page.mouse.move(port.x + 20, port.y + 60, { steps: 3 });
  const before = await middleOf(mine.header("bye"));
  await theirs.dragBy(theirs.header("bye"), 0, 150);
  await expect.poll(async () => (await middleOf(mine.header("bye"))).y).toBeGreaterThan(before.y + 50);
  const target = await middleOf(mine.header("bye"));
  await page.mouse.move(target.x, target.y, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => JSON.parse(await mine.stored()).nodes[0].edges[0].target_node_id).toBe("bye");
});

test("two people type in one note", async ({ edit, join, page }) => {
  const mine = await edit(smallFlow());
  await mine.press("n");
  const note = (page: Page) => page.getByRole("textbox", { name: "Note" });
  await note(page).fill("Check this wording");
  await page.keyboard.press("Home");
  await mine.saved();
  const theirs = await (await join("Editor Two", "editor")).open(mine.id, `view=${await mine.canvas.getAttribute("data-view")}`);
  await note(theirs.page).fill("Check this wording today");
  await expect(note(page)).toHaveValue("Check this wording today");
  await page.keyboard.type("Do: ");
  await expect(note(theirs.page)).toHaveValue("Do: Check this wording today");
});

test("the Source view, the checks and exporting keep up with someone who never pauses", async ({ edit, join, page }) => {
  const mine = await edit(smallFlow());
  const theirs = await (await join("Editor Two", "editor")).open(mine.id, "node=greet");
  await page.getByText("Source", { exact: true }).click();
  await putCaret(theirs, WORDING.length);
  let isTyping = true;
  const typing = (async () => {
    await theirs.page.keyboard.type(" {{nobody}} ", { delay: 40 });
    while (isTyping) await theirs.page.keyboard.type("la ", { delay: 40 });
  })();
  await expect(page.locator(".cm-content")).toContainText("la la");
  await expect(page.locator(".problem-counts")).toContainText(/warning|hint|error/);
  await button(page, "Export").click();
  const download = page.waitForEvent("download");
  await page.getByRole("dialog").getByRole("button", { name: /^Download/ }).click({ delay: 300 });
  await download;
  isTyping = false;
  await typing;
});

test("others are shown in the top bar, on the canvas and in the inspector", async ({ edit, join, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const mine = await edit(smallFlow(), "node=greet");
  const theirs = await (await join("Editor Two", "editor")).open(mine.id, "node=greet");
  const secondTab = await theirs.inNewTab();
  await theirs.field("instruction").focus();
  await expect(page.getByRole("list", { name: "Also here" })).toContainText("Editor Two is in Instruction");
  await expect(page.locator(".field[data-person]")).toContainText(/Instruction.*Editor Two/);
  await expect(page.locator(".company .avatar")).toHaveCount(1);
  await expect(theirs.page.locator(".company .avatar")).toHaveCount(1);
  await secondTab.page.close();

  const reviewer = await (await join("Reviewer One", "reviewer")).open(mine.id, "node=ask");
  const outline = page.locator(".outlined", { hasText: "Reviewer One" });
  await mine.press("Shift+1");
  await expect(outline).toBeVisible();
  const [around, card] = [await middleOf(outline), await middleOf(mine.card("ask"))];
  expect(Math.hypot(around.x - card.x, around.y - card.y)).toBeLessThan(2);
  await audit(page, "presence");
  await picture(page, "dark");
  await page.emulateMedia({ colorScheme: "light" });
  await picture(page, "light");

  await mine.open("view=300,200,0.15");
  await expect.poll(async () => Math.round((await outline.locator(".name-tag").boundingBox())!.height)).toBe(18);
  await picture(page, "far");
  await reviewer.page.close();
  await expect(outline).toHaveCount(0);
  await expect(page.locator(".company .avatar")).toHaveCount(1);
});

test("a crowd is counted, and an avatar leads to its person in another flow of the file", async ({ edit, join, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const mine = await edit(flowSet("sales", "support"));
  const lead = await (await join("Support Lead", "editor")).open(mine.id, "node=in_support");
  await button(page, "Go to Support Lead").click();
  await expect(mine.card("in_support")).toHaveClass(/selected/);
  const port = await middleOf(lead.port("in_support", 0));
  await lead.page.mouse.click(port.x + 16, port.y);
  await expect(page.locator(".outlined.of-edge")).toHaveText("Support Lead");

  for (const name of ["Viewer One", "Viewer Two", "Viewer Three", "Viewer Four"]) {
    const viewer = await join(name, "viewer");
    await viewer.page.goto("/healthz");
    await viewer.page.evaluate((id) => {
      const socket = new WebSocket(`ws://${location.host}/api/flows/${id}/live?events=true`);
      socket.onopen = () => socket.send(JSON.stringify({ at: { flow: 0, selected: [], field: null } }));
      Object.assign(window, { socket });
    }, mine.id);
  }
  await expect(button(page, "Everyone who is here")).toHaveText("+2");
  await button(page, "Everyone who is here").click();
  await expect(page.getByRole("menuitem")).toHaveCount(5);
  await expect(page.getByRole("menuitem", { name: "Viewer Four" })).toBeVisible();
  await picture(page, "crowd");
});

test("a forgotten tab catches up and writes nothing, and its stale edit merges or asks", async ({ edit, join, page }) => {
  const connection = await connectionOf(page);
  const forgotten = await edit(smallFlow(), "node=greet");
  const theirs = await (await join("Editor Two", "editor")).open(forgotten.id, "node=greet");
  const writes: string[] = [];
  page.on("request", (request) => request.method() !== "GET" && writes.push(request.url()));
  const look = async () => {
    await forgotten.field("instruction").focus();
    await page.evaluate(() => ["blur", "focus"].forEach((name) => window.dispatchEvent(new Event(name))));
    await forgotten.drag({ x: 700, y: 800 }, { x: 720, y: 780 }, "middle");
  };
  await connection.cut();
  await write(theirs, "Ask how we can help.");
  await expect(page.getByRole("img", { name: /Reconnecting/ })).toBeVisible();
  await look();
  await expect(forgotten.field("instruction")).toHaveValue(WORDING);
  connection.mend();
  await expect(forgotten.field("instruction")).toHaveValue("Ask how we can help.");
  await look();
  expect([await instruction(forgotten), writes]).toEqual(["Ask how we can help.", []]);

  await connection.cut();
  await write(theirs, "Ask how we can assist.");
  await forgotten.field("instruction").fill("Learn how we can help.");
  connection.mend();
  await expect(theirs.field("instruction")).toHaveValue("Learn how we can assist.");
  await forgotten.saved();

  await connection.cut();
  await write(theirs, "Learn how we might assist.");
  await forgotten.field("instruction").fill("Learn how we should assist.");
  connection.mend();
  await expect(page.getByRole("dialog")).toContainText(/Editor Two changed it[^]*should[^]*might/);
  expect(await instruction(theirs)).toBe("Learn how we might assist.");
});

for (const [choice, kept] of [["Keep mine", "Learn"], ["Keep theirs", "See"]]) {
  test(`a third change arrives during a conflict, and outlives “${choice}”`, async ({ edit, join, page }) => {
    const connection = await connectionOf(page);
    const mine = await edit(smallFlow(), "node=greet");
    const theirs = await (await join("Editor Two", "editor")).open(mine.id, "node=greet");
    await connection.cut();
    await write(theirs, "Hear how you can help.");
    await mine.field("instruction").fill("Learn how you can help.");
    connection.mend();
    const sides = page.getByRole("dialog").locator(".sides p");
    await expect(sides).toHaveText(["Learn how you can help.", "Hear how you can help."]);

    await write(theirs, "See how you can help. Be brief.");
    await theirs.field("name").fill("Welcome");
    await expect(sides).toHaveText(["Learn how you can help. Be brief.", "See how you can help. Be brief."]);
    await picture(page, "conflict");
    await button(page, choice).click();
    await theirs.saved();
    expect(JSON.parse(await mine.exported()).nodes[0]).toMatchObject({ name: "Welcome", instruction: `${kept} how you can help. Be brief.` });
    await expect(theirs.field("instruction")).toHaveValue(`${kept} how you can help. Be brief.`);
  });
}

test("after the server restarts, edits and presence come back", async ({ edit, join, page, server }) => {
  const mine = await edit(smallFlow(), "node=greet");
  const theirs = await (await join("Editor Two", "editor")).open(mine.id, "node=greet");
  await expect(button(page, "Go to Editor Two")).toBeVisible();
  await server.kill();
  await expect(button(page, "Go to Editor Two")).toHaveCount(0);
  await theirs.field("instruction").fill("Typed while it was down.");
  await server.start();
  await expect(mine.field("instruction")).toHaveValue("Typed while it was down.");
  await expect(button(page, "Go to Editor Two")).toBeVisible();
});

test("a new role takes effect at once, and removal ends the socket and says so", async ({ edit, join, page }) => {
  const mine = await edit(smallFlow(), "node=greet");
  const member = await join("Editor Two", "viewer");
  const theirs = await member.open(mine.id, "node=greet");
  await listening(theirs);
  await page.request.patch(`/api/people/${member.id}`, { data: { role: "editor" } });
  await expect(async () => {
    await write(theirs, "Now I may.");
    await expect(mine.field("instruction")).toHaveValue("Now I may.", { timeout: 2000 });
  }).toPass();

  await page.request.delete(`/api/people/${member.id}`);
  await write(mine, "Not for their eyes.");
  await expect(member.page.locator(".banner")).toContainText("You have been removed from this team.");
  await expect(button(page, "Go to Editor Two")).toHaveCount(0);
  await expect(theirs.card("greet")).toContainText("Now I may.");
  await picture(member.page, "removed");
});

test("signing out elsewhere is told at once, and signing in again resumes", async ({ edit, page, server }) => {
  const editor = await edit(smallFlow());
  await listening(editor);
  await page.request.post("/api/sign-out");
  await expect(page.locator(".banner")).toContainText("You are signed out.");
  await page.request.get(server.newSignInLink());
  await expect(page.locator(".banner")).toHaveCount(0);
});

test("open pages follow a colleague's renaming, editing and binning, and unsent work waits for its author", async ({ edit, join, page, server }) => {
  const editor = await edit(smallFlow(), "node=greet");
  const colleague = await join("Editor Two", "editor");
  const address = `/api/flows/${editor.id}`;
  await listening(editor);
  await colleague.page.request.patch(address, { data: { name: "Front desk" } });
  await expect(page.getByRole("textbox", { name: "Flow name" })).toHaveValue("Front desk");
  await colleague.page.request.delete(address);
  await expect(page.locator(".banner")).toContainText("This flow is in the bin.");
  await colleague.page.request.post(`${address}/restore`);
  await expect(page.locator(".banner")).toHaveCount(0);

  await colleague.page.goto(`/flows/${editor.id}/compare`);
  await expect(button(colleague.page, "Whole flow")).toBeVisible();
  await expect(button(colleague.page, "Compare again")).toHaveCount(0);
  await write(editor, "Say hello.");
  await button(colleague.page, "Compare again").click();
  await expect(colleague.page.locator(".change")).toHaveCount(1);
  await expect(button(colleague.page, "Compare again")).toHaveCount(0);

  const comment = page.getByRole("textbox", { name: "New comment" });
  await editor.press("c");
  await comment.fill("Half a thought");
  await editor.open("node=ask");
  await page.getByRole("tab", { name: "Comments" }).click();
  await expect(comment).toHaveValue("Half a thought");
  await expect(page.locator(".new-thread-place")).toContainText("greet");

  await page.getByRole("tab", { name: "Inspector" }).click();
  await listening(editor);
  await page.request.post("/api/sign-out");
  await editor.field("instruction").fill("Typed by the owner");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "signed-out");
  await button(page, "Source").click();
  await page.getByRole("textbox", { name: "The file's text" }).press("}");
  await expect(page.locator(".source-notice")).toBeVisible();
  const reloaded = page.waitForEvent("load");
  await page.context().addCookies(await colleague.context.cookies());
  await reloaded;
  await expect(editor.field("instruction")).toHaveValue(WORDING);
  await page.getByRole("tab", { name: "Comments" }).click();
  await expect(comment).toHaveValue("");
  await expect(page.locator(".source-notice")).toHaveCount(0);
  expect(await editor.exported()).not.toContain("Typed by the owner");
  await page.request.get(server.newSignInLink());
  await editor.open();
  expect(await editor.stored()).toContain("Typed by the owner");
  await expect(page.locator(".source-notice")).toBeVisible();
});

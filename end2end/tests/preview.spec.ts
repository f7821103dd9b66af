import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { testWithModel } from "../support/model.ts";
import { MARKUP, button, runCommand, smallFlow, tab } from "../support/screens.ts";
import { type FlowFile, expect, templates, test } from "../support/team.ts";

test.use({ viewport: { width: 1280, height: 720 } });
testWithModel.use({ viewport: { width: 1280, height: 720 } });

const template = (name: string): FlowFile => templates.find((file) => file.name.startsWith(name))!;
const log = (page: Page) => page.getByRole("log", { name: "Conversation" });
const message = (page: Page) => page.getByRole("textbox", { name: "Message" });
const deciding = (page: Page) => page.getByRole("group", { name: "Decide for the model" });
const spoken = (page: Page) => page.locator(".bubble.agent").last();
const now = (page: Page) => page.locator(".card.lit-here");
const open = (page: Page) => button(page.getByRole("banner"), "Preview").click();

async function say(page: Page, words: string): Promise<void> {
  await expect(message(page)).toBeFocused();
  await page.keyboard.insertText(words);
  await page.keyboard.press("Enter");
}

const pick = (page: Page, name: string) => deciding(page).getByRole("button", { name }).click();

test("what is typed while the preview is still starting is kept", async ({ page, edit, context }) => {
  let release = (): void => {};
  const typed = new Promise<void>((resolve) => (release = resolve));
  await context.route("**/worker-boot.js", (route) => typed.then(() => route.continue()));
  await edit(template("returns"));
  await open(page);
  await message(page).fill("A lamp");
  await expect(spoken(page)).toHaveCount(0);
  release();
  await expect(spoken(page)).toBeVisible();
  await expect(message(page)).toHaveValue("A lamp");
});

test("a SuperDialog call is tried with a mock, edited on the way, stepped back in, saved and started part-way", async ({ page, edit }) => {
  const file = template("parcel");
  const editor = await edit(file, "node=booked");

  await test.step("E9, A3: it starts at a node with variables, which stay text, and the file is unchanged", async () => {
    await button(page, "Preview from here").click();
    await button(page, "From Redelivery booked").click();
    await page.getByRole("textbox", { name: "delivery_day" }).fill(`{{company}} ${MARKUP}`);
    await audit(page, "the preview's start");
    await button(page.getByRole("dialog"), "Start").click();
    await expect(spoken(page)).toContainText(`your parcel on {{company}} ${MARKUP}.`);
    await expect(page.locator("marquee")).toHaveCount(0);
    expect(await editor.exported()).toBe(file.text);
    await expect(button(page, "Undo")).toBeDisabled();
  });

  await test.step("a call without a mock gets one, and its step is taken again", async () => {
    await button(page, "Choose where to start").click();
    await page.getByLabel("Start at").selectOption({ label: "The flow’s own start" });
    await button(page.getByRole("dialog"), "Start").click();
    await say(page, "It is AB12");
    await pick(page, "The caller gives a number");
    await expect(page.getByLabel("tracking_number")).toHaveValue("It is AB12");
    await page.getByLabel("tracking_number").fill("AB12");
    await button(page, "Go on").click();
    await expect(now(page)).toHaveAttribute("data-node", "hand_over");
    await button(page, "Add a mock").click();
    await page.getByLabel("Body").fill('{"depot": ');
    await expect(page.getByRole("dialog")).toContainText("This is not JSON yet");
    await page.getByLabel("Body").fill('{"depot": "Leeds"}');
    await audit(page, "mocks");
    await button(page, "Save and try again").click();
    await expect(now(page)).toHaveAttribute("data-node", "offer");
    await log(page).locator("summary").click();
    await expect(log(page)).toContainText("GET https://api.example.com/parcels/AB12");
    await expect(editor.card("look_up")).toHaveClass(/lit-path/);
  });

  await test.step("S4: it goes on after an edit, with the last character", async () => {
    await message(page).focus();
    await say(page, "I will fetch it");
    await expect(deciding(page)).toBeVisible();
    await page.getByRole("button", { name: /^Variables \d/ }).click();
    await expect(page.getByRole("textbox", { name: "tracking_number" })).toHaveValue("AB12");
    await page.getByRole("textbox", { name: "tracking_number" }).fill("CD34");
    await page.keyboard.press("Enter");
    await expect(page.locator(".preview-traces").last()).toContainText("tracking_number = CD34");
    await audit(page, "a decision");
    await runCommand(page, "Held for collection");
    await tab(page, "Inspector").click();
    await editor.field("static_text").fill("See you soon");
    await page.keyboard.type("!");
    await open(page);
    await pick(page, "Will collect it");
    await expect(spoken(page)).toContainText("See you soon!");
  });

  await button(page, "Save as test").click();
  await expect(page.getByText("Saved as the test “Welcome → Held for collection”")).toBeVisible();

  await button(page, "Open the tests").click();
  await expect(page.getByRole("tabpanel", { name: "Tests" })).toContainText("Welcome → Held for collection");

  await button(page, "Step back").click();
  await expect(deciding(page)).toBeVisible();
  await button(page, "Step back").click();
  await expect(message(page)).toHaveValue("I will fetch it");
  await button(log(page), "Deliver or collect?").click();
  await editor.press("Delete");
  await expect(log(page).getByRole("alert")).toContainText("has been deleted");
  await editor.press("ControlOrMeta+z");
  await expect(log(page).getByRole("alert")).toHaveCount(0);

  await test.step("on a version's page, a mock is for that preview alone", async () => {
    await editor.saved();
    await page.goto(`/flows/${editor.id}/versions/1?node=look_up`);
    await button(page, "Preview from here").click();
    await button(page, "Add a mock").click();
    await expect(page.getByRole("dialog")).toContainText("only for this preview");
    await button(page, "Time-out").click();
    await button(page, "Save and try again").click();
    await expect(log(page).locator("summary")).toContainText("Time-out");
  });
});

test("E6: a VFDL flow is previewed by keyboard alone, through a decision and a form", async ({ page, edit }) => {
  await edit(template("bike"));
  await runCommand(page, "Preview the flow");
  await expect(spoken(page)).toHaveAttribute("data-voice", "described");
  await say(page, "A flat tyre");
  await expect(deciding(page).locator(":focus")).toHaveCount(1);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  await expect(page.locator(".card.lit-path")).toHaveAttribute("data-node", "contact_details");
  await page.keyboard.press("Enter");
  await expect(deciding(page).getByLabel("problem")).toBeFocused();
  await page.keyboard.type("a puncture\n");
  await expect(spoken(page)).toContainText("help with a puncture");
  await audit(page, "a form in the preview");
  await expect(message(page)).toBeFocused();
  for (const _ of ["other moves", "Continue", "phone", "name"]) await page.keyboard.press("Shift+Tab");
  await expect(log(page).getByLabel("Name")).toBeFocused();
  await page.keyboard.type("Ada");
  await page.keyboard.press("Tab");
  await page.keyboard.type("0123\n");
  await expect(spoken(page)).toContainText("Ask Ada whether");
  await expect(now(page)).toBeInViewport({ ratio: 1 });
  await expect(message(page)).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Other moves" }).locator(":focus")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(now(page)).toHaveAttribute("data-node", "choose_day");
});

test("a Turing flow offers chips and keeps a visitor's braces, and a loop does not hang the page", async ({ page, edit }) => {
  const file = template("returns");
  await edit(file);
  await open(page);
  await say(page, `{{email}} ${MARKUP}`);
  await expect(deciding(page).locator(":focus")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(spoken(page)).toContainText(`exchange {{email}} ${MARKUP} or`);
  await button(page.getByRole("group", { name: "Suggested replies" }), "Refund").click();
  await expect(page.locator(".bubble.visitor").last()).toHaveText("Refund");
  await expect(page.locator("marquee")).toHaveCount(0);

  const looping = JSON.parse(file.text);
  Object.assign(looping.graph.edges[0], { target: "write-note" });
  Object.assign(looping.graph.edges.at(-1), { target: "write-note" });
  await edit({ name: file.name, text: JSON.stringify(looping) });
  await open(page);
  await expect(log(page).locator(".preview-alert")).not.toHaveCount(0);
  expect(await log(page).getByRole("listitem").count()).toBeLessThan(20);
});

test("the canvas follows into a sub-flow and out of it, where an operator approves", async ({ page, edit }) => {
  const chain = (id: string, ...steps: [string, string, object?][]) => ({
    id,
    name: id,
    graph: {
      nodes: steps.map(([id, type, data], place) => ({ id, type, position: { x: place * 340, y: 0 }, data: { label: id, type, ...data } })),
      edges: steps.slice(1).map(([target], place) => ({ id: `to-${target}`, source: steps[place][0], target })),
    },
  });
  const humanApproval = { channel: "email", target: "desk@example.com", template: "Refund the order?" };
  const flows = [
    chain("main", ["begin", "start"], ["check", "subFlow", { subFlowId: "sign-off" }], ["pause", "suspend"], ["done", "end"]),
    chain("sign-off", ["enter", "start"], ["ask", "humanApproval", { humanApproval }], ["leave", "end"]),
  ];
  await edit({ name: "refund.chat-flow.json", text: JSON.stringify(flows) });
  await open(page);
  await expect(now(page)).toHaveAttribute("data-node", "ask");
  await button(page.getByRole("group", { name: "Approval" }), "Approve").click();
  await expect(now(page)).toHaveAttribute("data-node", "pause");
  await button(page, "Resume").click();
  await expect(page.getByText("The conversation has ended.")).toBeVisible();
  await button(log(page), "Go back to before this").first().click();
  await expect(now(page)).toHaveAttribute("data-node", "ask");
});

test("a reviewer previews exactly the version under review, beside its changes", async ({ page, upload, join }) => {
  const extra = { id: "gone", name: "gone", static_text: "Removed.", is_final: true };
  const before = JSON.parse(smallFlow("desk", [extra]).text);
  before.nodes[0].edges.push({ id: "leave", condition: "The caller leaves", target_node_id: "gone" });
  const id = await upload({ name: "desk.json", text: JSON.stringify(before, null, 2) });
  const reviewer = await join("Second Person", "reviewer");
  const revision = async () => (await (await page.request.get(`/api/flows/${id}`)).json()).revision;
  const reword = async (words: string) =>
    page.request.put(`/api/flows/${id}/source?revision=${await revision()}`, { data: Buffer.from(smallFlow().text.replace("Goodbye.", words)) });
  await reword("Under review.");
  await page.request.post(`/api/flows/${id}/reviews`, { data: { revision: await revision() } });
  await reword("A later draft.");

  const theirs = reviewer.page;
  await theirs.goto(`/flows/${id}/reviews/1`);
  await button(theirs, "Preview").click();
  await say(theirs, "Hello");
  await expect(deciding(theirs)).toContainText("The caller has answered");
  await expect(deciding(theirs)).not.toContainText("The caller leaves");
  await pick(theirs, "The caller has answered");
  await expect(now(theirs)).toHaveAttribute("data-node", "ask");
  await say(theirs, "Nothing else");
  await pick(theirs, "The caller has answered");
  await expect(spoken(theirs)).toContainText("Under review.");
  await expect(theirs.locator("[data-node=bye]")).toHaveClass(/selected.*lit-warning/);
  await expect(button(theirs, "Save as test")).toBeHidden();
  await button(theirs, "Review").click();
  await expect(theirs.locator(".lit-path")).toHaveCount(0);
  await expect(theirs.locator("[data-node=bye]")).toHaveClass(/lit-warning/);
});

testWithModel("a model's reply streams, can be stopped, and its failure loses nothing", async ({ page, edit, model }) => {
  await edit(smallFlow());
  await open(page);
  model.replies.push({ say: "How can I ", until: new Promise(() => {}) }, { say: "How can I help?" });
  await button(page, "small").click();
  await expect(spoken(page)).toContainText("How can I");
  await button(page, "Stop the model").click();
  await button(page, "Try again").click();
  await expect(spoken(page)).toContainText("How can I help?");
  await expect(button(page, "Send")).toBeVisible();

  model.otherwise = () => ({ status: 401 });
  await say(page, "My card is lost");
  await expect(log(page).getByRole("alert")).toContainText("key");
  await audit(page, "a model's failure");
  model.replies.push({ call: "greet_done" });
  await button(page, "Try again").click();
  await expect(now(page)).toHaveAttribute("data-node", "ask");
  await button(page, "Decide myself").click();
  await expect(spoken(page)).toHaveAttribute("data-voice", "described");
  await expect(page.locator(".bubble.visitor")).toHaveText("My card is lost");
});

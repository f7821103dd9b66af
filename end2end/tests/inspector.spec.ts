import type { Locator } from "@playwright/test";
import { type Editor, type FlowFile, type Point, changedLines, corpus, expect, templates, test } from "../support/index.ts";

type Data = Record<string, any>;

const file = (data: Data): FlowFile => ({ name: "flow.json", text: `${JSON.stringify(data, null, 2)}\n` });

/** A SuperDialog flow, whose node `ask` has `fields` too. */
const dialog = (fields: Data = {}, settings: Data = {}): Data => ({
  system_prompt: "Be kind.",
  initial_node: "ask",
  ...settings,
  nodes: [
    {
      id: "ask",
      name: "Ask",
      instruction: "Ask for the name.",
      ...fields,
      edges: [{ id: "done", condition: "They have answered", target_node_id: "bye" }],
    },
    { id: "help", name: "Offer help", instruction: "Offer help.", edges: [] },
    { id: "bye", name: "Goodbye", static_text: "Bye.", is_final: true },
  ],
});

const step = (id: string, type: string, data: Data = {}) => ({ id, type, position: { x: 0, y: 0 }, data: { label: id, ...data } });

/** A Turing flow with a question and a switch. */
const chat = (settings: Data = {}): Data => ({
  name: "Drinks",
  ...settings,
  graph: {
    nodes: [
      step("start", "start"),
      step("ask", "aiQuestion", { aiInstruction: "Tea or coffee?", outputVariable: "drink", inlineOptions: ["Tea", "Coffee"] }),
      step("pick", "switch", { switchVariable: "drink", switchOptions: [{ id: "a", label: "Tea" }, { id: "b", label: "Coffee" }] }),
      step("tea", "end"),
      step("coffee", "end"),
    ],
    edges: [
      { id: "e1", source: "start", target: "ask" },
      { id: "e2", source: "ask", target: "pick" },
      { id: "e3", source: "pick", target: "tea", sourceHandle: "a" },
      { id: "e4", source: "pick", target: "coffee", sourceHandle: "b" },
    ],
  },
});

const panel = (editor: Editor) => editor.page.getByRole("region", { name: "Inspector" });
const button = (within: Locator, name: string | RegExp) => within.getByRole("button", { name }).first();
const list = (editor: Editor, name: string) => panel(editor).locator(`[data-list="${name}"]`);
const unfold = (editor: Editor, part: string) => panel(editor).getByRole("button", { name: new RegExp(`^${part}`) }).last().click();
const caret = (box: Locator) => box.evaluate((area: HTMLTextAreaElement) => area.selectionStart);
const setCaret = (box: Locator, at: number) =>
  box.evaluate((area: HTMLTextAreaElement, at) => (area.focus(), area.setSelectionRange(at, at)), at);

async function expectFile(editor: Editor, data: Data): Promise<void> {
  await expect.poll(async () => JSON.parse(await editor.stored())).toEqual(data);
}

test("text, switches, numbers, suggestions and JSON each change exactly their field", async ({ edit, page }) => {
  const data = dialog({ max_turns: 3 });
  const editor = await edit(file(data), "node=ask");
  const ask = data.nodes[0];
  const expectChange = (change: Data) => (Object.assign(ask, change), expectFile(editor, data));

  await editor.field("name").fill("Greet");
  await editor.field("name").press("Enter");
  await expectChange({ name: "Greet" });
  await editor.field("instruction").fill("One.\nTwo.");
  await expectChange({ instruction: "One.\nTwo." });

  await unfold(editor, "Advanced");
  await editor.field("allow_skip").uncheck();
  await expectChange({ allow_skip: false });
  await editor.field("allow_skip").check();
  await expectChange({ allow_skip: undefined });

  await editor.field("max_turns").fill("lots");
  await expect(editor.field("max_turns")).toHaveAccessibleDescription(/whole number/);
  await expectChange({});
  await editor.field("max_turns").fill("12");
  await expectChange({ max_turns: 12 });
  await editor.field("max_turns").fill("");
  await editor.field("max_turns").blur();
  await expectChange({ max_turns: undefined });

  await editor.field("node_type").click();
  await page.getByRole("option", { name: "Router" }).click();
  await expectChange({ node_type: "router" });

  await button(list(editor, "langGraph"), "Kind of value").click();
  await page.getByRole("menuitem", { name: "Edit as JSON" }).click();
  await expect(editor.field("langGraph")).toBeFocused();
  await editor.field("langGraph").fill('{"a": ');
  await expect(editor.field("langGraph")).toHaveAccessibleDescription(/Not valid JSON/);
  await editor.field("langGraph").pressSequentially("[1]}");
  await expectChange({ langGraph: { a: [1] } });
  await expect(editor.field("langGraph")).toHaveValue('{"a": [1]}');
  await editor.field("langGraph").blur();
  await list(editor, "a").locator("textarea").fill("2.5");
  await expectChange({ langGraph: { a: [2.5] } });
});

test("selects, lists of texts and groups each change exactly their field", async ({ edit }) => {
  const data = chat();
  data.graph.nodes.push(step("approve", "humanApproval", { humanApproval: { channel: "email" } }));
  const editor = await edit(file(data), "node=ask");
  const [ask, approve] = [data.graph.nodes[1].data, data.graph.nodes[5].data];

  await unfold(editor, "Advanced");
  await editor.field("onJudgeReject").selectOption({ label: "Stay on this question" });
  ask.onJudgeReject = "block";
  await expectFile(editor, data);
  await editor.field("onJudgeReject").selectOption({ label: "Default (Ask again)" });
  delete ask.onJudgeReject;
  await expectFile(editor, data);

  const answers = list(editor, "inlineOptions");
  await button(answers, "Add item").click();
  await expect(answers.locator("textarea").nth(2)).toBeFocused();
  await editor.page.keyboard.type("Water");
  await answers.getByRole("button", { name: "Move up" }).nth(2).press("Enter");
  await expect(answers.getByRole("button", { name: "Move up" }).nth(1)).toBeFocused();
  await button(answers, "Remove item").click();
  ask.inlineOptions = ["Water", "Coffee"];
  await expectFile(editor, data);

  await editor.open("node=approve");
  await editor.field("target").fill("ops@example.com");
  approve.humanApproval.target = "ops@example.com";
  await expectFile(editor, data);
});

test("the flow's settings edit pairs, rows, the start and unknown fields", async ({ edit, page }) => {
  const data = dialog({}, { env_vars: { city: "Leeds" }, team: "Care" });
  const editor = await edit(file(data));

  await button(list(editor, "env_vars"), "Add entry").click();
  const name = list(editor, "env_vars").getByLabel("Name", { exact: true }).nth(1);
  await name.fill("city");
  await name.press("Enter");
  await expect(name).toHaveAccessibleDescription(/already taken/);
  await name.fill("shop");
  await name.press("Enter");
  await editor.field("shop").fill("North");
  data.env_vars.shop = "North";
  await expectFile(editor, data);

  await button(list(editor, "actions"), "Add action").click();
  await editor.field("url").fill("https://example.com/slots");
  await expect.poll(async () => JSON.parse(await editor.stored()).actions?.[0].url).toBe("https://example.com/slots");
  await button(list(editor, "actions"), "Remove action").click();
  await expectFile(editor, data);

  await expect(page.getByRole("listbox")).toHaveCount(0);
  await editor.field("initial_node").fill("offer");
  await editor.field("initial_node").press("Enter");
  await unfold(editor, "Other fields");
  await editor.field("team").fill("Sales");
  await expectFile(editor, { ...data, initial_node: "help", team: "Sales" });
});

test("an id changes on Enter, with its edges, unless it is taken", async ({ edit }) => {
  const data = dialog();
  const editor = await edit(file(data), "node=bye");
  await editor.field("id").fill("help");
  await editor.field("id").press("Enter");
  await expect(editor.field("id")).toHaveAccessibleDescription(/already has the id/);
  await editor.field("id").fill("farewell");
  await expectFile(editor, data);
  await editor.field("id").press("Enter");
  data.nodes[2].id = data.nodes[0].edges[0].target_node_id = "farewell";
  await expectFile(editor, data);
  await expect(editor.field("id")).toBeFocused();
});

test("exits are wired, edited and deleted from the keyboard", async ({ edit, page }) => {
  const editor = await edit(file(dialog()), "node=help");
  const edges = async () => JSON.parse(await editor.stored()).nodes[1].edges;
  await page.getByLabel("Add an exit").pressSequentially("good");
  await page.keyboard.press("Enter");
  await expect.poll(edges).toMatchObject([{ target_node_id: "bye" }]);

  await button(panel(editor), "Edit this edge").press("Enter");
  await editor.field("condition").fill("They want to start again");
  await editor.field("target_node_id").press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect.poll(edges).toMatchObject([{ condition: "They want to start again", target_node_id: "ask" }]);

  await button(panel(editor), "Delete this edge").press("Enter");
  await editor.select("help");
  await button(panel(editor), "Set as start").press("Enter");
  await expectFile(editor, { ...dialog(), initial_node: "help" });
});

test("several nodes are counted and deleted together", async ({ edit }) => {
  const editor = await edit(file(dialog()));
  await editor.select("help");
  await editor.header("bye").click({ modifiers: ["Shift"] });
  await button(panel(editor), "Delete 2 nodes").click();
  await expect.poll(async () => JSON.parse(await editor.stored()).nodes.map((node: Data) => node.id)).toEqual(["ask"]);
});

test("emptying a field and clicking the canvas removes it, in one undo step", async ({ edit }) => {
  const flow = file(dialog({ static_text: "Hello." }));
  const editor = await edit(flow, "node=ask");
  await editor.field("static_text").fill("");
  await editor.select("bye");
  await expectFile(editor, dialog());
  await editor.press("ControlOrMeta+z");
  await expect.poll(() => editor.stored()).toBe(flow.text);
});

test("a value of the wrong type is shown with its fault, and its box stays while it is mended", async ({ edit }) => {
  const editor = await edit(file(dialog({ max_turns: [2] })), "node=ask");
  const box = editor.field("max_turns");
  await expect(box).toHaveValue("[\n  2\n]");
  await expect(box).toHaveAccessibleDescription(/whole number/);
  await box.clear();
  await editor.page.keyboard.type("25");
  await expectFile(editor, dialog({ max_turns: 25 }));
  await expect(box).not.toHaveAccessibleDescription(/whole number/);
  await expect(box).toBeFocused();
});

test("line breaks of any spelling survive typing", async ({ edit, page }) => {
  const editor = await edit(file(dialog({ name: "A\r\nB", instruction: "a\r\nb\rc\nd" })), "node=ask");
  for (const name of ["name", "instruction"]) {
    await setCaret(editor.field(name), 1);
    await page.keyboard.type("!");
  }
  await expectFile(editor, dialog({ name: "A!\r\nB", instruction: "a!\r\nb\rc\nd" }));
});

test("text in any script is shown, wrapped and exported as readable text", async ({ edit }) => {
  const flow = file(dialog());
  const editor = await edit(flow, "node=ask");
  const box = editor.field("instruction");
  for (const words of ["Как вас зовут? ", "ما اسمك؟ ", "आपका नाम क्या है? ", "お名前は何ですか", "👩🏽‍🔧🚲"]) {
    const text = words.repeat(20);
    await box.fill(text);
    await expect.poll(async () => changedLines(flow.text, await editor.stored())).toEqual([`      "instruction": "${text}",`]);
    const shown = await box.evaluate((area) => [area.scrollWidth <= area.clientWidth, area.matches(":dir(rtl)")]);
    expect(shown).toEqual([true, words.startsWith("ما")]);
  }
});

test("nothing is written in the middle of a composition", async ({ edit, page }) => {
  const editor = await edit(file(dialog()), "node=ask");
  await setCaret(editor.field("instruction"), 0);
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await expect(editor.field("instruction")).toHaveValue("にほAsk for the name.");
  expect(JSON.parse(await editor.exported())).toEqual(dialog());
  await input.send("Input.insertText", { text: "日本" });
  await expectFile(editor, dialog({ instruction: "日本Ask for the name." }));
  expect(await caret(editor.field("instruction"))).toBe(2);
});

test("markup in names, wording and keys stays text", async ({ edit, page }) => {
  const markup = `<img src=x onerror="document.title='run'"><a href="javascript:void 0">x</a>`;
  const data = dialog({ name: markup, instruction: markup, [markup]: markup, tools: [{ name: markup, type: markup }] });
  data.nodes[0].edges = [{ id: "e", condition: markup, target_node_id: markup }];
  const editor = await edit(file(data), "node=ask");
  await unfoldAll(editor);
  await page.getByLabel("Add an exit").click();
  await expect(page.getByRole("listbox")).toContainText(markup);
  await expect(editor.field("instruction")).toHaveValue(markup);
  await expect(panel(editor).locator("label", { hasText: markup })).toHaveCount(2);
  await expect(panel(editor).locator("img, a")).toHaveCount(0);
});

test("caret, focus and scroll survive autosave, checks and a change of kind", async ({ edit, page }) => {
  const text = "A line of wording.\n".repeat(850);
  const editor = await edit(file(dialog({ instruction: text })), "node=ask");
  const box = editor.field("instruction");
  const element = (await box.elementHandle())!;
  await setCaret(box, 8000);
  await page.keyboard.type("one");
  const scroll = await box.evaluate((area) => area.scrollTop);
  expect(scroll).toBeGreaterThan(0);
  await editor.saved();

  const other = await editor.inNewTab("node=ask");
  await other.field("is_final").check();
  await expect(panel(editor).getByRole("heading", { level: 2 })).toHaveText("Ending");
  await page.bringToFront();
  expect(await element.evaluate((area) => [area === document.activeElement, area.scrollTop])).toEqual([true, scroll]);
  await page.keyboard.type("two");
  await expectFile(editor, dialog({ instruction: `${text.slice(0, 8000)}onetwo${text.slice(8000)}`, is_final: true }));
});

test("a box keeps the focus and its caret while another tab moves its row", async ({ edit, page }) => {
  const editor = await edit(file(chat()), "node=ask");
  const other = await editor.inNewTab("node=ask");
  await page.bringToFront();
  await setCaret(editor.field("inlineOptions"), 1);
  for (const first of ["Coffee", "Tea"]) {
    await button(list(other, "inlineOptions"), "Move down").click();
    await expect(editor.field("inlineOptions")).toHaveValue(first);
    await page.keyboard.type("-");
    await expect(panel(editor).locator(":focus")).toHaveValue("T-ea");
    await page.keyboard.press("Backspace");
    await editor.saved();
  }
});

test("undo, redo and another tab's typing show in a box, and the caret stays with its text", async ({ edit, page }) => {
  const editor = await edit(file(dialog()), "node=ask");
  const box = editor.field("instruction");
  await setCaret(box, 7);
  await page.keyboard.type(" all");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(box).toHaveValue("Ask for the name.");
  await page.getByRole("button", { name: "Redo" }).click();
  await expect(box).toHaveValue("Ask for all the name.");
  await editor.saved();

  await setCaret(box, 7);
  const other = await editor.inNewTab("node=ask");
  await other.field("instruction").fill("Now: Ask for all the name.");
  await expect(box).toHaveValue("Now: Ask for all the name.");
  expect(await caret(box)).toBe(12);
});

test("a long prompt can be edited in a larger box", async ({ edit, page }) => {
  const editor = await edit(file(dialog()), "node=ask");
  await button(panel(editor), "Edit in a larger box").click();
  await expect(page.getByRole("dialog").getByRole("textbox")).toBeFocused();
  await page.getByRole("dialog").getByRole("textbox").fill("Ask twice.");
  await page.keyboard.press("Escape");
  await expect(editor.field("instruction")).toHaveValue("Ask twice.");
  await expectFile(editor, dialog({ instruction: "Ask twice." }));
});

test("a long list is drawn only when unfolded, a page at a time", async ({ edit }) => {
  const editor = await edit(file(chat({ slots: Array.from({ length: 3500 }, (_, index) => ({ name: `slot_${index}` })) })));
  const [slots, rows] = [list(editor, "slots"), list(editor, "slots").locator(".member")];
  await expect(button(slots, /^Slots/)).toContainText("3500");
  await expect(rows).toHaveCount(0);
  await button(slots, /^Slots/).click();
  await expect(rows).toHaveCount(25);
  await button(slots, /^Show 25 more/).click();
  await expect(rows).toHaveCount(50);
  await slots.getByRole("searchbox").fill("slot_3499");
  await expect(rows).toHaveText(["slot_3499"]);
});

test("reordering or relabelling a choice keeps its target", async ({ edit, page }) => {
  const data = chat();
  const editor = await edit(file(data), "node=pick");
  const options = list(editor, "switchOptions");
  await options.locator('[data-field="label"]').first().fill("Green tea");
  await button(options, "Move down").click();
  data.graph.nodes[2].data.switchOptions = [{ id: "b", label: "Coffee" }, { id: "a", label: "Green tea" }];
  await expectFile(editor, data);
  await expect(page.getByLabel("Where “Green tea” leads")).toHaveValue("tea");
});

test("moving an exit moves its option, and the focus goes along", async ({ edit }) => {
  const data = chat();
  const editor = await edit(file(data), "node=pick");
  await button(panel(editor), "Move this exit down").press("Enter");
  data.graph.nodes[2].data.switchOptions.reverse();
  await expectFile(editor, data);
  await expect(panel(editor).getByRole("button", { name: "Move this exit down" }).nth(1)).toBeFocused();
});

test("a persona is picked by its name", async ({ edit, page }) => {
  const data = chat({ personas: [{ id: "p1", name: "Barista" }] });
  data.graph.nodes.push(step("voice", "persona", { personaId: "" }));
  const editor = await edit(file(data), "node=voice");
  await editor.field("personaId").click();
  await page.getByRole("option", { name: "Barista" }).click();
  data.graph.nodes[5].data.personaId = "p1";
  await expectFile(editor, data);
  await expect(panel(editor).getByText("Barista")).toBeVisible();
});

/** Unfolds everything, then enters and leaves each control. Returns how many there are. */
function unfoldAll(editor: Editor): Promise<number> {
  return panel(editor).evaluate(async (inspector) => {
    const folded = () => inspector.querySelectorAll<HTMLElement>('.fold-toggle[aria-expanded="false"]');
    do {
      folded().forEach((toggle) => toggle.click());
      await new Promise((done) => setTimeout(done));
    } while (folded().length > 0);
    const controls = inspector.querySelectorAll<HTMLElement>("input, textarea, select");
    controls.forEach((control) => (control.focus({ preventScroll: true }), control.blur()));
    return controls.length;
  });
}

/** The flows of a file, each with the ids of its nodes. */
function flowsOf({ name, text }: FlowFile): { id: string; nodes: string[] }[] {
  if (name.endsWith(".yaml")) return [{ id: "", nodes: text.split(/^states:/m)[1].match(/(?<=^ {2})[\w-]+(?=:)/gm)! }];
  const data = JSON.parse(text);
  return [data.bundle ?? data].flat().map((entry: Data) => {
    const flow = entry.chatFlow ?? entry;
    const graph = flow.definitionJson ? JSON.parse(flow.definitionJson) : (flow.graph ?? flow);
    return { id: flow.id ?? "", nodes: graph.nodes.map((node: Data) => node.id) };
  });
}

/** The cards that can be clicked without moving the view, clear of the minimap and the banner. */
function cardsInReach(editor: Editor): Promise<(Point & { node: string })[]> {
  return editor.canvas.evaluate((canvas) => {
    const { left, right, top, bottom } = canvas.getBoundingClientRect();
    return [...canvas.querySelectorAll<HTMLElement>("[data-node]")]
      .map((card) => ({ node: card.dataset.node!, box: card.querySelector(".card-head")!.getBoundingClientRect() }))
      .map(({ node, box }) => ({ node, x: box.x + box.width / 2, y: box.y + box.height / 2 }))
      .filter(({ x, y }) => x > left && x < right && y > top + 80 && y < bottom - 160);
  });
}

for (const flow of [...templates, ...corpus]) {
  test(`looking at every node of ${flow.name} changes nothing`, async ({ edit, page }) => {
    test.slow();
    const editor = await edit(flow);
    const look = async () => {
      expect(await unfoldAll(editor)).toBeGreaterThan(0);
      await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
    };
    await look();
    for (const { id, nodes } of flowsOf(flow)) {
      const unseen = new Set(nodes);
      const lookAt = async (node: string) => {
        await expect(panel(editor).locator('input[data-field="id"]')).toHaveValue(node);
        await look();
        unseen.delete(node);
      };
      expect(unseen.size).toBeGreaterThan(0);
      for (const node of unseen) {
        await editor.open(new URLSearchParams({ flow: id, node }).toString());
        await lookAt(node);
        // Clicking the neighbours is much quicker than opening the page on each.
        for (const card of (await cardsInReach(editor)).filter((card) => unseen.has(card.node))) {
          await page.mouse.click(card.x, card.y);
          await lookAt(card.node);
        }
      }
    }
    expect(await editor.exported()).toBe(flow.text);
  });
}

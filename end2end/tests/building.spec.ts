import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { Editor, expect, test } from "../support/index.ts";
import { BINARY } from "../support/server.ts";

type Data = Record<string, any>;

/** Builds a flow with the palette and the inspector alone. */
class Designer {
  readonly panel: Locator;

  private constructor(
    readonly page: Page,
    readonly editor: Editor,
  ) {
    this.panel = page.getByRole("region", { name: "Inspector" });
  }

  static async startEmpty(page: Page, format: string): Promise<Designer> {
    await page.goto("/");
    await page.getByRole("button", { name: `Empty ${format} flow` }).click();
    await page.waitForURL(/\/flows\/./);
    const editor = new Editor(page, new URL(page.url()).pathname.split("/").pop()!);
    await editor.ready();
    return new Designer(page, editor);
  }

  box(label: string, within = this.panel): Locator {
    return within.getByLabel(label, { exact: true }).and(this.page.locator("input, textarea, select")).first();
  }

  list(name: string, within = this.panel): Locator {
    return within.locator(`[data-list="${name}"]`).first();
  }

  async click(name: string, within = this.panel): Promise<void> {
    await within.getByRole("button", { name, exact: true }).first().click();
  }

  async fill(boxes: Record<string, string>, within = this.panel): Promise<void> {
    for (const [label, text] of Object.entries(boxes)) {
      await this.box(label, within).fill(text);
      await this.page.keyboard.press("Tab");
    }
  }

  async pick(label: string, option: string, within = this.panel): Promise<void> {
    await this.box(label, within).click();
    await this.panel.getByRole("listbox").getByRole("option", { name: option }).first().click();
  }

  /** Adds a member to a list, and returns it. */
  async append(name: string, noun: string, within = this.panel): Promise<Locator> {
    await this.click(`Add ${noun}`, this.list(name, within));
    const member = this.list(name, within).locator("> .fold > .fold-body > .member").last();
    await expect(member.locator(":focus")).toBeVisible();
    return member;
  }

  async type(...lines: string[]): Promise<void> {
    for (const [index, line] of lines.entries()) {
      if (index > 0) {
        await this.page.keyboard.press("Enter");
        await expect(this.panel.locator(":focus")).toHaveValue("");
      }
      await this.page.keyboard.type(line);
    }
  }

  async add(kind: string, id: string, boxes: Record<string, string> = {}): Promise<void> {
    await this.page.getByRole("button", { name: `Add ${kind}`, exact: true }).click();
    await this.editor.painted();
    await this.editor.field("id").fill(id);
    await this.editor.field("id").press("Enter");
    await this.fill(boxes);
  }

  async open(node: string): Promise<void> {
    await this.page.getByRole("button", { name: /^Fit/ }).click();
    await this.editor.painted();
    await this.editor.select(node);
  }

  async openSettings(): Promise<void> {
    await this.editor.press("Escape");
    await expect(this.panel.getByRole("heading", { name: "Flow settings" })).toBeVisible();
  }

  async lead(exit: string, to: string): Promise<void> {
    await this.pick(`Where “${exit}” leads`, to);
  }

  /** Saves the export under that name, once the command line finds no error or warning in it. */
  async exportValid(name: string): Promise<string> {
    const path = test.info().outputPath(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await this.editor.exported());
    const lint = spawnSync(BINARY, ["lint", "--strict", "--format", "json", path], { encoding: "utf8" });
    const faults = JSON.parse(lint.stdout).filter((found: { severity: string }) => found.severity !== "hint");
    expect([faults, lint.status]).toEqual([[], 0]);
    return path;
  }
}

const convert = (path: string, ...to: string[]): string => execFileSync(BINARY, ["convert", path, "--to", ...to], { stdio: "pipe" }).toString();

test.use({ actionTimeout: 15_000 });
test.beforeEach(() => test.slow());

test("a Turing flow that captures a lead is built from nothing", async ({ page }) => {
  const me = await Designer.startEmpty(page, "Turing");
  await me.fill({ Name: "New enquiry", Description: "Finds out who is asking, and about what." });
  await me.box("How often").selectOption("ONCE");
  await me.box("Trigger language").selectOption("PT");
  await me.box("Answers are checked by").selectOption("LLM_JUDGE");
  const slots = { name: "What to call them", email: "Where to write", area: "What they care about" };
  for (const [Name, Description] of Object.entries(slots)) await me.fill({ Name, Description }, await me.append("slots", "slot"));

  await me.add("Start", "start");
  await me.add("Question", "ask-name", { Instruction: "Say hello and find out their name." });
  await me.pick("Saves to", "name");
  await me.add("Question", "ask-email", { Instruction: "Ask {{name}} where we can write to them." });
  await me.pick("Saves to", "email");
  await me.pick("Answer must be", "An email address");
  await me.add("Question", "ask-area", { Instruction: "Find out what {{name}} wants to learn." });
  await me.pick("Saves to", "area");
  await me.append("inlineOptions", "item");
  await me.type("Managing", "Engineering", "Selling", "Something else");
  await me.add("End", "end");
  const ids = ["start", "ask-name", "ask-email", "ask-area", "end"];
  for (const [index, to] of ids.slice(1).entries()) {
    await me.open(ids[index]);
    await me.lead("Next", to);
  }

  const wire = JSON.parse(convert(await me.exportValid("enquiry.json"), "turing"));
  expect(wire).toMatchObject({
    name: "New enquiry",
    triggerMode: "ONCE",
    triggerLanguage: "PT",
    guardrailMethod: "LLM_JUDGE",
    slots: Object.entries(slots).map(([name, description]) => ({ name, description, type: "STRING" })),
    graph: {
      nodes: [
        { id: "start", type: "start" },
        { id: "ask-name", type: "aiQuestion", data: { outputVariable: "name" } },
        { id: "ask-email", data: { outputVariable: "email", validationRule: "email" } },
        { id: "ask-area", data: { outputVariable: "area", inlineOptions: ["Managing", "Engineering", "Selling", "Something else"] } },
        { id: "end", type: "end" },
      ],
      edges: ids.slice(1).map((target, index) => ({ source: ids[index], target })),
    },
  });
});

test("a SuperDialog flow with an action and a global edge is built from nothing", async ({ page }) => {
  const me = await Designer.startEmpty(page, "SuperDialog");
  await me.fill({ "System prompt": "You take table bookings." });
  await me.fill({ Name: "HOST", HOST: "example.com" }, await me.append("environment_variables", "entry"));
  const action = await me.append("actions", "action");
  await me.fill({ Name: "Book the table", Id: "book", Address: "https://{{HOST}}/tables" }, action);
  await me.box("Method", action).selectOption("POST");
  await me.click("Kind of value", action);
  await page.getByRole("menuitemradio", { name: "Names and values" }).click();
  await me.fill({ Name: "day", day: "{{day}}" }, await me.append("body", "entry", action));

  await me.add("Instruction", "ask", { Name: "Ask the day", Instruction: "Ask which day they want." });
  await me.add("Ending", "booked", { Name: "Booked", "Scripted line": "See you on {{day}}." });
  await me.pick("Action", "Book the table", await me.append("actions", "action call"));
  await me.add("Ending", "person", { Name: "Hand over", "Scripted line": "Putting you through." });

  await me.open("ask");
  await me.pick("Add an exit", "Hand over");
  await me.pick("Add an exit", "Booked");
  await me.box("Where “Ready for Booked” leads").press("Alt+ArrowUp");
  await expect(me.panel.locator('[data-exit="0"] input')).toBeFocused();
  await me.click("Edit this edge");
  await me.fill({ When: "They have named a day" });
  await me.click("Add “Saves”");
  const value = me.list("properties");
  await expect(me.box("Name", value)).toBeFocused();
  await expect(me.box("Required", value)).toBeChecked();
  await me.fill({ Name: "day", Description: "The day of the booking" }, value);
  await me.append("enum", "item", value);
  await me.type("Friday", "Saturday");

  await page.getByRole("button", { name: "Add Anywhere", exact: true }).click();
  await me.lead("The caller asks for a person", "Hand over");

  const path = await me.exportValid("tables.json");
  const flow: Data = JSON.parse(await me.editor.stored());
  expect(flow).toMatchObject({
    initial_node: "ask",
    environment_variables: { HOST: "example.com" },
    actions: [{ id: "book", method: "POST", body: { day: "{{day}}" } }],
    global_edges: [{ target_node_id: "person" }],
    nodes: [
      { edges: [{ condition: "They have named a day", target_node_id: "booked" }, { target_node_id: "person" }] },
      { is_final: true, actions: [{ trigger: "on_enter", action_id: "book" }] },
      { is_final: true },
    ],
  });
  expect(flow.nodes[0].edges[0].input_schema).toEqual({
    type: "object",
    properties: { day: { type: "string", description: "The day of the booking", enum: ["Friday", "Saturday"] } },
    required: ["day"],
  });

  const python = process.env.TURNWISE_TEST_PYTHON;
  if (!python) return console.log("skipped: loading it with SuperDialog, as TURNWISE_TEST_PYTHON is not set");
  const load = "import sys, superdialog; flow = superdialog.Flow.load(sys.argv[1]); print(flow.actions[0].body_template, len(flow.global_edges))";
  // Otherwise importing the package fetches a price list.
  const env = { ...process.env, LITELLM_LOCAL_MODEL_COST_MAP: "True" };
  expect(execFileSync(python, ["-c", load, path], { env }).toString()).toContain('{"day": "{{day}}"} 1');
});

test("a VFDL flow with a form and a gate is built from nothing", async ({ page }) => {
  const me = await Designer.startEmpty(page, "VFDL");
  await me.fill({ "System prompt": "You sign people up for a newsletter." });
  await me.fill({ Name: "email" }, await me.append("variables", "variable"));

  await me.add("Form", "details", { Prompt: "Ask for their address." });
  await me.fill({ Label: "Email address" }, me.list("fields"));
  await me.pick("Variable", "email", me.list("fields"));
  await me.add("Conversation", "check", { Prompt: "Read {email} back." });
  await me.fill({ Name: "save_email" }, me.list("tools"));
  await me.fill({ Name: "email" }, await me.append("parameters", "parameter"));
  await me.click("Add “Confirmation gate”");
  await expect(me.box("Variables")).toHaveValue("email");
  await me.add("Ending", "goodbye");
  await me.click("Add “On screen”");
  await me.click("Clear On screen");

  await me.open("check");
  await me.lead("Stays here: Confirmed", "goodbye");
  await me.lead("Stays here: Rejected", "details");
  await me.open("details");
  await me.lead("Stays here: Form sent", "check");
  await me.box("A new exit is taken when").selectOption("The app sends an event");
  await me.pick("Add an exit", "goodbye");
  await expect(me.box("Event")).toBeFocused();
  await me.fill({ Event: "skip" });
  await me.box("Taken when").selectOption("An event that sets variables");
  const set = await me.append("set", "entry");
  await me.fill({ Name: "skipped" }, set);
  await me.click("Kind of value", set);
  await page.getByRole("menuitemradio", { name: "Yes or no" }).click();
  await me.box("skipped", set).check();

  const words = convert(await me.exportValid("newsletter.yaml"), "vfdl").replace(/\s+/g, " ");
  for (const part of [
    "initial_state: details",
    "ui: artifact_type: form fields: - id: email type: text label: Email address",
    "on_ui_event: form_submit: check on_action: skip: target: goodbye set: skipped: true check:",
    "tools: - save_email tools: save_email:",
    "confirmation_gate: variables: - email on_confirm: goodbye on_reject: target: details goodbye: agent:",
  ]) {
    expect(words).toContain(part);
  }
  expect(words.match(/artifact_type/g)).toHaveLength(1);
});

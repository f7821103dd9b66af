import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { type FlowFile, changedLines, corpus, expect, middleOf, test } from "../support/index.ts";
import { button, flowSet, runCommand, smallFlow, step, tab } from "../support/screens.ts";

const panel = (page: Page) => page.getByRole("region", { name: "Problems" });
const list = (page: Page) => panel(page).getByRole("listbox");
const rows = (page: Page) => list(page).locator(".problem");
const details = (page: Page) => page.getByRole("article", { name: "The chosen problem" });
const marked = (page: Page) => page.locator(".inspector .note.chosen");
const toast = (page: Page, text: string | RegExp) => page.locator(".toast", { hasText: text });

async function openPanel(page: Page): Promise<void> {
  await expect(page.locator(".problem-counts")).not.toHaveText("Checking…");
  await page.locator(".problem-counts").click();
}

async function choose(page: Page, words: string): Promise<void> {
  await page.getByRole("searchbox", { name: "Filter problems" }).fill(words);
  await rows(page).first().click();
}

async function silence(page: Page, scope: string): Promise<void> {
  await button(page, "Silence this rule").click();
  await page.getByRole("menuitem", { name: scope }).click();
}

function changed(change: (flow: any) => void, file = smallFlow()): FlowFile {
  const flow = JSON.parse(file.text);
  change(flow);
  return { ...file, text: `${JSON.stringify(flow, null, 2)}\n` };
}

/** A flow that makes one request for each of `methods`. */
const requests = (...methods: string[]) =>
  changed((flow) => {
    flow.actions = methods.map((method, n) => ({ id: `call${n}`, name: `Call ${n}`, method, url: "https://shop.example/" }));
    flow.nodes[1].actions = methods.map((_, n) => ({ action_id: `call${n}`, trigger: "on_enter" }));
  });

const strays = smallFlow("strays", [step("stray", "bye"), step("waif", "bye")]);

/** A regular caller goes straight to `bye`, which reads what only `ask` finds out. */
const shortcut = changed((flow) => {
  flow.nodes[0].edges.push({ id: "regular", condition: "The caller is a regular", target_node_id: "bye" });
  flow.nodes[1].edges[0].input_schema = { type: "object", properties: { parcel: { type: "string" } }, required: ["parcel"] };
  flow.nodes[2].static_text = "We will look for {{parcel}}.";
});

test("a finding opens the folds, pages and flow around its field", async ({ edit, page }) => {
  const long = JSON.parse(requests(...Array(40).fill("GET"), "POTS").text);
  await edit(changed((set) => (set.flows.second = long), flowSet("first", "second")), "node=greet");
  await openPanel(page);
  await choose(page, "POTS");
  await expect(details(page)).toContainText("Value that is not one of the choices");
  await expect(details(page)).toContainText("fixed set of choices");
  await expect(page.locator(".inspector h2")).toHaveText("Flow settings");
  await expect(marked(page)).toBeInViewport();
  await page.locator(".card-member:has(.chosen) > .fold-head .fold-toggle").click();
  await expect(marked(page)).toHaveCount(0);
  await list(page).press("Enter");
  await expect(page.locator(".field:has(> .notes > .chosen) [data-field=method]")).toBeFocused();
  await expect(marked(page)).toBeInViewport();
});

test("an edge's field is shown on the edge, and what has no control in the source", async ({ edit, page }) => {
  await edit(changed((set) => {
    set.flows.first.nodes[0].edges[0].is_fallback = "perhaps";
    set.api_key = "k7007Qz81Lm4Xv92Rt65Hb30Wc";
  }, flowSet("first", "second")));
  await openPanel(page);
  await choose(page, "secret-in-flow");
  await expect(page.locator(".cm-activeLine")).toContainText("7007");
  await choose(page, "is_fallback");
  await expect(page.locator(".cm-editor")).toHaveCount(0);
  await expect(page.locator(".inspector h2")).toHaveText("Edge");
  await expect(marked(page)).toBeInViewport();
  await details(page).getByRole("button", { name: /in the source/ }).click();
  await expect(page.locator(".cm-activeLine")).toContainText("perhaps");
});

test("a fix changes one line in one undo step, from the panel, the field or the source", async ({ edit, page }) => {
  const file = requests("post");
  const editor = await edit(file);
  const fixThenUndo = async () => {
    await expect.poll(async () => changedLines(file.text, await editor.stored())).toEqual(['      "method": "POST",']);
    await expect(button(page, "No problems")).toBeVisible();
    await button(toast(page, "Fixed"), "Undo").click();
    await expect.poll(() => editor.stored()).toBe(file.text);
  };
  await openPanel(page);
  await rows(page).first().click();
  await details(page).getByRole("button", { name: /POST/ }).click();
  await fixThenUndo();
  await page.locator(".inspector .note").getByRole("button", { name: /POST/ }).click();
  await fixThenUndo();
  await runCommand(page, "View Source");
  await rows(page).first().click();
  await page.locator(".cm-lintRange-error").first().hover();
  await page.locator(".cm-diagnosticAction").click();
  await fixThenUndo();
});

test("a fix that an edit has overtaken is not made", async ({ edit, page }) => {
  const editor = await edit(requests("post"));
  await openPanel(page);
  await rows(page).first().click();
  const fix = await details(page).getByRole("button", { name: /POST/ }).elementHandle();
  // In one task, so that no check can come between the two.
  await editor.field("method").evaluate((select: HTMLSelectElement, fix) => {
    select.selectedIndex = [...select.options].findIndex((option) => option.text === "PUT");
    select.dispatchEvent(new Event("change", { bubbles: true }));
    (fix as HTMLElement).click();
  }, fix);
  await expect(toast(page, "the fix was not made")).toBeVisible();
  expect(await editor.exported()).toBe(requests("PUT").text);
});

test("Fix all makes the sure fixes as one step, and leaves the rest", async ({ edit, page }) => {
  const file = changed((flow) => flow.nodes.push(step("stray", "bye")), requests("post", "get"));
  const editor = await edit(file);
  await openPanel(page);
  await button(page, "Fix all 2").click();
  await expect(toast(page, "Fixed 2 problems")).toBeVisible();
  await expect(page.locator(".problem-counts")).toHaveText("1 warning");
  expect(changedLines(file.text, await editor.exported())).toEqual(['      "method": "POST",', '      "method": "GET",']);
  await editor.press("ControlOrMeta+z");
  await expect.poll(() => editor.stored()).toBe(file.text);
  await expect(button(page, "Fix all 2")).toBeVisible();
});

test("silencing is saved beside the file, can be taken back, and comes as turnwise.toml", async ({ edit, page }) => {
  const editor = await edit(strays);
  await openPanel(page);
  await choose(page, "stray");
  await silence(page, "For this node");
  await expect(page.locator(".problem-counts")).toHaveText("1 warning");
  expect(await editor.exported()).toBe(strays.text);
  await page.reload();
  await openPanel(page);
  await expect(rows(page)).toHaveText([/waif/]);
  await rows(page).click();
  await silence(page, "For this flow");
  await expect(button(page, "No problems")).toBeVisible();
  await editor.press("ControlOrMeta+z");
  await expect(rows(page)).toHaveCount(1);

  await button(page, "Silenced 1").click();
  await expect(panel(page).locator(".waiver")).toHaveText([/Node that is never reached.*stray/]);
  await audit(page, "what is silenced");
  const [settings] = await Promise.all([page.waitForEvent("download"), button(page, "Download turnwise.toml").click()]);
  expect(settings.suggestedFilename()).toBe("turnwise.toml");
  expect(readFileSync(await settings.path(), "utf8")).toContain('node = "stray"\nsilence = ["unreachable-node"]');
  await button(page, "Check again").click();
  await expect(page.locator(".problem-counts")).toHaveText("2 warnings");
});

test("the path on which a variable is unset is lit, listed and cleared", async ({ edit, page }) => {
  const editor = await edit(shortcut, "view=9000,9000,1");
  await openPanel(page);
  await choose(page, "maybe-unset-variable");
  for (const node of ["greet", "bye"]) {
    await expect(editor.card(node)).toHaveClass(/ lit /);
    await expect(editor.card(node)).toBeInViewport({ ratio: 1 });
  }
  await expect(editor.card("ask")).toHaveClass(/dimmed/);
  await expect(details(page).getByRole("listitem")).toHaveText(["greet", "bye"]);
  await button(details(page), "greet").click();
  await expect(editor.card("greet")).toHaveClass(/selected/);
  await page.keyboard.press("Escape");
  await expect(editor.card("ask")).not.toHaveClass(/dimmed/);
  await expect(editor.card("greet")).toHaveClass(/selected/);
  await rows(page).first().click();
  await audit(page, "a chosen problem", ".card.dimmed");
  await button(page, "Hide the problems").click();
  await expect(page.locator(".card.lit, .card.dimmed")).toHaveCount(0);
});

test("the host supplies a variable, by the panel or by the Variables tab", async ({ edit, page }) => {
  const editor = await edit(shortcut);
  await openPanel(page);
  await choose(page, "maybe-unset-variable");
  await button(page, "The host supplies this variable").click();
  await expect(button(page, "No problems")).toBeVisible();
  expect(await editor.exported()).toBe(shortcut.text);
  await page.reload();
  await tab(page, "Variables").click();
  await page.locator("[data-variable=parcel]", { hasText: "From the host" }).hover();
  await button(page, "The host supplies parcel").click();
  await expect(page.locator(".problem-counts")).toHaveText("1 warning");
  await button(page, "The host supplies parcel").click();
  await expect(button(page, "No problems")).toBeVisible();
});

test("a card's badge counts its findings and opens them", async ({ edit, page }) => {
  const editor = await edit(smallFlow("two", [step("lost", "nowhere"), step("stray", "bye")]), "node=lost");
  const badge = editor.card("lost").locator(".card-badge");
  await expect(badge).toHaveText("2");
  await expect(badge).toHaveAttribute("data-severity", "error");
  await expect(editor.card("greet").locator(".card-badge")).toHaveCount(0);
  await badge.click();
  await expect(rows(page).locator(".problem-owner")).toHaveText(["lost", "lost"]);
  await expect(details(page)).toContainText("nowhere");
  await button(page, "Only lost").click();
  await expect(rows(page)).toHaveCount(3);
});

test("the list is filtered, grouped, resized and walked by keyboard", async ({ edit, page }) => {
  const editor = await edit(smallFlow("two", [step("lost", "nowhere"), step("stray", "bye")]));
  const chosen = list(page).getByRole("option", { selected: true });
  await expect(page.locator(".problem-counts")).toContainText("1 error");
  await editor.press("F8");
  await expect(chosen).toContainText("nowhere");
  await expect(list(page)).toBeFocused();
  await page.keyboard.press("Shift+F8");
  await expect(chosen).toContainText("stray");
  await page.keyboard.press("ArrowUp");
  await expect(editor.card("lost")).toHaveClass(/selected/);
  await page.keyboard.press("Delete");
  await runCommand(page, "Next problem");
  await expect(editor.card("stray")).toHaveClass(/selected/);
  await expect(list(page)).toBeFocused();
  for (let presses = 0; presses < 2; presses++) await page.keyboard.press("ArrowLeft");
  await expect(rows(page)).toHaveText([/nowhere/]);
  await page.keyboard.press("ArrowRight");
  await button(page, "Show errors").click();
  await expect(rows(page).locator(".problem-owner")).toHaveText(["lost", "stray"]);
  await button(page, "Group the problems").click();
  await page.getByRole("menuitemradio", { name: "By node" }).click();
  await expect(list(page).locator(".problem-group")).toHaveText(["lost1", "stray1"]);
  await page.getByRole("searchbox", { name: "Filter problems" }).fill("zebra");
  await expect(panel(page)).toContainText("No problem matches");

  const [edge, height] = [page.getByRole("separator", { name: "Height of the problems" }), (await panel(page).boundingBox())!.height];
  const grip = await middleOf(edge);
  await editor.drag(grip, { ...grip, y: grip.y - 100 });
  await edge.press("ArrowUp");
  expect((await panel(page).boundingBox())!.height).toBe(height + 116);
});

for (const file of corpus) {
  test(`each finding of ${file.name} leads to its place, and looking changes nothing`, async ({ edit, page }) => {
    const editor = await edit(file);
    await openPanel(page);
    const count = Number(await panel(page).locator(".segments small").first().textContent());
    for (let place = 0; place < count; place++) {
      await button(page, "Next problem").click();
      await editor.painted();
      await expect(marked(page).or(page.locator(".cm-activeLine")).first()).toBeInViewport();
    }
    expect(await editor.exported()).toBe(file.text);
  });
}

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { type FlowFile, expect, test } from "../support/index.ts";
import { MARKUP, button } from "../support/screens.ts";

function flow({ name = "name", exit = "wants_refund", brief = "" } = {}): FlowFile {
  const saves = { type: "object", properties: { [name]: { type: "string" }, name2: { type: "string" } }, required: [name] };
  const instruction = brief || `Ask for their name. Greet {{ ${name} }}, not {{name2}} of {{city}}. Then call ${exit}.`;
  const nodes = [
    { id: "ask", name: "Ask", instruction, edges: [{ id: exit, condition: "They give a name", target_node_id: "check", input_schema: saves }] },
    { id: "check", name: "Check", edges: [{ id: "is_known", condition: `${name} == 'name'`, guard: `${name} != name2.name`, target_node_id: "bye" }] },
    { id: "bye", name: "Bye", static_text: "Goodbye.", is_final: true },
  ];
  const all = { system_prompt: "Be brief.", initial_node: "ask", environment_variables: { SHOP: "Corner" }, nodes };
  return { name: "refunds.json", text: `${JSON.stringify(all, null, 2)}\n` };
}

async function enlarge(page: Page, field = "instruction") {
  await button(page.locator(`.field:has([data-field=${field}])`).first(), "Edit in a larger box").click();
  const box = page.getByRole("dialog").getByRole("textbox");
  await expect(box).toBeFocused();
  return box;
}

const suggestions = (page: Page) => page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");

async function expectAccessible(page: Page, selector: string) {
  const { violations } = await new AxeBuilder({ page }).include(selector).analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
}

test("renaming a variable changes its true references only, in one undo step", async ({ edit, page }) => {
  const editor = await edit(flow());
  await page.getByRole("tab", { name: "Variables" }).click();
  await page.locator("[data-variable=name]").hover();
  await button(page, "Rename name").click();
  const box = page.getByRole("textbox", { name: "New name for name" });
  await expect(box).toBeFocused();
  await box.fill("name2");
  await box.press("Enter");
  await expect(page.locator(".variables").getByRole("alert")).toContainText("name2 is already taken");
  await box.fill("caller");
  await box.press("Enter");
  await expect(page.locator("[data-variable=caller] button").first()).toBeFocused();
  expect(await editor.exported()).toBe(flow({ name: "caller" }).text);
  await editor.press("ControlOrMeta+z");
  await expect(page.locator("[data-variable=name]")).toBeVisible();
  expect(await editor.exported()).toBe(flow().text);
});

test("the panel marks, finds and reveals variables", async ({ edit, page }) => {
  const editor = await edit(flow());
  await page.getByRole("tab", { name: "Variables" }).click();
  await expect(page.locator("[data-variable]")).toHaveText([/^city\s*Never set$/, "name", "name2", /^SHOP\s*Never read$/]);
  await expectAccessible(page, ".variables");
  await page.getByRole("searchbox", { name: "Search variables" }).fill("NAME2");
  await expect(page.locator(".variable-use")).toHaveText(["Set Ask → Check", "Read Ask", "Read Check → Bye"]);
  await button(page, "Read Ask").click();
  await expect(editor.field("instruction")).toHaveValue(/^Ask for their name/);
});

test("the panel builds only the rows in sight", async ({ edit, page }) => {
  await edit(flow({ brief: Array.from({ length: 2000 }, (_, index) => `{{v${1000 + index}}}`).join(" ") }));
  await page.getByRole("tab", { name: "Variables" }).click();
  await expect(page.locator("[data-variable=v1000]")).toBeVisible();
  await page.locator(".variables .list-box").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(page.locator("[data-variable=v2999]")).toBeVisible();
  expect(await page.locator("[data-variable]").count()).toBeLessThan(40);
});

test("an exit's id changes on Enter, along with the prompt that names it", async ({ edit, page }) => {
  const editor = await edit(flow());
  await page.getByRole("tab", { name: "Variables" }).click();
  await button(page, "Set Ask → Check").first().click();
  await editor.field("id").fill("wants_money");
  expect(await editor.exported()).toBe(flow().text);
  await editor.field("id").press("Enter");
  await expect.poll(() => editor.exported()).toBe(flow({ exit: "wants_money" }).text);
});

test("the larger box highlights and completes variables and exits", async ({ edit, page }) => {
  const editor = await edit(flow(), "node=ask");
  const box = await enlarge(page);
  await expect(page.locator("mark.variable")).toHaveText(["name", "name2"]);
  await expect(page.locator("mark.unset")).toHaveText(["city"]);
  await expect(page.locator("mark.exit")).toHaveText(["wants_refund"]);

  await box.fill(`😀${MARKUP}\n`);
  await box.pressSequentially("{{na");
  await expect(suggestions(page)).toHaveText(["name", "name2"]);
  await expectAccessible(page, "dialog");
  await box.press("ArrowDown");
  await box.press("Enter");
  await box.pressSequentially(" wan");
  await expect(suggestions(page)).toHaveText(["wants_refund"]);
  await box.press("Tab");
  await box.pressSequentially(" wan\n{{");
  await suggestions(page).filter({ hasText: "SHOP" }).click();
  const brief = `😀${MARKUP}\n{{name2}} wants_refund wan\n{{SHOP}}`;
  await expect(box).toHaveValue(brief);
  await expect(page.locator(".writer-backdrop mark")).toHaveText(["name2", "wants_refund", "SHOP"]);
  await expect(page.locator("marquee")).toHaveCount(0);

  await box.pressSequentially("{{");
  await expect(suggestions(page).first()).toBeVisible();
  await box.press("Escape");
  await expect(suggestions(page)).toHaveCount(0);
  await box.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await editor.exported()).toBe(flow({ brief: `${brief}{{` }).text);
});

test("the highlights of a long prompt wrap exactly as its text does", async ({ edit, page }) => {
  const paragraph = `Tell {{ name }} 日本語 about\tthe ${"very ".repeat(60)}long${"g".repeat(200)} wait, then wants_refund.\n\n`;
  await edit(flow({ brief: paragraph.repeat(28) }), "node=ask");
  const box = await enlarge(page);
  await expect(page.locator("mark.exit")).toHaveCount(28);
  await box.press("ControlOrMeta+End");
  await box.pressSequentially("\n\n\n{{name}}");
  await expect(page.locator("mark.variable").last()).toBeInViewport();
  const textHeight = await box.evaluate((area) => ((area.style.height = "0"), area.scrollHeight));
  expect(await page.locator(".writer-backdrop").evaluate((backdrop) => backdrop.clientHeight)).toBe(textHeight);
});

for (const place of ["inspector", "larger box"]) {
  test(`Backspace held across {{ in the ${place} deletes only text`, async ({ edit, page }) => {
    const editor = await edit(flow({ brief: "Hi" }), "node=ask");
    const box = place === "inspector" ? editor.field("instruction") : await enlarge(page);
    await box.press("End");
    await box.pressSequentially(" {{na");
    await expect(suggestions(page)).toHaveText(["name", "name2"]);
    for (let repeat = 0; repeat < 20; repeat++) await page.keyboard.down("Backspace");
    await page.keyboard.up("Backspace");
    await expect(box).toHaveValue("");
    await expect(suggestions(page)).toHaveCount(0);
    await page.keyboard.type("Bye");
    expect(await editor.exported()).toBe(flow({ brief: "Bye" }).text);
  });

  test(`composing in the ${place} commits nothing early and keeps the caret`, async ({ edit, page }) => {
    const editor = await edit(flow({ brief: "Say ." }), "node=ask");
    const box = place === "inspector" ? editor.field("instruction") : await enlarge(page);
    const caret = () => box.evaluate((area: HTMLTextAreaElement) => area.selectionStart);
    const method = await page.context().newCDPSession(page);
    await box.press("End");
    await box.press("ArrowLeft");
    await box.pressSequentially("{{");
    await expect(suggestions(page).first()).toBeVisible();
    for (const text of ["n", "に", "にほ", "にほん"]) {
      await method.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
      // The braces are saved and checked meanwhile.
      expect(await editor.exported()).toBe(flow({ brief: "Say {{." }).text);
      await expect(box).toHaveValue(`Say {{${text}.`);
      await expect(suggestions(page)).toHaveCount(0);
      expect(await caret()).toBe(6 + text.length);
    }
    await method.send("Input.insertText", { text: "日本" });
    await expect.poll(() => editor.exported()).toBe(flow({ brief: "Say {{日本." }).text);
    expect(await caret()).toBe(8);
  });
}

import { type Locator, type Page, expect } from "@playwright/test";
import type { FlowFile } from "./flows.ts";

/** Makes an element that the product never has, if it is ever read as markup. */
export const MARKUP = '"><marquee onstart=alert(1)>&amp;';

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function step(id: string, target: string): object {
  const edges = [{ id: `${id}_done`, condition: "The caller has answered", target_node_id: target }];
  return { id, name: id, instruction: "Ask how you can help.", edges };
}

/** A sound SuperDialog flow of three nodes, and then `more`. */
export function smallFlow(stem = "desk", more: object[] = []): FlowFile {
  const bye = { id: "bye", name: "bye", static_text: "Goodbye.", is_final: true };
  const nodes = [step("greet", "ask"), step("ask", "bye"), bye, ...more];
  const flow = { system_prompt: "You answer the phone.", initial_node: "greet", nodes };
  return { name: `${stem}.json`, text: `${JSON.stringify(flow, null, 2)}\n` };
}

export function tab(page: Page, name: string): Locator {
  return page.getByRole("tab", { name, exact: true });
}

/** A SuperDialog set, each flow of which has a node of its own. */
export function flowSet(...names: string[]): FlowFile {
  const flow = (name: string) => [name, JSON.parse(smallFlow(name, [step(`in_${name}`, "bye")]).text)];
  return { name: "set.json", text: JSON.stringify({ flows: Object.fromEntries(names.map(flow)) }, null, 2) };
}

/** Chooses the best match for `typed` in the command box, by keyboard. */
export async function runCommand(page: Page, typed: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("combobox", { name: "Command or node" })).toBeFocused();
  await page.keyboard.type(typed);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Commands" })).toHaveCount(0);
}

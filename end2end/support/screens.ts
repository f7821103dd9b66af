import type { Locator, Page } from "@playwright/test";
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

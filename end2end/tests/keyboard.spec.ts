import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { button, runCommand, smallFlow } from "../support/screens.ts";
import { BINARY } from "../support/server.ts";
import { expect, test } from "../support/team.ts";

/** What a key types, and where it is. */
type Key = [key: string, code: string];

const LAYOUTS: Record<string, Record<"z" | "k" | "f" | "r", Key> & { decoy: Key }> = {
  Russian: { z: ["я", "KeyZ"], k: ["л", "KeyK"], f: ["а", "KeyF"], r: ["к", "KeyR"], decoy: ["з", "KeyP"] },
  AZERTY: { z: ["z", "KeyW"], k: ["k", "KeyK"], f: ["f", "KeyF"], r: ["r", "KeyR"], decoy: ["w", "KeyZ"] },
  Colemak: { z: ["z", "KeyZ"], k: ["k", "KeyN"], f: ["f", "KeyE"], r: ["r", "KeyS"], decoy: ["e", "KeyK"] },
};

/** Returns whether the page took the key from the browser. */
function press(page: Page, [key, code]: Key, held: Record<string, boolean | undefined> = { ctrlKey: true }): Promise<boolean> {
  const init = { key, code, bubbles: true, cancelable: true, ...held };
  return page.evaluate((init) => !document.activeElement!.dispatchEvent(new KeyboardEvent("keydown", init)), init);
}

for (const [name, keys] of Object.entries(LAYOUTS)) {
  test(`on a ${name} layout undo, commands and search work, and reload is never captured`, async ({ edit, page }) => {
    const editor = await edit(smallFlow(), "node=greet");
    const leavesReload = async () => {
      for (const held of [{ ctrlKey: true }, { metaKey: true }, { ctrlKey: true, shiftKey: true }]) {
        expect(await press(page, keys.r, held)).toBe(false);
      }
      expect(await press(page, ["F5", "F5"], {})).toBe(false);
      expect(await press(page, keys.decoy)).toBe(false);
    };
    await editor.press("Delete");
    await leavesReload();
    expect(await editor.exported()).not.toBe(smallFlow().text);
    await press(page, keys.z);
    expect(await editor.exported()).toBe(smallFlow().text);

    await press(page, keys.f);
    await expect(page.getByRole("searchbox", { name: "Find" })).toBeFocused();
    await leavesReload();
    await press(page, keys.k);
    await expect(page.getByRole("combobox", { name: "Command or node" })).toBeFocused();
    await leavesReload();
  });
}

async function tabTo(control: Locator): Promise<void> {
  for (let presses = 0; presses < 60; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await control.page().keyboard.press("Tab");
  }
  throw new Error(`Tab never reached ${control}`);
}

test("with no pointer, a flow of five nodes is built, wired, exported valid and sent for review", async ({ edit, join, page }) => {
  await join("Reviewer One", "reviewer");
  const empty = { system_prompt: "You take orders.", initial_node: "", nodes: [] };
  const editor = await edit({ name: "orders.json", text: JSON.stringify(empty, null, 2) });
  const fill = async (control: Locator, text: string) => {
    await tabTo(control);
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type(text);
  };
  const kinds = { Welcome: "Scripted line", Order: "Instruction", Address: "Instruction", Payment: "Instruction", Farewell: "Ending" };
  for (const [name, kind] of Object.entries(kinds)) {
    await runCommand(page, `Add ${kind}`);
    await expect(page.locator(".inspector h2")).toBeFocused();
    await fill(editor.field("name"), name);
  }
  const names = Object.keys(kinds);
  for (const [index, name] of names.slice(0, -1).entries()) {
    await runCommand(page, name);
    await expect(editor.field("name")).toHaveValue(name);
    await editor.painted();
    await fill(page.getByRole("combobox", { name: "Add an exit" }), names[index + 1]);
    await page.keyboard.press("Enter");
  }

  await expect(button(page, "No problems")).toBeVisible();
  await runCommand(page, "Export");
  await tabTo(button(page, "Download"));
  const [file] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  const flow = JSON.parse(readFileSync(await file.path(), "utf8"));
  const ids = flow.nodes.map((node: { id: string }) => node.id);
  expect(flow.nodes.map((node: { name: string }) => node.name)).toEqual(names);
  expect(flow.initial_node).toBe(ids[0]);
  expect(flow.nodes.slice(0, -1).map((node: any) => node.edges[0].target_node_id)).toEqual(ids.slice(1));
  expect(execFileSync(BINARY, ["lint", await file.path(), "--format", "json"]).toString().trim()).toBe("[]");

  await page.keyboard.press("Escape");
  await runCommand(page, "Request a review");
  await expect(page.getByRole("textbox", { name: "Message" })).toBeFocused();
  await page.keyboard.type("A first draft");
  const request = button(page.getByRole("dialog"), "Request review");
  await expect(request).toBeEnabled();
  await tabTo(request);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/reviews\/1$/);
});

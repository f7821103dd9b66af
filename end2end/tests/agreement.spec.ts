// The page, the server and the command line find the same faults in the same places.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { faulty, lint } from "../support/faulty.ts";
import { type Editor, type FlowFile, corpus, expect, test } from "../support/index.ts";
import { button } from "../support/screens.ts";

interface Found {
  code: string;
  severity: string;
  message: string;
  line: number;
  column: number;
  flow: string | null;
  node: string | null;
  fixes: string[];
}

const filter = (page: Page) => page.getByRole("searchbox", { name: "Filter problems" });
const labels = (fixes: { label: string }[]) => fixes.map(({ label }) => label);

function fromCommandLine(file: FlowFile, ...beside: FlowFile[]): Found[] {
  const printed = JSON.parse(lint([file, ...beside], [file.name, "--format", "json"]));
  return printed.map(({ file, path, fixes, ...found }: any) => ({ ...found, fixes: labels(fixes) }));
}

async function fromServer({ page, id }: Editor): Promise<Found[]> {
  const { findings } = await (await page.request.get(`/api/flows/${id}/problems`)).json();
  return findings.map(({ code, severity, message, position, flow, node, fixes }: any) => {
    return { code, severity, message, ...position, flow: flow?.id ?? null, node: node?.id ?? null, fixes: labels(fixes) };
  });
}

/** Every row of the panel, which draws only those in view. */
async function fromPage(page: Page): Promise<string[]> {
  // Any filter unfolds the groups, and a blank one hides nothing.
  await filter(page).fill(" ");
  const list = page.getByRole("region", { name: "Problems" }).locator(".problems-list");
  return list.evaluate(async (list) => {
    const scroller = list.querySelector(".list-box")!;
    const rows = new Map<string, string>();
    for (let top = 0; top <= scroller.scrollHeight; top += Math.max(scroller.clientHeight, 1)) {
      scroller.scrollTop = top;
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      for (const row of list.querySelectorAll(".problem")) {
        const part = (name: string) => row.querySelector<HTMLElement>(name)!;
        const node = part(".problem-owner").textContent;
        const cells = [part(".problem-place").textContent, part(".severity").dataset.severity, node, part(".problem-message").title];
        rows.set(row.closest("[role=option]")!.id, cells.join(" "));
      }
    }
    return [...rows.values()].sort();
  });
}

async function expectAgreement(editor: Editor, file: FlowFile, ...beside: FlowFile[]): Promise<Found[]> {
  const expected = fromCommandLine(file, ...beside);
  await expect.poll(() => fromServer(editor)).toEqual(expected);
  const { flow_count } = await (await editor.page.request.get(`/api/flows/${editor.id}`)).json();
  const rows = expected.map(({ line, column, severity, flow, node, message }) => {
    const owner = [flow_count > 1 && flow, node].filter(Boolean).join(" / ");
    return `${line}:${column} ${severity} ${owner} ${message.replace(/^./u, (first) => first.toUpperCase())}`;
  });
  await expect.poll(() => fromPage(editor.page)).toEqual(rows.sort());
  return expected;
}

async function openPanel(page: Page): Promise<void> {
  await expect(page.locator(".problem-counts")).not.toHaveText("Checking…");
  await page.locator(".problem-counts").click();
}

for (const file of corpus) {
  test(`all three agree on ${file.name}`, async ({ edit, page }) => {
    const editor = await edit(file);
    await openPanel(page);
    await expectAgreement(editor, file);
  });
}

for (const file of faulty) {
  test(`all three agree on ${file.name}, before and after silencing and fixing`, async ({ edit, page }) => {
    const editor = await edit(file);
    await openPanel(page);
    const before = await expectAgreement(editor, file);

    const choose = async (words: string) => {
      await filter(page).fill(words);
      await page.getByRole("listbox", { name: "Problems" }).locator(".problem").first().click();
    };
    await choose("unknown-target elsewhere");
    await button(page, "Silence this rule").click();
    await page.getByRole("menuitem", { name: /For this (node|flow)/ }).first().click();
    const hasUnset = before.some(({ code }) => code === "maybe-unset-variable");
    if (hasUnset) {
      await choose("maybe-unset-variable");
      await button(page, "The host supplies this variable").click();
    }
    await button(page, `Silenced ${hasUnset ? 2 : 1}`).click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download turnwise.toml").click()]);
    const settings = { name: "turnwise.toml", text: readFileSync(await download.path(), "utf8") };
    await page.getByRole("button", { name: /^Problems \d/ }).click();
    const after = await expectAgreement(editor, file, settings);
    expect(after.length).toBeLessThan(before.length - Number(hasUnset));

    const fixed = lint([], ["-", "--fix", "--stdin-filename", file.name], file.text);
    if (fixed !== file.text) await page.getByRole("button", { name: /^Fix all/ }).click();
    await expect.poll(() => editor.stored()).toBe(fixed);
    await expectAgreement(editor, { ...file, text: fixed }, settings);
  });
}

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { changedLines, expect, superDialog, test, turing, vfdl } from "../support/index.ts";
import { MARKUP, button, smallFlow, step } from "../support/screens.ts";

const openScript = (page: Page) => button(page.getByRole("group", { name: "View" }), "Script").click();
const script = (page: Page) => page.getByRole("region", { name: "Script" });
const box = (page: Page, name: string) => script(page).getByRole("textbox", { name, exact: true });

const bilingual = smallFlow("desk", [
  { id: "thanks", name: MARKUP, instruction: "Smile.\nEN line: 'It''s done. Thanks for calling.'\nHI line: 'धन्यवाद'" },
  { id: "again", name: "Again", static_text: "Thanks for calling. Take care." },
  { id: "sum", name: "Sum", static_text: "=1+1 is easy" },
]);

async function importSheet(page: Page, buffer: Buffer) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Import CSV").click();
  await (await chooser).setFiles({ name: "wording.csv", mimeType: "text/csv", buffer });
}

for (const sample of [turing, superDialog, vfdl]) {
  test(`typing in a ${sample.format} script changes one line, as one undo step`, async ({ edit, page }) => {
    const editor = await edit(sample, "node=ask");
    await openScript(page);
    const wording = script(page).locator(".selected textarea").first();
    const before = await wording.inputValue();
    expect(before).toContain(sample.wording);
    await wording.press("Control+Home");
    await page.keyboard.type("Now, kindly. ", { delay: 20 });
    expect(changedLines(sample.text, await editor.exported())).toEqual([expect.stringContaining(`Now, kindly. ${before.split("\n")[0]}`)]);
    await button(page, "Undo").click();
    await expect(wording).toHaveValue(before);
    expect(await editor.exported()).toBe(sample.text);
  });
}

test("a long script is paged in running order, and exits lead to their sections", async ({ edit, page }) => {
  const chain = Array.from({ length: 70 }, (_, index) => step(`s${index}`, `s${index + 1}`)).reverse();
  await edit(smallFlow("long", chain), "node=s26");
  await openScript(page);
  await expect(script(page).getByRole("heading", { level: 3 })).toHaveCount(30);
  await expect(script(page).getByRole("heading", { name: "30. s26" })).toBeInViewport();
  await script(page).getByRole("link", { name: "31. s27" }).click();
  await expect(script(page).getByRole("heading", { name: "31. s27" })).toBeFocused();
  await script(page).getByLabel("Page").selectOption("Nodes 1–30");
  await expect(script(page).getByRole("heading", { name: "1. greet" })).toBeInViewport();
});

test("a spoken line keeps its quoting, and its copies can follow in one undo step", async ({ edit, page }) => {
  const editor = await edit(bilingual);
  await openScript(page);
  await expect(box(page, "Instruction, spoken in HI")).toHaveValue("धन्यवाद");
  await expect(page.locator("marquee")).toHaveCount(0);
  await box(page, "Instruction, spoken in EN").fill("It's done. We're glad you rang.");
  const mine = bilingual.text.replace("Thanks for calling.'", "We''re glad you rang.'");
  expect(await editor.exported()).toBe(mine);
  await expect(script(page).getByRole("status")).toContainText("Also in 1 other place: Again");
  await button(page, "Change the copies too").click();
  expect(await editor.exported()).toBe(mine.replace("Thanks for calling.", "We're glad you rang."));
  await button(page, "Undo").click();
  expect(await editor.exported()).toBe(mine);
});

test("nothing is written while an input method composes, and a change made meanwhile stays", async ({ edit, page }) => {
  const editor = await edit(superDialog, "node=ask");
  const other = await editor.inNewTab("node=ask");
  await openScript(page);
  await box(page, "Instruction").press("End");
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await other.field("instruction").fill(`First. ${superDialog.wording}`);
  await expect(editor.field("instruction")).toHaveValue(`First. ${superDialog.wording}`);
  await input.send("Input.insertText", { text: "日本" });
  await page.keyboard.type("!");
  await expect(box(page, "Instruction")).toHaveValue(`First. ${superDialog.wording}日本!`);
  expect(JSON.parse(await editor.exported()).nodes[0].instruction).toBe(`First. ${superDialog.wording}日本!`);
});

test("the wording goes to CSV and comes back, after a preview, as one undo step", async ({ edit, page }) => {
  const editor = await edit(bilingual);
  await openScript(page);
  const download = page.waitForEvent("download");
  await button(page, "Download CSV").click();
  const sheet = readFileSync(await (await download).path(), "utf8");
  expect(sheet).toMatch(/^\ufeff"Address".*"'=1\+1 is easy"/s);
  await box(page, "Scripted line, spoken").first().fill("Cheerio.");
  const before = await editor.exported();

  const edited = sheet.replace("is easy", "is two").replace("Smile", "Nod").replace("Goodbye", "Adieu").replace("धन्यवाद", "???????");
  await importSheet(page, Buffer.from(`${edited}nodes/gone/name,,,Hi,\r\n`));
  const dialog = page.getByRole("dialog");
  for (const text of ["also changed in the flow", "letters seem to have been lost", "left out: 1 row"]) await expect(dialog).toContainText(text);
  expect(await editor.exported()).toBe(before);
  await button(dialog, "Apply 2 changes").click();
  expect(await editor.exported()).toBe(before.replace("is easy", "is two").replace("Smile", "Nod"));
  await button(page, "Undo").click();
  expect(await editor.exported()).toBe(before);
});

test("a sheet is read in any encoding, and a broken one changes nothing", async ({ edit, page }) => {
  const editor = await edit(superDialog);
  await openScript(page);
  const sheet = (separator: string, text: string) => `Text${separator}Address\r\n${text}${separator}nodes/bye/static_text\r\n`;
  const saved: [string, Buffer][] = [
    ["Até já €", Buffer.from(sheet(";", "Até já \x80"), "latin1")],
    ["Пока", Buffer.from(`\ufeff${sheet("\t", "Пока")}`, "utf16le")],
    ["再见", Buffer.from(sheet(",", "再见"), "utf16le").swap16()],
  ];
  for (const [text, buffer] of saved) {
    await importSheet(page, buffer);
    await button(page, "Apply 1 change").click();
    await expect(box(page, "Scripted line, spoken")).toHaveValue(text);
  }
  const before = await editor.exported();
  await importSheet(page, Buffer.from("Address,Text\nnodes/ask/name,Hi\nnodes/bye/name\n"));
  await expect(page.getByRole("dialog")).toContainText("Row 3 does not line up");
  expect(await editor.exported()).toBe(before);
});

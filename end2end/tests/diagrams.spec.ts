import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { type Page, test as withoutServer } from "@playwright/test";
import { corpus, expect, grid, samples, templates, test } from "../support/index.ts";
import { button, flowSet, runCommand, smallFlow, step } from "../support/screens.ts";
import { BINARY } from "../support/server.ts";

declare const mermaid: {
  parse(text: string): Promise<unknown>;
  render(id: string, text: string): Promise<{ svg: string }>;
};

const HOSTILE = [
  'a "b" [c] (d) {e} |f|', '"] --> x["', "end", "subgraph", "direction LR", "%% gone", "%%{init: {}}%%", "#35; #; &amp; &lt;",
  "`code` **bold** _it_", "1. item", "- item", "[a](javascript:alert(1))", "<img src=x onerror=alert(1)>", "</text></svg><script>",
  "javascript:alert(1)", "fa:fa-car $$x$$", "style a fill:#f00;", "back\\slash \\n\\", "two\nlines\r\nhere", "bell\u0007\u0000\uffff!",
  "]]> <!--", "ﬂ°°35¶ß", "مرحبا بك", "नमस्ते दुनिया", "你好，世界", "👩‍👩‍👧 🇮🇳",
];

/** As it should read once it is on one line. Mermaid drops the space at which it wraps. */
const letters = (text: string) => text.replace(/[\s\u0000-\u001f\uffff\u202b\u202c\u2060]/g, "");

function flowOf(texts: string[]): object {
  const node = (text: string, i: number) => ({
    id: text,
    name: text,
    instruction: text,
    edges: [{ id: `e${i}`, condition: text, target_node_id: texts[(i + 1) % texts.length] }],
  });
  return { system_prompt: "", initial_node: texts[0], nodes: texts.map(node) };
}

function draw(flow: string | object, ...flags: string[]): string {
  const input = typeof flow === "string" ? flow : JSON.stringify(flow);
  return execFileSync(BINARY, ["draw", "-", ...flags], { input, stdio: "pipe", maxBuffer: 1 << 26 }).toString();
}

async function loadMermaid(page: Page): Promise<void> {
  await page.addScriptTag({ path: fileURLToPath(new URL("../node_modules/mermaid/dist/mermaid.min.js", import.meta.url)) });
}

async function render(page: Page, text: string): Promise<void> {
  await page.evaluate(async (text) => void (document.body.innerHTML = (await mermaid.render("chart", text)).svg), text);
}

/** Fails unless it is well-formed XML. */
async function showSvg(page: Page, svg: string): Promise<void> {
  await page.evaluate((svg) => {
    document.body.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  }, svg);
  await expect(page.locator("parsererror, body script, foreignObject, body img, body a")).toHaveCount(0);
}

/** The texts that reach out of their card, or out of the room for chips beside it. */
function overflowing(page: Page): Promise<string[]> {
  return page.locator("[data-node] text").evaluateAll((texts) =>
    (texts as SVGTextElement[]).flatMap((text) => {
      const { x, width } = text.getBBox();
      return x < 0 || x + width > (x > 240 ? 372 : 240) ? [text.textContent!] : [];
    }),
  );
}

async function downloaded(page: Page): Promise<{ name: string; bytes: Buffer }> {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

withoutServer("Mermaid and a browser take the diagrams of real flows", async ({ page }) => {
  await loadMermaid(page);
  await expect(page.evaluate(() => mermaid.parse('flowchart TD\n a["x"y"] -->'))).rejects.toThrow();
  for (const { name, text } of [...templates, ...samples, flowSet("a", "b"), ...corpus]) {
    await withoutServer.step(name, async () => {
      await page.evaluate((text) => mermaid.parse(text), draw(text));
      await showSvg(page, draw(text, "--format", "svg"));
      expect(await overflowing(page)).toEqual([]);
    });
  }
});

withoutServer("any name reads back from Mermaid as the same text", async ({ page }) => {
  await loadMermaid(page);
  const read = async (selector: string) => (await page.locator(selector).allTextContents()).map(letters).filter(Boolean).sort();
  const expected = HOSTILE.map(letters).sort();
  await render(page, draw(flowOf(HOSTILE)));
  expect(await read(".node.speech")).toEqual(expected);
  expect(await read("g.edgeLabel")).toEqual(expected);
  await expect(page.locator("svg :is(a, img, image, script)")).toHaveCount(0);

  await render(page, draw({ flows: Object.fromEntries(HOSTILE.map((name) => [name, flowOf(["a"])])) }));
  expect(await read(".cluster-label")).toEqual(expected);

  await render(page, draw(flowOf(["", " ", "same", "same", "a-b", "a_b"])));
  await expect(page.locator(".node.speech, .node.decision")).toHaveCount(6);
});

withoutServer("any name is text in an SVG, and any script stays on its card", async ({ page }) => {
  await showSvg(page, draw(flowOf(HOSTILE), "--format", "svg"));
  const texts = (await page.locator("text").allTextContents()).map(letters);
  expect(texts).toEqual(expect.arrayContaining(HOSTILE.map(letters)));

  const phrases = ["Здравствуйте, чем помочь? ", "مرحبا، كيف يمكنني مساعدتك؟ ", "नमस्ते, मैं आपकी क्या मदद करूँ? ", "您好，有什么可以帮您？", "😀👩‍👩‍👧", "W"];
  await showSvg(page, draw(flowOf(phrases.map((phrase) => `${phrase}{{name}} ${phrase.repeat(40)}`)), "--format", "svg"));
  expect(await overflowing(page)).toEqual([]);
});

test("the picture has the cards of the canvas, where they are, to the last character typed", async ({ edit, page, server }) => {
  const editor = await edit(smallFlow(), "node=greet&view=100,200,1");
  await expect(button(page, "No problems")).toBeVisible();
  await editor.dragBy(editor.header("ask"), 30, 170);
  await editor.select("greet");
  const [greet, ask] = [(await editor.card("greet").boundingBox())!, (await editor.card("ask").boundingBox())!];
  await editor.saved();
  await server.kill();
  await editor.field("instruction").press("End");
  await page.keyboard.type(" Now!");
  await runCommand(page, "Export an SVG");
  await expect(page.getByRole("img", { name: "The picture" })).toBeVisible();
  const { name, bytes } = await downloaded(page);
  expect(name).toBe("desk.svg");
  await page.locator("[data-format=png]").click();
  expect((await downloaded(page)).name).toBe("desk.png");

  const viewer = await page.context().newPage();
  await showSvg(viewer, bytes.toString());
  await expect(viewer.locator("[data-node=greet]")).toContainText("Ask how you can help. Now!");
  const corner = (id: string) =>
    viewer.locator(`[data-node=${id}]`).evaluate((card: SVGGElement) => [card.getCTM()!.e, card.getCTM()!.f]);
  const [from, to] = [await corner("greet"), await corner("ask")];
  expect([to[0] - from[0], to[1] - from[1]]).toEqual([ask.x - greet.x, ask.y - greet.y]);
});

test("the editor, the server and the command line draw alike", async ({ context, edit, page }) => {
  const file = flowSet("sales", "support");
  const editor = await edit(file);
  await button(page, "Export").click();
  for (const format of ["svg", "mermaid"]) {
    await page.locator(`[data-format=${format}]`).click();
    expect((await downloaded(page)).bytes.toString()).toBe(draw(file.text, "--format", format, "--flow", "sales"));
    await button(page, "All flows").click();
    const served = await (await page.request.get(`/api/flows/${editor.id}/diagram?format=${format}`)).text();
    expect([(await downloaded(page)).bytes.toString(), draw(file.text, "--format", format)]).toEqual([served, served]);
  }
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(draw(file.text));
});

test("a PNG is twice the size, in the page's theme", async ({ edit, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const file = smallFlow("desk", [step("lost", "nowhere")]);
  await edit(file);
  await runCommand(page, "Export a PNG");
  const { bytes } = await downloaded(page);
  const [width, height] = draw(file.text, "--format", "svg").match(/viewBox="0 0 (\d+) (\d+)"/)!.slice(1).map(Number);
  const seen = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const ground = `#${[...data.slice(0, 3)].map((part) => part.toString(16).padStart(2, "0")).join("")}`;
    return { size: [image.width, image.height], ground, hasText: data.some((part, i) => i % 4 === 1 && part > 220) };
  }, [...bytes]);
  const ground = await page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--bg"));
  expect(seen).toEqual({ size: [2 * width, 2 * height], ground, hasText: true });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().include("dialog").analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
});

test("a flow too large for Mermaid or for a PNG says so", async ({ edit, page }) => {
  await edit(grid(700));
  await runCommand(page, "Export a Mermaid");
  await expect(page.locator(".callout.warning")).toContainText("699 edges");
  await page.locator("[data-format=png]").click();
  await expect(page.locator(".callout.warning")).toContainText(/scaled to 1\d\d%/);
});

import { Editor, changedLines, expect, test, turing } from "../support/index.ts";
import { button, runCommand } from "../support/screens.ts";

const text = `import { defineFlow } from "@viglet/turing-flow-dsl";

// Books a visit.
export default defineFlow({
  name: "Visit",
  nodes: [
    { id: "start", type: "start" },
    {
      id: "ask",
      type: "aiQuestion",
      aiInstruction: \`Greet the visitor.
Ask which day suits them.\`,
      outputVariable: "day", // read by the diary
    },
    { id: "bye", type: "end" },
  ],
  edges: [
    { source: "start", target: "ask" },
    { source: "ask", target: "bye" },
  ],
});
`;

test("a module is imported, reworded and exported with one line changed, and JSON is exported as a module", async ({ page, edit }, info) => {
  await page.goto("/");
  await page.getByLabel("Flow files to import").setInputFiles({ name: "visit.flow.ts", mimeType: "video/mp2t", buffer: Buffer.from(text) });
  await page.waitForURL(/\/flows\/[^/]+/);
  const editor = new Editor(page, new URL(page.url()).pathname.split("/")[2]!);
  await editor.ready();
  await editor.dragBy(editor.card("bye"), 0, 80);
  await editor.select("ask");
  await editor.field("aiInstruction").fill("Greet the visitor.\nAsk which `week` suits them.");
  await expect.poll(() => editor.exported()).toContain("week");
  expect(changedLines(text, await editor.exported())).toEqual(["Ask which \\`week\\` suits them.`,"]);

  await button(page.getByRole("group", { name: "View" }), "Source").click();
  await expect(page.locator(".cm-line span", { hasText: "// Books a visit." })).toHaveCSS("font-style", "italic");
  await page.screenshot({ path: info.outputPath("source.png") });

  await edit(turing);
  await runCommand(page, "export");
  const dialog = page.getByRole("dialog", { name: "Export" });
  await dialog.getByText("Turing TypeScript").click();
  await expect(dialog).toContainText("visit.flow.ts");
  await expect(dialog).toContainText("export default defineFlow({");
  await page.screenshot({ path: info.outputPath("export.png") });
});

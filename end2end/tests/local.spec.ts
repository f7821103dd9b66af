import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { Editor, expect, watchForCrashes } from "../support/index.ts";
import { button, smallFlow, step } from "../support/screens.ts";
import { BINARY } from "../support/server.ts";

const TEA = `{
  "name": "Tea order",
  "nodes": [
    { "id": "start", "type": "start" },
    { "id": "ask", "type": "aiQuestion", "aiInstruction": "Ask which tea they want.", "outputVariable": "tea" },
    { "id": "size", "type": "aiQuestion", "aiInstruction": "Ask for the size.", "outputVariable": "size" },
    { "id": "end", "type": "end" }
  ],
  "edges": [{ "source": "start", "target": "ask" }, { "source": "ask", "target": "size" }, { "source": "size", "target": "end" }]
}
`;
const BIKE = readFileSync(new URL("../../assets/templates/bike-repair.yaml", import.meta.url), "utf8");

/** A git repository, and `turnwise edit` running in it. */
class Checkout {
  readonly folder = mkdtempSync(join(tmpdir(), "turnwise-checkout-"));
  readonly scratch = mkdtempSync(join(tmpdir(), "turnwise-scratch-"));
  private process?: ChildProcess;

  git(...words: string[]): string {
    const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((it) => ["-c", it]);
    return execFileSync("git", [...settings, ...words], { cwd: this.folder }).toString();
  }

  commit(files: Record<string, string>): void {
    Object.entries(files).forEach(([name, text]) => this.write(name, text));
    this.git("init", "--quiet");
    this.git("add", ".");
    this.git("commit", "--quiet", "--message", "Add flows");
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  write(name: string, text: string): void {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}~`, text);
    renameSync(`${path}~`, path);
  }

  /** Gives the sign-in link. */
  async edit(path: string): Promise<string> {
    const child = spawn(BINARY, ["edit", path, "--port", "0", "--no-open", "--llm", ""], {
      cwd: this.folder,
      env: { ...process.env, TMPDIR: this.scratch },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      const link = line.match(/http:\/\/\S+/)?.[0];
      if (link) return link;
    }
    throw new Error("the command printed no sign-in link");
  }

  async stop(): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.kill("SIGINT")) await once(child, "exit");
  }
}

const test = base.extend<{ checkout: Checkout }>({
  checkout: async ({ context }, use) => {
    const [checkout, crashes] = [new Checkout(), [] as string[]];
    watchForCrashes(context, crashes);
    context.on("response", (reply) => reply.status() === 403 && crashes.push(`asked for ${reply.url()}`));
    await use(checkout);
    await checkout.stop();
    [checkout.folder, checkout.scratch].forEach((folder) => rmSync(folder, { recursive: true }));
    expect(crashes).toEqual([]);
  },
});

test("an edit and a change on disk both survive, and git shows only them", async ({ page, checkout }) => {
  const file = "flows/tea.json";
  checkout.commit({ [file]: TEA });
  await page.goto(await checkout.edit(file));
  const editor = new Editor(page, "");
  await editor.ready();
  await expect(page.locator(".file-path")).toHaveText(file);
  await expect(page.getByRole("tab", { name: /Comments|History/ })).toHaveCount(0);
  await editor.select("ask");
  expect(checkout.git("status", "--porcelain")).toBe("");

  const prompt = editor.field("aiInstruction");
  /** The edit is held on its way until the file has changed under it. */
  const race = async (typed: string, from: string, to: string) => {
    const arrived = page.waitForRequest(/\/edits/);
    let release = () => {};
    const released = new Promise<void>((done) => (release = done));
    await page.route(/\/edits/, (route) => released.then(() => route.continue()), { times: 1 });
    await prompt.fill(typed);
    await arrived;
    await expect(editor.saveState).toHaveAttribute("data-save-state", "saving");
    checkout.write(file, checkout.read(file).replace(from, to));
    release();
  };
  await race("Ask which chai they want.", "the size", "the cup size");
  await editor.saved();
  await expect(editor.card("size")).toContainText("cup size");
  const [ask, size] = TEA.split("\n").filter((line) => line.includes("aiQuestion"));
  expect(checkout.git("diff", "--unified=0").split("\n").filter((line) => /^[-+] /.test(line))).toEqual([
    `-${ask}`,
    `-${size}`,
    `+${ask.replace("which tea", "which chai")}`,
    `+${size.replace("the size", "the cup size")}`,
  ]);
  expect(checkout.git("status", "--porcelain")).toBe(` M ${file}\n`);

  await race("Ask which oolong they want.", "chai", "matcha");
  await expect(page.getByRole("dialog")).toContainText(/oolong.*matcha/s);
  await page.getByRole("button", { name: "Keep mine" }).click();
  await editor.saved();
  expect(checkout.read(file)).toContain("which oolong");

  const marked = TEA.replace('  "nodes"', '<<<<<<< HEAD\n=======\n>>>>>>> other\n  "nodes"');
  const mended = checkout.read(file);
  checkout.write(file, marked);
  await expect(page.locator(".banner")).toContainText(/does not open.*line 3/);
  await prompt.fill("Ask which oolong they want today.");
  await expect(editor.saveState).toHaveAttribute("data-save-state", "refused");
  await audit(page, "a file that does not open");
  expect(checkout.read(file)).toBe(marked);
  checkout.write(file, mended);
  await editor.saved();
  expect(checkout.read(file)).toBe(mended.replace("they want.", "they want today."));

  checkout.git("checkout", "--", file);
  await expect(prompt).toHaveValue("Ask which tea they want.");
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByRole("dialog")).toContainText("tea.json");
  await checkout.stop();
  expect([checkout.git("status", "--porcelain"), readdirSync(checkout.scratch)]).toEqual(["", []]);
});

test("a folder's flows are listed as they come, and a layout goes beside its flow", async ({ page, checkout }) => {
  checkout.commit({ "voice/bike.yaml": BIKE, "node_modules/tea.json": TEA, "half.json": TEA.slice(0, 70) });
  await page.goto(await checkout.edit("."));
  const names = page.locator(".tile-name");
  await expect(names).toHaveText(["voice/bike.yaml"]);
  await expect(page.locator(".unopened")).toContainText(/half.json does not open.*line 4/);
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText(["Flows", "Model"]);
  checkout.write("chat/tea.json", TEA);
  await expect(names).toHaveText(["chat/tea.json", "voice/bike.yaml"]);
  await audit(page, "a folder");

  await names.last().click();
  const editor = new Editor(page, "");
  await editor.ready();
  await editor.dragBy(editor.header("welcome"), 0, 60);
  await editor.saved();
  expect(checkout.git("status", "--porcelain")).toBe("?? chat/\n?? voice/bike.layout.json\n");
  execFileSync(BINARY, ["lint", "voice", "voice/bike.layout.json"], { cwd: checkout.folder });

  await page.getByRole("link", { name: "Flows" }).click();
  await page.getByRole("button", { name: "New flow" }).click();
  await page.locator('[data-template="returns"]').click();
  await editor.ready();
  expect(existsSync(join(checkout.folder, (await page.locator(".file-path").textContent())!))).toBe(true);
});

test("a module of literals is edited, and one that computes its flow is shown and followed", async ({ page, checkout }) => {
  const module = (prompt: string, imports = "") => `import { defineFlow } from "@viglet/turing-flow-dsl";
${imports}
export default defineFlow({
  name: "Tea order",
  nodes: [
    { id: "start", type: "start" },
    // Keep it short.
    { id: "ask", type: "aiQuestion", aiInstruction: ${prompt}, outputVariable: "tea" },
    { id: "end", type: "end" },
  ],
  edges: [{ source: "start", target: "ask" }, { source: "ask", target: "end" }],
});
`;
  checkout.commit({ "tea.flow.ts": module('"Ask which tea."'), "lib/words.ts": 'export const drink = "chai";\n' });
  await page.goto(await checkout.edit("tea.flow.ts"));
  const editor = new Editor(page, "");
  await editor.ready();
  await editor.select("ask");
  await editor.field("aiInstruction").fill("Offer tea.");
  await editor.dragBy(editor.header("ask"), 0, 60);
  await editor.saved();
  expect(checkout.read("tea.flow.ts")).toBe(module('"Offer tea."'));
  expect(checkout.read("tea.layout.json")).toContain('"ask": [');

  checkout.write("tea.flow.ts", module("`Offer ${drink}.`", 'import { drink } from "./lib/words.js";'));
  await expect(page.locator(".banner")).toContainText("computes its flow");
  await expect(editor.field("aiInstruction")).not.toBeEditable();
  await expect(editor.card("ask")).toContainText("Offer chai.");
  checkout.write("lib/words.ts", 'export const drink = "matcha";\n');
  await expect(editor.card("ask")).toContainText("Offer matcha.");
  const exported = await page.request.get(page.url().replace("/flows/", "/api/flows/").split("?")[0] + "/export");
  expect(exported.headers()["content-disposition"]).toContain("tea.flow.json");
});

test("silences are written to turnwise.toml if it is in reach, and otherwise spelt out", async ({ page, context, checkout }) => {
  const settings = '\ufeff# Ours.\r\n[lint]\r\nsilence = ["dead-end"] # for now\r\n\r\n# The team.\r\n[server]\r\n';
  checkout.commit({ "flows/desk.json": smallFlow("desk", [step("stray", "bye")]).text, "turnwise.toml": settings });
  const editor = new Editor(page, "");
  const silence = async (path: string) => {
    await page.goto(await checkout.edit(path));
    await page.locator(".tile-name").click();
    await page.locator(".problem-counts", { hasText: "1 warning" }).click();
    await page.getByRole("option", { name: /stray/ }).click();
    await button(page, "Silence this rule").click();
    await page.getByRole("menuitem", { name: "For this node" }).click();
  };
  const table = (files: string, node: string) => `\n[[lint.within]]\nfiles = ["${files}"]\nnode = "${node}"\nsilence = ["unreachable-node"]\n`;
  const holding = (node: string) => settings.replace("now\r\n", `now\r\n${table("./flows/desk.json", node).replaceAll("\n", "\r\n")}`);
  const written = () => expect.poll(() => checkout.read("turnwise.toml"));

  await silence(".");
  await written().toBe(holding("stray"));
  await editor.field("id").fill("waif");
  await editor.field("id").press("Enter");
  await written().toBe(holding("waif"));
  execFileSync(BINARY, ["lint", "flows", "--strict"], { cwd: checkout.folder });
  await button(page, "Silenced 2").click();
  await button(page.locator(".waiver", { hasText: "The whole flow" }), "Check again").click();
  await expect(page.locator(".toast.error")).toContainText("sets it for other files too");
  await button(page.locator(".waiver", { hasText: "never reached" }), "Check again").click();
  await written().toBe(settings);
  await checkout.stop();

  checkout.git("checkout", "--", ".");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await silence("flows");
  await button(page, "Copy the lines").click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect([copied, checkout.git("status", "--porcelain")]).toEqual([table("desk.json", "stray"), ""]);
  checkout.write("turnwise.toml", settings + copied);
  await expect(button(page, "No problems")).toBeVisible();
});

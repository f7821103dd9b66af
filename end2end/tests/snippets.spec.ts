// The very text that the published page shows, run against the real server.

import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type FlowFile, corpus, expect, test as base, templates } from "../support/index.ts";
import { button, flowSet, smallFlow } from "../support/screens.ts";
import { Turing } from "../support/stand-ins/turing.ts";

const REAL_PYTHON = process.env.TURNWISE_TEST_PYTHON;
const AWKWARD = `it's "$(exit 3)" \`x\` \\ "<address>" заказ`;

interface Shown {
  id: string;
  code: string;
  token: string;
}

interface Fixtures {
  /** Imports a file, makes a fetch token for it, and reads a snippet off its page. */
  shown: (file: FlowFile, tab: string, name?: string) => Promise<Shown>;
  /** Runs a program in a folder of the test's own, and returns what it printed. */
  run: (program: string, code: string, env: Record<string, string>) => Promise<string>;
}

const test = base.extend<Fixtures>({
  shown: ({ page, upload }, use) =>
    use(async (file, tab, name) => {
      const id = await upload(file);
      if (name) await page.request.patch(`/api/flows/${id}`, { data: { name } });
      const { secret } = await (await page.request.post(`/api/flows/${id}/tokens`, { data: { name: "Agent" } })).json();
      await page.goto(`/flows/${id}/published`);
      await button(page, tab).click();
      await expect(button(page, tab)).toHaveAttribute("aria-pressed", "true");
      return { id, token: secret, code: (await page.getByRole("region", { name: "The code" }).textContent())! };
    }),
  run: async ({}, use, info) => {
    const cwd = info.outputPath("agent");
    mkdirSync(cwd, { recursive: true });
    const settings = {
      PATH: process.env.PATH,
      PYTHONPATH: fileURLToPath(new URL("../support/stand-ins", import.meta.url)),
      PYTHONUTF8: "1",
      PYTHONDONTWRITEBYTECODE: "1",
      LITELLM_LOCAL_MODEL_COST_MAP: "True",
      LITELLM_MODE: "PRODUCTION",
    };
    await use(async (program, code, env) => (await promisify(execFile)(program, ["-c", code], { cwd, env: { ...settings, ...env } })).stdout);
  },
});

const template = (ending: string) => templates.find(({ name }) => name.endsWith(ending))!;

test("curl saves the published file under its own name, and again only after a change", async ({ page, shown, run }, info) => {
  const file = { ...smallFlow(), name: "it's $(exit 3) #1 заказ.json" };
  const { id, code, token } = await shown(file, "curl");
  const saved = join(info.outputPath("agent"), file.name);
  await run("sh", code, { TURNWISE_TOKEN: token });
  expect(readFileSync(saved, "utf8")).toBe(file.text);
  expect(readdirSync(info.outputPath("agent")).sort()).toEqual([file.name, `${file.name}.etag`]);

  writeFileSync(saved, "left alone");
  for (const _ of [1, 2]) await run("sh", code, { TURNWISE_TOKEN: token });
  await expect(run("sh", code, { TURNWISE_TOKEN: "wrong" })).rejects.toThrow("401");
  expect(readFileSync(saved, "utf8")).toBe("left alone");

  const text = file.text.replace("Goodbye.", "Farewell.");
  await page.request.put(`/api/flows/${id}/source?revision=0`, { data: Buffer.from(text) });
  const { revision } = await (await page.request.get(`/api/flows/${id}`)).json();
  await page.request.post(`/api/flows/${id}/publish`, { data: { revision, against: 1 } });
  await run("sh", code, { TURNWISE_TOKEN: token });
  expect(readFileSync(saved, "utf8")).toBe(text);
});

test("SuperDialog's loads each form of file in the real package", async ({ page, shown, run, upload }) => {
  test.skip(!REAL_PYTHON, "TURNWISE_TEST_PYTHON is not set");
  test.slow();
  const native = smallFlow();
  const source = await upload(native);
  const converted = async (name: string, query: string) => ({ name, text: await (await page.request.get(`/api/flows/${source}/export?${query}`)).text() });
  const nodes = [{ id: "greet", prompt: "Say hello." }, { id: "ask", prompt: "Ask." }, { id: "bye", prompt: "Say goodbye.", terminal: true }];
  const edges = [{ from_node: "greet", to_node: "ask", condition: "Always" }, { from_node: "ask", to_node: "bye", condition: "Done" }];
  const files = [
    { ...native, text: `\ufeff${native.text}` },
    await converted("desk.yaml", "to=superdialog&syntax=yaml"),
    await converted("desk.react-flow.json", "to=react-flow"),
    { name: "by-hand.json", text: JSON.stringify({ nodes, edges }) },
    flowSet("sales", "billing"),
    flowSet("only"),
  ];
  const snippets = [];
  for (const file of files) snippets.push(await shown(file, "SuperDialog (Python)", AWKWARD));
  // Importing the package takes seconds, so one process runs them all.
  const runner = `
import json, os
for snippet in json.loads(os.environ["SNIPPETS"]):
    os.environ["TURNWISE_TOKEN"] = snippet["token"]
    made = {}
    exec(snippet["code"], made)
    flows = made["flows"].flows if "flows" in made else {"": made["flow"]}
    print(*(f"{name}:{flow.initial_node}:{len(flow.nodes)}" for name, flow in flows.items()))
`;
  const printed = await run(REAL_PYTHON!, runner, { SNIPPETS: JSON.stringify(snippets) });
  expect(printed.trim().split("\n")).toEqual([...Array(4).fill(":greet:3"), "sales:greet:4 billing:greet:4", "only:greet:4"]);
});

test("VFDL's hands the file to a stand-in for the engine, and stops at its faults", async ({ shown, run }) => {
  const load = async (file: FlowFile) => {
    const { code, token } = await shown(file, "VFDL (Python)", AWKWARD);
    return run("python3", `${code}print(flow.text, end="")`, { TURNWISE_TOKEN: token });
  };
  const file = template(".yaml");
  expect(await load(file)).toBe(file.text);
  const states = { hello: { agent: { prompt: "Greet." }, transitions: {} } };
  const tabbed = JSON.stringify({ id: "tabs", initial_state: "hello", states }, null, "\t");
  expect(await load({ name: "tabs.json", text: tabbed })).toContain("initial_state: hello\n");
  await expect(load({ ...file, text: file.text.replace(/^initial_state: .*/m, "initial_state: lost") })).rejects.toThrow("no state is called lost");
});

test("Turing's imports each form of file into a stand-in, and leaves one flow of a name switched on", async ({ page, shown, run, upload }) => {
  const turing = new Turing();
  const env = await turing.start();
  const deploy = async (file: FlowFile) => {
    const { code, token } = await shown(file, "Turing (Python)", AWKWARD);
    await run("python3", code, { ...env, TURNWISE_TOKEN: token });
  };
  const json = (data: unknown) => ({ name: "flow.json", text: JSON.stringify(data) });
  const file = template(".chat-flow.json");
  const { graph, ...settings } = JSON.parse(file.text);
  const spec = await (await page.request.get(`/api/flows/${await upload(file)}/export?to=turing-spec`)).text();
  const payload = { chatFlow: { name: "Payload", enabled: 1, definitionJson: JSON.stringify(graph) } };
  const bundle = ["First", "Second"].map((name) => ({ ...settings, id: name, name, graph }));
  const files = [file, { name: "returns.flow.json", text: spec }, json({ ...settings, ...graph }), json(graph), json(payload), json(bundle)];
  for (const each of [...files, json({ id: "recipe", version: "1", name: "Recipe", bundle: [payload] })]) await deploy(each);

  const { name } = settings;
  const expected = [[name, 0], [name, 0], [name, 1], [AWKWARD, 1], ["Payload", 0], ["First", 1], ["Second", 1], ["Payload", 1]];
  expect(turing.flows.map((flow) => [flow.name, flow.enabled])).toEqual(expected);
  expect(JSON.parse(turing.flows[0].definitionJson)).toEqual(graph);
  for (const flow of turing.flows) expect(JSON.parse(flow.definitionJson).nodes).toHaveLength(graph.nodes.length);
});

test("Turing's imports every real flow into a stand-in", async ({ page, run, upload }) => {
  test.skip(!corpus.length, "TURNWISE_CORPUS is not set");
  test.slow();
  const turing = new Turing();
  const env = await turing.start();
  for (const file of corpus.filter(({ name }) => name.endsWith(".json"))) {
    const path = `/api/flows/${await upload(file)}`;
    const { flow, snippets } = await (await page.request.get(`${path}/publishing`)).json();
    if (flow.dialect !== "turing") continue;
    const { secret } = await (await page.request.post(`${path}/tokens`, { data: { name: "Agent" } })).json();
    const before = turing.flows.length;
    await run("python3", snippets[0].code, { ...env, TURNWISE_TOKEN: secret });
    expect(turing.flows.length - before, file.name).toBe(flow.flow_count);
  }
  expect(turing.flows.length).toBeGreaterThan(0);
});

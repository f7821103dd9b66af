import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import Ajv from "ajv";
import { type FlowFile, corpus, gallery, templates } from "../support/flows.ts";
import { BINARY } from "../support/server.ts";

// The YAML reader that comes with Playwright.
const load: (text: string) => any = createRequire(import.meta.url)("playwright-core/lib/utilsBundle").yaml.parse;
const TSC = fileURLToPath(new URL("../node_modules/.bin/tsc", import.meta.url));

const turnwise = (words: string[], input = ""): string => execFileSync(BINARY, words, { input, stdio: "pipe" }).toString();
const converted = (file: FlowFile, to: string): string => turnwise(["convert", "-", "--to", to], file.text);

function formatOf({ text }: FlowFile): string {
  const data = load(text);
  return data.states ? "vfdl" : data.initial_node ? "superdialog" : "turing";
}

// The typos are made in the first flow of each format.
const flows = [...new Set([...templates, ...gallery]), ...corpus];
const turingFlows = flows.filter((file) => formatOf(file) === "turing");

/** What a format's schema finds in a text. */
function validator(format: string): (text: string) => unknown[] {
  const validate = new Ajv().compile(JSON.parse(turnwise(["schema", format])));
  return (text) => (validate(load(text)) ? [] : validate.errors!);
}

const TYPOS: Record<string, [string, string][]> = {
  turing: [['"ONCE"', '"ONCEE"'], ['"aiQuestion"', '"aiQuestoin"'], ['"aiInstruction"', '"instruction"'], ['"STRING"', "7"]],
  "turing-spec": [['"aiQuestion"', '"aiQuestoin"'], ['"outputVariable"', '"outputVariabel"'], ['"validationRule": "email"', '"validationRule": "emial"']],
  superdialog: [['"initial_node"', '"initial"'], ['"GET"', '"GOT"'], ['"is_final": true', '"is_final": []'], ['"condition"', '"when"']],
  vfdl: [["initial_state:", "start:"], ["artifact_type:", "artifact:"], ["required: true", "required: [1]"], ["agent:", "agnet:"]],
};

for (const [format, typos] of Object.entries(TYPOS)) {
  test(`the schema of ${format} takes real flows, and no typo`, () => {
    const faults = validator(format);
    const own = flows.filter((file) => formatOf(file) === format);
    const files = format === "turing-spec" ? turingFlows.map((file) => ({ ...file, text: converted(file, format) })) : own;
    for (const { name, text } of files) expect(faults(text), name).toEqual([]);
    for (const [right, wrong] of typos) {
      expect(files[0].text).toContain(right);
      expect(faults(files[0].text.replace(right, wrong)), wrong).not.toEqual([]);
    }
  });
}

const EXAMPLE = `import { FlowSpecError, defineBundle, defineFlow, transpileBundle, transpileFlow } from "@viglet/turing-flow-dsl";

const tea = defineFlow({
  id: "tea",
  name: "Tea",
  triggerMode: "ONCE",
  slots: [{ name: "mail", type: "STRING" }],
  personas: [{ id: "host", name: "Host", tone: "CASUAL", languageStyle: "DIRECT", verbosity: 2 }],
  nodes: [
    { id: "start", type: "start" },
    { id: "ask", type: "aiQuestion", aiInstruction: "Ask.", outputVariable: "mail", validationRule: "email" },
    { id: "find", type: "functionCall", toolSource: "NATIVE", functionName: "find" },
    { id: "far", type: "functionCall", toolSource: "MCP", mcpServerId: "stock" },
    { id: "keep", type: "slot", slotName: "kind", slotOperation: "SET", slotValue: "green" },
    { id: "drop", type: "slot", slotName: "kind", slotOperation: "DELETE" },
    { id: "pick", type: "subFlowSwitch", switchVariable: "kind", switchOptions: [{ id: "a", label: "A", subFlowId: "tea" }] },
    { id: "ok", type: "humanApproval", humanApproval: { channel: "slack" } },
  ],
  edges: [{ source: "start", target: "ask" }],
});
export const flows = defineBundle([tea, defineFlow({ id: "none", name: "None", nodes: [], edges: [] })]);
export const places: unknown[] = [transpileFlow(tea), ...transpileBundle(flows)].map((wire) => wire.graph.nodes[0].position);
export const message = (error: unknown): string => (error instanceof FlowSpecError ? error.message : "");
`;

const SLIPS = [
  ['"ONCE"', '"ONCEE"'],
  ['"CASUAL"', '"CASUL"'],
  ['type: "start"', 'type: "begin"'],
  ['aiInstruction: "Ask.", ', ""],
  ["outputVariable", "outputVariabel"],
  ['"email"', '"emial"'],
  [', functionName: "find"', ""],
  [', mcpServerId: "stock"', ""],
  [', slotValue: "green"', ""],
  ['channel: "slack"', ""],
];

test("tsc takes a new project, an example and converted flows, and names the line of each slip", ({}, info) => {
  const project = info.outputPath("project");
  mkdirSync(project, { recursive: true });
  // Or else it would set up the repository that the tests run in.
  execFileSync("git", ["init", "--quiet"], { cwd: project });
  turnwise(["init", project]);
  const write = (name: string, text: string) => writeFileSync(join(project, "flows", `${name}.flow.ts`), text);
  write("example", EXAMPLE);
  for (const file of turingFlows) write(file.name, converted(file, "turing-ts"));
  const expected = SLIPS.map(([right, wrong], index) => {
    write(`slip${index}`, EXAMPLE.replace(right, wrong));
    return `flows/slip${index}.flow.ts(${EXAMPLE.slice(0, EXAMPLE.indexOf(right)).split("\n").length}`;
  });
  const said = spawnSync(TSC, ["--pretty", "false"], { cwd: project }).stdout.toString();
  expect(said.match(/^\S[^,\n]*/gm), said).toEqual(expected);
});

// Writes steps down in each format. A new format is one row of `FORMATS`.
import type { Step } from "./shapes.ts";

export interface Format {
  name: string;
  /** The `--to` of its own dialect. */
  dialect: "turing" | "superdialog" | "vfdl";
  filename: string;
  /** The field that holds a prompt. */
  field: string;
  /** Nodes that each flow has besides its steps. */
  extraNodes: number;
  holdsSeveral: boolean;
  write: (flows: Step[][]) => string;
  /** What takes a conversation on by a step's first exit. Nothing, if it goes on by itself. */
  event: (step: Step) => object | undefined;
}

/** Turing's cards stand in a square grid of this pitch, with the start first. */
export const PITCH = { x: 340, y: 220 };

export function gridPosition(index: number, nodes: number): { x: number; y: number } {
  const across = Math.ceil(Math.sqrt(nodes));
  return { x: (index % across) * PITCH.x, y: Math.floor(index / across) * PITCH.y };
}

const asking = ({ prompt, reads }: Step): string => (reads ? `${prompt}. They said {{${reads}}}.` : prompt);
const spelt = (key: string, { hasSlip }: Step): string => (hasSlip ? key.slice(0, -2) + key.slice(-1) : key);
const exitId = ({ id }: Step, row: number): string => `${id}_${row}`;
const answer = (row: number): string => ["yes", "no"][row] ?? `choice ${row}`;
const asJson = (value: unknown): string => JSON.stringify(value, null, 2);

function asYaml(value: object, indent = ""): string {
  const entry = ([name, inner]: [string, unknown]): string => {
    const isBlock = inner instanceof Object && Object.keys(inner).length > 0;
    if (!Array.isArray(value)) return `${indent}${name}:${isBlock ? `\n${asYaml(inner, `${indent}  `)}` : ` ${JSON.stringify(inner)}\n`}`;
    return `${indent}- ${isBlock ? asYaml(inner, `${indent}  `).trimStart() : `${JSON.stringify(inner)}\n`}`;
  };
  return Object.entries(value).filter(([, inner]) => inner !== undefined).map(entry).join("");
}

function turingFields(step: Step): { type: string; [field: string]: unknown } {
  if (step.sets) return { type: "aiQuestion", [spelt("aiInstruction", step)]: asking(step), outputVariable: step.sets };
  if (step.exits.length === 0) return { type: "end" };
  if (step.exits.length === 2) return { type: "condition", conditionExpression: `${step.reads} == 'yes'` };
  const switchOptions = step.exits.map((_, row) => ({ id: exitId(step, row), label: answer(row) }));
  return { type: "switch", switchVariable: step.reads, switchOptions };
}

function turingSpec(all: Step[], flow: number) {
  const handle = (step: Step, row: number): string | undefined => (step.sets ? undefined : step.exits.length === 2 ? answer(row) : exitId(step, row));
  const edges = all.flatMap((step) => step.exits.map((target, row) => ({ source: step.id, target, sourceHandle: handle(step, row) })));
  const nodes = [{ id: "start", type: "start" }, ...all.map((step) => ({ id: step.id, ...turingFields(step) }))];
  return { id: `flow_${flow}`, name: `Generated ${flow}`, nodes, edges: [{ source: "start", target: all[0].id }, ...edges] };
}

function turingWire(all: Step[], flow: number): object {
  const { nodes, edges, ...settings } = turingSpec(all, flow);
  const placed = nodes.map(({ id, ...data }, index) => ({ id, type: data.type, position: gridPosition(index, nodes.length), data: { label: id, ...data } }));
  return { ...settings, graph: { nodes: placed, edges: edges.map((edge, index) => ({ id: `e${index}`, ...edge })) } };
}

function turingModule(flows: Step[][]): string {
  const define = flows.length > 1 ? "defineBundle" : "defineFlow";
  const literal = asJson(oneOrList(flows.map(turingSpec))).replaceAll(/^( *)"(\w+)":/gm, "$1$2:");
  return `import { ${define} } from "@viglet/turing-flow-dsl";\n\nexport default ${define}(${literal});\n`;
}

const oneOrList = (flows: object[]): object => (flows.length > 1 ? flows : flows[0]);

function superDialog(flows: Step[][]): object {
  const node = (step: Step): object => ({
    id: step.id,
    name: step.id,
    node_type: step.isRouter ? "router" : undefined,
    [spelt("instruction", step)]: asking(step),
    is_final: !step.exits.length,
    edges: step.exits.map((target, row) => ({
      id: exitId(step, row),
      condition: step.sets ? "The caller answers" : `The caller says ${answer(row)}`,
      target_node_id: target,
      guard: step.isRouter ? `${step.reads} == '${answer(row)}'` : undefined,
      input_schema: step.sets && { type: "object", properties: { [step.sets]: { type: "string" } }, required: [step.sets] },
    })),
  });
  const each = flows.map((all) => ({ system_prompt: "You rebook parcels.", initial_node: all[0].id, nodes: all.map(node) }));
  return each.length > 1 ? { flows: Object.fromEntries(each.map((flow, index) => [`flow_${index}`, flow])) } : each[0];
}

function vfdl([all]: Step[][]): object {
  const state = (step: Step): [string, object] => {
    const names = step.exits.map((_, row) => exitId(step, row));
    const parameters = step.sets && { [step.sets]: { type: "string", required: true } };
    const tools = Object.fromEntries(names.map((name) => [name, { description: "The caller has answered.", parameters }]));
    const transitions = { on_tool_call: Object.fromEntries(names.map((name, row) => [name, step.exits[row]])) };
    const prompt = asking(step).replaceAll("{{", "{").replaceAll("}}", "}");
    return [step.id, { agent: { [spelt("prompt", step)]: prompt, tools: names }, tools, transitions }];
  };
  const variables = Object.fromEntries(all.flatMap(({ sets }) => (sets ? [[sets, { type: "string" }]] : [])));
  const settings = { base_system_prompt: "You rebook parcels." };
  return { id: "generated", version: "1.0.0", initial_state: all[0].id, settings, variables, states: Object.fromEntries(all.map(state)) };
}

const toolCall = (step: Step): object => ({ tool: exitId(step, 0), args: step.sets ? { [step.sets]: "yes" } : {} });

export const TURING: Format = {
  name: "Turing",
  dialect: "turing",
  filename: "big.chat-flow.json",
  field: "aiInstruction",
  extraNodes: 1,
  holdsSeveral: true,
  write: (flows) => asJson(oneOrList(flows.map(turingWire))),
  event: ({ sets }) => (sets ? { say: "yes" } : undefined),
};

export const SUPERDIALOG: Format = {
  name: "SuperDialog",
  dialect: "superdialog",
  filename: "big.json",
  field: "instruction",
  extraNodes: 0,
  holdsSeveral: true,
  write: (flows) => asJson(superDialog(flows)),
  event: (step) => (step.isRouter ? undefined : toolCall(step)),
};

export const FORMATS: Format[] = [
  TURING,
  SUPERDIALOG,
  { name: "VFDL", dialect: "vfdl", filename: "big.yaml", field: "prompt", extraNodes: 0, holdsSeveral: false, write: (flows) => asYaml(vfdl(flows)), event: toolCall },
  { ...TURING, name: "Turing in TypeScript", filename: "big.flow.ts", write: turingModule },
  { ...SUPERDIALOG, name: "SuperDialog in YAML", filename: "big.yaml", write: (flows) => asYaml(superDialog(flows)) },
];

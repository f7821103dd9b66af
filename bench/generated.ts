// One seeded conversation of questions, branches and loops, written in each format.
import { seeded, wording } from "./random.ts";

interface Step {
  id: string;
  prompt: string;
  /** A variable that an earlier step sets. */
  reads?: string;
  /** A question sets a variable and has one exit, a branch has two exits, and the end has none. */
  sets?: string;
  exits: string[];
}

/** Blocks of ten steps. A branch skips within its block or loops back, so each block's first answer is sure to be set. */
function steps(size: number, seed: number, isFaulty: boolean): Step[] {
  const below = seeded(seed);
  return Array.from({ length: size }, (_, i): Step => {
    const [id, first] = [`step_${i}`, i - (i % 10)];
    const step = (index: number): string => `step_${Math.max(0, Math.min(index, size - 1))}`;
    const fault = isFaulty && i > 10 ? below(100) : -1;
    // The next step's answer is unset on the way here, and the fourth of a block only if a branch skipped it.
    const source = fault === 0 ? i + 1 : fault === 1 ? first - 7 : i === first ? first - 10 : i % 10 === 5 || i % 10 === 3 ? first : i - 1;
    const isQuestion = (index: number): boolean => index % 10 !== 2 && index % 10 !== 7;
    const reads = i === 0 ? undefined : `answer_${isQuestion(source) ? source : source - 1}`;
    const common = { id, reads, prompt: wording(below) };
    if (i === size - 1) return { ...common, exits: [] };
    if (isQuestion(i)) return { ...common, sets: `answer_${i}`, exits: [step(i + 1)] };
    const other = i % 10 === 2 ? i + 3 : first - 10 * below(4);
    return { ...common, exits: [step(i + 1), fault > 1 && fault < 10 ? `stpe_${other}` : step(other)] };
  });
}

const asking = ({ prompt, reads }: Step, open: string, close: string): string =>
  reads ? `${prompt}. They said ${open}${reads}${close}.` : prompt;

function turing(all: Step[]): string {
  const node = (id: string, type: string, index: number, fields: object): object => ({
    id,
    type,
    position: { x: (index % 100) * 340, y: Math.floor(index / 100) * 220 },
    data: { label: id, type, ...fields },
  });
  const nodes = all.map((step, index) => {
    if (step.sets) return node(step.id, "aiQuestion", index + 1, { aiInstruction: asking(step, "{{", "}}"), outputVariable: step.sets });
    if (step.exits.length) return node(step.id, "condition", index + 1, { conditionExpression: `${step.reads} == 'yes'` });
    return node(step.id, "end", index + 1, {});
  });
  const edges = all.flatMap(({ id, exits, sets }) =>
    exits.map((target, row) => ({ id: `${id}_${row}`, source: id, target, sourceHandle: sets ? null : ["yes", "no"][row] })),
  );
  const graph = { nodes: [node("start", "start", 0, {}), ...nodes], edges: [{ id: "first", source: "start", target: all[0].id }, ...edges] };
  return JSON.stringify({ name: "Generated", graph }, null, 2);
}

function superDialog(all: Step[]): string {
  const nodes = all.map((step) => ({
    id: step.id,
    name: step.id,
    instruction: asking(step, "{{", "}}"),
    is_final: !step.exits.length,
    edges: step.exits.map((target, row) => ({
      id: `${step.id}_${row}`,
      condition: step.sets ? "The caller answers" : ["The caller agrees", "The caller declines"][row],
      target_node_id: target,
      input_schema: step.sets && { type: "object", properties: { [step.sets]: { type: "string" } }, required: [step.sets] },
    })),
  }));
  return JSON.stringify({ system_prompt: "You rebook parcels.", initial_node: all[0].id, nodes }, null, 2);
}

/** Maps as blocks, and all else as JSON, which is YAML too. */
function asYaml(map: object, indent: string): string {
  const entry = ([name, value]: [string, unknown]): string =>
    value instanceof Object && !Array.isArray(value) && Object.keys(value).length
      ? `${indent}${name}:\n${asYaml(value, `${indent}  `)}`
      : `${indent}${name}: ${JSON.stringify(value)}\n`;
  return Object.entries(map)
    .filter(([, value]) => value !== undefined)
    .map(entry)
    .join("");
}

function vfdl(all: Step[]): string {
  const state = (step: Step): [string, object] => {
    const names = step.exits.map((_, row) => `${step.id}_${row}`);
    const parameters = step.sets && { [step.sets]: { type: "string", required: true } };
    const tools = Object.fromEntries(names.map((name) => [name, { description: "The caller has answered.", parameters }]));
    const transitions = { on_tool_call: Object.fromEntries(names.map((name, row) => [name, step.exits[row]])) };
    return [step.id, { agent: { prompt: asking(step, "{", "}"), tools: names }, tools, transitions }];
  };
  const variables = Object.fromEntries(all.flatMap(({ sets }) => (sets ? [[sets, { type: "string" }]] : [])));
  const settings = { base_system_prompt: "You rebook parcels." };
  const flow = { id: "generated", version: "1.0.0", initial_state: all[0].id, settings, variables, states: Object.fromEntries(all.map(state)) };
  return asYaml(flow, "");
}

/** Each gives the text of a flow with `size` nodes. In a faulty one, a few steps in a hundred have a fault. */
export const writers: Record<string, (size: number, seed: number, isFaulty: boolean) => string> = {
  Turing: (size, seed, isFaulty) => turing(steps(size - 1, seed, isFaulty)),
  SuperDialog: (size, seed, isFaulty) => superDialog(steps(size, seed, isFaulty)),
  VFDL: (size, seed, isFaulty) => vfdl(steps(size, seed, isFaulty)),
};

import { type FlowFile, corpus } from "../end2end/support/index.ts";
import { seeded, wording } from "./random.ts";

export interface Subject extends FlowFile {
  /** A node, and the field that holds its prompt. */
  node: string;
  field: string;
}

/** A Turing flow of questions and conditions, whose other branch skips ahead or loops back. */
export function generated(size: number, seed: number): Subject {
  const below = seeded(seed);
  const across = Math.ceil(Math.sqrt(size));
  const edges: object[] = [];
  const nodes = Array.from({ length: size }, (_, i) => {
    const type = i === 0 ? "start" : i === size - 1 ? "end" : i > 3 && below(4) === 0 ? "condition" : "aiQuestion";
    const lead = (to: number, sourceHandle: string | null): number =>
      edges.push({ id: `e${edges.length}`, source: `n${i}`, target: `n${Math.max(1, Math.min(to, size - 1))}`, sourceHandle });
    if (type !== "end") lead(i + 1, type === "condition" ? "yes" : null);
    if (type === "condition") lead(i - 8 + below(60), "no");
    const aiInstruction = wording(below);
    const fields = { aiQuestion: { aiInstruction, outputVariable: `answer_${i}` }, condition: { conditionExpression: "answer_1 == 'yes'" } };
    const data = { label: `Step ${i}`, type, ...(type in fields ? fields[type as keyof typeof fields] : {}) };
    return { id: `n${i}`, type, position: { x: (i % across) * 340, y: Math.floor(i / across) * 220 }, data };
  });
  const text = JSON.stringify({ name: "Generated", graph: { nodes, edges } }, null, 2);
  return { name: `${size} nodes.json`, text, node: "n2", field: "aiInstruction" };
}

/** The largest real flow, at its longest prompt. Empty without the corpus. */
export const real: Subject[] = corpus
  .filter(({ name }) => name === "golf_booking.json")
  .map((file) => {
    const nodes: { id: string; instruction?: string }[] = JSON.parse(file.text).nodes;
    const longest = nodes.reduce((a, b) => ((b.instruction?.length ?? 0) > (a.instruction?.length ?? 0) ? b : a));
    return { ...file, node: longest.id, field: "instruction" };
  });

// The flows that features are timed on.
import { type FlowFile, corpus } from "../../end2end/support/flows.ts";
import { IS_FULL, SEED } from "../support/settings.ts";
import { FORMATS, type Format, SUPERDIALOG, TURING } from "./formats.ts";
import { seeded } from "./random.ts";
import { SHAPES, type Shape, TYPICAL, steps } from "./shapes.ts";

export interface Subject extends FlowFile {
  format: Format;
  nodes: number;
  flows: number;
  isFaulty: boolean;
  isReal: boolean;
  /** A node with a prompt, a node that its first exit does not lead to, and the file's last node. */
  node: string;
  other: string;
  last: string;
  /** A variable, and words that most prompts have. */
  variable: string;
  phrase: string;
  /** The opening of a conversation, as events. */
  events: object[];
}

/** One kind of flow, at each of its sizes. */
export interface Family {
  name: string;
  sizes: number[];
  make: (nodes: number) => Subject;
}

const TURNS = 20;
const SMALLEST_FLOW = 10;

export function generated(nodes: number, shape = TYPICAL, format = TURING): Subject {
  const below = seeded(SEED);
  const count = Math.max(1, Math.min(shape.flows ?? 1, Math.floor(nodes / SMALLEST_FLOW)));
  const size = Math.floor(nodes / count) - format.extraNodes;
  const flows = Array.from({ length: count }, (_, flow) => steps(shape, flow * size, size, below));
  const events = flows[0].slice(0, -1).slice(0, TURNS).flatMap((step) => format.event(step) ?? []);
  const places = { node: "step_1", other: "step_0", last: `step_${count * size - 1}`, variable: "answer_0", phrase: "They said" };
  return { name: format.filename, text: format.write(flows), format, nodes, flows: count, isFaulty: !!shape.isFaulty, isReal: false, events, ...places };
}

/** SuperDialog's largest sample, at its longest prompt. */
export function golfBooking(): Subject {
  const file = corpus.find(({ name }) => name === "golf_booking.json");
  if (!file) throw new Error("TURNWISE_CORPUS has no superdialog/golf_booking.json");
  const { nodes, initial_node }: { nodes: { id: string; instruction?: string }[]; initial_node: string } = JSON.parse(file.text);
  const longest = nodes.reduce((a, b) => ((b.instruction?.length ?? 0) > (a.instruction?.length ?? 0) ? b : a));
  const places = { node: longest.id, other: initial_node, last: nodes.at(-1)!.id, variable: "city", phrase: "Caller" };
  return { ...file, format: SUPERDIALOG, nodes: nodes.length, flows: 1, isFaulty: false, isReal: true, events: [{ say: "I would like to book a round" }], ...places };
}

export const family = (shape: Shape, format: Format, sizes: number[]): Family => ({
  name: `${shape.name}, ${format.name}`,
  sizes,
  make: (nodes) => generated(nodes, shape, format),
});

export const REAL: Family = { name: "golf_booking.json", sizes: [61], make: golfBooking };

/**
 * A full run has every shape in every format. A quick one has the typical shape in each of `usual`, and the others in one
 * format, which the seed picks.
 */
export function families(sizes: number[], usual = FORMATS): Family[] {
  const below = seeded(SEED);
  const inFormats = (shape: Shape): Family[] => {
    const able = FORMATS.filter(({ holdsSeveral }) => holdsSeveral || !shape.flows);
    const formats = IS_FULL ? able : shape === TYPICAL ? usual : [able[below(able.length)]];
    return formats.map((format) => family(shape, format, sizes));
  };
  return [REAL, ...SHAPES.flatMap(inFormats)];
}

/** Puts `word` before every `every`th of the subject's phrases, from the `first`. */
export function reworded({ text, phrase }: Subject, word: string, every = 1, first = 0): string {
  let count = 0;
  return text.replaceAll(phrase, () => (count++ % every === first ? `${word} ${phrase}` : phrase));
}

/** Gives every node and exit of a generated flow another id. */
export const withOtherIds = ({ text }: Subject): string => text.replaceAll("step_", "stage_");

// Seeded conversations in no format. A new shape is one row of `SHAPES`.
import { type Below, wording } from "./random.ts";

export interface Step {
  id: string;
  prompt: string;
  /** A variable that an earlier step sets. */
  reads?: string;
  /** A question sets a variable and has one exit, a branch has several exits, and an end has none. */
  sets?: string;
  exits: string[];
  /** A branch that goes by its variable, without a word to the visitor. */
  isRouter?: boolean;
  /** Its prompt's key is misspelt. */
  hasSlip?: boolean;
}

export interface Shape {
  name: string;
  /** How many flows share the nodes, at most. */
  flows?: number;
  isFaulty?: boolean;
  /** Where step `at` of `size` leads besides the next. A step that leads nowhere else is a question. */
  branches: (at: number, size: number, below: Below) => number[];
  /** Changes a finished step. */
  adjust?: (step: Step, at: number, below: Below) => void;
}

/** In each block of ten, one branch skips ahead and one loops back. */
const local: Shape["branches"] = (at, _, below) => (at % 10 === 2 ? [at + 3] : at % 10 === 7 ? [at - 7 - 10 * below(4)] : []);
const isEveryOther = (at: number): boolean => at > 1 && at % 2 === 0;

/** A few steps in a hundred read what is not set yet, have a misspelt key, or lead to no node. */
function spoil(step: Step, at: number, below: Below): void {
  const fault = at > 10 ? below(100) : -1;
  if (fault === 0) step.reads = `answer_${at + 1}`;
  if (step.sets && (at === 11 || fault === 1)) step.hasSlip = true;
  if (at === 12) step.exits[1] = "nowhere";
  if (step.exits[1] && fault > 1 && fault < 10) step.exits[1] = step.exits[1].replace("step", "stpe");
}

function lengthen(step: Step, at: number, below: Below): void {
  while (at % 40 === 1 && step.prompt.length < 16_000) step.prompt += `.\n${wording(below)} {{${step.reads}}}`;
}

export const TYPICAL: Shape = { name: "typical", branches: local };

export const SHAPES: Shape[] = [
  TYPICAL,
  { name: "faulty", isFaulty: true, branches: local, adjust: spoil },
  { name: "chain", branches: () => [] },
  { name: "hub in", branches: (at) => (isEveryOther(at) ? [1] : []) },
  { name: "hub out", branches: (at, size) => (at === 2 ? Array.from({ length: size / 2 - 3 }, (_, n) => 2 * n + 5) : []) },
  { name: "long back edges", branches: (at, _, below) => (isEveryOther(at) ? [below(at)] : []) },
  { name: "long skips", branches: (at, size, below) => (isEveryOther(at) ? [at + 2 + below(size - at)] : []) },
  { name: "tangle", branches: (at, size, below) => (isEveryOther(at) ? [below(size), below(size)] : []) },
  {
    name: "routers",
    branches: (at) => (at % 8 > 1 ? [at + 2] : []),
    adjust: (step) => (step.isRouter = step.exits.length > 1),
  },
  { name: "long prompts", branches: local, adjust: lengthen },
  { name: "bundle", flows: 200, branches: local },
];

/** `size` steps, whose ids count up from `first`. */
export function steps(shape: Shape, first: number, size: number, below: Below): Step[] {
  const id = (at: number): string => `step_${first + Math.max(0, Math.min(at, size - 1))}`;
  let latest: string | undefined;
  return Array.from({ length: size }, (_, at) => {
    const exits = at === size - 1 ? [] : [at + 1, ...shape.branches(at, size, below)].map(id);
    const sets = exits.length === 1 ? `answer_${first + at}` : undefined;
    const step: Step = { id: id(at), prompt: wording(below), reads: latest, sets, exits };
    latest = sets ?? latest;
    shape.adjust?.(step, at, below);
    return step;
  });
}

import { PastLimit } from "../support/figures.ts";

/** Every `--to` of a conversion. */
export const TARGETS = ["turing", "turing-spec", "turing-ts", "superdialog", "react-flow", "vfdl", "playbook"];

/** Near the size limit, a rewording or a conversion can be past it. That is no failure. */
export function stopIfPastLimit(refusal: string): void {
  if (/would have more than \d+ nodes|too-large|too-many-(nodes|values)/.test(refusal)) throw new PastLimit(refusal);
}

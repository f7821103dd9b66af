// What benchmarks hand to the reporter.
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "../../end2end/support/index.ts";
import type { Family, Subject } from "../flows/subjects.ts";
import { RUNS } from "./settings.ts";

/** Times are in milliseconds. */
export interface Cost {
  clock: number;
  /** User and system. */
  processor: number;
  megabytes: number;
  /** The processor time of the longest task on the page's own thread. */
  longestTask?: number;
}

export type Outcome = { cost: Cost } | { failure: string } | { refusal: string };

/** One run of one feature on one flow. */
export type Sample = { part: string; feature: string; flow: string; nodes: number } & Outcome;

export type Row = Record<string, string | number>;

export interface Table {
  title: string;
  rows: Row[];
}

/** The flow, or what would be made of it, is past one of the stated limits. */
export class PastLimit extends Error {}

const attach = (name: "sample" | "table", value: Sample | Table): Promise<void> => test.info().attach(name, { body: JSON.stringify(value) });

export const report = (title: string, rows: Row[]): Promise<void> => attach("table", { title, rows });

/** Records what one feature cost. If it throws, that is recorded and fails the run, which goes on. */
export type Recorder = (feature: string, measure: () => Promise<Cost> | Cost) => Promise<Outcome>;

async function outcomeOf(measure: () => Promise<Cost> | Cost): Promise<Outcome> {
  try {
    return { cost: await measure() };
  } catch (error) {
    const words = stripVTControlCharacters((error as Error).message).replaceAll(/\s+/g, " ").slice(0, 300);
    return error instanceof PastLimit ? { refusal: words } : { failure: words };
  }
}

/** Calls `visit` with each size of a family, as often as runs are asked for. */
export async function climb(part: string, family: Family, visit: (subject: Subject, record: Recorder) => Promise<void>): Promise<void> {
  for (const nodes of family.sizes) {
    const subject = family.make(nodes);
    const record: Recorder = async (feature, measure) => {
      const outcome = await outcomeOf(measure);
      await attach("sample", { part, feature, flow: family.name, nodes, ...outcome });
      expect.soft("failure" in outcome && outcome.failure, `${feature} at ${nodes} nodes`).toBe(false);
      return outcome;
    };
    for (let run = 0; run < RUNS; run++) await visit(subject, record);
  }
}

/** Unlike `expect`, this does not print megabytes when it fails. */
export function mustHave(text: string, ...parts: string[]): void {
  const missing = parts.find((part) => !text.includes(part));
  if (missing !== undefined) throw new Error(`there is no "${missing}" in: ${text.slice(0, 200)}`);
}

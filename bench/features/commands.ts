// The command line's features. A new one is one row of `COMMANDS`.
import { expect } from "../../end2end/support/index.ts";
import { type Subject, reworded, withOtherIds } from "../flows/subjects.ts";
import type { Folder, Ran } from "../support/command.ts";
import { mustHave } from "../support/figures.ts";
import { TARGETS } from "./targets.ts";

export interface Command {
  name: string;
  /** The default is every flow without faults. */
  on?: (flow: Subject) => boolean;
  /** Its arguments, in which `FLOW` is the flow's file. */
  words: string;
  /** Other versions of the flow, each written under its name in a folder of its own. */
  files?: (flow: Subject) => Record<string, string>;
  input?: (flow: Subject) => string;
  status?: (flow: Subject) => number;
  /** Throws unless it has done its job. */
  check: (ran: Ran, flow: Subject, folder: Folder) => void;
}

const always = (): boolean => true;
const isGenerated = ({ isReal }: Subject): boolean => !isReal;
const printsLastNode: Command["check"] = ({ stdout }, { last }) => mustHave(stdout, last);
const lastLine = (text: string): string => text.trimEnd().split("\n").at(-1)!;
const DIFF = { on: always, words: "diff FLOW new/FLOW", status: () => 1 };
const MERGE = { on: always, words: "merge FLOW ours/FLOW theirs/FLOW" };

function passes({ stdout }: Ran): void {
  const [{ tests, coverage }] = JSON.parse(stdout);
  expect(tests.length * coverage.edges.covered).toBeGreaterThan(0);
}

export const COMMANDS: Command[] = [
  {
    name: "lint",
    on: always,
    words: "lint --no-config FLOW",
    status: ({ isFaulty }) => Number(isFaulty),
    check: ({ stdout }, { isFaulty }) => mustHave(stdout, isFaulty ? "error[unknown-target]" : "1 file"),
  },
  {
    name: "lint as SARIF",
    on: ({ isFaulty }) => isFaulty,
    words: "lint --no-config --format sarif FLOW",
    status: () => 1,
    check: ({ stdout }) => mustHave(stdout, "unknown-target", "misspelt-key"),
  },
  {
    name: "lint --fix",
    on: ({ isFaulty }) => isFaulty,
    words: "lint --no-config --fix --format json fixed/FLOW",
    files: ({ text }) => ({ fixed: text }),
    status: () => 1,
    check: (_, { name, text }, folder) => expect([text, folder.read(`fixed/${name}`)].map((it) => /nstructin|promt/.test(it))).toEqual([true, false]),
  },
  { name: "draw as Mermaid", on: always, words: "draw FLOW", check: ({ stdout }) => mustHave(stdout, "flowchart", "-->") },
  { name: "draw as SVG", on: always, words: "draw FLOW --format svg", check: ({ stdout }) => mustHave(stdout, "<path", "</svg>") },
  {
    name: "tools",
    on: ({ format, isFaulty, flows }) => format.dialect !== "turing" && !isFaulty && flows === 1,
    words: "tools FLOW",
    check: ({ stdout }, { nodes }) => expect(JSON.parse(stdout).length).toBeGreaterThanOrEqual(nodes - 1),
  },
  ...TARGETS.map((target): Command => ({
    name: `convert to ${target}`,
    words: `convert FLOW --to ${target} -o out/`,
    check: (_, { last }, folder) => mustHave(folder.take("out").join(), last),
  })),
  {
    name: "convert to YAML",
    on: ({ isFaulty, format }) => !isFaulty && format.dialect === "superdialog",
    words: "convert FLOW --to superdialog --syntax yaml -o out/",
    check: (_, { last }, folder) => mustHave(folder.take("out").join(), `id: ${last}`),
  },
  { ...DIFF, name: "diff, 1% reworded", files: (flow) => ({ new: reworded(flow, "Gladly", 100) }), check: ({ stdout }) => mustHave(stdout, "{+Gladly") },
  { ...DIFF, name: "diff, all reworded", files: (flow) => ({ new: reworded(flow, "Gladly") }), check: ({ stdout }) => mustHave(stdout, "{+Gladly") },
  { ...DIFF, name: "diff, every id changed", on: isGenerated, files: (flow) => ({ new: withOtherIds(flow) }), check: printsLastNode },
  {
    ...MERGE,
    name: "merge",
    files: (flow) => ({ ours: reworded(flow, "Gladly", 100), theirs: reworded(flow, "Sadly", 100, 3).replaceAll(/\bstep_4\b/g, "renamed") }),
    check: (_, { name }, folder) => mustHave(folder.read(`ours/${name}`), "Gladly", "Sadly"),
  },
  {
    ...MERGE,
    name: "merge, every id changed",
    on: isGenerated,
    files: (flow) => ({ ours: reworded(flow, "Gladly", 100), theirs: withOtherIds(flow) }),
    check: (_, { name, last }, folder) => mustHave(folder.read(`ours/${name}`), "Gladly", last.replace("step", "stage")),
  },
  {
    ...MERGE,
    name: "merge with conflicts",
    files: (flow) => {
      const [ours, theirs] = ["Gladly", "Sadly"].map((word) => reworded(flow, word, 100).replaceAll(`${word} ${flow.phrase}`, word));
      return { ours, theirs };
    },
    status: () => 1,
    check: (_, { name }, folder) => mustHave(folder.read(`ours/${name}`), "Gladly", "Sadly", "<<<<<<<"),
  },
  {
    name: "chat",
    words: "chat FLOW --json",
    input: ({ events }) => events.map((event) => `${JSON.stringify(event)}\n`).join(""),
    check: ({ stdout }, flow) => {
      expect(stdout.trimEnd().split("\n")).toHaveLength(flow.events.length + 1);
      if (isGenerated(flow)) expect(JSON.parse(lastLine(stdout)).variables).toMatchObject({ answer_0: "yes", answer_1: "yes" });
    },
  },
  { name: "test --generate", words: "test FLOW --generate --format json", check: passes },
  { name: "test", words: "test FLOW --format json", check: passes },
  {
    name: "build",
    on: ({ isFaulty, name }) => !isFaulty && name.endsWith(".flow.ts"),
    words: "build . --out out",
    check: (_, { last }, folder) => mustHave(folder.take("out").join(), last),
  },
  { name: "schema", on: ({ isReal }) => isReal, words: "schema -o out/", check: (_, __, folder) => mustHave(folder.take("out").join(), "initial_node") },
  { name: "rules", on: ({ isReal }) => isReal, words: "rules --markdown", check: ({ stdout }) => mustHave(stdout, "unknown-target") },
];

// Times `turnwise build` against `tsc` alone on the same files. It judges nothing: see docs/performance.md.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "../end2end/support/index.ts";
import { BINARY } from "../end2end/support/server.ts";

const { FILES = "100", QUESTIONS = "10", RUNS = "5" } = process.env;
const TSC = process.env.TSC ?? fileURLToPath(new URL("../end2end/node_modules/.bin/tsc", import.meta.url));
const IMPORT = 'import { defineFlow } from "@viglet/turing-flow-dsl";';

const topics = (flow: number): string[] => Array.from({ length: Number(QUESTIONS) }, (_, n) => `topic_${flow}_${n}`);

function literal(flow: number): string {
  const ids = ["start", ...topics(flow), "end"];
  const question = (id: string): string => `    {
      id: "${id}",
      type: "aiQuestion",
      aiInstruction: "Ask the visitor about ${id}, in one warm sentence.",
      outputVariable: "${id}",
      inlineOptions: ["Yes", "No", "Later"],
    },`;
  return `${IMPORT}

export default defineFlow({
  name: "Survey ${flow}",
  triggerMode: "ONCE",
  nodes: [
    { id: "start", type: "start" },
${topics(flow).map(question).join("\n")}
    { id: "end", type: "end" },
  ],
  edges: [
${ids.slice(1).map((id, n) => `    { source: "${ids[n]}", target: "${id}" },`).join("\n")}
  ],
});
`;
}

const HELPERS = `export const ask = (id: string) => ({
  id,
  type: "aiQuestion" as const,
  aiInstruction: \`Ask the visitor about \${id}, in one warm sentence.\`,
  outputVariable: id,
  inlineOptions: ["Yes", "No", "Later"],
});
export const chain = (ids: string[]) => ids.slice(1).map((target, n) => ({ source: ids[n], target }));
`;

const computed = (flow: number): string => `${IMPORT}
import { ask, chain } from "./helpers.js";

const topics: string[] = ${JSON.stringify(topics(flow))};

export default defineFlow({
  name: "Survey ${flow}",
  triggerMode: "ONCE",
  nodes: [{ id: "start", type: "start" }, ...topics.map(ask), { id: "end", type: "end" }],
  edges: chain(["start", ...topics, "end"]),
});
`;

function run(cwd: string, program: string, ...words: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd, encoding: "utf8" });
  expect(status, `${error ?? stdout + stderr}`).toBe(0);
  return stdout;
}

/** The median time from start to exit, each run into an empty folder. A first run warms the caches. */
function measure(cwd: string, program: string, ...words: string[]): number {
  const times = Array.from({ length: Number(RUNS) + 1 }, () => {
    rmSync(join(cwd, "dist"), { recursive: true, force: true });
    const start = performance.now();
    run(cwd, program, ...words);
    const spent = performance.now() - start;
    expect(readdirSync(join(cwd, "dist")).filter((name) => name.startsWith("survey"))).toHaveLength(Number(FILES));
    return spent;
  }).slice(1);
  return times.toSorted((a, b) => a - b)[times.length >> 1];
}

test("build against tsc", () => {
  const row = ([kind, write]: [string, (flow: number) => string]): object => {
    const project = test.info().outputPath(kind);
    const save = (name: string, text: string): void => {
      mkdirSync(dirname(join(project, name)), { recursive: true });
      writeFileSync(join(project, name), text);
    };
    // With no DOM library and no check of declarations, which is tsc at its quickest.
    const compilerOptions = { strict: true, module: "nodenext", lib: ["es2023"], types: [], skipLibCheck: true, rootDir: "flows", outDir: "dist" };
    save("package.json", '{ "type": "module" }');
    save("tsconfig.json", JSON.stringify({ compilerOptions, include: ["flows"] }));
    save("flows/turing-flow-dsl.d.ts", run(project, BINARY, "schema", "turing-ts"));
    save("flows/helpers.ts", HELPERS);
    for (let flow = 0; flow < Number(FILES); flow++) save(`flows/survey-${flow}.flow.ts`, write(flow));
    const [ours, theirs] = [measure(project, BINARY, "build", "flows"), measure(project, TSC)];
    const figures = { "turnwise, ms": ours, "tsc, ms": theirs, "times as fast": theirs / ours };
    const rounded = Object.entries(figures).map(([name, figure]) => [name, Math.round(figure * 10) / 10]);
    return { kind, files: Number(FILES), tsc: run(project, TSC, "--version").trim(), ...Object.fromEntries(rounded) };
  };
  console.table(Object.entries({ literal, computed }).map(row));
});

// Times `turnwise build` against `tsc` alone on the same files.
import { fileURLToPath } from "node:url";
import { expect, test } from "../end2end/support/index.ts";
import { BINARY } from "../end2end/support/server.ts";
import { Folder, mustExit, steadyCost } from "./support/command.ts";
import { type Row, report } from "./support/figures.ts";

const [FILES, QUESTIONS] = [100, 10];
/** The native compiler, and the last one in JavaScript. */
const COMPILERS = ["../end2end", "peers"].map((folder) => fileURLToPath(new URL(`${folder}/node_modules/.bin/tsc`, import.meta.url)));
const IMPORT = 'import { defineFlow } from "@viglet/turing-flow-dsl";';

const topics = (flow: number): string[] => Array.from({ length: QUESTIONS }, (_, n) => `topic_${flow}_${n}`);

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

/** The time from start to exit, each run into an empty folder. */
function measure(project: Folder, ...words: string[]): number {
  const { clock } = steadyCost(() => {
    const ran = project.run(words);
    mustExit(ran, 0);
    expect(project.take("dist").filter((text) => text.includes("Survey "))).toHaveLength(FILES);
    return ran.cost;
  });
  return clock;
}

for (const [kind, write] of Object.entries({ Literals: literal, Computed: computed })) {
  test(kind, async () => {
    const project = new Folder(test.info().outputPath("project"));
    // With no DOM library and no check of declarations, which is tsc at its quickest.
    const compilerOptions = { strict: true, module: "nodenext", lib: ["es2023"], types: [], skipLibCheck: true, rootDir: "flows", outDir: "dist" };
    project.write("package.json", '{ "type": "module" }');
    project.write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["flows"] }));
    project.write("flows/turing-flow-dsl.d.ts", project.run([BINARY, "schema", "turing-ts"]).stdout);
    project.write("flows/helpers.ts", HELPERS);
    for (let flow = 0; flow < FILES; flow++) project.write(`flows/survey-${flow}.flow.ts`, write(flow));
    const ours = measure(project, BINARY, "build", "flows");
    const against = (compiler: string): Row => {
      const [version, theirs] = [project.run([compiler, "--version"]).stdout.trim(), measure(project, compiler)];
      return { Flows: kind, tsc: version, "Turnwise, ms": ours, "tsc, ms": theirs, "Times as fast": theirs / ours };
    };
    await report(`Building ${FILES} flows`, COMPILERS.map(against));
  });
}

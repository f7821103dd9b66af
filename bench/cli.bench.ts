// Times the command line against upstream's and on large flows. It judges nothing: see docs/performance.md.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "../end2end/support/index.ts";
import { BINARY } from "../end2end/support/server.ts";
import { writers } from "./generated.ts";

const { FLOW, SUPERDIALOG, TURNWISE_CORPUS, SIZES = "1000,10000,50000", RUNS = "5", SEED = "1" } = process.env;

// Without these, upstream's time would include downloading a price list.
const env = { ...process.env, LITELLM_LOCAL_MODEL_COST_MAP: "True", LITELLM_MODE: "PRODUCTION" };

interface Measured {
  ms: number;
  megabytes: number;
  output: string;
}

const rounded = (figure: number): number => Math.round(figure * 10) / 10;

/** The median time from start to exit. A first run warms the caches, and GNU time takes its peak memory. */
function measure(program: string, ...words: string[]): Measured {
  const memory = test.info().outputPath("memory");
  const first = spawnSync("time", ["-q", "-f", "%M", "-o", memory, program, ...words], { env, encoding: "utf8", maxBuffer: Infinity });
  expect(first.stdout, `${program} printed nothing: ${first.error ?? first.stderr}`).toBeTruthy();
  const times = Array.from({ length: Number(RUNS) }, () => {
    const start = performance.now();
    const { status } = spawnSync(program, words, { env, stdio: "ignore" });
    const spent = performance.now() - start;
    expect(status).toBe(first.status);
    return spent;
  });
  const ms = times.toSorted((a, b) => a - b)[times.length >> 1];
  return { ms, megabytes: Number(readFileSync(memory, "utf8")) / 1024, output: first.stdout };
}

test.describe.configure({ timeout: 1_200_000 });

test("lint and draw against superdialog", () => {
  const flow = FLOW ?? (TURNWISE_CORPUS && join(TURNWISE_CORPUS, "superdialog", "golf_booking.json"));
  if (!flow || !SUPERDIALOG) return test.skip(true, "set SUPERDIALOG to upstream's command, and FLOW or TURNWISE_CORPUS");
  const row = (command: string): [string, object] => {
    const [ours, theirs] = [measure(BINARY, command, resolve(flow)), measure(SUPERDIALOG, "flow", command, resolve(flow))];
    const figures = {
      "turnwise, ms": rounded(ours.ms),
      "superdialog, ms": rounded(theirs.ms),
      "times as fast": rounded(theirs.ms / ours.ms),
      "turnwise, MB": rounded(ours.megabytes),
      "superdialog, MB": rounded(theirs.megabytes),
    };
    return [command, figures];
  };
  console.table(Object.fromEntries(["lint", "draw"].map(row)));
});

for (const [format, write] of Object.entries(writers)) {
  test(`lint on large ${format} flows`, () => {
    const row = (nodes: number, isFaulty: boolean): object => {
      const [file, text] = [test.info().outputPath("flow"), write(nodes, Number(SEED), isFaulty)];
      writeFileSync(file, text);
      const { ms, megabytes, output } = measure(BINARY, "lint", "--no-config", file);
      // A file that is refused, or that the rules give up on, would be timed to no purpose.
      expect(output.includes("error[unknown-target]"), output.slice(0, 2000)).toBe(isFaulty);
      expect(output.includes("error["), output.slice(0, 2000)).toBe(isFaulty);
      const found = output.trimEnd().split("\n").at(-1)!.split(" in ")[0];
      const cost = { ms: rounded(ms), "µs a node": rounded((ms * 1000) / nodes), "peak MB": rounded(megabytes) };
      return { nodes, "file MB": rounded(text.length / 2 ** 20), ...cost, found };
    };
    console.table([false, true].flatMap((isFaulty) => SIZES.split(",").map((size) => row(Number(size), isFaulty))));
  });
}

for (const [format, write] of Object.entries(writers)) {
  test(`diff on large ${format} flows`, () => {
    const row = (nodes: number, [what, other]: [string, (old: string) => string]): object => {
      const [files, old] = [["old", "new"].map((name) => test.info().outputPath(name)), write(nodes, Number(SEED), false)];
      writeFileSync(files[0], old);
      writeFileSync(files[1], other(old));
      const { ms, megabytes, output } = measure(BINARY, "diff", ...files);
      const found = output.trimEnd().split("\n").at(-1)!;
      expect(found).toMatch(/^[\d,]+ changes?/);
      return { nodes, what, ms: rounded(ms), "µs a node": rounded((ms * 1000) / nodes), "peak MB": rounded(megabytes), found };
    };
    const reworded = (old: string, every: number): string => {
      let count = 0;
      return old.replaceAll("They said", (words) => (count++ % every ? words : "They told us"));
    };
    const edits: [string, (old: string) => string][] = [
      ["a rename, and 1% reworded", (old) => reworded(old, 100).replaceAll(/\bstep_5\b/g, "renamed")],
      ["all reworded", (old) => reworded(old, 1)],
    ];
    console.table(edits.flatMap((edit) => SIZES.split(",").map((size) => row(Number(size), edit))));
  });
}

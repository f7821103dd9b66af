// Times `turnwise merge` on large flows. It judges nothing: see docs/performance.md.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "../end2end/support/index.ts";
import { BINARY } from "../end2end/support/server.ts";
import { writers } from "./generated.ts";

const { SIZES = "1000,10000,50000", RUNS = "5", SEED = "1" } = process.env;

/** Puts `word` into every hundredth prompt that quotes an answer, from the `first`. */
function reworded(text: string, first: number, word: string): string {
  let count = 0;
  return text.replaceAll("They said", (found) => (count++ % 100 === first ? `They ${word} said` : found));
}

for (const [format, write] of Object.entries(writers)) {
  test(`merge on large ${format} flows`, () => {
    test.setTimeout(1_200_000);
    const row = (nodes: number, clashes: boolean): object => {
      const base = write(nodes, Number(SEED), false);
      const ours = reworded(base, 0, "gladly");
      const theirs = reworded(base, clashes ? 0 : 50, "sadly").replaceAll(/\bstep_4\b/g, "renamed_4");
      const files = ["base", "ours", "theirs"].map((name) => test.info().outputPath(name));
      const times = Array.from({ length: Number(RUNS) }, () => {
        [base, ours, theirs].forEach((text, side) => writeFileSync(files[side], text));
        const start = performance.now();
        const { status } = spawnSync(BINARY, ["merge", ...files], { stdio: "ignore" });
        const spent = performance.now() - start;
        expect(status).toBe(clashes ? 1 : 0);
        return spent;
      });
      const merged = readFileSync(files[1], "utf8");
      expect(["gladly", "sadly", "renamed_4"].filter((word) => !merged.includes(word))).toEqual([]);
      const ms = Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]);
      return { nodes, conflicts: merged.match(/^<{7}/gm)?.length ?? 0, ms, "µs a node": Math.round((ms * 1000) / nodes) };
    };
    console.table([false, true].flatMap((clashes) => SIZES.split(",").map((size) => row(Number(size), clashes))));
  });
}

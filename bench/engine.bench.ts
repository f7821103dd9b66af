// Runs flow-core's own benchmarks against the `superdialog` package, and takes in their tables.
import { execFileSync } from "node:child_process";
import { expect, test } from "../end2end/support/index.ts";
import { report } from "./support/figures.ts";

const BENCHMARKS = { turn: "A turn of a conversation", compile: "Compiling a playbook" };

for (const [name, title] of Object.entries(BENCHMARKS)) {
  test(title, async () => {
    const printed = execFileSync("cargo", ["bench", "--quiet", "--locked", "--package", "flow-core", "--bench", name], { encoding: "utf8" });
    const [columns, ...rows] = printed.trimEnd().split("\n").map((line) => line.trim().split(/ +(?!\()/));
    expect(rows.map(([flow]) => flow)).toContain("golf_booking.json");
    await report(title, rows.map((cells) => Object.fromEntries(cells.map((cell, index) => [columns[index], cell]))));
  });
}

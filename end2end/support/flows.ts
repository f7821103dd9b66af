import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export interface FlowFile {
  name: string;
  text: string;
}

function flowsIn(folder: string): FlowFile[] {
  return readdirSync(folder)
    .filter((name) => ![".md", ".playbook.json", ".tests.yaml"].some((ending) => name.endsWith(ending)))
    .map((name) => ({ name, text: readFileSync(join(folder, name), "utf8") }));
}

export const gallery: FlowFile[] = flowsIn(fileURLToPath(new URL("../../assets/templates", import.meta.url)));

/** One of the gallery in each format. */
export const templates: FlowFile[] = gallery.filter(({ name }) => /^(bike|parcel|returns)/.test(name));

const root = process.env.TURNWISE_CORPUS;
if (!root && !process.env.TEST_WORKER_INDEX) console.log("skipped: the tests on the corpus, as TURNWISE_CORPUS is not set");

/** Real flows by other people. Empty without `TURNWISE_CORPUS`. */
export const corpus: FlowFile[] = root ? ["turing", "superdialog", "vfdl"].flatMap((format) => flowsIn(join(root, format))) : [];

/** The lines of `after` that differ from those of `before`, which must have as many. */
export function changedLines(before: string, after: string): string[] {
  const [old, now] = [before.split("\n"), after.split("\n")];
  if (old.length !== now.length) throw new Error(`the file went from ${old.length} lines to ${now.length}:\n${after}`);
  return now.filter((line, index) => line !== old[index]);
}

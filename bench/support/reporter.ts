// Gathers the figures, saves them after each benchmark, and prints them at the end.
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import type { Row, Sample, Table } from "./figures.ts";
import { tablesOf } from "./ladders.ts";
import { SEED, provided } from "./settings.ts";

function cell(value: Row[string] = ""): string {
  if (typeof value === "string") return value.replaceAll("|", "\\|");
  return value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 });
}

function markdown({ title, rows }: Table): string {
  const widest = rows.toSorted((a, b) => Object.keys(b).length - Object.keys(a).length);
  const columns = [...new Set(widest.flatMap(Object.keys))].filter((column) => rows.some((row) => cell(row[column])));
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => cell(row[column])))];
  return rows.length ? `## ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("")}\n` : "";
}

export default class Reporter {
  private readonly folder = provided("RESULTS");
  private readonly machine = `${cpus().length} processors, ${cpus()[0].model}`;
  private readonly samples: Sample[] = [];
  private readonly tables: Table[] = [];
  private summary = "";

  onTestEnd(_test: unknown, { attachments }: { attachments: { name: string; body?: Buffer }[] }): void {
    for (const { name, body } of attachments) {
      if (name === "sample") this.samples.push(JSON.parse(String(body)));
      if (name === "table") this.add(JSON.parse(String(body)));
    }
    const { machine, samples, tables } = this;
    const { summary, details } = tablesOf(samples);
    this.summary = `# Seed ${SEED}, on ${machine}\n\n${[...summary, ...tables].map(markdown).join("")}`;
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(join(this.folder, "figures.md"), this.summary + details.map(markdown).join(""));
    writeFileSync(join(this.folder, "figures.json"), JSON.stringify({ seed: SEED, machine, tables: [...summary, ...tables, ...details], samples }));
  }

  onEnd(): void {
    if (this.summary) console.log(`\n${this.summary}Every row is in ${join(this.folder, "figures.md")}, and in figures.json beside it.`);
  }

  /** Tables of one title are joined. */
  private add(table: Table): void {
    const same = this.tables.find(({ title }) => title === table.title);
    if (same) same.rows.push(...table.rows);
    else this.tables.push(table);
  }
}

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { type FlowFile, templates } from "./flows.ts";
import { flowSet } from "./screens.ts";
import { BINARY } from "./server.ts";

const SLIPS: [string | RegExp, string][] = [
  ['"target": "ask-reason"', '"target": "elsewhere"'],
  ['"target": "write-note"', '"target": "write-noet"'],
  ["exchange {{item}}", "exchange {{email}} ‘今’"],
  ['"method": "GET"', '"method": "get"'],
  ['"target_node_id": "held"', '"target_node_id": "elsewhere"'],
  ["parcel is safe", "parcel for {{delivery_day}} ‘今’ is safe"],
  ['"is_fallback"', '"is_falback"'],
  ['version: "1.0.0"', "version: 1"],
  ["call_out: take_address", "call_out: elsewhere"],
  ["we can help with {problem}", "we can help on {day} ‘今’"],
  [/"target_node_id": "ask"/g, '"target_node_id": "elsewhere"'],
];

/** Each template and a set of two flows, with several faults in it, as saved on Windows. */
export const faulty: FlowFile[] = [...templates, flowSet("first", "second")].map(({ name, text }) => ({
  name: `faulty [1] ${name}`,
  text: SLIPS.reduce((text, [right, wrong]) => text.replace(right, wrong), text).replaceAll("\n", "\r\n"),
}));

/** Writes `files` into the test's own folder, runs `turnwise lint` there, and gives what it prints. */
export function lint(files: FlowFile[], flags: string[], input?: string): string {
  const cwd = test.info().outputPath("flows");
  mkdirSync(cwd, { recursive: true });
  for (const { name, text } of files) writeFileSync(join(cwd, name), text);
  return spawnSync(BINARY, ["lint", ...flags], { cwd, input, encoding: "utf8", maxBuffer: Infinity }).stdout;
}

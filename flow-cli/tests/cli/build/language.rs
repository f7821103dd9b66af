//! TypeScript as people write it.

use super::*;

#[test]
fn types_enums_helpers_and_each_kind_of_import_work() {
    let main = r#"import { defineFlow, transpileFlow, FlowSpecError, FlowSpec } from "@viglet/turing-flow-dsl";
import { ask, Step, Rule } from "../lib";
import { chain } from "../lib/chain";
import words from "../lib/words.json" with { type: "json" };
const { suffix } = await import("../lib/plain.mjs");

namespace Names { export const flow = `Enquête ${suffix}` as const; }
class Counter { constructor(private count: number) {} next(): number { return ++this.count; } }
const [counter, steps]: [Counter, Step[]] = [new Counter(0), []];
for (const topic of words.topics) steps.push(ask(`${topic}-${counter.next()}`, Rule.Email));
const nodes = [{ id: "in", type: "start" }, ...steps, { id: "out", type: "end", label: undefined }];

let caught = false;
try { transpileFlow({ name: "None", nodes: [], edges: [] }); } catch (error) { caught = error instanceof FlowSpecError; }
console.log("steps:", steps.length, { caught }, "\u001b[2J");
export default defineFlow({ name: Names.flow, nodes, edges: chain(nodes)! } satisfies FlowSpec);
"#;
    let steps = r#"export interface Step { id: string }
export enum Rule { Email = "email" }
export const ask = <T extends string>(id: T, validationRule: Rule) =>
  ({ id, type: "aiQuestion", aiInstruction: `Ask about ${id}.`, validationRule });"#;
    let chain = "export const chain = (all: { id: string }[]) => all.slice(1).map((to, n) => ({ source: all[n].id, target: to.id }));";
    let types = r#"export { FlowSpec } from "@viglet/turing-flow-dsl";
import { FlowNode } from "@viglet/turing-flow-dsl";
export { FlowNode };"#;
    let folder = Folder::with(&[
        ("flows/survey.flow.ts", &format!("\u{feff}{}", main.replace('\n', "\r\n"))),
        ("lib/index.ts", &format!("export {{ ask, Step, Rule }} from './steps.js';\n{types}")),
        ("lib/steps.ts", steps),
        ("lib/steps.js", "throw new Error('stale');"),
        ("lib/chain.ts", chain),
        ("lib/words.json", "\u{feff}{ \"topics\": [\"food\", \"service\"] }"),
        ("lib/plain.mjs", "export const suffix = '調査';"),
    ]);
    let ran = folder.run("build flows");
    assert_eq!((ran.code, &*ran.err), (0, "steps: 2 {\"caught\":true} \\u{1b}[2J\n"));
    let flow = wire(&folder, "survey");
    assert_eq!(flow["name"], "Enquête 調査");
    assert_eq!(flow["graph"]["nodes"][2]["data"]["aiInstruction"], "Ask about service-2.");
    assert_eq!(flow["graph"]["nodes"][2]["data"]["validationRule"], "email");
    assert_eq!(flow["graph"]["edges"][2]["target"], "out");
}

#[test]
fn no_flow_sees_what_another_did() {
    let flow = named("import { next } from './count.js';", "next() + (globalThis.seen = (globalThis.seen ?? 0) + 1)");
    let names: Vec<String> = (0..12).map(|number| format!("flows/{number}.flow.ts")).collect();
    let mut files: Vec<(&str, &str)> = names.iter().map(|name| (&**name, &*flow)).collect();
    files.push(("flows/count.ts", "let count = 0; export const next = () => ++count;"));
    let folder = built(&files);
    assert!((0..12).all(|number| wire(&folder, &number.to_string())["name"] == "2"));
}

#[test]
fn no_flow_runs_the_work_that_another_left() {
    let leaves = "let later = Promise.resolve(); for (let n = 0; n < 9; n++) later = later.then(() => {});
        later.then(() => { for (;;); });";
    let flows = [named(leaves, "'A' + 1"), named("for (let n = 0; n < 30; n++) await null;", "'B' + 1")];
    let names: Vec<String> = (0..12).map(|number| format!("flows/{number:02}.flow.ts")).collect();
    let folder = built(&Vec::from_iter(names.iter().map(String::as_str).zip(flows.iter().map(String::as_str).cycle())));
    assert_eq!(wire(&folder, "11")["name"], "B1");
}

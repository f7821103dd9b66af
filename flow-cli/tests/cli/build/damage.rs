//! Modules that are damaged at random, for what we add to the compiler: imports, instruments and the places of faults.

use super::*;
use fastrand::Rng;

const MODULE: &str = r#"import { defineFlow, FlowSpec } from "@viglet/turing-flow-dsl";
import { ask, Step, Rule } from "../steps";
import words from "../words.json" with { type: "json" };
export { Step };
const check = (id: string) => { if (!id) throw { why: "none" }; return id; };
const steps: Step[] = words.map((word, n) => ({ ...ask(check(word)), ["label"]: `É ${n}`, validationRule: Rule.Email }));
const [first, { id = "x" } = first] = [...steps, { get id() { return "y"; }, 1: -2 }];
const nodes = [{ id: "in", type: "start" }, ...steps, { "id": 'out', type: "end", label: id }];
const edges = nodes.slice(1).map((to, n) => ({ source: nodes[n].id, target: to.id }));
export default defineFlow({ name: "Tea" as const, nodes, edges } satisfies FlowSpec);
"#;

const STEPS: &str = r#"export interface Step { id: string }
export enum Rule { Email = "email" }
export const ask = (id: string) => ({ id, type: "aiQuestion", aiInstruction: `Ask about ${id}.` });"#;

const ODD: [&str; 12] =
    ["", "😀", "\r", "\u{2028}", "\u{feff}", "\"\\ud800\"", "null", "[,]", "__proto__", "await ", "throw ", "#1:2:3"];

/// Each of these is a process, if the module fails.
const AT_ONCE: u64 = 100;

fn damaged(random: &mut Rng) -> String {
    let tokens =
        MODULE.as_bytes().chunk_by(|a, b| !a.is_ascii_punctuation() && !b.is_ascii_punctuation() && *b != b' ');
    let mut tokens: Vec<&str> = tokens.map(|token| str::from_utf8(token).unwrap()).collect();
    for _ in 0..random.u8(1..3) {
        let (at, other) = (random.usize(..tokens.len()), random.usize(..tokens.len()));
        tokens[at] = if random.bool() { tokens[other] } else { random.choice(ODD).unwrap() };
    }
    tokens.concat()
}

#[test]
fn a_damaged_module_is_checked_or_refused_at_a_real_line() {
    let rounds = std::env::var("TURNWISE_DAMAGE_ROUNDS").map_or(AT_ONCE, |rounds| rounds.parse().unwrap());
    for first in (0..rounds).step_by(AT_ONCE as usize) {
        let folder = Folder::with(&[("flows/whole.flow.ts", MODULE), ("steps.ts", STEPS), ("words.json", r#"["a"]"#)]);
        for seed in first..first + AT_ONCE {
            std::fs::write(folder.path(&format!("flows/{seed}.flow.ts")), damaged(&mut Rng::with_seed(seed))).unwrap();
        }
        let ran = folder.run("lint flows --format json");
        assert_eq!(ran.code, 1, "{}", ran.err);
        for found in ran.json().as_array().unwrap() {
            let text = folder.read(found["file"].as_str().unwrap());
            let is_placed = (1..=text.split(['\n', '\r']).count() as u64).contains(&found["line"].as_u64().unwrap());
            let is_whole = found["file"] == "flows/whole.flow.ts";
            assert!(is_placed && found["code"] != "module-limit", "{found}\n{text}");
            assert!(!is_whole || found["severity"] != "error", "{found}");
        }
    }
}

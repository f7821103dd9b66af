//! Seeded flows with awkward names, loops and faults.

use super::*;
use fastrand::Rng;
use serde_json::json;

const NAMES: &[&str] = &["a", "a b", "a_b", "if", "7", "नाम", "env", "on", "state", "é😀", "__end__", "start"];
const WORDS: &[&str] =
    &["Tea", "no", "", "{{a}} {", "{a b} {{", "{% x %}{#", "it's \\ \"so\"\n", "é😀", "{\"k\": \"{{a}}\"}"];

fn pick(random: &mut Rng, items: &[&str]) -> String {
    items[random.usize(..items.len())].into()
}

pub fn turing(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let kinds = "aiQuestion aiQuestion formCapture condition condition switch slot writeSlot persona functionCall webhook \
                 scheduleAgent humanApproval suspend subFlow subFlowSwitch planningStep iteratePlan end end novel";
    let tests = ["a == 'it''s'", "they are keen", "['a b'] == null || !a", "new Integer(a) > 2", "a.contains('x')", ""];
    let flow = |number: usize| {
        let node = |id: &&str| {
            json!({
                "id": id, "type": if *id == "start" { "start".into() } else { pick(random, &Vec::from_iter(kinds.split(' '))) },
                "outputVariable": pick(random, NAMES), "slotName": pick(random, NAMES), "switchVariable": pick(random, NAMES),
                "slotValue": pick(random, WORDS), "slotOperation": pick(random, &["SET", "DELETE"]),
                "aiInstruction": pick(random, WORDS), "conditionExpression": pick(random, &tests),
                "inlineOptions": [pick(random, WORDS)], "overrideExistingValue": random.bool(),
                "continueOnFailure": random.bool(), "subFlowId": pick(random, &["f0", "f1", "f2"]),
                "functionName": pick(random, NAMES), "routineId": pick(random, NAMES), "personaId": pick(random, &["p", "q"]),
                "switchOptions": [{ "id": "yes", "label": pick(random, WORDS), "subFlowId": "f1" }],
                "formFields": [{ "name": pick(random, NAMES), "options": [pick(random, WORDS)] }],
            })
        };
        let nodes: Json = NAMES.iter().map(node).collect();
        let edge = |index: usize| {
            let handle = pick(random, &["", "", "yes", "no", "failure", "timeout"]);
            json!({ "source": NAMES[index % NAMES.len()], "target": pick(random, NAMES), "sourceHandle": handle })
        };
        let edges: Json = (0..34).map(edge).collect();
        let personas = json!([{ "id": "p", "name": "P", "systemInstruction": pick(random, WORDS) }]);
        json!({ "id": format!("f{number}"), "name": pick(random, NAMES), "nodes": nodes, "edges": edges, "personas": personas })
    };
    (0..2).map(flow).collect::<Json>().to_string()
}

pub fn vfdl(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let state = |id: &&str| {
        let (one, other) = (pick(random, NAMES), pick(random, NAMES));
        let kind = pick(random, &["string", "number", "boolean", "array"]);
        let parameters =
            json!({ pick(random, NAMES): { "type": kind, "required": random.bool(), "enum": [pick(random, WORDS)] } });
        let mut state = json!({
            "agent": { "prompt": pick(random, WORDS), "tools": [one, other] },
            "tools": { &one: { "description": pick(random, WORDS), "parameters": parameters } },
            "transitions": { "on_tool_call": { pick(random, &[&one, &other]): pick(random, NAMES) } },
        });
        match random.u8(..6) {
            0 => state = json!({ "agent": { "prompt": pick(random, WORDS) }, "transitions": {} }),
            1 => {
                state["confirmation_gate"] =
                    json!({ "variables": [pick(random, NAMES)], "on_confirm": pick(random, NAMES) })
            }
            2 => {
                state["ui"] = json!({ "artifact_type": "form", "fields": [{ "id": pick(random, NAMES) }] });
                state["transitions"]["on_ui_event"] = json!({ "form_submit": pick(random, NAMES) });
            }
            3 => {
                let set = json!({ pick(random, NAMES): pick(random, WORDS) });
                state["transitions"]["on_action"] = json!({ "back": { "target": pick(random, NAMES), "set": set } });
            }
            _ => {}
        }
        (id.to_string(), state)
    };
    let states: Json = NAMES.iter().filter(|id| **id != "__end__").map(state).collect();
    json!({ "id": pick(random, NAMES), "initial_state": "a", "states": states }).to_string()
}

#[test]
fn random_flows_convert_with_no_error_and_so_do_the_results() {
    let mut faults = Vec::new();
    for seed in 0..60 {
        for text in [turing(seed), vfdl(seed), crate::superdialog::tangles::tangle(seed)] {
            for case in others(&format!("seed {seed}"), &text) {
                let again = if seed % 4 == 0 { others(&case.name, case.text()) } else { Vec::new() };
                for case in again.iter().chain([&case]) {
                    let from = case.source.dialect().id();
                    faults.extend(
                        case.found(Severity::Error).iter().map(|fault| format!("{from} {}: {fault}", case.name)),
                    );
                }
            }
        }
    }
    assert_eq!(faults[..faults.len().min(20)], [""; 0]);
}

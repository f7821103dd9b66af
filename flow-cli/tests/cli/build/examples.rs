//! The constructs that Turing's documentation shows.

use super::*;
use serde_json::json;
use std::path::Path;

pub const BOOKING: &str = r#"// A table for tonight.
import { defineFlow } from "@viglet/turing-flow-dsl";

export default defineFlow({
  name: "Table booking",
  description: " Takes a booking. ",
  triggerMode: "ONCE", // or ALWAYS
  triggerLanguage: "EN",
  guardrailMethod: "LLM_JUDGE",
  slots: [{ name: "guest", description: "Who is coming", type: "STRING" }],
  personas: [{ id: "host", name: "Host", systemInstruction: "Be brief.", tone: "CASUAL", verbosity: 2 }],
  nodes: [
    { id: "in", type: "start" },
    { id: "voice", type: "persona", personaId: "host" },
    {
      id: "phone",
      type: "aiQuestion",
      aiInstruction: "Ask {{guest}} for a number.",
      outputVariable: "phone",
      validationRule: "phone",
      inlineOptions: ["No phone"],
    },
    { id: "out", type: "end" },
  ],
  edges: [
    { source: "in", target: "voice" },
    { source: "voice", target: "phone" },
    { source: "phone", target: "out" },
  ],
});
"#;

fn bundle() -> String {
    format!(
        r#"{IMPORT}
export const flows = defineBundle([
  defineFlow({{
    id: "desk", name: "Front desk",
    nodes: [
      {{ id: "in", type: "start" }},
      {{ id: "pick", type: "subFlowSwitch", switchVariable: "need",
        switchOptions: [{{ id: "food", label: "Food", subFlowId: "kitchen" }}] }},
      {{ id: "out", type: "end" }},
    ],
    edges: [{{ source: "in", target: "pick" }}, {{ source: "pick", target: "out", sourceHandle: "food" }}],
  }}),
  defineFlow({{ id: "kitchen", name: "Kitchen", {EMPTY} }}),
]);
"#
    )
}

#[test]
fn a_flow_and_a_bundle_build_alike_from_literals_and_through_the_transpilers() {
    let one = format!("{IMPORT}\nimport spec from './booking.flow.js';\nexport const flow = transpileFlow(spec);");
    let all = format!("{IMPORT}\nimport {{ flows }} from './desk.flow.js';\nexport default transpileBundle(flows);");
    let folder = built(&[
        ("flows/booking.flow.ts", BOOKING),
        ("flows/desk.flow.ts", &bundle()),
        ("flows/one.flow.mjs", &one),
        ("flows/all.flow.js", &all),
    ]);
    let (booking, desk) = (wire(&folder, "booking"), wire(&folder, "desk"));
    assert_eq!(booking["description"], "Takes a booking.");
    assert_eq!(booking["slots"][1], json!({ "name": "phone" }));
    let end = json!({ "id": "out", "type": "end", "position": { "x": 0, "y": 360 }, "data": { "label": "END", "type": "end" } });
    assert_eq!(booking["graph"]["nodes"][3], end);
    assert_eq!(desk[0]["graph"]["nodes"][1]["data"]["switchOptions"][0]["subFlowName"], "Kitchen");
    assert_eq!(desk[1]["id"], "kitchen");
    assert_eq!(folder.read("dist/one.chat-flow.json"), folder.read("dist/booking.chat-flow.json"));
    assert_eq!(folder.read("dist/all.chat-flow.json"), folder.read("dist/desk.chat-flow.json"));
}

#[test]
fn a_bundle_is_checked_as_one() {
    let cases = [
        (bundle().replace("subFlowId: \"kitchen", "subFlowId: \"kitchin"), "did you mean `kitchen`?", 8),
        (bundle().replace("id: \"desk\"", "id: \"kitchen\""), "already has the id", 13),
    ];
    all_fail(&cases, &[]);
}

#[test]
fn upstreams_own_examples_build_and_its_own_output_is_kept_to_the_byte() {
    let Some(corpus) = std::env::var_os("TURNWISE_CORPUS") else {
        return eprintln!("skipped: TURNWISE_CORPUS is not set");
    };
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let pages = std::fs::read_dir(Path::new(&corpus).join("../seeds")).unwrap().map(|page| read(&page.unwrap().path()));
    let page = pages.into_iter().find(|page| page.contains("defineBundle(")).unwrap();
    let example = |first: &str, last: &str| {
        let rest = &page[page.find(first).unwrap()..];
        &rest[..rest.find(last).unwrap() + last.len()]
    };
    let lead = example("// flows/lead-capture.flow.ts", "\n});");
    let script = example("import { transpileFlow", "transpileFlow(flow);").replace("./flows/", "./");
    let bundle = example("import { defineFlow, defineBundle", "\n]);");
    let voiced = format!("export default {{ name: 'Voiced', {}\n{EMPTY} }};", example("\nslots: [{", "\n}],"));
    let golden = read(&Path::new(&corpus).join("turing/chaotic-chatflow.chat-flow.json"));
    let folder = built(&[
        ("flows/lead-capture.flow.ts", lead),
        ("flows/script.flow.ts", &(script + "\nexport default wire;")),
        ("flows/bundle.flow.ts", &bundle.replace("nodes: [/* … */], edges: [/* … */]", EMPTY)),
        ("flows/voiced.flow.ts", &voiced),
        ("flows/golden.flow.json", &golden),
    ]);
    assert_eq!(wire(&folder, "lead-capture")["graph"]["nodes"].as_array().unwrap().len(), 5);
    assert_eq!(wire(&folder, "script"), wire(&folder, "lead-capture"));
    assert_eq!(wire(&folder, "bundle")[2]["name"], "Support");
    assert_eq!(wire(&folder, "voiced")["personas"][0]["verbosity"], 3);
    assert_eq!(folder.read("dist/golden.chat-flow.json"), golden);
    all_fail(&[(lead.replacen("\"ONCE\"", "\"ONCEE\"", 1), "did you mean `ONCE`?", 7)], &[]);

    let spec = folder.run("convert flows/golden.flow.json --to turing-spec").out;
    let again = built(&[("flows/golden.flow.ts", &format!("export default Object.freeze({spec});"))]);
    assert_eq!(again.read("dist/golden.chat-flow.json"), golden);
}

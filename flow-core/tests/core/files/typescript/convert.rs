use super::{AWKWARD, value};
use crate::support::corpus;
use flow_core::Document;
use serde_json::{Value as Json, json};

/// The text and the notes.
fn converted(text: &str, to: &str) -> (String, String) {
    let mut converted = Document::open(text).unwrap().convert("tea.chat-flow.json", to, None).unwrap();
    (converted.files.remove(0).text, converted.notes.join("\n"))
}

#[test]
fn a_flow_becomes_a_clean_module_and_the_report_says_what_the_dsl_lacks() {
    let prompt = "Greet the visitor by `${name}`, warmly.\nAsk what they would like.";
    let flow = json!({ "name": "The \"Tea\" room", "captureMode": "CAPTURE_THEN_GATE", "owner": "x", "graph": {
        "nodes": [
            { "id": "start", "type": "start", "data": { "label": "START" } },
            { "id": "ask", "type": "formCapture", "data": { "aiInstruction": prompt, "inlineOptions": ["a", "b"], "slotName": "x" } },
            { "id": "tell", "type": "webhook", "data": { "functionName": "till" } },
        ],
        "edges": [{ "id": "e1", "source": "start", "target": "ask", "label": null }],
    }});
    let expected = r#"import { defineFlow } from "@viglet/turing-flow-dsl";

export default defineFlow({
  name: 'The "Tea" room',
  captureMode: "CAPTURE_THEN_GATE",
  nodes: [
    { id: "start", type: "start" },
    {
      id: "ask",
      type: "formCapture",
      aiInstruction: `Greet the visitor by \`\${name}\`, warmly.
Ask what they would like.`,
      inlineOptions: ["a", "b"],
    },
    { id: "tell", type: "webhook", functionName: "till" },
  ],
  edges: [{ source: "start", target: "ask" }],
});
"#;
    let (text, notes) = converted(&flow.to_string(), "turing-ts");
    assert_eq!(text, expected);
    for listed in ["left out: `owner`, `slotName`.", "types: `captureMode`, `inlineOptions`.", "types: `webhook`."] {
        assert!(notes.contains(listed), "{notes}");
    }
    let files = Document::open(&text).unwrap().convert("tea.chat-flow.json", "turing-ts", None).unwrap().files;
    assert_eq!((&*files[0].name, &files[0].text), ("tea.flow.ts", &text));
}

#[test]
fn a_default_that_the_types_demand_is_written_out() {
    let nodes = json!([{ "id": "a", "type": "functionCall", "data": { "functionName": "till", "toolSource": "" } }]);
    let (text, _) =
        converted(&json!({ "name": "Tea", "graph": { "nodes": nodes, "edges": [] } }).to_string(), "turing-ts");
    assert_eq!(value(&text)["nodes"][0]["toolSource"], "NATIVE");
}

#[test]
fn a_module_converts_to_the_other_forms() {
    let (spec, module) = (converted(AWKWARD, "turing-spec").0, converted(AWKWARD, "turing-ts").0);
    assert!(module.contains("export const flows = defineBundle([\n  defineFlow({\n    id: \"main\",\n"), "{module}");
    assert_eq!(value(&module)[0]["nodes"][2], serde_json::from_str::<Json>(&spec).unwrap()[0]["nodes"][2]);
    assert_eq!(converted(AWKWARD, "turing").0, converted(&spec, "turing").0);
}

/// That `after` has all that `before` says, but for the fields that `notes` names.
fn assert_kept(before: &Json, after: &Json, notes: &str, path: &str) {
    match before {
        Json::Object(fields) => {
            let is_listed = |name: &String| notes.contains(&format!("`{name}`"));
            let added = after.as_object().unwrap().keys().find(|name| !fields.contains_key(*name) && !is_listed(name));
            assert_eq!(added, None, "{path}");
            for (name, field) in fields {
                let is_excused = field.is_null() || field == "" || is_listed(name);
                if name != "position" && (after.get(name).is_some() || !is_excused) {
                    assert_kept(field, &after[name], notes, &format!("{path}.{name}"));
                }
            }
        }
        Json::Array(items) => {
            assert_eq!(after.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(index, item)| assert_kept(item, &after[index], notes, path));
        }
        _ => assert_eq!(before, after, "{path}"),
    }
}

#[test]
fn each_flow_of_the_corpus_goes_to_typescript_and_back() {
    for (name, text) in corpus("turing") {
        let (module, notes) = converted(&text, "turing-ts");
        let transpiles = Document::open(&text).unwrap().convert(&name, "turing", None).is_ok();
        let form = |text| serde_json::from_str(&converted(text, if transpiles { "turing" } else { "turing-spec" }).0);
        assert_kept(&form(&text).unwrap(), &form(&module).unwrap(), &notes, &name);
        assert_eq!(converted(&module, "turing-ts").0, module);
    }
}

use super::{AWKWARD, value};
use crate::files::Change::{Add, Remove, Rename, Reorder, Set};
use crate::files::{Change, changed, random};
use crate::support::Editing;
use fastrand::Rng;
use flow_core::clipboard::{Paste, copy};
use flow_core::edit::Edit;
use flow_core::flows::{Extraction, FlowChange};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::layout;
use flow_core::tree::Value;
use serde_json::json;

const SINGLE: &str = r#"import { defineFlow } from "@viglet/turing-flow-dsl";

// The only one.
export default defineFlow({
  name: "Tea",
  nodes: [
    { id: "start", type: "start" },
    { id: "ask", type: "aiQuestion", aiInstruction: `Ask.
Then wait.` },
    { id: "end", type: "end" },
  ],
  edges: [
    { source: "start", target: "ask" },
    { source: "ask", target: "end" },
  ],
});
"#;

/// That the changes replace `old` with `new` in the awkward module, and do nothing else.
#[track_caller]
fn replaces(changes: &[Change<'_>], old: &str, new: &str) {
    assert!(AWKWARD.contains(old));
    for line_break in ["\n", "\r\n"] {
        let saved = |text: &str| text.replace('\n', line_break);
        assert_eq!(changed(&saved(AWKWARD), changes), saved(&AWKWARD.replacen(old, new, 1)));
    }
}

fn reworded(node: usize, old: &str, new: &str) -> serde_json::Value {
    value(AWKWARD)[0]["nodes"][node]["aiInstruction"].as_str().unwrap().replace(old, new).into()
}

#[test]
fn rewording_changes_only_the_words() {
    let ask = |old, new| [Set("0.nodes.1.aiInstruction", reworded(1, old, new))];
    replaces(&ask("which tea", "what `tea`"), "which tea", "what \\`tea\\`");
    replaces(&ask("visitor.", "visitor.\nSmile: ${x}"), "visitor.", "visitor.\nSmile: \\${x}");
    let size = |old, new| [Set("0.nodes.2.aiInstruction", reworded(2, old, new))];
    replaces(&size("large", "a \"big\" one"), "large", "a \\\"big\\\" one");
    replaces(&size("like. ", "like. Then: "), "\"Mention", "\"Then: Mention");
    replaces(&size("and thank them.", ""), " +\n\t\t\t\t\t'and thank them.'", "");
    replaces(&[Set("0.name", json!("Tee — café 🍵"))], "Tea ", "Tee ");
    replaces(&[Set("0.slotInheritanceJson.size", json!("mug's"))], "\"cup\"", "\"mug\\'s\"");

    let twice = reworded(2, "what", "which").as_str().unwrap().replace("thank", "greet");
    let expected = AWKWARD.replace("what size", "which size").replace("thank", "greet");
    assert_eq!(changed(AWKWARD, &[Set("0.nodes.2.aiInstruction", twice.into())]), expected);
}

#[test]
fn new_entries_follow_their_neighbours_and_comments_stay() {
    let edge = [Add("1.edges", None, json!({ "source": "end", "target": "it's" }))];
    replaces(&edge, "through\n", "through\n\t{ source: 'end', target: \"it's\" },\n");
    replaces(
        &[Add("0.nodes.2", Some("a-b"), json!([1]))],
        "Variable: 'size'\n",
        "Variable: 'size',\n\t\t\t\t'a-b': [1]\n",
    );
    replaces(&[Add("0.nodes.1.inlineOptions", None, json!("Red"))], "'Black']", "'Black', 'Red']");
    let persona = [Add("0.personas", None, json!({ "name": "Host" }))];
    replaces(&persona, "yet */]", "yet */\n\t\t\t{ name: 'Host' },\n\t\t]");
    replaces(&[Remove("0.nodes.1.outputVariable")], "\t\t\t\toutputVariable: 'tea', // read by the till\n", "");
    replaces(&[Set("0.triggerMode", json!("ALWAYS"))], "'ONCE' as", "'ALWAYS' as");
    replaces(&[Set("0.description", json!("Tea"))], "undefined", "'Tea'");
    replaces(&[Rename("1.edges", "ways")], "], edges }", "], ways: edges }");
    replaces(&[Rename("0.name", "__proto__")], "\"name\"", "[\"__proto__\"]");
}

#[test]
fn a_constant_moves_by_its_name_and_goes_with_its_flow() {
    let moved = AWKWARD.replace("\treturns,\n", "").replace("Bundle([\n", "Bundle([\n\treturns,\n");
    assert_eq!(changed(AWKWARD, &[Reorder("1", None)]), moved);
    let (from, to) = (AWKWARD.find("const edges").unwrap(), AWKWARD.find("export const").unwrap());
    assert_eq!(
        changed(AWKWARD, &[Remove("1")]),
        [&AWKWARD[..from], &AWKWARD[to..]].concat().replace("\treturns,\n", "")
    );
}

#[test]
fn a_constant_that_is_named_elsewhere_stays() {
    for named in ["export { returns };\n", "type Returns = typeof returns;\n"] {
        for text in [[named, AWKWARD].concat(), [AWKWARD, named].concat()] {
            assert_eq!(changed(&text, &[Remove("1")]), text.replace("\treturns,\n", ""));
        }
    }
}

/// A splice that failed its proof would be written afresh, without them.
#[test]
fn no_edit_that_removes_nothing_loses_a_comment() {
    let comments =
        ["straight through", "or ALWAYS", "none, yet", "Where it", "by the till", "seasonal", "Marketing", "some day"];
    let is_harmless = |edit: &Edit| match edit {
        Edit::Set { old, new, .. } => matches!((old, new), (Value::Text(_), Value::Text(_))),
        other => !matches!(other, Edit::Remove { .. }),
    };
    for seed in 0..150 {
        let (mut rng, Editing { mut document, mut keys }) = (Rng::with_seed(seed), Editing::open(AWKWARD));
        for _ in 0..20 {
            let edits = Vec::from_iter(random::edit(&mut rng, &mut keys, &document).filter(is_harmless));
            document.apply(&edits).ok();
        }
        let text = document.export().unwrap();
        assert!(comments.iter().all(|comment| text.contains(comment)), "seed {seed}\n{text}");
    }
}

#[test]
fn one_flow_becomes_a_bundle() {
    let add = || Intent::Flows(FlowChange::Add { name: "Milk".into() });
    let mut editing = Editing::open(SINGLE);
    editing.perform(add());
    let expected = r#"import { defineBundle, defineFlow } from "@viglet/turing-flow-dsl";

// The only one.
export default defineBundle([
  defineFlow({
    id: "tea",
    name: "Tea",
    nodes: [
      { id: "start", type: "start" },
      { id: "ask", type: "aiQuestion", aiInstruction: `Ask.
Then wait.` },
      { id: "end", type: "end" },
    ],
    edges: [
      { source: "start", target: "ask" },
      { source: "ask", target: "end" },
    ],
  }),
  defineFlow({
    id: "milk",
    name: "Milk",
    nodes: [
      { id: "start", type: "start" },
    ],
    edges: [],
  }),
]);
"#;
    assert_eq!(editing.export(), expected);

    let mut editing = Editing::open(&SINGLE.replace("default", "const flow: FlowSpec ="));
    let (nodes, corners) = (vec![editing.key("ask")], layout::displayed(editing.flow()));
    editing.perform(Intent::Flows(FlowChange::Extract(Extraction { name: "Asking".into(), nodes, corners })));
    assert!(editing.export().contains("export const flows = defineBundle([\n"));
    assert_eq!(value(&editing.export())[1]["nodes"][1]["aiInstruction"], "Ask.\nThen wait.");

    let Editing { mut document, mut keys } =
        Editing::open(&(SINGLE.replace("export default", "const flow =") + "export { flow };"));
    let refusal = document.perform(document.view().flows()[0].key, &add(), &mut keys).unwrap_err();
    assert_eq!(refusal.0, "This file is written in a way that cannot be turned into a bundle");
}

#[test]
fn pasted_nodes_are_written_as_the_module_writes_its_own() {
    let source = Editing::open(AWKWARD);
    let clip = copy(&source.document, source.flow(), &[source.key("size")], &layout::displayed(source.flow())).unwrap();
    let mut editing = Editing::open(SINGLE);
    let paste = Paste::prepare(&clip, &editing.document, editing.flow()).unwrap();
    editing.perform(Intent::Paste { paste, at: Point::new(0.0, 0.0), pin: Vec::new() });
    let added = r#"    {
      id: "size",
      type: "aiQuestion",
      aiInstruction: "Ask what size they'd like. Mention that large costs no more, and thank them.",
      outputVariable: "size",
    },
"#;
    assert_eq!(editing.export(), SINGLE.replace("  ],\n  edges", &format!("{added}  ],\n  edges")));
}

#[test]
fn the_layout_stays_out_of_the_module() {
    let mut editing = Editing::open(SINGLE);
    editing.perform(Intent::Move(vec![(editing.key("ask"), Point::new(40.0, 80.0))]));
    assert_eq!(editing.node("ask").corner, Some(Point::new(40.0, 80.0)));
    assert_eq!(editing.export(), SINGLE);
}

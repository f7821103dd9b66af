//! Each rule, and each fix, in every shape of file.

mod branching;
mod conditions;
mod mending;
mod steps;
mod whole_flow;

use super::*;
use crate::support::Editing;
use flow_core::check::{Certainty, Finding};
use flow_core::intent::Intent;

/// A spec with a start `s`, an end `e` and the nodes of a map, by their ids.
fn flow(nodes: Json, edges: &str) -> Json {
    let own = nodes.as_object().unwrap().iter().map(|(id, node)| with(json!({ "id": id }), node.clone()));
    let nodes = [json!({ "id": "s", "type": "start" }), json!({ "id": "e", "type": "end" })].into_iter().chain(own);
    with(spec(nodes.collect(), edges), json!({ "id": "main", "guardrailMethod": "LLM_JUDGE", "triggerMode": "ONCE" }))
}

fn ask(slot: &str) -> Json {
    json!({ "type": "aiQuestion", "aiInstruction": "Ask.", "outputVariable": slot })
}

fn pause() -> Json {
    json!({ "type": "suspend" })
}

/// `node`, as `n`, after a question that fills `a`.
fn step(node: Json) -> Json {
    flow(json!({ "q": ask("a"), "n": node }), "s>q q>n n>e")
}

fn without(mut file: Json, pointer: &str) -> Json {
    let (owner, name) = pointer.rsplit_once('/').unwrap();
    match file.pointer_mut(owner).unwrap() {
        Json::Array(items) => drop(items.remove(name.parse().unwrap())),
        map => drop(map.as_object_mut().unwrap().shift_remove(name).unwrap()),
    }
    file
}

fn settings_of(spec: &Json) -> Json {
    without(without(spec.clone(), "/nodes"), "/edges")
}

fn as_wire(spec: &Json) -> Json {
    with(settings_of(spec), json!({ "graph": bare(spec) }))
}

fn as_payload(spec: &Json) -> Json {
    let mut settings = with(settings_of(spec), json!({ "definitionJson": bare(spec).to_string() }));
    let lists = ["slots", "personas"].map(|name| Some((name, settings.as_object_mut()?.shift_remove(name)?)));
    with(json!({ "chatFlow": settings }), lists.into_iter().flatten().collect())
}

/// As a spec, a chat flow, a legacy export, a payload and a bundle.
fn shapes(spec: &Json) -> Vec<Json> {
    let other = with(
        as_wire(&flow(json!({}), "s>e")),
        json!({ "id": "other", "triggerDescription": spec["triggerDescription"].as_str().map(|_| "Else") }),
    );
    vec![
        spec.clone(),
        as_wire(spec),
        with(settings_of(spec), bare(spec)),
        as_payload(spec),
        json!([as_wire(spec), other]),
    ]
}

/// Apart from those that small examples cannot avoid.
fn findings(document: &Document) -> Vec<Finding> {
    let is_noise = |code: &str| ["unused-variable", "never-set-variable", "lost-in-transpiling"].contains(&code);
    document.lint().unwrap().into_iter().filter(|found| !is_noise(&found.code)).collect()
}

/// Each finding as `code@node`.
fn summary(file: &Json) -> String {
    let show = |found: &Finding| format!("{}@{}", found.code, found.node.as_ref().map_or("", |node| &node.id));
    findings(&open(file)).iter().map(show).collect::<Vec<_>>().join(" ")
}

/// Says what is wrong without stopping, so that one run shows every case that fails.
#[derive(Default)]
struct Cases(Vec<String>);

impl Cases {
    #[track_caller]
    fn expect(&mut self, actual: &str, expected: &str) -> bool {
        if actual != expected {
            let differing = actual.lines().zip(expected.lines()).find(|(a, b)| a != b).unwrap_or((actual, expected));
            self.0.push(format!("{}: got {:?}, not {:?}", std::panic::Location::caller(), differing.0, differing.1));
        }
        actual == expected
    }

    #[track_caller]
    fn finds_in(&mut self, file: &Json, expected: &str) -> bool {
        self.expect(&summary(file), expected)
    }

    #[track_caller]
    fn finds(&mut self, spec: Json, expected: &str) {
        for file in shapes(&spec) {
            self.finds_in(&file, expected);
        }
    }

    /// The first fix of the one finding turns the text of `broken` into that of `mended`, which has none.
    #[track_caller]
    fn mends_in(&mut self, broken: &Json, expected: &str, certainty: Certainty, mended: &Json) {
        if self.finds_in(broken, expected) {
            let mut editing = Editing::open(&text(broken));
            let fix = findings(&editing.document).remove(0).advice.fixes.remove(0);
            self.expect(&format!("{:?}", fix.certainty), &format!("{certainty:?}"));
            editing.perform(Intent::Fix(fix));
            self.expect(&editing.export(), &text(mended));
            self.finds_in(mended, "");
        }
    }

    #[track_caller]
    fn mends(&mut self, broken: Json, expected: &str, certainty: Certainty, mended: Json) {
        for (broken, mended) in shapes(&broken).iter().zip(shapes(&mended)) {
            self.mends_in(broken, expected, certainty, &mended);
        }
    }
}

fn cases(run: impl FnOnce(&mut Cases)) {
    let mut cases = Cases::default();
    run(&mut cases);
    cases.0.dedup();
    assert!(cases.0.is_empty(), "{}", cases.0.join("\n"));
}

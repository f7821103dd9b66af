use super::{BIKE, PARCEL, example, failures, flows, with_tests};
use crate::support::Editing;
use flow_core::Document;
use flow_core::compare::{Authorship, Comparison};
use flow_core::edit::{Edit, Rebase, inverse};
use flow_core::flows::FlowChange;
use flow_core::intent::Intent;
use flow_core::references::{Access, Kind, Symbol, mentions};
use flow_core::run::Response;
use flow_core::team::PersonId;
use flow_core::testing::{Runner, Suite, Test, TestChange};
use serde_json::json;

fn bike() -> Editing {
    with_tests(BIKE, Suite::read(example()).unwrap())
}

fn generated(flow: &str) -> Editing {
    let tests = Runner::new(&Document::open(flow).unwrap()).unwrap().generate(&Suite::default()).tests;
    with_tests(flow, Suite { tests, ..Suite::default() })
}

fn summaries(old: &Document, new: &Document) -> Vec<String> {
    Comparison::of(old, new, &Authorship::default()).changes.into_iter().map(|change| change.summary).collect()
}

#[test]
fn tests_outlast_storage_and_a_new_source_and_leave_the_file_alone() {
    let Editing { mut document, mut keys } = bike();
    let suite = document.suite();
    assert_eq!((suite.tests.len(), document.export().unwrap().as_str()), (2, BIKE));
    for snapshot in [document.snapshot(), document.settled()] {
        let stored = serde_json::from_str(&serde_json::to_string(&snapshot).unwrap()).unwrap();
        assert_eq!(Document::restore(&stored).unwrap().suite(), suite);
    }
    document.apply(&[document.replace_source(PARCEL, &mut keys).unwrap()]).unwrap();
    document
        .perform(document.view().flows()[0].key, &Intent::Flows(FlowChange::Add { name: "more".into() }), &mut keys)
        .unwrap();
    assert_eq!(Suite::read(&document.suite_text()).unwrap(), suite);
}

#[test]
fn each_change_is_reviewed_with_its_author_and_can_be_undone() {
    let mut editing = bike();
    let old = editing.document.clone();
    let (key, test) = old.tests()[0];
    let name = "`A call-out takes the address`";
    let changes = [
        (TestChange::Delete(key), format!("Removed the test {name}")),
        (TestChange::Add(vec![test.clone()]), "Added the test `A call-out takes the address (2)`".into()),
        (TestChange::Rename { test: key, name: "New".into() }, format!("Renamed the test {name} to `New`")),
        (
            TestChange::Replace { key, test: Test { steps: vec![], ..test.clone() }.into() },
            format!("Changed the test {name}"),
        ),
        (TestChange::SetMock { name: "send_text".into(), response: None }, "Removed the mock of `send_text`".into()),
    ];
    for (change, summary) in changes {
        let (edits, mut authorship) = (editing.perform(Intent::Tests(change)).edits, Authorship::default());
        authorship.record(&PersonId("one".into()), &edits);
        let told = Comparison::of(&old, &editing.document, &authorship).changes;
        assert_eq!(told.iter().map(|it| (&it.summary, it.authors.len())).collect::<Vec<_>>(), [(&summary, 1)]);
        editing.document.apply(&inverse(&edits)).unwrap();
        assert_eq!(editing.document.suite(), old.suite());
    }
}

#[test]
fn two_people_may_rename_nodes_of_one_test_but_not_both_change_a_mock() {
    let (mut mine, mut theirs) = (bike(), bike());
    let edits = mine.perform(Intent::RenameNode { node: mine.key("welcome"), id: "hello".into() }).edits;
    theirs.perform(Intent::RenameNode { node: theirs.key("goodbye"), id: "bye".into() });
    theirs.document.rebase(&edits, Rebase::Merge).unwrap();
    assert_eq!(theirs.document.tests()[1].1.expect.path, ["hello", "bye"]);

    let mock = |body: u8| {
        Intent::Tests(TestChange::SetMock { name: "a".into(), response: Some(Response::success(json!(body))) })
    };
    let edits = mine.perform(mock(1)).edits;
    theirs.perform(mock(2));
    assert!(theirs.document.rebase(&edits, Rebase::Merge).is_err());
    theirs.document.rebase(&edits, Rebase::KeepMine).unwrap();
    assert_eq!(theirs.document.mocks()["a"].body, 1);
}

#[test]
fn what_is_past_a_limit_is_refused_as_an_intent_and_as_an_edit() {
    let Editing { mut document, mut keys } = bike();
    let deep = (0..60).fold(json!(1), |inner, _| json!([inner]));
    for (body, saying) in [(json!("x".repeat(300_000)), "256 kB"), (deep, "levels deep")] {
        let mock = Response::success(body);
        let intent = Intent::Tests(TestChange::SetMock { name: "a".into(), response: Some(mock.clone()) });
        assert!(document.perform(document.view().flows()[0].key, &intent, &mut keys).unwrap_err().0.contains(saying));
        assert!(document.apply(&[Edit::Mock { name: "a".into(), old: None, new: Some(mock.into()) }]).is_err());
    }
    let many = (0..1000).map(|number| Test { name: number.to_string(), ..Test::default() }).collect();
    let refusal = document.perform(document.view().flows()[0].key, &Intent::Tests(TestChange::Add(many)), &mut keys);
    assert!(refusal.unwrap_err().0.contains("1000 tests") && document.tests().len() == 2);
}

#[test]
fn tests_follow_every_renaming_in_the_same_step() {
    let mut broken = Vec::new();
    for (name, text) in flows().into_iter().filter(|(_, text)| text.len() < 40_000) {
        let Editing { document: old, mut keys } = generated(&text);
        let flows: Vec<_> = old.view().flows().iter().collect();
        let named = mentions(old.root(), &flows).into_iter().filter_map(|mention| {
            let symbol = match mention.kind {
                Kind::Variable if mention.access == Access::Reads => return None,
                Kind::Variable => Symbol::Variable(mention.name.to_string()),
                Kind::Tool => Symbol::Tool(mention.name.to_string()),
                Kind::Edge => Symbol::Edge(mention.named_edge?),
                Kind::Flow => Symbol::Flow(mention.flow),
                Kind::Node => Symbol::Node(mention.node?),
            };
            Some((mention.flow, symbol))
        });
        let nodes = flows.iter().flat_map(|flow| flow.nodes().iter().map(|node| (flow.key, Symbol::Node(node.key))));
        let mut done = Vec::new();
        for (flow, symbol) in named.chain(nodes) {
            let (mut new, intent) =
                (old.clone(), Intent::RenameSymbol { symbol: symbol.clone(), to: "renamed".into() });
            if done.contains(&symbol) {
                continue;
            }
            done.push(symbol.clone());
            let Ok(performed) = new.perform(flow, &intent, &mut keys) else { continue };
            let noise = summaries(&old, &new).into_iter().filter(|summary| summary.contains("the test"));
            broken
                .extend(failures(&new).into_iter().chain(noise).next().map(|why| format!("{name} {symbol:?}: {why}")));
            new.apply(&inverse(&performed.edits)).unwrap();
            assert_eq!(new.suite(), old.suite());
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn tests_follow_the_renaming_of_their_flow() {
    let mut editing = Editing::open(PARCEL);
    let flow = editing.perform(Intent::Flows(FlowChange::Add { name: "more".into() })).added.unwrap();
    editing.perform(Intent::Tests(TestChange::Import(Suite::read("tests: [{name: a, flow: more}]").unwrap())));
    editing.perform(Intent::Flows(FlowChange::Rename { flow, name: "other".into() }));
    assert_eq!(editing.document.tests()[0].1.flow.as_deref(), Some("other"));
}

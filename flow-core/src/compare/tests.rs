//! Changes in tests, mocks and the engine. They are reviewed too, so that nobody drops a failing test unseen.

use super::describe::Teller;
use super::{Authorship, Change, Detail, Verb};
use crate::document::Document;
use crate::references::Kind;
use crate::run::Response;
use crate::syntax::{self, Syntax};
use crate::testing::{Renaming, Test};
use crate::tree::Key;
use std::collections::BTreeSet;

pub(super) fn changes(teller: &Teller<'_, '_>, authorship: &Authorship) -> Vec<Change> {
    let [old, new] = [teller.sides.old.document, teller.sides.new.document];
    let removed = old.tests().into_iter().filter(|(key, _)| new.test(*key).is_none());
    let keys = removed.chain(new.tests()).map(|(key, _)| key);
    let tests = keys.filter_map(|key| {
        let change = test(teller, key, old, new.test(key))?;
        Some(Change { authors: authorship.who(|touches| touches.tests.contains(&key)), ..change })
    });
    let names: BTreeSet<&String> = old.mocks().keys().chain(new.mocks().keys()).collect();
    let mocks = names.into_iter().filter_map(|name| {
        let change = mock(teller, name, [old, new])?;
        Some(Change { authors: authorship.who(|touches| touches.mocks.contains(name)), ..change })
    });
    let engine = engine(teller, [old, new]).map(|it| Change { authors: authorship.who(|touches| touches.mode), ..it });
    engine.into_iter().chain(tests).chain(mocks).collect()
}

fn engine(teller: &Teller<'_, '_>, documents: [&Document; 2]) -> Option<Change> {
    let [old, new] = documents.map(Document::mode);
    let summary = || format!("Moved the flow from {} to {}", old.named(), new.named());
    (old != new).then(|| teller.placed(Verb::Changed, summary(), Key::ROOT, None))
}

fn test(teller: &Teller<'_, '_>, key: Key, before: &Document, new: Option<&Test>) -> Option<Change> {
    let old = before.test(key).filter(|old| Some(*old) != new).map(|old| followed(teller, old, before));
    if before.test(key) == new || old.as_ref() == new {
        return None;
    }
    let name = teller.quoted(&new.or(old.as_ref())?.name);
    if let (Some(old), Some(new)) = (&old, new)
        && *old == (Test { name: old.name.clone(), ..new.clone() })
    {
        let summary = format!("Renamed the test {} to {name}", teller.quoted(&old.name));
        return Some(teller.placed(Verb::Renamed, summary, key, None));
    }
    Some(told(teller, key, "Test", &format!("the test {name}"), [old.as_ref(), new].map(|it| it.map(Test::to_yaml))))
}

/// The test as the renamings, which are told already, have left it.
fn followed(teller: &Teller<'_, '_>, test: &Test, before: &Document) -> Test {
    let flows: Vec<Key> = before.view().flows().iter().map(|flow| flow.key).collect();
    let mut renames: Vec<_> = teller.renames.all.iter().collect();
    // The others find their way by the old names of nodes and flows.
    renames.sort_by_key(|rename| rename.kind);
    renames.into_iter().fold(test.clone(), |test, rename| {
        let node = teller.sides.new.document.view().node_around(rename.at).map(|(_, node)| node.key);
        let nodes = node.filter(|_| rename.kind == Kind::Node);
        Renaming { kind: rename.kind, from: &rename.from, to: &rename.to, flows: &flows, nodes: nodes.as_slice() }
            .followed(&test, before.view(), before.root())
    })
}

fn mock(teller: &Teller<'_, '_>, name: &str, documents: [&Document; 2]) -> Option<Change> {
    let [old, new] = documents.map(Document::mocks);
    let mut renames =
        teller.renames.all.iter().filter(|it| it.kind == Kind::Tool && (it.from == name || it.to == name));
    let has_followed = renames.any(|it| {
        let (from, to) = (it.from.as_str(), it.to.as_str());
        old.get(from) == new.get(to) && !old.contains_key(to) && !new.contains_key(from)
    });
    let text = |mock: &Response| syntax::print(&serde_json::json!(mock), Syntax::Yaml);
    let (subject, mocks) = (format!("the mock of {}", teller.quoted(name)), [old.get(name), new.get(name)]);
    (mocks[0] != mocks[1] && !has_followed)
        .then(|| told(teller, Key::ROOT, "Mock", &subject, mocks.map(|it| it.map(text))))
}

fn told(teller: &Teller<'_, '_>, at: Key, label: &str, subject: &str, texts: [Option<String>; 2]) -> Change {
    let (verb, done) = match texts {
        [None, _] => (Verb::Added, "Added"),
        [_, None] => (Verb::Removed, "Removed"),
        _ => (Verb::Changed, "Changed"),
    };
    let [old, new] = texts.map(Option::unwrap_or_default);
    let details = vec![Detail { label: label.into(), runs: teller.details.runs(old.trim_end(), new.trim_end()) }];
    Change { details, ..teller.placed(verb, format!("{done} {subject}"), at, None) }
}

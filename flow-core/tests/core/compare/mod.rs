//! Comparing two states of a file.

mod deeds;
mod overlay;
mod safety;
mod wording;

use crate::files::find;
use crate::support::Editing;
use flow_core::Document;
use flow_core::compare::{Authorship, Comparison, Run};
use flow_core::intent::{Intent, Performed};
use flow_core::team::PersonId;

const PARCEL: &str = include_str!("../../../../assets/templates/parcel-redelivery.json");
const BIKE: &str = include_str!("../../../../assets/templates/bike-repair.yaml");
const RETURNS: &str = include_str!("../../../../assets/templates/returns.chat-flow.json");

const LEAD: &str = r#"{"name": "Lead", "graph": {
  "nodes": [
    {"id": "start", "type": "start", "position": {"x": 0, "y": 0}, "data": {"label": "Start", "type": "start"}},
    {"id": "ask", "type": "aiQuestion", "position": {"x": 400, "y": 0},
     "data": {"label": "Ask email", "type": "aiQuestion", "aiInstruction": "Ask for their email.", "outputVariable": "email"}},
    {"id": "corp", "type": "condition", "position": {"x": 800, "y": 0},
     "data": {"label": "Corporate?", "type": "condition", "conditionExpression": "email != null"}},
    {"id": "a", "type": "end", "position": {"x": 1200, "y": 0}, "data": {"label": "A", "type": "end"}},
    {"id": "b", "type": "end", "position": {"x": 1200, "y": 300}, "data": {"label": "B", "type": "end"}}
  ],
  "edges": [
    {"id": "e1", "source": "start", "target": "ask"},
    {"id": "e2", "source": "ask", "target": "corp"},
    {"id": "e3", "source": "corp", "target": "a", "sourceHandle": "yes"},
    {"id": "e4", "source": "corp", "target": "b", "sourceHandle": "no"}
  ]
}}"#;

/// A draft, with what it started from and who did what.
struct Work {
    old: Document,
    now: Editing,
    authorship: Authorship,
}

impl Work {
    fn on(text: &str) -> Self {
        Self { old: Document::open(text).unwrap(), now: Editing::open(text), authorship: Authorship::default() }
    }

    fn by(&mut self, person: &str, intent: Intent) -> Performed {
        let performed = self.now.perform(intent);
        self.authorship.record(&PersonId(person.into()), &performed.edits);
        performed
    }

    fn at(&self, path: &str) -> flow_core::Key {
        find(self.now.document.root(), path).key()
    }

    fn set(&mut self, person: &str, path: &str, value: serde_json::Value) {
        self.by(person, Intent::Set { at: self.at(path).into(), value });
    }

    /// As the Source view does.
    fn retype(&mut self, person: &str, old: &str, new: &str) {
        let text = self.now.export();
        assert!(text.contains(old), "{old}");
        let edits = [self.now.document.replace_source(&text.replace(old, new), &mut self.now.keys).unwrap()];
        self.now.document.apply(&edits).unwrap();
        self.authorship.record(&PersonId(person.into()), &edits);
    }

    fn compared(&self) -> Comparison {
        Comparison::of(&self.old, &self.now.document, &self.authorship)
    }

    /// Each change as `summary [authors]`.
    #[track_caller]
    fn told(&self) -> Vec<String> {
        let told = self.compared().changes.into_iter().map(|change| {
            let authors: Vec<String> = change.authors.into_iter().map(|id| id.0).collect();
            format!("{} [{}]", change.summary, authors.join(", "))
        });
        told.collect()
    }
}

fn of_files(old: &str, new: &str) -> Comparison {
    let old = Document::open(old).unwrap();
    Comparison::of(
        &old,
        &Document::open(new).unwrap().keyed_like(&old, &mut flow_core::tree::KeyMaker::seeded(0)),
        &Authorship::default(),
    )
}

fn summaries(comparison: &Comparison) -> Vec<&str> {
    comparison.changes.iter().map(|change| change.summary.as_str()).collect()
}

fn marked(runs: &[Run]) -> String {
    let mark = |run: &Run| match run {
        Run::Same(text) => text.clone(),
        Run::Distant(_) => "…".into(),
        Run::Removed(text) => format!("[-{text}-]"),
        Run::Added(text) => format!("{{+{text}+}}"),
    };
    runs.iter().map(mark).collect()
}

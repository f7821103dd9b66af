//! Edits to a flow from a sentence. The model answers with operations on paths, never with the file.

mod excerpt;
mod masks;
mod operation;
mod path;
mod writer;

use super::{ChangeWanted, Judged, Mould, Question, Task};
use crate::check::Checked;
use crate::compare::{Authorship, Comparison};
use crate::dialect::describer;
use crate::document::Document;
use crate::edit::Edit;
use crate::run::Message;
use crate::secrets::Secrets;
use crate::tree::KeyMaker;
use excerpt::{Excerpt, Interest};
use operation::{Operation, Verb};
use serde::Deserialize;
use serde_json::Value as Json;
use std::sync::Arc;
use writer::Writer;

const TASK: &str = include_str!("task.txt");
const MOST_OPERATIONS: usize = 200;
const LONGEST_SUMMARY: usize = 600;
/// One fix can uncover another.
const FIXING_ROUNDS: usize = 3;

pub struct Amending {
    document: Arc<Document>,
    checked: Checked,
    secrets: Secrets,
    request: String,
    interest: Interest,
    /// What the last question showed.
    excerpt: Excerpt,
    keys: KeyMaker,
}

pub struct Amendment {
    pub summary: String,
    /// One batch. It is empty if the model would change nothing.
    pub edits: Vec<Edit>,
    /// With those edits.
    pub document: Document,
    pub comparison: Comparison,
}

#[derive(Deserialize)]
struct Plan {
    #[serde(default)]
    summary: String,
    operations: Vec<Operation>,
}

impl Amending {
    pub fn new(document: Arc<Document>, wanted: &ChangeWanted, keys: KeyMaker) -> Self {
        let secrets = Secrets::of(document.root());
        let request = secrets.mask(wanted.request.trim());
        let checked = document.checked(document.waivers()).unwrap_or_default();
        let interest = Interest::of(&document, wanted, &request);
        Self { document, checked, secrets, request, interest, excerpt: Excerpt::default(), keys }
    }

    fn compared_with(&self, changed: &Document) -> Result<Comparison, String> {
        let checked = changed.checked(changed.waivers()).map_err(|error| error.to_string())?;
        Ok(Comparison::with_checks(&self.document, changed, &Authorship::default(), || [self.checked.clone(), checked]))
    }

    fn amendment(&mut self, plan: &Plan) -> Result<Amendment, String> {
        let keys = KeyMaker::seeded(self.keys.key().0);
        let mut writer = Writer::new(&self.document, &self.secrets, keys);
        for (operation, number) in plan.operations.iter().zip(1..) {
            let path = &operation.path;
            operation
                .carry_out(&mut writer)
                .map_err(|why| format!("operation {number}, on `{path}`, failed: {why}"))?;
        }
        writer.place_new_nodes()?;
        let mut comparison = self.compared_with(&writer.document)?;
        for _ in 0..FIXING_ROUNDS {
            // Only its own faults: the others are no part of what was asked for.
            if !writer.fix(&comparison.new_problems) {
                break;
            }
            comparison = self.compared_with(&writer.document)?;
        }
        writer.document.export().map_err(|error| error.to_string())?;
        let summary = plan.summary.trim().chars().take(LONGEST_SUMMARY).collect();
        Ok(Amendment { summary, edits: writer.edits, document: writer.document, comparison })
    }
}

impl Task for Amending {
    type Made = Amendment;
    const DOING: &'static str = "Working out the change";

    fn question(&mut self) -> Question {
        self.excerpt = Excerpt::of(&self.document, &self.interest, &self.secrets);
        let brief = format!("{TASK}\n{}", describer(self.document.dialect()).brief().guide);
        let request = format!("{}\nThe change that is wanted:\n{}", self.excerpt.text, self.request);
        let schema = Mould::Object(Vec::new())
            .with("operations", "In the order in which they are carried out.", Operation::mould().list())
            .with("summary", "One sentence that says what they change, or why there are none.", Mould::Text)
            .schema();
        Question { messages: vec![Message::System(brief), Message::Visitor(request)], schema }
    }

    fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    fn recognises(&self, data: &Json) -> bool {
        data["operations"].is_array()
    }

    fn judge(&mut self, data: Json) -> Judged<Amendment> {
        let plan = match Plan::deserialize(data) {
            Ok(plan) if plan.operations.len() <= MOST_OPERATIONS => plan,
            Ok(_) => return Judged::Unusable(format!("it has more than {MOST_OPERATIONS} operations")),
            Err(fault) => return Judged::Unusable(format!("an operation cannot be read: {fault}")),
        };
        let mut wants_more = false;
        for operation in &plan.operations {
            let entry = path::nearest(&self.document, &operation.path);
            // Nothing is written over that the model has not seen.
            let unseen = entry.filter(|it| operation.op == Verb::Set && it.is_exact && self.excerpt.hides(it.at));
            if operation.op == Verb::Read || unseen.is_some() {
                wants_more = true;
                self.interest.add(entry.map(|it| it.at), &operation.find);
            }
        }
        if wants_more {
            return Judged::WantsMore;
        }
        match self.amendment(&plan) {
            Ok(amendment) => {
                let findings = amendment.comparison.new_problems.clone();
                Judged::Made(amendment, findings)
            }
            Err(why) => Judged::Unusable(why),
        }
    }
}

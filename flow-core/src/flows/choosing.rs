//! Finding the flow of a file that a person or a program asks for.

use crate::document::Document;
use crate::tree::Key;
use crate::view::Flow;

const MOST_FLOWS_NAMED: usize = 20;

#[derive(Debug, thiserror::Error)]
#[error("this file has no flow `{wanted}`; it has {known}")]
pub struct NoSuchFlow {
    wanted: String,
    known: String,
}

impl Document {
    /// The flow with that id, or else with that name.
    pub fn flow_called(&self, wanted: &str) -> Result<Key, NoSuchFlow> {
        let flows = self.view().flows();
        let found = self.view().flow_called(wanted).or_else(|| flows.iter().find(|flow| flow.label() == wanted));
        found.map(|flow| flow.key).ok_or_else(|| {
            let name = |flow: &Flow| format!("`{:.80}`", if flow.id.is_empty() { flow.label() } else { &flow.id });
            let mut names: Vec<String> = flows.iter().take(MOST_FLOWS_NAMED).map(name).collect();
            names.extend((flows.len() > MOST_FLOWS_NAMED).then(|| "and more".into()));
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            NoSuchFlow { wanted: wanted.into(), known }
        })
    }
}

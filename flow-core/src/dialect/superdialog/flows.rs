//! A set: flows by name, of which none can name another.

use super::{Form, SuperDialog, set_of};
use crate::edit::Transaction;
use crate::flows::Bundler;
use crate::intent::Refusal;
use crate::naming::unused_name;
use crate::tree::{At, Key, Subtree};
use serde_json::json;

fn require_unused(set: At<'_>, name: &str) -> Result<(), Refusal> {
    set.get(name).map_or(Ok(()), |_| Err(Refusal(format!("Another flow of this set is already called “{name}”"))))
}

impl Bundler for SuperDialog {
    fn noun(&self) -> &'static str {
        "set"
    }

    fn holder<'t>(&self, root: At<'t>) -> Option<At<'t>> {
        set_of(root)
    }

    fn map_name(&self) -> Option<&'static str> {
        Some("flows")
    }

    fn add(&self, change: &mut Transaction<'_>, set: Key, model: Key, name: &str) -> Result<Key, Refusal> {
        require_unused(change.at(set)?, name)?;
        let flow = match Form::of(change.at(model)?) {
            Form::Native => json!({ "system_prompt": "", "initial_node": "", "nodes": [] }),
            Form::ReactFlow => json!({ "systemPrompt": "", "initialNodeId": "", "nodes": [], "edges": [] }),
            Form::HandBuilt => json!({ "system_prompt": "", "initial_node": "", "nodes": [], "edges": [] }),
        };
        change.append(&set.into(), Some(name), &flow)
    }

    fn rename(&self, change: &mut Transaction<'_>, flow: Key, name: &str) -> Result<(), Refusal> {
        let entry = change.at(flow)?;
        match entry.parent() {
            None => change.set(&crate::edit::Address::new(flow, &["name"]), &json!(name)).map(drop),
            Some(_) if entry.name() == name => Ok(()),
            Some(set) => require_unused(set, name).and_then(|()| change.rename(flow, name)),
        }
    }

    fn adopt(&self, change: &mut Transaction<'_>, set: Key, stem: &str, flows: Vec<Subtree>) -> Result<(), Refusal> {
        for mut rows in flows {
            let (Some(first), taken) = (rows.first_mut(), change.at(set)?) else { continue };
            let name =
                unused_name(first.name.as_ref().map_or(stem, |name| name.as_str()), |name| taken.get(name).is_some());
            first.name = Some(name.as_str().into());
            change.graft(&set.into(), rows)?;
        }
        Ok(())
    }
}

//! A bundle: a list of flows, which run one another by id.

use super::Turing;
use super::clip::nested;
use super::edit::extract;
use super::file::{ChatFlow, DEFINITION, File, Form, bundle_of, filled, trim};
use crate::edit::{Address, Transaction};
use crate::filenames::safe_stem;
use crate::flows::{Bundler, Extraction};
use crate::intent::Refusal;
use crate::naming::unused_name;
use crate::syntax;
use crate::tree::{At, Key, Subtree};
use crate::view::Flow;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

/// A new node, written in that form.
pub fn node(form: Form, flat: Json) -> Json {
    match flat {
        Json::Object(flat) if form != Form::Spec => nested(flat),
        flat => flat,
    }
}

fn setting(change: &Transaction<'_>, flow: Key, name: &str) -> Result<Address, Refusal> {
    Ok(Address::new(ChatFlow { entry: change.at(flow)?, form: Form::Spec }.settings().key(), &[name]))
}

/// An id made from `name` that no flow of the file has.
fn unused_id(change: &Transaction<'_>, name: &str) -> Result<String, Refusal> {
    let taken: FxHashSet<&str> = File::of(change.at(Key::ROOT)?).flows.iter().filter_map(|flow| flow.id()).collect();
    Ok(unused_name(&safe_stem(name).to_lowercase(), |id| taken.contains(id)))
}

/// Each map in these flows that names a sub-flow, with that id.
fn calls<'t>(flows: impl IntoIterator<Item = ChatFlow<'t>>) -> impl Iterator<Item = (At<'t>, &'t str)> {
    let calls = flows.into_iter().flat_map(ChatFlow::steps).flat_map(|step| step.sub_flow_calls());
    calls.filter_map(|call| Some((call, trim(filled(call, "subFlowId")?))))
}

fn set_all(change: &mut Transaction<'_>, texts: Vec<(Address, String)>) -> Result<(), Refusal> {
    texts.into_iter().try_for_each(|(at, text)| change.set(&at, &json!(text)).map(drop))
}

impl Bundler for Turing {
    fn noun(&self) -> &'static str {
        "bundle"
    }

    fn holder<'t>(&self, root: At<'t>) -> Option<At<'t>> {
        bundle_of(root)
    }

    fn map_name(&self) -> Option<&'static str> {
        None
    }

    fn admit(&self, change: &mut Transaction<'_>, flow: Key) -> Result<(), Refusal> {
        let at = setting(change, flow, "id")?;
        let settings = change.at(at.base)?;
        if filled(settings, "id").is_some() {
            return Ok(());
        }
        let id = json!(unused_id(change, filled(settings, "name").unwrap_or("main"))?);
        if settings.get("id").is_some() {
            change.set(&at, &id)
        } else {
            change.insert(at.base, None, Some("id"), &id)
        }?;
        Ok(())
    }

    fn add(&self, change: &mut Transaction<'_>, bundle: Key, model: Key, name: &str) -> Result<Key, Refusal> {
        let (id, model) = (unused_id(change, name)?, ChatFlow::at(change.at(model)?));
        let nodes = [node(model.form, json!({ "id": "start", "type": "start" }))];
        let graph = json!({ "nodes": nodes, "edges": [] });
        let flow = match model.form {
            Form::Spec | Form::Legacy => json!({ "id": id, "name": name, "nodes": nodes, "edges": [] }),
            Form::Wire | Form::Bare => json!({ "id": id, "name": name, "graph": graph }),
            Form::Payload => {
                let settings = json!({ "id": id, "name": name, DEFINITION: graph.to_string(), "enabled": 1 });
                if model.entry.get("chatFlow").is_some() { json!({ "chatFlow": settings }) } else { settings }
            }
        };
        // Through text, so that a graph in a string is read as one.
        let (_, flow) = syntax::read(&flow.to_string(), &[DEFINITION]).map_err(|error| Refusal(error.message))?;
        change.graft(&bundle.into(), flow.root().to_subtree())
    }

    fn rename(&self, change: &mut Transaction<'_>, flow: Key, name: &str) -> Result<(), Refusal> {
        let id = ChatFlow::at(change.at(flow)?).id();
        let callers = calls(File::of(change.at(Key::ROOT)?).flows).filter(|(_, called)| Some(*called) == id);
        let caches = callers.filter_map(|(call, _)| Some(call.get("subFlowName")?.key().into()));
        let texts = caches.chain([setting(change, flow, "name")?]).map(|at| (at, name.into())).collect();
        set_all(change, texts)
    }

    /// A flow whose id is taken gets another, and the flows of its own file still run it.
    fn adopt(&self, change: &mut Transaction<'_>, bundle: Key, _: &str, flows: Vec<Subtree>) -> Result<(), Refusal> {
        let ids = File::of(change.at(Key::ROOT)?).flows.into_iter().filter_map(ChatFlow::id);
        let taken: FxHashSet<String> = ids.map(Into::into).collect();
        let added = flows.into_iter().map(|rows| change.graft(&bundle.into(), rows));
        let added = added.collect::<Result<Vec<Key>, Refusal>>()?;
        let mut renamed = FxHashMap::default();
        for &flow in &added {
            self.admit(change, flow)?;
            let Some(old) = ChatFlow::at(change.at(flow)?).id().and_then(|id| taken.get(id)) else { continue };
            let new = unused_id(change, old)?;
            change.set(&setting(change, flow, "id")?, &json!(new))?;
            renamed.insert(old.as_str(), new);
        }
        let own = File::of(change.at(Key::ROOT)?).flows.into_iter().filter(|flow| added.contains(&flow.entry.key()));
        let follow =
            |(call, id): (At<'_>, &str)| Some((Address::new(call.key(), &["subFlowId"]), renamed.get(id)?.clone()));
        let texts = calls(own).filter_map(follow).collect();
        set_all(change, texts)
    }

    /// Turing's editor exports a flow without its id, so a call to it finds it only by the name beside the call.
    fn link(&self, change: &mut Transaction<'_>) -> Result<(), Refusal> {
        let flows = File::of(change.at(Key::ROOT)?).flows;
        let ids: FxHashSet<&str> = flows.iter().filter_map(|flow| flow.id()).collect();
        let mut by_name: FxHashMap<&str, Option<&str>> = FxHashMap::default();
        for (name, id) in flows.iter().filter_map(|flow| Some((flow.name()?, flow.id()))) {
            by_name.entry(name).and_modify(|only| *only = None).or_insert(id);
        }
        let meant = |(call, _): (At<'_>, &str)| {
            let id = (*by_name.get(filled(call, "subFlowName")?)?)?;
            Some((Address::new(call.key(), &["subFlowId"]), id.into()))
        };
        let texts = calls(flows.iter().copied()).filter(|(_, id)| !ids.contains(id)).filter_map(meant).collect();
        set_all(change, texts)
    }

    fn has_sub_flows(&self) -> bool {
        true
    }

    fn extract(&self, change: &mut Transaction<'_>, flow: &Flow, what: &Extraction, into: Key) -> Result<Key, Refusal> {
        extract(change, flow, what, into)
    }
}

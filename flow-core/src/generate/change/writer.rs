//! Changing a copy of the document by intents, and only where a value differs.

use super::masks;
use crate::check::Finding;
use crate::dialect::positions;
use crate::document::Document;
use crate::edit::{Address, Edit};
use crate::intent::Intent;
use crate::layout::displayed;
use crate::secrets::Secrets;
use crate::tree::{At, Key, KeyMaker};
use crate::view::Positions;
use serde_json::{Value as Json, json};

/// Each may cost a pass over the flow.
const MOST_INTENTS: usize = 1_000;
const GONE: &str = "that entry has been removed";

pub struct Writer<'a> {
    pub before: &'a Document,
    pub secrets: &'a Secrets,
    pub document: Document,
    pub edits: Vec<Edit>,
    keys: KeyMaker,
    intents: usize,
}

impl<'a> Writer<'a> {
    pub fn new(before: &'a Document, secrets: &'a Secrets, keys: KeyMaker) -> Self {
        Self { before, secrets, document: before.clone(), edits: Vec::new(), keys, intents: 0 }
    }

    /// In the flow that holds the entry `near`. Returns what it added.
    pub fn perform(&mut self, near: Key, intent: &Intent) -> Result<Option<Key>, String> {
        self.intents += 1;
        if self.intents > MOST_INTENTS {
            return Err("that is too much to change at once".into());
        }
        let view = self.document.view();
        let around = self.document.get(near).and_then(|at| at.ancestors().find_map(|at| view.flow(at.key())));
        let flow = around.or(view.flows().first()).ok_or("this file has no flow")?.key;
        let performed = self.document.perform(flow, intent, &mut self.keys).map_err(|refusal| refusal.0)?;
        self.edits.extend(performed.edits);
        Ok(performed.added)
    }

    /// Whether those steps from `at` lead through a node that does not exist.
    pub fn holds_nodes(&self, at: At<'_>, beyond: &[String]) -> bool {
        beyond.len() > 1 && at.children().any(|child| self.document.view().node(child.key()).is_some())
    }

    pub fn make(&mut self, base: Key, names: &[String], value: Json) -> Result<(), String> {
        masks::require_unmasked(&json!([names, value]))?;
        self.perform(base, &Intent::Set { at: address(base, names), value }).map(drop)
    }

    pub fn append(&mut self, base: Key, names: &[String], value: Json) -> Result<Key, String> {
        masks::require_unmasked(&json!([names, value]))?;
        self.perform(base, &Intent::Append { to: address(base, names), name: None, value })?.ok_or(GONE.into())
    }

    /// A node goes with its edges.
    pub fn remove(&mut self, key: Key) -> Result<(), String> {
        let flows = self.document.view().flows();
        let is_drawn = flows.iter().any(|flow| flow.node(key).is_some() || flow.edge(key).is_some());
        self.perform(key, &if is_drawn { Intent::Delete(vec![key]) } else { Intent::Remove(key) }).map(drop)
    }

    /// Entries of a map that `value` does not name stay, and so does whatever it gives as the model saw it.
    pub fn merge(&mut self, key: Key, value: &Json) -> Result<(), String> {
        let at = self.document.get(key).ok_or(GONE)?;
        match value {
            _ if masks::shown(&self.document, at, self.secrets) == *value => Ok(()),
            Json::Object(entries) if at.is_map() => entries.iter().try_for_each(|(name, entry)| {
                match self.document.get(key).ok_or(GONE)?.get(name).map(At::key) {
                    Some(child) => self.merge(child, entry),
                    None => self.make(key, std::slice::from_ref(name), entry.clone()),
                }
            }),
            Json::Array(items) if at.is_list() => self.merge_items(key, items),
            Json::String(text) if !at.value().is_container() => {
                let value = masks::restored(at.as_shown().unwrap_or_default(), text, self.secrets)?.into();
                self.perform(key, &Intent::Set { at: key.into(), value }).map(drop)
            }
            _ if at.descendants().filter_map(At::as_shown).any(|text| self.secrets.occur_in(text)) => {
                Err("it would write over a secret".into())
            }
            _ => self.make(key, &[], value.clone()),
        }
    }

    /// An item is the old one that has its content or its id, or else the one without an id that stood in its place.
    fn merge_items(&mut self, list: Key, items: &[Json]) -> Result<(), String> {
        let shown = |at: At<'_>| Some((at.key(), masks::shown(&self.document, at, self.secrets)));
        let mut old: Vec<_> = self.document.get(list).ok_or(GONE)?.items().map(shown).collect();
        let mut pairs = vec![None; items.len()];
        let likenesses: [fn(&Json, &Json, bool) -> bool; 3] = [
            |old, new, _| old == new,
            |old, new, _| !new["id"].is_null() && old["id"] == new["id"],
            |old, _, is_in_place| is_in_place && old["id"].is_null(),
        ];
        for is_like in likenesses {
            for (place, pair) in pairs.iter_mut().enumerate().filter(|(_, pair)| pair.is_none()) {
                *pair = old.iter_mut().enumerate().find_map(|(index, candidate)| {
                    candidate.take_if(|(_, data)| is_like(data, &items[place], index == place)).map(|(key, _)| key)
                });
            }
        }
        old.into_iter().flatten().try_for_each(|(key, _)| self.perform(key, &Intent::Remove(key)).map(drop))?;
        let mut after = None;
        for (item, pair) in items.iter().zip(pairs) {
            let entry = match pair {
                Some(key) => self.merge(key, item).map(|()| key)?,
                None => self.append(list, &[], item.clone())?,
            };
            if self.document.get(entry).ok_or(GONE)?.previous().map(At::key) != after {
                self.perform(entry, &Intent::Reorder { entry, after })?;
            }
            after = Some(entry);
        }
        Ok(())
    }

    /// Where the file holds positions, each new node needs one.
    pub fn place_new_nodes(&mut self) -> Result<(), String> {
        let mut places = Vec::new();
        for flow in self.document.view().flows().iter().filter(|flow| flow.positions == Positions::InFile) {
            let corners = std::cell::LazyCell::new(|| displayed(flow));
            for (index, node) in flow.nodes().iter().enumerate() {
                let is_new = self.before.get(node.key).is_none() && self.document.get(node.key).is_some_and(At::is_map);
                places.extend((is_new && node.position.is_none()).then(|| (node.key, corners[index])));
            }
        }
        places
            .into_iter()
            .try_for_each(|(node, corner)| self.make(node, &[positions::FIELD.into()], positions::written(corner)))
    }

    /// Makes the sure fixes, and says whether anything changed.
    pub fn fix(&mut self, findings: &[Finding]) -> bool {
        let (before, mut made) = (self.edits.len(), Vec::new());
        for finding in findings {
            if let Some(fix) = finding.advice.sure_fix().filter(|fix| !made.contains(fix)) {
                // One that is refused leaves its finding for the model.
                self.perform(finding.at, &Intent::Fix(fix.clone())).ok();
                made.push(fix);
            }
        }
        self.edits.len() > before
    }
}

fn address(base: Key, names: &[String]) -> Address {
    Address { base, path: names.iter().map(Into::into).collect() }
}

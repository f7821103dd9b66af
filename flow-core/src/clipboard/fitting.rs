//! A clip on its way into a flow.

use super::Names;
use crate::check::names::listed;
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::references::{Kind, Renames};
use crate::tree::{At, Key};
use crate::view::{Flow, Identity};
use rustc_hash::FxHashMap;
use serde_json::json;

pub struct Fitting<'f> {
    /// Edits the clip.
    pub(crate) change: Transaction<'f>,
    /// The clip before anything in it was renamed.
    pub(crate) clip: &'f Flow,
    /// The flow that it goes into, and that flow's entry.
    pub(crate) flow: &'f Flow,
    pub(crate) home: At<'f>,
    /// Applied to the whole clip at the end, wording included.
    pub(crate) renames: Renames,
    /// For the designer, one sentence each.
    pub(super) notes: Vec<String>,
    /// Entries of the clip, each with the list or map that it is added to.
    pub(super) brought: Vec<(Address, Key)>,
}

impl Fitting<'_> {
    /// The entries in the list or map at that path of the clip.
    pub(crate) fn members(&self, path: &[&str]) -> Vec<Key> {
        let holder = self.change.find(&Address::new(self.clip.key, path));
        holder.into_iter().flat_map(At::children).map(At::key).collect()
    }

    pub(crate) fn bring(&mut self, entries: Vec<Key>, to: &Address) {
        self.brought.extend(entries.into_iter().map(|entry| (to.clone(), entry)));
    }

    /// Adds `sentence`, ended by the names, if there are any.
    pub(crate) fn flag(&mut self, sentence: &str, names: &[String]) {
        if !names.is_empty() {
            self.notes.push(format!("{sentence}: {}.", listed(names.iter().map(String::as_str))));
        }
    }

    /// Those of the clip's `declarations` whose name none of `known` has. The others are flagged if they differ.
    pub(crate) fn undeclared<'k>(
        &mut self,
        declarations: Vec<Key>,
        known: impl Iterator<Item = At<'k>>,
        name_of: for<'t> fn(At<'t>) -> Option<&'t str>,
        plural: &str,
    ) -> Vec<Key> {
        let known: FxHashMap<&str, At<'k>> = known.filter_map(|entry| Some((name_of(entry)?, entry))).collect();
        let (mut new, mut differing) = (Vec::new(), Vec::new());
        for entry in declarations.into_iter().filter_map(|key| self.change.at(key).ok()) {
            match name_of(entry).and_then(|name| known.get_key_value(name)) {
                Some((name, own)) if own.to_json() != entry.to_json() => differing.push((*name).to_owned()),
                Some(_) => {}
                None => new.push(entry.key()),
            }
        }
        self.flag(&format!("These {plural} are set up differently here, and stay as they are"), &differing);
        new
    }

    /// Gives each of `owners` whose `id` is taken a new one. Those that shared an id still do.
    pub(crate) fn renew_ids(&mut self, kind: Kind, owners: &[Key], taken: Vec<String>) -> Result<(), Refusal> {
        let id_of =
            |&owner: &Key| self.change.at(owner).ok()?.get("id").and_then(|id| Some((id.key(), id.as_shown()?)));
        let ids: Vec<(Key, String)> = owners.iter().filter_map(id_of).map(|(key, id)| (key, id.into())).collect();
        let mut names = Names::new(taken, ids.iter().map(|(_, id)| id));
        let mut renamed = FxHashMap::<String, String>::default();
        for (key, old) in ids {
            if let Some(new) = renamed.get(&old).cloned().or_else(|| names.instead_of(&old)) {
                self.change.set(&key.into(), &json!(new))?;
                self.renames.insert(kind, &old, &new);
                renamed.insert(old, new);
            }
        }
        Ok(())
    }

    pub(super) fn renew_node_ids(&mut self) -> Result<(), Refusal> {
        let ids = |flow: &Flow| flow.nodes().iter().map(|node| node.id.to_string()).collect::<Vec<_>>();
        let (clip, mut names) = (self.clip, Names::new(ids(self.flow), ids(self.clip)));
        let mut renamed = FxHashMap::<&str, String>::default();
        for node in clip.nodes().iter().filter(|node| !node.id.is_empty()) {
            let Some(new) = names.instead_of(&node.id) else { continue };
            match node.identity {
                Identity::Field(field) => _ = self.change.set(&Address::new(node.key, &[field]), &json!(new))?,
                Identity::Name => self.change.rename_to_unused(node.key, &new)?,
                Identity::None => continue,
            }
            // Edges go by the first node that has an id.
            renamed.entry(&node.id).or_insert(new);
        }
        renamed.iter().for_each(|(old, new)| self.renames.insert(Kind::Node, old, new));
        let ends = clip.edges().iter().flat_map(|edge| edge.source.iter().chain([&edge.target]));
        for reference in ends.chain(&clip.mentions) {
            if let Some(new) = reference.id.as_deref().and_then(|id| renamed.get(id)) {
                self.change.set(&reference.address(), &json!(new))?;
            }
        }
        Ok(())
    }
}

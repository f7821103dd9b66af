//! Waivers by id, as the `[lint]` table of `turnwise.toml` holds them.

use super::{Rule, Waiver, reading};
use crate::document::Document;
use crate::tree::Key;
use crate::view::{Flow, View};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, de};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use toml_writer::ToTomlValue;

pub const FILENAME: &str = "turnwise.toml";

/// `Files` is a set of globs, which whoever has paths reads and matches.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, bound = "Files: Deserialize<'de>", expecting = "a table")]
pub struct Settings<Files> {
    #[serde(default)]
    silence: Vec<Code>,
    #[serde(default)]
    supplied: Vec<String>,
    #[serde(default)]
    within: Vec<Scope<Files>>,
}

/// Settings for whatever has all of the files, flow and node that are given.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
struct Scope<Files> {
    files: Option<Files>,
    flow: Option<String>,
    node: Option<String>,
    /// Which one is meant, where several nodes or flows fit.
    nth: Option<NonZeroUsize>,
    #[serde(default)]
    silence: Vec<Code>,
    #[serde(default)]
    supplied: Vec<String>,
}

/// The code of a rule that can be silenced.
#[derive(Debug)]
struct Code(String);

impl Code {
    fn new(code: &str) -> Result<Self, String> {
        match reading::RULES.contains(&Rule::asked_for(code)?) {
            true => Err(format!("`{code}` cannot be silenced, since it means that nothing was checked")),
            false => Ok(Self(code.into())),
        }
    }
}

// Refused in a visitor, a code gets its own place in the error, and not that of its list.
impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;
        impl de::Visitor<'_> for Reader {
            type Value = Code;

            fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str("a rule's code")
            }

            fn visit_str<E: de::Error>(self, code: &str) -> Result<Code, E> {
                Code::new(code).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Reader)
    }
}

/// A waiver, and where the settings give it.
pub struct Grant<'s, Files> {
    pub waiver: Waiver,
    /// The index of its `[[lint.within]]` table and that table's `files`, if it has both.
    pub table: Option<(usize, &'s Files)>,
    /// The node, flow or file that its table names.
    pub scope: Key,
}

impl<Files> Settings<Files> {
    /// What these settings mean for one document. `is_among` says whether its file is one of those.
    pub fn waivers(&self, document: &Document, is_among: impl Fn(&Files) -> bool) -> BTreeSet<Waiver> {
        self.grants(document, is_among).into_iter().map(|grant| grant.waiver).collect()
    }

    pub fn grants(&self, document: &Document, is_among: impl Fn(&Files) -> bool) -> Vec<Grant<'_, Files>> {
        let mut grants = Vec::new();
        let mut grant = |table, (flow, within): (Key, Key), silence: &[Code], supplied: &[String]| {
            let silenced = silence.iter().map(|Code(rule)| Waiver::Silenced { within, rule: rule.clone() });
            let supplied = supplied.iter().map(|name| Waiver::Supplied { flow, variable: name.clone() });
            grants.extend(silenced.chain(supplied).map(|waiver| Grant { waiver, table, scope: within }));
        };
        let mut names = Names::of(document);
        for found in names.fitting(None, None) {
            grant(None, found, &self.silence, &self.supplied);
        }
        let tables = self.within.iter().enumerate();
        for (table, scope) in tables.filter(|(_, scope)| scope.files.as_ref().is_none_or(&is_among)) {
            let fitting = names.fitting(scope.flow.as_deref(), scope.node.as_deref()).into_iter().enumerate();
            for (_, found) in fitting.filter(|(index, _)| scope.nth.is_none_or(|nth| nth.get() == index + 1)) {
                grant(scope.files.as_ref().map(|files| (table, files)), found, &scope.silence, &scope.supplied);
            }
        }
        grants
    }
}

/// The keys by which a table names a node, a flow or the file, each with its value as TOML if it is needed.
pub type Naming = [(&'static str, Option<String>); 3];

/// Finds what ids stand for, and the other way round.
pub struct Names<'d> {
    view: &'d View,
    flows: &'d [Flow],
    /// Made when a node is first asked for.
    nodes: Option<FxHashMap<&'d str, Vec<(&'d Flow, Key)>>>,
}

impl<'d> Names<'d> {
    pub fn of(document: &'d Document) -> Self {
        Self { view: document.view(), flows: document.view().flows(), nodes: None }
    }

    /// None for what has been deleted.
    pub fn naming(&mut self, key: Key) -> Option<Naming> {
        let view = self.view;
        let (flow, node) = match (view.node(key), view.flow(key)) {
            _ if key == Key::ROOT => (None, None),
            (Some((flow, node)), _) => ((self.flows.len() > 1).then(|| flow.id_or_name()), Some(&*node.id)),
            (_, Some(flow)) => (Some(flow.id_or_name()), None),
            (None, None) => return None,
        };
        let fitting = self.fitting(flow, node);
        let index = fitting.iter().position(|(_, found)| *found == key && key != Key::ROOT);
        Some([
            ("flow", flow.map(|id| id.to_toml_value())),
            ("node", node.map(|id| id.to_toml_value())),
            ("nth", index.filter(|_| fitting.len() > 1).map(|index| (index + 1).to_string())),
        ])
    }

    /// A table that holds those lists for `key`, in the file at `path`.
    pub(crate) fn table(&mut self, path: &str, key: Key, lists: &[(&'static str, &[&str])]) -> Option<String> {
        let list = |(name, items): (&'static str, &[&str])| (name, (!items.is_empty()).then(|| items.to_toml_value()));
        let entries = [list(("files", &[&as_glob(path)]))].into_iter().chain(self.naming(key)?);
        let entries = entries.chain(lists.iter().copied().map(list));
        let lines: String = entries.filter_map(|(name, value)| Some(format!("{name} = {}\n", value?))).collect();
        Some(format!("\n[[lint.within]]\n{lines}"))
    }

    /// Each node with that id, or else each flow with that id or name, or else the file: its flow, and its key.
    fn fitting(&mut self, flow: Option<&str>, node: Option<&str>) -> Vec<(Key, Key)> {
        let fits = |candidate: &Flow| flow.is_none_or(|flow| flow == candidate.id_or_name() || flow == candidate.name);
        let Some(node) = node else {
            if self.flows.is_empty() && flow.is_none() {
                return vec![(Key::ROOT, Key::ROOT)];
            }
            let flows = self.flows.iter().filter(|candidate| fits(candidate));
            return flows.map(|found| (found.key, if flow.is_some() { found.key } else { Key::ROOT })).collect();
        };
        let nodes = self.nodes.get_or_insert_with(|| {
            let mut nodes: FxHashMap<&str, Vec<_>> = FxHashMap::default();
            for flow in self.flows {
                flow.nodes().iter().for_each(|node| nodes.entry(&node.id).or_default().push((flow, node.key)));
            }
            nodes
        });
        nodes
            .get(node)
            .into_iter()
            .flatten()
            .filter(|(flow, _)| fits(flow))
            .map(|(flow, node)| (flow.key, *node))
            .collect()
    }
}

impl Document {
    /// The text of a `turnwise.toml` that holds this document's waivers, for a file called `filename` in any folder.
    /// It can also be added to the end of another.
    pub fn settings_text(&self, filename: &str) -> String {
        let mut scopes: BTreeMap<Key, [Vec<&str>; 2]> = BTreeMap::new();
        for waiver in self.waivers() {
            let [silence, supplied] = scopes.entry(waiver.scope()).or_default();
            match waiver {
                Waiver::Silenced { rule, .. } => silence.extend(Code::new(rule).ok().map(|_| &**rule)),
                Waiver::Supplied { variable, .. } => supplied.push(variable),
            }
        }
        let mut names = Names::of(self);
        let mut text =
            String::from("# Settings for `turnwise lint`. Keep this beside the flow, or in a folder above it.\n");
        for (key, [silence, supplied]) in scopes {
            text.extend(names.table(filename, key, &[("silence", &silence), ("supplied", &supplied)]));
        }
        text
    }
}

/// The glob that matches that name alone.
pub fn as_glob(filename: &str) -> String {
    filename.chars().map(|c| if "*?[]{}\\".contains(c) { format!("[{c}]") } else { c.into() }).collect()
}

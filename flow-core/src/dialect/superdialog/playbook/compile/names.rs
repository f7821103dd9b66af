//! Where a playbook keeps what a flow's templates read. A flow has one set of names, and a playbook three.

use super::source::Source;
use super::templates;
use super::tools::Path;
use crate::dialect::superdialog::loaded::{Loaded, pairs, text};
use crate::dialect::superdialog::playbook::keywords::PIPELINE;
use crate::dialect::superdialog::references::BUILT_IN;
use crate::limits::MAX_FILE_BYTES;
use crate::naming::unused_name;
use crate::references::lexer::{is_identifier, is_word_letter};
use crate::secrets::{is_secret_name, mask};
use crate::tree::{At, Key};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

/// Of the actions that copy to one name, those that speech looks at.
const MOST_COPIES: usize = 8;
/// In Jinja, a dot before one of these gives a method of the map.
const METHODS: &[&str] =
    &["clear", "copy", "fromkeys", "get", "items", "keys", "pop", "popitem", "setdefault", "update", "values"];

#[derive(Clone, Copy)]
pub enum Use<'n> {
    /// Part of a request, under that name. It can read the environment.
    Request(&'n str),
    Speech,
    /// Text that the engine does not fill in.
    Unrendered,
}

/// A value of the environment.
#[derive(Default)]
struct Setting<'t> {
    value: Option<&'t str>,
    /// The actions that set it, each with its path.
    copies: Vec<(usize, &'t str)>,
    /// Whether a request sends it as a credential.
    is_credential: bool,
}

/// A way in which a template will not do what it did.
pub struct Doubt {
    pub at: Key,
    pub why: &'static str,
    pub harm: Harm,
}

/// Whether the conversation will be the worse for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Harm {
    Sure,
    Possible,
}

pub struct Names<'t> {
    settings: FxHashMap<&'t str, Setting<'t>>,
    /// What each saved answer is called in the playbook.
    results: FxHashMap<&'t str, String>,
    /// Whether any exit saves that name.
    slots: rustc_hash::FxHashSet<&'t str>,
    /// Where each action saves its answer.
    pub stores: Vec<Option<String>>,
    pub doubts: Vec<Doubt>,
    /// The bytes of environment values that have been put into speech.
    pub written_out: usize,
}

impl<'t> Names<'t> {
    pub fn new(flow: &Loaded<'t>, source: &Source<'t>) -> Self {
        let mut settings: FxHashMap<&str, Setting<'t>> = FxHashMap::default();
        for (name, value) in pairs(flow.environment()) {
            settings.entry(name).or_default().value = value.as_str();
        }
        for (index, action) in source.actions.iter().enumerate() {
            for update in action.list("env_updates") {
                let setting = settings.entry(text(update.get("env_key"))).or_default();
                setting.copies.push((index, text(update.get("result_path"))));
            }
        }
        let stored = || source.actions.iter().map(|action| action.text("store_response_as"));
        let mut results: FxHashMap<&str, String> =
            stored().flatten().filter(|name| !name.is_empty()).map(|name| (name, name.into())).collect();
        if results.contains_key(PIPELINE) {
            let other = unused_name("pipeline_result", |name| results.contains_key(name));
            results.insert(PIPELINE, other);
        }
        let stores = stored().map(|name| name.map(|name| results.get(name).cloned().unwrap_or_default())).collect();
        let properties = source.edges.iter().filter_map(|edge| edge.properties()).flat_map(At::entries);
        let slots = properties.map(At::name).collect();
        Self { settings, results, slots, stores, doubts: Vec::new(), written_out: 0 }
    }

    pub fn result(&self, name: &str) -> Option<&str> {
        self.results.get(name).map(String::as_str)
    }

    pub fn is_setting(&self, name: &str) -> bool {
        self.settings.contains_key(name)
    }

    /// Whether the flow gives it a value.
    pub fn is_known(&self, name: &str) -> bool {
        self.is_setting(name) || self.results.contains_key(name) || self.slots.contains(name)
    }

    pub fn doubt(&mut self, at: Key, why: &'static str, harm: Harm) {
        self.doubts.push(Doubt { at, why, harm });
    }

    pub fn rewritten(&mut self, entry: At<'_>, used: Use<'_>) -> String {
        self.rewrite(text(Some(entry)), entry.key(), used)
    }

    pub fn rewrite(&mut self, text: &str, at: Key, used: Use<'_>) -> String {
        templates::rewrite(text, self, at, used)
    }

    /// Takes note that a request sends the setting `name` under `label`.
    pub fn sent_as(&mut self, name: &str, label: &str) {
        if let Some(setting) = self.settings.get_mut(name) {
            setting.is_credential = setting.is_credential || is_secret_name(label);
        }
    }

    fn is_secret(&self, name: &str) -> bool {
        self.settings.get(name).is_some_and(|setting| {
            setting.is_credential
                || is_secret_name(name)
                || setting.copies.iter().any(|(_, path)| path.rsplit('.').next().is_some_and(is_secret_name))
                || setting.value.is_some_and(|value| mask(value) != value)
        })
    }

    /// The value of a setting that is no secret and that nothing in the flow changes.
    pub fn constant(&mut self, name: &str) -> Option<&'t str> {
        let setting = self.settings.get(name).filter(|setting| setting.copies.is_empty())?;
        let is_fit = self.written_out <= MAX_FILE_BYTES && !self.slots.contains(name) && !self.is_secret(name);
        setting.value.filter(|_| is_fit).inspect(|value| self.written_out += value.len())
    }

    /// The expression that reads `name`. It needs brackets if it has a `|`.
    pub fn expression(&mut self, name: &str, at: Key, used: Use<'_>) -> String {
        if self.is_setting(name) {
            return match used {
                Use::Speech => self.spoken(name, at),
                Use::Request(_) if self.slots.contains(name) => {
                    let why =
                        "It reads the environment's value of a name that an exit also saves, never the saved one.";
                    self.doubt(at, why, Harm::Sure);
                    member("env", name)
                }
                Use::Request(_) | Use::Unrendered => member("env", name),
            };
        }
        if let Some(result) = self.results.get(name) {
            let expression = member("results", result);
            if let Use::Request(_) = used {
                self.doubt(
                    at,
                    "In a playbook, a request fails unsent if it reads an answer that has not come.",
                    Harm::Possible,
                );
            }
            return expression;
        }
        if BUILT_IN.contains(&name) && !self.slots.contains(name) {
            self.doubt(at, "A playbook supplies no date or time, so the host must set that slot.", Harm::Sure);
        }
        member("slots", name)
    }

    /// Speech cannot see the environment, so it reads what the caller or host gave, else an answer, else the value.
    fn spoken(&mut self, name: &str, at: Key) -> String {
        if self.written_out > MAX_FILE_BYTES || self.is_secret(name) {
            let why = "It reads a secret of the environment, which is kept out of speech and prompts, and so is blank.";
            self.doubt(at, why, Harm::Sure);
            return member("env", name);
        }
        let (value, copies): (_, Vec<_>) = self.settings.get(name).map_or_else(Default::default, |setting| {
            (setting.value, setting.copies.iter().rev().take(MOST_COPIES).copied().collect())
        });
        let mut expression = member("slots", name);
        let copied: Vec<String> = copies.iter().filter_map(|&(action, path)| self.copied(action, path, name)).collect();
        if copied.len() < copies.len() {
            self.doubt(
                at,
                "It reads a value that is copied from a header or from nowhere, which stays unset.",
                Harm::Sure,
            );
        } else if !copies.is_empty() {
            let why =
                "Speech cannot see the environment, so a copied value is read from the answer that it comes from.";
            self.doubt(at, why, Harm::Possible);
        }
        for other in copied.into_iter().chain(value.map(|value| Json::from(value).to_string())) {
            expression.extend(["|default(", &other, ")"]);
        }
        self.written_out += expression.len();
        expression
    }

    /// Where speech finds what an action copies to `name`. The action saves its answer from now on.
    fn copied(&mut self, action: usize, path: &str, name: &str) -> Option<String> {
        if matches!(Path::of(path), Path::Astray) || path.starts_with("headers") {
            return None;
        }
        if self.stores[action].as_ref().is_none_or(String::is_empty) {
            let stem = format!("{}_answer_{}", name.replace(|letter| !is_word_letter(letter), "_"), action + 1);
            self.stores[action] = Some(unused_name(&stem, |name| self.results.contains_key(name)));
        }
        let (answer, path) =
            (member("results", self.stores[action].as_ref()?), if path == "success" { "ok" } else { path });
        Some(path.split('.').fold(answer, |owner, key| member(&owner, key)))
    }
}

fn member(owner: &str, name: &str) -> String {
    if is_identifier(name) && !METHODS.contains(&name) {
        [owner, ".", name].concat()
    } else {
        format!("{owner}[{}]", Json::from(name))
    }
}

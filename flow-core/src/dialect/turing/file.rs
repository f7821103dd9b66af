//! Where the flows of a file are, and in which form each is written.

use super::graph::{Link, Step};
use crate::tree::{At, Children};

/// The entry of an import payload that holds the graph as JSON text.
pub const DEFINITION: &str = "definitionJson";

/// The setting that holds a map of slots as JSON text.
pub const INHERITANCE: &str = "slotInheritanceJson";

/// Flow settings that no other format has.
pub const OWN_SETTINGS: &[&str] = &["guardrailMethod", "triggerMode", "triggerLanguage", "triggerDescription"];

/// How one flow is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// What people write for the transpiler: flat nodes with no positions.
    Spec,
    /// Settings around a `graph`.
    Wire,
    /// As `Wire`, with the nodes and edges beside the settings.
    Legacy,
    /// Nodes and edges alone.
    Bare,
    /// What the server's API takes and gives, with the graph in a string.
    Payload,
}

impl Form {
    /// The maps that lead from a node to its fields.
    pub fn path_to_fields(self) -> &'static [&'static str] {
        if self == Self::Spec { &[] } else { &["data"] }
    }

    /// None if nothing in the flow tells an authoring spec from a legacy export.
    fn of(flow: At<'_>) -> Option<Self> {
        if flow.get("chatFlow").or(flow.get(DEFINITION)).is_some() {
            return Some(Self::Payload);
        }
        if flow.get("graph").is_some_and(|graph| graph.is_map() || flow.get("nodes").is_none()) {
            return Some(Self::Wire);
        }
        let mut settings = ["name", "description", "slots", "personas"].iter().chain(OWN_SETTINGS);
        let has_settings = settings.any(|name| flow.get(name).is_some());
        let exported = if has_settings { Self::Legacy } else { Self::Bare };
        // A vote, so that one odd node is a fault and not another form.
        let sample = || flow.list("nodes").filter(|node| node.is_map()).take(32);
        let (nested, all) = (sample().filter(|node| node.get("data").is_some()).count(), sample().count());
        if all > 0 {
            return Some(if 2 * nested >= all { exported } else { Self::Spec });
        }
        // An editor writes out each of its settings, set or not, and has none of the others.
        let has = |name: &&str| flow.get(name).is_some();
        let has_unset = flow.entries().any(At::is_null)
            || flow.get("slots").is_some_and(|slots| slots.is_list() && slots.first_child().is_none());
        let is_from_editor = has_unset
            && ["description", "guardrailMethod", "triggerDescription", "triggerMode"].iter().all(has)
            && !["id", "triggerLanguage", "personas"].iter().any(has);
        (!has_settings || is_from_editor).then_some(exported)
    }
}

pub struct File<'t> {
    /// The list of flows, unless the file is a single one.
    pub bundle: Option<At<'t>>,
    pub flows: Vec<ChatFlow<'t>>,
}

impl<'t> File<'t> {
    pub fn of(root: At<'t>) -> Self {
        let bundle = bundle_of(root);
        let entries: Vec<At<'t>> = match bundle {
            Some(bundle) => bundle.items().filter(|item| item.is_map()).collect(),
            None => vec![root],
        };
        let usual = entries.iter().find_map(|entry| Form::of(*entry)).unwrap_or(Form::Spec);
        let flow = |entry: At<'t>| {
            // An item with no graph at all is a broken flow of its neighbours' form.
            let has_graph = ["nodes", "graph", "chatFlow", DEFINITION].iter().any(|name| entry.get(name).is_some());
            let fallback = if has_graph && usual != Form::Legacy { Form::Spec } else { usual };
            ChatFlow { entry, form: Form::of(entry).filter(|_| has_graph).unwrap_or(fallback) }
        };
        Self { bundle, flows: entries.into_iter().map(flow).collect() }
    }

    /// The map around the bundle, if the file is a recipe.
    pub fn recipe(&self) -> Option<At<'t>> {
        self.bundle?.parent()
    }
}

pub fn bundle_of(root: At<'_>) -> Option<At<'_>> {
    Some(root.get("bundle").unwrap_or(root)).filter(|bundle| bundle.is_list())
}

#[derive(Clone, Copy)]
pub struct ChatFlow<'t> {
    /// Holds the whole flow, and directly its slots and personas.
    pub entry: At<'t>,
    pub form: Form,
}

impl<'t> ChatFlow<'t> {
    /// The flow with that entry, in the form that it has among the others of its file.
    pub fn at(entry: At<'t>) -> Self {
        let own = File::of(entry.tree().root()).flows.into_iter().find(|flow| flow.entry.key() == entry.key());
        own.unwrap_or(Self { entry, form: Form::Spec })
    }

    /// Holds the name and the other settings.
    pub fn settings(self) -> At<'t> {
        self.entry.get("chatFlow").unwrap_or(self.entry)
    }

    /// Where the nodes and edges belong, whatever it holds.
    pub fn graph(self) -> Option<At<'t>> {
        match self.form {
            Form::Spec | Form::Legacy | Form::Bare => Some(self.entry),
            Form::Wire => self.entry.get("graph"),
            Form::Payload => self.settings().get(DEFINITION),
        }
    }

    pub fn id(self) -> Option<&'t str> {
        filled(self.settings(), "id").map(trim)
    }

    pub fn name(self) -> Option<&'t str> {
        filled(self.settings(), "name")
    }

    /// Whether its answers are checked by patterns, with no model. The server takes that as the default.
    pub fn is_heuristic(self) -> bool {
        filled(self.settings(), "guardrailMethod").map_or(self.form == Form::Payload, |method| method == "HEURISTIC")
    }

    /// Only an import payload can turn a flow off.
    pub fn is_enabled(self) -> bool {
        self.form != Form::Payload || filled(self.settings(), "enabled") != Some("0")
    }

    pub fn steps(self) -> impl Iterator<Item = Step<'t>> {
        self.listed("nodes").map(move |entry| Step::of(entry, self.form))
    }

    pub fn links(self) -> impl Iterator<Item = Link<'t>> {
        self.listed("edges").filter(|entry| entry.is_map()).map(Link)
    }

    fn listed(self, name: &str) -> Children<'t> {
        self.graph().map(|graph| graph.list(name)).unwrap_or_default()
    }
}

/// The entry `name`, unless it is absent or null, which Turing treats alike.
pub fn given<'t>(owner: At<'t>, name: &str) -> Option<At<'t>> {
    owner.get(name).filter(|entry| !entry.is_null())
}

/// The text of the entry `name`, unless it is blank.
pub fn filled<'t>(owner: At<'t>, name: &str) -> Option<&'t str> {
    owner.get(name)?.as_shown().filter(|text| !trim(text).is_empty())
}

/// As JavaScript trims: unlike Rust, it takes a byte-order mark and leaves U+0085.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'))
}

//! The places in a React Flow export where SuperDialog's importer looks for each field, in its order.

use super::catalog;
use super::facts::filled;
use crate::catalog::{Choice, Control, Field, choice, field};
use crate::dialect::pydantic::is_truthy;
use crate::tree::At;
use serde_json::Value as Json;

/// One field of the native model.
pub struct Spellings {
    pub native: &'static str,
    pub places: &'static [Field],
}

const fn at(within: &'static [&'static str], name: &'static str, field: Field) -> Field {
    Field { name, within, ..field }
}

macro_rules! spellings {
    ($name:ident = $field:expr; $($within:ident . $spelling:literal),+) => {
        pub const $name: Spellings = Spellings { native: $field.name, places: &[$(at($within, $spelling, $field)),+] };
    };
}

const TOP: &[&str] = &[];
const DATA: &[&str] = &["data"];
const CONFIG: &[&str] = &["config"];
const GLOBAL: &[&str] = &["globalConfig"];

spellings!(SYSTEM_PROMPT = catalog::SYSTEM_PROMPT; CONFIG."systemPrompt", TOP."systemPrompt", CONFIG."system_prompt",
    TOP."system_prompt", GLOBAL."systemPrompt", GLOBAL."system_prompt");
spellings!(START = catalog::INITIAL_NODE; CONFIG."initialNodeId", TOP."initialNodeId", CONFIG."initial_node_id",
    TOP."initial_node_id", TOP."initialNode", TOP."initial_node", TOP."startNodeId");
spellings!(NAME = catalog::NAME; DATA."name", DATA."label");
spellings!(INSTRUCTION = catalog::BRIEF; DATA."instructions", DATA."instruction");
spellings!(STATIC_TEXT = catalog::SCRIPT; DATA."staticResponse", DATA."static_text");
spellings!(IS_FINAL = catalog::IS_FINAL; DATA."isFinal", DATA."is_final");
spellings!(CONDITION = catalog::CONDITION; DATA."condition", TOP."label");
spellings!(INPUT_SCHEMA = catalog::INPUT_SCHEMA; DATA."input_schema", DATA."inputSchema", TOP."input_schema",
    TOP."inputSchema");
spellings!(ACTIONS = catalog::EDGE_ACTIONS; DATA."actions", TOP."actions");
spellings!(CRITERIA = catalog::EDGE_CRITERIA; DATA."criteria", TOP."criteria");
spellings!(GUARD = catalog::GUARD; DATA."guard", TOP."guard");
spellings!(IS_FALLBACK = catalog::IS_FALLBACK; DATA."is_fallback", DATA."isFallback", TOP."is_fallback",
    TOP."isFallback");

pub const FLOW: &[Spellings] = &[SYSTEM_PROMPT, START];
pub const NODE: &[Spellings] = &[NAME, INSTRUCTION, STATIC_TEXT, IS_FINAL];
pub const EDGE: &[Spellings] = &[CONDITION, IS_FALLBACK, INPUT_SCHEMA, GUARD, ACTIONS, CRITERIA];

const MODES: &[Choice] =
    &[choice("static", "The scripted line"), choice("llm", "The instruction"), choice("both", "Both")];

pub const RESPONSE_MODE: Field =
    field("responseMode", "Uses", Control::Suggest(MODES), "Which is kept when there is an instruction and a line.")
        .within(DATA)
        .or("static");

impl Spellings {
    /// The place that the importer reads, and its entry. A switch counts even when it is off.
    pub fn winner<'t>(&self, owner: At<'t>) -> Option<(&'static Field, At<'t>)> {
        let counts = |(place, entry): &(&Field, At<'_>)| match place.control {
            Control::Toggle => !entry.is_null(),
            _ => is_truthy(*entry),
        };
        self.present(owner).find(counts)
    }

    pub fn read<'t>(&self, owner: At<'t>) -> Option<At<'t>> {
        self.winner(owner).map(|(_, entry)| entry)
    }

    pub fn present<'t>(&self, owner: At<'t>) -> impl Iterator<Item = (&'static Field, At<'t>)> {
        self.places.iter().filter_map(move |place| Some((place, place.find(owner)?)))
    }

    /// Where `owner` has the field, even empty.
    pub fn used_by(&self, owner: At<'_>) -> Option<&'static Field> {
        self.winner(owner).or_else(|| self.present(owner).next()).map(|(place, _)| place)
    }

    /// Where to write it: as the first of `models` to have it does. A `config` map is never made for it.
    pub fn place<'t>(&self, models: impl IntoIterator<Item = At<'t>>) -> &'static Field {
        let used = models.into_iter().find_map(|model| self.used_by(model));
        used.unwrap_or(&self.places[usize::from(self.places[0].within == CONFIG)])
    }
}

/// Gives a new node or edge a value in that place.
pub fn write(owner: &mut Json, place: &Field, value: impl Into<Json>) {
    place.within.iter().fold(owner, |map, name| &mut map[name])[place.name] = value.into();
}

/// Whether a node's `data` has fields that only SuperDialog's editor writes.
pub fn is_node_data(data: At<'_>) -> bool {
    super::has_any(data, &["instructions", "staticResponse", "static_text", "responseMode", "isFinal", "is_final"])
}

/// The instruction and the scripted line that the importer keeps.
pub fn wording(node: At<'_>) -> (Option<&str>, Option<&str>) {
    let (instruction, line) = (filled(INSTRUCTION.read(node)), filled(STATIC_TEXT.read(node)));
    match RESPONSE_MODE.find(node).map_or(Some("static"), At::as_str) {
        Some("llm") if instruction.is_some() => (instruction, None),
        Some("static") if line.is_some() => (None, line),
        _ => (instruction, line),
    }
}

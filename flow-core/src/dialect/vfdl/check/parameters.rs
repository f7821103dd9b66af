//! Parameter types that the engine copies, unchecked, into a schema that the model cannot follow.

use super::load::is_json_schema;
use crate::check::names::{did_you_mean, quoted};
use crate::check::shared::common::UNKNOWN_VALUE;
use crate::check::shared::near_miss::NearMiss;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::{is_truthy, loaded_entries};
use crate::tree::At;

pub const PARAMETER_TYPE: Rule = Rule {
    code: "parameter-type",
    severity: Severity::Warning,
    title: "Parameter type that a model cannot use",
    about: "The engine drops a parameter's `items` and `properties`, and takes only text in `enum`. A model API may \
            refuse what is left of an array, an object or a list of numbers.",
};

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];

pub fn check(state: At<'_>, found: &mut Diagnostics) {
    let maps = loaded_entries(state.get("tools")).into_iter().filter_map(|tool| tool.get("parameters"));
    for parameter in maps.filter(|at| !is_json_schema(*at)).flat_map(loaded_entries) {
        let Some((entry, kind)) = parameter.get("type").and_then(|at| Some((at, at.as_str()?))) else { continue };
        let has = |name| parameter.get(name).is_some_and(is_truthy);
        let to_text = || Fix::offered("Change it to `string`", [Repair::set(entry, "string")]);
        let message = match kind {
            "array" => "the engine drops `items`, and a model API may refuse an array without it",
            "object" if has("properties") => "the engine drops `properties`, so the model is not told what to put here",
            "number" | "integer" | "boolean" if parameter.list("enum").any(|value| value.as_str().is_some()) => {
                "`enum` holds text, so no value is both one of them and of this type"
            }
            _ if TYPES.contains(&kind) => continue,
            _ => {
                let meant = meant(kind);
                let (kind, guess) = (quoted(kind), did_you_mean(meant.map(|meant| meant.name)));
                let message = format!("JSON Schema has no type {kind}, so a model API may refuse every turn{guess}");
                let fix = meant.map_or_else(to_text, |meant| meant.fix(entry));
                found.report(&UNKNOWN_VALUE, entry.key(), message).severity(Severity::Warning).fix(fix);
                continue;
            }
        };
        found.report(&PARAMETER_TYPE, entry.key(), message).fix(to_text());
    }
}

fn meant(written: &str) -> Option<NearMiss<'static>> {
    let name = match written.to_lowercase().as_str() {
        "enum" | "str" | "text" => "string",
        "int" => "integer",
        "float" | "double" => "number",
        "bool" => "boolean",
        _ => return Diagnostics::default().near_miss(written, TYPES.into_iter()),
    };
    Some(NearMiss { name, is_plain: true })
}

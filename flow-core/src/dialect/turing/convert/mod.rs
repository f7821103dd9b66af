//! Transpiling to the wire form, and back to an authoring spec.

mod module;
mod parts;
mod slots;
mod spec;
mod wire;

use super::check::{self, Purpose};
use super::file::File;
use super::notes::Notes;
use crate::check::{Diagnostics, Severity};
use crate::convert::{Conversion, Format, Part};
use crate::syntax::Syntax;
use parts::{FlowNames, Parts};
use serde_json::Value as Json;

pub const WIRE: Format = Format {
    id: "turing",
    label: "Turing chat flow",
    help: "The file that Turing's editor imports.",
    suffix: ".chat-flow",
    syntaxes: &[Syntax::Json],
};
pub const SPEC: Format = Format {
    id: "turing-spec",
    label: "Turing authoring spec",
    help: "The short form for writing by hand, with no positions or defaults.",
    suffix: ".flow",
    syntaxes: &[Syntax::Json],
};
const MODULE: Format = Format {
    id: "turing-ts",
    label: "Turing TypeScript",
    help: "The authoring spec as a typed module, for keeping flows as code.",
    suffix: ".flow",
    syntaxes: &[Syntax::TypeScript],
};
pub const FORMATS: &[Format] = &[WIRE, SPEC, MODULE];

pub fn convert(file: &File<'_>, to: &Format) -> Result<Conversion, Diagnostics> {
    let mut found = Diagnostics::default();
    let write = if *to == WIRE {
        check::all(file, Purpose::Transpile, &mut found);
        wire::write
    } else {
        check::structure(file, &mut found);
        if *to == SPEC { spec::write } else { module::write }
    };
    if found.has_errors() {
        found.0.retain(|fault| fault.severity == Severity::Error);
        return Err(found);
    }
    let (data, notes) = written(file, to, write);
    Ok(Conversion { parts: vec![Part { name: None, data }], notes, ledger: None })
}

/// The wire form of a file that has been checked, and the notes on it.
pub fn to_wire(file: &File<'_>) -> (Json, Vec<String>) {
    written(file, &WIRE, wire::write)
}

fn written(file: &File<'_>, to: &Format, write: fn(Parts, &FlowNames<'_>, &mut Notes) -> Json) -> (Json, Vec<String>) {
    let (names, mut notes) = (FlowNames::of(file), Notes::default());
    let around = file.recipe().into_iter().flat_map(|recipe| recipe.entries()).filter(|entry| entry.name() != "bundle");
    around.for_each(|entry| notes.add("Only a recipe has these, so they were left out", entry.name()));
    let mut flows = Vec::new();
    for &flow in &file.flows {
        flows.push(write(Parts::of(flow, &mut notes), &names, &mut notes));
    }
    if file.bundle.is_some() && *to != WIRE {
        spec::give_ids(&mut flows, &mut notes);
    }
    let mut data = if file.bundle.is_some() { Json::Array(flows) } else { flows.pop().unwrap_or_default() };
    spell_numbers_as_javascript(&mut data);
    (data, notes.into_sentences())
}

/// JavaScript has one kind of number, and prints `3.0` and `3e0` as `3`.
fn spell_numbers_as_javascript(data: &mut Json) {
    match data {
        Json::Array(items) => items.iter_mut().for_each(spell_numbers_as_javascript),
        Json::Object(entries) => entries.values_mut().for_each(spell_numbers_as_javascript),
        Json::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 9e15) {
                *data = (whole as i64).into();
            }
        }
        _ => {}
    }
}

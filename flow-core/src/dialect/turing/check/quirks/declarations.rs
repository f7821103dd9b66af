//! The slots and personas that a file declares, and the names by which nodes use them.

use super::{hint, removal, warning};
use crate::check::names::{did_you_mean, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::check::bundle::is_server_id;
use crate::dialect::turing::file::{File, filled, trim};
use crate::dialect::turing::graph::Step;
use crate::dialect::turing::template::sole_placeholder;
use crate::references::lexer::is_identifier;
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};

pub const RULES: &[&Rule] = &[&SLOT_NAME, &REPEATED, &UNKNOWN_PERSONA, &PERSONA_SETTING];

const SLOT_NAME: Rule = warning(
    "odd-slot-name",
    "Slot name that Turing takes too literally",
    "A field that names a slot takes the bare name, without braces. An import accepts any name, but Turing's own slot \
     editor takes only letters from A to Z, digits and underscores.",
);
const REPEATED: Rule = warning(
    "repeated-declaration",
    "Slot or persona that is declared twice",
    "Of two slots or personas with the same name, Turing keeps the first and drops the other. Personas' names are \
     compared in any letter case.",
);
const UNKNOWN_PERSONA: Rule = warning(
    "unknown-persona",
    "Persona that is not declared",
    "A `personaId` is neither a persona of the file nor a server's id, so the voice does not change. Checked where \
     the file declares any persona.",
);
const PERSONA_SETTING: Rule = hint(
    "persona-setting",
    "Persona setting that is read otherwise",
    "An import turns every persona on and reads a `verbosity` of 0 as 3. Terms are separated by `|`, not by commas. \
     `systemPrompt` is ignored: the field is `systemInstruction`.",
);

pub fn check(file: &File<'_>, found: &mut Diagnostics) {
    let declared = |list: &'static str| file.flows.iter().flat_map(move |flow| flow.entry.list(list));
    repeated(declared("slots"), "slot", str::to_owned, found);
    repeated(declared("personas"), "persona", str::to_lowercase, found);
    declared("personas").for_each(|persona| settings(persona, found));
    for entry in declared("slots").filter_map(|slot| slot.get("name")) {
        let Some(name) = entry.as_str().filter(|name| !trim(name).is_empty()) else { continue };
        if !(name.is_ascii() && is_identifier(name)) {
            let message =
                format!("Turing imports a slot called {}, but its slot editor then refuses that name", quoted(name));
            found.report(&SLOT_NAME, entry.key(), message).severity(Severity::Hint);
        }
    }
    let personas: Vec<&str> = declared("personas").filter_map(|persona| filled(persona, "id")).collect();
    let known: FxHashSet<&str> = personas.iter().copied().collect();
    for step in file.flows.iter().flat_map(|flow| flow.steps()) {
        braced_names(step, found);
        let Some((entry, id)) = step.field("personaId").zip(step.text("personaId")) else { continue };
        if step.is(NodeType::Persona) && !known.is_empty() && !known.contains(id) && !is_server_id(id) {
            let meant = found.near_miss(id, personas.iter().copied());
            let guess = did_you_mean(meant.map(|meant| meant.name));
            let message =
                format!("no persona of this file has the id {}, so the voice does not change to it{guess}", quoted(id));
            found.report(&UNKNOWN_PERSONA, entry.key(), message).fix(meant.map(|meant| meant.fix(entry)));
        }
    }
}

/// The flows of a bundle may each declare what they share, so only a repeat that says something new is a fault.
fn repeated<'t>(all: impl Iterator<Item = At<'t>>, noun: &str, folded: fn(&str) -> String, found: &mut Diagnostics) {
    let mut firsts: FxHashMap<String, At<'t>> = FxHashMap::default();
    for (declaration, name) in all.filter_map(|declaration| Some((declaration, filled(declaration, "name")?))) {
        let first = *firsts.entry(folded(name)).or_insert(declaration);
        let differs = |entry: &At<'_>| {
            !["id", "name", "description"].contains(&entry.name())
                && entry
                    .as_shown()
                    .is_some_and(|own| filled(first, entry.name()).unwrap_or("STRING") != own && !own.is_empty())
        };
        if first.key() == declaration.key() {
            continue;
        }
        if let Some(entry) = declaration.entries().take(32).find(differs) {
            let message = format!(
                "the {noun} {} is declared earlier, and Turing keeps that one, so this {} is lost",
                quoted(name),
                quoted(entry.name())
            );
            let fix = declaration.get("id").is_none().then(|| removal("Delete this declaration", declaration));
            found.report(&REPEATED, entry.key(), message).fix(fix);
        }
    }
}

fn settings(persona: At<'_>, found: &mut Diagnostics) {
    for entry in persona.entries() {
        let (message, fix) = match (entry.name(), entry.as_shown()) {
            ("systemPrompt", Some(_)) if persona.get("systemInstruction").is_none() => {
                let repair = Repair::Rename { entry: entry.key(), name: "systemInstruction".into() };
                let message = "Turing reads only `systemInstruction`, so this persona gets no instruction";
                let fix = Fix::sure("Rename it to `systemInstruction`", [repair]);
                found.report(&PERSONA_SETTING, entry.key(), message).severity(Severity::Warning).fix(fix);
                continue;
            }
            ("enabled", Some("0")) => ("an import turns this persona on all the same", None),
            ("verbosity", Some("0")) => (
                "a wordiness of 0 is read as 3; the tersest is 1",
                Some(Fix::offered("Change it to 1", [Repair::set(entry, 1)])),
            ),
            ("verbosity", _) if entry.as_f64().is_some_and(|level| !(1.0..=5.0).contains(&level)) => {
                ("Turing knows a wordiness only from 1 to 5", None)
            }
            ("mandatoryTerms" | "forbiddenTerms", Some(terms)) if terms.contains(',') && !terms.contains('|') => {
                let barred = terms.split(',').map(str::trim).collect::<Vec<_>>().join("|");
                let fix = Fix::offered("Separate them with `|`", [Repair::set(entry, barred)]);
                ("terms are separated by `|`, so Turing takes all of this as one term", Some(fix))
            }
            _ => continue,
        };
        found.report(&PERSONA_SETTING, entry.key(), message).fix(fix);
    }
}

fn braced_names(step: Step<'_>, found: &mut Diagnostics) {
    for entry in ["switchVariable", "outputVariable", "slotName"].into_iter().filter_map(|name| step.field(name)) {
        let Some(name) = entry.as_str().and_then(sole_placeholder).filter(|_| step.takes(entry.name())) else {
            continue;
        };
        let message =
            format!("the braces become part of the slot's name here, so this is not the slot {}", quoted(name));
        found.report(&SLOT_NAME, entry.key(), message).fix(Fix::sure("Remove the braces", [Repair::set(entry, name)]));
    }
}

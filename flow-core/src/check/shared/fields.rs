//! One walk through every map that the catalog describes, for the keys and values that are nearly right.

use super::keys::{self, MISSPELT_KEY, Misspelling};
use crate::catalog::{Choice, Control, Field, Reading, field};
use crate::check::{Diagnostic, Diagnostics, Waiver};
use crate::dialect::{Map, Model};
use crate::document::Document;
use crate::tree::At;
use std::collections::BTreeSet;

const PAIR: &[Field] = &[field("key", "", Control::Line, ""), field("value", "", Control::Line, "")];

/// More than these in one map are data of some other kind.
const MOST_MISSPELLINGS_IN_A_MAP: usize = 16;

/// Text that is none of its field's choices, and that upstream loads all the same.
pub struct OddValue<'t> {
    pub entry: At<'t>,
    pub choices: &'static [Choice],
    /// Whether the choices are only the usual ones.
    pub is_open: bool,
}

/// What `other_rules` find, with each misspelt key in place of what follows from it, and each odd value that they
/// have not reported.
pub fn check(
    document: &Document,
    waivers: &BTreeSet<Waiver>,
    other_rules: &dyn Fn(&Document) -> Diagnostics,
) -> Diagnostics {
    let (odd, mut found) = (Oddities::of(document), other_rules(document));
    let is_silenced = |rule: &str, entry: Option<At<'_>>| {
        let silence = |at: At<'_>| Waiver::Silenced { within: at.key(), rule: rule.into() };
        entry.into_iter().flat_map(At::ancestors).any(|at| waivers.contains(&silence(at)))
    };
    // What is meant as it is written explains nothing.
    let (silenced, misspelt): (Vec<_>, Vec<_>) =
        odd.keys.into_iter().partition(|key| is_silenced(MISSPELT_KEY.code, Some(key.entry)));
    let mended = keys::explain(document, &misspelt, other_rules, &mut found);
    super::choices::check(&odd.values, &mut found);
    let is_waived = |fault: &Diagnostic| is_silenced(fault.code, document.get(fault.at));
    super::knock_on::drop_from(&mut found, mended.as_ref().unwrap_or(document), &is_waived, other_rules);
    for key in silenced {
        key.report(&mut found);
    }
    found
}

#[derive(Default)]
struct Oddities<'t> {
    keys: Vec<Misspelling<'t>>,
    values: Vec<OddValue<'t>>,
}

impl<'t> Oddities<'t> {
    fn of(document: &'t Document) -> Self {
        let (model, mut odd) = (document.examiner().model(), Self::default());
        model.maps(document.root(), document.view(), &mut |map| odd.in_map(model, map));
        odd
    }

    fn in_map(&mut self, model: &dyn Model, map: Map<'_, 't>) {
        let mut misspelt = 0;
        for entry in map.entry.entries() {
            let name = entry.name();
            match map.fields.iter().copied().flatten().find(|it| it.name == name || it.spellings.contains(&name)) {
                Some(field) if field.reading == Reading::Ignored => {}
                Some(field) => self.in_field(model, field, entry),
                None if map.other_names.contains(&name) || misspelt == MOST_MISSPELLINGS_IN_A_MAP => {}
                None => self.keys.extend(Misspelling::of(entry, map).inspect(|_| misspelt += 1)),
            }
        }
    }

    fn in_field(&mut self, model: &dyn Model, field: &Field, entry: At<'t>) {
        let mut inner = |entry, fields| self.in_map(model, Map { entry, fields: &[fields], other_names: &[] });
        let (choices, is_open) = match field.control {
            Control::Group(fields) => return inner(entry, fields),
            Control::Rows(rows) => return entry.items().for_each(|row| inner(row, rows.fields)),
            Control::Named(members) => return entry.entries().for_each(|member| inner(member, members.fields)),
            Control::Pairs => return entry.items().for_each(|pair| inner(pair, PAIR)),
            Control::Choice(choices) if field.reading == Reading::Free => (choices, false),
            Control::Suggest(choices) => (choices, true),
            _ => return,
        };
        let is_odd = |text: &str| choices.iter().all(|choice| choice.value != text) && !model.also_takes(field, text);
        if entry.as_str().is_some_and(|text| !text.is_empty() && is_odd(text)) {
            self.values.push(OddValue { entry, choices, is_open });
        }
    }
}

//! A key that is nearly one that upstream reads. Other unknown keys are the author's own.

use crate::catalog::{Field, Reading};
use crate::check::names::quoted;
use crate::check::{Diagnostic, Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::Map;
use crate::document::Document;
use crate::edit::Edit;
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};

pub const MISSPELT_KEY: Rule = Rule {
    code: "misspelt-key",
    severity: Severity::Warning,
    title: "Misspelt key",
    about: "A key is a slip or a change of case style away from one that the runtime reads, so what it holds is \
            ignored. It is an error if the flow cannot load or run without it. Keys that are near no known one, or \
            that start with `_` or `x-`, are taken to be your own.",
};

pub const UNKNOWN_KEY: Rule = Rule {
    code: "unknown-key",
    severity: Severity::Error,
    title: "Key that the types lack",
    about: "A flow that is written in TypeScript or JavaScript has a key that its types do not allow there, so what it holds would be lost.",
};

pub struct Misspelling<'t> {
    pub entry: At<'t>,
    meant: &'static str,
    likeness: Likeness,
    is_only_guess: bool,
    /// The entry that is read in its place.
    rival: Option<At<'t>>,
    /// Whether upstream would drop the right key too.
    is_harmless: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// They differ only in case and punctuation.
    Style,
    OneSlip,
    TwoSlips,
}

impl Likeness {
    fn of(written: &str, known: &str) -> Option<Self> {
        const MOST_PUNCTUATION: usize = 5;
        // Nearly every pair is told apart by the letters that it uses, which costs no allocation.
        let used = |name: &str| name.bytes().filter(u8::is_ascii_alphabetic).fold(0u32, |set, c| set | 1 << (c & 31));
        if written.len().abs_diff(known.len()) > MOST_PUNCTUATION || (used(written) ^ used(known)).count_ones() > 4 {
            return None;
        }
        let letters = |name: &str| name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
        let (written, known) = (letters(written), letters(known));
        // `prompt2` and `instruction_hi` are variants that the author keeps on purpose.
        let is_variant = written.starts_with(&known) || written.ends_with(&known);
        let is_shuffled = written.len() == known.len() && used(&written) == used(&known);
        let is_doubled = written.len() > known.len() && used(&written) == used(&known);
        match strsim::osa_distance(&written, &known) {
            0 => Some(Self::Style),
            _ if written.ends_with(|last: char| last.is_ascii_digit()) => None,
            1 if known.len() >= 4 || is_shuffled || is_doubled => Some(Self::OneSlip),
            2 if known.len() >= 8 && !is_variant => Some(Self::TwoSlips),
            _ => None,
        }
    }
}

impl<'t> Misspelling<'t> {
    /// `entry` has a name that `map` does not know.
    pub fn of(entry: At<'t>, map: Map<'_, 't>) -> Option<Self> {
        const SHORTEST_BESIDE_ITS_RIVAL: usize = 6;
        let written = entry.name();
        if !written.trim_start().starts_with(char::is_alphanumeric) || written.starts_with("x-") {
            return None;
        }
        let fields = map.fields.iter().copied().flatten();
        let names =
            fields.flat_map(|field| field.spellings.iter().chain([&field.name]).map(move |name| (*name, Some(field))));
        let names = names.chain(map.other_names.iter().map(|name| (*name, None)));
        let near: Vec<(Likeness, &'static str, Option<&Field>)> =
            names.filter_map(|(name, field)| Some((Likeness::of(written, name)?, name, field))).collect();
        let &(likeness, meant, field) = near.iter().min_by_key(|(likeness, ..)| *likeness)?;
        let label = |field: Option<&Field>, name| field.map_or(name, |field| field.label);
        let is_only_guess =
            near.iter().all(|(other, name, of)| *other > likeness || label(*of, *name) == label(field, meant));
        let rival = field.map_or_else(|| map.entry.get(meant), |field| field.find(map.entry));
        // `notes` beside `nodes` is another word, and a copy under a second spelling loses nothing.
        let is_close =
            likeness == Likeness::Style || likeness == Likeness::OneSlip && meant.len() >= SHORTEST_BESIDE_ITS_RIVAL;
        let is_harmless = field.is_some_and(|field| field.reading == Reading::Ignored);
        rival.is_none_or(|rival| is_close && !entry.is_null() && !rival.same_content(entry)).then_some(Self {
            entry,
            meant,
            likeness,
            is_only_guess,
            rival,
            is_harmless,
        })
    }

    pub fn report<'d>(&self, found: &'d mut Diagnostics) -> &'d mut Diagnostic {
        let (key, written, meant) = (self.entry.key(), quoted(self.entry.name()), quoted(self.meant));
        let rename = Repair::Rename { entry: key, name: self.meant.into() };
        let Some(rival) = self.rival else {
            let message = format!("{written} is not a key that is read here, so it is ignored; did you mean {meant}?");
            let is_plain = self.is_only_guess && self.likeness < Likeness::TwoSlips;
            let label = format!("Rename it to {meant}");
            let fix = if is_plain { Fix::sure(label, [rename]) } else { Fix::offered(label, [rename]) };
            let severity = if self.is_harmless { Severity::Hint } else { Severity::Warning };
            return found.report(&MISSPELT_KEY, key, message).severity(severity).fix(fix);
        };
        let read = quoted(rival.name());
        found
            .report(&MISSPELT_KEY, key, format!("{written} is ignored: only the {read} beside it is read"))
            .fix(Fix::offered(format!("Use it in place of {read}"), [Repair::Remove(rival.key()), rename]))
            .fix(Fix::offered(format!("Remove {written}"), [Repair::Remove(key)]))
    }
}

/// Reports `misspelt` in place of all in `found` that follows from them, such as a missing field or a node that is
/// never reached. That is whatever `check` no longer finds once they are spelt right. Returns the document so spelt.
pub fn explain(
    document: &Document,
    misspelt: &[Misspelling<'_>],
    check: &dyn Fn(&Document) -> Diagnostics,
    found: &mut Diagnostics,
) -> Option<Document> {
    let mut taken = FxHashSet::default();
    let mendable = misspelt.iter().filter(|key| key.rival.is_none());
    let mendable: Vec<_> = mendable.filter(|key| taken.insert((key.entry.parent().map(At::key), key.meant))).collect();
    let mut grave = FxHashSet::default();
    let mended = if found.0.is_empty() { None } else { mended(document, &mendable) };
    if let Some(mended) = &mended {
        let before = std::mem::replace(found, check(mended));
        let places = |found: &Diagnostics| -> FxHashSet<_> { found.0.iter().map(|it| (it.code, it.at)).collect() };
        let (earlier, later) = (places(&before), places(found));
        found.0.retain(|fault| earlier.contains(&(fault.code, fault.at)));
        let errors = before.0.iter().filter(|it| it.severity == Severity::Error && !later.contains(&(it.code, it.at)));
        grave = causes(document, &mendable, errors.map(|error| error.at).collect());
    }
    for key in misspelt {
        let fault = key.report(found);
        if grave.contains(&fault.at) {
            fault.severity(Severity::Error);
        }
    }
    mended
}

fn mended(document: &Document, misspelt: &[&Misspelling<'_>]) -> Option<Document> {
    let rename = |key: &&Misspelling<'_>| {
        Some(Edit::Rename { key: key.entry.key(), old: key.entry.full_name()?.clone(), new: key.meant.into() })
    };
    let mut mended = misspelt.first().map(|_| document.clone())?;
    mended.apply(&misspelt.iter().filter_map(rename).collect::<Vec<_>>()).ok()?;
    Some(mended)
}

/// The misspellings to blame for errors at those entries: the ones in the nearest map around each, or else the first.
fn causes(document: &Document, misspelt: &[&Misspelling<'_>], errors: Vec<Key>) -> FxHashSet<Key> {
    let mut by_map: FxHashMap<Key, Vec<Key>> = FxHashMap::default();
    for (map, key) in misspelt.iter().filter_map(|key| Some((key.entry.parent()?, key))) {
        by_map.entry(map.key()).or_default().push(key.entry.key());
    }
    let near = errors.iter().filter_map(|error| document.get(*error)?.ancestors().find_map(|at| by_map.get(&at.key())));
    let mut causes: FxHashSet<Key> = near.flatten().copied().collect();
    if causes.is_empty() && !errors.is_empty() {
        causes.extend(misspelt.first().map(|key| key.entry.key()));
    }
    causes
}

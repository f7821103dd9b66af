//! What a file's reader makes of it without a word: a key that is written twice, and bare values in YAML.

use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::document::Document;
use crate::syntax::Syntax;
use crate::tree::{At, Key, Name, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub const REPEATED_KEY: Rule = Rule {
    code: "repeated-key",
    severity: Severity::Warning,
    title: "Key that is written twice",
    about: "A map has the same key more than once. Only the last is read, and what the others hold is silently lost.",
};

pub const MISREAD_VALUE: Rule = Rule {
    code: "misread-value",
    severity: Severity::Warning,
    title: "Bare value that YAML reads as something else",
    about: "Without quotes, YAML reads `yes` and `off` as true and false, `12:30` as 750, `010` as 8 and `2024-05-20` \
            as a date. In data that is passed on unchecked, the wrong value goes unnoticed.",
};

/// The keys under which a bare `yes` is a word, and not a switch that is on.
const WORDED: [&str; 7] = ["id", "label", "title", "text", "name", "description", "placeholder"];

pub(super) fn check(document: &Document, found: &mut Diagnostics) {
    let reported: FxHashSet<Key> = found.0.iter().map(|fault| fault.at).collect();
    repeated_keys(document.root(), &reported, found);
    if document.syntax() == Syntax::Yaml {
        let data = document.examiner().unchecked_data(document.root()).into_iter().flat_map(At::descendants);
        for entry in data.filter(|entry| !reported.contains(&entry.key())) {
            misread_name(entry, found);
            misread_value(document, entry, found);
        }
    }
}

fn repeated_keys(root: At<'_>, reported: &FxHashSet<Key>, found: &mut Diagnostics) {
    let mut open = vec![root];
    while let Some(holder) = open.pop() {
        let mut last: FxHashMap<Option<&Name>, At<'_>> = FxHashMap::default();
        if has_repeats(holder) {
            last.extend(holder.entries().map(|entry| (entry.full_name(), entry)));
        }
        for entry in holder.children() {
            match last.get(&entry.full_name()).filter(|winner| winner.key() != entry.key()) {
                None => open.extend(entry.first_child().map(|_| entry)),
                // A node that replaces another is reported by its format.
                Some(winner) if reported.contains(&winner.key()) || reported.contains(&entry.key()) => {}
                Some(winner) => hidden(entry, *winner, found),
            }
        }
    }
}

/// Most maps are small, and for those this allocates nothing.
fn has_repeats(holder: At<'_>) -> bool {
    const SMALL: usize = 12;
    let is_repeated = |at: At<'_>| holder.get(at.name()).is_some_and(|last| last.key() != at.key());
    holder.entries().nth(SMALL).is_some() || holder.entries().any(is_repeated)
}

fn hidden(entry: At<'_>, winner: At<'_>, found: &mut Diagnostics) {
    let (name, removal) = (quoted(entry.name()), [Repair::Remove(entry.key())]);
    if entry.same_content(winner) {
        let message = format!("{name} is written again below, with the same value");
        found
            .report(&REPEATED_KEY, entry.key(), message)
            .severity(Severity::Hint)
            .fix(Fix::sure("Remove this one", removal));
    } else {
        found
            .report(&REPEATED_KEY, entry.key(), format!("{name} is written again below, so this one is never read"))
            .fix(Fix::offered("Remove this one", removal))
            .fix(Fix::offered("Remove the later one", [Repair::Remove(winner.key())]));
    }
}

/// What YAML makes of a word for yes or no, other than `true` and `false` themselves.
fn truth_of(written: &str) -> Option<bool> {
    let is_among = |words: [&str; 2]| words.iter().any(|word| written.eq_ignore_ascii_case(word));
    (is_among(["yes", "on"]) || is_among(["no", "off"])).then(|| is_among(["yes", "on"]))
}

fn misread_name(entry: At<'_>, found: &mut Diagnostics) {
    if let Some(Name::NotText { written }) = entry.full_name()
        && let Some(truth) = truth_of(written)
    {
        let message = format!("YAML reads the name `{written}` as `{truth}`, and that is what is passed on");
        let repair = Repair::Rename { entry: entry.key(), name: written.to_string() };
        found.report(&MISREAD_VALUE, entry.key(), message).fix(Fix::sure("Put it in quotes", [repair]));
    }
}

fn misread_value(document: &Document, entry: At<'_>, found: &mut Diagnostics) {
    let is_worded = entry.full_name().is_none() || WORDED.contains(&entry.name());
    let spelling = || document.content.spelling(entry);
    let (written, effect) = match entry.value() {
        Value::Timestamp(date) => {
            (date.as_str(), "a date, which JSON cannot hold, so none of this data can be sent".into())
        }
        Value::Bool(truth) if is_worded => match spelling().filter(|written| truth_of(written).is_some()) {
            Some(written) => (written, format!("`{truth}`, and that is what is passed on")),
            None => return,
        },
        Value::Number(digits) => match spelling().filter(|written| is_no_plain_number(written, is_worded)) {
            Some(written) => (written, format!("the number {digits}, and that is what is passed on")),
            None => return,
        },
        _ => return,
    };
    let (label, repairs) = ("Put it in quotes", [Repair::Quote(entry.key())]);
    let is_plain = is_worded || matches!(entry.value(), Value::Timestamp(_));
    let fix = if is_plain { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) };
    found.report(&MISREAD_VALUE, entry.key(), format!("YAML reads {} as {effect}", quoted(written))).fix(fix);
}

/// A time, a code with a leading zero, or as wording a phone number.
fn is_no_plain_number(written: &str, is_worded: bool) -> bool {
    written.contains(':')
        || matches!(written.as_bytes(), [b'0', b'0'..=b'9', ..])
        || is_worded && written.starts_with('+')
}

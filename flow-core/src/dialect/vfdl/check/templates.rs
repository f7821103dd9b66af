//! Braces that raise, that stop a prompt from being filled in, or that stand where nothing is filled in.

use super::machine::{Machine, prompts};
use crate::check::names::{listed, quoted};
use crate::check::shared::common::BAD_TEMPLATE;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::vfdl::placeholders::{Flaw, Placeholder, first_flaw, is_name, scan};
use crate::text::spliced;
use crate::tree::At;
use std::ops::Range;

pub const RAW_PROMPT: Rule = Rule {
    code: "raw-prompt",
    severity: Severity::Warning,
    title: "Braces that stop a prompt from being filled in",
    about: "The engine takes JSON or `{ name }` in a prompt for a variable that is not set. It then uses the whole \
            prompt as it stands, with none of its placeholders filled in.",
};

pub const UNFILLED_PLACEHOLDER: Rule = Rule {
    code: "unfilled-placeholder",
    severity: Severity::Warning,
    title: "Placeholder that is never filled in",
    about: "Only `{name}` in `agent.prompt` and `ui.prompt` is filled in. `{{name}}` is not, and nor is a placeholder \
            in the system prompt, a cue, a description, a field, an option or `params`.",
};

pub fn check(machine: &Machine<'_>, found: &mut Diagnostics) {
    let base = machine.root.get_path(&["settings", "base_system_prompt"]);
    base.into_iter().for_each(|entry| never_filled(machine, entry, found));
    for &state in &machine.states {
        prompts(state)
            .filter(|(_, text)| text.contains(['{', '}']))
            .for_each(|(at, text)| prompt(machine, at, text, found));
        let shown = state.map("ui").filter(|at| ["fields", "options", "params", "screen"].contains(&at.name()));
        let holders = shown.chain(state.get("tools"));
        holders.flat_map(At::descendants).for_each(|entry| never_filled(machine, entry, found));
    }
}

fn prompt(machine: &Machine<'_>, entry: At<'_>, text: &str, found: &mut Diagnostics) {
    let mending = |label: &str| {
        let mended = mended(machine, text);
        (mended != text).then(|| Fix::offered(label, [Repair::reword(entry, mended)]))
    };
    let is_variable = |name: &str| machine.is_variable(name);
    if let Some(flaw) = first_flaw(text, is_variable) {
        let message = format!("entering this state fails: {}", flaw.explanation());
        found.report(&BAD_TEMPLATE, entry.key(), message).fix(mending("Mend the braces"));
    } else if let Some(stray) = scan(text).flatten().find(|found| !is_name(found.name) && !is_variable(found.name)) {
        // Used as it stands, a prompt with nothing to fill in is just what its author wrote.
        if named_in_braces(machine, text).next().is_some() {
            let written = quoted(stray.name);
            let message =
                format!("{written} in braces is taken for an unset variable, so nothing in this prompt is filled in");
            found.report(&RAW_PROMPT, entry.key(), message).fix(mending("Mend the braces"));
        }
    } else {
        let doubled: Vec<_> = named_in_braces(machine, text).filter(|(range, _)| is_doubled(text, range)).collect();
        let Some((_, name)) = doubled.first() else { return };
        let single = spliced(text, doubled.iter().cloned());
        let message = format!("double braces are not filled in, so the variable {} is shown by its name", quoted(name));
        let fix = Fix::offered("Use single braces", [Repair::reword(entry, single)]);
        found.report(&UNFILLED_PLACEHOLDER, entry.key(), message).fix(fix);
    }
}

/// Whether exactly one more pair of braces stands around `range`.
fn is_doubled(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].strip_suffix('{');
    before.is_some_and(|before| !before.ends_with('{')) && text[range.end..].starts_with('}')
}

/// Each innermost pair of braces that holds a variable of the flow, perhaps with spaces around it.
fn named_in_braces<'t>(machine: &Machine<'_>, text: &'t str) -> impl Iterator<Item = (Range<usize>, &'t str)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let inside = &text[start + 1..];
        let length = inside.find(['{', '}']).filter(|end| inside[*end..].starts_with('}'))?;
        let name = inside[..length].trim();
        machine.is_variable(name).then_some((start..start + length + 2, name))
    })
}

fn never_filled(machine: &Machine<'_>, entry: At<'_>, found: &mut Diagnostics) {
    let names = listed(named_in_braces(machine, entry.as_str().unwrap_or_default()).map(|(_, name)| name));
    if !names.is_empty() {
        let message = format!("variables are not filled in here, so this has the name and not the value of {names}");
        found.report(&UNFILLED_PLACEHOLDER, entry.key(), message);
    }
}

/// `text` with its placeholders well formed, and every other brace standing for itself.
fn mended(machine: &Machine<'_>, text: &str) -> String {
    let (mut out, mut rest, mut open) = (String::new(), text, 0_usize);
    while let Some(start) = rest.find(['{', '}']) {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        let (piece, length) = match placeholder(machine, rest) {
            Some(mended) => mended,
            // Within JSON, two braces close two maps.
            None if open == 0 && (rest.starts_with("{{") || rest.starts_with("}}")) => (rest[..2].into(), 2),
            None => {
                open = if rest.starts_with('{') { open + 1 } else { open.saturating_sub(1) };
                (rest[..1].repeat(2), 1)
            }
        };
        out.push_str(&piece);
        rest = &rest[length..];
    }
    out + rest
}

/// If `text` starts with what is meant as a placeholder: how to write it, and its present length.
fn placeholder(machine: &Machine<'_>, text: &str) -> Option<(String, usize)> {
    let inside = text.strip_prefix('{')?;
    let end = inside.find(['{', '}', '\n']).unwrap_or(inside.len());
    if !inside[end..].starts_with('}') {
        let word = inside.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
        return machine.is_variable(word).then(|| (format!("{{{word}}}"), word.len() + 1));
    }
    let (written, name) = (&text[..end + 2], inside[..end].trim());
    let mended = match scan(written).next()? {
        _ if machine.is_variable(name) => format!("{{{name}}}"),
        Ok(Placeholder { name, flaw: None, .. }) if is_name(name) => written.into(),
        Ok(Placeholder { name: owner, flaw: Some(Flaw::Attribute), .. }) if machine.is_variable(owner) => {
            let keys: String = name.split('.').skip(1).flat_map(|key| ["[", key, "]"]).collect();
            format!("{{{}{keys}}}", name.split('.').next()?)
        }
        _ => return None,
    };
    Some((mended, written.len()))
}

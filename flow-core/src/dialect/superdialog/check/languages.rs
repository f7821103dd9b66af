//! Language tags such as `[EN]`, which the runtime reads in some texts and not in others.

use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::loaded::{Class, Loaded, Step, put, text};
use crate::tree::At;

pub const MISREAD_LANGUAGE_TAG: Rule = Rule {
    code: "misread-language-tag",
    severity: Severity::Warning,
    title: "Language tag with an unwanted effect",
    about: "A scripted line is spoken whole, tags and translations included. Of a system prompt or an instruction \
            with `[EN]` in it, the model that picks an exit reads only the first block in the agent's language.",
};

pub const MISSING_TRANSLATION: Rule = Rule {
    code: "missing-translation",
    severity: Severity::Warning,
    title: "Tagged wording without the agent's language",
    about: "An instruction has an `[EN]` block but none for `agent_language`, so the English is spoken.",
};

/// Where each `[XX]` starts, and its letters.
pub fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.match_indices('[').filter_map(|(start, _)| {
        let tag = text.get(start + 1..start + 4)?.strip_suffix(']')?;
        tag.bytes().all(|letter| letter.is_ascii_uppercase()).then_some((start, tag))
    })
}

/// The agent's language, as a tag would name it.
pub fn language_code(flow: &Loaded<'_>) -> String {
    match text(flow.native(flow.at, "agent_language")).trim().to_uppercase().as_str() {
        "" | "ENGLISH" => "EN".to_owned(),
        "HINDI" => "HI".to_owned(),
        code => code.to_owned(),
    }
}

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let language = language_code(flow);
    let prompt = flow.system_prompt();
    // A prompt that starts with a tag is a set of translations, as the runtime expects.
    let is_translated = tags(text(prompt).trim_start()).next().is_some_and(|(start, _)| start == 0);
    if let Some((prompt, (_, tag))) = prompt.zip(chosen(text(prompt), &language)).filter(|_| !is_translated) {
        let message = format!(
            "the model that picks an exit reads only the words from `[{tag}]` to the next such tag, and none of the \
             rest of this prompt"
        );
        found.report(&MISREAD_LANGUAGE_TAG, prompt.key(), message);
    }
    for step in &flow.steps {
        match (step.script, step.instruction) {
            (Some(script), _) if step.class != Class::Router => scripted(flow, step, script, &language, found),
            (None, Some(instruction)) => instructed(step, instruction, &language, found),
            _ => {}
        }
    }
}

/// The tag whose block the runtime keeps.
fn chosen<'t>(text: &'t str, language: &str) -> Option<(usize, &'t str)> {
    [language, "EN"].into_iter().find_map(|wanted| tags(text).find(|(_, tag)| *tag == wanted))
}

fn scripted(flow: &Loaded<'_>, step: &Step<'_>, script: At<'_>, language: &str, found: &mut Diagnostics) {
    let Some((_, tag)) = chosen(text(Some(script)), language) else { return };
    let message =
        format!("a scripted line is spoken whole, with `[{tag}]` and every translation; tags work in an instruction");
    let repair = match step.at.get("instruction") {
        None => vec![Repair::Rename { entry: script.key(), name: "instruction".into() }],
        Some(_) => vec![put(step.at, "instruction", text(Some(script))), Repair::Remove(script.key())],
    };
    let can_move = step.instruction.is_none() && flow.native(step.at, "static_text").is_some();
    let fix = can_move.then(|| Fix::offered("Make it the instruction", repair));
    found.report(&MISREAD_LANGUAGE_TAG, script.key(), message).fix(fix);
}

fn instructed(step: &Step<'_>, instruction: At<'_>, language: &str, found: &mut Diagnostics) {
    let written = text(Some(instruction));
    let Some((start, tag)) = chosen(written, language) else { return };
    if !language.starts_with(tag) && step.class != Class::Router && !written.contains(&format!("[{language:.2}]")) {
        let message =
            format!("there is no {} block here, so the English is spoken", quoted(&format!("[{language:.2}]")));
        found.report(&MISSING_TRANSLATION, instruction.key(), message);
    }
    let end = tags(written).map(|(next, _)| next).find(|next| *next > start).unwrap_or(written.len());
    let has_routing = |part: &str| part.contains("ROUTING");
    if step.class != Class::Final && has_routing(written) && !has_routing(&written[start..end]) {
        let message =
            format!("the model that picks an exit reads only the `[{tag}]` block, so it never sees the ROUTING notes");
        found.report(&MISREAD_LANGUAGE_TAG, instruction.key(), message);
    }
}

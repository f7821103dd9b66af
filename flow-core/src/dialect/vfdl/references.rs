//! Where a state machine names variables and tools.

use super::exits::texts;
use super::placeholders;
use crate::dialect::manner::tool_name_objection;
use crate::references::Access::{self, Declares, Reads, Sets};
use crate::references::Kind::{self, Flow, Tool, Variable};
use crate::references::{Evidence, Grammar, Holds, ITEM, Language, Meaning, Site, Token, lexer, words};
use crate::tree::At;

pub static GRAMMAR: Grammar =
    Grammar { meaning, shares_names: false, is_built_in: |name| name == "selected_id", objection };

const BRACES: &[(&str, &str)] = &[("{", "}")];

/// What the app shows.
static TEMPLATE: Language = Language { scan: |_, text, found| template(text, found), braces: BRACES, bare: &[] };

static PROMPT: Language = Language {
    scan: |site, text, found| {
        template(text, found);
        tools(site, text, found);
    },
    braces: BRACES,
    bare: &[Tool],
};

/// What the model reads with no variable filled in.
static BRIEF: Language = Language { scan: tools, braces: &[], bare: &[Tool] };

static GATE_TOOL: Language =
    Language { scan: |site, text, found| found.extend(gated(site, text, 0)), braces: &[], bare: &[] };

fn template(text: &str, found: &mut Vec<Token>) {
    let mut from = 0;
    // A stray brace makes the engine fail, but the names after it are still meant.
    while let Some(brace) = text[from..].find('{').map(|offset| from + offset) {
        from = brace + if text[brace..].starts_with("{{") { 2 } else { 1 };
        let line = text[brace..].split_inclusive(['}', '\n']).next().unwrap_or_default();
        let Some(Ok(placeholder)) = placeholders::scan(line).next() else { continue };
        if placeholder.start == 0 && placeholders::is_name(placeholder.name) {
            found.push(Token::reading(from..from + placeholder.name.len(), Evidence::Syntax));
        }
    }
}

fn tools(site: &Site<'_>, text: &str, found: &mut Vec<Token>) {
    let mut named = Vec::new();
    words::scan(text, 0..text.len(), &[Tool], &mut named);
    for word in named {
        let is_in_braces = text[..word.range.start].ends_with('{');
        let variable = gated(site, &text[word.range.clone()], word.range.start);
        found.extend(Some(variable.unwrap_or(word)).filter(|_| !is_in_braces));
    }
}

/// The variable in the name of one of a gate's own tools, which starts at the byte `start`.
fn gated(site: &Site<'_>, tool: &str, start: usize) -> Option<Token> {
    let variable = tool.strip_prefix("confirm_").or(tool.strip_prefix("reject_"))?;
    let gates = |state: At<'_>| texts(state, &["confirmation_gate", "variables"]).any(|name| name == variable);
    let is_gated = match site.path.first() {
        Some(&"states") => site.holder(2).is_some_and(gates),
        _ => site.holder(0)?.map("states").any(gates),
    };
    let end = start + tool.len();
    is_gated.then(|| Token::reading(end - variable.len()..end, Evidence::Syntax))
}

fn meaning(site: &Site<'_>) -> Meaning {
    match site.path.as_slice() {
        ["id"] => Meaning::naming(Flow, Declares),
        ["variables", _] => Meaning::named(Variable, Declares),
        ["settings", "base_system_prompt"] => Meaning::text(&BRIEF),
        ["states", _, field @ ..] => in_state(site, field),
        _ => Meaning::NONE,
    }
}

fn in_state(site: &Site<'_>, field: &[&str]) -> Meaning {
    let tool = |name: &str, access: Access| {
        Some(gated(site, name, 0).map_or(Holds::Name(Tool, access), |_| Holds::Text(&GATE_TOOL)))
    };
    match field {
        ["agent", "prompt"] => Meaning::text(&PROMPT),
        ["ui" | "confirmation_gate", "prompt"] => Meaning::text(&TEMPLATE),
        ["tools", _, "description"] => Meaning::text(&BRIEF),
        ["agent", "tools", ITEM] => {
            Meaning { name: None, value: tool(site.entry().and_then(At::as_str).unwrap_or(""), Reads) }
        }
        ["tools", name] => Meaning { name: tool(name, Declares), value: None },
        ["transitions", "on_tool_call", name] => Meaning { name: tool(name, Reads), value: None },
        ["tools", _, "parameters" | "auto_extract", _]
        | ["transitions", _, _, "set", _]
        | ["on_enter" | "on_exit", ITEM, "set", _] => Meaning::named(Variable, Sets),
        ["ui", "fields", ITEM, "id"]
        | ["tools", _, "sets_variable"]
        | ["transitions", "on_utterance", ITEM, "capture_to"] => Meaning::naming(Variable, Sets),
        ["confirmation_gate", "variables", ITEM] | ["transitions", _, _, "guard", .., "variable"] => {
            Meaning::naming(Variable, Reads)
        }
        _ => Meaning::NONE,
    }
}

fn objection(kind: Kind, name: &str) -> Option<&'static str> {
    match kind {
        Variable if !lexer::is_identifier(&name.replace('-', "_")) => {
            Some("A variable's name has only letters, digits, underscores and hyphens, and starts with no digit")
        }
        Tool => tool_name_objection(name),
        _ => None,
    }
}

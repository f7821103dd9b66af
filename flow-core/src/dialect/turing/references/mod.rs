//! Where a chat flow names slots, tools and other flows.

mod spel;

use super::catalog::{DECISION_SLOT, NodeType};
use super::file::{DEFINITION, INHERITANCE};
use super::spel::lexer::is_keyword;
use super::template;
use crate::references::Access::{Declares, Reads, Sets};
use crate::references::Kind::{self, Edge, Flow, Tool, Variable};
use crate::references::lexer;
use crate::references::{Evidence, Grammar, Holds, ITEM, Language, Meaning, Site, Token, trimmed};
use std::ops::Range;

/// Slots belong to the agent, and a sub-flow runs on its caller's.
pub static GRAMMAR: Grammar = Grammar {
    meaning,
    shares_names: true,
    is_built_in: |name| name.starts_with("__") || [DECISION_SLOT, "handoff_offered"].contains(&name),
    objection,
};

const BRACES: &[(&str, &str)] = &[("{{", "}}")];

static TEMPLATE: Language = Language { scan: |_, text, found| placeholders(text, found), braces: BRACES, bare: &[] };

static CONDITION: Language = Language {
    scan: |_, text, found| {
        placeholders(text, found);
        found.extend(spel::slots(text).into_iter().flatten().map(|(range, evidence)| reading(text, range, evidence)));
    },
    braces: &[],
    bare: &[Variable],
};

static SLOT: Language = Language {
    scan: |_, text, found| match template::sole_placeholder(text) {
        Some(_) => placeholders(text, found),
        None => found.push(reading(text, 0..text.len(), Evidence::Syntax)),
    },
    braces: &[],
    bare: &[Variable],
};

fn meaning(site: &Site<'_>) -> Meaning {
    let wrappers = site.path.iter().take_while(|name| ["chatFlow", "graph", DEFINITION].contains(name)).count();
    match &site.path[wrappers..] {
        ["id"] if site.path.iter().all(|name| ["chatFlow", "id"].contains(name)) => Meaning::naming(Flow, Declares),
        ["slots", ITEM, "name"] => Meaning::naming(Variable, Declares),
        [INHERITANCE, receiver] if *receiver != "*" => {
            Meaning { name: Some(Holds::Name(Variable, Sets)), value: Some(Holds::Name(Variable, Reads)) }
        }
        ["edges", ITEM, "id"] => Meaning::naming(Edge, Declares),
        ["nodes", ITEM, "data", field @ ..] | ["nodes", ITEM, field @ ..] => in_node(field, &|node_type| {
            site.holder(wrappers + 2).and_then(|node| NodeType::named(node.text("type")?)) == Some(node_type)
        }),
        _ => Meaning::NONE,
    }
}

fn in_node(field: &[&str], is: &dyn Fn(NodeType) -> bool) -> Meaning {
    match field {
        ["label" | "aiInstruction"] | ["nodeVariants", ITEM, "aiInstruction"] | ["humanApproval", "template"] => {
            Meaning::text(&TEMPLATE)
        }
        // A `slot` node stores its value as it is written.
        ["slotValue"] if is(NodeType::WriteSlot) => Meaning::text(&TEMPLATE),
        ["conditionExpression"] => Meaning::text(&CONDITION),
        ["switchVariable"] => Meaning::text(&SLOT),
        ["outputVariable"] if is(NodeType::IteratePlan) => Meaning::naming(Variable, Reads),
        ["outputVariable" | "slotName"] | ["formFields", ITEM, "name"] | ["humanApproval", "approvalSlot"] => {
            Meaning::naming(Variable, Sets)
        }
        ["subFlowId"] | ["switchOptions", ITEM, "subFlowId"] => Meaning::naming(Flow, Reads),
        ["functionName"] if is(NodeType::FunctionCall) => Meaning::naming(Tool, Reads),
        ["requiredTools", ITEM] => Meaning::naming(Tool, Reads),
        _ => Meaning::NONE,
    }
}

/// The engine keeps its confidence in an answer under the slot's name and a suffix.
fn reading(text: &str, range: Range<usize>, evidence: Evidence) -> Token {
    let range = trimmed(text, range);
    let name = &text[range.clone()];
    Token::reading(range.start..range.start + name.strip_suffix("__confidence").unwrap_or(name).len(), evidence)
}

/// Anything but a plain name is more likely a path or a filter, which Turing does not have, than a slot.
fn placeholders(text: &str, found: &mut Vec<Token>) {
    found.extend(template::placeholders(text).map(|inside| {
        let is_name = text[inside.clone()].trim().chars().all(|letter| lexer::is_word_letter(letter) || letter == '-');
        reading(text, inside, if is_name { Evidence::Syntax } else { Evidence::Setting })
    }));
}

fn objection(kind: Kind, name: &str) -> Option<&'static str> {
    match kind {
        Variable if !(name.is_ascii() && lexer::is_identifier(name) && name.len() <= 100) => {
            Some("A slot's name has up to 100 letters from A to Z, digits and underscores, and starts with no digit")
        }
        Variable if is_keyword(name) => Some("That word has a meaning of its own in conditions"),
        _ => None,
    }
}

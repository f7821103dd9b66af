//! Where a flow, in any of its forms, names variables, edges, nodes and actions.

mod conditions;
pub mod jinja;
pub mod tags;

use crate::dialect::manner::tool_name_objection;
use crate::references::Access::{Declares, Initialises, Reads, Sets};
use crate::references::Kind::{self, Edge, Flow, Node, Tool, Variable};
use crate::references::{Grammar, ITEM, Language, Meaning, Site, Token, lexer, words};

pub const BUILT_IN: &[&str] =
    &["env", "userdata", "actions", "current_date", "current_time", "current_time_Asia_Kolkata"];

/// Switching to another flow of a set forgets every variable.
pub static GRAMMAR: Grammar =
    Grammar { meaning, shares_names: false, is_built_in: |name| BUILT_IN.contains(&name), objection };

const BRACES: &[(&str, &str)] = &[("{{", "}}"), ("{%", "%}")];

/// What is spoken or sent.
static TEMPLATE: Language =
    Language { scan: |_, text, found| drop(jinja::template(text, found)), braces: BRACES, bare: &[] };

/// What the model reads.
static PROMPT: Language = Language { scan: |_, text, found| prompt(text, found), braces: BRACES, bare: &[Edge] };

static CONDITION: Language = Language {
    scan: |_, text, found| {
        conditions::tests_of_data(text, found);
        prompt(text, found);
    },
    braces: BRACES,
    bare: &[Edge],
};

static GUARD: Language = Language { scan: |_, text, found| jinja::guard(text, found), braces: &[], bare: &[Variable] };

fn prompt(text: &str, found: &mut Vec<Token>) {
    for prose in jinja::template(text, found) {
        words::scan(text, prose, &[Edge, Node, Tool, Variable], found);
    }
}

fn meaning(site: &Site<'_>) -> Meaning {
    match site.path.as_slice() {
        [] => Meaning::named(Flow, Declares),
        ["system_prompt" | "systemPrompt"] | ["config" | "globalConfig", "system_prompt" | "systemPrompt"] => {
            Meaning::text(&PROMPT)
        }
        ["environment_variables" | "env_vars", ITEM, "key"] => Meaning::naming(Variable, Initialises),
        ["environment_variables" | "env_vars", _] => Meaning::named(Variable, Initialises),
        ["actions" | "global_actions", ITEM, field @ ..] => in_action(field),
        ["tools", ITEM, "name"] | ["nodes", ITEM, "tools", ITEM, "name"] => Meaning::naming(Tool, Declares),
        ["edges" | "global_edges", ITEM, field @ ..] | ["nodes", ITEM, "edges", ITEM, field @ ..] => in_edge(field),
        ["nodes", ITEM, "data", field @ ..] | ["nodes", ITEM, field @ ..] => in_node(field),
        _ => Meaning::NONE,
    }
}

fn in_node(field: &[&str]) -> Meaning {
    match field {
        ["instruction" | "instructions" | "prompt"] => Meaning::text(&PROMPT),
        ["static_text" | "staticResponse"] => Meaning::text(&TEMPLATE),
        ["completion_criteria", ITEM, "key"] => Meaning::naming(Variable, Sets),
        ["actions" | "on_enter_actions" | "on_exit_actions", ITEM, "action_id"] => Meaning::naming(Tool, Reads),
        _ => Meaning::NONE,
    }
}

fn in_edge(field: &[&str]) -> Meaning {
    match field.strip_prefix(&["data"]).unwrap_or(field) {
        ["id"] if field.len() == 1 => Meaning::naming(Edge, Declares),
        ["condition" | "label"] => Meaning::text(&CONDITION),
        ["guard"] => Meaning::text(&GUARD),
        ["input_schema" | "inputSchema", "properties", _] => Meaning::named(Variable, Sets),
        ["input_schema" | "inputSchema", "required", ITEM] | ["criteria", ITEM, "key"] => {
            Meaning::naming(Variable, Sets)
        }
        ["actions", ITEM, "action_id"] => Meaning::naming(Tool, Reads),
        _ => Meaning::NONE,
    }
}

fn in_action(field: &[&str]) -> Meaning {
    match field {
        ["id"] => Meaning::naming(Tool, Declares),
        ["url" | "condition"] | ["headers", _] | ["headers", ITEM, "value"] | ["body" | "body_template", ..] => {
            Meaning::text(&TEMPLATE)
        }
        ["store_response_as"] | ["env_updates", ITEM, "env_key"] => Meaning::naming(Variable, Sets),
        _ => Meaning::NONE,
    }
}

fn objection(kind: Kind, name: &str) -> Option<&'static str> {
    match kind {
        Variable if !lexer::is_identifier(name) => {
            Some("A variable's name has only letters, digits and underscores, and starts with no digit")
        }
        Variable if jinja::is_keyword(name) => Some("That word has a meaning of its own in templates"),
        Edge if super::exit_ids::is_reserved(name) => {
            Some("SuperDialog uses that name itself, and would stop on an exit that has it")
        }
        Edge => tool_name_objection(name),
        _ => None,
    }
}

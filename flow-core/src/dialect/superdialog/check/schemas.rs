//! Schemas that load, as any map does, but do not collect what they seem to.

use crate::check::names::{did_you_mean, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::loaded::{Loaded, put};
use crate::tree::At;
use rustc_hash::FxHashSet;
use serde_json::json;

pub const BAD_SCHEMA: Rule = Rule {
    code: "bad-schema",
    severity: Severity::Warning,
    title: "Schema that does not collect its values",
    about: "Values must be a map under `properties`, and `required` a list of their names. The runtime throws away \
            any other value, and a turn fails on the wrong kind of `properties` or `required`.",
};

pub const UNQUOTED_CHOICE: Rule = Rule {
    code: "unquoted-choice",
    severity: Severity::Warning,
    title: "Choice that is not read as text",
    about: "YAML reads `enum: [yes, no]` as true and false, and `[1, 2]` as numbers. The model is offered those, and \
            a comparison with the words never holds.",
};

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let owners = flow.steps.iter().map(|step| step.at).chain([flow.at]);
    let of_tools =
        owners.flat_map(|owner| flow.native_list(owner, "tools")).filter_map(|tool| tool.get("input_schema"));
    for schema in flow.exits().filter_map(|exit| exit.schema).chain(of_tools).filter(|schema| schema.is_map()) {
        structure(schema, found);
        schema.descendants().filter(|at| at.is_list() && at.name() == "enum").for_each(|list| choices(list, found));
    }
}

fn structure(schema: At<'_>, found: &mut Diagnostics) {
    let fails = "so the turn fails whenever the model picks this";
    match schema.get("properties") {
        Some(properties) if !properties.is_map() => {
            let empty = properties.is_null() || (properties.is_list() && properties.first_child().is_none());
            let fix = empty.then(|| Fix::sure("Change it to `{}`", [Repair::set(properties, json!({}))]));
            found.report(&BAD_SCHEMA, properties.key(), format!("`properties` is not a map, {fails}")).fix(fix);
        }
        None if schema.first_child().is_some() && schema.entries().all(|entry| entry.text("type").is_some()) => {
            let wrapped = json!({ "type": "object", "properties": schema.to_json() });
            let message = "these values are not under `properties`, so the model is not asked for them";
            found
                .report(&BAD_SCHEMA, schema.key(), message)
                .fix(Fix::offered("Move them there", [Repair::set(schema, wrapped)]));
        }
        _ => {}
    }
    match schema.get("required") {
        Some(required) if required.is_list() => undeclared(schema, required, found),
        Some(required) => {
            let (outcome, fix) = match required.as_str() {
                Some(name) => {
                    ("so it requires nothing", Fix::sure("Make it a list", [Repair::set(required, json!([name]))]))
                }
                None => (fails, Fix::offered("Remove it", [Repair::Remove(required.key())])),
            };
            found.report(&BAD_SCHEMA, required.key(), format!("`required` is not a list of names, {outcome}")).fix(fix);
        }
        None => {}
    }
}

fn undeclared(schema: At<'_>, required: At<'_>, found: &mut Diagnostics) {
    // Without any properties, the runtime keeps whatever the model gives.
    let Some(properties) = schema.map("properties").next().and_then(At::parent) else { return };
    let declared: FxHashSet<&str> = properties.entries().map(At::name).collect();
    for (item, name) in required.items().filter_map(|item| Some((item, item.as_str()?))) {
        if !declared.contains(name) {
            let meant = found.near_miss(name, properties.entries().map(At::name));
            let advice = did_you_mean(meant.map(|meant| meant.name));
            let message =
                format!("{} is required but is not among the `properties`, so it is never saved{advice}", quoted(name));
            found
                .report(&BAD_SCHEMA, item.key(), message)
                .fix(meant.map(|meant| meant.fix(item)))
                .fix(Fix::offered("Add it to the properties", [put(properties, name, json!({ "type": "string" }))]));
        }
    }
}

fn choices(list: At<'_>, found: &mut Diagnostics) {
    // Only `yes`, `no`, `on` and `off` are booleans of under four letters.
    let is_word = |item: &At<'_>| {
        item.as_bool().is_some() && (2..4).contains(&item.span().end.saturating_sub(item.span().value_start))
    };
    let odd = list.items().filter(|item| item.as_str().is_none() && item.as_shown().is_some());
    let odd: Vec<At<'_>> = match list.parent().and_then(|property| property.get("type")) {
        Some(kind) if kind.as_str() == Some("string") => odd.collect(),
        Some(_) => return,
        None => odd.filter(is_word).collect(),
    };
    if let Some(first) = odd.first() {
        let message =
            format!("this choice is read as {}, not as text, and the model is offered it so", first.value().noun());
        let fix = Fix::sure("Put the choices in quotes", odd.iter().map(|item| Repair::Quote(item.key())));
        found.report(&UNQUOTED_CHOICE, first.key(), message).fix(fix);
    }
}

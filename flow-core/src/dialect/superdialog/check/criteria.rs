//! What a node must find out, against what its exits collect.

use crate::check::names::{did_you_mean, listed, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::lax_bool;
use crate::dialect::superdialog::loaded::{Class, Exit, Loaded, Step, put, text};
use crate::edit::Address;
use crate::tree::At;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

pub const CRITERION_NOT_COLLECTED: Rule = Rule {
    code: "criterion-not-collected",
    severity: Severity::Warning,
    title: "Criterion that no exit collects",
    about: "A node's exits collect values, but not one that its `completion_criteria` require, so the model has \
            nowhere to put it. `superdialog flow lint` reports this too.",
};

pub const UNENFORCED_CRITERIA: Rule = Rule {
    code: "unenforced-criteria",
    severity: Severity::Warning,
    title: "Criteria that hold nothing back",
    about: "The default adapter never waits for `completion_criteria`. Only the `required` list of an exit's \
            `input_schema` makes the model find a value out and save it.",
};

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    for step in &flow.steps {
        let Some(list) = flow.native(step.at, "completion_criteria") else { continue };
        let is_required =
            |criterion: &At<'_>| criterion.get("required").is_none_or(|flag| lax_bool(flag) == Some(true));
        let criteria: Vec<At<'_>> = list.items().filter(is_required).filter(|item| !key(*item).is_empty()).collect();
        let properties = || step.exits.iter().flat_map(Exit::properties).map(At::name);
        let collected: FxHashSet<&str> = properties().collect();
        if collected.is_empty() {
            never_saved(step, list, &criteria, found);
            continue;
        }
        let asked: FxHashSet<&str> = list.items().map(key).collect();
        let holder = step.exits.iter().find_map(|exit| exit.properties().next()?.parent());
        for (criterion, entry) in criteria.iter().filter_map(|item| Some((*item, item.get("key")?))) {
            let name = key(criterion);
            if collected.contains(name) {
                continue;
            }
            let meant = found.near_miss(name, properties().filter(|name| !asked.contains(name)));
            let message = format!(
                "this node requires {}, but none of its exits collects it, so it may never be saved{}",
                quoted(name),
                did_you_mean(meant.map(|meant| meant.name))
            );
            let collect =
                holder.map(|holder| Fix::offered("Collect it on an exit", [put(holder, name, property(criterion))]));
            found
                .report(&CRITERION_NOT_COLLECTED, entry.key(), message)
                .fix(meant.map(|meant| meant.fix(entry)))
                .fix(collect);
        }
        optional(step, list, criteria.iter().map(|item| key(*item)).filter(|name| collected.contains(name)), found);
    }
}

fn key(criterion: At<'_>) -> &str {
    text(criterion.get("key"))
}

fn property(criterion: At<'_>) -> Json {
    json!({ "type": "string", "description": text(criterion.get("description")) })
}

fn never_saved(step: &Step<'_>, list: At<'_>, criteria: &[At<'_>], found: &mut Diagnostics) {
    if criteria.is_empty() || step.class == Class::Final {
        return;
    }
    let keys = || criteria.iter().map(|criterion| key(*criterion));
    let message = format!(
        "the default adapter does not wait for {}, and no exit here has a schema in which to save the answer",
        listed(keys())
    );
    let fix = step.exits.iter().find(|exit| exit.has_target() && !exit.is_fallback()).map(|exit| {
        let properties: Map<_, _> = criteria.iter().map(|item| (key(*item).into(), property(*item))).collect();
        let schema = json!({ "type": "object", "properties": properties, "required": keys().collect::<Json>() });
        let target = quoted(exit.edge.target.id.as_deref().unwrap_or_default());
        Fix::offered(format!("Collect them on the way to {target}"), [put(exit.at, "input_schema", schema)])
    });
    found.report(&UNENFORCED_CRITERIA, list.key(), message).fix(fix);
}

fn optional<'t>(step: &Step<'t>, list: At<'_>, keys: impl Iterator<Item = &'t str>, found: &mut Diagnostics) {
    let required: FxHashSet<&str> = step.exits.iter().flat_map(Exit::required).filter_map(At::as_str).collect();
    let loose: Vec<&str> = keys.filter(|name| !required.contains(name)).collect();
    if loose.is_empty() {
        return;
    }
    let mut pending: FxHashSet<&str> = loose.iter().copied().collect();
    let properties = step.exits.iter().flat_map(Exit::properties).filter(|property| pending.remove(property.name()));
    let repairs = properties.filter_map(|property| {
        let to = Address::new(property.parent()?.parent()?.key(), &["required"]);
        Some(Repair::Append { to, name: None, value: property.name().into() })
    });
    let message = format!("the default adapter moves on without {}, as no exit's schema requires it", listed(loose));
    let fix = Fix::offered("Require it on the exit", repairs);
    found.report(&UNENFORCED_CRITERIA, list.key(), message).severity(Severity::Hint).fix(fix);
}

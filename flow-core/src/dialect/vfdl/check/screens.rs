//! What the app shows, and whether the flow answers it.

use super::machine::{Machine, app_exits, artifact, exits, shown, target};
use crate::check::names::{listed, quoted, repeats};
use crate::check::shared::common::{DUPLICATE_ID, MISSING_FIELD};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::is_truthy;
use crate::dialect::vfdl::exits::{Trigger, event_of_screen};
use crate::edit::Address;
use crate::tree::At;
use crate::view::EdgeStyle;
use rustc_hash::FxHashSet;
use serde_json::json;

pub const SCREEN_WITHOUT_EXIT: Rule = Rule {
    code: "screen-without-exit",
    severity: Severity::Warning,
    title: "Form or options without an exit",
    about: "A form sends `form_submit` and a tap on any option sends `option_select`. Without an exit on that event \
            the answer is stored, but the flow stays where it is and the agent says nothing.",
};

pub const VOICE_ONLY_CHOICE: Rule = Rule {
    code: "voice-only-choice",
    severity: Severity::Hint,
    title: "Choice on a card that only speech can make",
    about: "A state shows a card and leads to several places, but only by tool calls. If the app puts buttons on the \
            card, pressing them does nothing.",
};

pub const EMPTY_SCREEN: Rule = Rule {
    code: "empty-screen",
    severity: Severity::Warning,
    title: "Screen with nothing to show",
    about: "A form has no fields, options have no choices, `navigate` names no screen, or the type is `field_update`, \
            whose content `ui` cannot carry. The app gets nothing that it can use.",
};

pub const SCREEN_LEFT_BEHIND: Rule = Rule {
    code: "screen-left-behind",
    severity: Severity::Hint,
    title: "Form or options that stay on screen",
    about: "A state without `ui` sends nothing to the app, so the form or options of the state before it are still \
            shown. Using them then changes variables and leads nowhere.",
};

/// More buttons than this are no help.
const MOST_OFFERED: usize = 3;

pub fn check(machine: &Machine<'_>, state: At<'_>, found: &mut Diagnostics) {
    let Some((ui, kind)) = state.get("ui").zip(artifact(state)) else { return };
    content(ui, kind, found);
    ids(shown(state, "form", "fields"), "field", found);
    ids(shown(state, "options", "options"), "option", found);
    let mut seen = FxHashSet::default();
    let tools = exits(state, Trigger::Tool).into_iter().filter(|exit| machine.offered.contains(exit.name()));
    let by_voice = tools.chain(state.get_path(&Trigger::Confirm.path()));
    let targets: Vec<&str> = by_voice.filter_map(target).filter(|name| seen.insert(*name)).collect();
    if let Some(event) = event_of_screen(state) {
        unanswered(machine, state, event, &targets, found);
        left_behind(machine, state, event, found);
    } else if kind == "card" && targets.len() > 1 && app_exits(state).is_empty() {
        let message = format!(
            "only speech can choose between {} here; a button on this card does nothing without an exit in `on_ui_event`",
            listed(targets)
        );
        found.report(&VOICE_ONLY_CHOICE, ui.key(), message);
    }
}

fn content(ui: At<'_>, kind: &str, found: &mut Diagnostics) {
    let lacks = |name| !["params", name].into_iter().any(|name| ui.get(name).is_some_and(is_truthy));
    let message = match kind {
        "form" if lacks("fields") => "this form has no `fields`, so there is nothing to fill in",
        "options" if lacks("options") => "this screen has no `options`, so there is nothing to tap",
        "navigate" if lacks("screen") => "this names no `screen`, so the app is not told where to go",
        "field_update" => {
            "the engine sends `field_update` by itself; from here it reaches the app with no field or value"
        }
        _ => return,
    };
    found.report(&EMPTY_SCREEN, ui.key(), message);
}

fn ids<'t>(items: impl Iterator<Item = At<'t>> + Clone, noun: &str, found: &mut Diagnostics) {
    for item in items.clone().filter(|item| item.is_map() && item.get("id").is_none_or(At::is_null)) {
        let message = format!("this {noun} has no `id`, so the user's answer is not saved");
        found.report(&MISSING_FIELD, item.key(), message).severity(Severity::Warning);
    }
    for (name, id) in repeats(items.filter_map(|item| Some((item.text("id")?, item.get("id")?)))) {
        let message = format!("an earlier {noun} also has the id {}, so the flow cannot tell them apart", quoted(name));
        found.report(&DUPLICATE_ID, id.key(), message).severity(Severity::Warning);
    }
}

fn unanswered(machine: &Machine<'_>, state: At<'_>, event: &str, by_voice: &[&str], found: &mut Diagnostics) {
    let events = app_exits(state);
    if !machine.has_exit(state) || events.iter().any(|exit| exit.name() == event) {
        return;
    }
    let effect = match event {
        "form_submit" => "sending this form leads nowhere and the agent says nothing",
        _ => "tapping an option leads nowhere and the agent says nothing",
    };
    let miss = Diagnostics::default().near_miss(event, events.iter().map(|exit| exit.name()));
    if let Some((miss, exit)) = miss.and_then(|miss| Some((miss, events.iter().find(|exit| exit.name() == miss.name)?)))
    {
        let (label, repairs) =
            (format!("Rename it to `{event}`"), [Repair::Rename { entry: exit.key(), name: event.into() }]);
        let fix = if miss.is_plain { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) };
        let message = format!("the app sends `{event}` and not {}, so {effect}", quoted(miss.name));
        found.report(&SCREEN_WITHOUT_EXIT, exit.key(), message).fix(fix);
        return;
    }
    let options: FxHashSet<&str> = shown(state, "options", "options").filter_map(|option| option.text("id")).collect();
    let cause = match events.iter().any(|exit| options.contains(exit.name())) {
        true => format!("every option sends `{event}` and not its own id"),
        false => format!("there is no exit on `{event}`"),
    };
    let at = Address::new(state.key(), &Trigger::Event.path()).join(&[event]);
    let lead = |name: &&str| {
        Fix::offered(format!("Lead it to {}", quoted(name)), [Repair::Set { at: at.clone(), value: json!(name) }])
    };
    let place = state.get("ui").unwrap_or(state).key();
    found.report(&SCREEN_WITHOUT_EXIT, place, format!("{cause}, so {effect}")).advice.fixes =
        by_voice.iter().take(MOST_OFFERED).map(lead).collect();
}

fn left_behind(machine: &Machine<'_>, state: At<'_>, event: &str, found: &mut Diagnostics) {
    let (flow, mut seen) = (machine.flow, FxHashSet::default());
    let edges = flow.node(state.key()).into_iter().flat_map(|node| flow.edges_from(node));
    for edge in edges.filter(|edge| edge.style != EdgeStyle::Inactive) {
        let next =
            flow.target_of(edge).filter(|next| seen.insert(next.key)).and_then(|next| state.tree().get(next.key));
        // In an ending there is nothing left to do, with the screen or without.
        let Some(next) = next.filter(|next| machine.is_sound(*next) && machine.has_exit(*next)) else { continue };
        let answers = [Trigger::Event, Trigger::Action]
            .iter()
            .any(|by| next.get_path(&by.path()).is_some_and(|map| map.get(event).is_some()));
        if artifact(next).is_none() && !answers {
            let message = format!("{} shows nothing, so this state's screen is still up there", quoted(next.name()));
            let repair =
                Repair::Set { at: Address::new(next.key(), &["ui"]), value: json!({ "artifact_type": "dismiss" }) };
            found
                .report(&SCREEN_LEFT_BEHIND, edge.key, message)
                .path(vec![state.key(), edge.key, next.key()])
                .fix(Fix::offered(format!("Clear the screen in {}", quoted(next.name())), [repair]));
        }
    }
}

//! The artifact on screen, as a visitor meets it.

use super::Runner;
use super::session::Session;
use super::state::{Exit, State};
use crate::dialect::python::is_true;
use crate::dialect::vfdl::check::machine::SELECTED;
use crate::run::{Event, Input, InputKind, Json, Move, Variables, Widget};

/// `state` is the current one, which answers the events even of a screen that an earlier state left behind.
pub fn on_screen(runner: &Runner, session: &Session, state: State<'_>) -> Option<Widget> {
    let screen = session.screen.as_ref()?;
    let artifact = Json::from(runner.state(screen.visit.state)?.artifact(&screen.visit.variables)?);
    let prompt = shown(&artifact["prompt"]);
    let edge = |action: &str| state.app_transition(action).and_then(Exit::of)?.edge;
    let kind = artifact["artifact_type"].as_str()?;
    Some(match kind {
        "form" => {
            let inputs = items(&artifact["fields"]).filter_map(|field| input(field, &screen.filled)).collect();
            let submit = Move::new("Continue", Event::submit(Variables::new()));
            Widget::Form { prompt, submit: Move { inputs, edge: edge(Event::FORM_SUBMIT), ..submit } }
        }
        "options" => {
            let (action, edge) = ("option_select", edge("option_select"));
            let option = |option: &Json| {
                let data = Variables::from_iter([(SELECTED.into(), option["id"].clone())]);
                let tap = Move::new(label(option), Event::Ui { action: action.into(), data });
                Move { description: shown(&option["description"]), edge, ..tap }
            };
            Widget::Chips { prompt, options: items(&artifact["options"]).map(option).collect() }
        }
        "dismiss" | "orb_layout" | "field_update" => return None,
        "navigate" => card(format!("The app opens {}", shown(&artifact["screen"])), prompt, &artifact["params"])?,
        _ => card(shown(&artifact["params"]["title"]), prompt, &artifact["params"])?,
    })
}

fn input(field: &Json, filled: &Variables) -> Option<Input> {
    let name = Some(shown(&field["id"])).filter(|name| !name.is_empty())?;
    let option = |option: &Json| shown(option.get("id").or(option.get("value")).unwrap_or(option));
    let kind = match field["type"].as_str().unwrap_or_default() {
        _ if items(&field["options"]).next().is_some() => {
            InputKind::OneOf(items(&field["options"]).map(option).collect())
        }
        "number" => InputKind::Number,
        "email" => InputKind::Email,
        "tel" | "phone" => InputKind::Phone,
        "date" => InputKind::Date,
        "textarea" => InputKind::LongText,
        "checkbox" | "boolean" => InputKind::Flag,
        _ => InputKind::Text,
    };
    Some(Input {
        label: label(field),
        hint: shown(&field["placeholder"]),
        kind,
        is_required: is_true(&field["required"]),
        value: filled.get(&name).cloned().into(),
        name,
    })
}

/// Only the app knows what `params` mean. Those of a cue card are laid out, and any others listed.
fn card(title: String, prompt: String, params: &Json) -> Option<Widget> {
    let (mut paragraphs, mut points) = (vec![prompt], Vec::new());
    for (name, value) in params.as_object().into_iter().flatten() {
        match (name.as_str(), value) {
            ("title" | "cardType" | "question", _) => {}
            ("topic" | "text" | "content" | "body" | "message", Json::String(_)) => paragraphs.push(shown(value)),
            ("points", Json::Array(own)) => points.extend(own.iter().map(shown)),
            _ => points.push(format!("{name}: {}", shown(value))),
        }
    }
    points.extend(params.get("question").map(shown));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    let is_blank = title.is_empty() && paragraphs.is_empty() && points.is_empty();
    (!is_blank).then(|| Widget::Card { title, text: paragraphs.join("\n\n"), points })
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn label(item: &Json) -> String {
    shown(if is_true(&item["label"]) { &item["label"] } else { &item["id"] })
}

fn shown(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.trim_end().into(),
        _ => value.to_string(),
    }
}

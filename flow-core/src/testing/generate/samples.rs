//! Values that fit what is asked for, and the events that can be made with them.

use crate::run::{Event, Input, InputKind, Json, Move, Standing, Variables, Widget};
use serde_json::json;

const EMAIL: &str = "sam@example.com";
const PHONE: &str = "+442079460123";
const DATE: &str = "2025-02-03";
const DEEPEST: usize = 6;
/// Of the ways to fill in one move.
const MOST_VARIANTS: usize = 12;

/// A value for each property of the JSON Schema of an object.
pub(super) fn values(schema: &Json) -> Variables {
    properties(schema, 0)
}

fn properties(schema: &Json, depth: usize) -> Variables {
    let properties = schema["properties"].as_object().filter(|_| depth < DEEPEST).into_iter().flatten();
    properties.map(|(name, property)| (name.clone(), value(name, property, depth + 1))).collect()
}

fn value(name: &str, schema: &Json, depth: usize) -> Json {
    let given = [&schema["const"], &schema["enum"][0], &schema["examples"][0], &schema["default"]];
    if let Some(given) = given.into_iter().find(|it| !it.is_null()) {
        return given.clone();
    }
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        Some("integer" | "number") => {
            let below = schema["maximum"].as_i64().filter(|most| *most < 2);
            schema["minimum"].as_number().map_or_else(|| below.unwrap_or(2).into(), |least| least.clone().into())
        }
        Some("boolean") => true.into(),
        Some("array") if depth < DEEPEST => json!([value(name, &schema["items"], depth + 1)]),
        Some("array") => json!([]),
        Some("object") => properties(schema, depth).into(),
        _ => text(schema["format"].as_str().unwrap_or(name)).into(),
    }
}

fn text(name: &str) -> String {
    let known = [("email", EMAIL), ("phone", PHONE), ("date", DATE), ("time", "10:30"), ("name", "Sam")];
    let name = name.to_lowercase().replace(['_', '-'], " ");
    let sample = known.into_iter().find(|(word, _)| name.split(' ').any(|it| it == *word));
    sample.map_or_else(|| format!("sample {name}"), |(_, sample)| sample.into())
}

/// The first is the usual one.
fn entries(input: &Input) -> Vec<Json> {
    match &input.kind {
        InputKind::OneOf(options) => options.iter().map(|option| json!(option)).collect(),
        InputKind::Flag => vec![json!(true), json!(false)],
        _ if !input.value.is_null() && input.value != "" => vec![input.value.clone()],
        InputKind::Text | InputKind::LongText => vec![json!(text(&input.name))],
        InputKind::Email => vec![json!(EMAIL)],
        InputKind::Phone => vec![json!(PHONE)],
        InputKind::Date => vec![json!(DATE)],
        InputKind::Number => vec![json!(2)],
        InputKind::Data => vec![json!([]), json!({})],
    }
}

/// The move with its usual entries, then with each other entry in turn.
fn filled_in(offer: &Move) -> Vec<Event> {
    let entries: Vec<(&String, Vec<Json>)> = offer.inputs.iter().map(|input| (&input.name, entries(input))).collect();
    let usual = entries.iter().filter_map(|(name, all)| Some(((*name).clone(), all.first()?.clone())));
    let usual = offer.event.clone().with(usual.collect());
    let others = entries.iter().flat_map(|(name, all)| all.iter().skip(1).map(move |it| ((*name).clone(), it.clone())));
    let others = others.map(|entry| usual.clone().with(Variables::from_iter([entry])));
    [usual.clone()].into_iter().chain(others).take(MOST_VARIANTS).collect()
}

/// All that is worth doing next, with what a visitor would do first.
pub(super) fn events(standing: &Standing, trials: Vec<Event>) -> Vec<Event> {
    let on_screen = standing.widgets.iter().flat_map(Widget::moves);
    let offered = standing.moves.iter().filter(|offer| !matches!(offer.event, Event::SwitchFlow { .. }));
    let mut events: Vec<Event> =
        on_screen.flat_map(filled_in).chain(offered.flat_map(filled_in)).chain(trials).collect();
    if !events.iter().any(|event| matches!(event, Event::Say(_))) {
        events.push(Event::Say("Hello".into()));
    }
    events
}

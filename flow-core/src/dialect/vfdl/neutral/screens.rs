//! Reading prompts, parameters and what a state shows.

use crate::convert::neutral::{Field, Kind, Origin, Reading, Sourced, Text, Word};
use crate::dialect::pydantic::{is_on, loaded_entries};
use crate::dialect::vfdl::placeholders;
use crate::tree::At;

const SPOKEN: &str = "There are no screens, so the agent is told to say what was shown.";

pub fn template(entry: Option<At<'_>>) -> Text {
    let source = entry.and_then(At::as_str).unwrap_or_default();
    let (mut text, mut done, mut is_exact) = (Text::new(Origin::of(entry)), 0, true);
    let single = |words: &str| words.replace("{{", "{").replace("}}", "}");
    for found in placeholders::scan(source).flatten().filter(|found| placeholders::is_name(found.name)) {
        text.say(&single(&source[done..found.start]));
        let path = found.path.split(['[', ']', '.']).filter(|part| !part.is_empty()).map(String::from).collect();
        text.read(Reading { name: found.name.into(), path });
        is_exact &= found.conversion.is_none() && found.format.is_empty();
        done = found.start + found.length;
    }
    text.say(&single(&source[done..]));
    if is_exact { text } else { text.roughly("A value is filled in as it is, without its format.") }
}

/// A variable or a tool's parameter.
pub fn parameter(entry: At<'_>) -> Field {
    Field {
        name: Word { value: entry.name().into(), origin: Origin::of([entry]) },
        kind: Kind::named(Word::at(entry.get("type"))),
        about: Word::at(entry.get("description")),
        required: Sourced { value: is_on(entry, "required"), origin: Origin::of(entry.get("required")) },
        choices: Word::each(entry.get("enum")),
        ..Field::default()
    }
}

pub fn parameters(tool: Option<At<'_>>) -> Vec<Field> {
    loaded_entries(tool.and_then(|tool| tool.get("parameters"))).into_iter().map(parameter).collect()
}

pub fn form_fields(ui: At<'_>) -> Vec<Field> {
    let field = |row: At<'_>| {
        let mut field = parameter(row);
        field.name = Word::at(row.get("id"))?;
        (field.label, field.example) = (Word::at(row.get("label")), Word::at(row.get("placeholder")));
        match Word::at(row.get("type")) {
            Some(kind) if kind.value == "text" => field.kind = Some(Sourced { value: Kind::Text, origin: kind.origin }),
            Some(kind) if kind.value != "number" => (field.kind, field.format) = (None, Some(kind)),
            _ => {}
        }
        Some(field)
    };
    ui.list("fields").filter_map(field).collect()
}

/// What a tap on an option saves.
pub fn selection(ui: At<'_>) -> Field {
    let choices = ui.list("options").filter_map(|option| Word::at(option.get("id"))).collect();
    Field { choices, ..Field::required(Word::made("selected_id")) }
}

/// What the screen tells the user, for the agent to say.
pub fn wording(ui: At<'_>) -> Text {
    let mut text = template(ui.get("prompt")).roughly(SPOKEN).framed("Let the user know:\n", "");
    let mut options = Text::default();
    for option in ui.list("options") {
        for (name, before, after) in [("label", "\n- ", ""), ("description", ": ", ""), ("id", " (", ")")] {
            options.append(Text::from(Word::at(option.get(name)).unwrap_or_default()).framed(before, after));
        }
    }
    text.paragraph(options.roughly(SPOKEN).framed("Offer these options:", ""));
    let mut card = Text::default();
    let shown = ui.get("params").filter(|_| ui.text("artifact_type") == Some("card"));
    for entry in shown.into_iter().flat_map(At::descendants).filter(|entry| entry.name() != "cardType") {
        let before = if entry.name().is_empty() { "\n- ".into() } else { format!("\n{}: ", entry.name()) };
        match Word::at(Some(entry)) {
            Some(word) => card.append(Text::from(word).framed(&before, "")),
            None if entry.is_list() => card.say(before.trim_end()),
            None => {}
        }
    }
    text.paragraph(card.roughly(SPOKEN).framed("There is no screen, so read out this card:", ""));
    text
}

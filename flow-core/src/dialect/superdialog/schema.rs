//! The part of JSON Schema that says what an exit or a tool collects. SuperDialog takes any map for a schema.

use super::catalog::VARIABLES;
use crate::catalog::Control::{self, Group, Line, Lines, Named, Suggest, Toggle};
use crate::catalog::{Choice, Collection, Field, Reading, Storage, choice, field};
use serde_json::json;

const fn free(name: &'static str, label: &'static str, control: Control, help: &'static str) -> Field {
    field(name, label, control, help).read(Reading::Free)
}

pub const fn input_schema(label: &'static str, help: &'static str) -> Field {
    field("input_schema", label, Group(SCHEMA), help)
        .nullable()
        .read(Reading::AnyMap)
        .worded_under(&["description"])
        .starting_as(r#"{"type": "object", "properties": {"answer": {"type": "string", "description": ""}}, "required": ["answer"]}"#)
}

const TYPES: &[Choice] = &[
    choice("string", "Text"),
    choice("number", "Number"),
    choice("integer", "Whole number"),
    choice("boolean", "Yes or no"),
    choice("array", "List"),
    choice("object", "Several values"),
];

const DESCRIPTION: Field = free("description", "Description", Line, "Tells the model what to put here.");
const TYPE: Field = free("type", "Type", Control::Choice(TYPES), "What kind of value it is.");
const CHOICES: Field = free("enum", "Choices", Lines, "The model picks one of these.");
const IS_REQUIRED: Field =
    free("required", "Required", Toggle, "The model must give a value for it.").or("false").stored(Storage::Listed);
const REQUIRED: Field = free("required", "Required names", Lines, "Kept in step with each Required switch.").rare();
const PARTS: Field = free("properties", "Parts", Named(&PART), "What it is made of, if it is several values.").rare();

const SCHEMA: &[Field] = &[
    free("properties", "Values", Named(&PROPERTY), "What the model takes from the conversation.").offering(&VARIABLES),
    free("type", "Type", Suggest(TYPES), "That of the whole, which is normally object.").rare(),
    REQUIRED,
];

const PART: Collection = Collection {
    noun: "part",
    fields: &[DESCRIPTION, TYPE, IS_REQUIRED, CHOICES],
    blank: |_| json!({ "type": "string", "description": "" }),
};

const ITEMS: Field = free(
    "items",
    "Each item",
    Group(&[TYPE, DESCRIPTION, CHOICES, PARTS, REQUIRED]),
    "What it holds, if it is a list.",
);

const PROPERTY: Collection = Collection {
    noun: "value",
    fields: &[DESCRIPTION, TYPE, IS_REQUIRED, CHOICES, ITEMS.rare(), PARTS, REQUIRED],
    ..PART
};

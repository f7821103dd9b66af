//! Reading what the flows of a file share, and the small parts of nodes.

use crate::convert::neutral::{Field, Kind, Origin, Persona, Reading, Scribe, Sourced, Text, Word};
use crate::dialect::turing::file::{File, filled, given, trim};
use crate::dialect::turing::graph::{Step, written_by};
use crate::dialect::turing::{catalog::NodeType, template};
use crate::tree::At;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub struct Declarations<'t> {
    pub slots: Rc<IndexMap<String, Field>>,
    pub personas: Rc<[Persona]>,
    /// The place of each persona and of each flow, by id.
    pub persona_ids: FxHashMap<&'t str, usize>,
    pub flow_ids: FxHashMap<&'t str, usize>,
    /// The slots that get a value which the flow does not choose.
    pub answered: FxHashSet<&'t str>,
}

impl<'t> Declarations<'t> {
    pub fn of(file: &File<'t>, scribe: &mut Scribe<'_>) -> Self {
        let listed = |name| file.flows.iter().flat_map(move |flow| flow.entry.list(name));
        for (name, why) in
            [("slots", "Nothing asks for this variable."), ("personas", "No node takes on this persona.")]
        {
            scribe.excuse(&Origin::of(listed(name)), why);
        }
        let slots = Field::merged(listed("slots").filter_map(slot)).into_iter();
        let personas: Vec<At<'t>> = listed("personas").collect();
        let ids = personas.iter().enumerate().rev().filter_map(|(index, it)| Some((trim(filled(*it, "id")?), index)));
        let flows = file.flows.iter().enumerate().rev().filter(|(_, flow)| flow.is_enabled());
        let steps = file.flows.iter().flat_map(|flow| flow.steps());
        let asking = steps.filter(|step| !step.is(NodeType::Slot) && !step.is(NodeType::WriteSlot));
        let answers =
            |step: Step<'t>| step.rows("formFields").filter_map(|row| filled(row, "name")).chain(written_by(step));
        Self {
            slots: Rc::new(slots.map(|field| (field.name.value.clone(), field)).collect()),
            persona_ids: ids.collect(),
            personas: personas.iter().copied().map(persona).collect(),
            flow_ids: flows.filter_map(|(index, flow)| Some((flow.id()?, index))).collect(),
            answered: asking.flat_map(answers).collect(),
        }
    }
}

fn slot(entry: At<'_>) -> Option<Field> {
    let kind = Word::at(entry.get("type")).map(|Word { value, origin }| match value.as_str() {
        "INTEGER" => Sourced { value: Kind::Integer, origin },
        "FLOAT" => Sourced { value: Kind::Number, origin },
        "BOOLEAN" => Sourced { value: Kind::Boolean, origin },
        "STRING" | "TEXT" => Sourced { value: Kind::Text, origin },
        _ => Sourced { value: Kind::Text, origin: origin.roughly("A value of this type is kept as text.") },
    });
    let name = Word::at(entry.get("name"))?.trimmed();
    Some(Field { name, kind, about: Word::at(entry.get("description")), ..Field::default() })
}

fn persona(entry: At<'_>) -> Persona {
    let mut manner = Text::from(Word::at(entry.get("systemInstruction")).unwrap_or_default());
    manner.origin.add(Origin::fields(entry, &["id"]).roughly("A persona becomes part of the system prompt."));
    for (name, title) in [
        ("description", "About"),
        ("tone", "Tone"),
        ("languageStyle", "Style"),
        ("verbosity", "Wordiness, from 1 to 5"),
        ("mandatoryTerms", "Terms to use"),
        ("forbiddenTerms", "Terms never to use"),
    ] {
        let Some(Word { value, origin }) = Word::at(entry.get(name)) else { continue };
        let value = match name {
            "description" => value,
            "tone" | "languageStyle" => value.to_lowercase(),
            _ => value.replace('|', ", "),
        };
        let line = format!("{}{title}: {value}", if manner.is_blank() { "" } else { "\n" });
        manner.append(Word { value: line, origin }.roughly("It becomes a line of the system prompt.").into());
    }
    Persona { name: Word::at(entry.get("name")).unwrap_or_else(|| Word::made("Assistant")), manner }
}

pub fn template(entry: Option<At<'_>>) -> Text {
    let source = entry.and_then(At::as_shown).unwrap_or_default();
    let (mut text, mut done) = (Text::new(Origin::of(entry)), 0);
    for inside in template::placeholders(source) {
        if inside.start >= done + 2 && !source[inside.clone()].trim().is_empty() {
            text.say(&source[done..inside.start - 2]);
            done = inside.end + 2;
            text.read(Reading::of(source[inside].trim()));
        }
    }
    text.say(&source[done..]);
    text
}

/// The validation rule of a question or a form field. `none` is accounted for in `rest`.
pub fn format(owner: At<'_>, rest: &mut Origin) -> Option<Word> {
    let rule = Word::at(owner.get("validationRule"))?.trimmed();
    if rule.value.eq_ignore_ascii_case("none") {
        rest.add(rule.origin);
        return None;
    }
    Some(rule)
}

pub fn form_field(row: At<'_>) -> Option<Field> {
    let mut field = Field::required(Word::at(row.get("name"))?.trimmed());
    field.required =
        Sourced { value: filled(row, "required") != Some("false"), origin: Origin::of(given(row, "required")) };
    field.format = format(row, &mut field.required.origin);
    (field.label, field.example) = (Word::at(row.get("label")), Word::at(row.get("placeholder")));
    field.choices = Word::each(row.get("options"));
    let Some(Word { value, origin }) = Word::at(row.get("type")) else { return Some(field) };
    match value.as_str() {
        "number" => field.kind = Some(Sourced { value: Kind::Number, origin }),
        "email" | "date" | "tel" => {
            let format = field.format.get_or_insert_with(|| Word::made(value.replace("tel", "phone")));
            format.origin.add(origin);
        }
        _ => field.required.origin.add(origin),
    }
    Some(field)
}

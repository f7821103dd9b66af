//! Numbered options, and the values that one of them asks for, a field at a time.

use flow_core::preview::{Act, Open, values};
use flow_core::run::{Answer, Choice, Criteria, Decision, Event, Input, InputKind, Move, Variables, Verdict};

const CRITERIA: [(&str, Criteria); 3] =
    [("met", Criteria::Met), ("not met", Criteria::Unmet), ("the visitor insists", Criteria::Insisting)];

#[derive(Clone)]
pub struct Item {
    pub label: String,
    pub description: String,
    inputs: Vec<Input>,
    purpose: Purpose,
}

#[derive(Clone)]
enum Purpose {
    Send(Event),
    /// With criteria, they are the last input.
    Choose {
        id: String,
        weighs_criteria: bool,
    },
}

impl From<&Move> for Item {
    fn from(Move { label, description, event, inputs, .. }: &Move) -> Self {
        let purpose = Purpose::Send(event.clone());
        Self { label: label.clone(), description: description.clone(), inputs: inputs.clone(), purpose }
    }
}

impl Item {
    /// The alternatives in their own order, so that their numbers last.
    pub fn alternatives(decision: &Decision, &Open { weighs_criteria, .. }: &Open) -> Vec<Self> {
        let items = decision.alternatives.iter().map(|it| {
            let mut inputs = Input::of_schema(&it.parameters);
            if let Some(likely) = decision.likely.as_ref().filter(|likely| likely.id == it.id) {
                inputs
                    .iter_mut()
                    .for_each(|input| input.value = likely.values.get(&input.name).cloned().unwrap_or_default());
            }
            let weighs_criteria = weighs_criteria && it.edge.is_some();
            inputs.extend(weighs_criteria.then(|| Input {
                label: "The node's criteria".into(),
                kind: InputKind::OneOf(CRITERIA.map(|(words, _)| words.into()).into()),
                value: CRITERIA[0].0.into(),
                ..Input::default()
            }));
            let purpose = Purpose::Choose { id: it.id.clone(), weighs_criteria };
            Self { label: it.label.clone(), description: it.description.clone(), inputs, purpose }
        });
        items.collect()
    }

    /// A name comes before a number, since a chip may be called `2`.
    pub fn picked<'i>(items: &'i [Self], typed: &str) -> Option<&'i Self> {
        let has_id = |item: &Self| match &item.purpose {
            Purpose::Choose { id, .. } | Purpose::Send(Event::Tool { name: id, .. }) => id == typed,
            Purpose::Send(_) => false,
        };
        items.iter().find(|item| is_same(&item.label, typed) || has_id(item)).or_else(|| numbered(items, typed))
    }
}

pub struct Form {
    item: Item,
    texts: Vec<String>,
}

impl Form {
    pub fn of(item: Item) -> Self {
        Self { item, texts: Vec::new() }
    }

    /// The one to ask for next. None once all are there.
    pub fn field(&self) -> Option<&Input> {
        self.item.inputs.get(self.texts.len())
    }

    /// Nothing typed keeps what the field holds at first.
    pub fn enter(&mut self, typed: &str) -> Result<(), String> {
        let Some(input) = self.field() else { return Ok(()) };
        let text = match (&input.kind, typed.to_lowercase().as_str()) {
            (_, "") => values::first_text(input),
            (InputKind::Flag, "y" | "yes" | "true") => "true".into(),
            (InputKind::Flag, "n" | "no" | "false") => "false".into(),
            (InputKind::Flag, _) => return Err("Answer yes or no.".into()),
            (InputKind::OneOf(options), _) if !options.is_empty() => {
                let found = options.iter().find(|it| is_same(it, typed)).or_else(|| numbered(options, typed));
                found.ok_or("Type one of the options, or its number.")?.clone()
            }
            _ => typed.into(),
        };
        values::entered(std::slice::from_ref(input), std::slice::from_ref(&text))?;
        self.texts.push(text);
        Ok(())
    }

    /// Passes over the fields that hold something already, as far as the first that does not.
    pub fn take_suggested(&mut self) {
        while self.field().is_some_and(|input| !input.value.is_null()) && self.enter("").is_ok() {}
    }

    pub fn act(mut self) -> Act {
        let criteria =
            self.texts.pop_if(|_| matches!(self.item.purpose, Purpose::Choose { weighs_criteria: true, .. }));
        let criteria = CRITERIA.into_iter().find(|(words, _)| criteria.as_deref() == Some(words)).unwrap_or_default().1;
        // Each was checked as it was entered.
        let values: Variables = values::entered(&self.item.inputs, &self.texts).unwrap_or_default();
        match self.item.purpose {
            Purpose::Send(event) => Act::Send(event.with(values)),
            Purpose::Choose { id, .. } => {
                Act::Answer(Answer::Decided(Verdict { criteria, ..Choice { id, values }.into() }))
            }
        }
    }
}

pub fn prompt(input: &Input) -> String {
    let kind = match &input.kind {
        InputKind::OneOf(options) => {
            (1..).zip(options).map(|(number, option)| format!("{number} {option}")).collect::<Vec<_>>().join(", ")
        }
        InputKind::Flag => "yes or no".into(),
        InputKind::Number => "a number".into(),
        InputKind::Data => "JSON".into(),
        _ => String::new(),
    };
    let notes = [input.hint.trim_end_matches('.'), &kind, if input.is_required { "required" } else { "" }];
    let notes = notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join("; ");
    let within = |open, text: String, close| if text.is_empty() { text } else { format!(" {open}{text}{close}") };
    format!("  {}{}{}: ", input.label, within('(', notes, ')'), within('[', values::first_text(input), ']'))
}

fn is_same(label: &str, typed: &str) -> bool {
    label.trim().to_lowercase() == typed.to_lowercase()
}

fn numbered<'i, T>(items: &'i [T], typed: &str) -> Option<&'i T> {
    let number: usize = typed.parse().ok().filter(|_| !typed.starts_with(['0', '+']))?;
    items.get(number - 1)
}

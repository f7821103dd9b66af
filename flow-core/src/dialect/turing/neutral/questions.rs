//! Writing the steps that speak. Turing's only way to speak is to ask, and a question has one answer and one exit.

use super::draft::Tail;
use super::write::Writer;
use crate::check::names::listed;
use crate::convert::neutral::{Exit, Field, Kind, Names, Pace, Step, Text, When, humanised};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::PATTERNS;
use serde_json::{Value as Json, json};

/// Of words that can be shown to the visitor as a suggested answer.
const LONGEST_LABEL: usize = 40;
const OPTIONAL: &str = "Turing saves only what it asks for, and this value is optional.";

impl<'w> Writer<'w, '_> {
    pub fn talk(&mut self, tail: Option<Tail>, step: &'w Step) {
        let mut instruction = self.template(&step.prompt());
        if step.exits.is_empty() {
            return self.ending(tail, step, instruction);
        }
        if step.pace == Pace::MovesOn {
            self.scribe.approximate(&step.origin, "Turing waits for a reply whenever it has spoken.");
        }
        let names = step.exits.iter().filter_map(|exit| Some(&*exit.name.as_ref()?.value));
        if let names @ [_, ..] = &*names.take(64).filter(|name| instruction.contains(name)).collect::<Vec<_>>() {
            let names = listed(names.iter().copied());
            instruction += &format!("\n\nDo not call {names}: the flow moves on by itself.");
        }
        match &step.exits[..] {
            [exit] => {
                if !exit.words.is_blank() {
                    instruction += &format!("\n\nThis step is done when: {}", self.template(&exit.words));
                }

                let (node_type, mut fields) = self.asking(instruction, &exit.saves, step.form.is_some());
                if self.is_judged[exit.to] && node_type == NodeType::AiQuestion && fields["outputVariable"].is_null() {
                    self.save_reply(&mut fields);
                }
                let asked = self.question(tail, step, node_type, fields);
                self.take_exit(Some(Tail::of(asked)), exit);
            }
            _ if step.is_decided_by_data() => {
                let asked = self.question(tail, step, NodeType::AiQuestion, json!({ "aiInstruction": instruction }));
                self.branch(Some(Tail::of(asked)), step);
            }
            _ => self.choice(tail, step, instruction),
        }
    }

    fn question(&mut self, tail: Option<Tail>, step: &Step, node_type: NodeType, mut fields: Json) -> usize {
        step.insists.iter().chain(&step.form).for_each(|origin| self.scribe.carry(origin));
        let offers = step.offers.iter().chain(&self.flow.offers).filter(|_| node_type == NodeType::AiQuestion);
        let tools: Vec<String> = offers.map(|offer| self.scribe.take(&offer.name)).collect();
        fields["requiredTools"] = Some(tools).filter(|tools| !tools.is_empty()).into();
        self.add_own(tail, "ask", node_type, fields)
    }

    fn ending(&mut self, mut tail: Option<Tail>, step: &Step, instruction: String) {
        if !instruction.is_empty() {
            let why = "Turing's end says nothing, so a last question says this, and the flow ends on the reply.";
            self.scribe.approximate(&step.origin, why);
            let (id, fields) = (&self.ids[self.at], json!({ "label": "Closing words", "aiInstruction": instruction }));
            tail = Some(Tail::of(self.add(tail, &format!("{id}_words"), NodeType::AiQuestion, fields)));
        }
        self.add_own(tail, "end", NodeType::End, json!({}));
    }

    fn save_reply(&mut self, fields: &mut Json) -> String {
        let slot = self.names.fresh(&format!("{}_reply", self.ids[self.at]));
        self.slots.insert(slot.clone(), json!({ "name": slot }));
        (fields["outputVariable"], fields["overrideExistingValue"]) = (slot.clone().into(), true.into());
        slot
    }

    /// Turing has no model at the start or after a form, and takes plain words for true. A reply brings the model back.
    pub fn hear_before(&mut self, step: usize, tail: Tail, instruction: &str) -> Tail {
        if !self.is_judged[step] {
            return tail;
        }
        let mut fields = json!({ "label": "Hear the visitor", "aiInstruction": instruction });
        self.save_reply(&mut fields);
        Tail::of(self.add(Some(tail), &format!("before_{}", self.ids[step]), NodeType::AiQuestion, fields))
    }

    /// A question whose answer names an exit, and a switch on it.
    fn choice(&mut self, tail: Option<Tail>, step: &'w Step, mut instruction: String) {
        // If one exit alone wants one free answer, the question saves that, and the others are special answers.
        let asking: Vec<usize> = (0..step.exits.len()).filter(|&exit| !step.exits[exit].saves.is_empty()).collect();
        let fallback = step.exits.iter().position(|exit| exit.when == When::Otherwise);
        let is_free = |exit: &&usize| matches!(&step.exits[**exit].saves[..], [field] if field.format.is_none());
        let main = asking.first().filter(|_| asking.len() == 1 && fallback.is_none()).filter(is_free).copied();
        // A condition's model sees only slots, so an exit that leads to one needs the reply as it was given.
        let judged = step.exits.iter().position(|exit| self.is_judged[exit.to]);
        let wildcard = main.or(fallback).or(judged);

        let mut taken = Names::new(str::to_owned);
        let options = step.exits.iter().enumerate().filter(|(index, _)| Some(*index) != wildcard);
        let options: Vec<(&Exit, String)> = options.map(|(_, exit)| (exit, taken.fresh(&self.outcome(exit)))).collect();
        instruction += match wildcard.filter(|&exit| Some(exit) != fallback) {
            Some(_) => "\n\nIf one of these applies instead, the answer to save is its label, exactly:",
            None => "\n\nThe answer to save is the label of the one of these that applies, exactly:",
        };
        for (exit, label) in &options {
            self.scribe.approximate(&exit.origin, "The model saves a label for this exit, and a switch goes by that.");
            instruction += &match self.template(&exit.wording(step)) {
                words if words.trim_end_matches('.') == label => format!("\n- {label}"),
                words => format!("\n- {label}: {words}"),
            };
        }
        if let Some(exit) = wildcard.map(|index| &step.exits[index]).filter(|exit| !exit.words.is_blank()) {
            instruction += &format!("\nAny other answer is taken to mean: {}", self.template(&exit.words));
        }
        let (_, mut fields) = self.asking(instruction, main.map_or(&[], |main| &step.exits[main].saves), false);
        fields["validationRule"] = Json::Null;
        if let Some(chips) = fields["inlineOptions"].as_array_mut() {
            chips.extend(options.iter().map(|(_, label)| json!(label)));
        }
        let slot = fields["outputVariable"].as_str().map(String::from).unwrap_or_else(|| self.save_reply(&mut fields));
        let asked = self.question(tail, step, NodeType::AiQuestion, fields);

        let id = |index: usize| format!("option-{}", index + 1);
        let rows = options.iter().enumerate().map(|(index, (_, label))| json!({ "id": id(index), "label": label }));
        let fields =
            json!({ "label": "Which answer?", "switchVariable": slot, "switchOptions": Json::from_iter(rows) });
        let switch = self.add_own(Some(Tail::of(asked)), "route", NodeType::Switch, fields);
        for (index, (exit, _)) in options.into_iter().enumerate() {
            self.leave(Some(Tail::at(switch, &id(index))), exit);
        }
        match wildcard {
            Some(exit) if main.is_some() => self.take_exit(Some(Tail::wildcard(switch)), &step.exits[exit]),
            Some(exit) => self.leave(Some(Tail::wildcard(switch)), &step.exits[exit]),
            None => self.draft.edges.push((Tail::wildcard(switch), asked)),
        }
    }

    /// A few words for taking the exit.
    pub fn outcome(&self, exit: &Exit) -> String {
        let is_brief = |words: &String| (1..=LONGEST_LABEL).contains(&words.chars().count());
        let words = exit.words.literal().map(|words| words.trim().trim_end_matches('.').to_owned()).filter(is_brief);
        let target = &self.flow.steps[exit.to];
        let title = target.title.as_ref().map(|title| title.value.trim().to_owned()).filter(is_brief);
        // A name that only tells the exit's two ends is of no help to a visitor.
        let name =
            exit.name.as_ref().map(|name| &name.value).filter(|name| !name.contains("_to_") && !name.contains("edge"));
        let name = name
            .map(|name| humanised(name.trim_start_matches("global")))
            .filter(|name| is_brief(name) && name.contains(' '));
        match words {
            Some(words) if words.contains(' ') => words,
            Some(word) => humanised(&word),
            None => name.or(title).unwrap_or_else(|| humanised(&target.id.value)),
        }
    }

    /// Asks for what an exit saves, once it has been chosen.
    pub fn follow_up(&mut self, tail: Option<Tail>, exit: &Exit) -> Option<Tail> {
        if !exit.saves.iter().any(|field| field.required.value) {
            exit.saves.iter().for_each(|field| self.scribe.excuse(&field.name.origin, OPTIONAL));
            return None;
        }
        let why = "A question saves one answer, so this is asked for in a step of its own.";
        exit.saves.iter().for_each(|field| self.scribe.approximate(&field.name.origin, why));
        let names = listed(exit.saves.iter().map(|field| &*field.name.value));
        let ask =
            Text::made(&format!("Ask for {names}. Where the visitor has already told you, ask only to confirm it."));
        let instruction = self.template(&ask);
        let (node_type, mut fields) = self.asking(instruction, &exit.saves, false);
        fields["label"] = "Take the details".into();
        Some(Tail::of(self.add(tail, &format!("{}_details", self.ids[self.at]), node_type, fields)))
    }

    /// A question for one value or none, and a form for more.
    fn asking(&mut self, instruction: String, saves: &[Field], is_form: bool) -> (NodeType, Json) {
        let mut fields = json!({ "aiInstruction": instruction });
        let is_needed = saves.iter().any(|field| field.required.value);
        match saves {
            [] => return (NodeType::AiQuestion, fields),
            [_, _, ..] if !is_needed && !is_form => {
                saves.iter().for_each(|field| self.scribe.excuse(&field.name.origin, OPTIONAL));
                return (NodeType::AiQuestion, fields);
            }
            // Turing would skip a question whose slot is filled, even in a loop.
            _ => fields["overrideExistingValue"] = true.into(),
        }
        if let ([field], false) = (saves, is_form) {
            self.require(field, true);
            fields["outputVariable"] = self.declare(field).into();
            (fields["validationRule"], fields["inlineOptions"]) = (self.rule(field).into(), self.choices(field).into());
            return (NodeType::AiQuestion, fields);
        }
        // A form with no required field is never shown.
        let rows = saves.iter().map(|field| self.form_field(field, field.required.value || !is_needed));
        fields["formFields"] = rows.collect();
        (NodeType::FormCapture, fields)
    }

    fn require(&mut self, field: &Field, is_required: bool) {
        match is_required == field.required.value {
            true => self.scribe.carry(&field.required.origin),
            false => self.scribe.approximate(&field.required.origin, "Turing does not go on without an answer here."),
        }
    }

    fn form_field(&mut self, field: &Field, is_required: bool) -> Json {
        self.require(field, is_required);
        let (name, rule, options) = (self.declare(field), self.rule(field), self.choices(field));
        let label = field.label.as_ref().map_or_else(|| humanised(&field.name.value), |label| self.scribe.take(label));
        let input = match rule {
            _ if options.is_some() => "select",
            Some("phone") => "tel",
            Some(same @ ("email" | "number" | "date")) => same,
            _ => "text",
        };
        let mut row = json!({ "name": name, "label": label, "type": input, "required": is_required });
        let example = field.example.as_ref().map(|example| self.scribe.take(example));
        let extras = [("placeholder", example.map(Json::from)), ("options", options.map(Json::from))];
        for (name, value) in extras.into_iter().chain([("validationRule", rule.map(Json::from))]) {
            value.into_iter().for_each(|value| row[name] = value);
        }
        row
    }

    fn rule(&mut self, field: &Field) -> Option<&'static str> {
        let Some(format) = &field.format else {
            let is_number = matches!(field.kind(), Kind::Integer | Kind::Number) && field.choices.is_empty();
            return is_number.then_some("number");
        };
        let rule = PATTERNS.iter().copied().find(|known| *known == format.value.replace("uri", "url"))?;
        self.scribe.carry(&format.origin);
        Some(rule)
    }

    fn choices(&mut self, field: &Field) -> Option<Vec<String>> {
        if field.choices.is_empty() {
            return (field.kind() == Kind::Boolean).then(|| vec!["yes".into(), "no".into()]);
        }
        Some(field.choices.iter().map(|choice| self.scribe.take(choice)).collect())
    }

    /// Declares its slot, and returns the name of that. The first description of a slot stands.
    pub fn declare(&mut self, field: &Field) -> String {
        let name = self.named_slot(&field.name);
        let Some(slot) = self.slots.get_mut(&name) else { return name };
        let kind = field.kind.as_ref().map(|kind| match kind.value {
            Kind::Text => ("STRING", kind.origin.clone()),
            Kind::Integer => ("INTEGER", kind.origin.clone()),
            Kind::Number => ("FLOAT", kind.origin.clone()),
            Kind::Boolean => ("BOOLEAN", kind.origin.clone()),
            Kind::List | Kind::Map => ("TEXT", kind.origin.clone().roughly("A slot holds only text.")),
        });
        let about = field.about.as_ref().map(|about| (&*about.value, about.origin.clone()));
        for (part, (value, origin)) in
            [("description", about), ("type", kind)].into_iter().filter_map(|it| Some((it.0, it.1?)))
        {
            if slot.get(part).is_none_or(|first| first == value) {
                slot[part] = value.into();
                self.scribe.carry(&origin);
            }
            self.scribe.excuse(&origin, "A slot is declared once, and this one is declared otherwise elsewhere.");
        }
        name
    }
}

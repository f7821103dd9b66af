//! A step as outside programs see it: by the ids in the file, and without the file's secrets.

use super::{Effect, Input, InputKind, Json, Move, Standing, Status, Variables, Voice, Widget};
use crate::document::Document;
use crate::secrets::Secrets;
use crate::tree::Key;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What came of the start or of one event, and where the conversation then stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = StepReport))]
pub struct Report {
    /// The id of the flow that holds `node`, or its name if it has no id.
    pub flow: Option<String>,
    /// The id in the file of the node that the conversation is at.
    pub node: Option<String>,
    pub status: Phase,
    /// With the status `waiting`, what for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting_for: Option<String>,
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub variables: Variables,
    /// The agent's words, for the visitor.
    pub said: Vec<String>,
    /// Instructions that a model would have put into words. They are not for the visitor.
    pub described: Vec<String>,
    /// The ids of the nodes entered, in order.
    pub path: Vec<String>,
    /// Why it went nowhere, if it might have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stayed: Option<String>,
    /// What the visitor has on screen.
    pub widgets: Vec<Shown>,
    /// What a model, an operator or the host can send next.
    pub moves: Vec<Offer>,
    /// What the format's own runtime sends to its clients.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub messages: Vec<Variables>,
    /// Where the runtime did what the flow's author is unlikely to have meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Why the event was refused. The conversation is as it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ConversationStatus))]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Listening,
    Waiting,
    Ended,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Widget))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Shown {
    Chips { prompt: String, options: Vec<Offer> },
    Form { prompt: String, submit: Offer },
    Card { title: String, text: String, points: Vec<String> },
    Approval { to: String, text: String, options: Vec<Offer> },
}

/// An event that can be sent, once any inputs have been added to its values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Offer {
    pub label: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub event: Json,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<OfferInput>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OfferInput {
    pub name: String,
    pub label: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// `text`, `long_text`, `email`, `phone`, `date`, `one_of`, `number`, `flag` or `data`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Of `one_of`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    pub required: bool,
    /// What it shows at first.
    #[serde(default, skip_serializing_if = "Json::is_null")]
    #[cfg_attr(feature = "openapi", schema(value_type = Value))]
    pub value: Json,
}

/// Makes the reports of one file's conversations.
pub struct Reporter {
    flow_ids: FxHashMap<Key, String>,
    secrets: Secrets,
}

impl Reporter {
    pub fn of(document: &Document) -> Self {
        let flows = document.view().flows().iter();
        let flow_ids =
            flows.map(|flow| (flow.key, if flow.id.is_empty() { flow.label() } else { &flow.id }.to_owned())).collect();
        Self { flow_ids, secrets: Secrets::of(document.root()) }
    }

    /// For a program that has no document.
    pub fn hiding(secrets: Secrets) -> Self {
        Self { flow_ids: FxHashMap::default(), secrets }
    }

    /// `standing` is that after the effects.
    pub fn report(&self, effects: &[Effect], standing: &Standing) -> Report {
        let (status, waiting_for) = match &standing.status {
            Status::Listening => (Phase::Listening, None),
            Status::Waiting(what) => (Phase::Waiting, Some(self.text(what))),
            Status::Ended => (Phase::Ended, None),
        };
        let mut report = Report {
            flow: standing.place.as_ref().and_then(|place| self.flow_id(place.flow)).map(String::from),
            node: standing.place.as_ref().map(|place| place.id.to_string()),
            status,
            waiting_for,
            variables: self.values(&standing.variables),
            widgets: standing.widgets.iter().map(|widget| self.widget(widget)).collect(),
            moves: self.offers(&standing.moves),
            ..Report::default()
        };
        let has_moved = effects.iter().any(|effect| matches!(effect, Effect::Moved { .. } | Effect::Ended { .. }));
        for effect in effects {
            match effect {
                Effect::Moved { to, .. } => report.path.push(to.id.to_string()),
                Effect::Said { text, voice: Voice::Described, .. } => report.described.push(self.text(text)),
                Effect::Said { text, .. } => report.said.push(self.text(text)),
                Effect::Stayed { why } if !has_moved => report.stayed = Some(self.text(why)),
                Effect::Sent(message) => report.messages.push(self.values(message)),
                Effect::Warned { text, .. } => report.warnings.push(self.text(text)),
                _ => {}
            }
        }
        report
    }

    /// For an event that changed nothing.
    pub fn refusal(&self, why: &str, standing: &Standing) -> Report {
        Report { error: Some(self.text(why)), ..self.report(&[], standing) }
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub fn flow_id(&self, flow: Key) -> Option<&str> {
        self.flow_ids.get(&flow).map(String::as_str)
    }

    /// Without the file's secrets. What only looks like one stays, since the host may have asked the visitor for it.
    pub fn text(&self, text: &str) -> String {
        self.secrets.mask_own(text)
    }

    /// As [`Self::text`], for each text in it.
    pub fn value(&self, value: &Json) -> Json {
        match value {
            Json::String(text) => self.text(text).into(),
            Json::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Json::Object(values) => self.values(values).into(),
            other => other.clone(),
        }
    }

    fn values(&self, values: &Variables) -> Variables {
        values.iter().map(|(name, value)| (name.clone(), self.value(value))).collect()
    }

    fn texts(&self, texts: &[String]) -> Vec<String> {
        texts.iter().map(|text| self.text(text)).collect()
    }

    fn widget(&self, widget: &Widget) -> Shown {
        match widget {
            Widget::Chips { prompt, options } => {
                Shown::Chips { prompt: self.text(prompt), options: self.offers(options) }
            }
            Widget::Form { prompt, submit } => Shown::Form { prompt: self.text(prompt), submit: self.offer(submit) },
            Widget::Card { title, text, points } => {
                Shown::Card { title: self.text(title), text: self.text(text), points: self.texts(points) }
            }
            Widget::Approval { to, text, options } => {
                Shown::Approval { to: self.text(to), text: self.text(text), options: self.offers(options) }
            }
        }
    }

    fn offers(&self, moves: &[Move]) -> Vec<Offer> {
        moves.iter().map(|offered| self.offer(offered)).collect()
    }

    fn offer(&self, offered: &Move) -> Offer {
        Offer {
            label: self.text(&offered.label),
            description: self.text(&offered.description),
            event: self.value(&offered.event.clone().into()),
            inputs: offered.inputs.iter().map(|input| self.input(input)).collect(),
        }
    }

    fn input(&self, input: &Input) -> OfferInput {
        let (kind, options): (_, &[String]) = match &input.kind {
            InputKind::Text => ("text", &[]),
            InputKind::LongText => ("long_text", &[]),
            InputKind::Email => ("email", &[]),
            InputKind::Phone => ("phone", &[]),
            InputKind::Date => ("date", &[]),
            InputKind::OneOf(options) => ("one_of", options),
            InputKind::Number => ("number", &[]),
            InputKind::Flag => ("flag", &[]),
            InputKind::Data => ("data", &[]),
        };
        OfferInput {
            name: input.name.clone(),
            label: self.text(&input.label),
            hint: self.text(&input.hint),
            kind: kind.into(),
            options: self.texts(options),
            required: input.is_required,
            value: self.value(&input.value),
        }
    }
}

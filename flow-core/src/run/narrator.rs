//! The messages of a conversation's socket. They are VFDL's, whatever the format of the flow.

use super::{Event, Json, Offer, OfferInput, Phase, Report, Shown, Variables};
use crate::team::ConversationStep;
use serde::Deserialize;
use serde_json::json;

/// What a client sends.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Incoming {
    Ping {
        #[serde(default)]
        ts: Json,
    },
    UiEvent {
        action: String,
        data: Option<Variables>,
    },
    Text {
        text: String,
    },
    Event {
        event: Event,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Debug, PartialEq)]
pub enum ClientMessage {
    /// With the client's own time.
    Ping(Json),
    /// With its idempotency key.
    Event(Event, Option<String>),
    Ignored,
}

impl ClientMessage {
    /// The error is a sentence for the client.
    pub fn read(text: &str) -> Result<Self, String> {
        let misread = |why| format!("The message is not the JSON expected here: {why}.");
        let message: Variables = serde_json::from_str(text).map_err(misread)?;
        if !message.get("type").is_some_and(Json::is_string) {
            return Ok(Self::Ignored);
        }
        let key = message.get("key").cloned().unwrap_or_default();
        let event = match serde_json::from_value(message.into()).map_err(misread)? {
            Incoming::Ping { ts } => return Ok(Self::Ping(ts)),
            Incoming::Unknown => return Ok(Self::Ignored),
            Incoming::UiEvent { action, data } => Event::Ui { action, data: data.unwrap_or_default() },
            Incoming::Text { text } => Event::Say(text),
            Incoming::Event { event } => event,
        };
        Ok(Self::Event(event, serde_json::from_value(key).map_err(|_| "`key` must be text in quotes.")?))
    }
}

/// Tells one client of one conversation, step by step.
pub struct Narrator {
    /// See [`super::Engine::SENDS_MESSAGES`].
    engine_sends: bool,
    ids: fastrand::Rng,
    /// As the client last saw it.
    before: Report,
    /// Words that are not final yet: which of the turn's replies they are, and their id.
    drafts: Vec<(usize, String)>,
}

impl Narrator {
    /// Messages get their ids from `seed`.
    pub fn new(engine_sends: bool, seed: u64) -> Self {
        Self { engine_sends, ids: fastrand::Rng::with_seed(seed), before: Report::default(), drafts: Vec::new() }
    }

    pub fn greeting() -> Vec<Json> {
        let config = json!({ "type": "config", "audio_sample_rate": 16_000, "audio_channels": 1, "audio_encoding": "pcm_s16le" });
        vec![status("idle"), config]
    }

    /// The client already knows of all up to `step`.
    pub fn skip(&mut self, step: ConversationStep) {
        self.before = step.report;
    }

    /// Where the conversation stands after its latest step, for a client that has just joined.
    pub fn resume(&mut self, step: ConversationStep) -> Vec<Json> {
        let mut messages = self.screen(&step.report, true);
        messages.extend((step.report.status == Phase::Ended).then(|| flow_end(&step.report)));
        messages.extend(self.close(step));
        messages
    }

    pub fn visitor(&mut self, text: &str) -> Json {
        transcript(&self.id(), "user", text, true)
    }

    /// All that a model has written so far of the turn's reply with that index.
    pub fn draft(&mut self, reply: usize, text: &str) -> Vec<Json> {
        let mut messages = Vec::from_iter(self.drafts.is_empty().then(|| status("speaking")));
        if self.drafts.iter().all(|(known, _)| *known != reply) {
            let id = self.id();
            self.drafts.push((reply, id));
        }
        let ids = self.drafts.iter().filter(|(known, _)| *known == reply);
        messages.extend(ids.map(|(_, id)| transcript(id, "assistant", text, false)));
        messages
    }

    /// Takes back the words of a turn that has failed.
    pub fn withdraw(&mut self) -> Vec<Json> {
        let mut messages = self.speech(&[]);
        if !messages.is_empty() {
            messages.push(status_of(&self.before));
        }
        messages
    }

    /// All of a step but the visitor's words.
    pub fn step(&mut self, step: ConversationStep) -> Vec<Json> {
        let report = &step.report;
        let mut messages = match self.engine_sends {
            true => report.messages.iter().cloned().map(Json::from).collect(),
            false => self.changes(&step),
        };
        // A client may hang up at the end, so the last words come before it.
        let end = messages.iter().position(|message| message["type"] == "flow_end").unwrap_or(messages.len());
        let after = messages.split_off(end);
        messages.extend(self.speech(&report.said).into_iter().chain(after));
        messages.extend(self.close(step));
        messages
    }

    /// The step as the HTTP API gives it.
    pub fn receipt(step: &ConversationStep) -> Json {
        json!({ "type": "step", "step": step })
    }

    fn close(&mut self, step: ConversationStep) -> [Json; 2] {
        let messages = [status_of(&step.report), Self::receipt(&step)];
        self.before = step.report;
        messages
    }

    /// Each draft ends as one of the texts, or else as nothing.
    fn speech(&mut self, said: &[String]) -> Vec<Json> {
        let mut messages = Vec::from_iter((self.drafts.is_empty() && !said.is_empty()).then(|| status("speaking")));
        let mut drafts = std::mem::take(&mut self.drafts).into_iter().map(|(_, id)| id);
        for text in said {
            messages.push(transcript(&drafts.next().unwrap_or_else(|| self.id()), "assistant", text, true));
        }
        messages.extend(drafts.map(|id| transcript(&id, "assistant", "", true)));
        messages
    }

    fn changes(&mut self, step: &ConversationStep) -> Vec<Json> {
        let (report, before) = (&step.report, &self.before.variables);
        let changed = report.variables.iter().filter(|(name, value)| before.get(*name) != Some(value));
        let removed = before.keys().filter(|name| !report.variables.contains_key(*name));
        let variable =
            |(key, value)| json!({ "type": "flow_variable", "flow_id": report.flow, "key": key, "value": value });
        let mut messages: Vec<_> = changed.chain(removed.map(|name| (name, &Json::Null))).map(variable).collect();
        let has_moved = !report.path.is_empty();
        if has_moved || report.widgets != self.before.widgets {
            messages.extend(self.screen(report, has_moved));
        }
        let is_attempt = step.event.as_ref().is_some_and(|event| event.get("wait").or(event.get("set")).is_none());
        if let Some(why) = report.stayed.as_ref().filter(|_| is_attempt) {
            messages.push(json!({
                "type": "transition_blocked", "flow_id": report.flow, "from_state": report.node,
                "attempted_target": "?", "reason": "stayed", "detail": why, "variables": report.variables,
            }));
        }
        if report.status == Phase::Ended && self.before.status != Phase::Ended {
            messages.push(flow_end(report));
        }
        messages
    }

    fn screen(&mut self, report: &Report, with_state: bool) -> Vec<Json> {
        let mut artifacts: Vec<_> = report.widgets.iter().filter_map(artifact).collect();
        let first = artifacts.first().cloned();
        // A client keeps an artifact on screen until it gets another.
        if artifacts.is_empty() && self.before.widgets.iter().any(|widget| artifact(widget).is_some()) {
            artifacts.push(json!({ "artifact_type": "dismiss" }));
        }
        for artifact in &mut artifacts {
            (artifact["type"], artifact["id"]) = ("artifact".into(), self.id().into());
        }
        if with_state {
            let actions: Vec<_> = report.widgets.iter().filter_map(action).collect();
            artifacts.push(json!({
                "type": "flow_state", "flow_id": report.flow, "state": report.node, "artifact": first,
                "variables": report.variables, "available_actions": actions,
            }));
        }
        artifacts
    }

    /// A version 4 UUID.
    fn id(&mut self) -> String {
        let mut part = |bits: u32| self.ids.u64(..1 << bits);
        format!("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", part(32), part(16), part(12), 0x8000 | part(14), part(48))
    }
}

fn status(status: &str) -> Json {
    json!({ "type": "status", "status": status })
}

fn status_of(report: &Report) -> Json {
    status(match report.status {
        Phase::Listening => "listening",
        Phase::Waiting => "idle",
        Phase::Ended => "ended",
    })
}

fn transcript(id: &str, role: &str, text: &str, is_final: bool) -> Json {
    json!({ "type": "transcript", "id": id, "role": role, "text": text, "is_final": is_final })
}

fn flow_end(report: &Report) -> Json {
    json!({ "type": "flow_end", "flow_id": report.flow, "reason": "completed", "variables": report.variables })
}

/// None for an approval, which is the operator's to see and not the visitor's.
fn artifact(widget: &Shown) -> Option<Json> {
    Some(match widget {
        Shown::Chips { prompt, options } => {
            let options: Vec<_> = options.iter().map(option).collect();
            json!({ "artifact_type": "options", "prompt": prompt, "options": options })
        }
        Shown::Form { prompt, submit } => {
            let fields: Vec<_> = submit.inputs.iter().map(field).collect();
            json!({ "artifact_type": "form", "prompt": prompt, "fields": fields })
        }
        Shown::Card { title, text, points } => {
            json!({ "artifact_type": "card", "prompt": text, "params": { "title": title, "points": points } })
        }
        Shown::Approval { .. } => return None,
    })
}

fn action(widget: &Shown) -> Option<&'static str> {
    match widget {
        Shown::Chips { .. } => Some("option_select"),
        Shown::Form { .. } => Some(Event::FORM_SUBMIT),
        Shown::Card { .. } | Shown::Approval { .. } => None,
    }
}

fn option(Offer { label, description, event, .. }: &Offer) -> Json {
    let id = event.pointer("/data/selected_id").or(event.get("say")).cloned().unwrap_or_else(|| json!(label));
    json!({ "id": id, "label": label, "description": description })
}

fn field(input: &OfferInput) -> Json {
    let kind = if ["number", "email"].contains(&input.kind.as_str()) { &input.kind } else { "text" };
    let mut field = json!({
        "id": input.name, "type": kind, "label": input.label, "placeholder": input.hint, "required": input.required,
    });
    if !input.options.is_empty() {
        field["options"] = json!(input.options);
    }
    field
}

//! A question in the form that any model takes, and the model's reply as an answer.

use super::{
    Answer, Asked, Choice, Decision, FailureKind, Json, Message, ModelFailure, Question, Reply, Variables, Verdict,
};
use crate::secrets::Secrets;
use crate::tools::ToolSchema;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

/// Providers take 64 characters. The rest is room for a number that tells two names apart.
const LONGEST_NAME: usize = 56;
/// Some providers refuse a conversation that does not start and end with the visitor.
const OPENING: &str = "(The conversation begins.)";
const CARRY_ON: &str = "(Nothing more has been said. Carry on as instructed.)";

/// It holds no secret of the flow, and only tool names that every provider takes.
pub struct Request<'a> {
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSchema>,
    decision: Option<&'a Decision>,
    names: Names,
}

impl<'a> Request<'a> {
    /// None for an outside call, which no model answers.
    pub fn of(asked: &'a Asked, secrets: &Secrets) -> Option<Self> {
        let decision = match &asked.question {
            Question::Decide(decision) => Some(decision),
            Question::Compose(_) => None,
            Question::Call(_) => return None,
        };
        let prompt = asked.prompt.as_ref()?;
        let mut request = Self { messages: Vec::new(), tools: Vec::new(), decision, names: Names::default() };
        if let Some(decision) = decision {
            for it in &decision.alternatives {
                // The model takes this one by speaking. As a tool, it would be taken in silence.
                if decision.otherwise.as_ref() != Some(&it.id) || has_properties(&it.parameters) {
                    let description = if it.description.is_empty() { &it.label } else { &it.description };
                    request.offer(&it.id, description, &it.parameters, secrets);
                }
            }
            for tool in &prompt.other_tools {
                request.offer(&tool.name, &tool.description, &tool.parameters, secrets);
            }
        }
        for message in &prompt.messages {
            request.tell(message, secrets);
        }
        request.put_between_visitors();
        Some(request)
    }

    /// Whether words alone are no answer.
    pub fn needs_tool(&self) -> bool {
        !self.tools.is_empty() && self.decision.is_some_and(|decision| decision.otherwise.is_none())
    }

    pub fn answer(&self, reply: Reply) -> Result<Answer, ModelFailure> {
        let Some(decision) = self.decision else { return reply.words().map(Answer::Composed) };
        let Reply { text, calls } = reply;
        let words = Some(text.trim()).filter(|words| !words.is_empty());
        let mut calls = calls.into_iter().map(|call| Choice { id: self.names.id(&call.id).into(), ..call });
        let bare = |id: &str| Choice { id: id.into(), values: Variables::new() };
        let (choice, reply) = match (calls.next(), words, &decision.otherwise) {
            (Some(choice), ..) => (choice, words),
            (None, None, _) => return Err(empty()),
            (None, Some(_), Some(otherwise)) => (bare(otherwise), words),
            (None, Some(words), None) => (bare(self.named_by(words)?), None),
        };
        let reply = reply.map(String::from);
        Ok(Answer::Decided(Verdict { choice, further: calls.collect(), reply, ..Verdict::default() }))
    }

    /// A server that cannot insist on a tool may get only its name from the model.
    fn named_by(&self, words: &str) -> Result<&str, ModelFailure> {
        let name = words.trim_matches(['`', '"', '\'', '*', '.']);
        let tool = self.tools.iter().find(|tool| tool.name.eq_ignore_ascii_case(name));
        let why = "The model had to choose how to go on, and only talked. It may not be able to call tools.";
        tool.map(|tool| self.names.id(&tool.name)).ok_or_else(|| ModelFailure::new(FailureKind::Malformed, why))
    }

    fn offer(&mut self, id: &str, description: &str, parameters: &Json, secrets: &Secrets) {
        if self.names.by_id.contains_key(id) {
            return;
        }
        let mut schema = parameters.as_object().map(|schema| masked_map(schema, secrets)).unwrap_or_default();
        schema.insert("type".into(), "object".into());
        schema.entry("properties").or_insert_with(|| json!({}));
        let (name, description) = (self.names.safe(id), secrets.mask(description));
        self.tools.push(ToolSchema { name, description, parameters: schema.into() });
    }

    fn tell(&mut self, message: &Message, secrets: &Secrets) {
        let message = match message {
            Message::System(text) | Message::Visitor(text) | Message::Agent(text) if text.trim().is_empty() => return,
            Message::System(text) => Message::System(secrets.mask(text)),
            Message::Visitor(text) => Message::Visitor(secrets.mask(text)),
            Message::Agent(text) => Message::Agent(secrets.mask(text)),
            // Some providers refuse earlier calls in a request that offers no tools.
            Message::Tool { name, args, result } if self.tools.is_empty() => {
                let args = Json::from(args.clone());
                Message::Visitor(secrets.mask(&format!("(You called {name} with {args}. The result: {result})")))
            }
            Message::Tool { name, args, result } => Message::Tool {
                name: self.names.safe(name),
                args: masked_map(args, secrets),
                result: secrets.mask(result),
            },
        };
        self.messages.push(message);
    }

    fn put_between_visitors(&mut self) {
        let is_spoken = |message: &Message| !matches!(message, Message::System(_));
        let first = self.messages.iter().position(is_spoken).unwrap_or(self.messages.len());
        if !matches!(self.messages.get(first), Some(Message::Visitor(_))) {
            self.messages.insert(first, Message::Visitor(OPENING.into()));
        }
        if matches!(self.messages.iter().rfind(|message| is_spoken(message)), Some(Message::Agent(_))) {
            self.messages.push(Message::Visitor(CARRY_ON.into()));
        }
    }
}

impl Reply {
    pub fn words(self) -> Result<String, ModelFailure> {
        Some(self.text.trim().to_owned()).filter(|words| !words.is_empty()).ok_or_else(empty)
    }
}

fn empty() -> ModelFailure {
    ModelFailure::new(FailureKind::Empty, "The model sent an empty reply.")
}

/// Ids, and the names that they go by as tools.
#[derive(Default)]
struct Names {
    by_id: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

impl Names {
    fn safe(&mut self, id: &str) -> String {
        if let Some(name) = self.by_id.get(id) {
            return name.clone();
        }
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let lead = if id.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') { "" } else { "option_" };
        let mut name: String = lead.chars().chain(id.chars().map(plain)).take(LONGEST_NAME).collect();
        while !self.taken.insert(name.clone()) {
            name = format!("{name}_{}", self.taken.len());
        }
        self.by_id.insert(id.into(), name.clone());
        name
    }

    /// A name that the model made up stays as it is.
    fn id<'n>(&'n self, name: &'n str) -> &'n str {
        self.by_id.iter().find(|(_, safe)| *safe == name).map_or(name, |(id, _)| id)
    }
}

fn has_properties(schema: &Json) -> bool {
    schema["properties"].as_object().is_some_and(|properties| !properties.is_empty())
}

fn masked_map(map: &Variables, secrets: &Secrets) -> Variables {
    map.iter().map(|(name, value)| (name.clone(), masked(value, secrets))).collect()
}

fn masked(value: &Json, secrets: &Secrets) -> Json {
    match value {
        Json::String(text) => secrets.mask(text).into(),
        Json::Array(items) => items.iter().map(|item| masked(item, secrets)).collect(),
        Json::Object(map) => masked_map(map, secrets).into(),
        other => other.clone(),
    }
}

//! What a model is told.

use super::graph::{Exit, Graph, Node};
use super::judge::Occasion;
use super::scripted::in_language;
use super::state::Values;
use super::templates::{Part, Template, Work};
use crate::run::{Alternative, Json, Message, Prompt, Time};
use crate::secrets::is_secret_name;
use jiff::Timestamp;
use jiff::tz::Offset;
use minijinja::Value;
use std::sync::Arc;

const AFTER_A_REPLY: &str = "You steer a conversation through its flow. Read the visitor's last message and call \
    exactly one function. Take an exit only if that message plainly meets its condition and this step has done its \
    job, and pass only values that the visitor really gave. For a question, an aside, half an answer or anything \
    doubtful, call `__stay_on_node__` with a short, helpful reply that leads back to this step.";

const IN_PASSING: &str = "You steer a conversation through its flow. The visitor has said nothing new, and nothing \
    that you write is shown. From this step's instruction, the known values and the conversation so far, call the \
    function of the exit that fits. Call `__stay_on_node__` only if something that every exit needs is missing.";

const SPEAKING: &str = "Write the agent's next words to the visitor, following the step below. Write only what is \
    said aloud: no notes, no JSON, and no names of exits or functions. If the step says to be silent, write nothing.";

/// As many messages as the runtime shows.
const HISTORY_FOR_A_REPLY: usize = 10;
const HISTORY_OTHERWISE: usize = 6;
/// Of one value in the list of what is known.
const LONGEST_VALUE: usize = 6_000;
const SHORTEST_SECRET: usize = 4;
const INDIA: i32 = 19_800;

pub struct Prompter<'p> {
    pub flow: &'p Graph,
    pub node: &'p Node,
    pub variables: &'p Values,
    pub now: Time,
    pub work: &'p Work,
}

/// In what only a model reads, a `/` between braces stands for `_`.
pub fn template(source: &str) -> Template {
    let piece = |piece: &str| match piece.rsplit_once("{{") {
        Some((before, inside)) if inside.ends_with("}}") => [before, "{{", &inside.replace('/', "_")].concat(),
        _ => piece.into(),
    };
    Template::new(&source.split_inclusive("}}").map(piece).collect::<String>())
}

fn secrets_in<'j>(name: &str, value: &'j Json, found: &mut Vec<&'j str>) {
    match value {
        Json::String(text) if is_secret_name(name) => found.push(text),
        Json::Array(items) => items.iter().for_each(|item| secrets_in(name, item, found)),
        Json::Object(entries) => entries.iter().for_each(|(name, item)| secrets_in(name, item, found)),
        _ => {}
    }
}

impl Prompter<'_> {
    pub fn alternative(&self, exit: &Exit) -> Arc<Alternative> {
        let Some(wording) = &exit.wording else { return exit.offer.clone() };
        let description = self.hiding_secrets()(&self.rendered(wording));
        Arc::new(Alternative { description, ..Alternative::clone(&exit.offer) })
    }

    pub fn for_choice(&self, occasion: Occasion, history: &[Message]) -> Prompt {
        let (task, shown) = match occasion {
            Occasion::Reply => (AFTER_A_REPLY, HISTORY_FOR_A_REPLY),
            Occasion::Silent => (IN_PASSING, HISTORY_OTHERWISE),
        };
        let step = match (&self.node.script, &self.node.instruction) {
            (None, Some(instruction)) => {
                self.filled_in(in_language(instruction.template.source(), &self.flow.language))
            }
            (Some(_), _) => "The agent has said this step's line, word for word.".into(),
            (None, None) => String::new(),
        };
        let persona = self.filled_in(in_language(self.flow.system_prompt.source(), &self.flow.language));
        let sections = [("The agent", persona), ("This step", step), ("Known values", self.known_values())];
        let other_tools = self.flow.tools_at(self.node).cloned().collect();
        Prompt { other_tools, ..self.prompt(task, &sections, &history[history.len().saturating_sub(shown)..]) }
    }

    pub fn for_words(&self, instruction: &str, history: &[Message]) -> Prompt {
        let sections =
            [("The agent", self.filled_in(self.flow.system_prompt.source())), ("This step", instruction.into())];
        self.prompt(SPEAKING, &sections, &history[history.len().saturating_sub(HISTORY_OTHERWISE)..])
    }

    fn prompt(&self, task: &str, sections: &[(&str, String)], history: &[Message]) -> Prompt {
        let mut system = format!("{task}\n\nToday is {}.", self.clock(0, "%A, %d %B %Y"));
        for (title, text) in sections.iter().filter(|(_, text)| !text.trim().is_empty()) {
            system.extend(["\n\n## ", title, "\n\n", text.trim()]);
        }
        let hidden = self.hiding_secrets();
        let said = history.iter().map(|message| match message {
            Message::Agent(words) => Message::Agent(hidden(words)),
            other => other.clone(),
        });
        std::iter::once(Message::System(hidden(&system))).chain(said).collect::<Vec<_>>().into()
    }

    fn clock(&self, offset: i32, format: &str) -> String {
        let now = Timestamp::from_millisecond(self.now).unwrap_or_default();
        Offset::from_seconds(offset).unwrap_or(Offset::UTC).to_datetime(now).strftime(format).to_string()
    }

    fn filled_in(&self, source: &str) -> String {
        if source.contains("{{") { self.rendered(&template(source)) } else { source.into() }
    }

    /// The choice of an exit has a context of its own, with the environment apart and the time.
    fn rendered(&self, template: &Template) -> String {
        let (all, environment) = (self.variables.to_value(), self.flow.environment.iter());
        let groups = [("env", Value::from_pairs(environment)), ("userdata", all.clone()), ("actions", all)];
        let times = [
            ("current_date", self.clock(0, "%A, %B %d, %Y")),
            ("current_time", self.clock(0, "%I:%M %p UTC")),
            ("current_time_Asia_Kolkata", self.clock(INDIA, "%I:%M %p IST")),
        ];
        let variables = self.variables.iter().map(|(name, datum)| (name, datum.value()));
        let context = groups.into_iter().chain(variables).chain(times.map(|(name, time)| (name, time.into())));
        template.render(Value::from_pairs(context), self.work).unwrap_or_else(|_| template.source().into())
    }

    /// Without the headers of results, and without what actions copy into the environment.
    fn known_values(&self) -> String {
        let copied: Vec<&str> = self.flow.actions.iter().flat_map(|it| &it.copies).map(|it| &*it.name).collect();
        let lines = self.variables.iter().filter(|(name, _)| !copied.contains(name)).map(|(name, datum)| {
            let mut value = datum.json.clone();
            value.as_object_mut().and_then(|result| result.shift_remove("headers"));
            format!("{name}: {:.LONGEST_VALUE$}\n", value.to_string())
        });
        lines.collect()
    }

    /// Stars out what is named like a secret or goes into a header, wherever the flow has put it.
    fn hiding_secrets(&self) -> impl Fn(&str) -> String {
        let headers = self.flow.actions.iter().flat_map(|action| &action.headers);
        let sent: Vec<&Part> = headers.flat_map(|(_, value)| value.reads()).filter_map(|it| it.path.first()).collect();
        let is_secret = |name: &str| is_secret_name(name) || sent.contains(&&Part::Name(name.into()));
        let copies = self.flow.actions.iter().flat_map(|action| &action.copies);
        let copied = copies.filter_map(|copy| Some((&*copy.name, self.variables.get(&copy.name)?.json.as_str()?)));
        let settings = self.flow.environment.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(copied);
        let mut secrets: Vec<&str> = settings.filter(|(name, _)| is_secret(name)).map(|(_, value)| value).collect();
        for (name, datum) in self.variables.iter().filter(|(_, datum)| datum.json.get("status").is_some()) {
            secrets_in(name, &datum.json, &mut secrets);
        }
        secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.sort_unstable_by_key(|secret| std::cmp::Reverse(secret.len()));
        move |text| secrets.iter().fold(crate::secrets::mask(text), |text, secret| text.replace(secret, "****"))
    }
}

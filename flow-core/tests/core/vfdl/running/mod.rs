//! The engine, through `Conversation`.

mod agent;
mod events;
mod gates;
mod placeholders;
mod random;
mod screens;
mod starting;

use flow_core::Document;
use flow_core::run::*;
use serde_json::json;

/// A form, options, a gate on two values, and both kinds of end.
const CAFE: &str = "\
id: cafe
initial_state: who
settings: {base_system_prompt: '  You work at {place}. '}
variables:
  name: {required: true}
  drink: {type: enum, enum: [tea, cocoa]}
  cups: {type: number}
states:
  who:
    ui:
      artifact_type: form
      prompt: Who is it for?
      fields:
        - {id: name, label: Name, required: true, placeholder: Ada}
        - {id: email, type: email}
        - {id: floor, type: number, label: Floor}
    agent: {prompt: Ask who it is for., tools: [note, thank, next]}
    tools:
      note: {parameters: {name: {}, email: {}, floor: {type: integer}}}
      thank: {speech_cue: 'Thank {name}.'}
      next: {description: They are ready., parameters: {name: {required: true}}}
    transitions:
      on_tool_call: {next: what, leave: {target: __end__}, note: {target: ''}}
      on_ui_event: {form_submit: what}
  what:
    ui:
      artifact_type: options
      prompt: 'What will it be, {name}?'
      options: [{id: tea, label: Tea, description: With milk}, {id: cocoa}]
    agent: {prompt: 'Ask {name} what to make.', tools: [again]}
    transitions:
      on_tool_call: {again: what}
      on_ui_event: {back: who}
      on_action:
        back: {target: bye, set: {shadowed: true}}
        option_select: {target: check, set: {tapped: true, floor: null}}
        mute: {set: {muted: true}}
        skip: bye
  check:
    agent: {prompt: Ask for the order., tools: [order, cancel]}
    tools:
      order: {parameters: {drink: {enum: [tea, cocoa]}, cups: {type: number}}}
    confirmation_gate: {variables: [drink, cups], on_confirm: bye, on_reject: {action: keep}}
    transitions:
      on_tool_call: {cancel: who}
      on_ui_event: {back: what}
  bye:
    ui: {artifact_type: card, prompt: '{cups} of {drink}'}
    agent: {prompt: Say goodbye.}
    transitions: {}
";

fn changed(from: &str, to: &str) -> String {
    assert!(CAFE.contains(from), "{from}");
    CAFE.replacen(from, to, 1)
}

fn event(event: Json) -> Event {
    serde_json::from_value(event).unwrap()
}

fn values(object: Json) -> Variables {
    serde_json::from_value(object).unwrap()
}

fn modelless() -> Modelless<'static> {
    static NONE: Mocks = Mocks::new();
    Modelless { mocks: &NONE, now: 0 }
}

/// A conversation with no model, and the effects of its last turn.
struct Talk {
    document: Document,
    conversation: Conversation,
    effects: Vec<Effect>,
}

impl Talk {
    fn start(text: &str) -> Self {
        Self::at(text, None, json!({}))
    }

    fn at<'n>(text: &str, state: impl Into<Option<&'n str>>, variables: Json) -> Self {
        let document = Document::open(text).unwrap();
        let node = state.into().map(|name| document.view().flows()[0].node_named(name).unwrap().key);
        let setup = Setup { node, variables: values(variables), conversation_id: "one".into(), flow: None };
        let (conversation, progress) =
            Conversation::start(&Program::of(&document).unwrap(), setup, &mut modelless()).unwrap();
        Self { document, conversation, effects: progress.effects }
    }

    fn try_send(&mut self, written: Json) -> Result<&mut Self, Fault> {
        self.effects = self.conversation.send(event(written), &mut modelless())?.effects;
        Ok(self)
    }

    fn send(&mut self, written: Json) -> &mut Self {
        self.try_send(written).unwrap()
    }

    /// The tool's result.
    fn call(&mut self, tool: &str, args: Json) -> String {
        self.send(json!({ "tool": tool, "args": args }));
        let result =
            |message: &Message| if let Message::Tool { result, .. } = message { Some(result.clone()) } else { None };
        self.conversation.history().iter().rev().find_map(result).unwrap()
    }

    fn state(&self) -> String {
        self.conversation.standing().place.unwrap().id.into()
    }

    fn variables(&self) -> Json {
        self.conversation.standing().variables.into()
    }

    /// The messages for the client, without the ids of artifacts.
    fn sent(&self) -> Vec<Json> {
        let message = |effect: &Effect| {
            let Effect::Sent(mut message) = effect.clone() else { return None };
            message.shift_remove("id");
            Some(message.into())
        };
        self.effects.iter().filter_map(message).collect()
    }

    /// The kind of each message, or of its artifact.
    fn kinds(&self) -> Vec<String> {
        self.sent().iter().map(|it| it.get("artifact_type").unwrap_or(&it["type"]).as_str().unwrap().into()).collect()
    }

    fn said(&self) -> Vec<&str> {
        self.effects
            .iter()
            .filter_map(|it| if let Effect::Said { text, .. } = it { Some(&**text) } else { None })
            .collect()
    }

    /// The notes and warnings.
    fn remarks(&self) -> String {
        let text = |effect: &Effect| match effect {
            Effect::Noted { text, .. } | Effect::Warned { text, .. } => Some(format!("{text}\n")),
            _ => None,
        };
        self.effects.iter().filter_map(text).collect()
    }

    #[track_caller]
    fn remarked(&self, words: &str) {
        assert!(self.remarks().contains(words), "{words} is not in: {}", self.remarks());
    }

    /// The label on the canvas of the edge that was taken.
    fn edge(&self) -> Option<String> {
        let key = self.effects.iter().find_map(|effect| match effect {
            Effect::Moved { edge, .. } | Effect::Ended { edge, .. } => *edge,
            _ => None,
        });
        Some(self.document.view().flows()[0].edge(key?).unwrap().label.to_string())
    }

    fn ends(&self) -> usize {
        self.effects.iter().filter(|effect| matches!(effect, Effect::Ended { .. })).count()
    }

    fn last_message(&self) -> &str {
        let Some(Message::System(text)) = self.conversation.history().last() else { panic!("no system message") };
        text
    }
}

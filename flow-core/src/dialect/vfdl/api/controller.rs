//! One session, for a program that talks to the model itself.

use super::{FlowConfig, SessionStore};
use crate::dialect::vfdl::engine::{Session, current_prompt, current_tools};
use crate::document::Document;
use crate::run::{
    Conversation, Effect, Event, Fault, Json, Message, Mocks, Modelless, Program, Setup, Unrunnable, Variables,
};
use serde_json::json;

type Scoring<'c> = Box<dyn FnOnce(&str, &str, &Variables) + Send + 'c>;

/// Runs a flow for one session. Your program passes on the model's tool calls and the client's events.
///
/// ```
/// use flow_core::vfdl::{MemoryStore, VoiceFlowController, load_flow};
/// use serde_json::json;
///
/// let flow = load_flow(
///     "
/// id: table
/// initial_state: ask
/// states:
///   ask:
///     agent: {prompt: Ask how many are coming., tools: [note]}
///     tools: {note: {speech_cue: Read it back., parameters: {guests: {type: number}}}}
///     confirmation_gate: {variables: [guests], on_confirm: __end__}
///     transitions: {}
/// ",
/// )?;
/// let (store, mut guests) = (MemoryStore::new(|| 0), json!(null));
/// let mut controller = VoiceFlowController::new(&flow, "call-1", |message| println!("{message}"))?
///     .store(&store)
///     .scoring_callback(|_session, _flow, variables| guests = variables["guests"].clone());
///
/// controller.start()?;
/// assert_eq!(controller.get_current_tools(), ["note", "confirm_guests", "reject_guests"]);
/// assert_eq!(controller.handle_tool_call("note", json!({ "guests": 4 }))?.as_deref(), Some("Read it back."));
/// assert_eq!(controller.handle_tool_call("confirm_guests", json!({}))?.as_deref(), Some(""));
/// controller.close();
///
/// assert_eq!(guests, 4);
/// assert_eq!(store.sessions()[0].events.last().unwrap().kind, "flow_end");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct VoiceFlowController<'c> {
    document: Document,
    program: Program,
    session_id: String,
    conversation: Option<Conversation>,
    send_artifact: Box<dyn FnMut(&Json) + Send + 'c>,
    trigger_llm: Box<dyn FnMut() + Send + 'c>,
    store: Option<&'c dyn SessionStore>,
    scoring_callback: Option<Scoring<'c>>,
}

impl<'c> VoiceFlowController<'c> {
    /// `send_artifact` gets every message for the client: `artifact`, `flow_variable`, `transition_blocked`,
    /// `flow_state` and `flow_end`. It fails for a flow that upstream would not start.
    pub fn new(
        flow: &FlowConfig,
        session_id: impl Into<String>,
        send_artifact: impl FnMut(&Json) + Send + 'c,
    ) -> Result<Self, Unrunnable> {
        let document = flow.to_document().map_err(|refusal| Unrunnable { why: refusal.to_string(), key: None })?;
        Ok(Self {
            program: Program::of(&document)?,
            document,
            session_id: session_id.into(),
            conversation: None,
            send_artifact: Box::new(send_artifact),
            trigger_llm: Box::new(|| {}),
            store: None,
            scoring_callback: None,
        })
    }

    /// Logs the session, what it is told and what it sends.
    pub fn store(self, store: &'c dyn SessionStore) -> Self {
        Self { store: Some(store), ..self }
    }

    /// It is called once, at `flow_end`, with the session's id, the flow's id and the variables.
    pub fn scoring_callback(self, callback: impl FnOnce(&str, &str, &Variables) + Send + 'c) -> Self {
        Self { scoring_callback: Some(Box::new(callback)), ..self }
    }

    /// It is called when the model should speak unasked: on entering a state, and to remind of a form's empty fields.
    /// A tool result that is not empty calls for a turn too, but not through this.
    pub fn trigger_llm(self, callback: impl FnMut() + Send + 'c) -> Self {
        Self { trigger_llm: Box::new(callback), ..self }
    }

    /// Enters `initial_state`, and sends its artifact. A second call does nothing.
    pub fn start(&mut self) -> Result<(), Fault> {
        if self.conversation.is_some() {
            return Ok(());
        }
        let setup = Setup { conversation_id: self.session_id.clone(), ..Setup::default() };
        let (conversation, progress) = Conversation::start(&self.program, setup, &mut modelless())?;
        self.conversation = Some(conversation);
        let root = self.document.root();
        let metadata = json!({ "flow_id": root.text("id"), "version": root.text("version") });
        self.store.inspect(|store| store.create_session(&self.session_id, "flow", &metadata));
        self.deliver(progress.effects, true);
        Ok(())
    }

    /// Takes a call by the model, whose `args` are an object, and returns its result.
    ///
    /// That is a cue if the call stays in its state, and otherwise empty. It is None before the start and after `__end__`.
    pub fn handle_tool_call(&mut self, name: &str, args: Json) -> Result<Option<String>, Fault> {
        let Some(effects) = self.send("tool_call", Event::Tool { name: name.into(), args: object(args)? })? else {
            return Ok(None);
        };
        let result = self.history().iter().rev().find_map(|message| match message {
            Message::Tool { result, .. } => Some(result.clone()),
            _ => None,
        });
        self.deliver(effects, result.as_deref() == Some(""));
        Ok(result)
    }

    /// Takes an event from the client, whose `data` is an object. It does nothing before the start and after `__end__`.
    pub fn handle_ui_event(&mut self, action: &str, data: Json) -> Result<(), Fault> {
        let effects = self.send("ui_event", Event::Ui { action: action.into(), data: object(data)? })?;
        self.deliver(effects.unwrap_or_default(), true);
        Ok(())
    }

    /// The system prompt: the flow's own, then the state's objective as it was filled in on entry.
    pub fn get_current_prompt(&self) -> Option<String> {
        current_prompt(self.document.root(), self.session()?)
    }

    /// The tools that are meant for this state: its `agent.tools`, then those of its gate.
    pub fn get_current_tools(&self) -> Vec<String> {
        self.session().map(|session| current_tools(self.document.root(), session)).unwrap_or_default()
    }

    /// The name of the state. None before the start.
    pub fn current_state(&self) -> Option<&str> {
        Some(self.document.get(self.session()?.visit.state)?.name())
    }

    /// All that have been set, in that order. A rejected one is null.
    pub fn variables(&self) -> Variables {
        self.session().map(|session| Variables::clone(&session.variables)).unwrap_or_default()
    }

    /// What the engine has added to the model's messages after the system prompt: entries, calls and corrections.
    pub fn history(&self) -> &[Message] {
        self.conversation.as_ref().map_or(&[], Conversation::history)
    }

    /// Whether `__end__` has been reached.
    pub fn is_closed(&self) -> bool {
        self.session().is_some_and(Session::is_closed)
    }

    /// Ends the session in the store, as when the client leaves.
    pub fn close(self) {
        if self.conversation.is_some() && !self.is_closed() {
            self.store.inspect(|store| store.end_session(&self.session_id));
        }
    }

    fn session(&self) -> Option<&Session> {
        self.conversation.as_ref()?.state()
    }

    fn send(&mut self, kind: &str, event: Event) -> Result<Option<Vec<Effect>>, Fault> {
        let is_closed = self.is_closed();
        let Some(conversation) = self.conversation.as_mut().filter(|_| !is_closed) else { return Ok(None) };
        self.store.inspect(|store| store.log_event(&self.session_id, kind, &event.clone().into()));
        Ok(Some(conversation.send(event, &mut modelless())?.effects))
    }

    fn deliver(&mut self, effects: Vec<Effect>, may_trigger: bool) {
        for effect in effects {
            match effect {
                Effect::Sent(message) => {
                    let message = Json::from(message);
                    let kind = message["type"].as_str().unwrap_or_default();
                    self.store.inspect(|store| store.log_event(&self.session_id, kind, &message));
                    (self.send_artifact)(&message);
                }
                Effect::Said { .. } if may_trigger => (self.trigger_llm)(),
                Effect::Ended { .. } => {
                    if let Some(score) = self.scoring_callback.take() {
                        score(&self.session_id, self.document.root().text("id").unwrap_or_default(), &self.variables());
                    }
                    self.store.filter(|_| self.is_closed()).inspect(|store| store.end_session(&self.session_id));
                }
                _ => {}
            }
        }
    }
}

/// The engine reads no clock and makes no calls, and the model is the caller's.
fn modelless() -> Modelless<'static> {
    static NONE: Mocks = Mocks::new();
    Modelless { mocks: &NONE, now: 0 }
}

fn object(values: Json) -> Result<Variables, Fault> {
    match values {
        Json::Object(values) => Ok(values),
        Json::Null => Ok(Variables::new()),
        _ => Err(Fault::new("The values of a call or an event must be an object.")),
    }
}

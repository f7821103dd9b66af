//! One conversation on either engine.

use super::{Flow, FlowSet};
use crate::dialect::superdialog::modes::PLAYBOOK;
use crate::document::Document;
use crate::run::{
    Answer, Asked, Conversation, Effect, Event, Fault, Host, Message, Mode, Program, Progress, Setup, Standing, Status,
    Unrunnable, Variables, Voice,
};

/// Runs a flow or a set. Its [`Host`] stands for the model, and answers the flow's actions.
///
/// ```
/// use flow_core::run::{Answer, Choice, Host, Question, Time};
/// use flow_core::superdialog::{DialogMachine, Edge, Flow, FlowSet, Node};
///
/// /// Takes the first edge, where a real host would ask a model.
/// struct Eager;
///
/// impl Host for Eager {
///     fn now(&mut self) -> Time {
///         0
///     }
///
///     fn answer(&mut self, question: &Question) -> Option<Answer> {
///         let Question::Decide(decision) = question else { return Some(Answer::NoModel) };
///         Some(Answer::Decided(Choice { id: decision.alternatives[0].id.clone(), ..Choice::default() }.into()))
///     }
/// }
///
/// let main = Flow::new(
///     [Node::new("hello").static_text("How can I help?"), Node::new("offer").static_text("I can look that up.")],
///     [Edge::new("hello", "offer", "The caller has a question")],
/// )?;
/// let billing = Flow::new([Node::new("bill").static_text("This is billing.")], [])?;
///
/// let mut machine = DialogMachine::new(FlowSet::new([("main", main), ("billing", billing)]), Eager)?;
/// assert_eq!(machine.start()?.response, "How can I help?");
/// assert_eq!(machine.turn("What do I owe?")?.response, "I can look that up.");
/// assert_eq!(machine.switch_flow("billing", true)?.node.as_deref(), Some("bill"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DialogMachine<H> {
    program: Program,
    host: H,
    conversation: Option<Conversation>,
}

/// What came of a turn.
#[derive(Clone, Debug, PartialEq)]
pub struct TurnResult {
    /// What the caller hears. With no model, that is only what the flow scripts.
    pub response: String,
    /// The id of the node that the conversation is now at.
    pub node: Option<String>,
    pub is_complete: bool,
    /// Each move, variable and action, with its reason.
    pub effects: Vec<Effect>,
    /// A question that the host left open. The turn goes on with [`DialogMachine::answer`].
    pub asked: Option<Asked>,
}

impl<H: Host> DialogMachine<H> {
    /// On the graph engine. It fails for a flow that SuperDialog would not run.
    pub fn new(flows: impl Into<FlowSet>, host: H) -> Result<Self, Unrunnable> {
        Self::on(&Mode::FLOW, &flows.into(), host)
    }

    /// Compiles the flow, and runs it on the playbook engine.
    pub fn on_playbook(flow: Flow, host: H) -> Result<Self, Unrunnable> {
        Self::on(&PLAYBOOK, &flow.into(), host)
    }

    fn on(mode: &Mode, flows: &FlowSet, host: H) -> Result<Self, Unrunnable> {
        if flows.names().next().is_none() {
            return Err(Unrunnable { why: "The set has no flows.".into(), key: None });
        }
        let document = Document::open(&flows.to_value().to_string());
        let document = document.map_err(|error| Unrunnable { why: error.message, key: None })?;
        Ok(Self { program: Program::on(&document, mode)?, host, conversation: None })
    }

    /// Enters the first node, runs its actions and gives its greeting. A second call starts afresh.
    pub fn start(&mut self) -> Result<TurnResult, Fault> {
        self.start_with(Variables::new())
    }

    /// As `start`, with variables that the flow's templates can use.
    pub fn start_with(&mut self, variables: Variables) -> Result<TurnResult, Fault> {
        let setup = Setup { variables, ..Setup::default() };
        let (conversation, progress) = Conversation::start(&self.program, setup, &mut self.host)?;
        self.conversation = Some(conversation);
        Ok(self.result(progress))
    }

    /// Takes what the caller says.
    pub fn turn(&mut self, text: &str) -> Result<TurnResult, Fault> {
        self.send(Event::Say(text.into()))
    }

    /// Goes on at the start of another flow. With `preserve_memory`, the history and the variables come along.
    pub fn switch_flow(&mut self, name: &str, preserve_memory: bool) -> Result<TurnResult, Fault> {
        self.send(Event::SwitchFlow { flow: name.into(), preserve_memory })
    }

    /// Takes any event. A machine that has not been started is started first, and its greeting is left out.
    pub fn send(&mut self, event: Event) -> Result<TurnResult, Fault> {
        let conversation = match &mut self.conversation {
            Some(conversation) => conversation,
            none => match Conversation::start(&self.program, Setup::default(), &mut self.host)? {
                (conversation, Progress { asked: None, .. }) => none.insert(conversation),
                _ => return Err(Fault::new("The first node has a question for the host. Call `start` first.")),
            },
        };
        let progress = conversation.send(event, &mut self.host)?;
        Ok(self.result(progress))
    }

    /// Answers the question that the host left open. The result covers the whole turn so far.
    pub fn answer(&mut self, answer: Answer) -> Result<TurnResult, Fault> {
        let conversation = self.conversation.as_mut().ok_or_else(|| Fault::new("Nothing waits for an answer."))?;
        let progress = conversation.answer(answer, &mut self.host)?;
        Ok(self.result(progress))
    }

    pub fn engine_name(&self) -> &str {
        self.program.engine_name()
    }

    pub fn variables(&self) -> Variables {
        self.standing().variables
    }

    /// What has been said, as the model is told it.
    pub fn history(&self) -> &[Message] {
        self.conversation.as_ref().map_or(&[], Conversation::history)
    }

    pub fn host(&mut self) -> &mut H {
        &mut self.host
    }

    fn standing(&self) -> Standing {
        self.conversation.as_ref().map(Conversation::standing).unwrap_or_default()
    }

    fn result(&self, Progress { effects, asked }: Progress) -> TurnResult {
        let heard = effects.iter().filter_map(|effect| match effect {
            Effect::Said { text, voice: Voice::Scripted | Voice::Model, .. } => Some(text.as_str()),
            _ => None,
        });
        let (response, Standing { place, status, .. }) = (heard.collect::<Vec<_>>().join(" "), self.standing());
        let node = place.map(|place| place.id.into());
        TurnResult { response, node, is_complete: status == Status::Ended, effects, asked }
    }
}

//! A file with its edges resolved. Fields are read from the tree as they are needed, so loading is cheap.

use super::trials::Tested;
use crate::check::names::quoted;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{ChatFlow, File, Form, filled, trim};
use crate::dialect::turing::graph::Step;
use crate::dialect::turing::{java, routing};
use crate::run::{Fault, Place};
use crate::tree::{At, Key, Tree};
use compact_str::CompactString;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::OnceLock;

pub struct Bundle {
    tree: Tree,
    flows: Vec<Outline>,
    flows_by_id: FxHashMap<CompactString, usize>,
    /// The place of each node's flow, and of its exits.
    nodes: FxHashMap<Key, (usize, Range<usize>)>,
    exits: Vec<Exit>,
    sources: OnceLock<FxHashMap<Key, Key>>,
    pub tested: OnceLock<Tested>,
}

struct Outline {
    key: Key,
    form: Form,
    start: Option<Key>,
    first_end: Option<Key>,
}

pub struct Exit {
    pub key: Key,
    /// None if it is blank.
    pub handle: Option<CompactString>,
    pub to: Option<Key>,
}

impl Bundle {
    pub fn of(root: At<'_>) -> Self {
        let (mut flows, mut exits) = (Vec::new(), Vec::new());
        let (mut flows_by_id, mut nodes) = (FxHashMap::default(), FxHashMap::default());
        for (place, flow) in File::of(root).flows.into_iter().enumerate() {
            let forks = routing::forks(flow);
            let steps = || forks.iter().map(|fork| fork.step);
            let by_id: FxHashMap<&str, Key> = steps().rev().map(|step| (step.id(), step.entry.key())).collect();
            for fork in &forks {
                let first = exits.len();
                exits.extend(fork.links.iter().map(|(_, link)| Exit {
                    key: link.0.key(),
                    handle: link.handle().map(Into::into),
                    to: link.target().and_then(|id| by_id.get(id).copied()),
                }));
                nodes.insert(fork.step.entry.key(), (place, first..exits.len()));
            }
            let first = |node_type| steps().find(|step| step.is(node_type)).map(|step| step.entry.key());
            let (start, first_end) = (first(NodeType::Start), first(NodeType::End));
            flows.push(Outline { key: flow.entry.key(), form: flow.form, start, first_end });
            if let Some(id) = flow.id() {
                flows_by_id.entry(id.into()).or_insert(place);
            }
        }
        let (sources, tested) = Default::default();
        Self { tree: root.tree().clone(), flows, flows_by_id, nodes, exits, sources, tested }
    }

    fn flow(&self, place: usize) -> Option<Flow<'_>> {
        let outline = self.flows.get(place)?;
        let chat = ChatFlow { entry: self.tree.get(outline.key)?, form: outline.form };
        Some(Flow { bundle: self, outline, chat })
    }

    pub fn flows(&self) -> impl Iterator<Item = Flow<'_>> {
        (0..self.flows.len()).filter_map(|place| self.flow(place))
    }

    pub fn flow_with_id(&self, id: &str) -> Option<Flow<'_>> {
        self.flow(*self.flows_by_id.get(trim(id))?)
    }

    pub fn node(&self, key: Key) -> Option<Node<'_>> {
        let (flow, exits) = self.nodes.get(&key)?;
        let flow = self.flow(*flow)?;
        Some(Node { step: Step::of(self.tree.get(key)?, flow.chat.form), flow, exits: &self.exits[exits.clone()] })
    }

    /// In the file's order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.flows().flat_map(|flow| flow.chat.steps()).filter_map(|step| self.node(step.entry.key()))
    }

    pub fn source_of(&self, edge: Key) -> Option<Node<'_>> {
        let sources = self.sources.get_or_init(|| {
            self.nodes().flat_map(|node| node.exits.iter().map(move |exit| (exit.key, node.key()))).collect()
        });
        self.node(*sources.get(&edge)?)
    }
}

#[derive(Clone, Copy)]
pub struct Flow<'b> {
    bundle: &'b Bundle,
    outline: &'b Outline,
    pub chat: ChatFlow<'b>,
}

impl<'b> Flow<'b> {
    pub fn key(self) -> Key {
        self.outline.key
    }

    pub fn name(self) -> &'b str {
        self.chat.name().or(self.chat.id()).unwrap_or("Untitled")
    }

    pub fn start(self) -> Result<Node<'b>, Fault> {
        let start = self.outline.start.and_then(|key| self.bundle.node(key));
        start.ok_or_else(|| Fault::at(self.key(), format!("The flow {} has no start node.", quoted(self.name()))))
    }

    pub fn first_end(self) -> Option<Node<'b>> {
        self.bundle.node(self.outline.first_end?)
    }

    pub fn setting(self, name: &str) -> Option<&'b str> {
        filled(self.chat.settings(), name)
    }

    /// A setting that reaches the server only in an import payload.
    pub fn server_setting(self, name: &str) -> Option<&'b str> {
        self.setting(name).filter(|_| self.chat.form == Form::Payload)
    }
}

#[derive(Clone, Copy)]
pub struct Node<'b> {
    pub step: Step<'b>,
    pub flow: Flow<'b>,
    /// In the file's order.
    pub exits: &'b [Exit],
}

impl<'b> Node<'b> {
    pub fn key(self) -> Key {
        self.step.entry.key()
    }

    pub fn place(self) -> Place {
        Place { flow: self.flow.key(), node: self.key(), id: self.step.id().into() }
    }

    /// For a sentence.
    pub fn name(self) -> String {
        quoted(self.step.id())
    }

    pub fn target(self, exit: &Exit) -> Option<Self> {
        self.flow.bundle.node(exit.to?)
    }

    /// The first edge, whatever its handle.
    pub fn next(self) -> Option<&'b Exit> {
        self.exits.first()
    }

    /// The edge for a condition's outcome or a switch's option, or else the one for anything.
    pub fn branch(self, handle: Option<&str>) -> Option<&'b Exit> {
        let is_own = |exit: &&Exit| {
            exit.handle.as_deref().zip(handle).is_some_and(|(one, other)| java::equals_ignoring_case(one, other))
        };
        self.exits.iter().find(is_own).or_else(|| self.exits.iter().find(|exit| exit.handle.is_none()))
    }

    /// As `branch`, for asking about every option of a switch.
    pub fn branches(self) -> impl Fn(Option<&str>) -> Option<&'b Exit> {
        let key = |handle: Option<&str>| handle.map(|handle| java::caseless(handle).collect::<String>());
        let firsts: FxHashMap<_, _> = self.exits.iter().rev().map(|exit| (key(exit.handle.as_deref()), exit)).collect();
        move |handle| firsts.get(&key(handle)).or_else(|| firsts.get(&None)).copied()
    }

    /// A question or a form.
    pub fn asks(self) -> bool {
        self.step.is(NodeType::AiQuestion) || self.step.is(NodeType::FormCapture)
    }

    pub fn is_form(self) -> bool {
        self.asks() && !self.step.is_question()
    }

    /// The name in a field, such as that of a slot.
    pub fn named(self, field: &str) -> Option<&'b str> {
        self.step.text(field).map(trim)
    }

    /// Each field of its form that has a name, with that name.
    pub fn form_fields(self) -> impl Iterator<Item = (&'b str, At<'b>)> {
        self.step.rows("formFields").filter_map(|field| Some((trim(filled(field, "name")?), field)))
    }

    pub fn own_chips(self) -> Vec<&'b str> {
        self.step.chips().filter_map(At::as_shown).filter(|chip| !java::is_blank(chip)).collect()
    }

    /// Its own, or else the labels of the switch that its only edge leads to.
    pub fn chips(self) -> Vec<&'b str> {
        let own = self.own_chips();
        let following = if let [only] = self.exits { self.target(only) } else { None };
        match following.filter(|node| own.is_empty() && node.step.is(NodeType::Switch)) {
            Some(switch) => switch.labels().collect(),
            None => own,
        }
    }

    /// Of a switch's options.
    pub fn labels(self) -> impl Iterator<Item = &'b str> {
        self.step.rows("switchOptions").filter_map(|option| filled(option, "label"))
    }
}

pub fn is_required(form_field: At<'_>) -> bool {
    filled(form_field, "required") != Some("false")
}

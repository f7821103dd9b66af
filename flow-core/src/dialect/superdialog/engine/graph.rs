//! A flow taken out of its file, in the form in which it is run.

use super::action::Action;
use super::prompts;
use super::routing::DataTest;
use super::scripted::Instruction;
use super::templates::Template;
use crate::dialect::pydantic::lax_integer;
use crate::dialect::superdialog::loaded::{self, Class, Loaded, Step, moment, pairs, text};
use crate::dialect::superdialog::{check, exit_ids, tools};
use crate::run::{Alternative, Json, Place, Variables};
use crate::tools::ToolSchema;
use crate::tree::{At, Key};
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, OnceLock};

pub struct Graph {
    pub key: Key,
    /// Its name in its set.
    pub name: String,
    /// The id of the node to start at, and that node if there is one.
    pub start: (String, Option<usize>),
    pub nodes: Vec<Node>,
    pub globals: Vec<Exit>,
    /// The card of the global exits.
    pub anywhere: Option<Key>,
    global_ids: FxHashSet<CompactString>,
    pub actions: Vec<Action>,
    pub tools: Vec<ToolSchema>,
    pub environment: Arc<FxHashMap<String, String>>,
    pub system_prompt: Template,
    /// As a tag would name it.
    pub language: String,
    pub gender: String,
}

pub struct Node {
    pub place: Place,
    pub title: String,
    pub class: Class,
    pub moves_on: bool,
    pub instruction: Option<Instruction>,
    pub script: Option<Template>,
    pub exits: Vec<Exit>,
    /// Indices into the flow's actions.
    pub on_enter: Vec<usize>,
    pub on_exit: Vec<usize>,
    pub has_criteria: bool,
    pub allows_skip: bool,
    pub max_turns: Option<i64>,
    pub tools: Vec<ToolSchema>,
    /// See [`super::examples::deciding`].
    pub deciding: OnceLock<Vec<(Key, Variables)>>,
    is_interruptible: bool,
    /// The ids that its own exits take from global ones.
    shadowed: FxHashSet<CompactString>,
}

pub struct Exit {
    pub key: Key,
    /// As a model is offered it.
    pub offer: Arc<Alternative>,
    /// The condition, if it has variables to fill in.
    pub wording: Option<Template>,
    /// The id that it names, and that node if there is one.
    pub target: Option<CompactString>,
    pub to: Option<usize>,
    pub is_fallback: bool,
    /// An earlier exit of the node has its id.
    pub is_repeat: bool,
    pub is_reserved: bool,
    /// What its own schema requires. An inferred one does not count.
    pub required: Vec<CompactString>,
    pub actions: Vec<usize>,
    pub guard: Option<Box<str>>,
    pub test: OnceLock<Option<DataTest>>,
}

impl Exit {
    pub fn id(&self) -> &str {
        &self.offer.id
    }

    pub fn is_loop_at(&self, node: &Node) -> bool {
        self.target.as_ref() == Some(&node.place.id)
    }
}

struct Loader<'f, 't> {
    flow: &'f Loaded<'t>,
    schemas: tools::Builder<'f, 't>,
    /// Of those with one id, the runtime keeps the last.
    nodes: FxHashMap<&'t str, usize>,
    actions: FxHashMap<&'t str, usize>,
}

impl<'t> Loader<'_, 't> {
    fn calls(&self, owner: At<'t>, when: Option<&str>) -> Vec<usize> {
        let due =
            self.flow.native_list(owner, "actions").filter(|call| when.is_none_or(|it| it == text(moment(*call))));
        due.filter_map(|call| self.actions.get(call.text("action_id")?).copied()).collect()
    }

    fn exits(&self, step: &Step<'t>) -> Vec<Exit> {
        let mut seen = FxHashSet::default();
        let exit = |exit: &loaded::Exit<'t>| {
            let ToolSchema { name: id, description, parameters } = self.schemas.exit(step, exit);
            let (key, target) = (exit.edge.key, exit.edge.target.id.clone());
            let is_filled_in = step.class != Class::Anywhere && description.contains("{{");
            Exit {
                key,
                wording: is_filled_in.then(|| prompts::template(&description)),
                to: target.as_deref().and_then(|id| self.nodes.get(id).copied()),
                target,
                is_fallback: exit.is_fallback(),
                is_repeat: !seen.insert(id.clone()),
                is_reserved: exit_ids::is_reserved(&id),
                required: exit.required().filter_map(At::as_str).map(Into::into).collect(),
                actions: self.calls(exit.at, None),
                guard: exit.guard.and_then(At::as_str).map(Into::into),
                test: OnceLock::new(),
                offer: Arc::new(Alternative {
                    id,
                    label: exit.edge.label.to_string(),
                    description,
                    parameters,
                    edge: Some(key),
                }),
            }
        };
        step.exits.iter().map(exit).collect()
    }

    fn node(&self, step: &Step<'t>, title: &str, global_ids: &FxHashSet<CompactString>) -> Node {
        let (flow, exits) = (self.flow, self.exits(step));
        Node {
            place: Place { flow: flow.view.key, node: step.at.key(), id: step.id.into() },
            title: title.into(),
            class: step.class,
            moves_on: step.moves_on,
            instruction: step.instruction.and_then(At::as_str).map(Instruction::new),
            script: step.script.and_then(At::as_str).map(Template::new),
            on_enter: self.calls(step.at, Some("on_enter")),
            on_exit: self.calls(step.at, Some("on_exit")),
            has_criteria: flow.native_list(step.at, "completion_criteria").next().is_some(),
            allows_skip: !flow.is_switched(step.at, "allow_skip", false),
            max_turns: flow.native(step.at, "max_turns").and_then(lax_integer),
            tools: flow.native_list(step.at, "tools").map(tools::custom).collect(),
            deciding: OnceLock::new(),
            is_interruptible: step.class != Class::Final && !flow.is_switched(step.at, "interruptible", false),
            shadowed: exits.iter().filter_map(|exit| global_ids.get(exit.id())).cloned().collect(),
            exits,
        }
    }
}

impl Graph {
    pub fn new(flow: &Loaded<'_>) -> Self {
        let steps = || flow.steps.iter().filter(|step| step.class != Class::Anywhere);
        let loader = Loader {
            flow,
            schemas: tools::Builder::new(flow),
            nodes: steps().map(|step| step.id).zip(0..).collect(),
            actions: flow.actions().map(|action| text(action.get("id"))).zip(0..).collect(),
        };
        let anywhere = flow.steps.last().filter(|step| step.class == Class::Anywhere);
        let globals = anywhere.map(|step| loader.exits(step)).unwrap_or_default();
        let global_ids = globals.iter().map(|exit| exit.id().into()).collect();
        let start = flow.start.map_or_else(|| text(flow.at.get("initial_node")), |start| flow.steps[start].id);
        let setting = |(name, value): (&str, At<'_>)| (name.to_owned(), text(Some(value)).to_owned());
        Self {
            key: flow.view.key,
            name: if flow.view.id.is_empty() { "main".into() } else { flow.view.id.to_string() },
            start: (start.into(), flow.start.and(loader.nodes.get(start).copied())),
            nodes: steps().zip(flow.view.nodes()).map(|(step, it)| loader.node(step, &it.title, &global_ids)).collect(),
            globals,
            anywhere: anywhere.map(|step| step.at.key()),
            global_ids,
            actions: flow.actions().map(Action::new).collect(),
            tools: flow.native_list(flow.at, "tools").map(tools::custom).collect(),
            environment: Arc::new(pairs(flow.environment()).map(setting).collect()),
            system_prompt: Template::new(text(flow.system_prompt())),
            language: check::language_code(flow),
            gender: text(flow.native(flow.at, "agent_gender")).into(),
        }
    }

    /// The runtime goes by the id alone, so this holds of a node's own exit with such an id too.
    pub fn is_global(&self, exit: &Exit) -> bool {
        self.global_ids.contains(exit.id())
    }

    pub fn target(&self, exit: &Exit) -> Option<&Node> {
        self.nodes.get(exit.to?)
    }

    fn open_globals<'g>(&'g self, node: &'g Node) -> impl Iterator<Item = &'g Exit> {
        let open = if node.is_interruptible { &self.globals[..] } else { &[] };
        open.iter().filter(|exit| !node.shadowed.contains(exit.id()))
    }

    /// The exits by which the node can be left.
    pub fn valid_exits<'g>(&'g self, node: &'g Node) -> impl Iterator<Item = &'g Exit> {
        node.exits.iter().chain(self.open_globals(node)).filter(|exit| exit.target.is_some())
    }

    /// The exit with that id, or else the first that leads to the node with that id.
    pub fn exit_named<'g>(&'g self, node: &'g Node, name: &str) -> Option<&'g Exit> {
        let with_id = |id: &str| self.valid_exits(node).find(|exit| exit.id() == id);
        let mut leading_there = node.exits.iter().chain(&self.globals).filter(|it| it.target.as_deref() == Some(name));
        with_id(name).or_else(|| leading_there.find_map(|exit| with_id(exit.id())))
    }

    /// What the default adapter offers a model before the visitor has spoken at the node.
    pub fn offered_exits<'g>(&'g self, node: &'g Node) -> impl Iterator<Item = &'g Exit> {
        let globals = self.open_globals(node).take_while(|_| node.class != Class::Router);
        node.exits.iter().chain(globals).filter(|exit| !exit.is_repeat)
    }

    pub fn tools_at<'g>(&'g self, node: &'g Node) -> impl Iterator<Item = &'g ToolSchema> {
        let shared = self.tools.iter().filter(|tool| node.tools.iter().all(|own| own.name != tool.name));
        node.tools.iter().chain(shared)
    }
}

/// The names that a JSON Schema lists as required.
pub fn required(schema: &Json) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str)
}

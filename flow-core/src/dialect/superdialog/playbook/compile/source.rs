//! What the passes need of a flow, and the part that each node plays.

use super::patterns;
use crate::dialect::pydantic::is_on;
use crate::dialect::superdialog::loaded::{Loaded, moment, text};
use crate::dialect::superdialog::{Form, exit_ids, spellings};
use crate::tree::{At, Children, Key};
use crate::view;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;

/// A router with so many exits is a hub.
const HUB_EXITS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checkpoint,
    /// Nothing leads to it, and it is a checkpoint all the same.
    Orphan,
    /// Only reached when the caller says nothing.
    Silence,
    /// Nothing leads to it, and it speaks of a webhook or a timer.
    Handler,
    /// Where the flow goes to refresh a token.
    Middleware,
    Hub,
    /// A router with few exits.
    Link,
}

impl Role {
    pub fn is_folded(self) -> bool {
        matches!(self, Self::Hub | Self::Link)
    }
}

pub struct Node<'t> {
    pub at: At<'t>,
    pub id: &'t str,
    pub name: Option<At<'t>>,
    pub instruction: Option<At<'t>>,
    pub script: Option<At<'t>>,
    pub is_final: bool,
    pub is_router: bool,
    pub is_auto: bool,
    /// Whether it calls actions on arrival, defined or not.
    pub has_tools: bool,
    /// Those that are defined.
    pub tools: Vec<usize>,
    pub edges: Range<usize>,
    pub role: Role,
    /// Whether it is a link that has tools, or leads through links to one that has.
    pub is_tooled: bool,
}

pub struct Edge<'t> {
    pub at: At<'t>,
    pub id: Cow<'t, str>,
    /// None for a global edge.
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub condition: &'t str,
    pub schema: Option<At<'t>>,
}

pub struct Source<'t> {
    pub nodes: Vec<Node<'t>>,
    pub edges: Vec<Edge<'t>>,
    pub globals: Range<usize>,
    pub actions: Vec<At<'t>>,
    pub action_ids: FxHashMap<&'t str, usize>,
    /// The global edge that is taken when a token has expired, and the action that gets a new one.
    pub refresh: Option<(usize, usize)>,
}

pub fn is_on_entry(call: At<'_>) -> bool {
    text(moment(call)) == "on_enter"
}

impl<'t> Node<'t> {
    pub fn title(&self) -> &'t str {
        self.name.and_then(At::as_str).unwrap_or(self.id)
    }

    pub fn has_text(&self) -> bool {
        self.instruction.or(self.script).is_some()
    }
}

impl<'t> Edge<'t> {
    pub fn properties(&self) -> Option<At<'t>> {
        self.schema?.get("properties")
    }

    pub fn required(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let listed: Children<'t> = self.schema.map(|schema| schema.list("required")).unwrap_or_default();
        listed.filter_map(At::as_str)
    }
}

impl<'t> Source<'t> {
    pub fn read(flow: &Loaded<'t>, start: usize) -> Self {
        let actions: Vec<At<'t>> = flow.actions().collect();
        let mut source = Self {
            nodes: Vec::with_capacity(flow.view.nodes().len()),
            edges: Vec::with_capacity(flow.view.edges().len()),
            globals: 0..0,
            action_ids: actions.iter().map(|action| text(action.get("id"))).zip(0..).collect(),
            actions,
            refresh: None,
        };
        let mut made_up_ids = exit_ids::made_up(flow.at, flow.form, flow.view);
        for node in flow.view.nodes() {
            let first = source.edges.len();
            if node.role == view::Role::Anywhere {
                source.read_edges(flow, node, None, &mut made_up_ids);
                source.globals = first..source.edges.len();
            } else {
                source.read_edges(flow, node, Some(source.nodes.len()), &mut made_up_ids);
                source.read_node(flow, node, first..source.edges.len());
            }
        }
        if flow.form == Form::HandBuilt {
            source.read_unlinked_globals(flow);
        }
        source.refresh = source.find_refresh(start);
        source.cast(start);
        source.find_tooled();
        source
    }

    fn read_node(&mut self, flow: &Loaded<'t>, node: &'t view::Node, edges: Range<usize>) {
        let at = flow.at.tree().get(node.key).unwrap_or(flow.at);
        let calls = flow.native_list(at, "actions").filter(|call| is_on_entry(*call));
        self.nodes.push(Node {
            at,
            id: &node.id,
            name: if flow.form == Form::ReactFlow { spellings::NAME.read(at) } else { at.get("name") },
            instruction: flow.form.instruction(at),
            script: flow.form.script(at),
            is_final: node.role == view::Role::End,
            is_router: text(flow.native(at, "node_type")) == "router",
            is_auto: flow.form != Form::ReactFlow && is_on(at, "auto_proceed"),
            has_tools: calls.clone().next().is_some(),
            tools: calls.filter_map(|call| self.action_ids.get(call.text("action_id")?).copied()).collect(),
            edges,
            role: Role::Checkpoint,
            is_tooled: false,
        });
    }

    fn read_edges(
        &mut self,
        flow: &Loaded<'t>,
        node: &'t view::Node,
        from: Option<usize>,
        made_up_ids: &mut FxHashMap<Key, String>,
    ) {
        for edge in flow.view.edges_from(node) {
            let Some(at) = flow.at.tree().get(edge.key) else { continue };
            let id = made_up_ids.remove(&edge.key).map_or(text(at.get("id")).into(), Cow::Owned);
            let unworded = if flow.form == Form::ReactFlow { "default" } else { "always" };
            let condition = flow.form.condition(at).and_then(At::as_str).unwrap_or(unworded);
            self.edges.push(Edge { at, id, from, to: edge.to, condition, schema: flow.form.schema(at) });
        }
    }

    /// The hand-built form may have global edges, although the canvas has no card for them.
    fn read_unlinked_globals(&mut self, flow: &Loaded<'t>) {
        let first = self.edges.len();
        for at in flow.at.list("global_edges") {
            let to = at.text("target_node_id").and_then(|id| flow.view.index_of(flow.view.node_named(id)?.key));
            let (id, condition) = (text(at.get("id")).into(), text(at.get("condition")));
            self.edges.push(Edge { at, id, from: None, to, condition, schema: flow.form.schema(at) });
        }
        self.globals = first..self.edges.len();
    }

    fn find_refresh(&self, start: usize) -> Option<(usize, usize)> {
        let edge = self.globals.clone().find(|&edge| patterns::is_about_token(self.edges[edge].condition))?;
        let updates = |action: &At<'_>, name: &str| {
            action.list("env_updates").any(|update| text(update.get("env_key")).eq_ignore_ascii_case(name))
        };
        let is_named = |action: &At<'_>| {
            ["id", "name"].iter().any(|field| text(action.get(field)).to_lowercase().contains("refresh"))
        };
        let renews_both = |action: &At<'_>| updates(action, "ACCESS_TOKEN") && updates(action, "REFRESH_TOKEN");
        let action = self.actions.iter().position(renews_both).or_else(|| self.actions.iter().position(is_named))?;
        (self.edges[edge].to != Some(start)).then_some((edge, action))
    }

    /// The node that the middleware stands for.
    pub fn refreshing(&self) -> Option<usize> {
        self.edges[self.refresh?.0].to
    }

    fn cast(&mut self, start: usize) {
        let mut is_reached = vec![false; self.nodes.len()];
        let mut is_silent: Vec<Option<bool>> = vec![None; self.nodes.len()];
        for edge in &self.edges {
            let Some(to) = edge.to else { continue };
            is_reached[to] = true;
            if edge.from.is_some() && is_silent[to] != Some(false) {
                is_silent[to] = Some(patterns::is_about_silence(edge.condition));
            }
        }
        let refreshing = self.refreshing();
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let computes = node.is_router || node.is_auto && (node.has_tools || !node.has_text());
            node.role = if index != start && !is_reached[index] {
                patterns::event(text(node.instruction)).map_or(Role::Orphan, |_| Role::Handler)
            } else if index != start && !computes && is_silent[index] == Some(true) {
                Role::Silence
            } else if refreshing == Some(index) {
                Role::Middleware
            } else if !computes {
                Role::Checkpoint
            } else if node.edges.len() >= HUB_EXITS {
                Role::Hub
            } else {
                Role::Link
            };
        }
    }

    fn find_tooled(&mut self) {
        let is_link = |node: &usize| self.nodes[*node].role == Role::Link;
        let mut before = vec![Vec::new(); self.nodes.len()];
        for (from, to) in self.edges.iter().filter_map(|edge| edge.from.filter(is_link).zip(edge.to.filter(is_link))) {
            before[to].push(from);
        }
        let mut due: Vec<usize> =
            (0..self.nodes.len()).filter(|node| is_link(node) && self.nodes[*node].has_tools).collect();
        while let Some(node) = due.pop() {
            self.nodes[node].is_tooled = true;
            due.append(&mut before[node]);
        }
    }

    /// As the coverage report names it.
    pub fn label(&self, edge: usize) -> String {
        let edge = &self.edges[edge];
        format!("{}:{}", edge.from.map_or("global", |from| self.nodes[from].id), edge.id)
    }
}

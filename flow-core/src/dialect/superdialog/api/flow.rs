//! One flow: built, loaded and saved.

use super::parts::{Action, Edge, Node, Tool, appended, pairs, setters};
use crate::check::names::quoted;
use crate::convert::Conversion;
use crate::dialect::opening::{LoadError, open, refusal};
use crate::dialect::superdialog::{Form, SuperDialog, check, convert, set_of};
use crate::document::Document;
use crate::run::Json;
use crate::syntax::{Syntax, print};
use rustc_hash::FxHashSet;
use serde_json::json;
use std::fmt;

/// A flow in any of its shapes: native, a React Flow export or hand-built. It keeps all that it was loaded from.
#[derive(Clone)]
pub struct Flow(Document);

impl Flow {
    /// It starts at the first node, and has an empty system prompt. [`Flow::builder`] sets those and more.
    pub fn new(
        nodes: impl IntoIterator<Item = Node>,
        edges: impl IntoIterator<Item = Edge>,
    ) -> Result<Self, LoadError> {
        edges.into_iter().fold(nodes.into_iter().fold(Self::builder(), FlowBuilder::node), FlowBuilder::edge).build()
    }

    pub fn builder() -> FlowBuilder {
        FlowBuilder(json!({ "system_prompt": "", "nodes": [] }))
    }

    /// Reads JSON or YAML, whichever the text is, in any shape. It refuses the types that SuperDialog would.
    ///
    /// ```
    /// let export = r#"{"initialNodeId": "hi", "edges": [],
    ///     "nodes": [{"id": "hi", "position": {"x": 40, "y": 0}, "data": {"staticResponse": "Hello."}}]}"#;
    /// let flow = flow_core::superdialog::Flow::load(export)?;
    /// assert_eq!(flow.to_value()["nodes"][0]["position"]["x"], 40);
    /// assert!(flow.to_json_string()?.contains(r#""static_text": "Hello.""#));
    /// # Ok::<(), flow_core::superdialog::LoadError>(())
    /// ```
    pub fn load(text: &str) -> Result<Self, LoadError> {
        let document = open(text, &SuperDialog)?;
        let root = document.root();
        if set_of(root).is_some() {
            return Err(LoadError::Misfit("this is a set of flows; load it as a `FlowSet`".into()));
        }
        let faults = check::load(root, Form::of(root)).faults;
        if faults.has_errors() { Err(refusal(&document, faults)) } else { Ok(Self(document)) }
    }

    /// The same as [`Flow::load`].
    pub fn from_json_string(text: &str) -> Result<Self, LoadError> {
        Self::load(text)
    }

    /// The same as [`Flow::load`].
    pub fn from_yaml_string(text: &str) -> Result<Self, LoadError> {
        Self::load(text)
    }

    /// Reads a flow that is already data, in any shape.
    pub fn from_config(config: &Json) -> Result<Self, LoadError> {
        Self::load(&format!("{config:#}"))
    }

    /// All its data, in the shape that it was loaded in.
    pub fn to_value(&self) -> Json {
        self.0.root().to_json()
    }

    /// In the native shape, with unknown keys kept.
    pub fn to_json_string(&self) -> Result<String, LoadError> {
        Ok(format!("{:#}\n", self.native()?))
    }

    /// In the native shape, with unknown keys kept.
    pub fn to_yaml_string(&self) -> Result<String, LoadError> {
        Ok(print(&self.native()?, Syntax::Yaml))
    }

    /// What saving makes up or has no place for, such as a React Flow export's positions. One sentence each.
    pub fn saving_notes(&self) -> Result<Vec<String>, LoadError> {
        Ok(self.conversion()?.notes)
    }

    /// To lint, draw or edit it, or to export the very text that it was loaded from.
    pub fn document(&self) -> &Document {
        &self.0
    }

    fn conversion(&self) -> Result<Conversion, LoadError> {
        convert::file(self.0.root(), self.0.view(), &convert::NATIVE).map_err(|faults| refusal(&self.0, faults))
    }

    fn native(&self) -> Result<Json, LoadError> {
        Ok(self.conversion()?.parts.pop().map(|part| part.data).unwrap_or_default())
    }
}

impl fmt::Debug for Flow {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids = self.0.view().flows().iter().flat_map(|flow| flow.nodes()).map(|node| &node.id);
        out.debug_tuple("Flow").field(&ids.collect::<Vec<_>>()).finish()
    }
}

/// A flow in the making.
///
/// ```
/// use flow_core::superdialog::{Action, Edge, Flow, Method, Node, Trigger};
///
/// let flow = Flow::builder()
///     .system_prompt("You answer the phone for a library.")
///     .action(Action::new("loans", Method::Get, "https://example.com/loans/{{card}}").store_response_as("loans"))
///     .node(Node::new("list").prompt("Read out {{loans.data}}.").action(Trigger::OnEnter, "loans").max_turns(3))
///     .node(Node::new("bye").static_text("Goodbye.").terminal(true))
///     .edge(Edge::new("list", "bye", "The caller has heard enough").is_fallback(true))
///     .edge(Edge::global("hang_up", "bye", "The caller wants to stop"))
///     .build()?;
/// assert_eq!(flow.to_value()["nodes"][0]["edges"][0]["id"], "list_to_bye");
/// # Ok::<(), flow_core::superdialog::LoadError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FlowBuilder(Json);

impl FlowBuilder {
    setters! {
        /// What the model is told at every node.
        system_prompt: String,
        /// Without one, the flow starts at its first node.
        initial_node: String,
        /// The language of scripted lines, such as `en`.
        agent_language: String,
        agent_gender: String,
        agent_tone: String,
        objective: String,
    }

    pub fn environment_variables(
        self,
        values: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.field("environment_variables", pairs(values))
    }

    pub fn node(self, node: Node) -> Self {
        Self(appended(self.0, "nodes", node.0))
    }

    pub fn edge(self, edge: Edge) -> Self {
        let list = if edge.0.get("from_node").is_some() { "edges" } else { "global_edges" };
        Self(appended(self.0, list, edge.0))
    }

    pub fn action(self, action: Action) -> Self {
        Self(appended(self.0, "actions", action.0))
    }

    pub fn tool(self, tool: Tool) -> Self {
        Self(appended(self.0, "tools", tool.0))
    }

    /// The flow in the native shape. It fails for a start or an edge that names no node, and for a repeated node id.
    pub fn build(self) -> Result<Flow, LoadError> {
        let mut data = self.0;
        if data.get("initial_node").is_none() {
            data["initial_node"] = data["nodes"][0]["id"].clone();
        }
        let items = |list: &str| data[list].as_array().into_iter().flatten();
        let mut ids = FxHashSet::default();
        if let Some(id) = items("nodes").filter_map(|node| node["id"].as_str()).find(|id| !ids.insert(*id)) {
            return Err(LoadError::Misfit(format!("two nodes are called {}", quoted(id))));
        }
        if ids.is_empty() {
            return Err(LoadError::Misfit("a flow needs a node".into()));
        }
        let ends = items("edges").chain(items("global_edges"));
        let named = ends.flat_map(|edge| ["from_node", "to_node", "target_node_id"].map(|end| &edge[end]));
        if let Some(id) = named.chain([&data["initial_node"]]).filter_map(Json::as_str).find(|id| !ids.contains(id)) {
            return Err(LoadError::Misfit(format!("no node is called {}", quoted(id))));
        }
        // With no list of edges, `prompt` and `terminal` would be taken for unknown keys of a native flow.
        if data.get("edges").is_none()
            && items("nodes").any(|node| node.get("prompt").or(node.get("terminal")).is_some())
        {
            data["edges"] = json!([]);
        }
        Flow::from_config(&Flow::from_config(&data)?.native()?)
    }
}

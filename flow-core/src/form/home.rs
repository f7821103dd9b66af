//! Where the inspector shows a finding.

use super::Form;
use crate::check::Finding;
use crate::dialect::Subject;
use crate::document::Document;
use crate::tree::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Home {
    /// The node or edge to select. None for the flow's settings.
    pub subject: Option<Key>,
    /// False if the entry at fault can be edited only in the file's text.
    pub has_control: bool,
}

impl Home {
    pub fn of(document: &Document, finding: &Finding) -> Self {
        let (root, view) = (document.root(), document.view());
        let node = finding.node.as_ref().map(|node| node.key);
        let flow = finding.flow.as_ref().map_or(view.flows().first(), |flow| view.flow(flow.key));
        let Some((flow, at)) = flow.zip(document.get(finding.at)) else {
            return Self { subject: node, has_control: false };
        };
        let lies_in = |entries: Vec<Key>| at.ancestors().any(|at| entries.contains(&at.key()));
        if let Some(edge) = finding.edge.and_then(|edge| flow.edge(edge)) {
            // Where an edge leads is also an exit of its node, which the canvas shows even if it leads nowhere.
            let is_own = lies_in(Form::of(document, flow, Subject::Edge(edge)).entries(document));
            let is_exit = [edge.key, edge.target.key(root)].contains(&finding.at);
            return Self { subject: node.filter(|_| !is_own).or(Some(edge.key)), has_control: is_own || is_exit };
        }
        let subject = node.and_then(|node| flow.node(node)).map_or(Subject::Flow, Subject::Node);
        let form = Form::of(document, flow, subject);
        let is_exits =
            node.is_some() && at.value().is_container() && flow.shape.drawn_names(subject).contains(&at.name());
        // A missing field is reported at the map that lacks it.
        let holds =
            |key: Key| document.get(key).is_some_and(|entry| entry.ancestors().any(|it| it.key() == finding.at));
        let holds_a_field = holds(node.unwrap_or(flow.key))
            || form.inputs().any(|input| holds(input.key(document).unwrap_or(input.address.base)));
        Self { subject: node, has_control: is_exits || holds_a_field || lies_in(form.entries(document)) }
    }
}

//! How tests name flows and nodes.

use crate::run::Place;
use crate::tree::Key;
use crate::view::{Flow, Node, View};

/// The names of one test.
#[derive(Clone, Copy)]
pub(super) struct Names<'v> {
    pub view: &'v View,
    pub home: &'v Flow,
}

impl<'v> Names<'v> {
    pub fn of(view: &'v View, flow: Option<&str>) -> Option<Self> {
        let home = flow.map_or(view.flows().first(), |name| view.flow_called(name));
        Some(Self { view, home: home? })
    }

    pub fn name(self, place: &Place) -> String {
        // The node may have been renamed since it was visited.
        let id = self.view.node(place.node).map_or(&place.id, |(_, node)| &node.id);
        match self.view.flow(place.flow).filter(|flow| flow.key != self.home.key) {
            Some(flow) => format!("{}/{id}", flow.id_or_name()),
            None => id.to_string(),
        }
    }

    /// A bare id does for a node of another flow, unless the test's own flow has it too.
    pub fn is_at(self, name: &str, place: &Place) -> bool {
        name == self.name(place) || name == place.id && self.home.node_named(name).is_none()
    }

    pub fn node(self, name: &str) -> Option<&'v Node> {
        let within = |flow: &'v Flow| flow.node_named(name.strip_prefix(flow.id_or_name())?.strip_prefix('/')?);
        let flows = || self.view.flows().iter();
        let elsewhere = || flows().find_map(within).or_else(|| flows().find_map(|flow| flow.node_named(name)));
        self.home.node_named(name).or_else(elsewhere)
    }

    pub fn key(self, name: &str) -> Option<Key> {
        self.node(name).map(|node| node.key)
    }
}

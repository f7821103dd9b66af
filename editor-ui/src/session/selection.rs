use flow_core::Key;
use flow_core::view::Flow;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    Nothing,
    /// Never empty.
    Nodes(Vec<Key>),
    Edge(Key),
}

impl Selection {
    pub fn of_nodes(nodes: Vec<Key>) -> Self {
        if nodes.is_empty() { Self::Nothing } else { Self::Nodes(nodes) }
    }

    pub fn node(node: Key) -> Self {
        Self::Nodes(vec![node])
    }

    pub fn nodes(&self) -> &[Key] {
        match self {
            Self::Nodes(nodes) => nodes,
            Self::Nothing | Self::Edge(_) => &[],
        }
    }

    pub fn keys(&self) -> &[Key] {
        match self {
            Self::Edge(edge) => std::slice::from_ref(edge),
            other => other.nodes(),
        }
    }

    /// With `node` added, or taken out if it is in.
    pub fn toggled(&self, node: Key) -> Self {
        let others = self.nodes().iter().copied().filter(|key| *key != node);
        Self::of_nodes(others.chain((!self.nodes().contains(&node)).then_some(node)).collect())
    }

    /// Without what is no longer in the flow.
    pub fn surviving_in(self, flow: &Flow) -> Self {
        match self {
            Self::Edge(edge) if flow.edge(edge).is_some() => self,
            _ => Self::of_nodes(self.nodes().iter().copied().filter(|key| flow.node(*key).is_some()).collect()),
        }
    }
}

//! The entries that reach the runtime, whichever form a flow is written in.

use super::{Form, hand_built, spellings};
use crate::dialect::pydantic::is_truthy;
use crate::tree::At;

impl Form {
    pub fn instruction(self, node: At<'_>) -> Option<At<'_>> {
        match self {
            Self::Native => node.get("instruction"),
            Self::ReactFlow => spellings::wording(node).0.and_then(|_| spellings::INSTRUCTION.read(node)),
            Self::HandBuilt => hand_built::PROMPT.find(node),
        }
        .filter(|entry| is_truthy(*entry))
    }

    pub fn script(self, node: At<'_>) -> Option<At<'_>> {
        match self {
            Self::ReactFlow => spellings::wording(node).1.and_then(|_| spellings::STATIC_TEXT.read(node)),
            Self::Native | Self::HandBuilt => node.get("static_text").filter(|entry| is_truthy(*entry)),
        }
    }

    pub fn condition(self, edge: At<'_>) -> Option<At<'_>> {
        self.edge_field(edge, &spellings::CONDITION)
    }

    pub fn schema(self, edge: At<'_>) -> Option<At<'_>> {
        self.edge_field(edge, &spellings::INPUT_SCHEMA).filter(|schema| schema.is_map())
    }

    pub fn edge_field<'t>(self, edge: At<'t>, field: &spellings::Spellings) -> Option<At<'t>> {
        if self == Self::ReactFlow { field.read(edge) } else { edge.get(field.native) }
    }
}

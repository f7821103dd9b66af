//! What a thread is about. It is named by keys, which outlast renaming, retyping and importing over.

use super::comment_text::shortened;
use crate::document::Document;
use crate::edit::Address;
use crate::secrets::Secrets;
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Node, Piece};
use compact_str::CompactString;
use serde::{Deserialize, Serialize};

const MAX_LABEL_CHARS: usize = 120;
const MAX_QUOTE_CHARS: usize = 140;
/// How many values of a list or map are quoted.
const QUOTED_VALUES: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Anchor {
    pub kind: AnchorKind,
    /// The key of that flow, node or edge.
    pub key: Key,
    /// One of its fields, which need not be in the file.
    #[serde(default)]
    pub field: Option<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum AnchorKind {
    Flow,
    Node,
    Edge,
}

/// An anchor in words, as it was when its thread began. They keep the thread readable when that has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ThreadPlace {
    /// The name of the flow, node or edge.
    pub label: String,
    /// The label of the field.
    #[serde(default)]
    pub field: Option<String>,
    /// The start of what it said. It may be empty.
    #[serde(default)]
    pub quote: String,
}

enum Found<'d> {
    Flow,
    Node(&'d Node),
    Edge(&'d Edge),
}

impl AnchorKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Flow => "flow",
            Self::Node => "node",
            Self::Edge => "edge",
        }
    }
}

impl Anchor {
    pub fn on(kind: AnchorKind, key: Key) -> Self {
        Self { kind, key, field: None }
    }

    fn find<'d>(&self, document: &'d Document) -> Option<(&'d Flow, Found<'d>)> {
        let view = document.view();
        match self.kind {
            // A flow that was a whole file becomes the first of several.
            AnchorKind::Flow if self.key == Key::ROOT => {
                Some((view.flow(self.key).or(view.flows().first())?, Found::Flow))
            }
            AnchorKind::Flow => Some((view.flow(self.key)?, Found::Flow)),
            AnchorKind::Node => view.node(self.key).map(|(flow, node)| (flow, Found::Node(node))),
            AnchorKind::Edge => {
                let entry = document.get(self.key)?;
                // Most formats write an edge inside its node, which saves looking through all of them.
                let inner = view
                    .node_around(entry)
                    .and_then(|(flow, node)| Some((flow, flow.edges_from(node).find(|edge| edge.key == self.key)?)));
                let anywhere = || view.flows().iter().find_map(|flow| Some((flow, flow.edge(self.key)?)));
                inner.or_else(anywhere).map(|(flow, edge)| (flow, Found::Edge(edge)))
            }
        }
    }

    /// The key of the flow that it is in. None once it has been deleted.
    pub fn flow(&self, document: &Document) -> Option<Key> {
        self.find(document).map(|(flow, _)| flow.key)
    }

    /// What its flow, node or edge is called now.
    pub fn label(&self, document: &Document) -> Option<String> {
        let name = |node: Option<&Node>| match node {
            Some(node) => {
                [&node.title, &node.id].into_iter().find(|it| !it.is_empty()).map_or(node.kind.label, |it| it).into()
            }
            None => String::from("nowhere"),
        };
        Some(match self.find(document)? {
            (flow, Found::Flow) if flow.name.is_empty() && flow.id.is_empty() => "The flow".into(),
            (flow, Found::Flow) => flow.label().into(),
            (_, Found::Node(node)) => name(Some(node)),
            (flow, Found::Edge(edge)) => format!("{} → {}", name(flow.source_of(edge)), name(flow.target_of(edge))),
        })
    }

    /// Whether it is on that field. One field has several addresses, as the maps around it come and go.
    pub fn is_on_field(&self, document: &Document, field: &Address) -> bool {
        let own = self.field.as_ref().and_then(|own| deepest(document, own));
        own.is_some() && own == deepest(document, field)
    }

    /// The entry of its field, or the nearest to it that the file has, and then those that hold it.
    pub fn trail(&self, document: &Document) -> Vec<Key> {
        let nearest = self.field.as_ref().and_then(|field| document.get(deepest(document, field)?.0));
        nearest.into_iter().flat_map(At::ancestors).map(At::key).collect()
    }

    /// None if it is not in the document. Secrets are not yet masked: see `ThreadPlace::fit_to_keep`.
    pub fn place(&self, document: &Document) -> Option<ThreadPlace> {
        let quote = match (&self.field, self.find(document)?.1) {
            (Some(field), _) => {
                let values = field.find(document.root()).into_iter().flat_map(At::descendants).filter_map(At::as_shown);
                values.take(QUOTED_VALUES).collect::<Vec<_>>().join(", ")
            }
            (None, Found::Flow) => String::new(),
            (None, Found::Node(node)) => node.says.0.iter().map(written).collect(),
            (None, Found::Edge(edge)) => edge.label.to_string(),
        };
        let field = self.field.as_ref().and_then(|field| {
            let name = field.path.last().map(CompactString::as_str).or_else(|| Some(document.get(field.base)?.name()));
            name.filter(|name| !name.is_empty()).map(String::from)
        });
        Some(ThreadPlace { label: self.label(document)?, field, quote })
    }
}

fn written(piece: &Piece) -> String {
    match piece {
        Piece::Text(text) => text.clone(),
        Piece::Variable(name) => format!("{{{{{name}}}}}"),
    }
}

/// The last entry along an address that exists, and the names that are left.
fn deepest<'a>(document: &Document, address: &'a Address) -> Option<(Key, &'a [CompactString])> {
    let (mut at, mut rest) = (document.get(address.base)?, &address.path[..]);
    while let Some(inner) = rest.first().and_then(|name| at.get(name)) {
        (at, rest) = (inner, &rest[1..]);
    }
    Some((at.key(), rest))
}

impl ThreadPlace {
    /// Short, and without the document's secrets. They are masked first, as half of one would not be recognised.
    pub fn fit_to_keep(self, document: &Document) -> Self {
        let secrets = Secrets::of(document.root());
        let fit = |text: &str, most| shortened(&secrets.mask(text), most);
        Self {
            label: fit(&self.label, MAX_LABEL_CHARS),
            field: self.field.map(|field| fit(&field, MAX_LABEL_CHARS)),
            quote: fit(&self.quote, MAX_QUOTE_CHARS),
        }
    }

    /// Such as "Ask email › Instruction".
    pub fn title(&self) -> String {
        self.field.as_ref().map_or_else(|| self.label.clone(), |field| format!("{} › {field}", self.label))
    }
}

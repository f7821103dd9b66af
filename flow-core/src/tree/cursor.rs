use super::{Index, Key, NONE, Name, Row, Slot, Span, Subtree, Tree, Value, mark};
use serde_json::Value as Json;
use std::iter::successors;

/// A reading position in a tree.
#[derive(Clone, Copy)]
pub struct At<'t> {
    tree: &'t Tree,
    index: Index,
}

impl<'t> At<'t> {
    pub(super) fn new(tree: &'t Tree, index: Index) -> Self {
        Self { tree, index }
    }

    pub(super) fn index(self) -> Index {
        self.index
    }

    fn slot(self) -> &'t Slot {
        self.tree.slot(self.index)
    }

    fn to(self, index: Index) -> Option<Self> {
        (index != NONE).then_some(Self { index, ..self })
    }

    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    pub fn key(self) -> Key {
        self.slot().key
    }

    pub fn full_name(self) -> Option<&'t Name> {
        self.slot().name.as_ref()
    }

    /// Its name in its map; empty for a list item.
    pub fn name(self) -> &'t str {
        self.full_name().map_or("", Name::as_str)
    }

    pub fn value(self) -> &'t Value {
        &self.slot().value
    }

    /// Meaningless once the tree has been edited: see `Document::lint` for places in edited text.
    pub fn span(self) -> Span {
        self.slot().span
    }

    pub fn parent(self) -> Option<Self> {
        self.to(self.slot().parent)
    }

    pub fn previous(self) -> Option<Self> {
        self.to(self.slot().previous)
    }

    pub fn next_sibling(self) -> Option<Self> {
        self.to(self.slot().next)
    }

    pub fn first_child(self) -> Option<Self> {
        self.to(self.slot().first)
    }

    pub fn last_child(self) -> Option<Self> {
        self.to(self.slot().last)
    }

    pub fn children(self) -> Children<'t> {
        Children(self.first_child())
    }

    /// Its children if it is a list, and none otherwise.
    pub fn items(self) -> Children<'t> {
        Children(self.first_child().filter(|_| self.is_list()))
    }

    /// Its children if it is a map, repeated names included, and none otherwise.
    pub fn entries(self) -> Children<'t> {
        Children(self.first_child().filter(|_| self.is_map()))
    }

    /// This entry, then its parent, up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |at| at.parent())
    }

    /// This entry and all below it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.walk().map(|(_, at)| at)
    }

    /// As `descendants`, each with its depth below this entry.
    pub fn walk(self) -> impl Iterator<Item = (u8, Self)> {
        successors(Some((0u8, self)), |&(mut depth, mut at)| {
            if let Some(child) = at.first_child() {
                return Some((depth + 1, child));
            }
            while depth > 0 {
                if let Some(next) = at.next_sibling() {
                    return Some((depth, next));
                }
                (depth, at) = (depth - 1, at.parent()?);
            }
            None
        })
    }

    /// The map entry of that name. Of repeated names the last wins, as in every upstream reader.
    pub fn get(self, name: &str) -> Option<Self> {
        let last = self.last_child().filter(|_| self.slot().names & mark(name) != 0 && self.is_map());
        successors(last, |at| at.previous()).find(|at| at.name() == name)
    }

    pub fn get_path(self, path: &[impl AsRef<str>]) -> Option<Self> {
        path.iter().try_fold(self, |at, name| at.get(name.as_ref()))
    }

    /// The text of the entry `name`.
    pub fn text(self, name: &str) -> Option<&'t str> {
        self.get(name)?.as_str()
    }

    /// The items of the list `name`; none if it is absent or no list.
    pub fn list(self, name: &str) -> Children<'t> {
        self.get(name).map_or(Children(None), Self::items)
    }

    /// The entries of the map `name`; none if it is absent or no map.
    pub fn map(self, name: &str) -> Children<'t> {
        self.get(name).map_or(Children(None), Self::entries)
    }

    pub fn is_map(self) -> bool {
        self.value().is_map()
    }

    pub fn is_list(self) -> bool {
        *self.value() == Value::List
    }

    pub fn is_null(self) -> bool {
        *self.value() == Value::Null
    }

    pub fn as_str(self) -> Option<&'t str> {
        match self.value() {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        match self.value() {
            Value::Bool(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_f64(self) -> Option<f64> {
        match self.value() {
            Value::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub fn as_shown(self) -> Option<&'t str> {
        self.value().as_shown()
    }

    pub fn to_subtree(self) -> Subtree {
        let row = |(depth, at): (u8, Self)| Row {
            depth,
            key: at.key(),
            name: at.full_name().cloned(),
            value: at.value().clone(),
        };
        self.walk().map(row).collect()
    }

    /// As plain data. An embedded map becomes an object, and a date text.
    pub fn to_json(self) -> Json {
        match self.value() {
            Value::Null => Json::Null,
            Value::Bool(value) => Json::Bool(*value),
            Value::Number(digits) => digits.parse().map_or(Json::Null, Json::Number),
            Value::Text(text) | Value::Timestamp(text) => Json::String(text.to_string()),
            Value::List => self.children().map(Self::to_json).collect(),
            Value::Map | Value::EmbeddedMap => self.children().map(|at| (at.name(), at.to_json())).collect(),
        }
    }

    /// Whether both hold the same names and values in the same order, whatever their keys.
    pub fn same_content(self, other: At<'_>) -> bool {
        fn content(at: At<'_>) -> impl Iterator<Item = (u8, Option<&Name>, &Value)> {
            at.walk().map(|(depth, at)| (depth, at.full_name().filter(|_| depth > 0), at.value()))
        }
        content(self).eq(content(other))
    }
}

impl std::fmt::Debug for At<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?} {}", self.key(), self.to_json())
    }
}

#[derive(Clone, Default)]
pub struct Children<'t>(Option<At<'t>>);

impl<'t> Iterator for Children<'t> {
    type Item = At<'t>;

    fn next(&mut self) -> Option<At<'t>> {
        let current = self.0?;
        self.0 = current.next_sibling();
        Some(current)
    }
}

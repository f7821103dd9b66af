use super::{At, Index, Key, Name, Span, Tree, Value};
use crate::limits::MAX_DEPTH;

#[derive(Debug)]
pub struct TooDeep;

/// Builds a tree from a reader's events. Keys count up in document order.
pub struct TreeBuilder {
    tree: Tree,
    open: Vec<Index>,
}

impl TreeBuilder {
    pub fn with_capacity(entries: usize) -> Self {
        let slots = Vec::with_capacity(entries);
        let tree = Tree { slots, displaced: Default::default(), vacant: Vec::new(), is_edited: false };
        Self { tree, open: Vec::new() }
    }

    /// Adds an entry to the innermost open container. A list or map stays open until `close`.
    pub fn push(&mut self, name: Option<Name>, value: Value, span: Span) -> Result<Key, TooDeep> {
        if value.is_container() && self.open.len() >= usize::from(MAX_DEPTH) {
            return Err(TooDeep);
        }
        Ok(self.push_at_any_depth(name, value, span))
    }

    pub(crate) fn push_at_any_depth(&mut self, name: Option<Name>, value: Value, span: Span) -> Key {
        let opens = value.is_container();
        let key = Key(self.tree.slots.len() as u64);
        let index = self.tree.allocate(key, name, value, span);
        if let Some(&parent) = self.open.last() {
            self.tree.link(index, parent, self.tree.slot(parent).last);
        }
        if opens {
            self.open.push(index);
        }
        key
    }

    pub fn close(&mut self, end: u32) {
        if let Some(index) = self.open.pop() {
            self.tree.slot_mut(index).span.end = end;
        }
    }

    /// An entry that was pushed earlier.
    pub fn get(&self, key: Key) -> Option<At<'_>> {
        self.tree.get(key)
    }

    /// None if nothing was pushed.
    pub fn finish(self) -> Option<Tree> {
        (!self.tree.slots.is_empty()).then_some(self.tree)
    }
}

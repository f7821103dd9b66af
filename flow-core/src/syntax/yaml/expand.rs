//! From the outline to the tree, in which every use of an alias or merge has entries of its own.

use super::outline::{Id, Outline};
use crate::syntax::{Fault, json, span};
use crate::tree::{Tree, TreeBuilder, Value};

impl Outline {
    pub(in crate::syntax) fn expand(&self, embedded: &[&str]) -> Result<Tree, Fault> {
        let mut out = TreeBuilder::with_capacity(self.nodes.len());
        self.push(&mut out, 0, embedded)?;
        out.finish().ok_or_else(Fault::empty)
    }

    /// Entries that come from elsewhere get the place where they are written, which is the one to mend.
    fn push(&self, out: &mut TreeBuilder, id: Id, embedded: &[&str]) -> Result<(), Fault> {
        let (node, target) = (&self.nodes[id], self.target(id));
        let start = if node.name.is_some() { node.start } else { node.body.start };
        let place = span(start, node.body.start, node.body.end);
        let value = &self.nodes[target].value;
        if let Value::Text(text) = value {
            return json::push_text(out, (node.name.clone(), text, place), embedded, || |_| node.body.start);
        }
        out.push(node.name.clone(), value.clone(), place).map_err(|_| Fault::too_deep(node.body.start))?;
        if value.is_container() {
            match self.merged.get(&target) {
                Some(members) => members.iter().try_for_each(|&member| self.push(out, member, embedded))?,
                None => self.children(target).try_for_each(|child| self.push(out, child, embedded))?,
            }
            out.close(place.end);
        }
        Ok(())
    }
}

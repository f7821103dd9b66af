use super::{EdgeStyle, Flow, Role};
use crate::tree::Key;
use rustc_hash::FxHashSet;

impl Flow {
    /// The nodes and edges on any way to `node` or on from it.
    pub fn paths_through(&self, node: Key) -> FxHashSet<Key> {
        let mut found = FxHashSet::default();
        let Some(index) = self.index_of(node) else { return found };
        let (mut after, mut before) = (vec![Vec::new(); self.nodes().len()], vec![Vec::new(); self.nodes().len()]);
        for edge in self.edges() {
            let Some((from, to)) = edge.from.zip(edge.to) else { continue };
            if self.nodes()[from].exits[edge.row].style != EdgeStyle::Inactive {
                after[from].push((edge.key, to));
                before[to].push((edge.key, from));
            }
        }
        let anywhere = self.nodes().iter().position(|node| node.role == Role::Anywhere);
        let leads_on = anywhere.filter(|_| self.nodes()[index].role != Role::End);
        for (links, mut open) in [(before, vec![index]), (after, leads_on.into_iter().chain([index]).collect())] {
            let mut seen = vec![false; links.len()];
            while let Some(at) = open.pop() {
                if !std::mem::replace(&mut seen[at], true) {
                    found.insert(self.nodes()[at].key);
                    found.extend(links[at].iter().map(|(edge, _)| *edge));
                    open.extend(links[at].iter().map(|(_, next)| *next));
                }
            }
        }
        found
    }
}

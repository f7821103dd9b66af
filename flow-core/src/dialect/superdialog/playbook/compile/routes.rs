//! Following an exit through routers to the checkpoints at which it can end up.

use super::source::Role;
use super::trace::{Bucket, Item, NoteKind};
use super::{Compiler, PATIENCE, Place};
use crate::check::Diagnostics;
use rustc_hash::FxHashSet;

/// Routers in a row.
pub const MOST_HOPS: usize = 10;
/// What looking at an edge counts as, in bytes.
pub const STRIDE: usize = 8;

pub struct Landing {
    pub to: Place,
    /// The edges on the way.
    pub path: Vec<usize>,
    /// The one whose condition stands for them all.
    pub decider: usize,
}

struct Search {
    origin: Option<Place>,
    path: Vec<usize>,
    landings: Vec<Landing>,
    reached: FxHashSet<Place>,
}

impl Compiler<'_, '_> {
    /// Where an edge leads, unless that is nowhere or a policy takes its place.
    pub(super) fn target(&mut self, edge: usize) -> Option<usize> {
        self.trace.edges[edge].is_mapped = true;
        let bucket = match self.source.edges[edge].to.map(|to| (to, self.source.nodes[to].role)) {
            None => Bucket::Dangling,
            Some((_, Role::Silence)) => Bucket::SilencePolicy,
            Some((_, Role::Middleware)) => Bucket::Middleware,
            Some((to, _)) => return Some(to),
        };
        self.trace.put(bucket, Item::Edge(edge));
        None
    }

    /// Each checkpoint once, by the first way there. A failed request with nowhere to go returns to `origin`.
    pub(super) fn landings(&mut self, edge: usize, origin: Option<Place>) -> Result<Vec<Landing>, Diagnostics> {
        let Some(to) = self.target(edge) else { return Ok(Vec::new()) };
        if let Some(to) = self.arrival(to) {
            return Ok(vec![Landing { to, path: vec![edge], decider: edge }]);
        }
        self.searches += 1;
        let mut search = Search { origin, path: Vec::new(), landings: Vec::new(), reached: FxHashSet::default() };
        self.follow(edge, to, edge, &mut search)?;
        Ok(search.landings)
    }

    fn follow(&mut self, edge: usize, to: usize, decider: usize, search: &mut Search) -> Result<(), Diagnostics> {
        search.path.push(edge);
        let place = match self.arrival(to) {
            None if self.source.nodes[to].is_tooled => self.chain(edge, to, search.origin)?,
            place => place,
        };
        match place {
            Some(to) if search.reached.insert(to) => {
                search.landings.push(Landing { to, path: search.path.clone(), decider });
            }
            Some(_) => {}
            // Only at the first hop is a chain without a pipeline folded instead.
            None if self.source.nodes[to].is_tooled && search.path.len() > 1 => {}
            None => self.walk(to, decider, search)?,
        }
        search.path.pop();
        Ok(())
    }

    /// Counts a router as folded away.
    pub(super) fn fold(&mut self, node: usize) {
        let is_hub = self.source.nodes[node].role == Role::Hub;
        self.trace.put(if is_hub { Bucket::Hubs } else { Bucket::ComputationalChains }, Item::Node(node));
        if self.source.nodes[node].script.is_some() {
            self.trace.note(NoteKind::FoldedScript, node, 0);
        }
    }

    fn walk(&mut self, node: usize, decider: usize, search: &mut Search) -> Result<(), Diagnostics> {
        let depth = search.path.len();
        // A second visit with no more hops in hand can find no new checkpoint, only more to note.
        let (last_search, least_depth) = self.walked[node];
        if last_search != self.searches || depth < least_depth {
            self.walked[node] = (self.searches, depth);
        } else if self.spent > PATIENCE {
            return Ok(());
        }
        self.fold(node);
        if self.source.nodes[node].has_tools {
            self.trace.note(NoteKind::FoldedTools, node, 0);
        }
        if depth > MOST_HOPS {
            self.trace.note(NoteKind::TooDeep, node, 0);
            return Ok(());
        }
        let (edges, is_link) = (self.source.nodes[node].edges.clone(), self.source.nodes[node].role == Role::Link);
        self.spend(edges.len() * STRIDE, self.source.nodes[node].at.key())?;
        for edge in edges.clone() {
            let Some(to) = self.target(edge) else { continue };
            if to == node || search.path.iter().any(|&earlier| self.source.edges[earlier].from == Some(to)) {
                self.trace.note(NoteKind::Loop, to, edge);
            } else {
                self.follow(edge, to, if is_link && edge == edges.start { decider } else { edge }, search)?;
            }
        }
        Ok(())
    }
}

//! A flow's edges as compact lists, and walks over them that need no call stack.

use crate::view::Flow;

/// An edge whose two ends exist.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub edge: usize,
    pub from: usize,
    pub to: usize,
    pub row: usize,
}

pub(crate) struct Graph {
    outgoing: Lists,
    incoming: Lists,
}

/// One list for each node, end to end.
struct Lists {
    links: Vec<Link>,
    starts: Vec<usize>,
}

impl Lists {
    fn new(nodes: usize, links: &[Link], owner: fn(&Link) -> usize) -> Self {
        let mut starts = vec![0; nodes + 1];
        links.iter().for_each(|link| starts[owner(link)] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut grouped = vec![Link::default(); links.len()];
        for link in links.iter().rev() {
            starts[owner(link)] -= 1;
            grouped[starts[owner(link)]] = *link;
        }
        Self { links: grouped, starts }
    }

    fn of(&self, node: usize) -> &[Link] {
        &self.links[self.starts[node]..self.starts[node + 1]]
    }
}

impl Graph {
    pub fn of(flow: &Flow) -> Self {
        let link = |edge: usize| {
            let found = &flow.edges()[edge];
            Some(Link { edge, from: found.from?, to: found.to?, row: found.row })
        };
        let exits = flow.nodes().iter().flat_map(|node| &node.exits);
        let links: Vec<Link> = exits.filter_map(|exit| link(exit.edge?)).collect();
        Self::new(flow.nodes().len(), &links)
    }

    pub fn new(nodes: usize, links: &[Link]) -> Self {
        let lists = |owner| Lists::new(nodes, links, owner);
        Self { outgoing: lists(|link| link.from), incoming: lists(|link| link.to) }
    }

    pub fn node_count(&self) -> usize {
        self.outgoing.starts.len() - 1
    }

    pub fn links(&self) -> &[Link] {
        &self.outgoing.links
    }

    /// In the order of the card's rows.
    pub fn leaving(&self, node: usize) -> &[Link] {
        self.outgoing.of(node)
    }

    /// In the order of their sources in the file.
    pub fn entering(&self, node: usize) -> &[Link] {
        self.incoming.of(node)
    }

    /// How many other nodes lead into `node`.
    pub fn source_count(&self, node: usize) -> usize {
        self.entering(node).chunk_by(|a, b| a.from == b.from).filter(|links| links[0].from != node).count()
    }

    /// The nodes reached from `roots`, each before those that it leads to, except by an edge that closes a loop.
    pub fn downstream_order(&self, roots: impl Iterator<Item = usize>, follows: impl Fn(&Link) -> bool) -> Vec<usize> {
        let mut seen = vec![false; self.node_count()];
        let mut finished = Vec::with_capacity(seen.len());
        let mut path = Vec::new();
        for root in roots {
            if !std::mem::replace(&mut seen[root], true) {
                path.push((root, self.leaving(root).iter()));
            }
            while let Some((node, links)) = path.last_mut() {
                if let Some(link) = links.find(|link| !seen[link.to] && follows(link)) {
                    seen[link.to] = true;
                    path.push((link.to, self.leaving(link.to).iter()));
                } else {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
        finished.reverse();
        finished
    }

    /// For each node, a number that it shares with exactly the nodes that it is in a loop with (Kosaraju).
    pub fn loops(&self) -> Vec<usize> {
        let mut leaders = vec![None; self.node_count()];
        let mut pending = Vec::new();
        for leader in self.downstream_order(0..self.node_count(), |_| true) {
            pending.push(leader);
            while let Some(node) = pending.pop() {
                if leaders[node].is_none() {
                    leaders[node] = Some(leader);
                    pending.extend(self.entering(node).iter().map(|link| link.from));
                }
            }
        }
        leaders.into_iter().flatten().collect()
    }
}

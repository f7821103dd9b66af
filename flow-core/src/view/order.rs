//! The order in which a conversation meets the nodes of a flow.

use super::{EdgeStyle, Flow, Role};

/// Indices into a flow's nodes. Each node is in one of the lists, once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunningOrder {
    /// From the start, and then from the exits that can be taken anywhere.
    pub reached: Vec<usize>,
    pub unreachable: Vec<usize>,
}

impl RunningOrder {
    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.reached.iter().chain(&self.unreachable).copied()
    }
}

impl Flow {
    /// A branch is followed until it joins another, first exit first, and loops are left out.
    pub fn running_order(&self) -> RunningOrder {
        let count = self.nodes.len();
        let mut walk = Walk { flow: self, visits: vec![Visit::default(); count] };
        let mut order = RunningOrder::default();
        let start = self.start_node().and_then(|node| self.index_of(node.key));
        let anywhere = (0..count).filter(|&node| self.nodes[node].role == Role::Anywhere);
        start.into_iter().chain(anywhere).for_each(|root| walk.list_from(root, &mut order.reached));

        let mut is_led_to = vec![false; count];
        self.edges().iter().filter_map(|edge| edge.to).for_each(|node| is_led_to[node] = true);
        let heads_first = (0..count).filter(|&node| !is_led_to[node]).chain(0..count);
        heads_first.for_each(|root| walk.list_from(root, &mut order.unreachable));
        order
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    New,
    OnPath,
    Waiting,
    Listed,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    state: State,
    /// The edges into it, loops aside, from nodes that are not listed yet.
    awaited: usize,
}

struct Walk<'f> {
    flow: &'f Flow,
    visits: Vec<Visit>,
}

impl<'f> Walk<'f> {
    fn targets(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> + use<'f> {
        let flow = self.flow;
        let taken = flow.nodes[node].exits.iter().filter(|exit| exit.style != EdgeStyle::Inactive);
        taken.filter_map(move |exit| flow.edges().get(exit.edge?)?.to)
    }

    fn list_from(&mut self, root: usize, list: &mut Vec<usize>) {
        if self.visits[root].state != State::New {
            return;
        }
        self.count_edges(root);
        let mut ready = vec![root];
        while let Some(node) = ready.pop() {
            self.visits[node].state = State::Listed;
            list.push(node);
            for target in self.targets(node).rev() {
                // The target of a loop is listed by now.
                let visit = &mut self.visits[target];
                if visit.state == State::Waiting {
                    visit.awaited -= 1;
                    ready.extend((visit.awaited == 0).then_some(target));
                }
            }
        }
    }

    fn count_edges(&mut self, root: usize) {
        self.visits[root].state = State::OnPath;
        let mut path = vec![(root, self.targets(root))];
        while let Some((node, targets)) = path.last_mut() {
            let Some(target) = targets.next() else {
                self.visits[*node].state = State::Waiting;
                path.pop();
                continue;
            };
            match self.visits[target].state {
                State::New => {
                    self.visits[target] = Visit { state: State::OnPath, awaited: 1 };
                    path.push((target, self.targets(target)));
                }
                State::Waiting => self.visits[target].awaited += 1,
                State::OnPath | State::Listed => {}
            }
        }
    }
}

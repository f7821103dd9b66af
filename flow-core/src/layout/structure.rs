//! What a flow's edges alone say about its picture: its parts, each card's column and what each edge is for.

use super::graph::{Graph, Link};
use super::survey::Survey;
use crate::view::{Flow, Role};

/// The most columns that a line advances.
const LONGEST_LINE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// The way into a column that has only one card. Without it the picture would fall in two.
    Spine,
    /// Leads onward, and the layout keeps its way clear.
    Onward,
    /// Leads onward past more columns than are worth keeping clear.
    Shortcut,
    /// Leads back, or into another part.
    Loose,
    /// Well enough told by its target's name: a further way into a hub, a shortcut to an end, or an exit of a hub or
    /// of the Anywhere card to what is reached without it.
    Common,
    ToItself,
}

impl Tie {
    pub fn shapes_layout(self) -> bool {
        matches!(self, Self::Spine | Self::Onward)
    }
}

pub(super) struct Structure {
    pub graph: Graph,
    /// What the start leads to, then what only the Anywhere card does, then what nothing does. Each by columns.
    pub parts: Vec<Vec<usize>>,
    /// By node, counted within its part.
    pub columns: Vec<usize>,
    /// By edge.
    pub ties: Vec<Tie>,
}

impl Structure {
    pub fn of(flow: &Flow) -> Self {
        let graph = Graph::of(flow);
        let survey = Survey::of(flow, &graph);
        let count = graph.node_count();

        // Each card stands one column after the furthest card that comes before it, which anchors it.
        let mut columns = vec![0; count];
        let mut anchors: Vec<Option<Link>> = vec![None; count];
        let mut settled = vec![false; count];
        let mut parts = vec![Vec::new(); survey.roots.len()];
        for node in graph.downstream_order(survey.roots.iter().copied(), |link| orders(&survey, link)) {
            settled[node] = true;
            parts[survey.origins[node].part].push(node);
            for link in graph.leaving(node).iter().filter(|link| !settled[link.to] && orders(&survey, link)) {
                if columns[link.to] <= columns[node] {
                    columns[link.to] = columns[node] + 1;
                    anchors[link.to] = Some(*link);
                }
            }
        }
        parts.iter_mut().for_each(|part| part.sort_by_key(|&node| columns[node]));

        let mut ties = vec![Tie::Loose; flow.edges().len()];
        for link in graph.links() {
            let advance = usize::saturating_sub(columns[link.to], columns[link.from]);
            let dispatches = survey.hubs[link.from] && !orders(&survey, link);
            let merges = advance == 1 && orders(&survey, link);
            ties[link.edge] = if link.from == link.to {
                Tie::ToItself
            } else if anchors[link.to].is_some_and(|anchor| anchor.from == link.from) || merges {
                Tie::Onward
            } else if survey.hubs[link.to] || dispatches || flow.nodes()[link.from].role == Role::Anywhere {
                Tie::Common
            } else if advance == 0 || !survey.stays_in_part(link) {
                Tie::Loose
            } else if advance > LONGEST_LINE {
                if graph.leaving(link.to).is_empty() { Tie::Common } else { Tie::Shortcut }
            } else {
                Tie::Onward
            };
        }
        let all_columns = parts.iter().flat_map(|part| part.chunk_by(|&a, &b| columns[a] == columns[b]));
        for anchor in all_columns.filter(|cards| cards.len() == 1).filter_map(|cards| anchors[cards[0]]) {
            ties[anchor.edge] = Tie::Spine;
        }
        Self { graph, parts, columns, ties }
    }
}

/// Whether the link says that its source comes before its target. In a loop that is a matter of judgement.
fn orders(survey: &Survey, link: &Link) -> bool {
    let (from, to) = (survey.origins[link.from], survey.origins[link.to]);
    let enters_menu = survey.hubs[link.to] && survey.is_in_loop(link.to);
    // Putting the target after this source would stretch its usual way in beyond the longest line.
    let goes_far_back = from.depth + 2 > to.depth + LONGEST_LINE;
    let returns = survey.is_on_loop(link) && (survey.hubs[link.from] || goes_far_back);
    survey.stays_in_part(link) && (to.parent == link.from || !(enters_menu || returns))
}

//! The options of a picker. They are looked for only while it is open.

use super::Input;
use crate::catalog::{Control, Hue, Icon};
use crate::document::Document;
use crate::intent::may_connect;
use crate::view::{Flow, Node};

/// More than fit on a screen. The rest are reached by searching.
const MOST_OFFERS: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// As it is written in the file.
    pub value: String,
    pub label: String,
    pub look: Option<(Icon, Hue)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offers {
    pub shown: Vec<Offer>,
    /// How many more the search found.
    pub hidden: usize,
}

type Candidate<'a> = (&'a str, &'a str, Option<(Icon, Hue)>);

impl Offer {
    fn new((value, label, look): Candidate<'_>) -> Self {
        Self { value: value.into(), label: if label.is_empty() { value } else { label }.into(), look }
    }

    /// The node with that id, or the bare id if there is no such node.
    pub fn naming(flow: &Flow, id: &str) -> Self {
        Self::new(flow.node_named(id).map_or((id, id, None), candidate))
    }

    pub fn of_node(node: &Node) -> Self {
        Self::new(candidate(node))
    }
}

fn candidate(node: &Node) -> Candidate<'_> {
    (&node.id, &node.title, Some((node.kind.icon, node.kind.hue)))
}

/// The end of an edge that a node is wanted for. A mere mention of a node counts as a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Source,
    Target,
}

pub fn node_offers(flow: &Flow, end: End, search: &str) -> Offers {
    let fits = |node: &&Node| match end {
        End::Source => flow.node_named(&node.id).is_some_and(|named| named.key == node.key && !node.id.is_empty()),
        End::Target => may_connect(flow, node).is_ok(),
    };
    find(&mut flow.nodes().iter().filter(fits).map(candidate), search)
}

impl Input {
    /// The options of a `Widget::Select`. An empty value stands for none; one that the catalog lacks is listed too.
    pub fn options(&self, document: &Document) -> Vec<Offer> {
        let Control::Choice(choices) = self.field.control else { return Vec::new() };
        let current = self.text(document);
        let unset = match self.default_label() {
            "" if self.may_be_absent() => "Not set".into(),
            "" => "Choose…".into(),
            default => format!("Default ({default})"),
        };
        let unset = (self.may_be_absent() || current.is_empty()).then(|| Offer::new(("", &unset, None)));
        let is_known = current.is_empty() || choices.iter().any(|choice| choice.value == current);
        let unknown = (!is_known).then(|| Offer::new((&current, &format!("{current} (not recognised)"), None)));
        let known = choices.iter().map(|choice| Offer::new((choice.value, choice.label, None)));
        unset.into_iter().chain(known).chain(unknown).collect()
    }

    /// The values to suggest for a text.
    pub fn offers(&self, document: &Document, flow: &Flow, search: &str) -> Offers {
        match self.field.control {
            Control::Suggest(choices) => {
                find(&mut choices.iter().map(|choice| (choice.value, choice.label, None)), search)
            }
            Control::FlowRef => {
                let others =
                    document.view().flows().iter().filter(|other| other.key != flow.key && !other.id.is_empty());
                find(&mut others.map(|other| (other.id.as_str(), other.name.as_str(), None)), search)
            }
            _ => Offers::default(),
        }
    }
}

/// An exact value comes first, then an exact label, so that typing either in full and pressing Enter picks it.
fn find(candidates: &mut dyn Iterator<Item = Candidate<'_>>, search: &str) -> Offers {
    let (search, lower) = (search.trim(), search.trim().to_lowercase());
    let mut ranks: [Vec<Candidate<'_>>; 3] = Default::default();
    for candidate @ (value, label, _) in candidates {
        let label = label.to_lowercase();
        if !search.is_empty() && (value == search || label == lower) {
            ranks[usize::from(value != search)].push(candidate);
        } else if label.contains(&lower) || value.to_lowercase().contains(&lower) {
            ranks[2].push(candidate);
        }
    }
    let hidden = ranks.iter().map(Vec::len).sum::<usize>().saturating_sub(MOST_OFFERS);
    Offers { shown: ranks.into_iter().flatten().take(MOST_OFFERS).map(Offer::new).collect(), hidden }
}

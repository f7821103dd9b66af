//! The options of a picker. They are looked for only while it is open.

use super::Input;
use crate::catalog::{Control, Holds, Hue, Icon, Names, Pool};
use crate::document::Document;
use crate::intent::may_connect;
use crate::view::{Flow, Node};
use rustc_hash::FxHashSet;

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

    /// Whether values are offered as it is typed in.
    pub fn suggests(&self) -> bool {
        match self.field.control {
            Control::Suggest(_) | Control::FlowRef => true,
            control => control == Control::Line && self.field.pool.is_some(),
        }
    }

    /// The values to suggest for a text.
    pub fn offers(&self, document: &Document, flow: &Flow, search: &str) -> Offers {
        let mut names = self.names(document, flow);
        if self.field.pool.is_some_and(|pool| pool.holds == Holds::Variables) {
            // What is being typed is a variable already, but no news.
            let (own, saved) = (self.text(document), flow.nodes().iter().flat_map(|node| &node.saves));
            names.extend(saved.map(|name| (name.as_str(), "")));
            names.retain(|(name, _)| *name != own);
        }
        let mut seen = FxHashSet::default();
        let names = names.into_iter().filter(|(value, _)| !value.is_empty() && seen.insert(*value));
        find(&mut names.map(|(value, label)| (value, label, None)), search)
    }

    /// The names to suggest for a member.
    pub fn name_offers(&self, document: &Document, flow: &Flow) -> Vec<String> {
        // What pairs offer is for their values, and for their names only where those are variables.
        let is_for_names = |pool: &Pool| self.field.control != Control::Pairs || pool.holds == Holds::Variables;
        let offers = self.field.pool.filter(|pool| is_for_names(pool)).map(|_| self.offers(document, flow, ""));
        offers.unwrap_or_default().shown.into_iter().map(|offer| offer.value).collect()
    }

    /// What to say under a box that holds an id: whose it is, or where such things are made.
    pub fn caption(&self, document: &Document, flow: &Flow) -> Option<String> {
        let advice = match (self.field.control, self.field.pool.map(|pool| pool.holds)) {
            (Control::FlowRef, _) => "",
            (Control::Line, Some(Holds::Members(advice))) if !advice.is_empty() => advice,
            _ => return None,
        };
        let (names, id) = (self.names(document, flow), self.text(document));
        let label = names.iter().find(|(value, _)| *value == id).map(|(_, label)| *label);
        let caption = label.or((names.is_empty() && id.is_empty()).then_some(advice));
        caption.filter(|caption| !caption.is_empty() && *caption != id).map(Into::into)
    }

    fn names<'d>(&self, document: &'d Document, flow: &'d Flow) -> Names<'d> {
        match (self.field.control, self.field.pool.zip(document.get(flow.key))) {
            (_, Some((pool, entry))) => (pool.find)(flow, entry),
            (Control::Suggest(choices), _) => choices.iter().map(|choice| (choice.value, choice.label)).collect(),
            (Control::FlowRef, _) => {
                let others = document.view().flows().iter().filter(|other| other.key != flow.key);
                others.map(|other| (other.id.as_str(), other.name.as_str())).collect()
            }
            _ => Vec::new(),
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

//! What became of each flow, node, edge and field in a conversion.

use super::{Converted, Fate};
use crate::check::Owner;
use crate::document::Module;
use crate::syntax::Position;
use crate::tree::Key;
use crate::words::counted;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ConversionCoverage))]
pub struct Coverage {
    pub totals: Totals,
    /// In the file's order. Every value of the file is a field, a node or an edge here, or lies inside a field.
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = CoverageSubject))]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Flow,
    Node,
    Edge,
    Field,
}

impl Subject {
    pub fn noun(self) -> &'static str {
        ["flow", "node", "edge", "field"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = CoverageItem))]
pub struct Item {
    pub subject: Subject,
    pub key: Key,
    /// What the editor calls it.
    pub label: String,
    /// Such as `nodes[3].edges[0].guard`.
    pub path: String,
    pub position: Position,
    /// In a computed document, the code that `position` is in.
    #[serde(skip)]
    pub module: Option<Arc<Module>>,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Owner>))]
    pub flow: Option<Arc<Owner>>,
    /// The node that it is or lies in, or that its edge leaves.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Owner>))]
    pub node: Option<Arc<Owner>>,
    pub edge: Option<Key>,
    /// For a field of an edge, what the editor calls that edge.
    pub edge_label: Option<String>,
    /// That of a node or an edge sums up its fields, and that of a flow all that is in it.
    pub fate: Fate,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub reason: Option<Arc<str>>,
    /// Whether the fate only follows from other items, which give the reasons.
    pub follows: bool,
    /// What stands for it in the result.
    pub became: Option<String>,
    /// The sort of thing that that is, in a few words.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub sort: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = CoverageTotals))]
pub struct Totals {
    pub flows: Tally,
    pub nodes: Tally,
    pub edges: Tally,
    pub fields: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = CoverageTally))]
pub struct Tally {
    pub carried: usize,
    pub approximated: usize,
    pub dropped: usize,
    pub unmapped: usize,
}

/// All that there is to say of a conversion, as programs get it.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ConversionReport))]
pub struct Report<'c> {
    /// The names of the files that it gives.
    files: Vec<&'c str>,
    /// What applies to the result as a whole.
    notes: Vec<&'c str>,
    /// Null between the forms of one format, where the notes say all.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Coverage>))]
    coverage: Option<&'c Coverage>,
}

impl Converted {
    pub fn report(&self) -> Report<'_> {
        let files = self.files.iter().map(|file| file.name.as_str()).collect();
        Report { files, notes: self.notes.iter().map(String::as_str).collect(), coverage: self.coverage.as_ref() }
    }
}

/// The items that met one fate for one reason.
#[derive(Debug)]
pub struct Group<'c> {
    pub fate: Fate,
    pub reason: &'c str,
    pub items: Vec<&'c Item>,
}

impl Coverage {
    pub(super) fn of(items: Vec<Item>) -> Self {
        let mut totals = Totals::default();
        for item in &items {
            let Totals { flows, nodes, edges, fields } = &mut totals;
            let Tally { carried, approximated, dropped, unmapped } =
                [flows, nodes, edges, fields][item.subject as usize];
            *[carried, approximated, dropped, unmapped][item.fate as usize] += 1;
        }
        Self { totals, items }
    }

    /// What was not carried as it is, without what only follows from that.
    pub fn losses(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.fate != Fate::Carried && !item.follows)
    }

    pub fn has_unmapped(&self) -> bool {
        self.items.iter().any(|item| item.fate == Fate::Unmapped)
    }

    /// What the nodes became and how many became each, the commonest first.
    pub fn sorts(&self) -> Vec<(&str, usize)> {
        let mut counts = BTreeMap::new();
        for node in self.items.iter().filter(|item| item.subject == Subject::Node) {
            node.sort.iter().for_each(|sort| *counts.entry(&**sort).or_default() += 1);
        }
        let mut sorts = Vec::from_iter(counts);
        sorts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        sorts
    }

    /// The losses by reason: the worst fate first, and then the commonest reason.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let (mut groups, mut places) = (Vec::<Group<'_>>::new(), FxHashMap::default());
        for item in self.losses() {
            let (fate, reason) = (item.fate, item.reason.as_deref().unwrap_or_default());
            let place = *places.entry((fate, reason)).or_insert_with(|| {
                groups.push(Group { fate, reason, items: Vec::new() });
                groups.len() - 1
            });
            groups[place].items.push(item);
        }
        groups.sort_by_key(|group| std::cmp::Reverse((group.fate, group.items.len())));
        groups
    }
}

impl Totals {
    pub fn rows(&self) -> [(Subject, Tally); 3] {
        [(Subject::Node, self.nodes), (Subject::Edge, self.edges), (Subject::Field, self.fields)]
    }
}

impl Tally {
    pub fn of(&self, fate: Fate) -> usize {
        [self.carried, self.approximated, self.dropped, self.unmapped][fate as usize]
    }

    pub fn sum(&self) -> usize {
        Fate::ALL.into_iter().map(|fate| self.of(fate)).sum()
    }
}

impl Group<'_> {
    /// Such as "2 nodes, 300 fields".
    pub fn extent(&self) -> String {
        let count = |subject: Subject| {
            let number = self.items.iter().filter(|item| item.subject == subject).count();
            (number > 0).then(|| counted(number, subject.noun()))
        };
        Vec::from_iter([Subject::Flow, Subject::Node, Subject::Edge, Subject::Field].into_iter().filter_map(count))
            .join(", ")
    }
}

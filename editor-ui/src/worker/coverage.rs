//! A conversion's coverage as the page shows it: by node, with each reason once and no carried fields.

use flow_core::convert::{Coverage, Fate, File, Item, Subject, Totals};
use flow_core::{Document, Key};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// Whether the result can be opened here, as a playbook cannot.
    pub is_flow: bool,
    pub totals: Totals,
    /// The worst first.
    pub reasons: Vec<Reason>,
    /// Every flow and node, in the file's order, after a holder for what stands outside them all.
    pub holders: Vec<Holder>,
    pub edges: Vec<(Key, Fate)>,
    /// What the nodes became, with how many became each.
    pub sorts: Vec<(String, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub fate: Fate,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    pub key: Key,
    pub is_node: bool,
    pub label: String,
    pub fate: Fate,
    pub sort: Option<String>,
    pub became: Option<String>,
    /// Its own, and those of the edges that leave it.
    pub losses: Vec<Loss>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub edge: Option<Key>,
    pub label: String,
    /// An index into the reasons.
    pub reason: usize,
}

impl Account {
    pub(super) fn of(coverage: &Coverage, files: &[File]) -> Self {
        let holder = |item: &Item| Holder {
            key: item.key,
            is_node: item.subject == Subject::Node,
            label: match item.subject {
                Subject::Flow if coverage.totals.flows.sum() == 1 => "Flow settings".into(),
                Subject::Flow => format!("Settings of {}", item.label),
                _ => item.label.clone(),
            },
            fate: item.fate,
            sort: item.sort.as_deref().map(Into::into),
            became: item.became.clone(),
            losses: Vec::new(),
        };
        let (label, fate) = ("The file".into(), Fate::Approximated);
        let mut holders =
            vec![Holder { key: Key::ROOT, is_node: false, label, fate, sort: None, became: None, losses: Vec::new() }];
        let of = |subjects: &'static [Subject]| coverage.items.iter().filter(|item| subjects.contains(&item.subject));
        holders.extend(of(&[Subject::Flow, Subject::Node]).map(holder));
        let places: FxHashMap<Key, usize> = holders.iter().map(|holder| holder.key).zip(0..).collect();

        let groups = coverage.groups();
        for (reason, group) in groups.iter().enumerate() {
            for item in &group.items {
                let label = match (item.subject, &item.edge_label) {
                    (Subject::Flow | Subject::Node, _) => format!("The {} itself", item.subject.noun()),
                    (_, Some(edge)) => format!("“{}” of {edge}", item.label),
                    (_, None) => item.label.clone(),
                };
                let place = item.node.as_ref().or(item.flow.as_ref()).and_then(|owner| places.get(&owner.key));
                holders[place.copied().unwrap_or_default()].losses.push(Loss { edge: item.edge, label, reason });
            }
        }
        Self {
            is_flow: files.first().is_some_and(|file| Document::open(&file.text).is_ok()),
            totals: coverage.totals,
            reasons: groups.iter().map(|group| Reason { fate: group.fate, text: group.reason.into() }).collect(),
            holders,
            edges: of(&[Subject::Edge]).map(|edge| (edge.key, edge.fate)).collect(),
            sorts: coverage.sorts().into_iter().map(|(sort, count)| (sort.into(), count)).collect(),
        }
    }
}

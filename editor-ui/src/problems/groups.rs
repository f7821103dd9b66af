//! Which findings the list shows, and under which headings.

use super::tally::SEVERITIES;
use crate::ui::words;
use crate::worker::RuleText;
use flow_core::Key;
use flow_core::check::{Finding, Owner, Severity};
use rustc_hash::FxHashMap;

/// With more findings than this the list starts as its headings, apart from the errors.
const MOST_UNFOLDED: usize = 12;

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub query: String,
    /// For each of `SEVERITIES`.
    pub is_hidden: [bool; 3],
    pub node: Option<Owner>,
    pub grouping: Grouping,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grouping {
    #[default]
    Rule,
    Node,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GroupId {
    Rule(String, usize),
    /// A node, or a flow for its settings.
    Place(Option<Key>),
}

#[derive(Clone, PartialEq)]
pub struct Group {
    pub id: GroupId,
    pub title: String,
    pub gravest: Severity,
    pub starts_open: bool,
    /// Places among the findings.
    pub members: Vec<usize>,
}

pub fn title<'r>(rules: &'r [RuleText], code: &'r str) -> &'r str {
    rules.iter().find(|rule| rule.code == code).map_or(code, |rule| &rule.title)
}

/// The gravest first, and otherwise in the order of the file.
pub fn of(findings: &[Finding], filter: &Filter, rules: &[RuleText]) -> Vec<Group> {
    let id_of = |owner: &Option<Owner>| owner.as_ref().map(|owner| owner.key);
    let passes = |found: &Finding| {
        let [node, flow] = [&found.node, &found.flow].map(|owner| owner.as_ref().map_or("", |owner| &owner.id));
        let has_words =
            || words::matches(&filter.query, &[&found.message, &found.code, title(rules, &found.code), node, flow]);
        (filter.node.is_none() || id_of(&filter.node) == id_of(&found.node)) && (filter.query.is_empty() || has_words())
    };
    let (mut groups, mut places) = (Vec::<Group>::new(), FxHashMap::default());
    for (rank, gravest) in SEVERITIES.into_iter().enumerate().filter(|(rank, _)| !filter.is_hidden[*rank]) {
        for (index, found) in findings.iter().enumerate().filter(|(_, it)| it.severity == gravest && passes(it)) {
            let (id, title) = match (filter.grouping, &found.node) {
                (Grouping::Rule, _) => (GroupId::Rule(found.code.clone(), rank), title(rules, &found.code)),
                (Grouping::Node, Some(node)) => (GroupId::Place(Some(node.key)), node.id.as_str()),
                (Grouping::Node, None) => (GroupId::Place(id_of(&found.flow)), "Flow settings"),
            };
            let place = *places.entry(id.clone()).or_insert_with(|| {
                groups.push(Group { id, title: title.into(), gravest, starts_open: true, members: Vec::new() });
                groups.len() - 1
            });
            groups[place].members.push(index);
        }
    }
    let is_long = groups.len() > 1 && groups.iter().map(|group| group.members.len()).sum::<usize>() > MOST_UNFOLDED;
    if is_long && filter.query.is_empty() && filter.node.is_none() {
        groups.iter_mut().for_each(|group| group.starts_open = group.gravest == Severity::Error);
    }
    groups
}

//! The rule for publishing.

use super::{Person, PersonId, Progress, Role, Verdict};
use crate::check::{Finding, Severity};
use crate::compare::Comparison;
use crate::words::{counted, series};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most approvals that an admin may ask for.
pub const MAX_APPROVALS: u32 = 10;

/// All that the rule needs to know of how a version differs from the published one.
#[derive(Clone, Debug, PartialEq)]
pub struct Stakes {
    parts: Vec<Part>,
    new_errors: Vec<Finding>,
}

/// The changes that have the same authors.
#[derive(Clone, Debug, PartialEq)]
struct Part {
    authors: Vec<PersonId>,
    /// None are listed for moves and the like.
    changes: u32,
}

impl Stakes {
    /// `editors` are all who have changed the draft between the two versions.
    pub fn of(comparison: &Comparison, editors: &[PersonId]) -> Self {
        let mut counts = BTreeMap::<Vec<PersonId>, u32>::new();
        for change in &comparison.changes {
            // A change of unknown authors may be by any of them.
            let mut authors = if change.authors.is_empty() { editors } else { &change.authors }.to_vec();
            authors.sort();
            authors.dedup();
            *counts.entry(authors).or_default() += 1;
        }
        if counts.is_empty() {
            counts.extend(editors.iter().map(|editor| (vec![editor.clone()], 0)));
        }
        if counts.is_empty() {
            counts.insert(Vec::new(), 0);
        }
        let errors = comparison.new_problems.iter().filter(|finding| finding.severity == Severity::Error);
        Self {
            parts: counts.into_iter().map(|(authors, changes)| Part { authors, changes }).collect(),
            new_errors: errors.cloned().collect(),
        }
    }

    /// Whether it holds anything that they could approve.
    pub fn may_judge(&self, person: &Person) -> bool {
        can_review(person) && self.parts.iter().any(|part| !part.authors.contains(&person.id))
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        (self.parts.len() + self.new_errors.len()) * 512
    }
}

pub fn can_review(person: &Person) -> bool {
    !person.is_removed && person.role >= Role::Reviewer
}

pub fn is_alone(people: &[Person]) -> bool {
    people.iter().filter(|person| !person.is_removed).count() <= 1
}

/// A version may be published when there are no obstacles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Gate {
    /// The approvals that each change needs: none in a team of one.
    pub needed: u32,
    pub obstacles: Vec<Obstacle>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// Errors that the published version does not have.
    NewErrors(Vec<Finding>),
    ChangesRequested(PersonId),
    Unapproved(Shortfall),
}

/// Changes by the same authors that lack approvals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Shortfall {
    pub authors: Vec<PersonId>,
    /// 0 for a difference with no listed change, such as moves or a file's comments.
    pub changes: u32,
    pub approved_by: Vec<PersonId>,
    pub missing: u32,
    /// Everyone else whose approval would count.
    pub could_approve: Vec<PersonId>,
}

impl Gate {
    /// `needed` is the team's setting.
    pub fn of(stakes: &Stakes, verdicts: &[(PersonId, Verdict)], people: &[Person], needed: u32) -> Self {
        let needed = if is_alone(people) { 0 } else { needed.max(1) };
        let judges = || people.iter().filter(|person| can_review(person)).map(|person| person.id.clone());
        let said = |person: &PersonId, verdict| verdicts.contains(&(person.clone(), verdict));

        let errors = (!stakes.new_errors.is_empty()).then(|| Obstacle::NewErrors(stakes.new_errors.clone()));
        let objections = judges().filter(|judge| said(judge, Verdict::RequestChanges)).map(Obstacle::ChangesRequested);
        let shortfalls = stakes.parts.iter().filter_map(|Part { authors, changes }| {
            let others = judges().filter(|judge| !authors.contains(judge));
            let (approved_by, could_approve): (Vec<_>, _) = others.partition(|judge| said(judge, Verdict::Approve));
            let wanted = if *changes == 0 { needed.min(1) } else { needed };
            let missing = wanted.saturating_sub(approved_by.len() as u32);
            let shortfall =
                Shortfall { authors: authors.clone(), changes: *changes, approved_by, missing, could_approve };
            (missing > 0).then_some(Obstacle::Unapproved(shortfall))
        });
        Self { needed, obstacles: errors.into_iter().chain(objections).chain(shortfalls).collect() }
    }

    pub fn shortfalls(&self) -> impl Iterator<Item = &Shortfall> {
        self.obstacles.iter().filter_map(|obstacle| match obstacle {
            Obstacle::Unapproved(shortfall) => Some(shortfall),
            _ => None,
        })
    }

    pub fn progress(&self) -> Progress {
        let is_contested = self.obstacles.iter().any(|obstacle| matches!(obstacle, Obstacle::ChangesRequested(_)));
        match self.obstacles.first() {
            None => Progress::Ready,
            Some(_) if is_contested => Progress::ChangesRequested,
            Some(Obstacle::NewErrors(_)) => Progress::HasErrors,
            Some(_) => Progress::Waiting,
        }
    }
}

impl Obstacle {
    /// For programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NewErrors(_) => "new-errors",
            Self::ChangesRequested(_) => "changes-requested",
            Self::Unapproved(shortfall) if shortfall.lacks_people() => "too-few-approvers",
            Self::Unapproved(_) => "needs-approval",
        }
    }

    /// In whole sentences, with what can be done about it.
    pub fn explain(&self, people: &[Person]) -> String {
        match self {
            Self::NewErrors(errors) => {
                format!("It has {} that the published version does not have.", counted(errors.len(), "error"))
            }
            Self::ChangesRequested(by) => format!(
                "{} has asked for changes. That stands until they approve or the request is updated.",
                listed(std::slice::from_ref(by), "and", people)
            ),
            Self::Unapproved(shortfall) => shortfall.explain(people),
        }
    }
}

impl Shortfall {
    /// Whether the team as it is cannot give the approvals.
    pub fn lacks_people(&self) -> bool {
        self.could_approve.len() < self.missing as usize
    }

    fn explain(&self, people: &[Person]) -> String {
        let (what, verb) = match self.changes {
            0 => ("Edits that change no meaning".into(), "need"),
            changes => (counted(changes as usize, "change"), if changes == 1 { "needs" } else { "need" }),
        };
        let whose = match self.authors.is_empty() {
            true => String::new(),
            false => format!(" by {}", listed(&self.authors, "and", people)),
        };
        let approvals =
            counted(self.missing as usize, if self.approved_by.is_empty() { "approval" } else { "more approval" });
        let need = format!("{what}{whose} {verb} {approvals}");
        if !self.lacks_people() {
            let joint = if self.could_approve.len() == self.missing as usize { "and" } else { "or" };
            return format!("{need}, from {}.", listed(&self.could_approve, joint, people));
        }
        let who = match self.could_approve.is_empty() {
            true => "nobody else in the team".into(),
            false => format!("only {}", listed(&self.could_approve, "and", people)),
        };
        let could_ask_less = self.approved_by.len() + self.could_approve.len() > 0;
        let or_less = if could_ask_less { ", or ask for fewer approvals" } else { "" };
        format!(
            "{need}, but {who} can approve. On the Team page, an admin can invite a reviewer or give someone that role{or_less}."
        )
    }
}

/// Such as "A, B or C". A long list is cut short.
fn listed(ids: &[PersonId], joint: &str, people: &[Person]) -> String {
    const MOST: usize = 4;
    let name = |id: &PersonId| {
        people.iter().find(|person| person.id == *id).map_or("someone", |person| &person.name).to_owned()
    };
    let shown = if ids.len() > MOST { MOST - 1 } else { ids.len() };
    let mut names: Vec<String> = ids[..shown].iter().map(name).collect();
    names.extend((shown < ids.len()).then(|| format!("{} others", ids.len() - shown)));
    series(&names, joint)
}

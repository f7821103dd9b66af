//! Counting findings, and how each severity looks.

use crate::ui::{icon, words};
use flow_core::Key;
use flow_core::check::{Finding, Severity};
use leptos::prelude::*;
use rustc_hash::FxHashMap;

pub const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Hint];

/// How many there are of each of `SEVERITIES`.
#[derive(Clone, Copy, PartialEq)]
pub struct Tally(pub [usize; 3]);

impl Tally {
    pub fn of(findings: &[Finding]) -> Self {
        Self(SEVERITIES.map(|severity| findings.iter().filter(|found| found.severity == severity).count()))
    }

    /// Such as "2 errors", for each severity that occurs.
    pub fn parts(self) -> Vec<(Severity, String)> {
        let occurring = SEVERITIES.into_iter().zip(self.0).filter(|(_, number)| *number > 0);
        occurring.map(|(severity, number)| (severity, words::count(number, noun(severity)))).collect()
    }
}

/// What the canvas shows of the findings of a node or an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Badge {
    pub gravest: Severity,
    pub count: usize,
}

/// For each node and edge with errors or warnings. Hints stay off the canvas.
pub fn badges(findings: &[Finding]) -> FxHashMap<Key, Badge> {
    let mut badges = FxHashMap::default();
    for Finding { severity, node, edge, .. } in findings.iter().filter(|found| found.severity != Severity::Hint) {
        for key in node.iter().map(|node| node.key).chain(*edge) {
            let badge = badges.entry(key).or_insert(Badge { gravest: *severity, count: 0 });
            *badge = Badge { gravest: badge.gravest.min(*severity), count: badge.count + 1 };
        }
    }
    badges
}

pub fn noun(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "hint",
    }
}

pub fn severity_icon(severity: Severity) -> AnyView {
    let symbol = match severity {
        Severity::Error => "circle-alert",
        Severity::Warning => "triangle-alert",
        Severity::Hint => "info",
    };
    view! { <span class="severity" data-severity=noun(severity) role="img" aria-label=noun(severity)>{icon(symbol)}</span> }
        .into_any()
}

//! Going to a finding: its node or edge, its field or line, and its path.

use super::groups::Filter;
use crate::canvas::{Lighting, Tone};
use crate::inspector::{focus_soon, point_at_chosen};
use crate::session::{Command, FindingId, Selection, Session, set_if_changed};
use crate::workspace::{CANVAS, Frame, INSPECTOR, SOURCE};
use flow_core::Key;
use flow_core::check::{Finding, Owner};
use flow_core::form::Home;
use leptos::prelude::*;
use std::sync::Arc;

pub(super) const LIST: &str = "problem-list";

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Next,
    Previous,
}

/// Opens the panel on a finding, and shows where it is.
pub fn choose(frame: Frame, finding: Finding) {
    let Frame { session, problems, .. } = frame;
    set_if_changed(frame.shows_problems, true);
    set_if_changed(problems.shows_silenced, false);
    let home = untrack(|| session.with_document(|document| Home::of(document, &finding)));
    match home.subject {
        Some(subject) => session.command(Command::Reveal(subject)),
        None => {
            finding.flow.iter().for_each(|flow| session.show_flow(flow.key));
            session.select(Selection::Nothing);
        }
    }
    let is_in_source = frame.view.get_untracked() == SOURCE;
    if !is_in_source || problems.has_borrowed_source.get_value() {
        problems.has_borrowed_source.set_value(!home.has_control);
        frame.show_view(if home.has_control { CANVAS } else { SOURCE });
    }
    frame.show_side(INSPECTOR);
    session.chosen.set(Some(finding));
    session.jumps.notify();
    light_path(session);
    point_at_chosen();
    // The canvas has its new size once the panel has opened.
    request_animation_frame(move || session.command(Command::ShowLit));
}

/// Lights the path of the chosen finding, or nothing if it has none.
pub(super) fn light_path(session: Session) {
    let lighting = session.chosen.with_untracked(|chosen| {
        let Finding { severity, advice, .. } = chosen.as_ref().filter(|chosen| !chosen.advice.path.is_empty())?;
        let tones = advice.path.iter().map(|key| (*key, Tone::of(*severity))).collect();
        Some(Arc::new(Lighting { tones, dims_the_rest: true, caption: "The path on which this problem shows" }))
    });
    set_if_changed(session.lighting, lighting);
}

/// Chooses the finding after or before the chosen one, going round at the ends.
pub fn step(frame: Frame, step: Step) {
    let Frame { session, problems, .. } = frame;
    let order: Vec<usize> = untrack(|| super::groups(frame)).into_iter().flat_map(|group| group.members).collect();
    let id = session.chosen.with_untracked(|chosen| chosen.as_ref().map(FindingId::of));
    let next = session.findings.with_untracked(|findings| {
        let at = |index: &usize| findings.as_ref()?.get(*index);
        let from = id.and_then(|id| order.iter().position(|index| at(index).is_some_and(|found| id.is(found))));
        let place = match (step, from) {
            (Step::Next, Some(from)) => from + 1,
            (Step::Next, None) => problems.last_place.get_value(),
            (Step::Previous, _) => from.unwrap_or(problems.last_place.get_value()) + order.len().saturating_sub(1),
        };
        at(&order[place.checked_rem(order.len())?]).cloned()
    });
    // With none to go to, the panel says why.
    next.map_or_else(|| frame.shows_problems.set(true), |next| choose(frame, next));
    focus_soon(format!("#{LIST}"));
}

/// Opens the panel on the findings of one node.
pub fn show_of_node(frame: Frame, key: Key) {
    let Frame { session, problems, .. } = frame;
    let owner = |found: &Finding| found.node.clone().filter(|node: &Owner| node.key == key);
    let node = session.findings.with_untracked(|findings| findings.iter().flatten().find_map(owner));
    problems.filter.update(|filter| *filter = Filter { node, grouping: filter.grouping, ..Filter::default() });
    problems.unfolded.write().clear();
    problems.last_place.set_value(0);
    session.chosen.set(None);
    step(frame, Step::Next);
}

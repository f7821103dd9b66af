//! The findings under their headings.

use super::groups::{Group, GroupId, Grouping};
use super::tally::severity_icon;
use super::tour::{LIST, choose};
use crate::inspector::focus_chosen;
use crate::session::{FindingId, Session, set_if_changed};
use crate::ui::{ListBox, Options, icon, prose, words};
use crate::workspace::Frame;
use flow_core::check::Finding;
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::KeyboardEvent;

const ROW_HEIGHT: usize = 28;

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Heading { group: usize, is_open: bool },
    Finding { group: usize, index: usize },
}

#[derive(Clone, Copy)]
struct List {
    frame: Frame,
    groups: Memo<Vec<Group>>,
    lines: Memo<Vec<Line>>,
    /// The place of the chosen finding among them all.
    chosen: Memo<Option<usize>>,
    rows: ListBox,
}

pub fn list(frame: Frame) -> AnyView {
    let Frame { session, problems, .. } = frame;
    let groups = Memo::new(move |_| super::groups(frame));
    let lines = Memo::new(move |_| {
        let mut lines = Vec::new();
        for (group, Group { id, starts_open, members, .. }) in groups.read().iter().enumerate() {
            let is_open = *problems.unfolded.read().get(id).unwrap_or(starts_open);
            lines.push(Line::Heading { group, is_open });
            lines.extend(members.iter().filter(|_| is_open).map(|&index| Line::Finding { group, index }));
        }
        lines
    });
    let chosen = Memo::new(move |_| {
        let id = FindingId::of(session.chosen.read().as_ref()?);
        session.findings.read().iter().flatten().position(|found| id.is(found))
    });
    let rows = ListBox::new(LIST, ROW_HEIGHT, Signal::derive(move || lines.read().len()));
    let list = List { frame, groups, lines, chosen, rows };
    Effect::new(move || {
        session.jumps.track();
        untrack(|| list.show_chosen());
    });
    Effect::new(move || {
        let row = lines.read().iter().position(|line| list.is_chosen(*line));
        let kept = rows.active.get_untracked().filter(|row| *row < lines.read().len());
        let is_on_heading = kept.is_some_and(|row| matches!(list.line(row), Some(Line::Heading { .. })));
        set_if_changed(rows.active, if is_on_heading { kept } else { row.or(kept) });
    });
    let options = Options {
        row: Arc::new(move |row| list.row(row)),
        is_selected: Callback::new(move |row| list.line(row).is_some_and(|line| list.is_chosen(line))),
        choose: Callback::new(move |(row, _)| list.enter(row, true)),
    };
    let note = move || match session.findings.read().as_deref() {
        None => Some(("clock", "Checking the flow…")),
        Some([]) => Some(("circle-check", "No problems. The flow is checked again with every change.")),
        Some(_) => groups.read().is_empty().then_some(("search", "No problem matches the filter.")),
    };
    view! {
        <div class="problems-list" on:keydown=move |event| list.pressed(&event)>
            {move || note().map(|(symbol, text)| view! { <p class="problems-note">{icon(symbol)}{text}</p> })}
            {rows.view("Problems", options)}
        </div>
    }
    .into_any()
}

impl List {
    fn line(self, row: usize) -> Option<Line> {
        self.lines.read().get(row).copied()
    }

    fn finding(self, index: usize) -> Option<Finding> {
        self.frame.session.findings.read().as_ref()?.get(index).cloned()
    }

    fn is_chosen(self, line: Line) -> bool {
        matches!(line, Line::Finding { index, .. } if Some(index) == self.chosen.get())
    }

    fn unfold(self, group: usize, is_open: bool) {
        let id = self.groups.read().get(group).map(|group| group.id.clone());
        self.frame.problems.unfolded.write().extend(id.map(|id| (id, is_open)));
    }

    fn show_chosen(self) -> Option<()> {
        let chosen = self.chosen.get()?;
        let (place, group) = self.groups.with(|groups| {
            let members = groups.iter().enumerate().flat_map(|(group, it)| it.members.iter().map(move |m| (group, m)));
            members.enumerate().find_map(|(place, (group, member))| (*member == chosen).then_some((place, group)))
        })?;
        self.frame.problems.last_place.set_value(place);
        self.unfold(group, true);
        let row = self.lines.read().iter().position(|line| self.is_chosen(*line));
        self.rows.active.set(row);
        Some(())
    }

    fn enter(self, row: usize, folds: bool) {
        self.rows.active.set(Some(row));
        match self.line(row) {
            Some(Line::Heading { group, is_open }) if folds => self.unfold(group, !is_open),
            Some(Line::Finding { index, .. }) => self.finding(index).into_iter().for_each(|it| choose(self.frame, it)),
            _ => {}
        }
    }

    fn pressed(self, event: &KeyboardEvent) {
        if let Some(row) = self.rows.step(event, &|_| true) {
            return self.enter(row, false);
        }
        let Some((row, line)) = self.rows.active.get().and_then(|row| Some((row, self.line(row)?))) else { return };
        match (event.key().as_str(), line) {
            ("Enter" | " ", Line::Heading { .. }) => self.enter(row, true),
            ("Enter", Line::Finding { .. }) => {
                self.enter(row, true);
                focus_chosen();
            }
            (key @ ("ArrowLeft" | "ArrowRight"), Line::Heading { group, .. }) => {
                self.unfold(group, key == "ArrowRight")
            }
            ("ArrowLeft", Line::Finding { group, .. }) => {
                let heading = Line::Heading { group, is_open: true };
                self.rows.active.set(self.lines.read().iter().position(|line| *line == heading));
            }
            // Here these would seem to dismiss the problem, and would delete its node.
            ("Delete" | "Backspace", _) => {}
            _ => return,
        }
        event.prevent_default();
    }

    fn row(self, row: usize) -> AnyView {
        let line = Memo::new(move |_| self.line(row));
        let finding = Memo::new(move |_| match line.get()? {
            Line::Finding { index, .. } => self.finding(index),
            Line::Heading { .. } => None,
        });
        let content = move || match line.get()? {
            Line::Heading { group, is_open } => self
                .groups
                .read()
                .get(group)
                .map(|group| heading(group, is_open, group.members.first().and_then(|first| self.finding(*first)))),
            Line::Finding { .. } => {
                let grouping = self.frame.problems.filter.read().grouping;
                let summary = summary(self.frame.session, &finding.get()?);
                Some(view! { <div class="problem" class:by-rule=grouping == Grouping::Rule>{summary}</div> }.into_any())
            }
        };
        content.into_any()
    }
}

/// While it is folded, its `first` finding stands for the rest.
fn heading(group: &Group, is_open: bool, first: Option<Finding>) -> AnyView {
    let title = match group.id {
        GroupId::Rule(..) => prose(&group.title),
        GroupId::Place(_) => group.title.clone().into_any(),
    };
    view! {
        <div class="problem-group" class:open=is_open>
            <span role="img" aria-label=if is_open { "Unfolded" } else { "Folded" }>{icon("chevron-right")}</span>
            {severity_icon(group.gravest)}
            <span class="truncate" dir="auto">{title}</span>
            <span class="badge">{group.members.len()}</span>
            {first.filter(|_| !is_open).map(|first| view! { <span class="problem-message">{prose(&first.message)}</span> })}
        </div>
    }
    .into_any()
}

fn summary(session: Session, finding: &Finding) -> AnyView {
    let Finding { severity, message, position, flow, node, advice, .. } = finding;
    let has_several = untrack(|| session.with_document(|document| document.view().flows().len() > 1));
    let owners = flow.iter().filter(|_| has_several).chain(node);
    let owner = owners.map(|owner| owner.id.as_str()).filter(|id| !id.is_empty()).collect::<Vec<_>>().join(" / ");
    let has_fix = !advice.fixes.is_empty();
    view! {
        {severity_icon(*severity)}
        <span class="problem-message" title=words::capitalised(message)>{prose(message)}</span>
        {has_fix.then(|| view! { <span class="problem-fix" role="img" aria-label="Has a fix" title="Has a fix">{icon("wrench")}</span> })}
        <span class="problem-owner truncate" dir="auto">{owner}</span>
        <span class="problem-place" title="Line and column in the exported file">
            {format!("{}:{}", position.line, position.column)}
        </span>
    }
    .into_any()
}

/// A button that goes to the finding, for lists outside the panel.
pub fn row(session: Session, finding: Finding) -> AnyView {
    let (frame, summary) = (Frame::current(), summary(session, &finding));
    view! { <button type="button" class="problem" on:click=move |_| choose(frame, finding.clone())>{summary}</button> }
        .into_any()
}

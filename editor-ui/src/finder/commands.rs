//! What the command box can do. A new command is one more row of `COMMANDS`.

use super::{SEARCH_TAB, flow_label};
use crate::canvas::ALIGNMENTS;
use crate::comments::{self, Comments};
use crate::inspector::focus_soon;
use crate::preview::{self, Preview};
use crate::problems::{self, Step};
use crate::session::{Command, Selection};
use crate::ui::keys::CTRL;
use crate::ui::theme::{self, THEMES};
use crate::workspace::{CANVAS, Frame, Picture, Sheet, Side, VIEWS, offered_tabs};
use crate::{clipboard, flows, generate, history, testing};
use flow_core::catalog::NodeKind;
use flow_core::preview::Act;
use leptos::prelude::*;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Row {
    label: &'static str,
    icon: &'static str,
    keys: &'static [&'static str],
    /// Whether it is offered.
    applies: fn(Frame) -> bool,
    /// If so, a read-only page does not offer it.
    edits: bool,
    /// If so, it is not offered on files in place.
    needs_team: bool,
    run: fn(Frame),
}

const fn row(label: &'static str, icon: &'static str, run: fn(Frame)) -> Row {
    Row { label, icon, keys: &[], applies: |_| true, edits: false, needs_team: false, run }
}

const fn edit(label: &'static str, icon: &'static str, run: fn(Frame)) -> Row {
    Row { edits: true, ..row(label, icon, run) }
}

impl Row {
    const fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    const fn of_team(self) -> Self {
        Self { needs_team: true, ..self }
    }

    const fn when(self, applies: fn(Frame) -> bool) -> Self {
        Self { applies, ..self }
    }
}

const COMMANDS: &[Row] = &[
    row("Search and replace", "text-search", |frame| frame.enter_tab(SEARCH_TAB)).keys(&[CTRL, "F"]),
    edit("Undo", "undo-2", |frame| frame.session.undo()).keys(&[CTRL, "Z"]).when(|frame| frame.session.can_undo()),
    edit("Redo", "redo-2", |frame| frame.session.redo())
        .keys(&[CTRL, "Shift", "Z"])
        .when(|frame| frame.session.can_redo()),
    edit("Edit the selection", "pencil", Frame::enter_inspector).when(has_selection),
    edit("Delete the selection", "trash-2", |frame| frame.session.delete_selection())
        .keys(&["Delete"])
        .when(has_selection),
    row("Copy the selection", "copy", |frame| clipboard::copy(frame.session))
        .keys(&[CTRL, "C"])
        .when(|frame| selected_nodes(frame) > 0),
    edit("Paste nodes", "clipboard-paste", |frame| {
        frame.show_view(CANVAS);
        clipboard::paste(frame.session);
    })
    .keys(&[CTRL, "V"]),
    edit("Duplicate the selection", "copy", |frame| clipboard::duplicate(frame.session))
        .keys(&[CTRL, "D"])
        .when(|frame| selected_nodes(frame) > 0),
    edit("Extract into a sub-flow", "workflow", |frame| flows::extract(frame.session))
        .when(|frame| selected_nodes(frame) > 0 && flows::can_extract(frame.session)),
    edit("Edit the flow's settings", "settings", |frame| {
        frame.session.select(Selection::Nothing);
        frame.enter_inspector();
    }),
    edit(generate::CHANGE_LABEL, generate::ICON, |frame| frame.sheet.set(Some(Sheet::AskForChange))),
    edit("Tidy the flow", "wand-sparkles", |frame| on_canvas(frame, Command::Tidy)),
    edit("Tidy the selection", "wand-sparkles", |frame| on_canvas(frame, Command::TidySelection))
        .when(|frame| selected_nodes(frame) > 1),
    row("Show what leads to and from the node", "route", |frame| on_canvas(frame, Command::ShowPaths))
        .keys(&["P"])
        .when(|frame| selected_nodes(frame) == 1),
    edit("Add a note", "sticky-note", |frame| on_canvas(frame, Command::AddNote(None))).keys(&["N"]),
    row("Add a comment", comments::ADD_ICON, |_| Comments::current().into_iter().for_each(Comments::begin))
        .keys(&["C"])
        .when(|_| Comments::current().is_some_and(Comments::may_write)),
    row("Panel: Comments", "message-circle", |frame| {
        frame.show_side(comments::TAB);
        focus_soon(".comments button".into());
    })
    .of_team(),
    row("Select every node", "layers", |frame| on_canvas(frame, Command::SelectAll)).keys(&[CTRL, "A"]),
    row("Fit the flow", "maximize", |frame| on_canvas(frame, Command::Fit)).keys(&["Shift", "1"]),
    row("Zoom in", "plus", |frame| on_canvas(frame, Command::ZoomIn)).keys(&["+"]),
    row("Zoom out", "minus", |frame| on_canvas(frame, Command::ZoomOut)).keys(&["−"]),
    row("Zoom to 100%", "search", |frame| on_canvas(frame, Command::ActualSize)).keys(&["0"]),
    row("Preview the flow", preview::ICON, |_| preview::with(Preview::open)),
    row(preview::FROM_HERE, preview::ICON, |frame| {
        frame.session.selection.get_untracked().nodes().iter().for_each(|node| preview::start_at(*node));
    })
    .when(|frame| selected_nodes(frame) == 1),
    row("Preview with variables", preview::ICON, |_| preview::with(|it| it.show_sheet(preview::Sheet::Setup))),
    row("Restart the preview", "rotate-ccw", |_| preview::with(|it| it.show_with(Act::Again(None))))
        .when(|_| preview::is_under_way()),
    row("Step back in the preview", "step-back", |_| preview::with(|it| it.show_with(Act::Back(None))))
        .when(|_| preview::is_under_way()),
    edit("Save the preview as a test", "flask-conical", |_| preview::with(|it| it.act(Act::Record)))
        .when(|_| preview::is_under_way()),
    row("Mock the outside calls", "plug", |_| preview::with(|it| it.show_sheet(preview::Sheet::Mocks))),
    edit(crate::reimport::COMMAND, "upload", |frame| frame.sheet.set(Some(Sheet::ImportOver))).of_team(),
    row("Request a review, or publish", "git-pull-request", |frame| frame.sheet.set(Some(Sheet::Propose)))
        .of_team()
        .when(|frame| !frame.session.is_read_only()),
    row("Show the reviews", "git-pull-request", |frame| frame.sheet.set(Some(Sheet::Reviews))).of_team(),
    row("Export", "download", |frame| frame.sheet.set(Some(Sheet::Export))),
    row("Export a Mermaid diagram", "download", |frame| frame.sheet.set(Some(Sheet::ExportAs(Picture::Mermaid)))),
    row("Export an SVG picture", "download", |frame| frame.sheet.set(Some(Sheet::ExportAs(Picture::Svg)))),
    row("Export a PNG picture", "download", |frame| frame.sheet.set(Some(Sheet::ExportAs(Picture::Png)))),
    row("Show the history", "history", history::enter).of_team(),
    row("Name this version", "tag", |frame| frame.sheet.set(Some(Sheet::NameVersion)))
        .of_team()
        .when(|frame| !frame.session.is_read_only()),
    row("Compare with the published version", "git-compare", history::compare_with_published).of_team(),
    row("Show what is published", "globe", |frame| crate::go_to(&crate::published::address_of(frame.session)))
        .of_team(),
    row("Show or hide the problems", "triangle-alert", |frame| {
        frame.shows_problems.update(|shows| *shows = !*shows);
        focus_soon(".problems button".into());
    }),
    row("Next problem", "chevron-down", |frame| problems::step(frame, Step::Next)).keys(&["F8"]).when(has_findings),
    row("Previous problem", "chevron-up", |frame| problems::step(frame, Step::Previous))
        .keys(&["Shift", "F8"])
        .when(has_findings),
    edit("Fix all that is safe to fix", "wrench", |frame| leptos::task::spawn_local(frame.session.fix_all()))
        .when(has_findings),
    edit("Generate tests for the uncovered edges", "sparkles", |frame| {
        frame.show_tab(testing::TAB);
        frame.tests.generate();
    }),
    row("Show or hide the tests' coverage", testing::ICON, |frame| frame.tests.toggle_coverage(frame))
        .when(|frame| frame.tests.has_results()),
    edit(testing::ACCEPT_ALL, "check-check", |frame| frame.tests.accept_all()).when(|frame| frame.tests.several_fail()),
    row(testing::COMPARE, "split", |frame| frame.tests.compare(frame))
        .when(|frame| frame.tests.has_results() && testing::has_choice(frame.session)),
    edit("Import tests…", "upload", testing::choose_file),
    row("Download the tests", "download", |frame| frame.tests.download())
        .when(|frame| testing::has_suite(frame.session)),
    row("Show or hide the left panel", "panel-left", |frame| frame.panels.toggle(Side::Left)),
    row("Show or hide the inspector", "panel-right", |frame| frame.panels.toggle(Side::Right)),
    row("Keyboard shortcuts", "keyboard", |frame| frame.sheet.set(Some(Sheet::Shortcuts))),
];

fn has_selection(frame: Frame) -> bool {
    frame.session.selection.get() != Selection::Nothing
}

fn has_findings(frame: Frame) -> bool {
    frame.session.findings.read().as_ref().is_some_and(|findings| !findings.is_empty())
}

fn selected_nodes(frame: Frame) -> usize {
    frame.session.selection.read().nodes().len()
}

fn on_canvas(frame: Frame, command: Command) {
    frame.show_view(CANVAS);
    frame.session.command(command);
}

#[derive(Clone, Copy)]
pub enum Look {
    Icon(&'static str),
    Kind(&'static NodeKind),
}

#[derive(Clone)]
pub struct Offer {
    pub label: String,
    pub look: Look,
    pub keys: &'static [&'static str],
    pub run: Arc<dyn Fn() + Send + Sync>,
}

/// Every command that can be run now: those above, and one for each kind of node, view, tab, flow and theme.
pub fn offers(frame: Frame) -> Vec<Offer> {
    let session = frame.session;
    let (mut offers, may_edit) = (Vec::new(), !session.is_read_only());
    let mut offer = |label, look, keys, run: Arc<dyn Fn() + Send + Sync>| offers.push(Offer { label, look, keys, run });
    for &kind in session.peek(|_, flow| flow.shape.palette()).filter(|_| may_edit).unwrap_or_default() {
        let add = move || {
            session.command(Command::Add(kind));
            frame.enter_inspector();
        };
        offer(format!("Add {}", kind.label), Look::Kind(kind), &[][..], Arc::new(add));
    }
    for (icon, label, how, _) in
        ALIGNMENTS.into_iter().filter(|(.., fewest)| may_edit && selected_nodes(frame) >= *fewest)
    {
        offer(label.into(), Look::Icon(icon), &[], Arc::new(move || on_canvas(frame, Command::Align(how))));
    }
    let is_allowed = |row: &&Row| (may_edit || !row.edits) && !(row.needs_team && crate::local::is_on());
    for row in COMMANDS.iter().filter(is_allowed).filter(|row| (row.applies)(frame)) {
        offer(row.label.into(), Look::Icon(row.icon), row.keys, Arc::new(move || (row.run)(frame)));
    }
    for view in VIEWS.iter().filter(|view| view.id != frame.view.get()) {
        offer(format!("View: {}", view.label), Look::Icon(view.icon), &[], Arc::new(move || frame.show_view(view.id)));
    }
    for tab in offered_tabs(frame).into_iter().filter(|tab| tab.id != SEARCH_TAB) {
        offer(format!("Panel: {}", tab.label), Look::Icon(tab.icon), &[], Arc::new(move || frame.enter_tab(tab.id)));
    }
    session.with_document(|document| {
        for flow in document.view().flows().iter().filter(|flow| flow.key != session.flow.get()) {
            let (label, key) = (format!("Go to flow: {}", flow_label(flow)), flow.key);
            offer(label, Look::Icon("workflow"), &[], Arc::new(move || session.show_flow(key)));
        }
    });
    for (choice, label, icon) in THEMES {
        offer(format!("Theme: {label}"), Look::Icon(icon), &[], Arc::new(move || theme::choose(choice)));
    }
    offers
}

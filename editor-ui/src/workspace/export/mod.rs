//! Downloading or copying the file, as it is, converted or drawn. Only the published version needs the server.

mod edition;
mod picture;
mod raster;
mod suite;

pub use picture::Picture;

use super::Frame;
use super::problems::{self, severity_icon};
use crate::conversion;
use crate::session::{Holding, Session};
use crate::ui::{Dialog, button, copy_text, download, icon, prose, segment, toast, toast_error, words};
use crate::worker::{ExportFailure, Exported};
use flow_core::check::{Finding, Severity};
use flow_core::convert::{File, Format};
use flow_core::syntax::Syntax;
use leptos::prelude::*;
use leptos::task::spawn_local;

const MOST_LISTED: usize = 50;
/// Few enough to leave the file in view.
const ERRORS_ABOVE_FILE: usize = 4;
const PREVIEW_LINES: usize = 200;
const PREVIEW_LINE_BYTES: usize = 240;

/// A format to convert to, or none for the file itself.
type Target = Option<(&'static Format, Option<Syntax>)>;

/// What is exported in place of the flow's file.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Tests,
    Picture(Picture),
}

#[component]
pub fn ExportDialog(#[prop(optional)] picture: Option<Picture>, on_close: Callback<()>) -> impl IntoView {
    // While an extra is chosen, `target` is not shown.
    let extra = RwSignal::new(picture.map(Extra::Picture));
    let target = RwSignal::<Target>::new(None);
    let body = move |chosen| panes(chosen, target, extra, on_close);
    let content = move || match crate::local::is_on() {
        true => body(Session::current()),
        false => edition::chooser(Session::current(), body),
    };
    view! { <Dialog title="Export" wide=true on_close=on_close>{content()}</Dialog> }
}

fn panes(
    session: Session,
    target: RwSignal<Target>,
    extra: RwSignal<Option<Extra>>,
    on_close: Callback<()>,
) -> AnyView {
    let outcome = RwSignal::new(None::<Result<Exported, ExportFailure>>);
    let last_asked = StoredValue::new(None);
    Effect::new(move || {
        session.paced_version();
        let asked = (target.get(), session.own_edits());
        // Through other people's edits the file stays until it is replaced, so that it can be clicked.
        if last_asked.write_value().replace(asked) != Some(asked) {
            outcome.set(None);
        }
        if extra.get().is_some() {
            return;
        }
        spawn_local(async move {
            let (to, syntax) = asked.0.map(|(format, syntax)| (format.id, syntax)).unzip();
            let answer = session.export(to, syntax.flatten()).await;
            if target.try_get_untracked() == Some(asked.0) && session.own_edits() == asked.1 {
                outcome.try_set(Some(answer));
            }
        });
    });

    let format = Memo::new(move |_| target.get().map(|(format, _)| format));
    let choice = move |to: Option<&'static Format>| {
        let own = ("This file", "As it came in, with only your changes in it.");
        let (label, help) = to.map_or(own, |format| (format.label, format.help));
        let choose = move || {
            target.set(to.map(|format| (format, format.syntaxes.first().copied())));
            extra.set(None);
        };
        option(to.map(|format| format.id), label, help, move || extra.get().is_none() && format.get() == to, choose)
    };
    let drawn = move |this: Picture| {
        let (id, label, help) = this.about();
        let this = Some(Extra::Picture(this));
        option(Some(id), label, help, move || extra.get() == this, move || extra.set(this))
    };
    let is_tests = move || extra.get() == Some(Extra::Tests);
    let tests = (crate::testing::has_suite(session) || is_tests()).then(|| {
        let help = "The tests and mocks, to keep beside the file.";
        option(Some("tests"), "Tests", help, is_tests, move || extra.set(Some(Extra::Tests)))
    });
    let (dialect, targets) = untrack(|| session.with_document(|document| (document.dialect(), document.targets())));
    let (own, others): (Vec<_>, Vec<_>) = targets.into_iter().partition(|format| dialect.formats().contains(format));
    let group = move |heading: String, formats: Vec<&'static Format>| {
        let choices = formats.iter().map(|format| choice(Some(format))).collect_view();
        (!formats.is_empty()).then(|| view! { <h3>{heading}</h3>{choices} })
    };
    // The canvas can show the report only for the state that is on it.
    let frame = use_context::<Frame>().filter(|it| it.session.holding == session.holding);
    let review = move || {
        let (frame, target) = frame.filter(|_| session.holding != Holding::Comparison).zip(target.get_untracked())?;
        Some(button("button primary", Some("arrow-right-left"), "Review and convert", move || {
            on_close.run(());
            conversion::open(frame, target);
        }))
    };
    let result = move || match outcome.get() {
        None => waiting(),
        Some(Ok(exported)) => {
            let summary = exported.account.as_ref().map(|account| conversion::summary(account, review().into_any()));
            (summary, ready(session, exported, on_close)).into_any()
        }
        Some(Err(failure)) => export_failure(session, failure, on_close),
    };
    let syntax = move || format.get().filter(|format| format.syntaxes.len() > 1).map(|format| syntaxes(format, target));
    let pane = move || match extra.get() {
        Some(Extra::Tests) => untrack(|| suite::pane(session)),
        Some(Extra::Picture(picture)) => untrack(|| picture::pane(session, picture)),
        None => (syntax, result).into_any(),
    };
    view! {
        <div class="export">
            <nav class="export-formats" aria-label="Format">
                {choice(None)}
                {tests}
                {group(format!("Convert within {}", dialect.label()), own)}
                {group("Convert to another format".into(), others)}
                <h3>"Draw as"</h3>
                {Picture::ALL.map(drawn)}
            </nav>
            <div class="export-result">{pane}</div>
        </div>
    }
    .into_any()
}

fn option(
    id: Option<&'static str>,
    label: &'static str,
    help: &'static str,
    is_chosen: impl Fn() -> bool + Send + 'static,
    choose: impl Fn() + 'static,
) -> AnyView {
    view! {
        <button type="button" data-format=id aria-pressed=move || is_chosen().to_string() on:click=move |_| choose()>
            {label}
            <small>{help}</small>
        </button>
    }
    .into_any()
}

/// `on_leave` is called when a fault is chosen, to be shown on the canvas.
pub fn export_failure(session: Session, why: ExportFailure, on_leave: Callback<()>) -> AnyView {
    match why {
        ExportFailure::Faults(faults) => {
            let heading = "These must be mended before the flow can be converted. “This file” still exports.";
            fault_list(session, heading.into(), &errors_among(&faults), MOST_LISTED, on_leave)
        }
        ExportFailure::Failed(why) => failure(&why),
    }
}

fn waiting() -> AnyView {
    view! { <p class="export-wait" role="status">"Preparing the file…"</p> }.into_any()
}

fn failure(why: &str) -> AnyView {
    view! { <div class="callout error" role="alert"><p>{severity_icon(Severity::Error)}<span>{prose(why)}</span></p></div> }
        .into_any()
}

fn warnings(notes: &[String]) -> AnyView {
    let note = |note: &String| view! { <p>{severity_icon(Severity::Warning)}<span>{prose(note)}</span></p> };
    (!notes.is_empty())
        .then(|| {
            view! {
                <div class="callout warning" tabindex="0">
                    {notes.iter().take(MOST_LISTED).map(note).collect_view()}
                    {remainder(notes.len(), MOST_LISTED)}
                </div>
            }
        })
        .into_any()
}

fn syntaxes(format: &'static Format, target: RwSignal<Target>) -> impl IntoView {
    let choice = move |&syntax| {
        let label = match syntax {
            Syntax::Json => "JSON",
            Syntax::Yaml => "YAML",
            Syntax::TypeScript => "TypeScript",
        };
        let this = Some((format, Some(syntax)));
        segment(label, move || target.get() == this, move || target.set(this))
    };
    view! { <div class="segments" role="group" aria-label="Syntax">{format.syntaxes.iter().map(choice).collect_view()}</div> }
}

fn ready(session: Session, Exported { files, notes, .. }: Exported, on_close: Callback<()>) -> AnyView {
    let errors = move || {
        let errors = errors_among(session.findings.read().as_deref().unwrap_or_default());
        let heading =
            format!("The flow has {}. You can export it, but it may not run.", words::count(errors.len(), "error"));
        (!errors.is_empty()).then(|| fault_list(session, heading, &errors, ERRORS_ABOVE_FILE, on_close))
    };
    let notes = warnings(&notes);
    let is_alone = files.len() == 1;
    view! { {errors} {notes} {files.into_iter().map(|one| file(one, is_alone)).collect_view()} }.into_any()
}

fn errors_among(findings: &[Finding]) -> Vec<Finding> {
    findings.iter().filter(|found| found.severity == Severity::Error).cloned().collect()
}

fn fault_list(session: Session, heading: String, faults: &[Finding], listed: usize, on_close: Callback<()>) -> AnyView {
    let row =
        |fault: &Finding| view! { <li on:click=move |_| on_close.run(())>{problems::row(session, fault.clone())}</li> };
    view! {
        <div class="callout error" role="alert">
            <h3>{heading}</h3>
            <ul>{faults.iter().take(listed).map(row).collect_view()}</ul>
            {remainder(faults.len(), listed)}
        </div>
    }
    .into_any()
}

fn remainder(total: usize, listed: usize) -> impl IntoView {
    (total > listed).then(|| view! { <p class="remainder">{format!("And {} more", total - listed)}</p> })
}

fn file(file: File, has_preview: bool) -> AnyView {
    let File { name, text } = &file;
    let preview =
        has_preview.then(|| view! { <pre tabindex="0" aria-label="The start of the file">{start_of(text)}</pre> });
    let (name, lines) = (name.clone(), words::count(text.lines().count(), "line"));
    offer(name, lines, text_buttons(file), preview.into_any())
}

fn text_buttons(file: File) -> AnyView {
    let file = StoredValue::new(file);
    let copy = move || match file.with_value(|file| copy_text(&file.text)) {
        true => toast("Copied to the clipboard"),
        false => toast_error("The browser would not copy it. Download it instead."),
    };
    let save = move || file.with_value(|file| download(&file.name, &file.text));
    (button("button", Some("copy"), "Copy", copy), button("button primary", Some("download"), "Download", save))
        .into_any()
}

fn offer(name: String, detail: String, buttons: AnyView, preview: AnyView) -> AnyView {
    view! {
        <div class="export-file">
            <header>
                {icon("file-text")}
                <div><strong class="truncate" dir="auto" title=name.clone()>{name.clone()}</strong><small>{detail}</small></div>
                {buttons}
            </header>
            {preview}
        </div>
    }
    .into_any()
}

fn start_of(text: &str) -> String {
    let mut lines = text.lines();
    let mut start = String::new();
    for line in lines.by_ref().take(PREVIEW_LINES) {
        let (shown, rest) = line.split_at(line.floor_char_boundary(PREVIEW_LINE_BYTES));
        start.extend([shown, if rest.is_empty() { "\n" } else { "…\n" }]);
    }
    start.extend(lines.next().map(|_| "…"));
    start
}

use super::{CANVAS, Frame, Sheet, Side, hint};
use crate::generate;
use crate::problems::{Tally, severity_icon};
use crate::session::Command;
use crate::ui::{button, icon, icon_button};
use leptos::prelude::*;

#[component]
pub fn BottomBar() -> impl IntoView {
    let frame = Frame::current();
    let Frame { session, panels, shows_problems, view, .. } = frame;
    let tally = Memo::new(move |_| session.findings.read().as_deref().map(Tally::of));
    let counts = move || match tally.get().map(Tally::parts) {
        None => "Checking…".into_any(),
        Some(parts) if parts.is_empty() => {
            view! { <span class="all-clear">{icon("circle-check")} "No problems"</span> }.into_any()
        }
        Some(parts) => {
            let part = |(severity, text)| view! { <span>{severity_icon(severity)} {text}</span> };
            parts.into_iter().map(part).collect_view().into_any()
        }
    };
    let percent = Memo::new(move |_| (session.zoom.get() * 100.0).round() as u32);
    let ask = move || frame.sheet.set(Some(Sheet::AskForChange));
    let run = move |command| move || session.command(command);
    let labelled = move |symbol, label: &'static str, help: &'static str, command: Command| {
        view! {
            <button type="button" class="button ghost small" class:edits=command.edits() title=help on:click=move |_| session.command(command)>
                {icon(symbol)} {label}
            </button>
        }
    };
    view! {
        <footer class="bottom-bar">
            {panels.toggle_button(Side::Left)}
            <span class="divider" />
            <button
                type="button"
                class="button ghost small problem-counts"
                title="Show or hide the problems"
                aria-expanded=move || shows_problems.get().to_string()
                on:click=move |_| shows_problems.update(|shows| *shows = !*shows)
            >
                {counts}
            </button>
            {crate::testing::tally(frame)}
            {button("button ghost small edits", Some(generate::ICON), generate::CHANGE_LABEL, ask)}
            <span class="spacer" />
            <div class="canvas-tools" hidden=move || view.get() != CANVAS>
                {hint::first_run_hint()}
                <span class="spacer" />
                {icon_button("minus", "Zoom out", run(Command::ZoomOut))}
                <button
                    type="button"
                    class="button ghost small zoom-level"
                    title="Zoom to 100%"
                    on:click=move |_| session.command(Command::ActualSize)
                >
                    {move || format!("{}%", percent.get())}
                </button>
                {icon_button("plus", "Zoom in", run(Command::ZoomIn))}
                <span class="divider" />
                {labelled("maximize", "Fit", "Bring the whole flow into view", Command::Fit)}
                {labelled("wand-sparkles", "Tidy", "Lay the whole flow out afresh", Command::Tidy)}
                <span class="divider" />
            </div>
            {panels.toggle_button(Side::Right)}
        </footer>
    }
}

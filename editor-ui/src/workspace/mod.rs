//! The frame around the canvas: bars, palette, export and the state of saving.

mod banner;
mod bottom_bar;
mod conflict;
mod export;
mod frame;
mod hint;
mod import_over;
mod palette;
mod panels;
mod sheets;
mod shortcuts;
mod tabs;
mod top_bar;
mod views;

pub use export::{Picture, export_failure};
pub use frame::{Frame, Sheet};
pub use panels::Side;
pub use sheets::sheet;
pub use tabs::{INSPECTOR, Pane, SIDES, offered_tabs, tabbed};
pub use top_bar::home_link;
pub use views::{CANVAS, SOURCE, VIEWS};

use crate::session::{OpenError, Session};
use crate::ui::{Notice, button, prose, signed_out_notice};
use crate::{finder, later, problems};
use flow_core::team::VersionNumber;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// The pages that show a canvas.
pub fn page(path: &[&str]) -> AnyView {
    match path {
        ["flows", id] => view! { <Workspace id=(*id).to_owned() version=None /> }.into_any(),
        ["flows", id, "versions", number] => {
            view! { <Workspace id=(*id).to_owned() version=Some(number.parse().unwrap_or_default()) /> }.into_any()
        }
        ["flows", id, "compare"] => {
            let id = id.to_string();
            later::pane(move |parts| parts.compare_page(&id))
        }
        ["flows", id, "reviews", number] => {
            let (id, number) = (id.to_string(), number.to_string());
            later::pane(move |parts| parts.review_page(&id, &number))
        }
        _ => ().into_any(),
    }
}

#[component]
fn Workspace(id: String, version: Option<VersionNumber>) -> impl IntoView {
    let opened = RwSignal::new(None);
    spawn_local(async move {
        opened.set(Some(match version {
            Some(number) => Session::open_version(&id, number).await,
            None => Session::open(&id).await,
        }));
    });
    move || match opened.get() {
        None => view! { <p class="opening" role="status">"Opening the flow…"</p> }.into_any(),
        Some(Ok(session)) => view! { <Editor session=session /> }.into_any(),
        Some(Err(error)) => view! {
            <header class="top-bar">{top_bar::home_link()}</header>
            <main>{failure(error)}</main>
        }
        .into_any(),
    }
}

#[component]
fn Editor(session: Session) -> impl IntoView {
    provide_context(session);
    crate::team::Team::provide(session.you);
    crate::source::Draft::provide(session);
    Effect::new(move || document().set_title(&format!("{} · Turnwise", session.summary.read().name)));
    let frame = Frame::new(session);
    provide_context(frame);
    if !crate::local::is_on() {
        crate::comments::mount(session, move || frame.show_side(crate::comments::TAB));
    }
    crate::preview::mount(session, None, move || frame.show_side(crate::preview::SIDE));
    crate::clipboard::listen(session);
    frame.show_asked();
    let panels = frame.panels;
    let while_open = move |side, build: fn(Frame) -> AnyView| {
        let is_open = Memo::new(move |_| panels.is_open(side));
        move || is_open.get().then(|| untrack(|| (build(frame), panels.handle(side))))
    };
    view! {
        <div class="workspace" style:grid-template-columns=move || panels.columns()>
            <top_bar::TopBar />
            {while_open(Side::Left, tabs::left_panel)}
            {views::stage(frame)}
            {while_open(Side::Right, tabs::right_panel)}
            {problems::mount(frame)}
            <bottom_bar::BottomBar />
            {finder::mount(frame)}
            {crate::flows::dialog(session)}
            {move || session.conflict.get().map(|conflict| conflict::dialog(session, conflict))}
        </div>
    }
}

pub fn failure(error: OpenError) -> AnyView {
    let (symbol, title, explanation, may_pass) = match error {
        OpenError::Api(error) if error.is_signed_out() => return signed_out_notice().into_any(),
        OpenError::NoSuchVersion => {
            let explanation = "Its link may be incomplete, or its flow may have been deleted for ever.";
            ("file-x", "There is no version at this address", explanation.into(), false)
        }
        OpenError::Api(error) if error.status() == Some(404) => {
            let explanation = "It may have been deleted for ever, or its link may be incomplete.";
            ("file-x", "There is no flow at this address", explanation.into(), false)
        }
        OpenError::Api(error) => ("cloud-off", "The flow could not be loaded", error.to_string(), true),
        OpenError::Unreadable(why) => ("circle-alert", "The flow could not be read", why, true),
    };
    let reload = || drop(window().location().reload());
    view! {
        <Notice symbol=symbol title=title>
            <p>{prose(&explanation)}</p>
            <div class="notice-actions">
                <a class="button" href="/">"Back to your flows"</a>
                {may_pass.then(|| button("button primary", None, "Try again", reload))}
            </div>
        </Notice>
    }
    .into_any()
}

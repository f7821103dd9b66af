//! The History tab.

use super::dialogs::{name_dialog, restore_dialog};
use super::lines::{Line, lines};
use super::{entry, viewed};
use crate::api::{self, ApiError};
use crate::session::{Selection, Session, set_if_changed};
use crate::team::Team;
use crate::ui::{button, calendar, icon_button};
use crate::workspace::{Frame, INSPECTOR, Sheet};
use flow_core::sync::{FlowSummary, Topic};
use flow_core::team::{Version, VersionNumber, VersionPage};
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone)]
pub(super) enum Prompt {
    Name(Version),
    Restore(Version),
}

/// What the lines of the panel share.
#[derive(Clone, Copy)]
pub(super) struct Panel {
    pub session: Session,
    pub team: Team,
    pub published: Memo<VersionNumber>,
    pub unfolded: RwSignal<Vec<VersionNumber>>,
    /// The version for which another is being chosen to compare it with.
    pub comparing: RwSignal<Option<VersionNumber>>,
    pub prompt: RwSignal<Option<Prompt>>,
}

type Listed = RwSignal<Option<Result<VersionPage, ApiError>>>;

pub fn panel() -> AnyView {
    let frame = Frame::current();
    let session = frame.session;
    let summary = session.follow::<FlowSummary>(Topic::Reviews, String::new);
    let published = Memo::new(move |_| match &*summary.read() {
        Some(Ok(summary)) => summary.published,
        _ => session.summary.read().published,
    });
    let (unfolded, comparing, prompt) = Default::default();
    let panel = Panel { session, team: Team::current(), published, unfolded, comparing, prompt };
    // Whoever picks a node wants to see it, unless picking it has opened another tab.
    let show_selection = move |selection: &Selection, _: Option<&Selection>, _| {
        if *selection != Selection::Nothing && frame.side.get_untracked() == super::SIDE {
            set_if_changed(frame.side, INSPECTOR);
        }
    };
    Effect::watch(move || session.selection.get(), show_selection, false);

    let older_pages = RwSignal::new(0_u32);
    let listed = listed(session, older_pages);
    let each = move || {
        let marked = [published.get(), viewed(session).unwrap_or_default()];
        let listed = listed.read();
        let versions = listed.iter().flatten().next().map_or(&[][..], |page| &page.versions);
        lines(versions, &marked, &unfolded.read(), &calendar::day)
    };
    let foot = move || match &*listed.read() {
        None => view! { <span class="spinner" role="status" aria-label="Loading the history" /> }.into_any(),
        Some(Err(error)) => {
            let again = button("button small", None, "Try again", move || session.refresh(Topic::Versions));
            view! { <p role="alert">"The history could not be loaded. "{error.to_string()}</p>{again} }.into_any()
        }
        Some(Ok(page)) if page.next_before.is_some() => {
            button("button small", None, "Show older versions", move || *older_pages.write() += 1)
        }
        Some(Ok(_)) => {
            view! { <p>"A version is kept at each import, review and pause in work. None is ever deleted."</p> }
                .into_any()
        }
    };
    let name = move || frame.sheet.set(Some(Sheet::NameVersion));
    let may_name = move || !session.is_read_only();
    let close = Callback::new(move |()| prompt.set(None));
    view! {
        <section class="history" aria-label="History">
            <header>
                <h2 tabindex="-1">"Versions"</h2>
                {move || may_name().then(|| button("button small", Some("tag"), "Name this version", name))}
            </header>
            {move || comparing.get().map(|number| choosing(panel, number))}
            <div class="history-list">
                {entry::draft(panel)}
                <For each=each key=Line::key children=move |line| entry::line(panel, line) />
                <footer>{foot}</footer>
            </div>
        </section>
        {move || prompt.get().map(|prompt| match prompt {
            Prompt::Name(version) => name_dialog(session, Some(version), close),
            Prompt::Restore(version) => restore_dialog(session, version, close),
        })}
    }
    .into_any()
}

/// The newest page and the older ones as one. All are read afresh after a change, since a new version shifts them.
fn listed(session: Session, older_pages: RwSignal<u32>) -> Listed {
    let newest = session.follow::<VersionPage>(Topic::Versions, || "/versions".into());
    let (listed, turns): (Listed, _) = (RwSignal::new(None), StoredValue::new(0_u32));
    Effect::new(move || {
        let (Some(mut joined), wanted) = (newest.get(), older_pages.get()) else { return };
        turns.update_value(|turn| *turn += 1);
        let turn = turns.get_value();
        spawn_local(async move {
            for _ in 0..wanted {
                let Ok(VersionPage { versions, next_before: Some(before) }) = &mut joined else { break };
                let older = api::get::<VersionPage>(&session.api_path(&format!("/versions?before={before}"))).await;
                let newer = std::mem::take(versions);
                joined = older.map(|older| VersionPage { versions: [newer, older.versions].concat(), ..older });
            }
            if turns.try_get_value() == Some(turn) {
                listed.set(Some(joined));
            }
        });
    });
    listed
}

fn choosing(panel: Panel, number: VersionNumber) -> AnyView {
    view! {
        <div class="history-choosing" role="status">
            <p>{format!("Choose what to compare version {number} with.")}</p>
            {icon_button("x", "Stop choosing", move || panel.comparing.set(None))}
        </div>
    }
    .into_any()
}

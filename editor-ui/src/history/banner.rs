//! Says that what is on the stage is a version, not the draft.

use super::dialogs::restore_dialog;
use super::lines::title;
use super::{comparison, may_change, page, viewed};
use crate::session::Session;
use crate::team::Team;
use crate::ui::{button, calendar, icon};
use flow_core::sync::Topic;
use flow_core::team::Version;
use leptos::prelude::*;

pub fn banner(session: Session) -> Option<AnyView> {
    let (number, team) = (viewed(session)?, Team::current());
    let fetched = session.follow::<Version>(Topic::Versions, move || format!("/versions/{number}"));
    let version = Memo::new(move |_| fetched.get()?.ok());
    let restoring = RwSignal::new(None);
    let (restore, close) =
        (move || restoring.set(version.get_untracked()), Callback::new(move |()| restoring.set(None)));
    let heading = move || {
        let title = version.with(|version| version.as_ref().map(|version| format!(" · {}", title(version))));
        format!("Version {number}{}", title.unwrap_or_default())
    };
    let facts = move || {
        let made = version.get().map(|Version { made_by, made_at, .. }| {
            format!(" · {} · {}", team.name(&made_by), calendar::day_and_time(made_at))
        });
        let state = if session.summary.read().published == number { "Published, read-only" } else { "Read-only" };
        format!("{state}{}", made.unwrap_or_default())
    };
    let may_restore = move || may_change(session) && version.read().is_some();
    let banner = view! {
        <section class="version-banner" aria-label="The version being viewed">
            {icon("history")}
            <p>
                <strong class="truncate" title=heading>{heading}</strong>
                <small class="truncate">{facts}</small>
            </p>
            <a class="button small" href=comparison(session, number, None) title="Compare it with the draft">
                {icon("git-compare")}"Compare"
            </a>
            {move || may_restore().then(|| button("button small", Some("rotate-ccw"), "Restore", restore))}
            <a class="button small primary" href=page(session, None)>"Back to the draft"</a>
        </section>
        {move || restoring.get().map(|version| restore_dialog(session, version, close))}
    };
    Some(banner.into_any())
}

//! The dialog that shows what the draft would change, and then requests a review, updates one, or publishes.

use super::checks::checks;
use super::labels::address;
use super::past::past_reviews;
use super::preview::preview;
use super::submit::{Submission, alert, message_box};
use crate::api::{self, Method};
use crate::go_to;
use crate::session::Session;
use crate::team::Team;
use crate::testing::{self, Subject};
use crate::ui::{Dialog, button};
use flow_core::sync::Topic;
use flow_core::team::{Outlook, Person, PersonId, Proposal, Review, can_review};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value, json};

#[derive(Clone, PartialEq)]
enum Aim {
    Publish,
    Request,
    Update(Review),
}

impl Aim {
    fn label(&self) -> &'static str {
        match self {
            Self::Publish => "Publish",
            Self::Request => "Request review",
            Self::Update(_) => "Update the request",
        }
    }
}

#[derive(Clone, Copy)]
struct Form {
    session: Session,
    team: Team,
    /// None while it is being fetched.
    proposal: RwSignal<Option<Result<Proposal, String>>>,
    message: RwSignal<String>,
    reviewers: RwSignal<Vec<PersonId>>,
    submission: Submission,
    /// Once a request has been refused, a colleague may be typing, and might never pause for the next.
    has_tried: StoredValue<bool>,
}

pub fn request_dialog(session: Session, close: Callback<()>) -> AnyView {
    let outlook = RwSignal::new(None);
    spawn_local(async move { outlook.set(Some(api::get::<Outlook>(&session.api_path("/outlook")).await)) });
    session.refresh(Topic::Reviews);
    Team::current().reload();
    let shown = move |outlook: Result<Outlook, api::ApiError>| match outlook {
        Ok(outlook) => untrack(|| dialog(session, outlook, close)),
        Err(error) => {
            let why = error.to_string();
            view! { <Dialog title="The changes could not be loaded" on_close=close>{alert(&why)}</Dialog> }.into_any()
        }
    };
    (move || outlook.get().map(shown)).into_any()
}

fn dialog(session: Session, outlook: Outlook, close: Callback<()>) -> AnyView {
    let (aim, message, reviewers) = match outlook.open.map(|status| status.review) {
        Some(review) => (Aim::Update(review.clone()), review.message, review.reviewers),
        None => (if outlook.is_alone { Aim::Publish } else { Aim::Request }, String::new(), Vec::new()),
    };
    let form = Form {
        session,
        team: Team::current(),
        proposal: RwSignal::new(None),
        message: RwSignal::new(message),
        reviewers: RwSignal::new(reviewers),
        submission: Submission::new(session),
        has_tried: StoredValue::new(false),
    };
    // After a refusal too, since the usual cause is that the draft has moved on.
    Effect::new(move |done: Option<()>| {
        if form.submission.refusal.read().is_some() || done.is_none() {
            form.load();
        }
    });
    let (label, is_direct) = (aim.label(), aim == Aim::Publish);
    let consequence = match aim {
        Aim::Publish => "Agents that fetch the published file will get these changes.",
        Aim::Request => "Reviewers see the changes listed here. Later edits stay out until you update the request.",
        Aim::Update(_) => {
            "The request will hold the draft as it is now. If that has changed, it must be approved again."
        }
    };
    let is_blocked = Memo::new(move |_| match &*form.proposal.read() {
        Some(Ok(proposal)) => !proposal.differs || (is_direct && !proposal.gate.obstacles.is_empty()),
        _ => true,
    });
    let submit = Callback::new(move |()| {
        if !is_blocked.get_untracked() {
            form.submit(&aim);
        }
    });
    let changes = move || match &*form.proposal.read() {
        None => view! { <p class="review-loading" role="status"><span class="spinner" />"Comparing…"</p> }.into_any(),
        Some(Err(why)) => alert(why),
        Some(Ok(proposal)) if proposal.differs => untrack(|| {
            let tests = testing::summary(session, Subject::Draft(proposal.revision), proposal.against);
            (preview(&session.summary.read().id, proposal), checks(&proposal.gate), tests).into_any()
        }),
        Some(Ok(_)) => preview_of_nothing(),
    };
    let hint = "What has changed, and why?";
    view! {
        <Dialog title=label on_close=close wide=true>
            <p>{consequence}</p>
            {(!is_direct).then(|| (message_box("Message", hint, form.message, submit), reviewer_choices(form)))}
            {changes}
            {form.submission.alert()}
            {outlook.has_reviews.then(|| folded_past_reviews(session))}
            <div class="dialog-actions review-dialog-actions">
                {button("button", None, "Cancel", move || close.run(()))}
                <button type="button" class="button primary" disabled=is_blocked on:click=move |_| submit.run(())>{label}</button>
            </div>
        </Dialog>
    }
    .into_any()
}

fn preview_of_nothing() -> AnyView {
    view! { <p class="review-loading">"The draft is the same as the published version, so there is nothing to publish."</p> }
        .into_any()
}

fn folded_past_reviews(session: Session) -> AnyView {
    view! { <details class="review-fold"><summary>"Past reviews"</summary>{past_reviews(session)}</details> }.into_any()
}

impl Form {
    fn load(self) {
        let session = self.session;
        spawn_local(async move {
            let proposal = match session.saved().await {
                Ok(()) => api::get(&session.api_path("/proposal")).await.map_err(|error| error.to_string()),
                Err(unsaved) => Err(unsaved.to_string()),
            };
            self.proposal.set(Some(proposal));
        });
    }

    fn submit(self, aim: &Aim) {
        let Some(Ok(Proposal { revision, against, .. })) = self.proposal.get_untracked() else { return };
        let flow_id = self.session.summary.with_untracked(|flow| flow.id.clone());
        // One who was asked before may have left since.
        let people = untrack(|| self.team.people());
        let mut reviewers = self.reviewers.get_untracked();
        reviewers.retain(|id| people.iter().any(|person| person.id == *id && can_review(person)));
        let request = json!({
            "revision": revision,
            "without_later_edits": std::mem::replace(&mut *self.has_tried.write_value(), true),
            "message": self.message.get_untracked(),
            "reviewers": reviewers,
        });
        let show_review = move |status: Value| {
            status["review"]["number"].as_u64().into_iter().for_each(|number| go_to(&address(&flow_id, number as u32)));
        };
        match aim {
            Aim::Request => self.submission.send(Method::POST, "/reviews", request, Box::new(show_review)),
            Aim::Update(Review { number, .. }) => {
                self.submission.send(Method::PATCH, &format!("/reviews/{number}"), request, Box::new(show_review));
            }
            Aim::Publish => self.submission.publish("/publish", json!({ "revision": revision, "against": against })),
        }
    }
}

fn reviewer_choices(form: Form) -> AnyView {
    let team = form.team;
    let choice = move |person: Person| {
        let id = StoredValue::new(person.id.clone());
        let is_chosen = move || form.reviewers.read().contains(&id.read_value());
        let toggle = move |event| {
            form.reviewers.write().retain(|chosen| *chosen != *id.read_value());
            form.reviewers.write().extend(event_target_checked(&event).then(|| id.get_value()));
        };
        view! {
            <label class="reviewer-choice">
                <input type="checkbox" prop:checked=is_chosen on:change=toggle />
                <span aria-hidden="true">{team.avatar(&person.id)}</span>
                <bdi>{person.name}</bdi>
            </label>
        }
    };
    let others = Memo::new(move |_| {
        let you = team.you.read().id.clone();
        team.people().into_iter().filter(|person| can_review(person) && person.id != you).collect::<Vec<_>>()
    });
    view! {
        <fieldset class="review-field" hidden=move || others.read().is_empty()>
            <legend>"Reviewers " <small class="muted">"Choose nobody to ask everyone who can approve."</small></legend>
            <div class="reviewer-choices">{move || others.get().into_iter().map(choice).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}

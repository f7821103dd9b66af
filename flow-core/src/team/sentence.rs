//! Each deed in words, for the activity page and the webhook alike.

use super::{Activity, Deed, PersonId, Role};

/// A piece of a sentence. Whoever shows it must treat every piece as plain text.
#[derive(Clone, Debug, PartialEq)]
pub enum Phrase {
    Words(String),
    /// A name that someone typed, which may run in another direction.
    Given(String),
    Person(PersonId),
    /// `path` is that of a page of this server.
    Link {
        text: String,
        path: String,
    },
}

impl Activity {
    /// Who did what, without a full stop.
    pub fn sentence(&self) -> Vec<Phrase> {
        let flow = || self.link(self.flow.as_ref().map_or("a flow", |flow| &flow.name), "");
        let version = |number: &u32| self.link(&format!("version {number}"), &format!("/versions/{number}"));
        let review = |number: &u32| self.link(&format!("review {number}"), &format!("/reviews/{number}"));
        let thread = |text, id: &String| self.link(text, &format!("?thread={id}"));
        let person = |id: &PersonId| Phrase::Person(id.clone());
        let given = |name: &String| Phrase::Given(name.clone());
        let (wording, slots) = match &self.deed {
            Deed::Invited { role } => ("made an invitation for {}", vec![a_role(*role)]),
            Deed::Joined { role } => ("joined the team as {}", vec![a_role(*role)]),
            Deed::ChangedRole { person: id, role } => ("made {} {}", vec![person(id), a_role(*role)]),
            Deed::Removed { person: id } => ("removed {} from the team", vec![person(id)]),
            Deed::MadeResetLink { person: id } => ("made a link for {} to choose a new password", vec![person(id)]),
            Deed::UsedResetLink { made_by: Some(id) } => ("chose a new password with a link from {}", vec![person(id)]),
            Deed::UsedResetLink { made_by: None } => ("chose a new password with a link from the command line", vec![]),
            Deed::ChangedPassword => ("chose a new password", vec![]),
            Deed::SignedInThrough { provider } => ("signed in through {}", vec![given(provider)]),
            Deed::JoinedThrough { provider, role } => {
                ("joined the team through {} as {}", vec![given(provider), a_role(*role)])
            }
            Deed::LinkedProvider { provider } => ("linked their account to {}", vec![given(provider)]),
            Deed::LinkedByResetLink { provider, made_by } => {
                let maker = made_by.as_ref().map_or_else(|| Phrase::Words("the command line".into()), person);
                ("linked their account to {} with a reset link from {}", vec![given(provider), maker])
            }
            Deed::UnlinkedProvider { provider } => ("unlinked their account from {}", vec![given(provider)]),
            Deed::ChangedName { from } => ("changed their name from “{}”", vec![given(from)]),
            Deed::RevokedInvitation { role } => ("revoked an invitation for {}", vec![a_role(*role)]),
            Deed::MadeToken { name } => ("made the API token “{}”", vec![given(name)]),
            Deed::RevokedToken { name } => ("revoked the API token “{}”", vec![given(name)]),
            Deed::SetApprovals { count } => {
                ("set the number of approvals that a change needs to {}", vec![Phrase::Words(count.to_string())])
            }
            Deed::CreatedFlow => ("added {}", vec![flow()]),
            Deed::RenamedFlow { from } => ("renamed “{}” to {}", vec![given(from), flow()]),
            Deed::BinnedFlow => ("moved {} to the bin", vec![flow()]),
            Deed::UnbinnedFlow => ("took {} out of the bin", vec![flow()]),
            Deed::DestroyedFlow => ("deleted {} for ever", vec![flow()]),
            Deed::Edited { version: number } => ("edited {}, up to {}", vec![flow(), version(number)]),
            Deed::ImportedOver { version: number } => ("imported a file over {} as {}", vec![flow(), version(number)]),
            Deed::NamedVersion { version: number, name } => {
                ("named {} of {} “{}”", vec![version(number), flow(), given(name)])
            }
            Deed::RestoredVersion { version: number } => ("restored {} of {}", vec![version(number), flow()]),
            Deed::Commented { thread: id, place, is_reply, .. } => {
                let what = if *is_reply { "a reply" } else { "a comment" };
                ("left {} on “{}” in {}", vec![thread(what, id), given(place), flow()])
            }
            Deed::ResolvedThread { thread: id, place } => {
                ("resolved {} on “{}” in {}", vec![thread("a thread", id), given(place), flow()])
            }
            Deed::ReopenedThread { thread: id, place } => {
                ("reopened {} on “{}” in {}", vec![thread("a thread", id), given(place), flow()])
            }
            Deed::RequestedReview { review: number, reviewers, .. } => {
                let mut sentence = self.filled("requested {} of {}", vec![review(number), flow()]);
                for (place, id) in reviewers.iter().enumerate() {
                    let joint = match place {
                        0 => " from ",
                        last if last + 1 == reviewers.len() => " and ",
                        _ => ", ",
                    };
                    sentence.extend([Phrase::Words(joint.into()), person(id)]);
                }
                return sentence;
            }
            Deed::UpdatedReview { review: number, version: to } => {
                ("updated {} of {} to {}", vec![review(number), flow(), version(to)])
            }
            Deed::Approved { review: number, .. } => ("approved {} of {}", vec![review(number), flow()]),
            Deed::RequestedChanges { review: number, .. } => {
                ("asked for changes in {} of {}", vec![review(number), flow()])
            }
            Deed::WithdrewReview { review: number } => ("withdrew {} of {}", vec![review(number), flow()]),
            Deed::Published { review: None, version: number } => ("published {} of {}", vec![version(number), flow()]),
            Deed::Published { review: Some(after), version: number } => {
                ("published {} of {} after {}", vec![version(number), flow(), review(after)])
            }
            Deed::RolledBack { from, to } => ("rolled {} back from {} to {}", vec![flow(), version(from), version(to)]),
            Deed::Deployed { version: number, to, is_complete } => {
                let wording = if *is_complete {
                    "deployed {} of {} to {}"
                } else {
                    "began to deploy {} of {} to {}, which failed"
                };
                (wording, vec![version(number), flow(), given(to)])
            }
            Deed::MadeFetchToken { name } => ("made the fetch token “{}” for {}", vec![given(name), flow()]),
            Deed::RevokedFetchToken { name } => ("revoked the fetch token “{}” of {}", vec![given(name), flow()]),
            Deed::MadeRunToken { name } => ("made the run token “{}” for {}", vec![given(name), flow()]),
            Deed::RevokedRunToken { name } => ("revoked the run token “{}” of {}", vec![given(name), flow()]),
        };
        self.filled(wording, slots)
    }

    /// The doer, then `wording` with one of `slots` in place of each `{}`.
    fn filled(&self, wording: &str, slots: Vec<Phrase>) -> Vec<Phrase> {
        let (mut sentence, mut slots) = (vec![Phrase::Person(self.by.clone())], slots.into_iter());
        for words in format!(" {wording}").split("{}") {
            sentence.extend((!words.is_empty()).then(|| Phrase::Words(words.into())));
            sentence.extend(slots.next());
        }
        sentence
    }

    /// To the flow's page followed by `rest`, while there is one.
    fn link(&self, text: &str, rest: &str) -> Phrase {
        match self.flow.as_ref().filter(|_| !self.is_flow_gone) {
            Some(flow) => Phrase::Link { text: text.into(), path: format!("/flows/{}{rest}", flow.id) },
            None => Phrase::Given(text.into()),
        }
    }
}

impl Deed {
    /// What the doer wrote with it, if anything.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::RequestedReview { message, .. }
            | Self::Commented { excerpt: message, .. }
            | Self::Approved { message, .. }
            | Self::RequestedChanges { message, .. } => Some(message.trim()).filter(|message| !message.is_empty()),
            _ => None,
        }
    }

    /// Whom it concerns, if only they, the doer and the admins may know of it.
    pub fn private_to<'d>(&'d self, doer: &'d PersonId) -> Option<&'d PersonId> {
        match self {
            Self::MadeResetLink { person } => Some(person),
            Self::UsedResetLink { .. }
            | Self::ChangedPassword
            | Self::SignedInThrough { .. }
            | Self::LinkedProvider { .. }
            | Self::LinkedByResetLink { .. }
            | Self::UnlinkedProvider { .. }
            | Self::RevokedInvitation { .. }
            | Self::Invited { .. }
            | Self::MadeToken { .. }
            | Self::RevokedToken { .. }
            | Self::MadeFetchToken { .. }
            | Self::RevokedFetchToken { .. }
            | Self::MadeRunToken { .. }
            | Self::RevokedRunToken { .. } => Some(doer),
            _ => None,
        }
    }
}

fn a_role(role: Role) -> Phrase {
    let article = if matches!(role, Role::Editor | Role::Admin) { "an" } else { "a" };
    Phrase::Words(format!("{article} {}", role.name()))
}

//! What becomes of someone who is back from the provider.

use super::profile::Profile;
use super::provider::Proof;
use super::{Attempt, Intent, LIFETIME, SingleSignOn, rules};
use crate::App;
use crate::accounts::SignInName;
use crate::http::error::ApiError;
use crate::http::extract::SignedIn;
use crate::store::{Identity, Newcomer, Standing, StoreError, Token, TokenKind, Welcome};
use flow_core::team::{Deed, PersonId, Rebuff};
use serde::Deserialize;
use utoipa::IntoParams;

/// What the provider sends the browser back with.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Answer {
    #[serde(default)]
    pub state: String,
    code: Option<String>,
    iss: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

pub struct Halt(pub Rebuff);

impl From<Rebuff> for Halt {
    fn from(rebuff: Rebuff) -> Self {
        Self(rebuff)
    }
}

/// It has logged its own cause.
impl From<ApiError> for Halt {
    fn from(_: ApiError) -> Self {
        Self(Rebuff::ServerFault)
    }
}

impl From<StoreError> for Halt {
    fn from(error: StoreError) -> Self {
        ApiError::from(error).into()
    }
}

/// Does what the attempt was for. Returns the new session, unless they only linked.
pub async fn conclude(
    app: &App,
    sso: &SingleSignOn,
    attempt: &Attempt,
    answer: &Answer,
    callback: &str,
    signed_in: Option<SignedIn>,
) -> Result<Option<Token>, Halt> {
    // It is remembered for longer than it lasts, in case the servers' clocks differ.
    if attempt.has_expired() || !app.throttle.is_first_use(&attempt.state(), LIFETIME * 2).await? {
        return Err(Rebuff::Stale.into());
    }
    let proof = sso.provider.redeem(attempt, callback, code_in(sso, answer)?).await?;
    let identity = Identity { issuer: &sso.settings.issuer, subject: &proof.subject };
    let visit = Visit { app, sso, proof: &proof, identity };
    let person = match &attempt.intent {
        Intent::SignIn { .. } => visit.sign_in().await?,
        Intent::Join { secret } => visit.accept(Token { kind: TokenKind::Invitation, secret: secret.clone() }).await?,
        Intent::Reset { secret } => visit.reset(Token { kind: TokenKind::Reset, secret: secret.clone() }).await?,
        Intent::Link { session } => {
            let asker = signed_in.filter(|asker| asker.token.id() == *session).ok_or(Rebuff::Stale)?;
            visit.link(&asker).await?;
            return Ok(None);
        }
    };
    let session = app.store.issue_token(&person, TokenKind::Session, Some(sso.settings.session_lifetime)).await?;
    // Unlinking ends the sessions that exist. One made just before this one existed is caught here.
    if !app.store.is_linked(identity, &person).await? {
        app.store.spend_token(&session).await?;
        return Err(Rebuff::NotLinked.into());
    }
    Ok(Some(session))
}

fn code_in<'a>(sso: &SingleSignOn, answer: &'a Answer) -> Result<&'a str, Rebuff> {
    if answer.iss.as_ref().is_some_and(|issuer| *issuer != sso.settings.issuer) {
        return Err(sso.provider.logged(Rebuff::Untrusted, "another issuer answered"));
    }
    match (answer.error.as_deref(), &answer.code) {
        (None, Some(code)) => Ok(code),
        (Some("access_denied"), _) => Err(Rebuff::Denied),
        (error, _) => {
            let is_passing = matches!(error, Some("server_error" | "temporarily_unavailable"));
            let about = answer.error_description.as_deref().unwrap_or_default();
            let rebuff = if is_passing { Rebuff::ProviderDown } else { Rebuff::Misconfigured };
            Err(sso.provider.logged(rebuff, &format!("it answered {} {about}", error.unwrap_or("without a code"))))
        }
    }
}

struct Visit<'a> {
    app: &'a App,
    sso: &'a SingleSignOn,
    proof: &'a Proof,
    identity: Identity<'a>,
}

impl Visit<'_> {
    async fn sign_in(&self) -> Result<PersonId, Halt> {
        match self.app.store.standing(self.identity).await? {
            Some(Standing::Linked(person)) => self.did(person, Deed::SignedInThrough { provider: self.label() }).await,
            Some(Standing::Unlinked) => Err(Rebuff::NotLinked.into()),
            Some(Standing::Removed) => Err(Rebuff::Removed.into()),
            None => self.join_by_rule().await,
        }
    }

    async fn join_by_rule(&self) -> Result<PersonId, Halt> {
        let (store, profile) = (&self.app.store, self.profile().await?);
        let role = rules::role_for(&self.sso.settings.join_rules, &profile)?;
        // An address can keep someone out, but never lets them into an account.
        let address = profile.email.as_ref().map_or(&profile.known_as, |email| &email.address);
        if store.account_named(address).await?.is_some() {
            return Err(Rebuff::NotLinked.into());
        }
        if store.has_departed(address).await? {
            return Err(Rebuff::Removed.into());
        }
        let person = store.join_as(self.identity, &newcomer(&profile), Welcome::Rule(role)).await??;
        self.did(person.id, Deed::JoinedThrough { provider: self.label(), role }).await
    }

    async fn accept(&self, invitation: Token) -> Result<PersonId, Halt> {
        let newcomer = newcomer(&self.profile().await?);
        let person = self.app.store.join_as(self.identity, &newcomer, Welcome::Invitation(&invitation)).await??;
        let id = self.did(person.id, Deed::Joined { role: person.role }).await?;
        self.did(id, Deed::LinkedProvider { provider: self.label() }).await
    }

    async fn reset(&self, link: Token) -> Result<PersonId, Halt> {
        let known_as = self.profile().await?.known_as;
        let (person, granted) = self.app.store.look_up(&link).await?.ok_or(Rebuff::SpentLink)?;
        self.app.store.relink(self.identity, &person.id, &known_as, &link).await??;
        self.app.live.access_changed();
        self.did(person.id, Deed::LinkedByResetLink { provider: self.label(), made_by: granted.made_by }).await
    }

    async fn link(&self, asker: &SignedIn) -> Result<PersonId, Halt> {
        let known_as = self.profile().await?.known_as;
        self.app.store.link(self.identity, &asker.person.id, &known_as, &asker.token).await??;
        self.did(asker.person.id.clone(), Deed::LinkedProvider { provider: self.label() }).await
    }

    async fn profile(&self) -> Result<Profile, Rebuff> {
        self.sso.provider.profile(self.proof).await
    }

    async fn did(&self, person: PersonId, deed: Deed) -> Result<PersonId, Halt> {
        self.app.record(&person, None, deed).await?;
        Ok(person)
    }

    fn label(&self) -> String {
        self.sso.settings.label.clone()
    }
}

fn newcomer(profile: &Profile) -> Newcomer {
    let verified = profile.email.as_ref().filter(|email| email.is_verified);
    Newcomer {
        name: profile.name.clone(),
        known_as: profile.known_as.clone(),
        sign_in_name: verified.and_then(|email| SignInName::new(&email.address).ok()),
    }
}

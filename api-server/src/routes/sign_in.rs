//! The ways in: the printed link, a password, an invitation and a reset link.

use crate::App;
use crate::accounts::{self, Client, SignInName, label};
use crate::http::body::JsonBody;
use crate::http::cookies::{Jar, SESSION_LIFETIME};
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use crate::store::{Declined, Entitlement, Granted, Store, StoreError, Token, TokenKind};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::http::{Method, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use flow_core::team::{Credentials, Deed, Joining, LinkPurpose, LinkSecret, PasswordReset, Person, PersonId};
use serde::Deserialize;
use std::time::Duration;
use utoipa::IntoParams;

const LINK_LIFETIME: Duration = Duration::from_hours(24);

/// Strangers can send these, so they are kept small.
pub(super) type Form<T> = JsonBody<T, { crate::limits::MAX_FORM_BYTES }>;

/// A new link that signs the owner in, once, at the server whose address is `url`.
pub async fn sign_in_link(store: &Store, url: &str) -> Result<String, StoreError> {
    Ok(format!(
        "{url}/api/sign-in?token={}",
        store.issue_token(&PersonId::owner(), TokenKind::Link, Some(LINK_LIFETIME)).await?.secret
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Link {
    #[serde(default)]
    token: String,
}

/// The one-time link that `turnwise serve` and `turnwise login-link` print.
#[utoipa::path(get, path = "/api/sign-in", params(Link), security(()), responses(
    (status = SEE_OTHER, description = "The session cookie is set"),
    (status = UNAUTHORIZED, description = "The link is used or expired", content_type = "text/html"),
))]
pub async fn sign_in(
    State(app): State<App>,
    method: Method,
    jar: Jar,
    signed_in: Result<SignedIn, ApiError>,
    Query(link): Query<Link>,
) -> ApiResult<Response> {
    let link = Token { kind: TokenKind::Link, secret: link.token };
    // A link checker's HEAD must not use the link up.
    let holder = app.store.holder(&link).await?;
    if let Some(person) = &holder
        && method == Method::GET
    {
        // In this order, so that a full disk cannot use the link up for nothing.
        let session = app.store.issue_token(&person.id, TokenKind::Session, Some(SESSION_LIFETIME)).await?;
        if app.store.spend_token(&link).await? {
            return Ok((jar.keep(&[session]).await?, Redirect::to("/")).into_response());
        }
        app.store.spend_token(&session).await?;
    }
    if signed_in.is_ok() || holder.is_some() {
        return Ok(Redirect::to("/").into_response());
    }
    let policy = [(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")];
    Ok((StatusCode::UNAUTHORIZED, policy, Html(include_str!("spent_link.html"))).into_response())
}

/// Signs in with a password.
#[utoipa::path(post, path = "/api/sign-in", request_body = Credentials, security(()),
    responses((status = OK, description = "The session cookie is set", body = Person)))]
pub async fn sign_in_by_password(
    State(app): State<App>,
    client: Client,
    jar: Jar,
    JsonBody(given): Form<Credentials>,
) -> ApiResult<Response> {
    app.require_passwords()?;
    let found = app.store.account_named(&given.sign_in_name).await?;
    let (person, hash) = found.map_or((None, None), |found| (Some(found.account.person), found.password_hash));
    match jar.token(TokenKind::Browser) {
        Some(browser) if app.store.holder(&browser).await?.is_some_and(|known| Some(known) == person) => {
            app.throttle.holder(&browser.id()).await?
        }
        _ => app.throttle.stranger(&client, &SignInName::key_of(&given.sign_in_name)).await?,
    }
    match (app.passwords.matches(&given.password, hash.clone()).await?, person, hash) {
        (true, Some(person), Some(hash)) => admit(&app, &jar, person, &hash).await,
        _ => Err(wrong_password()),
    }
}

/// What an invitation or a reset link is for. Asking does not use it up.
#[utoipa::path(post, path = "/api/sign-in/link", request_body = LinkSecret, security(()),
    responses((status = OK, description = "The link works", body = LinkPurpose)))]
pub async fn explain_link(State(app): State<App>, JsonBody(link): Form<LinkSecret>) -> ApiResult<Json<LinkPurpose>> {
    let invitation = Token { kind: TokenKind::Invitation, secret: link.secret };
    if let Some((inviter, Granted { role: Some(role), .. })) = app.store.look_up(&invitation).await? {
        return Ok(Json(LinkPurpose::Join { invited_by: inviter.name, role }));
    }
    let person = app.store.holder(&Token { kind: TokenKind::Reset, ..invitation }).await?.ok_or_else(spent_link)?;
    let account = app.store.account(&person.id).await?.ok_or_else(spent_link)?.account;
    Ok(Json(LinkPurpose::Reset { name: person.name, sign_in_name: account.sign_in_name }))
}

/// Uses an invitation to make an account, and signs in to it.
#[utoipa::path(post, path = "/api/sign-in/join", request_body = Joining, security(()),
    responses((status = OK, description = "The session cookie is set", body = Person)))]
pub async fn join(State(app): State<App>, jar: Jar, JsonBody(given): Form<Joining>) -> ApiResult<Response> {
    app.require_passwords()?;
    let invitation = Token { kind: TokenKind::Invitation, secret: given.secret };
    app.store.holder(&invitation).await?.ok_or_else(spent_link)?;
    let (name, sign_in_name) = (label(&given.name, "name")?, SignInName::new(&given.sign_in_name)?);
    app.throttle.holder(&invitation.id()).await?;
    let hash = app.passwords.hash(&given.password).await?;
    let person = app.store.join(&invitation, &name, &sign_in_name, &hash).await?.map_err(link_refusal)?;
    app.record(&person.id, None, Deed::Joined { role: person.role }).await?;
    admit(&app, &jar, person, &hash).await
}

/// Uses a reset link to set a password, and signs in. The account's other sign-ins, tokens and links end.
#[utoipa::path(post, path = "/api/sign-in/reset", request_body = PasswordReset, security(()),
    responses((status = OK, description = "The session cookie is set", body = Person)))]
pub async fn reset_password(
    State(app): State<App>,
    jar: Jar,
    JsonBody(given): Form<PasswordReset>,
) -> ApiResult<Response> {
    app.require_passwords()?;
    let link = Token { kind: TokenKind::Reset, secret: given.secret };
    let (person, Granted { made_by, .. }) = app.store.look_up(&link).await?.ok_or_else(spent_link)?;
    let account = app.store.account(&person.id).await?.ok_or_else(spent_link)?.account;
    let sign_in_name = accounts::first_sign_in_name(&account, given.sign_in_name.as_deref())?;
    app.throttle.holder(&link.id()).await?;
    let hash = app.passwords.hash(&given.password).await?;
    let entitlement = Entitlement::ResetLink(&link);
    app.store.set_password(&person.id, entitlement, &hash, sign_in_name.as_ref()).await?.map_err(link_refusal)?;
    app.live.access_changed();
    app.record(&person.id, None, Deed::UsedResetLink { made_by }).await?;
    admit(&app, &jar, person, &hash).await
}

/// Ends the session, or revokes the bearer token, that the request came with.
#[utoipa::path(post, path = "/api/sign-out", security(("token" = ["viewer"])),
    responses((status = NO_CONTENT, description = "Done")))]
pub async fn sign_out(State(app): State<App>, SignedIn { token, .. }: SignedIn, jar: Jar) -> ApiResult<Response> {
    app.store.spend_token(&token).await?;
    app.live.access_changed();
    Ok((StatusCode::NO_CONTENT, jar.forget_session()).into_response())
}

/// Starts a session for someone who has shown the password with that hash.
async fn admit(app: &App, jar: &Jar, person: Person, password_hash: &str) -> ApiResult<Response> {
    let session = app.store.issue_token(&person.id, TokenKind::Session, Some(SESSION_LIFETIME)).await?;
    // A change of password ends the sessions that exist. One made just before this one existed is caught here.
    if !app.store.has_password(&person.id, password_hash).await? {
        app.store.spend_token(&session).await?;
        return Err(wrong_password());
    }
    Ok((jar.keep(&[session, jar.mark_for(&person.id).await?]).await?, Json(person)).into_response())
}

fn wrong_password() -> ApiError {
    ApiError::NotAdmitted("wrong-password", "That sign-in name and password do not match an account.")
}

pub(super) fn spent_link() -> ApiError {
    ApiError::NotAdmitted("spent-link", "This link has been used, has expired or was taken back. Ask for a new one.")
}

fn link_refusal(declined: Declined) -> ApiError {
    match declined {
        Declined::NameTaken => accounts::name_taken(),
        Declined::Outdated => spent_link(),
    }
}

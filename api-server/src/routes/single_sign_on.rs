//! Signing in through the provider, and linking one's account to it.
//!
//! The page posts and then leaves for the address that it is given: a form could not, under our `form-action`. The way
//! back is a plain GET, which has no `Origin` and brings `SameSite=Lax` cookies.

use super::sign_in::{Form, spent_link};
use crate::App;
use crate::http::body::JsonBody;
use crate::http::cookies::Jar;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanAdminister, SignedIn};
use crate::sso::{self, Answer, Attempt, CALLBACK_PATH, Intent, SingleSignOn};
use crate::store::{Token, TokenKind};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use flow_core::team::{Deed, LinkedAccount, PersonId, ProviderLinking, ProviderSignIn, Rebuff, SecretLink, WaysIn};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_ways_in, start_single_sign_on))
        .routes(routes!(finish_single_sign_on))
        .routes(routes!(get_linked_account, link_account, unlink_account))
        .routes(routes!(list_linked_accounts))
}

fn configured(app: &App) -> ApiResult<&SingleSignOn> {
    app.sso.as_ref().ok_or(ApiError::NoSuch("sign-in provider"))
}

fn callback(app: &App, headers: &HeaderMap) -> String {
    app.site.url_for(headers) + CALLBACK_PATH
}

/// Whether there is a provider, and whether passwords work.
#[utoipa::path(get, path = "/api/sign-in/sso", security(()),
    responses((status = OK, description = "The ways in", body = WaysIn)))]
async fn get_ways_in(State(app): State<App>) -> Json<WaysIn> {
    Json(WaysIn {
        provider: app.sso.as_ref().map(|sso| sso.settings.label.clone()),
        has_passwords: app.has_passwords(),
    })
}

/// Begins to sign in through the provider, or to use an invitation or a reset link through it.
#[utoipa::path(post, path = "/api/sign-in/sso", request_body = ProviderSignIn, security(()),
    responses((status = OK, description = "Where to send the browser, which must keep the cookie", body = SecretLink)))]
async fn start_single_sign_on(
    State(app): State<App>,
    jar: Jar,
    headers: HeaderMap,
    JsonBody(given): Form<ProviderSignIn>,
) -> ApiResult<Response> {
    let intent = match given.secret {
        None => Intent::sign_in(given.next.as_deref()),
        Some(secret) if works(&app, TokenKind::Invitation, &secret).await? => Intent::Join { secret },
        Some(secret) if works(&app, TokenKind::Reset, &secret).await? => Intent::Reset { secret },
        Some(_) => return Err(spent_link()),
    };
    set_off(&app, &jar, &headers, intent, given.asks_again).await
}

async fn works(app: &App, kind: TokenKind, secret: &str) -> ApiResult<bool> {
    Ok(app.store.holder(&Token { kind, secret: secret.into() }).await?.is_some())
}

async fn set_off(app: &App, jar: &Jar, headers: &HeaderMap, intent: Intent, asks_again: bool) -> ApiResult<Response> {
    let sso = configured(app)?;
    let attempt = Attempt::begin(&app.store, intent).await?;
    let url = sso.provider.entrance(&attempt, &callback(app, headers), asks_again).await;
    let url = url.map_err(|rebuff| ApiError::ProviderDown(rebuff.words(&sso.settings.label)))?;
    Ok((jar.carry(&attempt.state(), &attempt.cookie, sso::LIFETIME), Json(SecretLink { url })).into_response())
}

/// Where the provider sends the browser back to.
#[utoipa::path(get, path = "/api/sign-in/sso/callback", params(Answer), security(()), responses(
    (status = SEE_OTHER, description = "To the page that was asked for, or to one that says what went wrong"),
))]
async fn finish_single_sign_on(
    State(app): State<App>,
    jar: Jar,
    headers: HeaderMap,
    signed_in: Result<SignedIn, ApiError>,
    Query(answer): Query<Answer>,
) -> ApiResult<Response> {
    let sso = configured(&app)?;
    let resumed = match jar.carried(&answer.state) {
        Some(cookie) => Attempt::resume(&app.store, cookie, &answer.state).await,
        None => Ok(None),
    };
    let attempt = match resumed {
        Ok(Some(attempt)) => attempt,
        Ok(None) => return Ok(back(&Intent::sign_in(None), Rebuff::Stale).into_response()),
        Err(_) => return Ok(back(&Intent::sign_in(None), Rebuff::ServerFault).into_response()),
    };
    let spent = jar.carry(&attempt.state(), "", std::time::Duration::ZERO);
    // Each attempt costs a write and a request to the provider.
    if matches!(signed_in, Err(ApiError::RateLimited(_))) {
        return Ok((spent, back(&attempt.intent, Rebuff::Busy)).into_response());
    }
    let outcome = sso::conclude(&app, sso, &attempt, &answer, &callback(&app, &headers), signed_in.ok()).await;
    let onward = match &attempt.intent {
        Intent::SignIn { next } => next.as_str(),
        Intent::Join { .. } | Intent::Reset { .. } => "/",
        Intent::Link { .. } => "/account",
    };
    Ok(match outcome {
        Ok(session) => (spent, jar.keep(session.as_slice()).await?, Redirect::to(onward)).into_response(),
        Err(halt) => (spent, back(&attempt.intent, halt.0)).into_response(),
    })
}

/// To the page that they set off from, which has the words and the button to try again.
fn back(intent: &Intent, rebuff: Rebuff) -> Redirect {
    let query = format!("?refused={}", rebuff.code());
    Redirect::to(&match intent {
        Intent::SignIn { next } if next == "/" => format!("/sign-in{query}"),
        Intent::SignIn { next } => format!("/sign-in{query}&next={}", utf8_percent_encode(next, NON_ALPHANUMERIC)),
        Intent::Join { secret } => format!("/join{query}#{secret}"),
        Intent::Reset { secret } => format!("/reset{query}#{secret}"),
        Intent::Link { .. } => format!("/account{query}"),
    })
}

async fn linked(app: &App) -> ApiResult<Vec<LinkedAccount>> {
    let Some(sso) = &app.sso else { return Ok(Vec::new()) };
    Ok(app.store.linked_accounts(&sso.settings.issuer).await?)
}

/// Everyone who can sign in through the provider.
#[utoipa::path(get, path = "/api/accounts/sso", security(("token" = ["admin"])),
    responses((status = OK, description = "The linked accounts", body = [LinkedAccount])))]
async fn list_linked_accounts(State(app): State<App>, _: CanAdminister) -> ApiResult<Json<Vec<LinkedAccount>>> {
    linked(&app).await.map(Json)
}

/// One's own account at the provider.
#[utoipa::path(get, path = "/api/account/sso",
    responses((status = OK, description = "Null if none is linked", body = Option<LinkedAccount>)))]
async fn get_linked_account(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
) -> ApiResult<Json<Option<LinkedAccount>>> {
    Ok(Json(linked(&app).await?.into_iter().find(|account| account.person == person.id)))
}

/// The hash of their password, if they have one that works.
async fn working_password(app: &App, id: &PersonId) -> ApiResult<Option<String>> {
    Ok(app.store.account(id).await?.and_then(|account| account.password_hash).filter(|_| app.has_passwords()))
}

/// Begins to link one's account to the provider. It takes a browser's session, not an API token.
#[utoipa::path(post, path = "/api/account/sso", request_body = ProviderLinking, security(("token" = ["viewer"])),
    responses((status = OK, description = "Where to send the browser, which must keep the cookie", body = SecretLink)))]
async fn link_account(
    State(app): State<App>,
    SignedIn { person, token }: SignedIn,
    jar: Jar,
    headers: HeaderMap,
    JsonBody(given): Form<ProviderLinking>,
) -> ApiResult<Response> {
    if token.kind != TokenKind::Session {
        return Err(ApiError::Forbidden("needs-browser", "Link your account on the Account page.".into()));
    }
    if linked(&app).await?.iter().any(|account| account.person == person.id) {
        return Err(ApiError::NotNow("already-linked", "Your account is linked already. Unlink it first.".into()));
    }
    // Otherwise whoever found an open browser could give themselves a lasting way in.
    if let Some(hash) = working_password(&app, &person.id).await? {
        app.throttle.holder(&person.id.0).await?;
        if !app.passwords.matches(&given.password.unwrap_or_default(), Some(hash)).await? {
            return Err(ApiError::Forbidden("wrong-password", "That is not the password that you have now.".into()));
        }
    }
    set_off(&app, &jar, &headers, Intent::Link { session: token.id() }, given.asks_again).await
}

/// Unlinks one's account from the provider, and ends one's other sessions.
#[utoipa::path(delete, path = "/api/account/sso", security(("token" = ["viewer"])),
    responses((status = NO_CONTENT, description = "Done")))]
async fn unlink_account(State(app): State<App>, SignedIn { person, token }: SignedIn) -> ApiResult<StatusCode> {
    let provider = configured(&app)?.settings.label.clone();
    // The owner always has the command line.
    if person.id != PersonId::owner() && working_password(&app, &person.id).await?.is_none() {
        let why = "This is your only way to sign in, so it cannot be unlinked.";
        return Err(ApiError::NotNow("only-way-in", why.into()));
    }
    if app.store.unlink(&person.id, &token).await? {
        app.live.access_changed();
        app.record(&person.id, None, Deed::UnlinkedProvider { provider }).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use crate::store::{Store, StoreError, Token, TokenKind};
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, SET_COOKIE};
use axum::http::{Method, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use flow_core::team::PersonId;
use serde::Deserialize;
use std::time::Duration;
use utoipa::IntoParams;

const LINK_LIFETIME: Duration = Duration::from_hours(24);
const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);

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
    signed_in: Result<SignedIn, ApiError>,
    Query(link): Query<Link>,
) -> ApiResult<Response> {
    let link = Token { kind: TokenKind::Link, secret: link.token };
    // A link checker's HEAD must not use the link up.
    let holder = app.store.holder(&link).await?;
    if let Some(person) = &holder
        && method == Method::GET
        && app.store.spend_token(&link).await?
    {
        let session = app.store.issue_token(&person.id, TokenKind::Session, Some(SESSION_LIFETIME)).await?;
        let cookie = session_cookie(&app, &session.secret, SESSION_LIFETIME);
        return Ok(([(SET_COOKIE, cookie)], Redirect::to("/")).into_response());
    }
    if signed_in.is_ok() || holder.is_some() {
        return Ok(Redirect::to("/").into_response());
    }
    let policy = [(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")];
    Ok((StatusCode::UNAUTHORIZED, policy, Html(include_str!("spent_link.html"))).into_response())
}

/// Ends the session, or revokes the bearer token, that the request came with.
#[utoipa::path(post, path = "/api/sign-out", responses((status = NO_CONTENT, description = "Done")))]
pub async fn sign_out(State(app): State<App>, SignedIn { token, .. }: SignedIn) -> ApiResult<impl IntoResponse> {
    app.store.spend_token(&token).await?;
    app.live.access_changed();
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, session_cookie(&app, "", Duration::ZERO))]))
}

fn session_cookie(app: &App, secret: &str, lifetime: Duration) -> String {
    let cookie = Cookie::build((app.cookie_name.as_str(), secret)).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.secure(app.site.is_https()).max_age(cookie::time::Duration::seconds(lifetime.as_secs() as i64)).to_string()
}

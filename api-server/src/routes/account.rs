//! One's own names, password and API tokens.

use super::people::RowId;
use crate::App;
use crate::accounts::{self, SignInName, label};
use crate::http::body::JsonBody;
use crate::http::cookies::Jar;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use crate::store::{Declined, Entitlement, StoredAccount};
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use flow_core::team::{Account, AccountNames, ApiToken, Deed, IssuedApiToken, NewApiToken, PasswordChange, Person};

async fn account_of(app: &App, person: &Person) -> ApiResult<StoredAccount> {
    app.store.account(&person.id).await?.ok_or(ApiError::SignedOut)
}

fn refusal(declined: Declined) -> ApiError {
    match declined {
        Declined::NameTaken => accounts::name_taken(),
        Declined::Outdated => ApiError::NotNow("account-changed", "Your account has just changed. Try again.".into()),
    }
}

/// The account that is signed in.
#[utoipa::path(get, path = "/api/account", responses((status = OK, description = "The account", body = Account)))]
pub async fn get_account(State(app): State<App>, SignedIn { person, .. }: SignedIn) -> ApiResult<Json<Account>> {
    Ok(Json(account_of(&app, &person).await?.account))
}

/// Changes one's name or sign-in name.
#[utoipa::path(patch, path = "/api/account", request_body = AccountNames, security(("token" = ["viewer"])),
    responses((status = OK, description = "The account", body = Account)))]
pub async fn rename_account(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
    JsonBody(given): JsonBody<AccountNames>,
) -> ApiResult<Json<Account>> {
    let name = label(given.name.as_deref().unwrap_or(&person.name), "name")?;
    let sign_in_name = given.sign_in_name.as_deref().map(SignInName::new).transpose()?;
    app.store.rename_account(&person.id, &name, sign_in_name.as_ref()).await?.map_err(refusal)?;
    if name != person.name {
        app.live.access_changed();
        app.record(&person.id, None, Deed::ChangedName { from: person.name.clone() }).await?;
    }
    Ok(Json(account_of(&app, &person).await?.account))
}

/// Sets one's password, and ends one's other sessions. API tokens go on working.
#[utoipa::path(put, path = "/api/account/password", request_body = PasswordChange, security(("token" = ["viewer"])),
    responses((status = NO_CONTENT, description = "Done")))]
pub async fn change_password(
    State(app): State<App>,
    SignedIn { person, token }: SignedIn,
    jar: Jar,
    JsonBody(given): JsonBody<PasswordChange>,
) -> ApiResult<Response> {
    app.require_passwords()?;
    let StoredAccount { account, password_hash: old } = account_of(&app, &person).await?;
    let sign_in_name = accounts::first_sign_in_name(&account, given.sign_in_name.as_deref())?;
    app.throttle.holder(&person.id.0).await?;
    if old.is_some() && !app.passwords.matches(&given.old_password.unwrap_or_default(), old.clone()).await? {
        return Err(ApiError::Forbidden("wrong-password", "That is not the password that you have now.".into()));
    }
    let hash = app.passwords.hash(&given.password).await?;
    let entitlement = Entitlement::OldPassword { hash: old.as_deref(), sign_in: &token };
    app.store.set_password(&person.id, entitlement, &hash, sign_in_name.as_ref()).await?.map_err(refusal)?;
    app.live.access_changed();
    app.record(&person.id, None, Deed::ChangedPassword).await?;
    Ok((StatusCode::NO_CONTENT, jar.keep(&[jar.mark_for(&person.id).await?]).await?).into_response())
}

/// One's own API tokens, newest first.
#[utoipa::path(get, path = "/api/account/tokens", responses((status = OK, description = "The tokens", body = [ApiToken])))]
pub async fn list_api_tokens(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
) -> ApiResult<Json<Vec<ApiToken>>> {
    Ok(Json(app.store.api_tokens(&person.id).await?))
}

/// Makes a bearer token that acts as oneself, with whatever role one has when it is used.
#[utoipa::path(post, path = "/api/account/tokens", request_body = NewApiToken, security(("token" = ["viewer"])),
    responses((status = CREATED, description = "The token, this once", body = IssuedApiToken)))]
pub async fn create_api_token(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
    JsonBody(given): JsonBody<NewApiToken>,
) -> ApiResult<(StatusCode, Json<IssuedApiToken>)> {
    let name = label(&given.name, "name")?;
    Ok((StatusCode::CREATED, Json(accounts::api_token(&app.store, &person.id, &name).await?)))
}

/// Revokes one of one's own API tokens.
#[utoipa::path(delete, path = "/api/account/tokens/{id}", params(("id" = String, Path)),
    security(("token" = ["viewer"])), responses((status = NO_CONTENT, description = "Done")))]
pub async fn revoke_api_token(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
    RowId(id): RowId,
) -> ApiResult<StatusCode> {
    let revoked = app.store.revoke_api_token(&person.id, &id).await?.ok_or(ApiError::NoSuch("token"))?;
    app.live.access_changed();
    app.record(&person.id, None, Deed::RevokedToken { name: revoked.name }).await?;
    Ok(StatusCode::NO_CONTENT)
}

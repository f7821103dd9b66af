//! The team.

use crate::App;
use crate::accounts::{self, label};
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanAdminister, SignedIn};
use crate::store::{Grant, TokenKind};
use axum::Json;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use flow_core::team::{Account, Deed, Invitation, NewInvitation, NewRole, Person, PersonId, Role, SecretLink};
use std::time::Duration;

const INVITATION_LIFETIME: Duration = Duration::from_hours(7 * 24);

/// The id in the path, if it is one that a row could have.
pub struct RowId(pub String);

impl FromRequestParts<App> for RowId {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let Path(id) = Path::<String>::from_request_parts(parts, app).await.map_err(|_| ApiError::NotFound)?;
        id.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some(Self(id)).ok_or(ApiError::NotFound)
    }
}

/// Who is signed in.
#[utoipa::path(get, path = "/api/me", responses((status = OK, description = "The person", body = Person)))]
pub async fn get_me(SignedIn { person, .. }: SignedIn) -> Json<Person> {
    Json(person)
}

/// Everyone who is or was in the team.
#[utoipa::path(get, path = "/api/people", responses((status = OK, description = "The people", body = [Person])))]
pub async fn list_people(State(app): State<App>, _: SignedIn) -> ApiResult<Json<Vec<Person>>> {
    Ok(Json(app.store.people().await?))
}

/// Everyone in the team, with their sign-in names.
#[utoipa::path(get, path = "/api/accounts", security(("token" = ["admin"])),
    responses((status = OK, description = "The accounts", body = [Account])))]
pub async fn list_accounts(State(app): State<App>, _: CanAdminister) -> ApiResult<Json<Vec<Account>>> {
    Ok(Json(app.store.accounts().await?))
}

/// Anyone but the owner, to whom no admin may do anything.
async fn member(app: &App, id: String, refusal: &str) -> ApiResult<Person> {
    let id = PersonId(id);
    if id == PersonId::owner() {
        return Err(ApiError::Forbidden("is-owner", refusal.into()));
    }
    Ok(app.store.account(&id).await?.ok_or(ApiError::NoSuch("person"))?.account.person)
}

/// Gives someone another role, at once. The links that an admin has made end with that role.
#[utoipa::path(patch, path = "/api/people/{id}", params(("id" = String, Path)), request_body = NewRole,
    security(("token" = ["admin"])), responses((status = OK, description = "The person", body = Person)))]
pub async fn change_role(
    State(app): State<App>,
    CanAdminister(admin): CanAdminister,
    RowId(id): RowId,
    JsonBody(NewRole { role }): JsonBody<NewRole>,
) -> ApiResult<Json<Person>> {
    let person = member(&app, id, "The owner is always an admin.").await?;
    if app.store.set_role(&person.id, role).await? {
        app.live.access_changed();
        app.record(&admin.id, None, Deed::ChangedRole { person: person.id.clone(), role }).await?;
    }
    Ok(Json(Person { role, ..person }))
}

/// Removes someone. Their sign-ins, tokens, links and sockets end, and their name stays on what they did.
#[utoipa::path(delete, path = "/api/people/{id}", params(("id" = String, Path)), security(("token" = ["admin"])),
    responses((status = NO_CONTENT, description = "Done")))]
pub async fn remove_person(
    State(app): State<App>,
    CanAdminister(admin): CanAdminister,
    RowId(id): RowId,
) -> ApiResult<StatusCode> {
    let person = member(&app, id, "The owner cannot be removed.").await?;
    if app.store.remove_person(&person.id).await? {
        app.live.access_changed();
        app.record(&admin.id, None, Deed::Removed { person: person.id }).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

/// Makes a link that lets someone else choose a new password, once, within a day.
#[utoipa::path(post, path = "/api/people/{id}/reset-link", params(("id" = String, Path)),
    security(("token" = ["admin"])), responses((status = CREATED, description = "The link", body = SecretLink)))]
pub async fn create_reset_link(
    State(app): State<App>,
    CanAdminister(admin): CanAdminister,
    RowId(id): RowId,
    headers: HeaderMap,
) -> ApiResult<(StatusCode, Json<SecretLink>)> {
    let person = member(&app, id, "A reset link for the owner comes only from `turnwise reset-link`.").await?;
    // It would let whoever finds an admin's open browser do without the old password.
    if person.id == admin.id {
        let why = "Change your own password on your account page, or ask another admin for a link.";
        return Err(ApiError::Forbidden("own-account", why.into()));
    }
    let url = accounts::reset_link(&app.store, &app.site.url_for(&headers), &person.id, Some(&admin.id)).await?;
    Ok((StatusCode::CREATED, Json(SecretLink { url })))
}

/// The invitations that can still be used, newest first.
#[utoipa::path(get, path = "/api/invitations", security(("token" = ["admin"])),
    responses((status = OK, description = "The invitations", body = [Invitation])))]
pub async fn list_invitations(State(app): State<App>, _: CanAdminister) -> ApiResult<Json<Vec<Invitation>>> {
    Ok(Json(app.store.invitations().await?))
}

/// Makes a link with which one person can join, within a week.
#[utoipa::path(post, path = "/api/invitations", request_body = NewInvitation, security(("token" = ["admin"])),
    responses((status = CREATED, description = "The link", body = SecretLink)))]
pub async fn create_invitation(
    State(app): State<App>,
    CanAdminister(admin): CanAdminister,
    headers: HeaderMap,
    JsonBody(NewInvitation { role, note }): JsonBody<NewInvitation>,
) -> ApiResult<(StatusCode, Json<SecretLink>)> {
    let note = if note.trim().is_empty() { String::new() } else { label(&note, "note")? };
    let grant = Grant::new(&admin.id, TokenKind::Invitation, Some(INVITATION_LIFETIME));
    let token = app.store.grant(Grant { name: &note, role: Some(role), made_by: Some(&admin.id), ..grant }).await?;
    app.record(&admin.id, None, Deed::Invited { role }).await?;
    Ok((StatusCode::CREATED, Json(SecretLink { url: format!("{}/join#{}", app.site.url_for(&headers), token.secret) })))
}

/// Takes an invitation back.
#[utoipa::path(delete, path = "/api/invitations/{id}", params(("id" = String, Path)),
    security(("token" = ["admin"])), responses((status = NO_CONTENT, description = "Done")))]
pub async fn revoke_invitation(
    State(app): State<App>,
    CanAdminister(admin): CanAdminister,
    RowId(id): RowId,
) -> ApiResult<StatusCode> {
    let revoked = app.store.revoke_invitation(&id).await?.ok_or(ApiError::NoSuch("invitation"))?;
    app.record(&admin.id, None, Deed::RevokedInvitation { role: revoked.role.unwrap_or(Role::Viewer) }).await?;
    Ok(StatusCode::NO_CONTENT)
}

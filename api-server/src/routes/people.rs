//! The team.

use crate::App;
use crate::http::error::ApiResult;
use crate::http::extract::SignedIn;
use axum::Json;
use axum::extract::State;
use flow_core::team::Person;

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

//! One module a resource. Each handler carries its own OpenAPI entry.

mod account;
mod activity;
pub mod assets;
mod checkouts;
mod comments;
mod compare;
mod conversations;
mod deploy;
mod diagram;
mod edits;
mod fetch_tokens;
mod files;
mod flows;
mod generate;
mod health;
mod live;
mod model;
mod openapi;
mod people;
mod published;
mod reviews;
pub mod sign_in;
mod single_sign_on;
mod templates;
mod tests;
mod thumbnail;
mod versions;

use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use axum::Router;
use axum::http::Uri;
use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

fn described() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(activity::list_activity))
        .routes(routes!(flows::list_flows, flows::create_flow))
        .routes(routes!(flows::get_flow, flows::rename_flow, flows::delete_flow))
        .routes(routes!(flows::duplicate_flow))
        .routes(routes!(flows::restore_flow))
        .routes(routes!(templates::list_templates))
        .routes(routes!(templates::get_template_thumbnail))
        .routes(routes!(files::import_flow))
        .routes(routes!(files::import_together))
        .routes(routes!(files::export_flow))
        .routes(routes!(files::report_conversion))
        .routes(routes!(files::list_problems))
        .routes(routes!(published::fetch_published))
        .routes(routes!(published::get_publishing))
        .routes(routes!(published::roll_back))
        .routes(routes!(deploy::get_destination, deploy::deploy_flow))
        .routes(routes!(fetch_tokens::list_fetch_tokens, fetch_tokens::make_fetch_token))
        .routes(routes!(fetch_tokens::revoke_fetch_token))
        .routes(routes!(edits::get_draft))
        .routes(routes!(edits::list_edits, edits::send_edits))
        .routes(routes!(versions::list_versions, versions::create_version))
        .routes(routes!(versions::get_version, versions::name_version))
        .routes(routes!(versions::get_version_draft))
        .routes(routes!(versions::export_version))
        .routes(routes!(versions::restore_version))
        .routes(routes!(versions::get_blame))
        .merge(reviews::routes())
        .merge(conversations::routes())
        .routes(routes!(compare::compare_flow))
        .merge(tests::routes())
        .merge(checkouts::routes())
        .routes(routes!(diagram::get_diagram))
        .routes(routes!(thumbnail::get_thumbnail))
        .routes(routes!(edits::replace_source))
        .routes(routes!(comments::list_threads, comments::start_thread))
        .routes(routes!(comments::reply))
        .routes(routes!(comments::reword_comment, comments::delete_comment))
        .routes(routes!(comments::resolve_thread, comments::reopen_thread))
        .routes(routes!(comments::read_thread))
        .routes(routes!(comments::list_unread_threads))
        .routes(routes!(live::watch_flow))
        .routes(routes!(model::get_model))
        .routes(routes!(model::test_model))
        .routes(routes!(model::ask_model))
        .routes(routes!(generate::generate_flow))
        .routes(routes!(generate::propose_change))
        .routes(routes!(people::get_me))
        .routes(routes!(people::list_people))
        .routes(routes!(people::list_accounts))
        .routes(routes!(people::change_role, people::remove_person))
        .routes(routes!(people::create_reset_link))
        .routes(routes!(people::list_invitations, people::create_invitation))
        .routes(routes!(people::revoke_invitation))
        .routes(routes!(account::get_account, account::rename_account))
        .routes(routes!(account::change_password))
        .routes(routes!(account::list_api_tokens, account::create_api_token))
        .routes(routes!(account::revoke_api_token))
        .routes(routes!(sign_in::sign_in, sign_in::sign_in_by_password))
        .routes(routes!(sign_in::explain_link))
        .routes(routes!(sign_in::join))
        .routes(routes!(sign_in::reset_password))
        .routes(routes!(sign_in::sign_out))
        .merge(single_sign_on::routes())
        .routes(routes!(health::health))
        .routes(routes!(health::readiness))
}

pub fn all() -> Router<App> {
    Router::from(described())
        .method_not_allowed_fallback(async |_: SignedIn| ApiError::WrongMethod)
        .route("/api/openapi.json", get(openapi::describe))
        .route("/metrics", get(crate::operating::metrics::scrape))
        .merge(assets::routes())
        .fallback(not_found)
}

/// Which routes the API lacks is not told to strangers either.
async fn not_found(uri: Uri, signed_in: ApiResult<SignedIn>) -> ApiError {
    let is_api = uri.path().split('/').nth(1) == Some("api");
    signed_in.err().filter(|_| is_api).unwrap_or(ApiError::NotFound)
}

//! What differs between two states of a flow.

use super::flows::FlowPath;
use crate::App;
use crate::drafts::{heavy_on, weight};
use crate::history::Stretch;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{FlowAccess, SignedIn};
use axum::Json;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use flow_core::compare::{Compared, Comparison};
use flow_core::sync::Draft;
use flow_core::team::VersionNumber;
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Sides {
    /// A version's number. The default is the published one.
    from: Option<String>,
    /// A version's number, or `draft`, which is the default.
    to: Option<String>,
}

/// The changes of meaning from one version to another or to the draft, with their authors.
#[utoipa::path(get, path = "/api/flows/{id}/compare", params(FlowPath, Sides),
    responses((status = OK, description = "The comparison", body = Compared)))]
pub async fn compare_flow(
    State(app): State<App>,
    SignedIn { person: you, .. }: SignedIn,
    FlowAccess(flow): FlowAccess,
    Query(sides): Query<Sides>,
) -> ApiResult<Response> {
    let number =
        |text: String, refusal: &str| text.parse::<VersionNumber>().map_err(|_| ApiError::BadRequest(refusal.into()));
    let from = sides.from.map_or(Ok(flow.published), |from| number(from, "`from` must be a version's number."))?;
    let to = sides.to.filter(|to| to != "draft").map(|to| number(to, "`to` must be a version's number, or `draft`."));
    let to = to.transpose()?;
    let Stretch { old, new, authorship, revision } = app.stretch(&flow, from, to).await?;
    heavy_on(weight(&old) + weight(&new), move || {
        let (comparison, (snapshot, stand_ins)) =
            (Comparison::of(&old, &new, &authorship), Comparison::overlay(&old, &new));
        let overlay = Draft { revision, flow, snapshot, you };
        Json(Compared { from, to, comparison, overlay, stand_ins }).into_response()
    })
    .await
}

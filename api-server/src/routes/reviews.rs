//! Reviews, and publishing.

use super::flows::FlowPath;
use crate::App;
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanAdminister, CanEdit, CanReview, FlowAccess, SignedIn};
use crate::reviews::{Judgement, LaterEdits, ReviewRequest, Warrant};
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use flow_core::sync::{FlowSummary, Topic};
use flow_core::team::{Deed, MAX_APPROVALS, Outlook, Proposal, Review, ReviewStatus, ReviewStep, is_alone};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_open_reviews))
        .routes(routes!(get_outlook))
        .routes(routes!(get_proposal))
        .routes(routes!(publish_draft))
        .routes(routes!(list_reviews, request_review))
        .routes(routes!(get_review, update_review))
        .routes(routes!(judge_review))
        .routes(routes!(note_look))
        .routes(routes!(withdraw_review))
        .routes(routes!(publish_review))
        .routes(routes!(get_approvals, set_approvals))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct ReviewPath {
    number: u32,
}

/// The open reviews of all flows, those with the latest news first.
#[utoipa::path(get, path = "/api/reviews", responses((status = OK, description = "The reviews", body = [ReviewStatus])))]
async fn list_open_reviews(State(app): State<App>, you: SignedIn) -> ApiResult<Json<Vec<ReviewStatus>>> {
    let mut statuses = Vec::new();
    for (flow, review) in app.store.open_reviews().await? {
        statuses.push(app.review_status(&flow, review, &you.person).await?);
    }
    statuses.sort_by_key(|status| Reverse(status.review.updated_at()));
    Ok(Json(statuses))
}

/// A flow's open review, and whether it needs one to be published.
#[utoipa::path(get, path = "/api/flows/{id}/outlook", params(FlowPath),
    responses((status = OK, description = "How it stands", body = Outlook)))]
async fn get_outlook(State(app): State<App>, you: SignedIn, FlowAccess(flow): FlowAccess) -> ApiResult<Json<Outlook>> {
    let open = match app.store.open_review(&flow.id).await? {
        Some(review) => Some(app.review_status(&flow, review, &you.person).await?),
        None => None,
    };
    let has_reviews = app.store.review(&flow.id, 1).await?.is_some();
    Ok(Json(Outlook { is_alone: is_alone(&app.store.people().await?), open, has_reviews }))
}

/// How the draft differs from the published version, and what publishing it would need.
#[utoipa::path(get, path = "/api/flows/{id}/proposal", params(FlowPath),
    responses((status = OK, description = "The changes", body = Proposal)))]
async fn get_proposal(State(app): State<App>, FlowAccess(flow): FlowAccess) -> ApiResult<Json<Proposal>> {
    Ok(Json(app.proposal(&flow).await?))
}

#[derive(Deserialize, ToSchema)]
struct PublishDraft {
    /// The draft's revision that you saw.
    revision: u64,
    /// The published version that you saw it compared with.
    against: u32,
}

/// Publishes the draft without a review, in a team of one.
#[utoipa::path(post, path = "/api/flows/{id}/publish", params(FlowPath), request_body = PublishDraft,
    security(("token" = ["editor"])),
    responses((status = OK, description = "The flow", body = FlowSummary)))]
async fn publish_draft(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonBody(seen): JsonBody<PublishDraft>,
) -> ApiResult<Json<FlowSummary>> {
    if !is_alone(&app.store.people().await?) {
        return Err(ApiError::NotNow("needs-review", "The team has more than one member, so request a review.".into()));
    }
    let version = app.version_to_publish(&flow, &editor.id, seen.revision, LaterEdits::Refuse).await?;
    Ok(Json(app.publish_version(&flow, &editor.id, version, seen.against, Warrant::Direct).await?))
}

/// A flow's reviews, newest first.
#[utoipa::path(get, path = "/api/flows/{id}/reviews", params(FlowPath),
    responses((status = OK, description = "The reviews", body = [Review])))]
async fn list_reviews(State(app): State<App>, FlowAccess(flow): FlowAccess) -> ApiResult<Json<Vec<Review>>> {
    Ok(Json(app.store.reviews(&flow.id).await?))
}

/// Keeps the draft as a version, and asks for it to be reviewed.
#[utoipa::path(post, path = "/api/flows/{id}/reviews", params(FlowPath), request_body = ReviewRequest,
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The review", body = ReviewStatus)))]
async fn request_review(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonBody(request): JsonBody<ReviewRequest>,
) -> ApiResult<(StatusCode, Json<ReviewStatus>)> {
    let review = app.request_review(&flow, &editor.id, request).await?;
    Ok((StatusCode::CREATED, Json(app.review_status(&flow, review, &editor).await?)))
}

/// A review, with all that stands in the way of publishing it.
#[utoipa::path(get, path = "/api/flows/{id}/reviews/{number}", params(FlowPath, ReviewPath),
    responses((status = OK, description = "The review", body = ReviewStatus)))]
async fn get_review(
    State(app): State<App>,
    you: SignedIn,
    FlowAccess(flow): FlowAccess,
    Path(ReviewPath { number }): Path<ReviewPath>,
) -> ApiResult<Json<ReviewStatus>> {
    Ok(Json(app.review_status(&flow, app.review(&flow, number).await?, &you.person).await?))
}

/// Brings the draft's later edits into a review, which voids its verdicts.
#[utoipa::path(patch, path = "/api/flows/{id}/reviews/{number}", params(FlowPath, ReviewPath),
    request_body = ReviewRequest, security(("token" = ["editor"])),
    responses((status = OK, description = "The review", body = ReviewStatus)))]
async fn update_review(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Path(ReviewPath { number }): Path<ReviewPath>,
    JsonBody(request): JsonBody<ReviewRequest>,
) -> ApiResult<Json<ReviewStatus>> {
    let review = app.update_review(&flow, number, &editor.id, request).await?;
    Ok(Json(app.review_status(&flow, review, &editor).await?))
}

/// Approves the changes that others made, or requests changes.
#[utoipa::path(post, path = "/api/flows/{id}/reviews/{number}/verdicts", params(FlowPath, ReviewPath),
    request_body = Judgement, security(("token" = ["reviewer"])),
    responses((status = OK, description = "The review", body = ReviewStatus)))]
async fn judge_review(
    State(app): State<App>,
    CanReview(reviewer): CanReview,
    FlowAccess(flow): FlowAccess,
    Path(ReviewPath { number }): Path<ReviewPath>,
    JsonBody(judgement): JsonBody<Judgement>,
) -> ApiResult<Json<ReviewStatus>> {
    let review = app.judge_review(&flow, number, &reviewer, judgement).await?;
    Ok(Json(app.review_status(&flow, review, &reviewer).await?))
}

#[derive(Deserialize, ToSchema)]
struct Look {
    version: u32,
}

/// Notes that you have looked at a version of a review.
#[utoipa::path(post, path = "/api/flows/{id}/reviews/{number}/looks", params(FlowPath, ReviewPath), request_body = Look,
    security(("token" = ["reviewer"])),
    responses((status = NO_CONTENT, description = "Done")))]
async fn note_look(
    State(app): State<App>,
    CanReview(reviewer): CanReview,
    FlowAccess(flow): FlowAccess,
    Path(ReviewPath { number }): Path<ReviewPath>,
    JsonBody(Look { version }): JsonBody<Look>,
) -> ApiResult<StatusCode> {
    let offered = [ReviewStep::Requested { version }, ReviewStep::Updated { version }];
    if !app.review(&flow, number).await?.events.iter().any(|event| offered.contains(&event.step)) {
        return Err(ApiError::NoSuch("version of this review"));
    }
    app.store.note_look(&flow.id, number, &reviewer.id, version).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Closes a review without publishing it. The draft stays as it is.
#[utoipa::path(post, path = "/api/flows/{id}/reviews/{number}/withdraw", params(FlowPath, ReviewPath),
    security(("token" = ["editor"])),
    responses((status = OK, description = "The review", body = ReviewStatus)))]
async fn withdraw_review(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Path(ReviewPath { number }): Path<ReviewPath>,
) -> ApiResult<Json<ReviewStatus>> {
    let review = app.withdraw_review(&flow, number, &editor.id).await?;
    Ok(Json(app.review_status(&flow, review, &editor).await?))
}

#[derive(Deserialize, ToSchema)]
struct PublishReview {
    /// The review's version that you saw.
    version: u32,
    /// The published version that you saw it compared with.
    against: u32,
}

/// Publishes a review's version, if nothing stands in the way.
#[utoipa::path(post, path = "/api/flows/{id}/reviews/{number}/publish", params(FlowPath, ReviewPath),
    request_body = PublishReview, security(("token" = ["editor"])),
    responses((status = OK, description = "The flow", body = FlowSummary)))]
async fn publish_review(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Path(ReviewPath { number }): Path<ReviewPath>,
    JsonBody(seen): JsonBody<PublishReview>,
) -> ApiResult<Json<FlowSummary>> {
    Ok(Json(app.publish_version(&flow, &editor.id, seen.version, seen.against, Warrant::Review(number)).await?))
}

#[derive(Serialize, Deserialize, ToSchema)]
struct Approvals {
    #[schema(minimum = 1, maximum = 10)]
    count: u32,
}

/// How many approvals each change needs.
#[utoipa::path(get, path = "/api/settings/approvals",
    responses((status = OK, description = "The setting", body = Approvals)))]
async fn get_approvals(State(app): State<App>, _: SignedIn) -> ApiResult<Json<Approvals>> {
    Ok(Json(Approvals { count: app.store.approvals_needed().await? }))
}

/// Sets how many approvals each change needs, in open reviews too.
#[utoipa::path(put, path = "/api/settings/approvals", request_body = Approvals, security(("token" = ["admin"])),
    responses((status = OK, description = "The setting", body = Approvals)))]
async fn set_approvals(
    State(app): State<App>,
    CanAdminister(admin): CanAdminister,
    JsonBody(Approvals { count }): JsonBody<Approvals>,
) -> ApiResult<Json<Approvals>> {
    if !(1..=MAX_APPROVALS).contains(&count) {
        return Err(ApiError::BadRequest(format!("The number of approvals must be from 1 to {MAX_APPROVALS}.")));
    }
    app.store.set_approvals_needed(count).await?;
    app.record(&admin.id, None, Deed::SetApprovals { count }).await?;
    for (flow, _) in app.store.open_reviews().await? {
        app.live.changed(&flow.id, Topic::Reviews);
    }
    Ok(Json(Approvals { count }))
}

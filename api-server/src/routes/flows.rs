//! The list of flows, and the bin.

use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess, SignedIn};
use crate::store::{Contents, NewFlow, Shelf};
use crate::templates::{TEMPLATES, Template};
use crate::{App, names};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use flow_core::filenames::{safe_stem, stem_of};
use flow_core::sync::{FlowSummary, Topic};
use flow_core::team::{Deed, Person};
use flow_core::{Document, dialect};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

/// For the OpenAPI entries of the routes under `/api/flows/{id}`.
pub struct FlowPath;

impl IntoParams for FlowPath {
    fn into_params(
        _: impl Fn() -> Option<utoipa::openapi::path::ParameterIn>,
    ) -> Vec<utoipa::openapi::path::Parameter> {
        let id = utoipa::openapi::path::ParameterBuilder::from(utoipa::openapi::path::Parameter::new("id"));
        vec![id.schema(Some(<String as utoipa::PartialSchema>::schema())).build()]
    }
}

pub async fn created(app: &App, by: &Person, flow: FlowSummary) -> ApiResult<Response> {
    app.record(&by.id, Some(&flow), Deed::CreatedFlow).await?;
    Ok((StatusCode::CREATED, [(LOCATION, format!("/api/flows/{}", flow.id))], Json(flow)).into_response())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Listing {
    /// List the flows in the bin instead.
    #[serde(default)]
    bin: bool,
}

/// The flows, newest first.
#[utoipa::path(get, path = "/api/flows", params(Listing), responses((status = OK, description = "The flows", body = [FlowSummary])))]
pub async fn list_flows(State(app): State<App>, _: SignedIn, Query(listing): Query<Listing>) -> ApiResult<Response> {
    if app.checkout.is_none() && !listing.bin {
        let flows = app.listing.flows(&app.store).await?;
        return crate::drafts::heavy(|| Json(flows).into_response()).await;
    }
    let flows = app.store.flows(if listing.bin { Shelf::Bin } else { Shelf::InUse }).await?;
    let flows = match &app.checkout {
        Some(checkout) => checkout.listed(flows),
        None => flows,
    };
    Ok(Json(flows).into_response())
}

#[derive(Deserialize, ToSchema)]
pub struct CreateFlow {
    /// The id of a template.
    template: Option<String>,
    /// Without a `template`, the flow starts from this dialect's first.
    dialect: Option<String>,
    name: Option<String>,
    /// Start with no nodes, not from the template.
    #[serde(default)]
    empty: bool,
}

fn one_of(what: &str, known: Vec<&str>) -> String {
    format!("The {what} must be one of {}.", known.join(", "))
}

pub fn unknown_dialect() -> String {
    one_of("dialect", dialect::DIALECTS.iter().map(|it| it.id()).collect())
}

impl CreateFlow {
    fn template(&self) -> Result<&'static Template, String> {
        match (self.template.as_deref(), self.dialect.as_deref()) {
            (None, None) => Err("Give a `template` or a `dialect`.".into()),
            (Some(_), _) if self.empty => Err("Give `template` or `empty`, not both.".into()),
            (None, Some(dialect)) => Template::first_of(dialect).ok_or_else(unknown_dialect),
            (Some(id), dialect) => match Template::by_id(id) {
                None => Err(one_of("template", TEMPLATES.iter().map(|it| it.id).collect())),
                Some(found) if dialect.is_none_or(|wanted| wanted == found.dialect) => Ok(found),
                Some(found) => Err(format!("The template {id} is written in {}.", found.dialect)),
            },
        }
    }
}

/// Starts a flow from a template, with its tests and mocks, or an empty one.
#[utoipa::path(post, path = "/api/flows", request_body = CreateFlow,
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The new flow", body = FlowSummary)))]
pub async fn create_flow(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    JsonBody(body): JsonBody<CreateFlow>,
) -> ApiResult<Response> {
    let template = body.template().map_err(ApiError::BadRequest)?;
    let given = body.name.as_deref().and_then(names::flow_name);
    let (mut name, mut filename) = (template.name, template.filename.to_owned());
    let mut document = template.open().map_err(ApiError::internal)?;
    if body.empty {
        (name, document) = ("Untitled flow", Document::open(document.dialect().empty_flow())?);
        filename = filename.replacen(stem_of(&filename), &safe_stem(given.as_deref().unwrap_or("flow")), 1);
    }
    let flow = match &app.checkout {
        Some(checkout) if body.empty => checkout.create(&app, &filename, &document.source().text).await?,
        Some(checkout) => checkout.create_with(&app, &filename, template.text, Some(template.tests)).await?,
        None => app.drafts.create(&editor.id, document, &filename, given.or_else(|| Some(name.into()))).await?,
    };
    created(&app, &editor, flow).await
}

/// One flow, as the list has it.
#[utoipa::path(get, path = "/api/flows/{id}", params(FlowPath), responses((status = OK, description = "The flow", body = FlowSummary)))]
pub async fn get_flow(State(app): State<App>, FlowAccess(flow): FlowAccess) -> Json<FlowSummary> {
    Json(app.described(flow))
}

#[derive(Deserialize, ToSchema)]
pub struct RenameFlow {
    name: String,
}

/// Renames a flow in the list. Its file does not change.
#[utoipa::path(patch, path = "/api/flows/{id}", params(FlowPath), request_body = RenameFlow,
    security(("token" = ["editor"])),
    responses((status = OK, description = "The flow", body = FlowSummary)))]
pub async fn rename_flow(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonBody(body): JsonBody<RenameFlow>,
) -> ApiResult<Json<FlowSummary>> {
    let name = names::flow_name(&body.name).ok_or_else(|| ApiError::BadRequest("A flow needs a name.".into()))?;
    app.store.rename_flow(&flow.id, &name).await?;
    app.live.changed(&flow.id, Topic::Summary);
    let renamed = app.store.flow(&flow.id).await?.ok_or(ApiError::NoSuchFlow)?;
    app.record(&editor.id, Some(&renamed), Deed::RenamedFlow { from: flow.name }).await?;
    Ok(Json(renamed))
}

/// Copies a flow, with its edits and its layout.
#[utoipa::path(post, path = "/api/flows/{id}/duplicate", params(FlowPath),
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The copy", body = FlowSummary)))]
pub async fn duplicate_flow(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
) -> ApiResult<Response> {
    let (contents, snapshot) = app.drafts.read(&flow, |_, draft| (Contents::of(draft), draft.settled())).await?;
    let copy = NewFlow {
        name: format!("{} (copy)", flow.name),
        filename: flow.filename,
        contents,
        snapshot,
        by: editor.id.clone(),
    };
    created(&app, &editor, app.store.create_flow(&copy).await?).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Deletion {
    /// Delete a flow that is in the bin, beyond recovery.
    #[serde(default)]
    forever: bool,
}

/// Moves a flow to the bin.
#[utoipa::path(delete, path = "/api/flows/{id}", params(FlowPath, Deletion), security(("token" = ["editor"])),
    responses((status = NO_CONTENT, description = "Done")))]
pub async fn delete_flow(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Query(deletion): Query<Deletion>,
) -> ApiResult<StatusCode> {
    if !deletion.forever {
        app.store.move_flow(&flow.id, Shelf::Bin).await?;
        app.live.changed(&flow.id, Topic::Summary);
    } else if !app.store.destroy_flow(&flow.id).await? {
        return Err(ApiError::NotInBin);
    }
    app.drafts.forget(&flow.id);
    app.record(&editor.id, Some(&flow), if deletion.forever { Deed::DestroyedFlow } else { Deed::BinnedFlow }).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Takes a flow out of the bin.
#[utoipa::path(post, path = "/api/flows/{id}/restore", params(FlowPath),
    security(("token" = ["editor"])),
    responses((status = OK, description = "The flow", body = FlowSummary)))]
pub async fn restore_flow(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
) -> ApiResult<Json<FlowSummary>> {
    app.store.move_flow(&flow.id, Shelf::InUse).await?;
    app.live.changed(&flow.id, Topic::Summary);
    app.record(&editor.id, Some(&flow), Deed::UnbinnedFlow).await?;
    Ok(Json(FlowSummary { deleted_at: None, ..flow }))
}

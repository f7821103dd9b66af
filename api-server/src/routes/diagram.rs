use super::flows::FlowPath;
use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::FlowAccess;
use crate::http::headers::{PICTURE_POLICY, attachment};
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG};
use axum::response::{IntoResponse, Response};
use flow_core::Document;
use flow_core::draw::{Drawing, Notation, Theme};
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wanted {
    /// Mermaid unless this says otherwise.
    #[param(inline)]
    format: Option<Notation>,
    /// The id or name of one flow. Without it, every flow of the file is drawn.
    flow: Option<String>,
    /// Light unless this says otherwise.
    #[param(inline)]
    theme: Option<Theme>,
}

/// The draft as a diagram, as `turnwise draw` makes it, with its notes and its cards where they were put.
#[utoipa::path(get, path = "/api/flows/{id}/diagram", params(FlowPath, Wanted),
    responses((status = OK, description = "The diagram", headers(("ETag" = String, description = "The revision, in quotes")),
        content((String = "text/plain"), (String = "image/svg+xml")))))]
pub async fn get_diagram(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(wanted): Query<Wanted>,
) -> ApiResult<Response> {
    let filename = flow.filename.clone();
    let draw = move |revision, document: &Document| {
        let flow = wanted.flow.map(|id| document.flow_called(&id)).transpose();
        let flow = flow.map_err(|error| ApiError::BadRequest(format!("Nothing was drawn: {error}.")))?;
        let (notation, theme) = (wanted.format.unwrap_or_default(), wanted.theme.unwrap_or_default());
        let file = document.draw(&Drawing { notation, theme, filename, flow, on_canvas: None }).file;
        let kind = match notation {
            Notation::Mermaid => "text/plain; charset=utf-8",
            Notation::Svg => "image/svg+xml",
        };
        let fixed = [(CONTENT_TYPE, kind), (CONTENT_SECURITY_POLICY, PICTURE_POLICY)];
        let own = [(CONTENT_DISPOSITION, attachment(&file.name)), (ETAG, format!("\"{revision}\""))];
        Ok((fixed, own, file.text).into_response())
    };
    app.drafts.read(&flow, draw).await?
}

//! A flow as a file: in, out, and what is wrong with it.

use super::flows::{FlowPath, created};
use crate::App;
use crate::drafts::heavy_on;
use crate::http::body::{JsonFiles, Upload};
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess};
use crate::http::headers::{Provenance, attachment};
use crate::limits::{Carrier, Measured};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, ETAG};
use axum::response::{IntoResponse, Response};
use flow_core::Document;
use flow_core::check::{Checked, Finding};
use flow_core::convert::{File, Report};
use flow_core::filenames::stem_of;
use flow_core::flows::combine;
use flow_core::limits::{Excess, MAX_FILE_BYTES};
use flow_core::sync::{FlowSummary, Revision};
use flow_core::syntax::{ReadError, Syntax};
use serde::{Deserialize, Serialize};
use std::io::{Cursor, Write};
use utoipa::{IntoParams, ToSchema};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Import {
    /// The name to export it under. The format is told from the content.
    #[serde(default)]
    pub filename: String,
}

/// Stores a flow file. One with faults is taken; one that cannot be read is refused, with the place.
#[utoipa::path(post, path = "/api/flows/import", params(Import), request_body(content = String, description = "The file, with any content type"),
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The new flow", body = FlowSummary)))]
pub async fn import_flow(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    Query(import): Query<Import>,
    Upload(bytes): Upload,
) -> ApiResult<Response> {
    let document = heavy_on(bytes.len(), || Document::from_bytes(bytes)).await??;
    created(&app, &editor, app.drafts.create(&editor.id, document, &import.filename, None).await?).await
}

#[derive(Deserialize, ToSchema)]
pub struct Together {
    files: Vec<NamedText>,
}

#[derive(Deserialize, ToSchema)]
pub struct NamedText {
    filename: String,
    text: String,
}

#[derive(Deserialize)]
pub struct TogetherOutline {
    files: Vec<MeasuredText>,
}

#[derive(Deserialize)]
struct MeasuredText {
    filename: String,
    text: Measured,
}

impl Carrier for Together {
    const MAX_BYTES: usize = 2 * MAX_FILE_BYTES;
    type Outline = TogetherOutline;

    fn admit(TogetherOutline { files }: TogetherOutline) -> ApiResult<()> {
        if files.iter().map(|file| file.text.bytes).sum::<usize>() > MAX_FILE_BYTES {
            let why =
                format!("Together these files are larger than the limit of {}. Import them apart.", Excess::Bytes);
            return Err(ApiError::Unprocessable(Excess::Bytes.code(), why));
        }
        Ok(files.into_iter().try_for_each(|file| file.text.admission.map_err(|error| within(&file.filename, error)))?)
    }
}

fn within(filename: &str, error: ReadError) -> ReadError {
    ReadError { message: format!("in `{filename:.200}`, {}", error.message), ..error }
}

/// Stores files of one dialect as a single file that holds all their flows, in order.
#[utoipa::path(post, path = "/api/flows/import-together", request_body = Together,
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The new file", body = FlowSummary)))]
pub async fn import_together(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    JsonFiles(Together { files }): JsonFiles<Together>,
) -> ApiResult<Response> {
    let filename = files.first().map(|first| first.filename.clone()).unwrap_or_default();
    let open = |NamedText { filename, text }| match Document::open(&text) {
        Ok(document) => Ok((filename, document)),
        Err(error) => Err(within(&filename, error)),
    };
    let bytes = files.iter().map(|file| file.text.len()).sum();
    let combined = heavy_on(bytes, move || -> ApiResult<Document> {
        let files = files.into_iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let text = combine(&files).map_err(|refusal| ApiError::BadRequest(format!("{refusal}.")))?;
        Ok(Document::open(&text)?)
    });
    created(&app, &editor, app.drafts.create(&editor.id, combined.await??, &filename, None).await?).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Target {
    /// A format to convert to, as `turnwise convert --to` names it.
    pub to: Option<String>,
    /// The syntax of the converted file, where its format has a choice.
    pub syntax: Option<Syntax>,
}

/// The draft as a file, with only its edits changed. A conversion that gives several files is a zip archive.
#[utoipa::path(get, path = "/api/flows/{id}/export", params(FlowPath, Target),
    responses((status = OK, description = "The file", headers(("ETag" = String, description = "The revision, in quotes")),
        content((Value = "application/json"), (Value = "application/yaml"), (String = "application/typescript"),
            ("application/zip")))))]
pub async fn export_flow(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(target): Query<Target>,
) -> ApiResult<Response> {
    let filename = flow.filename.clone();
    let export = move |revision, document: &Document| {
        let Download { name, kind, bytes } = Download::of(document, filename, target)?;
        let headers =
            [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, attachment(&name)), (ETAG, format!("\"{revision}\""))];
        Ok((Provenance::Draft, headers, bytes).into_response())
    };
    app.drafts.read(&flow, export).await?
}

/// What a conversion of the draft carries, approximates and drops, as `turnwise convert --report` writes it.
#[utoipa::path(get, path = "/api/flows/{id}/conversion", params(FlowPath, Target),
    responses((status = OK, description = "The report", body = Report,
        headers(("ETag" = String, description = "The revision, in quotes")))))]
pub async fn report_conversion(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(Target { to, syntax }): Query<Target>,
) -> ApiResult<Response> {
    let to = to.ok_or_else(|| ApiError::BadRequest("Name the format to convert to with `to`.".into()))?;
    let filename = flow.filename.clone();
    // The report grows with the flow, so it is written out on that thread too.
    let report = move |revision, document: &Document| {
        let converted = document.convert(&filename, &to, syntax)?;
        Ok((Provenance::Draft, [(ETAG, format!("\"{revision}\""))], Json(converted.report())).into_response())
    };
    app.drafts.read(&flow, report).await?
}

pub struct Download {
    pub name: String,
    pub kind: String,
    pub bytes: Vec<u8>,
}

impl Download {
    pub fn of(document: &Document, filename: String, target: Target) -> ApiResult<Self> {
        let text = |name, extension: &str, text: String| Self {
            name,
            kind: format!("application/{}; charset=utf-8", if extension == "ts" { "typescript" } else { extension }),
            bytes: text.into_bytes(),
        };
        let Some(to) = target.to else {
            if target.syntax.is_some_and(|syntax| syntax != document.syntax()) {
                return Err(ApiError::BadRequest("Another syntax is a conversion: name its format with `to`.".into()));
            }
            return Ok(text(document.export_name(filename), document.syntax().extension(), document.export()?));
        };
        match <[File; 1]>::try_from(document.convert(&filename, &to, target.syntax)?.files) {
            Ok([file]) => Ok(text(file.name.clone(), file.name.rsplit('.').next().unwrap_or_default(), file.text)),
            Err(files) => Ok(Self {
                name: format!("{}.zip", stem_of(&filename)),
                kind: "application/zip".into(),
                bytes: archive(&files).map_err(ApiError::internal)?,
            }),
        }
    }
}

fn archive(files: &[File]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        archive.start_file(&file.name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(file.text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

#[derive(Serialize, ToSchema)]
pub struct Problems {
    #[schema(value_type = u64)]
    revision: Revision,
    /// Every fault that has not been silenced, in the order of the exported text.
    findings: Vec<Finding>,
    /// How many more have been silenced.
    silenced: usize,
    /// What the runtime would refuse or drop in the exported file; with `to`, what the conversion drops or makes up.
    export_warnings: Vec<String>,
}

/// The draft's faults, and what to know before exporting it.
#[utoipa::path(get, path = "/api/flows/{id}/problems", params(FlowPath, Target),
    responses((status = OK, description = "What was found", body = Problems)))]
pub async fn list_problems(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(target): Query<Target>,
) -> ApiResult<Json<Problems>> {
    let filename = flow.filename.clone();
    let check = move |revision, document: &Document| {
        let export_warnings = match target.to {
            Some(to) => document.convert(&filename, &to, target.syntax)?.notes,
            None => document.export_warnings(),
        };
        let Checked { findings, silenced } = document.checked(document.waivers())?;
        Ok(Json(Problems { revision, findings, silenced: silenced.len(), export_warnings }))
    };
    app.drafts.read(&flow, check).await?
}

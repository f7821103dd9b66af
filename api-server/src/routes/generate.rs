//! Flows and changes that the model writes.

use super::flows::{FlowPath, unknown_dialect};
use super::model::{lines, model};
use crate::drafts::{heavy, heavy_on, weight};
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess};
use crate::{App, Model};
use axum::extract::State;
use axum::response::Response;
use flow_core::compare::{Compared, Comparison};
use flow_core::dialect;
use flow_core::generate::{Amending, Amendment, ChangeWanted, Proposal};
use flow_core::generate::{Created, Describing, FlowWanted, Made, Task, Told, objection_to};
use flow_core::run::{FailureKind, ModelFailure};
use flow_core::sync::Draft;
use flow_core::team::{Deed, PersonId};
use flow_core::tree::KeyMaker;

/// Has the model write a flow, and adds it to the list, with any errors that the model did not repair.
#[utoipa::path(post, path = "/api/flows/generate", tag = "model", request_body = FlowWanted,
    security(("token" = ["editor"])),
    responses((status = OK, body = String, content_type = "application/x-ndjson",
        description = "One object a line: any number with `step` or `written`, then one with `done` or `failure`")))]
pub async fn generate_flow(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    JsonBody(wanted): JsonBody<FlowWanted>,
) -> ApiResult<Response> {
    let usual = dialect::by_id(&wanted.dialect).and_then(|dialect| Some((dialect, dialect.formats().first()?)));
    let format = usual.ok_or_else(|| ApiError::BadRequest(unknown_dialect()))?;
    let asker = Asker::admit(&app, &editor.id, &wanted.description)?;
    let task = heavy(move || Describing::new(&wanted.description, format, None)).await?;
    Ok(asker.work(task, move |made| async move {
        // On its own task, so that a page that goes now does not leave it half made.
        tokio::spawn(create(app, editor.id, made)).await.map_err(ApiError::internal)?
    }))
}

async fn create(app: App, by: PersonId, made: Made) -> ApiResult<Created> {
    let errors = made.errors().map(|found| found.message.clone()).collect();
    let Made { file, document, .. } = made;
    let flow = match &app.checkout {
        Some(checkout) => checkout.create(&app, &file.name, &file.text).await?,
        None => app.drafts.create(&by, document, &file.name, None).await?,
    };
    app.record(&by, Some(&flow), Deed::CreatedFlow).await?;
    Ok(Created { flow, errors })
}

/// Has the model work out a change to the draft, without the flow's secrets. The draft stays as it is.
#[utoipa::path(post, path = "/api/flows/{id}/model/change", tag = "model", params(FlowPath),
    request_body = ChangeWanted, security(("token" = ["editor"])),
    responses((status = OK, body = String, content_type = "application/x-ndjson",
        description = "As for a new flow. `done` has a `summary`, the `edits` and what they come to, as `compared`")))]
pub async fn propose_change(
    State(app): State<App>,
    CanEdit(you): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonBody(wanted): JsonBody<ChangeWanted>,
) -> ApiResult<Response> {
    let asker = Asker::admit(&app, &you.id, &wanted.request)?;
    let (revision, before) = app.drafts.document(&flow).await?;
    let (document, keys) = (before.clone(), KeyMaker::seeded(getrandom::u64().map_err(ApiError::internal)?));
    let task = heavy_on(weight(&document), move || Amending::new(document, &wanted, keys)).await?;
    Ok(asker.work(task, move |Amendment { summary, edits, document, comparison }| {
        heavy_on(weight(&before) + weight(&document), move || {
            let (from, (snapshot, stand_ins)) = (flow.published, Comparison::overlay(&before, &document));
            let overlay = Draft { revision, flow, snapshot, you };
            Proposal { summary, edits, compared: Compared { from, to: None, comparison, overlay, stand_ins } }
        })
    }))
}

/// Someone whose first request to the model has been allowed.
struct Asker {
    app: App,
    model: Model,
    person: PersonId,
}

impl Asker {
    fn admit(app: &App, person: &PersonId, request: &str) -> ApiResult<Self> {
        let model = model(app)?.clone();
        objection_to(request).map_or(Ok(()), |why| Err(ApiError::BadRequest(why)))?;
        app.throttle.asker(person)?;
        Ok(Self { app: app.clone(), model, person: person.clone() })
    }

    /// Streams the progress, and then what `finish` makes of the result.
    fn work<T, D, F>(self, task: T, finish: impl FnOnce(T::Made) -> F + Send + 'static) -> Response
    where
        T: Task,
        D: serde::Serialize + Send + 'static,
        F: Future<Output = ApiResult<D>> + Send + 'static,
    {
        let failure = |kind, error: ApiError| ModelFailure::new(kind, error.detail());
        lines(|sender| async move {
            let may_ask = || self.app.throttle.asker(&self.person).map_err(|it| failure(FailureKind::RateLimited, it));
            let outcome = match self.model.work(task, may_ask, |told| drop(sender.send(told))).await {
                Ok(made) => finish(made).await.map_err(|error| failure(FailureKind::Refused, error)),
                Err(failure) => Err(failure),
            };
            drop(sender.send(outcome.map_or_else(Told::Failure, Told::Done)));
        })
    }
}

//! What the server offers on files. All that only its database would remember is left out, since that is thrown away.

use super::{Checkout, locked};
use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router, routing::get};
use flow_core::sync::{Folder, Unopened};

const NOT_OFFERED: &str = "`turnwise edit` does not offer this, since only files outlast it. `turnwise serve` does.";

pub fn routes() -> Router<App> {
    Router::new().route("/api/folder", get(folder))
}

async fn folder(State(app): State<App>, _: SignedIn) -> ApiResult<Json<Folder>> {
    let checkout = app.checkout.as_ref().ok_or(ApiError::NotFound)?;
    let strangers = locked(&checkout.strangers);
    let unopened =
        strangers.iter().filter_map(|(file, why)| Some(Unopened { path: checkout.name_of(file), why: why.clone()? }));
    Ok(Json(Folder { path: checkout.root.display().to_string(), unopened: unopened.collect() }))
}

pub async fn gate(State(app): State<App>, request: Request, next: Next) -> Response {
    let Some(checkout) = &app.checkout else { return next.run(request).await };
    let (mut head, body) = request.into_parts();
    let address = head.uri.path().to_owned();
    let path: Vec<&str> = address.split('/').skip(1).collect();
    let only = checkout.only.as_ref().and_then(|_| checkout.all_tied().pop());
    match (&path[..], only) {
        ([""], Some(only)) => Redirect::to(&format!("/flows/{}", only.id)).into_response(),
        _ if checkout.offers(&head.method, &path) => next.run(Request::from_parts(head, body)).await,
        (["api", ..], _) => match SignedIn::from_request_parts(&mut head, &app).await {
            Ok(_) => ApiError::Forbidden("not-on-files", NOT_OFFERED.into()).into_response(),
            Err(refusal) => refusal.into_response(),
        },
        _ => Redirect::to("/").into_response(),
    }
}

impl Checkout {
    fn offers(&self, method: &Method, path: &[&str]) -> bool {
        let reads = matches!(*method, Method::GET | Method::HEAD);
        match path {
            ["" | "model" | "healthz" | "readyz"] | ["flows", _] | ["assets", ..] => reads,
            ["api", "flows", "generate"] => self.only.is_none(),
            ["api", "sign-in" | "me" | "people" | "folder" | "openapi.json"] | ["api", "flows", _] => reads,
            ["api", "templates", ..] => reads,
            ["api", "flows"] => reads || self.only.is_none(),
            ["api", "flows", _, "conversion"] => reads,
            ["api", "model", ..] | ["api", "flows", _, "edits" | "model", ..] => true,
            ["api", "flows", _, "draft" | "live" | "export" | "problems" | "tests" | "diagram" | "thumbnail.svg"] => {
                reads
            }
            _ => false,
        }
    }

    /// Tells the page's program what it is editing, before it asks for anything.
    pub(crate) fn marked(&self, page: &str) -> String {
        let kind = if self.only.is_some() { "file" } else { "folder" };
        page.replacen("<html", &format!("<html data-local=\"{kind}\""), 1)
    }
}

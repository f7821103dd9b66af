//! How the page asks the server's model. Its key stays on the server.

use crate::api::{self, ApiError, Method};
use flow_core::run::{Answer, Asked, FailureKind, Heard, ModelCheck, ModelFailure, ModelInfo};
use gloo::net::http::Request;
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableStreamDefaultReader};

pub const STATUS: &str = "/api/model";

/// None if the server has no model.
pub async fn status() -> Result<Option<ModelInfo>, ApiError> {
    api::get(STATUS).await
}

pub async fn check() -> Result<ModelCheck, ApiError> {
    api::call(Method::POST, "/api/model/test").await
}

/// Ends a request when it is dropped.
pub struct Asking(Option<AbortController>);

impl Drop for Asking {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

/// Puts a question of the flow with the id `flow` to the model. `on_words` hears each further piece of its words.
///
/// The request goes on while the [`Asking`] is kept. Once that is dropped, the future gives a failure.
pub fn ask<W: FnMut(&str)>(
    flow: &str,
    asked: &Asked,
    mut on_words: W,
) -> (Asking, impl Future<Output = Result<Answer, ModelFailure>> + use<W>) {
    let (asking, request) = post(&format!("/api/flows/{flow}/model/ask"), asked);
    let hear = move |line: &[u8]| match serde_json::from_slice(line) {
        Ok(Heard::Words(words)) => {
            on_words(&words);
            None
        }
        Ok(Heard::Answer(answer)) => Some(Ok(answer)),
        Ok(Heard::Failure(failure)) => Some(Err(failure)),
        Err(_) => Some(Err(lost())),
    };
    (asking, async move { read_lines(request, hear).await? })
}

pub fn post(path: &str, body: &impl serde::Serialize) -> (Asking, Result<Request, gloo::net::Error>) {
    let asking = Asking(AbortController::new().ok());
    let signal = asking.0.as_ref().map(AbortController::signal);
    (asking, Request::post(path).abort_signal(signal.as_ref()).json(body))
}

/// Gives `hear` each line of the answer as it comes, until it makes something of one.
pub async fn read_lines<T>(
    request: Result<Request, gloo::net::Error>,
    mut hear: impl FnMut(&[u8]) -> Option<T>,
) -> Result<T, ModelFailure> {
    let body = api::open(request).await.map_err(refusal)?.body().ok_or_else(lost)?;
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let mut line = Vec::new();
    loop {
        let piece = JsFuture::from(reader.read()).await.and_then(|read| Reflect::get(&read, &"value".into()));
        for byte in piece.and_then(JsCast::dyn_into::<Uint8Array>).map_err(|_| lost())?.to_vec() {
            if byte != b'\n' {
                line.push(byte);
            } else if let Some(made) = hear(&std::mem::take(&mut line)) {
                return Ok(made);
            }
        }
    }
}

fn lost() -> ModelFailure {
    ModelFailure::new(FailureKind::CutOff, "The connection was lost before the end of the model's reply.")
}

fn refusal(error: ApiError) -> ModelFailure {
    let kind = match error.status() {
        None => FailureKind::Unreachable,
        Some(429) => FailureKind::RateLimited,
        Some(_) => FailureKind::Refused,
    };
    ModelFailure::new(kind, error.to_string())
}

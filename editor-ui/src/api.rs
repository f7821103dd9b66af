//! Requests to the server.

use flow_core::edit::Conflict;
use flow_core::sync::Problem;
pub use gloo::net::http::Method;
use gloo::net::http::{Request, RequestBuilder, Response};
use gloo::timers::future::TimeoutFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The pauses before a read is made again. One server may have died under it, and the next try reaches another.
const AGAIN_MS: [u32; 2] = [100, 400];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ApiError {
    /// No answer came from Turnwise, so it is worth trying again.
    #[error("The server cannot be reached.")]
    Offline,
    #[error("{}", .0.detail)]
    Refused(Box<Problem>),
}

impl ApiError {
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Offline => None,
            Self::Refused(problem) => Some(problem.status),
        }
    }

    /// Why a batch was refused, if that is what happened.
    pub fn conflict(&self) -> Option<Conflict> {
        match self {
            Self::Offline => None,
            Self::Refused(problem) => problem.conflict.clone(),
        }
    }

    /// Whether the same request may do better later.
    pub fn may_pass(&self) -> bool {
        matches!(self.status(), None | Some(429 | 502..=504))
    }

    pub fn is_signed_out(&self) -> bool {
        self.status() == Some(401)
    }
}

pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T, ApiError> {
    parse(fetch(path).await?)
}

pub async fn get_bytes(path: &str) -> Result<Vec<u8>, ApiError> {
    Ok(fetch(path).await?.1)
}

/// A request without a body.
pub async fn call<T: DeserializeOwned>(method: Method, path: &str) -> Result<T, ApiError> {
    read(RequestBuilder::new(path).method(method).build()).await
}

pub async fn send<T: DeserializeOwned>(method: Method, path: &str, body: &impl Serialize) -> Result<T, ApiError> {
    read(RequestBuilder::new(path).method(method).json(body)).await
}

/// Posts a file's bytes as they are.
pub async fn upload<T: DeserializeOwned>(path: &str, bytes: &web_sys::Blob) -> Result<T, ApiError> {
    read(Request::post(path).body(bytes)).await
}

pub async fn put_file<T: DeserializeOwned>(path: &str, bytes: &web_sys::Blob) -> Result<T, ApiError> {
    read(Request::put(path).body(bytes)).await
}

async fn read<T: DeserializeOwned>(request: Result<Request, gloo::net::Error>) -> Result<T, ApiError> {
    parse(exchange(request).await?)
}

fn parse<T: DeserializeOwned>((response, body): (Response, Vec<u8>)) -> Result<T, ApiError> {
    // An answer without content reads as `()`.
    serde_json::from_slice(if body.is_empty() { b"null" } else { &body }).map_err(|_| unexpected(&response))
}

async fn fetch(path: &str) -> Result<(Response, Vec<u8>), ApiError> {
    let mut pauses = AGAIN_MS.into_iter();
    loop {
        match (exchange(Request::get(path).build()).await, pauses.next()) {
            (Err(ApiError::Offline), Some(pause)) => TimeoutFuture::new(pause).await,
            (answer, _) => return answer,
        }
    }
}

/// Not generic, so that the wasm holds it once.
async fn exchange(request: Result<Request, gloo::net::Error>) -> Result<(Response, Vec<u8>), ApiError> {
    let response = open(request).await?;
    let body = response.binary().await.map_err(|_| ApiError::Offline)?;
    Ok((response, body))
}

/// An answer that is no refusal, with its body unread.
pub async fn open(request: Result<Request, gloo::net::Error>) -> Result<Response, ApiError> {
    let offline = |_| ApiError::Offline;
    let response = request.map_err(offline)?.send().await.map_err(offline)?;
    if response.ok() {
        return Ok(response);
    }
    let body = response.binary().await.map_err(offline)?;
    Err(serde_json::from_slice(&body).map_or_else(|_| unexpected(&response), ApiError::Refused))
}

/// An answer that is not in the API's form, such as a proxy's own page.
fn unexpected(response: &Response) -> ApiError {
    match response.status() {
        500.. => ApiError::Offline,
        status => ApiError::Refused(Box::new(Problem {
            status,
            title: response.status_text(),
            detail: format!("The server gave an answer that this page cannot read (status {status})."),
            code: "unexpected-answer".into(),
            line: None,
            column: None,
            conflict: None,
        })),
    }
}

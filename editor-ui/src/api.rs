//! Requests to the server.

use flow_core::edit::Conflict;
use flow_core::limits::{Excess, MAX_FILE_BYTES};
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
    parse(exchange(&|| RequestBuilder::new(path).method(method.clone()).build()).await?)
}

pub async fn send<T: DeserializeOwned>(method: Method, path: &str, body: &impl Serialize) -> Result<T, ApiError> {
    parse(exchange(&|| RequestBuilder::new(path).method(method.clone()).json(body)).await?)
}

/// Posts a file's bytes as they are.
pub async fn upload<T: DeserializeOwned>(path: &str, bytes: &web_sys::Blob) -> Result<T, ApiError> {
    require_within_limit(bytes)?;
    parse(exchange(&|| Request::post(path).body(bytes)).await?)
}

pub async fn put_file<T: DeserializeOwned>(path: &str, bytes: &web_sys::Blob) -> Result<T, ApiError> {
    require_within_limit(bytes)?;
    parse(exchange(&|| Request::put(path).body(bytes)).await?)
}

/// The server's refusal of too large a file, which a browser does not hear while it is still sending.
pub fn require_within_limit(file: &web_sys::Blob) -> Result<(), ApiError> {
    match file.size() > MAX_FILE_BYTES as f64 {
        true => Err(refusal(413, Excess::Bytes.code(), Excess::Bytes.sentence())),
        false => Ok(()),
    }
}

fn parse<T: DeserializeOwned>((response, body): (Response, Vec<u8>)) -> Result<T, ApiError> {
    // An answer without content reads as `()`.
    serde_json::from_slice(if body.is_empty() { b"null" } else { &body }).map_err(|_| unexpected(&response))
}

async fn fetch(path: &str) -> Result<(Response, Vec<u8>), ApiError> {
    let mut pauses = AGAIN_MS.into_iter();
    loop {
        match (exchange(&|| Request::get(path).build()).await, pauses.next()) {
            (Err(ApiError::Offline), Some(pause)) => TimeoutFuture::new(pause).await,
            (answer, _) => return answer,
        }
    }
}

type Made = Result<Request, gloo::net::Error>;

/// Waits out the server's allowance of requests. Not generic, so that the wasm holds it once.
async fn exchange(request: &dyn Fn() -> Made) -> Result<(Response, Vec<u8>), ApiError> {
    loop {
        let response = answer_to(request()).await?;
        match body_of(&response).await {
            Err(ApiError::Refused(problem)) if problem.code == "rate-limited" => {
                let seconds = response.headers().get("retry-after").and_then(|it| it.parse::<u32>().ok());
                TimeoutFuture::new(seconds.unwrap_or(1).clamp(1, 60) * 1000).await;
            }
            body => return Ok((response, body?)),
        }
    }
}

/// An answer that is no refusal, with its body unread.
pub async fn open(request: Made) -> Result<Response, ApiError> {
    let response = answer_to(request).await?;
    if !response.ok() {
        body_of(&response).await?;
    }
    Ok(response)
}

async fn answer_to(request: Made) -> Result<Response, ApiError> {
    let offline = |_| ApiError::Offline;
    request.map_err(offline)?.send().await.map_err(offline)
}

/// Fails with the refusal, if it is one.
async fn body_of(response: &Response) -> Result<Vec<u8>, ApiError> {
    let body = response.binary().await.map_err(|_| ApiError::Offline)?;
    if response.ok() {
        return Ok(body);
    }
    Err(serde_json::from_slice(&body).map_or_else(|_| unexpected(response), ApiError::Refused))
}

/// An answer that is not in the API's form, such as a proxy's own page.
fn unexpected(response: &Response) -> ApiError {
    match response.status() {
        500.. => ApiError::Offline,
        status => {
            let detail = format!("The server gave an answer that this page cannot read (status {status}).");
            refusal(status, "unexpected-answer", detail)
        }
    }
}

fn refusal(status: u16, code: &str, detail: String) -> ApiError {
    let (title, code) = (String::new(), code.into());
    ApiError::Refused(Box::new(Problem { status, title, detail, code, line: None, column: None, conflict: None }))
}

//! A request's body, as an argument. It comes last, so it is read only once the caller has been let in.

use super::error::{ApiError, ApiResult};
use crate::App;
use crate::drafts::{heavy, heavy_on};
use crate::limits::{Carrier, LARGE_BYTES, LongestText, MAX_JSON_BYTES, admit_carried, read_body};
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use flow_core::limits::MAX_FILE_BYTES;
use serde::de::DeserializeOwned;

/// A body this small is parsed sooner than another thread could be woken.
const PARSED_AT_ONCE_BYTES: usize = 16 << 10;

/// A body of any content type.
pub struct Upload<const LIMIT: usize = MAX_FILE_BYTES>(pub Bytes);

impl<const LIMIT: usize> FromRequest<App> for Upload<LIMIT> {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> ApiResult<Self> {
        read_body(app, request, LIMIT, |_| Ok(())).await.map(Self)
    }
}

/// A JSON object, whatever its content type says.
pub struct JsonBody<T, const LIMIT: usize = MAX_JSON_BYTES>(pub T);

impl<T: DeserializeOwned + Send + 'static, const LIMIT: usize> FromRequest<App> for JsonBody<T, LIMIT> {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> ApiResult<Self> {
        let Upload::<LIMIT>(bytes) = Upload::from_request(request, app).await?;
        parse_small(bytes).await.map(Self)
    }
}

/// As `JsonBody`, for one that may hold whole files.
pub struct JsonFiles<T>(pub T);

impl<T: Carrier> FromRequest<App> for JsonFiles<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> ApiResult<Self> {
        let mut longest = LongestText::default();
        let bytes = read_body(app, request, T::MAX_BYTES, |part| longest.follow(part)).await?;
        if bytes.len() <= LARGE_BYTES {
            return parse_small(bytes).await.map(Self);
        }
        heavy_on(bytes.len(), move || admit_carried::<T>(&bytes).and_then(|()| parse(&bytes))).await?.map(Self)
    }
}

async fn parse_small<T: DeserializeOwned + Send + 'static>(bytes: Bytes) -> ApiResult<T> {
    if bytes.len() <= PARSED_AT_ONCE_BYTES { parse(&bytes) } else { heavy(move || parse(&bytes)).await? }
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> ApiResult<T> {
    let misread = |why: &str| ApiError::BadRequest(format!("The body is not the JSON expected here: {why}."));
    // serde would take a list's items for the fields, in order.
    if body.trim_ascii_start().starts_with(b"[") {
        return Err(misread("it is a list, and must be an object"));
    }
    serde_json::from_slice(body).map_err(|why| misread(&why.to_string()))
}

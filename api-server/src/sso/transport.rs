//! Carries the OpenID Connect library's requests on our own client.

use crate::outbound;
use axum::http::Response;
use openidconnect::{AsyncHttpClient, HttpRequest, HttpResponse};
use std::pin::Pin;
use url::Url;

const MAX_ANSWER_BYTES: usize = 1 << 20;

pub struct Transport(pub reqwest::Client);

#[derive(Debug, thiserror::Error)]
pub enum TransportError {
    #[error(transparent)]
    Request(#[from] reqwest::Error),
    #[error("{0} is not an https address")]
    Unprotected(String),
    #[error("its answer is over 1 MB")]
    TooLarge,
}

/// Whether nobody can read or change what goes there.
pub fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && outbound::is_loopback(url))
}

impl<'c> AsyncHttpClient<'c> for Transport {
    type Error = TransportError;
    type Future = Pin<Box<dyn Future<Output = Result<HttpResponse, TransportError>> + Send + 'c>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let request = reqwest::Request::try_from(request)?;
            if !is_protected(request.url()) {
                return Err(TransportError::Unprotected(request.url().to_string()));
            }
            let mut reply = self.0.execute(request).await?;
            let mut answer = Response::new(Vec::new());
            *answer.status_mut() = reply.status();
            *answer.headers_mut() = reply.headers().clone();
            while let Some(chunk) = reply.chunk().await? {
                answer.body_mut().extend_from_slice(&chunk);
                if answer.body().len() > MAX_ANSWER_BYTES {
                    return Err(TransportError::TooLarge);
                }
            }
            Ok(answer)
        })
    }
}

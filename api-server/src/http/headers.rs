//! Headers that tell a browser what it may do with a response.

use axum::http::header::IF_NONE_MATCH;
use axum::http::{HeaderMap, HeaderName, HeaderValue};
use axum::response::{IntoResponseParts, Response, ResponseParts};
use flow_core::team::VersionNumber;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::convert::Infallible;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
    connect-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' blob: data:; \
    font-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// For an SVG, which a browser would otherwise treat as a page of this site.
pub const PICTURE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox";

/// Each of these, unless the route has set it.
const DEFAULTS: [(&str, &str); 6] = [
    ("content-security-policy", CONTENT_SECURITY_POLICY),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

pub async fn protect(mut response: Response) -> Response {
    for (name, value) in DEFAULTS {
        response.headers_mut().entry(HeaderName::from_static(name)).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// A `Content-Disposition` that saves under `filename`, with a plain stand-in for older clients (RFC 6266).
pub fn attachment(filename: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let plain = filename.replace(|c: char| !(c.is_ascii_alphanumeric() || " .-_".contains(c)), "_");
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{}", utf8_percent_encode(filename, ESCAPED))
}

/// Whether the caller says that it has what `tag`, in quotes, names.
pub fn is_held(request: &HeaderMap, tag: &str) -> bool {
    request.get_all(IF_NONE_MATCH).iter().any(|held| held.to_str().is_ok_and(|held| held == "*" || held.contains(tag)))
}

/// Which state of a flow a download is of.
#[derive(Clone, Copy)]
pub enum Provenance {
    Draft,
    Published(VersionNumber),
    Version(VersionNumber),
}

impl IntoResponseParts for Provenance {
    type Error = Infallible;

    fn into_response_parts(self, mut response: ResponseParts) -> Result<ResponseParts, Infallible> {
        let source = match self {
            Self::Draft => "draft",
            Self::Published(_) => "published",
            Self::Version(_) => "version",
        };
        response.headers_mut().insert("turnwise-source", HeaderValue::from_static(source));
        if let Self::Published(number) | Self::Version(number) = self {
            response.headers_mut().insert("turnwise-version", number.into());
        }
        Ok(response)
    }
}

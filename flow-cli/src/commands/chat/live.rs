//! The flow's own HTTP requests, which only `--live-actions` sends.

use api_server::outbound::{client_for, web_address};
use flow_core::run::{HttpRequest, Outcome, Response};
use reqwest::Method;
use std::time::Duration;

const LARGEST_REPLY: usize = 4 << 20;
/// For a request whose own time-out makes no sense.
const USUAL_WAIT: Duration = Duration::from_secs(30);

pub async fn send(request: &HttpRequest) -> Response {
    let Some(url) = web_address(&request.url) else {
        return Response::failure("its address is not a whole URL that starts with https:// or http://");
    };
    let Ok(method) = Method::from_bytes(request.method.to_uppercase().as_bytes()) else {
        return Response::failure("its method is not one that HTTP has");
    };
    let wait = Duration::try_from_secs_f64(request.timeout_seconds).ok().filter(|wait| !wait.is_zero());
    let exchange = async {
        let mut sending = client_for(&url).build()?.request(method, url);
        for (name, value) in &request.headers {
            sending = sending.header(name, value);
        }
        if let Some(body) = &request.body {
            sending = sending.body(body.clone());
        }
        read(sending.send().await?).await
    };
    // The client's own errors name the address, which may hold a secret.
    match tokio::time::timeout(wait.unwrap_or(USUAL_WAIT), exchange).await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) if error.is_builder() => Response::failure("one of its headers cannot be sent"),
        Ok(Err(_)) => Response::failure("its server could not be reached, or broke off"),
        Err(_) => Response::timeout(),
    }
}

async fn read(mut reply: reqwest::Response) -> reqwest::Result<Response> {
    let mut bytes = Vec::new();
    while let Some(chunk) = reply.chunk().await? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > LARGEST_REPLY {
            return Ok(Response::failure(format!("its reply is past the limit of {} MB", LARGEST_REPLY >> 20)));
        }
    }
    let headers = reply.headers().iter();
    Ok(Response {
        outcome: if reply.status().is_success() { Outcome::Success } else { Outcome::Failure },
        status: Some(reply.status().as_u16()),
        headers: headers
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
            .collect(),
        body: serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()),
    })
}

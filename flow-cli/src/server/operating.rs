//! The flag of the metrics, and the allocator whose memory an idle server gives back.

use crate::failure::{Failure, Outcome};
use api_server::Operating;

const MIN_TOKEN_CHARS: usize = 16;

/// The C library's own keeps hundreds of megabytes after a busy hour, and cannot be asked for them in safe Rust.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(clap::Args)]
pub struct OperatingFlags {
    /// Serve Prometheus metrics at /metrics to whoever sends this bearer token, of at least 16 characters
    #[arg(long, env = "TURNWISE_METRICS_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    metrics_token: Option<String>,
}

impl OperatingFlags {
    pub fn operating(&self) -> Outcome<Operating> {
        // A container's settings often hold a variable that is empty.
        let token = self.metrics_token.as_deref().map(str::trim).filter(|token| !token.is_empty());
        if token.is_some_and(|token| token.chars().count() < MIN_TOKEN_CHARS) {
            return Err(Failure::Usage(format!(
                "--metrics-token needs at least {MIN_TOKEN_CHARS} characters. `openssl rand -hex 32` makes one"
            )));
        }
        Ok(Operating::new(token.map(String::from), || mimalloc::collect(true)))
    }
}

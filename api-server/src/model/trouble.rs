//! What can go wrong with one request, and how that is told.

use crate::outbound::retry_after;
use flow_core::run::{FailureKind, Json, KeyState, ModelFailure, ModelInfo};
use flow_core::secrets;
use std::time::Duration;

/// Of the provider's own explanation.
const LONGEST_QUOTE: usize = 300;

pub enum Trouble {
    NoKey,
    Unreachable,
    /// Nothing came for so long.
    Silent(Duration),
    /// Something came, and then nothing for so long.
    Stalled(Duration),
    /// A refusal, or an error in the stream, which has no status.
    Told {
        status: Option<u16>,
        body: String,
        wait: Option<Duration>,
    },
    CutOff,
    Endless,
    Filtered,
    Unreadable,
    BadArguments,
    /// The request could not be put in the provider's form.
    Unsendable(String),
}

impl From<genai::Error> for Trouble {
    fn from(error: genai::Error) -> Self {
        use genai::Error::*;
        match error {
            HttpError { status, body, headers, .. } => {
                Self::Told { status: Some(status.as_u16()), body, wait: retry_after(&headers) }
            }
            ChatResponse { body, .. } => Self::Told { status: None, body: body.to_string(), wait: None },
            WebStream { error, .. } => match error.downcast::<genai::Error>() {
                Ok(inner) => (*inner).into(),
                Err(other) => match other.downcast_ref::<reqwest::Error>() {
                    Some(error) if error.is_body() || error.is_decode() => Self::CutOff,
                    Some(_) => Self::Unreachable,
                    None => Self::Unreadable,
                },
            },
            StreamParse { .. } | JsonValueExt(_) | SerdeJson(_) | InvalidJsonResponseElement { .. } => Self::Unreadable,
            other => Self::Unsendable(other.to_string()),
        }
    }
}

impl Trouble {
    /// How long the provider asks to be left alone, if the same request may then succeed.
    pub fn pause(&self) -> Option<Duration> {
        let Self::Told { body, wait, .. } = self else { return None };
        let passes = matches!(self.kind(), FailureKind::RateLimited | FailureKind::Unavailable);
        (passes && !body.contains("insufficient_quota")).then(|| wait.unwrap_or_default())
    }

    fn kind(&self) -> FailureKind {
        match self {
            Self::NoKey => FailureKind::NoKey,
            Self::Unreachable => FailureKind::Unreachable,
            Self::Silent(_) | Self::Stalled(_) => FailureKind::TimedOut,
            Self::Told { status: Some(401 | 403), .. } => FailureKind::KeyRefused,
            Self::Told { status: Some(404), .. } => FailureKind::UnknownModel,
            Self::Told { status: Some(429), .. } => FailureKind::RateLimited,
            Self::Told { status: None, body, .. } if body.contains("rate_limit") => FailureKind::RateLimited,
            Self::Told { status: None | Some(408 | 500..), .. } => FailureKind::Unavailable,
            Self::Told { .. } | Self::Filtered | Self::Unsendable(_) => FailureKind::Refused,
            Self::CutOff => FailureKind::CutOff,
            Self::Endless | Self::Unreadable | Self::BadArguments => FailureKind::Malformed,
        }
    }

    pub fn told(self, model: &ModelInfo, hidden: &[String]) -> ModelFailure {
        let ModelInfo { name, provider, address, key_variable, key } = model;
        let kind = self.kind();
        let message = match self {
            Self::NoKey => format!("{provider} needs a key. Set {key_variable}, and start Turnwise again."),
            Self::Unreachable => format!(
                "The model cannot be reached at {address}. Check that it is running, and that its certificate is trusted."
            ),
            Self::Silent(time) => format!("The model did not start to answer within {}.", seconds(time)),
            Self::Stalled(time) => format!("The model stopped in the middle of its reply for {}.", seconds(time)),
            Self::CutOff => "The model's reply was cut off before its end.".into(),
            Self::Endless => "The model's reply went on for too long, and was stopped.".into(),
            Self::Filtered => "The provider's content filter withheld the model's reply.".into(),
            Self::Unreadable => {
                format!("The reply from {address} cannot be read. Check that it is the base address of a model's API.")
            }
            Self::BadArguments => "The model called a tool with values that cannot be read.".into(),
            Self::Unsendable(why) => format!("This cannot be put to {name}: {}", quoted(&why, hidden)),
            // Providers quote part of a refused key, so their words are left out.
            Self::Told { .. } if kind == FailureKind::KeyRefused => match key {
                KeyState::Set => format!("{address} refused the key in {key_variable}, or its use for this model."),
                _ => format!("{address} refused to let Turnwise in. If it needs a key, set {key_variable}."),
            },
            Self::Told { status, body, wait } => {
                let status = status.map(|status| format!(" (status {status})")).unwrap_or_default();
                let what = match kind {
                    FailureKind::UnknownModel => {
                        format!("There is no {name} at {address}. Check the name and the address.")
                    }
                    FailureKind::RateLimited => {
                        let wait = wait.map_or_else(|| "a moment".into(), seconds);
                        format!("The model's rate limit has been reached. Try again in {wait}.")
                    }
                    FailureKind::Unavailable => format!("The model's server has a fault, or is overloaded{status}."),
                    _ => format!("The model's server refused the request{status}."),
                };
                match explanation(&body) {
                    Some(words) => format!("{what} It said: {}", quoted(&words, hidden)),
                    None => what,
                }
            }
        };
        ModelFailure::new(kind, message)
    }
}

/// The message in a provider's JSON error. Any other body is a proxy's page.
fn explanation(body: &str) -> Option<String> {
    let body: Json = serde_json::from_str(body).ok()?;
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail", ""];
    places.into_iter().find_map(|place| Some(body.pointer(place)?.as_str()?.to_owned()))
}

fn quoted(words: &str, hidden: &[String]) -> String {
    let words = hidden.iter().fold(words.to_owned(), |words, secret| words.replace(secret, "***"));
    let words = secrets::mask(&words).split_whitespace().collect::<Vec<_>>().join(" ");
    let end = words.floor_char_boundary(LONGEST_QUOTE);
    format!("“{}{}”", &words[..end], if end < words.len() { "…" } else { "" })
}

fn seconds(time: Duration) -> String {
    match time.as_millis().div_ceil(1000) {
        0 | 1 => "a second".into(),
        seconds => format!("{seconds} seconds"),
    }
}

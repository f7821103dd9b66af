//! One journey to the provider and back. The browser carries it in a cookie and `state` is that cookie's signature,
//! so any server can finish what another began, and only for the browser that began it.

use crate::http::error::{ApiError, ApiResult};
use crate::store::{Store, now};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use openidconnect::CsrfToken;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use std::time::Duration;
use url::{Position, Url};

pub const CALLBACK_PATH: &str = "/api/sign-in/sso/callback";
pub const LIFETIME: Duration = Duration::from_mins(15);
/// A cookie holds 4 kB.
const MAX_NEXT_BYTES: usize = 1500;

#[derive(Serialize, Deserialize)]
pub enum Intent {
    SignIn {
        next: String,
    },
    Join {
        secret: String,
    },
    Reset {
        secret: String,
    },
    /// The id of the session that asked.
    Link {
        session: String,
    },
}

impl Intent {
    /// `next` counts only if it is a page of this server.
    pub fn sign_in(next: Option<&str>) -> Self {
        let own = |next: &str| {
            let root = Url::parse("http://turnwise.invalid").ok()?;
            let url = root.join(next).ok().filter(|url| url.origin() == root.origin())?;
            let path = &url[Position::BeforePath..];
            (path.starts_with('/') && !path.starts_with("//") && path.len() <= MAX_NEXT_BYTES).then(|| path.to_owned())
        };
        Self::SignIn { next: next.and_then(own).unwrap_or_else(|| "/".into()) }
    }
}

#[derive(Serialize, Deserialize)]
struct Carried {
    salt: String,
    expires_at: i64,
    intent: Intent,
}

pub struct Attempt {
    pub intent: Intent,
    pub cookie: String,
    expires_at: i64,
    signer: Hmac<Sha256>,
}

impl Attempt {
    pub async fn begin(store: &Store, intent: Intent) -> ApiResult<Self> {
        let expires_at = now() + LIFETIME.as_millis() as i64;
        let carried = Carried { salt: CsrfToken::new_random().secret().clone(), expires_at, intent };
        let cookie = BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(&carried).map_err(ApiError::internal)?);
        Ok(Self { intent: carried.intent, signer: signer(store, &cookie).await?, cookie, expires_at })
    }

    /// None unless a server of ours gave that cookie with that state.
    pub async fn resume(store: &Store, cookie: &str, state: &str) -> ApiResult<Option<Self>> {
        let signer = signer(store, cookie).await?;
        let read = || {
            signer.clone().chain_update("state").verify_slice(&hex::decode(state).ok()?).ok()?;
            serde_json::from_slice::<Carried>(&BASE64_URL_SAFE_NO_PAD.decode(cookie).ok()?).ok()
        };
        let carried = read();
        Ok(carried.map(|Carried { intent, expires_at, .. }| Self { intent, cookie: cookie.into(), expires_at, signer }))
    }

    pub fn has_expired(&self) -> bool {
        self.expires_at <= now()
    }

    pub fn state(&self) -> String {
        self.derived("state")
    }

    pub fn nonce(&self) -> String {
        self.derived("nonce")
    }

    /// For PKCE. The browser never sees it.
    pub fn verifier(&self) -> String {
        self.derived("verifier")
    }

    fn derived(&self, purpose: &str) -> String {
        hex::encode(self.signer.clone().chain_update(purpose).finalize().into_bytes())
    }
}

async fn signer(store: &Store, cookie: &str) -> ApiResult<Hmac<Sha256>> {
    let signer = Hmac::<Sha256>::new_from_slice(store.sign_on_key().await?.as_bytes()).map_err(ApiError::internal)?;
    Ok(signer.chain_update(cookie).chain_update(" "))
}

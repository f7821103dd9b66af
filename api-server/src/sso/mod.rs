//! Single sign-on by OpenID Connect.

mod attempt;
mod entry;
mod profile;
mod provider;
mod rules;
mod transport;

pub(crate) use attempt::{Attempt, CALLBACK_PATH, Intent, LIFETIME};
pub(crate) use entry::{Answer, conclude};
pub use rules::JoinRule;

use crate::Services;
use crate::http::error::{ApiError, ApiResult};
use provider::Provider;
use std::sync::Arc;
use std::time::Duration;

/// What the operator says. It has no `Debug`, so that the secret cannot slip into a log.
pub struct SsoSettings {
    pub issuer: String,
    pub client_id: String,
    /// A public client has none.
    pub client_secret: Option<String>,
    /// What people call the provider.
    pub label: String,
    /// `openid` is always asked for.
    pub scopes: Vec<String>,
    /// Without any, only those who are invited or have linked get in.
    pub join_rules: Vec<JoinRule>,
    pub groups_claim: String,
    /// How long it is until the provider is asked again.
    pub session_lifetime: Duration,
    pub has_passwords: bool,
    /// How long the provider may take over one request.
    pub patience: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum SsoError {
    #[error(
        "the issuer must be an https address with no query, such as https://accounts.google.com, and without /.well-known/openid-configuration"
    )]
    Issuer,
    #[error("no requests can be made to the sign-in provider: {0}")]
    Client(#[from] reqwest::Error),
}

#[derive(Clone)]
pub struct SingleSignOn {
    pub(crate) settings: Arc<SsoSettings>,
    pub(crate) provider: Arc<Provider>,
}

impl SingleSignOn {
    /// It asks the provider nothing yet, so the server starts while that is down.
    pub fn new(settings: SsoSettings) -> Result<Self, SsoError> {
        let settings = Arc::new(settings);
        Ok(Self { provider: Arc::new(Provider::new(settings.clone())?), settings })
    }

    /// Logs what is wrong with the provider, if anything, before the first person finds out.
    pub async fn check(self) {
        self.provider.metadata().await.ok();
    }
}

impl Services {
    pub(crate) fn has_passwords(&self) -> bool {
        self.sso.as_ref().is_none_or(|sso| sso.settings.has_passwords)
    }

    pub(crate) fn require_passwords(&self) -> ApiResult<()> {
        let why = "Passwords are turned off on this server. Use single sign-on.";
        if self.has_passwords() { Ok(()) } else { Err(ApiError::Forbidden("no-passwords", why.into())) }
    }
}

//! The protocol: where to send the browser, and whether to believe what comes back.

use super::profile::Profile;
use super::transport::{Transport, is_protected};
use super::{Attempt, SsoError, SsoSettings};
use crate::names::one_line;
use crate::outbound;
use flow_core::secrets;
use flow_core::team::Rebuff;
use openidconnect::core::{
    CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm, CoreProviderMetadata,
};
use openidconnect::{
    AccessToken, AdditionalClaims, AuthType, AuthorizationCode, ClaimsVerificationError, ClientId, ClientSecret,
    CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, IdToken, IdTokenClaims, IssuerUrl, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RequestTokenError, Scope, SubjectIdentifier,
    TokenResponse, UserInfoClaims,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;

/// How long its addresses and keys are remembered, and so how long a withdrawn key is still believed.
const FRESH_FOR: Duration = Duration::from_mins(5);
const GOOGLE: &str = "https://accounts.google.com";

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;
type SignedClaims = IdToken<OtherClaims, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>;
type Claims = IdTokenClaims<OtherClaims, CoreGenderClaim>;

/// Each provider has its own names for groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct OtherClaims {
    #[serde(flatten)]
    all: Map<String, Value>,
}

impl AdditionalClaims for OtherClaims {}

/// The provider has vouched for this subject.
pub struct Proof {
    pub subject: String,
    claims: Value,
    access_token: AccessToken,
}

pub struct Provider {
    settings: Arc<SsoSettings>,
    issuer: IssuerUrl,
    transport: Transport,
    known: Mutex<Option<(Instant, CoreProviderMetadata)>>,
}

impl Provider {
    pub fn new(settings: Arc<SsoSettings>) -> Result<Self, SsoError> {
        let issuer = IssuerUrl::new(settings.issuer.clone()).map_err(|_| SsoError::Issuer)?;
        let url = issuer.url();
        if !is_protected(url) || url.query().is_some() || url.password().is_some() || issuer.contains("/.well-known/") {
            return Err(SsoError::Issuer);
        }
        let transport = Transport(outbound::client_for(url).timeout(settings.patience).build()?);
        Ok(Self { settings, issuer, transport, known: Mutex::default() })
    }

    pub async fn metadata(&self) -> Result<CoreProviderMetadata, Rebuff> {
        let known = self.known.lock().await.clone();
        match known {
            Some((since, metadata)) if since.elapsed() < FRESH_FOR => Ok(metadata),
            _ => self.discover().await,
        }
    }

    async fn discover(&self) -> Result<CoreProviderMetadata, Rebuff> {
        let found = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.transport).await;
        let metadata = found.map_err(|error| self.failed(Rebuff::ProviderDown, &error))?;
        if !is_protected(metadata.authorization_endpoint().url()) {
            return Err(self.logged(Rebuff::ProviderDown, "its authorization endpoint is not an https address"));
        }
        *self.known.lock().await = Some((Instant::now(), metadata.clone()));
        Ok(metadata)
    }

    fn client(&self, metadata: CoreProviderMetadata) -> Client {
        // The standard's default is Basic.
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let secret = self.settings.client_secret.clone().map(ClientSecret::new);
        CoreClient::from_provider_metadata(metadata, ClientId::new(self.settings.client_id.clone()), secret)
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
    }

    async fn client_returning_to(&self, callback: &str) -> Result<Client, Rebuff> {
        let callback = RedirectUrl::new(callback.into()).map_err(|error| self.failed(Rebuff::ServerFault, &error))?;
        Ok(self.client(self.metadata().await?).set_redirect_uri(callback))
    }

    /// Where to send the browser.
    pub async fn entrance(&self, attempt: &Attempt, callback: &str, asks_again: bool) -> Result<String, Rebuff> {
        let client = self.client_returning_to(callback).await?;
        let (state, nonce) = (CsrfToken::new(attempt.state()), Nonce::new(attempt.nonce()));
        let scopes = self.settings.scopes.iter().filter(|scope| *scope != "openid").cloned().map(Scope::new);
        let challenge = PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(attempt.verifier()));
        let request = client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, move || state, move || nonce);
        let mut request = request.add_scopes(scopes).set_pkce_challenge(challenge);
        if asks_again {
            // Every provider must know `login`, but Google lists only the other.
            request = request.add_prompt(if self.is_google() {
                CoreAuthPrompt::SelectAccount
            } else {
                CoreAuthPrompt::Login
            });
        }
        Ok(request.url().0.into())
    }

    /// Trades the code for an ID token, and checks that.
    pub async fn redeem(&self, attempt: &Attempt, callback: &str, code: &str) -> Result<Proof, Rebuff> {
        let client = self.client_returning_to(callback).await?;
        let request = client.exchange_code(AuthorizationCode::new(code.into()));
        let request = request.map_err(|error| self.failed(Rebuff::Misconfigured, &error))?;
        let request = request.set_pkce_verifier(PkceCodeVerifier::new(attempt.verifier()));
        let tokens = request.request_async(&self.transport).await.map_err(|error| match error {
            RequestTokenError::ServerResponse(_) => self.failed(Rebuff::Misconfigured, &error),
            _ => self.failed(Rebuff::ProviderDown, &error),
        })?;
        let token = tokens.id_token().ok_or_else(|| self.logged(Rebuff::Untrusted, "it sent no ID token"))?;
        let token: SignedClaims = token.to_string().parse().map_err(|error| self.failed(Rebuff::Untrusted, &error))?;
        let mut checked = self.checked(&client, &token, attempt);
        if matches!(checked, Err(ClaimsVerificationError::SignatureVerification(_))) {
            // It may have changed its keys.
            checked = self.checked(&self.client(self.discover().await?), &token, attempt);
        }
        let claims = checked.map_err(|error| self.failed(Rebuff::Untrusted, &error))?;
        Ok(Proof {
            subject: claims.subject().to_string(),
            claims: serde_json::to_value(claims).unwrap_or_default(),
            access_token: tokens.access_token().clone(),
        })
    }

    fn checked(
        &self,
        client: &Client,
        token: &SignedClaims,
        attempt: &Attempt,
    ) -> Result<Claims, ClaimsVerificationError> {
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        let claims = token.claims(&verifier, &Nonce::new(attempt.nonce()))?;
        // Some providers name further audiences. Then they must say that the token was made for us.
        let party = claims.authorized_party();
        if !party.map_or(claims.audiences().len() == 1, |party| **party == self.settings.client_id) {
            return Err(ClaimsVerificationError::InvalidAudience("the token was made for another client".into()));
        }
        if claims.subject().is_empty() || claims.subject().contains('\0') {
            return Err(ClaimsVerificationError::InvalidSubject("the token names nobody".into()));
        }
        Ok(claims.clone())
    }

    /// Okta and others leave addresses and groups out of the ID token, and give them only when asked.
    pub async fn profile(&self, proof: &Proof) -> Result<Profile, Rebuff> {
        let client = self.client(self.metadata().await?);
        let subject = SubjectIdentifier::new(proof.subject.clone());
        let mut sources = vec![proof.claims.clone()];
        if let Ok(request) = client.user_info(proof.access_token.clone(), Some(subject)) {
            let told: Result<UserInfoClaims<OtherClaims, CoreGenderClaim>, _> =
                request.request_async(&self.transport).await;
            let told = told.map_err(|error| self.failed(Rebuff::ProviderDown, &error))?;
            sources.push(serde_json::to_value(told).unwrap_or_default());
        }
        // Anyone can make a private Google account with their work address, and keep it after they have left.
        let vouches_for_address = !self.is_google() || proof.claims["hd"].is_string();
        Ok(Profile::of(&sources, &self.settings.groups_claim, vouches_for_address))
    }

    fn is_google(&self) -> bool {
        self.settings.issuer == GOOGLE
    }

    fn failed(&self, rebuff: Rebuff, error: &(dyn Error + 'static)) -> Rebuff {
        let causes: Vec<_> =
            std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect();
        self.logged(rebuff, &causes.join(": "))
    }

    /// The cause is for the operator alone. A provider may quote what it was sent.
    pub fn logged(&self, rebuff: Rebuff, cause: &str) -> Rebuff {
        let secret = self.settings.client_secret.as_deref();
        let cause = secret.map_or_else(|| cause.to_owned(), |secret| cause.replace(secret, "…"));
        let cause: String = one_line(&secrets::mask(&cause)).chars().take(600).collect();
        tracing::error!("single sign-on through {} failed: {cause}", self.settings.issuer);
        rebuff
    }
}

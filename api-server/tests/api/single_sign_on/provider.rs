//! A small provider on loopback, which checks what a real one would and says whatever it is told to.

use axum::extract::{Form, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use openidconnect::core::{CoreEdDsaPrivateSigningKey, CoreJwsSigningAlgorithm};
use openidconnect::{JsonWebKeyId, PrivateSigningKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{SystemTime, UNIX_EPOCH};

pub const CLIENT: &str = "turnwise";
pub const SECRET: &str = "hush-hush";

type Fields = HashMap<String, String>;

#[derive(Default)]
pub struct Mood {
    pub published_key: u8,
    /// None sends tokens unsigned.
    pub signing_key: Option<u8>,
    pub is_down: bool,
    pub is_silent: bool,
    pub takes_only_post: bool,
    /// Laid over the subject in the answer of the userinfo endpoint.
    pub told: Value,
    codes: HashMap<String, (Fields, Value)>,
}

#[derive(Clone)]
pub struct Provider {
    pub issuer: String,
    mood: Arc<Mutex<Mood>>,
}

impl Provider {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mood = Arc::new(Mutex::new(Mood { signing_key: Some(0), ..Mood::default() }));
        let provider = Self { issuer: format!("http://{}/realm", listener.local_addr().unwrap()), mood };
        let routes = Router::new()
            .route("/realm/.well-known/openid-configuration", get(describe))
            .route("/realm/keys", get(keys))
            .route("/realm/token", post(token))
            .route("/realm/me", get(user_info));
        tokio::spawn(axum::serve(listener, routes.with_state(provider.clone())).into_future());
        provider
    }

    pub fn mood(&self) -> MutexGuard<'_, Mood> {
        self.mood.lock().unwrap()
    }

    /// Someone signs in at `entrance`. `claims` are laid over a sound token's. Returns the path that they come back to.
    pub fn approve(&self, entrance: &str, claims: &Value) -> String {
        let asked = query_of(entrance);
        assert_eq!([&asked["response_type"], &asked["code_challenge_method"]], ["code", "S256"]);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
        let sound = json!({"iss": self.issuer, "aud": asked["client_id"], "iat": now, "exp": now + 60, "nonce": asked["nonce"]});
        let code = self.mood().codes.len().to_string();
        let back =
            format!("{}?code={code}&state={}", url::Url::parse(&asked["redirect_uri"]).unwrap().path(), asked["state"]);
        self.mood().codes.insert(code, (asked, overlaid(sound, claims)));
        back
    }
}

pub fn query_of(address: &str) -> Fields {
    url::Url::parse(address).unwrap().query_pairs().into_owned().collect()
}

/// Null takes a claim away.
pub fn overlaid(mut base: Value, over: &Value) -> Value {
    let all = base.as_object_mut().unwrap();
    all.extend(over.as_object().cloned().unwrap_or_default());
    all.retain(|_, value| !value.is_null());
    base
}

fn key(seed: u8) -> CoreEdDsaPrivateSigningKey {
    let der = [hex::decode("302e020100300506032b657004220420").unwrap(), vec![seed; 32]].concat();
    let kind = "PRIVATE KEY";
    let pem = format!("-----BEGIN {kind}-----\n{}\n-----END {kind}-----\n", BASE64_STANDARD.encode(der));
    CoreEdDsaPrivateSigningKey::from_ed25519_pem(&pem, Some(JsonWebKeyId::new(seed.to_string()))).unwrap()
}

async fn describe(State(provider): State<Provider>) -> Result<Json<Value>, StatusCode> {
    let is_silent = provider.mood().is_silent;
    if is_silent {
        std::future::pending::<()>().await;
    }
    let (issuer, mood) = (&provider.issuer, provider.mood());
    let description = json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/authorize"),
        "token_endpoint": format!("{issuer}/token"),
        "userinfo_endpoint": format!("{issuer}/me"),
        "jwks_uri": format!("{issuer}/keys"),
        "response_types_supported": ["code"],
        "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["EdDSA", "none"],
        "token_endpoint_auth_methods_supported": [if mood.takes_only_post { "client_secret_post" } else { "client_secret_basic" }],
    });
    if mood.is_down { Err(StatusCode::BAD_GATEWAY) } else { Ok(Json(description)) }
}

async fn keys(State(provider): State<Provider>) -> Json<Value> {
    Json(json!({"keys": [key(provider.mood().published_key).as_verification_key()]}))
}

/// It takes a code any number of times, so that only Turnwise stands in the way of a replay.
async fn token(
    State(provider): State<Provider>,
    headers: HeaderMap,
    Form(sent): Form<Fields>,
) -> Result<Json<Value>, (StatusCode, Json<Value>)> {
    let mood = provider.mood();
    if mood.is_down {
        return Err((StatusCode::BAD_GATEWAY, Json(json!("down"))));
    }
    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{CLIENT}:{SECRET}")));
    let is_client = match mood.takes_only_post {
        true => sent.get("client_secret").is_some_and(|secret| secret == SECRET),
        false => headers.get("authorization").is_some_and(|given| *given == basic),
    };
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&sent["code_verifier"]));
    let granted = mood.codes.get(&sent["code"]).filter(|(asked, _)| {
        is_client && asked["code_challenge"] == challenge && asked["redirect_uri"] == sent["redirect_uri"]
    });
    let (_, claims) = granted.ok_or((StatusCode::BAD_REQUEST, Json(json!({"error": "invalid_grant"}))))?;
    let header = json!({"alg": mood.signing_key.map_or("none", |_| "EdDSA"), "kid": mood.published_key.to_string()});
    let signed = [&header, claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let sign = |seed| key(seed).sign(&CoreJwsSigningAlgorithm::EdDsa, signed.as_bytes()).unwrap();
    let signature = BASE64_URL_SAFE_NO_PAD.encode(mood.signing_key.map(sign).unwrap_or_default());
    Ok(Json(
        json!({"token_type": "Bearer", "access_token": claims["sub"], "id_token": format!("{signed}.{signature}")}),
    ))
}

async fn user_info(State(provider): State<Provider>, headers: HeaderMap) -> Json<Value> {
    let subject = headers["authorization"].to_str().unwrap().trim_start_matches("Bearer ");
    Json(overlaid(json!({"sub": subject}), &provider.mood().told))
}

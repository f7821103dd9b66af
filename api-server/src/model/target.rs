//! From a model's name to its provider, address and key. Nothing here has `Debug`.

use crate::outbound::{client_for, web_address};
use base64::prelude::{BASE64_STANDARD, Engine};
use flow_core::check::{did_you_mean, nearest};
use flow_core::run::{KeyState, ModelInfo};
use genai::adapter::AdapterKind;
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use percent_encoding::percent_decode_str;
use url::Url;

/// What LiteLLM, and so SuperDialog, calls providers that `genai` knows by another name.
const ALIASES: [(&str, AdapterKind); 5] = [
    ("fireworks_ai", AdapterKind::Fireworks),
    ("ollama_chat", AdapterKind::Ollama),
    ("openrouter", AdapterKind::OpenRouter),
    ("together_ai", AdapterKind::Together),
    ("vertex_ai", AdapterKind::Vertex),
];
/// So short a value in an address is a setting, and hiding it would garble a message.
const SHORTEST_SECRET: usize = 4;

/// None of these repeats an address, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(
        "a model is named as provider/model, such as openai/gpt-5.1, anthropic/claude-haiku-4-5 or ollama/llama3.2, \
         or as scheme/model@base_url"
    )]
    Name,
    /// With a guess at what was meant.
    #[error("no provider is called `{0}`, and no address follows the model, as in {0}/model@http://host:8000/v1{1}")]
    Provider(String, String),
    #[error("the model's address must be a whole URL that starts with https:// or http://")]
    Address,
    /// Its variable.
    #[error("{0} holds a character that no key has, such as a line break")]
    Key(String),
    #[error("no model can be reached from this system, which may have no root certificates")]
    Client,
}

pub struct Target {
    pub info: ModelInfo,
    pub client: Client,
    pub service: ServiceTarget,
    /// The `Authorization` header, where the address's password or the provider's adapter calls for one of ours.
    pub authorization: Option<String>,
    /// All that must never be repeated.
    pub hidden: Vec<String>,
}

impl Target {
    pub async fn named(name: &str, environment: impl Fn(&str) -> Option<String>) -> Result<Self, ModelError> {
        let set = |name: &str| environment(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        let (scheme, model, address) = parts(name.trim())?;
        let provider = provider_of(&scheme);
        if address.is_none() && model.contains('@') && provider != Some(AdapterKind::Vertex) {
            return Err(ModelError::Address);
        }
        let prefix = scheme.to_ascii_uppercase().replace('-', "_");
        let address = address.map(String::from);
        let address =
            address.or_else(|| set(&format!("{prefix}_BASE_URL"))).or_else(|| set(&format!("{prefix}_API_BASE")));
        let given = address.map(|address| web_address(&address).ok_or(ModelError::Address)).transpose()?;

        // Only the scheme says which key is read, so a server that speaks OpenAI's protocol never gets OpenAI's key.
        let (own, usual) = (format!("{prefix}_API_KEY"), provider.and_then(|kind| kind.default_key_env_name()));
        let key_variable = usual.filter(|_| set(&own).is_none()).map_or(own, String::from);
        let key = set(&key_variable);
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(ModelError::Key(key_variable));
        }
        let key_state = match (&key, &given, provider) {
            (Some(_), ..) => KeyState::Set,
            (_, Some(_), _) | (.., Some(AdapterKind::Ollama | AdapterKind::Omlx)) => KeyState::Optional,
            _ => KeyState::Missing,
        };
        let (wire, mut url) = match (provider, given) {
            (provider, Some(url)) => wire_at(provider, url),
            (Some(kind), None) => (kind, usual_address(kind).await?),
            (None, None) => {
                let known = AdapterKind::all().iter().map(AdapterKind::as_lower_str);
                let guess = did_you_mean(nearest(&scheme, known));
                return Err(ModelError::Provider(scheme, guess));
            }
        };

        let mut hidden: Vec<String> = url.query_pairs().map(|(_, value)| value.into()).collect();
        hidden.retain(|value| value.len() >= SHORTEST_SECRET);
        let login = take_login(&mut url, &mut hidden);
        hidden.extend(key.clone());
        // Ollama's adapter sends no key, although a proxy in front of it may want one.
        let bearer = key.as_ref().filter(|_| wire == AdapterKind::Ollama).map(|key| format!("Bearer {key}"));
        Ok(Self {
            info: ModelInfo {
                name: format!("{scheme}/{model}"),
                provider: provider.map_or("OpenAI-style server", |kind| kind.as_str()).into(),
                address: url[..url::Position::AfterPath].trim_end_matches('/').into(),
                key_variable,
                key: key_state,
            },
            client: client(&url)?,
            service: ServiceTarget {
                endpoint: Endpoint::from_owned(url.as_str()),
                auth: AuthData::from_single(key.unwrap_or_else(|| "none".into())),
                model: ModelIden::new(wire, model),
            },
            authorization: login.or(bearer),
            hidden,
        })
    }

    /// Where to ask for an answer that fits a schema. Ollama's adapter drops one, but its OpenAI-style door takes it.
    pub fn service_for_schemas(&self) -> ServiceTarget {
        let mut service = self.service.clone();
        if let Some(mut url) = web_address(service.endpoint.base_url())
            && service.model.adapter_kind == AdapterKind::Ollama
        {
            url.set_path(&format!("{}v1/", url.path()));
            service.endpoint = Endpoint::from_owned(url.as_str());
            service.model.adapter_kind = AdapterKind::OpenAI;
        }
        service
    }
}

/// The scheme, the model and the address. A model's name may hold `/`, `:` and `@`, and so may an address.
fn parts(name: &str) -> Result<(String, &str, Option<&str>), ModelError> {
    let lower = name.to_ascii_lowercase();
    let at = ["@http://", "@https://"].into_iter().filter_map(|start| lower.find(start)).min();
    let (scheme, model) = name[..at.unwrap_or(name.len())].split_once('/').ok_or(ModelError::Name)?;
    let is_word = scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    if scheme.is_empty() || !is_word || model.is_empty() {
        return Err(ModelError::Name);
    }
    Ok((scheme.to_ascii_lowercase(), model, at.map(|at| &name[at + 1..])))
}

fn provider_of(scheme: &str) -> Option<AdapterKind> {
    let alias = ALIASES.iter().find(|(alias, _)| *alias == scheme).map(|(_, kind)| *kind);
    alias.or_else(|| AdapterKind::all().iter().copied().find(|kind| kind.as_lower_str() == scheme))
}

/// The protocol at an address that was given as the provider's own clients take it, and that address as `genai` does.
fn wire_at(provider: Option<AdapterKind>, mut url: Url) -> (AdapterKind, Url) {
    let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
    let (wire, ending) = match (provider, path.ends_with("/v1")) {
        (None, _) | (Some(AdapterKind::Ollama), true) => (AdapterKind::OpenAI, "/"),
        (Some(AdapterKind::Anthropic), false) => (AdapterKind::Anthropic, "/v1/"),
        (Some(kind), _) => (kind, "/"),
    };
    url.set_path(&(path + ending));
    url.set_fragment(None);
    (wire, url)
}

/// Moves a name and password from the address to a header, since the client's errors quote the address.
fn take_login(url: &mut Url, hidden: &mut Vec<String>) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let (user, password) = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
    let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
    hidden.extend([if password.is_empty() { user } else { password }, encoded.clone()]);
    url.set_password(None).and(url.set_username("")).ok()?;
    Some(format!("Basic {encoded}"))
}

/// Only a client can tell it. Nothing is sent.
async fn usual_address(kind: AdapterKind) -> Result<Url, ModelError> {
    let client = client(&web_address("http://localhost/").ok_or(ModelError::Address)?)?;
    let service = client.resolve_service_target(ModelIden::new(kind, "any")).await.ok();
    service.and_then(|service| web_address(service.endpoint.base_url())).ok_or(ModelError::Address)
}

fn client(url: &Url) -> Result<Client, ModelError> {
    let client = client_for(url).build().map_err(|_| ModelError::Client)?;
    Client::builder().with_reqwest(client).build().map_err(|_| ModelError::Client)
}

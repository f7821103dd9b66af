//! Single sign-on, against a provider of our own.

mod accounts;
mod protocol;
mod provider;

use crate::support::{Database, Reply, Server, as_nobody};
use api_server::{JoinRule, Outside, SingleSignOn, SsoSettings};
use flow_core::team::{Person, Rebuff, SecretLink};
use provider::Provider;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

const START: &str = "/api/sign-in/sso";

fn settings(provider: &Provider) -> SsoSettings {
    SsoSettings {
        issuer: provider.issuer.clone(),
        client_id: provider::CLIENT.into(),
        client_secret: Some(provider::SECRET.into()),
        label: "Works".into(),
        scopes: vec!["openid".into(), "email".into()],
        join_rules: vec![
            JoinRule::domain("example.com=reviewer").unwrap(),
            JoinRule::group("Flow leads=admin").unwrap(),
        ],
        groups_claim: "groups".into(),
        session_lifetime: Duration::from_hours(1),
        has_passwords: true,
        patience: Duration::from_secs(30),
    }
}

async fn serving(database: Database, settings: SsoSettings) -> Server {
    Server::with(database, None, Outside { sso: Some(SingleSignOn::new(settings).unwrap()), ..Outside::default() })
        .await
}

/// Someone whom the rule for the domain lets in.
fn colleague(subject: &str) -> Value {
    json!({"sub": subject, "name": "Colleague", "email": format!("{subject}@example.com"), "email_verified": true})
}

#[derive(Clone)]
struct Browser {
    server: Server,
    provider: Provider,
    cookies: BTreeMap<String, String>,
}

impl Browser {
    async fn start() -> Self {
        Self::with(|_| ()).await
    }

    async fn with(change: impl FnOnce(&mut SsoSettings)) -> Self {
        let provider = Provider::start().await;
        let mut settings = settings(&provider);
        change(&mut settings);
        Self { server: serving(Database::chosen().await, settings).await, provider, cookies: BTreeMap::new() }
    }

    fn another(&self) -> Self {
        Self { cookies: BTreeMap::new(), ..self.clone() }
    }

    async fn call(&mut self, method: &str, path: &str, body: Value) -> Reply {
        let cookies: Vec<_> = self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let reply =
            self.server.send(as_nobody(method, path).header("cookie", cookies.join("; ")), body.to_string()).await;
        for line in reply.headers.get_all("set-cookie") {
            let cookie = cookie::Cookie::parse(line.to_str().unwrap()).unwrap();
            self.cookies.insert(cookie.name().into(), cookie.value().into());
        }
        self.cookies.retain(|_, value| !value.is_empty());
        reply
    }

    /// The provider's address that it is sent to.
    async fn set_off(&mut self, path: &str, body: Value) -> String {
        self.call("POST", path, body).await.json::<SecretLink>().url
    }

    /// The page that it ends on.
    async fn come_back(&mut self, path: &str) -> String {
        let reply = self.call("GET", path, Value::Null).await;
        assert_eq!(reply.status, 303, "{}", reply.text());
        reply.header("location").into()
    }

    async fn journey(&mut self, path: &str, body: Value, claims: &Value) -> String {
        let entrance = self.set_off(path, body).await;
        let back = self.provider.approve(&entrance, claims);
        self.come_back(&back).await
    }

    async fn you(&mut self) -> Option<Person> {
        let reply = self.call("GET", "/api/me", Value::Null).await;
        (reply.status != 401).then(|| reply.json())
    }

    /// Who a new browser is, once it has signed in with those claims.
    async fn outcome(&self, claims: &Value) -> Result<Person, Rebuff> {
        let mut browser = self.another();
        let page = browser.journey(START, json!({}), claims).await;
        match browser.you().await {
            Some(person) if page == "/" => Ok(person),
            Some(_) => panic!("signed in, yet sent to {page}"),
            None => Err(Rebuff::coded(page.trim_start_matches("/sign-in?refused=")).expect(&page)),
        }
    }
}

use crate::postgres::Scratch;
use api_server::checkout::{Checkout, CheckoutError};
use api_server::store::{Store, TokenKind};
use api_server::{Asset, Model, Outside, Site};
use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::http::{HeaderMap, Request, request};
use flow_core::Document;
use flow_core::edit::Edit;
use flow_core::sync::{Batch, BatchId, Draft, FlowSummary, Problem};
use flow_core::team::{Person, PersonId, Role};
use flow_core::tree::Value;
use serde::de::DeserializeOwned;
use std::net::SocketAddr;
use std::sync::Arc;
use tempfile::TempDir;
use tower::ServiceExt;

pub const HOST: &str = "127.0.0.1:4680";

pub const FLOW: &str = r#"{
  "name": "Tea order",
  "nodes": [
    { "id": "start", "type": "start" },
    { "id": "ask", "type": "aiQuestion", "aiInstruction": "Ask which tea they want.", "outputVariable": "tea" },
    { "id": "end", "type": "end" }
  ],
  "edges": [{ "source": "start", "target": "ask" }, { "source": "ask", "target": "end" }]
}
"#;
pub const PROMPT: &str = "Ask which tea they want.";

const ASSETS: &[Asset] = &[
    Asset { path: "index.html", bytes: b"<!doctype html>", packed: &[], version: "1" },
    Asset { path: "home.html", bytes: b"<!doctype html>", packed: &[], version: "3" },
    Asset { path: "editor_bg.wasm", bytes: b"plain", packed: &[("br", b"least"), ("gzip", b"packed")], version: "2" },
];

/// The one switch: `TURNWISE_TEST_DATABASE=postgres` runs the suite on PostgreSQL.
fn is_on_postgres() -> bool {
    match std::env::var("TURNWISE_TEST_DATABASE").as_deref() {
        Ok("postgres") => true,
        Ok("sqlite") | Err(_) => false,
        Ok(other) => panic!("TURNWISE_TEST_DATABASE is sqlite or postgres, not {other}"),
    }
}

/// A database of its own, which goes with its last clone.
#[derive(Clone)]
pub struct Database {
    pub url: String,
    pub folder: Arc<TempDir>,
    pub _scratch: Option<Arc<Scratch>>,
}

impl Database {
    /// Of the kind that the suite is being run on. It may have its tables already.
    pub async fn chosen() -> Self {
        if is_on_postgres() {
            Self::shared().await.expect("TURNWISE_TEST_POSTGRES must be set")
        } else {
            Self::sqlite()
        }
    }

    pub fn sqlite() -> Self {
        let folder = tempfile::Builder::new().prefix("флоу 100% #?").tempdir().unwrap();
        Self { url: Store::sqlite_url(&folder.path().join("test.db")), folder: folder.into(), _scratch: None }
    }

    /// On PostgreSQL, if there is one, with its tables.
    pub async fn shared() -> Option<Self> {
        Scratch::with_tables().await.map(Self::on)
    }

    /// SQLite, and PostgreSQL if there is one. Both are empty.
    pub async fn each() -> Vec<Self> {
        [Self::sqlite()].into_iter().chain(Scratch::empty().await.map(Self::on)).collect()
    }

    fn on(scratch: Scratch) -> Self {
        Self { url: scratch.url(), _scratch: Some(scratch.into()), ..Self::sqlite() }
    }

    pub async fn open(&self) -> Store {
        Store::open(&self.url).await.unwrap()
    }

    /// Whether `secret` is anywhere in what is stored.
    pub async fn holds(&self, secret: &str) -> bool {
        if let Some(scratch) = &self._scratch {
            return scratch.rows().await.contains(secret);
        }
        let mut files = std::fs::read_dir(self.folder.path()).unwrap();
        files.any(|file| String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(secret))
    }
}

#[derive(Clone)]
pub struct Server {
    pub router: Router,
    pub store: Store,
    pub token: String,
    pub database: Database,
}

impl Server {
    pub async fn start() -> Self {
        Self::on(Database::chosen().await, None).await
    }

    /// On SQLite, and on PostgreSQL if there is one. A run that names its database uses only that.
    pub async fn on_each_database() -> Vec<Self> {
        let mut servers = vec![Self::start().await];
        if std::env::var_os("TURNWISE_TEST_DATABASE").is_none()
            && let Some(database) = Database::shared().await
        {
            servers.push(Self::on(database, None).await);
        }
        servers
    }

    pub async fn on(database: Database, public_url: Option<&str>) -> Self {
        Self::with(database, public_url, Outside::default()).await
    }

    pub async fn with_model(database: Database, model: Model) -> Self {
        Self::with(database, None, Outside { model: Some(model), ..Outside::default() }).await
    }

    pub async fn with(database: Database, public_url: Option<&str>, outside: Outside) -> Self {
        let store = database.open().await;
        let public_url = public_url.map(|url| url.parse().unwrap());
        let site = Site { listening: HOST.parse().unwrap(), host: "127.0.0.1".into(), public_url };
        let router = api_server::router_with(store.clone(), site, ASSETS, outside).await.unwrap();
        let token = store.issue_token(&PersonId::owner(), TokenKind::Bearer, None).await.unwrap().secret;
        Self { router, store, token, database }
    }

    pub async fn on_files(checkout: Checkout) -> Result<Self, CheckoutError> {
        let database = Database::sqlite();
        let store = database.open().await;
        let site = Site { listening: HOST.parse().unwrap(), host: "127.0.0.1".into(), public_url: None };
        let router = api_server::router_on_files(store.clone(), site, ASSETS, checkout, Outside::default()).await?;
        let token = store.issue_token(&PersonId::owner(), TokenKind::Bearer, None).await.unwrap().secret;
        Ok(Self { router, store, token, database })
    }

    /// The same server, called by a new member of the team.
    pub async fn joined_by(&self, name: &str, role: Role) -> (Self, Person) {
        let person = self.store.add_person(name, role).await.unwrap();
        let token = self.store.issue_token(&person.id, TokenKind::Bearer, None).await.unwrap().secret;
        (Self { token, ..self.clone() }, person)
    }

    pub async fn restart(self) -> Self {
        self.store.close().await;
        Self { token: self.token, ..Self::on(self.database, None).await }
    }

    pub async fn listen(&self) -> SocketAddr {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(api_server::serve(listener, self.router.clone(), std::future::pending()));
        address
    }

    pub async fn send(&self, request: request::Builder, body: impl Into<Body>) -> Reply {
        let (head, body) = self.router.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap().into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, body: to_bytes(body, usize::MAX).await.unwrap() }
    }

    pub fn as_owner(&self, method: &str, path: &str) -> request::Builder {
        as_nobody(method, path).header("authorization", format!("Bearer {}", self.token))
    }

    pub async fn call(&self, method: &str, path: &str, body: impl Into<Body>) -> Reply {
        self.send(self.as_owner(method, path), body).await
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.call("GET", path, "").await
    }

    /// The path of the new flow.
    pub async fn import(&self, text: &str) -> String {
        let reply = self.call("POST", "/api/flows/import?filename=tea.json", text.to_owned()).await;
        assert_eq!(reply.status, 201, "{}", reply.text());
        format!("/api/flows/{}", reply.json::<FlowSummary>().id)
    }

    pub async fn export(&self, flow: &str) -> String {
        let reply = self.get(&format!("{flow}/export")).await;
        assert_eq!(reply.status, 200, "{}", reply.text());
        reply.text().into()
    }

    /// The draft as a page would open it.
    pub async fn document(&self, flow: &str) -> Document {
        Document::restore(&self.get(&format!("{flow}/draft")).await.json::<Draft>().snapshot).unwrap()
    }

    pub async fn edit(&self, flow: &str, query: &str, id: &str, edits: Vec<Edit>) -> Reply {
        let batch = serde_json::to_vec(&Batch { id: BatchId(id.into()), edits }).unwrap();
        self.call("POST", &format!("{flow}/edits{query}"), batch).await
    }
}

pub fn as_nobody(method: &str, path: &str) -> request::Builder {
    Request::builder().method(method).uri(path).header("host", HOST)
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Reply {
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.body).unwrap()
    }

    #[track_caller]
    pub fn json<T: DeserializeOwned>(&self) -> T {
        assert!(self.status < 300, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> Problem {
        assert_eq!((self.status, self.header("content-type")), (status, "application/problem+json"), "{}", self.text());
        let problem: Problem = serde_json::from_slice(&self.body).unwrap();
        assert_eq!((problem.status, problem.code.as_str()), (status, code), "{}", problem.detail);
        problem
    }
}

/// Changes the first entry of `document` that holds the text `old`.
pub fn reword_in(document: &Document, old: &str, new: &str) -> Vec<Edit> {
    let key = document.root().descendants().find(|at| at.as_str() == Some(old)).unwrap().key();
    vec![Edit::Set { key, old: Value::Text(old.into()), new: Value::Text(new.into()) }]
}

/// An edit by someone who has just opened `FLOW`.
pub fn reword(old: &str, new: &str) -> Vec<Edit> {
    reword_in(&Document::open(FLOW).unwrap(), old, new)
}

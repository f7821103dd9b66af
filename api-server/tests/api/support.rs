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
    Asset { path: "index.html", bytes: b"<!doctype html>", gzipped: None, version: "1" },
    Asset { path: "home.html", bytes: b"<!doctype html>", gzipped: None, version: "3" },
    Asset { path: "editor_bg.wasm", bytes: b"plain", gzipped: Some(b"packed"), version: "2" },
];

/// An empty database of its own.
#[derive(Clone)]
pub struct Database {
    pub url: String,
    pub folder: Arc<TempDir>,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = tempfile::Builder::new().prefix("флоу 100% #?").tempdir().unwrap();
        Self { url: Store::sqlite_url(&folder.path().join("test.db")), folder: folder.into() }
    }

    /// SQLite, and PostgreSQL if there is one.
    pub async fn each() -> Vec<Self> {
        let Ok(server) = std::env::var("TURNWISE_TEST_POSTGRES") else {
            eprintln!("skipped on PostgreSQL: TURNWISE_TEST_POSTGRES is not set");
            return vec![Self::sqlite()];
        };
        sqlx::any::install_default_drivers();
        let name = format!("turnwise_test_{}", getrandom::u64().unwrap());
        let create = sqlx::raw_sql(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}")));
        create.execute(&sqlx::AnyPool::connect(&server).await.unwrap()).await.unwrap();
        let mut url = url::Url::parse(&server).unwrap();
        url.set_path(&name);
        vec![Self::sqlite(), Self { url: url.into(), ..Self::sqlite() }]
    }

    pub async fn open(&self) -> Store {
        Store::open(&self.url).await.unwrap()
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
        Self::on(Database::sqlite(), None).await
    }

    pub async fn on_each_database() -> Vec<Self> {
        futures_util::future::join_all(Database::each().await.into_iter().map(|each| Self::on(each, None))).await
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

//! Several servers on one PostgreSQL.

mod failures;
mod pages;
mod state;

use crate::live::Tab;
use crate::support::{Database, FLOW, Server};
use api_server::Outside;
use flow_core::sync::{Presence, Push};
use tokio::runtime::Runtime;

/// Two servers, and a flow.
async fn pair() -> Option<(Server, Server, String)> {
    let one = Server::on(Database::shared().await?, None).await;
    let (two, flow) = (one.twin().await, one.import(FLOW).await);
    Some((one, two, flow))
}

impl Server {
    /// Another server on the same database, called by the same person.
    pub async fn twin(&self) -> Self {
        Self { token: self.token.clone(), ..Self::on(self.database.clone(), None).await }
    }
}

/// Runs a server's background tasks, which end without a word when this is dropped, as at a crash.
pub struct Life(Option<Runtime>);

impl Life {
    pub async fn of_server(database: Database, outside: Outside) -> (Self, Server) {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let server = runtime.spawn(Server::with(database, None, outside)).await.unwrap();
        (Self(Some(runtime)), server)
    }
}

impl Drop for Life {
    fn drop(&mut self) {
        let runtime = self.0.take();
        std::thread::spawn(|| drop(runtime)).join().unwrap();
    }
}

/// A new tab, and the one other that it sees on being welcomed or just after.
async fn newcomer(server: &Server, flow: &str) -> (Tab, Presence) {
    let (mut tab, mut present) = Tab::open(server, flow).await;
    let seen = match present.pop() {
        Some(seen) => seen,
        None => tab.presence().await,
    };
    (tab, seen)
}

impl Tab {
    async fn presence(&mut self) -> Presence {
        loop {
            if let Push::Present(presence) = self.news().await {
                return presence;
            }
        }
    }

    /// In any order, and among others.
    async fn hears(&mut self, awaited: impl Into<Vec<Push>>) {
        let mut awaited = awaited.into();
        let hear = async {
            while !awaited.is_empty() {
                let push = self.next().await;
                awaited.retain(|other| *other != push);
            }
        };
        tokio::time::timeout(std::time::Duration::from_secs(60), hear).await.ok();
        assert_eq!(awaited, []);
    }
}

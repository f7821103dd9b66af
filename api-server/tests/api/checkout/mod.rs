//! Files edited in place.

mod beside;
mod folder;
mod saving;

use crate::support::Server;
use api_server::checkout::{Checkout, CheckoutError, Evaluated, Granted, Reader};
use flow_core::Document;
use flow_core::check::settings::Settings;
use flow_core::sync::{FlowSummary, OnDisk};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// Stands in for the command line. A `.link` file is code whose flow is in the file that it names, and settings are JSON.
struct Plain;

impl Reader for Plain {
    fn is_searched(&self, path: &Path) -> bool {
        !path.ends_with("node_modules")
    }

    fn evaluate(&self, file: &Path) -> Option<Evaluated> {
        file.extension().filter(|extension| *extension == "link")?;
        let import = file.with_file_name(std::fs::read_to_string(file).ok()?);
        let document = Document::from_bytes(std::fs::read(&import).unwrap()).map_err(|error| error.to_string());
        Some(Evaluated { document, imports: vec![import] })
    }

    fn waivers(&self, settings: &Path, _: &Path, document: &Document) -> Result<Granted, String> {
        let read = serde_json::from_slice::<Settings<Vec<String>>>(&std::fs::read(settings).unwrap());
        let all = read.map_err(|error| error.to_string())?.waivers(document, |_| true);
        Ok(Granted { shared: all.iter().cloned().collect(), all })
    }

    fn revised(&self, _: &Path, text: &str, _: &Path, _: &Document, _: &Document) -> Result<String, String> {
        Ok(text.into())
    }
}

struct Disk(TempDir);

impl Disk {
    fn with(files: &[(&str, &str)]) -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| disk.write(name, text));
        disk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// By renaming, as most editors do.
    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(".saving"), text).unwrap();
        std::fs::rename(self.path(".saving"), self.path(name)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let names: BTreeSet<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.into_iter().collect()
    }

    async fn serve(&self, name: &str) -> Result<Server, CheckoutError> {
        Server::on_files(Checkout::new(&self.path(name), Plain)?).await
    }

    /// The server, and the address of the file's flow, to which the home page leads.
    async fn edit(&self, name: &str) -> (Server, String) {
        let server = self.serve(name).await.unwrap();
        let flow = format!("/api{}", server.get("/").await.header("location"));
        (server, flow)
    }
}

async fn on_disk(server: &Server, flow: &str) -> OnDisk {
    server.get(flow).await.json::<FlowSummary>().on_disk.unwrap()
}

async fn soon(what: &str, holds: impl AsyncFn() -> bool) {
    for _ in 0..1000 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("it never happened that {what}");
}

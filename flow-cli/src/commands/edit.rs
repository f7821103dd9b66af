//! `turnwise edit`: the server, on files in place, with a database that is thrown away.

use crate::commands::serve::{ASSETS, open_browser, served_model};
use crate::failure::{Outcome, because, print, printable};
use crate::faults::Fault;
use crate::files::config::Config;
use crate::files::input::Input;
use crate::files::search;
use crate::flags::llm::ModelFlags;
use crate::server::logging::LogFlags;
use crate::server::scratch::{hang_up, private_folder};
use crate::server::stopping::Signals;
use crate::server::storage::UNUSABLE;
use api_server::checkout::{Checkout, Evaluated, Granted, Reader};
use api_server::store::Store;
use api_server::{Outside, Site};
use clap::builder::FalseyValueParser;
use flow_core::Document;
use flow_core::syntax::Position;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

const HOST: &str = "127.0.0.1";
/// Beside the team server's, and the same each time so that the browser remembers the theme and the panels.
const USUAL_PORT: u16 = 4681;
/// How long requests under way get to finish once it is told to stop.
const GRACE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Edit {
    /// A flow file, or a folder to search for them
    #[arg(value_name = "FILE|DIR")]
    path: PathBuf,
    /// The port to listen on; 0 picks a free one [default: 4681, or a free one]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    log: LogFlags,
    /// Do not open a browser
    #[arg(long, env = "TURNWISE_NO_OPEN", value_parser = FalseyValueParser::new())]
    no_open: bool,
}

impl Edit {
    pub async fn run(self) -> Outcome {
        self.log.start_quietly();
        let signals = Signals::listen().and_then(|stop| Ok((stop, hang_up()?)));
        let (mut stop, hung_up) = signals.map_err(because("cannot listen for signals"))?;
        let unopened = format!("cannot edit {}", self.path.display());
        let checkout = Checkout::new(&self.path, Files).map_err(because(&unopened))?;
        let outside = Outside { model: served_model(&self.model).await?, ..Outside::default() };
        let listener =
            self.listen().await.map_err(because("cannot listen on that port, so choose another with --port"))?;
        let listening = listener.local_addr().map_err(because("cannot listen"))?;
        let site = Site { listening, host: HOST.into(), public_url: None };
        let url = site.url();

        let scratch = private_folder("turnwise-edit-")?;
        let store =
            Store::open(&Store::sqlite_url(&scratch.path().join("edit.db"))).await.map_err(because(UNUSABLE))?;
        let router = api_server::router_on_files(store.clone(), site, ASSETS, checkout, outside).await;
        let router = router.map_err(because(&unopened))?;
        let link = api_server::sign_in_link(&store, &url).await.map_err(because(UNUSABLE))?;
        print(format_args!(
            "Turnwise is ready. Sign in with this link, which works once:\n\n  {link}\n\n\
             Edits are saved straight to {}. Press Ctrl+C to stop.\n",
            printable(&self.path.to_string_lossy())
        ))?;
        if !self.no_open {
            open_browser(&store, &url).await?;
        }

        let (stopping, stopped) = oneshot::channel();
        let serving = tokio::spawn(api_server::serve(listener, router, async { stopped.await.unwrap_or(()) }));
        tokio::select! { () = stop.next() => {}, _ = hung_up => {} }
        stopping.send(()).ok();
        tokio::time::timeout(GRACE, serving).await.ok();
        tokio::time::timeout(GRACE, store.close()).await.ok();
        Ok(())
    }

    async fn listen(&self) -> std::io::Result<TcpListener> {
        match TcpListener::bind((HOST, self.port.unwrap_or(USUAL_PORT))).await {
            Err(_) if self.port.is_none() => TcpListener::bind((HOST, 0)).await,
            bound => bound,
        }
    }
}

/// Files as the other commands read them.
struct Files;

impl Reader for Files {
    fn is_searched(&self, path: &Path) -> bool {
        if path.is_dir() { !search::is_passed_over(path) } else { search::may_hold_flow(path) }
    }

    fn evaluate(&self, file: &Path) -> Option<Evaluated> {
        Input::parse(file).needs_running(file).then(|| {
            let (Input { document, name, .. }, imports) = Input::read_with_imports(file);
            let said = |fault: Fault| {
                let elsewhere = Some(fault.file(&name)).filter(|other| *other != name);
                let place = elsewhere.and_then(|other| Path::new(other).file_name());
                let place = place.map(|other| format!(" in `{}`", other.display())).unwrap_or_default();
                placed(&format!("{}{place}", fault.message), fault.position)
            };
            Evaluated { document: document.map_err(said), imports }
        })
    }

    fn waivers(&self, settings: &Path, file: &Path, document: &Document) -> Result<Granted, String> {
        let text = std::fs::read_to_string(settings).map_err(|error| error.to_string())?;
        Ok(config(settings, &text)?.granted(file, document))
    }

    fn revised(
        &self,
        settings: &Path,
        text: &str,
        file: &Path,
        before: &Document,
        after: &Document,
    ) -> Result<String, String> {
        config(settings, text)?.revised(text, file, before, after).map_err(|error| error.to_string())
    }
}

fn config(settings: &Path, text: &str) -> Result<Config, String> {
    Config::parse(settings, text).map_err(|(message, position)| placed(&message, position))
}

fn placed(message: &str, Position { line, column }: Position) -> String {
    format!("{message} (line {line}, column {column})")
}

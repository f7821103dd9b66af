//! `turnwise push` and `turnwise pull`.

mod address;
mod client;
mod files;
mod link;
mod pull;
mod push;

pub use files::flows_in;
pub use pull::Pull;
pub use push::Push;

use crate::failure::{Failure, Outcome, print, printable, tell};
use client::Client;
use flow_core::exchange::{ExchangeError, Received};
use flow_core::secrets::mask;
use flow_core::syntax::WriteError;
use flow_core::tree::KeyMaker;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
struct Options {
    /// Flow files, or folders to search for them [default: this folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The team server's address [default: `url` under [server] in turnwise.toml]
    #[arg(long, env = "TURNWISE_SERVER", value_name = "URL", hide_env_values = true)]
    server: Option<String>,
    /// An API token, from your Account page or `turnwise token`
    #[arg(long, env = "TURNWISE_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Options {
    fn paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() }
    }

    /// `flow_server` is where the address of a flow that the user gave leads.
    fn connect(&self, near: &Path, flow_server: Option<reqwest::Url>) -> Outcome<Client> {
        let token = self.token.as_deref().map(str::trim).filter(|token| !token.is_empty());
        let lacking = "a token is needed: make one on your Account page, and set TURNWISE_TOKEN or give --token";
        let token = token.ok_or_else(|| Failure::Usage(lacking.into()))?;
        Client::new(address::choose(self.server.as_deref(), flow_server, near)?, token)
    }

    /// The words for what is done, or for what would be.
    fn tense<'w>(&self, done: &'w str, would: &'w str) -> &'w str {
        if self.dry_run { would } else { done }
    }
}

type Attempt<T> = Result<T, Trouble>;

enum Trouble {
    /// The other files can still go.
    File(String),
    /// No file can.
    Server(String),
    /// The draft has changed meanwhile.
    Stale,
    Conflict {
        summary: String,
        places: Vec<String>,
    },
}

impl Trouble {
    fn conflict(summary: &str, received: &Received) -> Self {
        let in_flow = received.conflicts.iter().map(ToString::to_string);
        let places = in_flow.chain(received.disputed.iter().map(|what| format!("{what}: both sides changed it")));
        Self::Conflict { summary: summary.into(), places: places.collect() }
    }
}

impl From<ExchangeError> for Trouble {
    fn from(error: ExchangeError) -> Self {
        Self::File(error.to_string())
    }
}

impl From<WriteError> for Trouble {
    fn from(error: WriteError) -> Self {
        Self::File(error.to_string())
    }
}

/// Gives each file its line, and remembers whether any failed.
#[derive(Default)]
struct Tally {
    has_failed: bool,
}

impl Tally {
    fn add(&mut self, file: &Path, result: Attempt<String>) -> Outcome {
        let name = printable(&file.strip_prefix(".").unwrap_or(file).to_string_lossy());
        self.has_failed |= result.is_err();
        match result {
            Ok(line) => print(format_args!("{name}: {}\n", printable(&line)))?,
            Err(Trouble::Server(why)) => return Err(Failure::Fault(why)),
            Err(Trouble::File(why)) => tell(format_args!("error: {name}: {}", printable(&mask(&why)))),
            Err(Trouble::Stale) => tell(format_args!("error: {name}: the draft keeps changing; try again in a moment")),
            Err(Trouble::Conflict { summary, places }) => {
                print(format_args!("{name}: {summary}\n"))?;
                places.iter().for_each(|place| tell(format_args!("  conflict in {}", printable(&mask(place)))));
            }
        }
        Ok(())
    }

    fn outcome(self) -> Outcome {
        if self.has_failed { Err(Failure::Reported) } else { Ok(()) }
    }
}

fn random() -> u64 {
    RandomState::new().hash_one(())
}

fn new_keys() -> KeyMaker {
    KeyMaker::seeded(random())
}

//! `turnwise deploy`.

mod files;
mod output;
mod settings;

use crate::failure::{Failure, Outcome, note, print, printable, tell};
use flow_core::deploy::{Destination, Options, Release};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Deploy {
    /// Flow files, or folders that have them directly inside
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: settings::Flags,
    /// Change nothing, and show how the files differ from the live flows
    #[arg(long)]
    dry_run: bool,
}

impl Deploy {
    pub async fn run(self) -> Outcome {
        let settings = self.flags.settle()?;
        let sources = files::read(&self.paths)?;
        let release = Release::of(sources.clone()).map_err(|faults| output::faults(&sources, faults))?;

        let target = settings.target()?;
        let (Destination { url, agent, .. }, mode) = (target.destination(), settings.mode);
        let heading = format!("Deploying to {url} (agent {agent}, user {}, mode {})", settings.user(), mode.name());
        print(printable(&heading) + "\n")?;
        let options = Options { mode, create_only: settings.create_only, dry_run: self.dry_run };
        let report = target.deploy(release, options).await;
        if !report.faults.is_empty() {
            return Err(output::faults(&sources, report.faults));
        }

        print(output::lines(&report, self.dry_run))?;
        report.notes.iter().for_each(note);
        let Some(failure) = &report.failure else { return print(output::total(&report, self.dry_run)) };
        Failure::Fault(failure.clone()).report();
        tell(match report.flows.is_empty() || self.dry_run {
            true => "Nothing was changed.",
            false => "The deploy is not finished. Run it again to do the rest; nothing will be created twice.",
        });
        Err(Failure::Reported)
    }
}

use crate::failure::{Failure, Outcome, because, tell};
use crate::files::output::is_same_file;
use crate::server::stopping::Signals;
use crate::server::storage::{Storage, logs_of};
use api_server::store::{BackupError, Tally, back_up};
use flow_core::words::counted;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(clap::Args)]
pub struct Backup {
    /// The file to write, such as turnwise-backup.gz, or - for standard output
    file: PathBuf,
    #[command(flatten)]
    storage: Storage,
    /// Replace the file if it exists, once the new backup is whole
    #[arg(long)]
    force: bool,
}

impl Backup {
    pub async fn run(self) -> Outcome {
        let tally = match self.file == Path::new("-") {
            true if io::stdout().is_terminal() => {
                return Err(Failure::Usage("a backup is not text: name a file, or pipe it to a command".into()));
            }
            true => self.write(io::stdout()).await?,
            false => self.write_file().await?,
        };
        tell(format_args!("Backed up {} from {}.", contents(tally), self.storage.description()?));
        Ok(())
    }

    async fn write(&self, out: impl Write) -> Outcome<Tally> {
        let source = self.storage.description()?;
        back_up(&self.storage.existing_url()?, out).await.map_err(|error| match error {
            BackupError::File(error) => because("cannot write the backup")(error),
            error => because(format!("cannot back up {source}"))(error),
        })
    }

    async fn write_file(&self) -> Outcome<Tally> {
        let failed = || format!("cannot write {}", self.file.display());
        let path = self.destination()?;
        let folder = path.parent().unwrap_or(&path);
        let mut signals = Signals::listen().map_err(because("cannot listen for signals"))?;
        // Only its owner can read it.
        let part = NamedTempFile::with_prefix_in(".turnwise-backup-", folder).map_err(because(failed()))?;
        let unfinished = part.path().to_owned();
        tokio::spawn(async move {
            signals.next().await;
            std::fs::remove_file(unfinished).ok();
            std::process::exit(1)
        });
        let tally = self.write(part.as_file()).await?;
        part.as_file().sync_all().map_err(because(failed()))?;
        let kept = if self.force { part.persist(&path) } else { part.persist_noclobber(&path) };
        kept.map_err(|refusal| because(failed())(refusal.error))?;
        #[cfg(unix)]
        std::fs::File::open(folder).and_then(|folder| folder.sync_all()).map_err(because(failed()))?;
        Ok(tally)
    }

    /// Absolute, and through any link.
    fn destination(&self) -> Outcome<PathBuf> {
        let name = self.file.display();
        let Ok(path) = self.file.canonicalize() else {
            return std::path::absolute(&self.file).map_err(because(format!("cannot write {name}")));
        };
        let mut own = self.storage.file()?.into_iter().flat_map(|file| logs_of(&file).into_iter().chain([file]));
        let why = if !path.is_file() {
            "is not an ordinary file. Name the file to write, or - for standard output"
        } else if own.any(|file| is_same_file(&file, &path)) {
            "is part of the database itself. Name another file"
        } else if self.force {
            return Ok(path);
        } else {
            "exists already. Name another file, or give --force to replace it"
        };
        Err(Failure::Fault(format!("{name} {why}")))
    }
}

pub fn contents(Tally { flows, versions, people, .. }: Tally) -> String {
    let [flows, versions, people] = [(flows, "flow"), (versions, "version"), (people, "account")]
        .map(|(count, noun)| counted(count as usize, noun));
    format!("{flows}, {versions} and {people}")
}

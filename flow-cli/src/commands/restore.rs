use crate::backup::contents;
use crate::failure::{Failure, Outcome, because, tell};
use crate::server::storage::{Storage, logs_of};
use api_server::store::Backup;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Restore {
    /// A file that `turnwise backup` wrote, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    storage: Storage,
}

impl Restore {
    pub async fn run(self) -> Outcome {
        let (name, input): (String, Box<dyn Read>) = if self.file == Path::new("-") {
            ("standard input".into(), Box::new(io::stdin()))
        } else {
            let name = self.file.display().to_string();
            let file = File::open(&self.file).map_err(because(format!("cannot read {name}")))?;
            (name, Box::new(file))
        };
        let backup = Backup::open(input).map_err(because(format!("cannot restore {name}")))?;
        let target = self.storage.description()?;
        let new = self.storage.file()?.map_or(Ok(Vec::new()), |file| to_be_made(&file))?;
        let restored = backup.restore(&self.storage.url()?).await;
        let tally = restored.inspect_err(|_| remove_if_empty(&new));
        let tally = tally.map_err(because(format!("cannot restore {name} into {target}")))?;
        tell(format_args!("Restored {} into {target}.", contents(tally)));
        Ok(())
    }
}

/// The file and its folders, as far as they are missing.
fn to_be_made(file: &Path) -> Outcome<Vec<PathBuf>> {
    // A server goes on writing to it though its database has been moved or deleted.
    let [log, _] = logs_of(file);
    if !file.exists() && log.metadata().is_ok_and(|log| log.len() > 0) {
        return Err(Failure::Fault(format!(
            "{} belongs to another database, which a server may still be using. Restore into a new folder",
            log.display()
        )));
    }
    Ok(file.ancestors().take_while(|path| !path.exists()).map(Into::into).collect())
}

fn remove_if_empty(paths: &[PathBuf]) {
    for path in paths {
        let is_empty_file = path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0);
        if is_empty_file { fs::remove_file(path) } else { fs::remove_dir(path) }.ok();
    }
}

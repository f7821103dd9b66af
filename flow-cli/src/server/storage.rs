//! Where the flows are kept.

use crate::failure::{Failure, Outcome, because};
use api_server::store::Store;
use std::fs::{DirBuilder, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

pub const UNUSABLE: &str = "cannot use the database";

#[derive(clap::Args)]
pub struct Storage {
    /// The folder of the SQLite database [default: turnwise, in your data directory]
    #[arg(long, env = "TURNWISE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Use this database instead: postgres://USER:PASSWORD@HOST/NAME or sqlite:FILE
    #[arg(long, env = "TURNWISE_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
}

enum Location<'a> {
    File(PathBuf),
    Postgres(&'a str),
}

impl Storage {
    pub fn in_folder(folder: &Path) -> Self {
        Self { data: Some(folder.into()), database: None }
    }

    /// Each flag without its dashes, and whether it is given.
    pub fn settings(&self) -> [(&'static str, bool); 2] {
        [("data", self.data.is_some()), ("database", self.database.is_some())]
    }

    /// Makes the database if it is missing.
    pub async fn open(&self) -> Outcome<Store> {
        self.open_at(&self.url()?).await
    }

    /// A token for a database that no server uses would only puzzle its owner.
    pub async fn open_existing(&self) -> Outcome<Store> {
        self.open_at(&self.existing_url()?).await
    }

    async fn open_at(&self, url: &str) -> Outcome<Store> {
        Store::open(url).await.map_err(because(format!("cannot use {}", self.description()?)))
    }

    /// Makes SQLite's file if it is missing.
    pub fn url(&self) -> Outcome<String> {
        if let Some(file) = self.file()? {
            create_privately(&file).map_err(because(format!("cannot keep data in {}", file.display())))?;
        }
        self.existing_url()
    }

    pub fn existing_url(&self) -> Outcome<String> {
        match self.location()? {
            Location::File(file) if !file.exists() => Err(Failure::Fault(format!(
                "there is no database at {}. Start `turnwise serve` first, and give the same --data or --database here",
                file.display()
            ))),
            Location::File(file) => Ok(Store::sqlite_url(&file)),
            Location::Postgres(url) => Ok(url.into()),
        }
    }

    /// None for PostgreSQL.
    pub fn file(&self) -> Outcome<Option<PathBuf>> {
        Ok(if let Location::File(file) = self.location()? { Some(file) } else { None })
    }

    /// Never the URL, which may hold a password.
    pub fn description(&self) -> Outcome<String> {
        Ok(match self.location()? {
            Location::File(file) => file.display().to_string(),
            Location::Postgres(_) => "the PostgreSQL database".into(),
        })
    }

    fn location(&self) -> Outcome<Location<'_>> {
        let Some(url) = &self.database else {
            let folder = self.data.clone().or_else(|| Some(dirs::data_dir()?.join("turnwise")));
            let folder = folder.ok_or_else(|| Failure::Usage("you have no data directory: give --data DIR".into()))?;
            return Ok(Location::File(folder.join("turnwise.db")));
        };
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => Ok(Location::Postgres(url)),
            Some(("sqlite", rest)) => {
                let file = rest.strip_prefix("//").unwrap_or(rest).split('?').next().unwrap_or_default();
                if matches!(file, "" | ":memory:") {
                    return Err(Failure::Usage("--database needs a file, or saved flows would be lost".into()));
                }
                Ok(Location::File(percent_encoding::percent_decode_str(file).decode_utf8_lossy().as_ref().into()))
            }
            _ => Err(Failure::Usage("--database takes a URL that starts with postgres:// or sqlite:".into())),
        }
    }
}

/// SQLite gives its journal files the permissions of the database.
fn create_privately(file: &Path) -> io::Result<()> {
    let (mut folders, mut options) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        options.mode(0o600);
    }
    folders.recursive(true).create(file.parent().unwrap_or(file))?;
    options.create(true).append(true).open(file).map(drop)
}

/// What SQLite keeps beside a database that is open, or was at a crash.
pub fn logs_of(file: &Path) -> [PathBuf; 2] {
    ["-wal", "-shm"].map(|ending| {
        let mut name = file.as_os_str().to_owned();
        name.push(ending);
        name.into()
    })
}

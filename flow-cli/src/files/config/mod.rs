//! `turnwise.toml`: finding it, reading it, and matching its globs.

mod revise;

use crate::failure::{Failure, Outcome, because, tell};
use crate::faults::{Fault, render};
use flow_core::Document;
use flow_core::check::settings::{FILENAME, Grant, Settings};
use flow_core::check::{Waiver, did_you_mean, nearest, reading};
use flow_core::syntax::{Lines, NO_BREAK_SPACE, Position};
use globset::{GlobBuilder, GlobSet};
use serde::{Deserialize, Deserializer, de};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Choice {
    /// Take settings from this file [default: the nearest turnwise.toml above each flow]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take no settings
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    lint: Option<Settings<Globs>>,
    server: Option<Server>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Server {
    url: Option<String>,
}

/// The team server that the nearest settings above `file` name.
pub fn server_near(file: &Path) -> Outcome<Option<String>> {
    let config = nearest_config(absolute(file).parent(), &mut HashMap::new())?;
    Ok(config.and_then(|config| config.tables.server.as_ref()?.url.clone()))
}

pub struct Config {
    /// Where its globs start.
    folder: PathBuf,
    tables: Tables,
}

impl Choice {
    /// The settings of each file. Each settings file is read once.
    pub fn for_each<'p>(&self, files: impl Iterator<Item = &'p Path>) -> Outcome<Vec<Option<Arc<Config>>>> {
        let named = self.config.as_deref().map(Config::read).transpose()?;
        if named.is_some() || self.no_config {
            return Ok(files.map(|_| named.clone()).collect());
        }
        let mut known = HashMap::new();
        files.map(|file| nearest_config(absolute(file).parent(), &mut known)).collect()
    }
}

fn nearest_config(
    folder: Option<&Path>,
    known: &mut HashMap<PathBuf, Option<Arc<Config>>>,
) -> Outcome<Option<Arc<Config>>> {
    let Some(folder) = folder else { return Ok(None) };
    if let Some(config) = known.get(folder) {
        return Ok(config.clone());
    }
    let file = folder.join(FILENAME);
    let config = if file.is_file() { Some(Config::read(&file)?) } else { nearest_config(folder.parent(), known)? };
    known.insert(folder.into(), config.clone());
    Ok(config)
}

/// With its folder resolved. A file that is a link keeps its own name and place.
fn absolute(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let resolved = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    resolved().unwrap_or_else(|| file.clone())
}

impl Config {
    fn read(file: &Path) -> Outcome<Arc<Self>> {
        let text = std::fs::read_to_string(file).map_err(because(format!("cannot read {}", file.display())))?;
        Self::parse(file, &text).map(Arc::new).map_err(|(message, position)| {
            let fault = Fault { position, ..Fault::under(&reading::INVALID_SETTINGS, message) };
            tell(render(&file.to_string_lossy(), &text, &[fault], &std::io::stderr()) + "Nothing was checked.");
            Failure::Reported
        })
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self, (String, Position)> {
        let tables = toml::from_str(text).map_err(|error| {
            let at = error.span().unwrap_or_default().start;
            // The parser takes one for a word, and may only object to what follows it.
            let (before, rest) = text.split_at_checked(at).unwrap_or_default();
            let (message, at) = match before.strip_suffix('\u{a0}') {
                Some(before) => (NO_BREAK_SPACE.into(), before.len()),
                None if rest.starts_with('\u{a0}') => (NO_BREAK_SPACE.into(), at),
                None => (explain(error.message()), at),
            };
            (message, Lines::new(text).position(at))
        })?;
        let mut folder = absolute(file);
        folder.pop();
        Ok(Self { folder, tables })
    }

    pub fn waivers(&self, file: &Path, document: &Document) -> BTreeSet<Waiver> {
        self.grants(file, document).into_iter().map(|grant| grant.waiver).collect()
    }

    /// From where its globs start.
    fn path_to(&self, file: &Path) -> PathBuf {
        let file = absolute(file);
        file.strip_prefix(&self.folder).unwrap_or(&file).into()
    }

    fn grants(&self, file: &Path, document: &Document) -> Vec<Grant<'_, Globs>> {
        let path = self.path_to(file);
        // A glob that matches a folder matches all that is in it.
        let is_among =
            |Globs { set, .. }: &Globs| path.ancestors().any(|part| !part.as_os_str().is_empty() && set.is_match(part));
        self.tables.lint.as_ref().map(|lint| lint.grants(document, is_among)).unwrap_or_default()
    }
}

/// Adds the nearest right key to serde's words for a wrong one.
fn explain(message: &str) -> String {
    match message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected ")) {
        Some((key, expected)) => {
            let keys: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
            let guess = did_you_mean(nearest(key, keys.iter().copied()));
            format!("`{key}` is not a key here, where there can be `{}`{guess}", keys.join("`, `"))
        }
        None => message
            .replace("expected a sequence", "expected a list in [brackets]")
            .replace("expected a nonzero usize", "expected a whole number from 1, without quotes"),
    }
}

struct Globs {
    set: GlobSet,
    written: Vec<String>,
}

impl<'de> Deserialize<'de> for Globs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let glob = |written: &String| {
            // As in .gitignore, a name with no folder matches at any depth.
            let pattern = match written.trim_end_matches('/') {
                name if !name.contains('/') => format!("**/{name}"),
                path => path.trim_start_matches("./").trim_start_matches('/').into(),
            };
            let glob = GlobBuilder::new(&pattern).literal_separator(true).backslash_escape(false).build();
            glob.map_err(|error| de::Error::custom(format!("`{written}` is not a glob: {}", error.kind())))
        };
        let written = Vec::deserialize(deserializer)?;
        let globs: Vec<_> = written.iter().map(glob).collect::<Result<_, D::Error>>()?;
        Ok(Self { set: GlobSet::new(globs).map_err(de::Error::custom)?, written })
    }
}

//! Which file an import means, and whether it may be read.

use super::compile::Language;
use super::report;
use crate::protocol::Reply;
use flow_core::check::settings::FILENAME;
use flow_core::filenames::MODULE_ENDINGS;
use std::path::{Component, Path, PathBuf};

pub const DSL: &str = flow_core::syntax::MODULE_PACKAGE;

/// The files that a flow may import.
pub struct Project {
    root: PathBuf,
    entry: PathBuf,
}

impl Project {
    /// The repository around `entry`, or else its package, or else the working folder, or else its own folder.
    pub fn around(entry: &Path, working_folder: &Path) -> Self {
        let folders = || entry.ancestors().skip(1);
        let holding = |names: &[&str]| folders().find(|folder| names.iter().any(|name| folder.join(name).exists()));
        let root = holding(&[".git"])
            .or_else(|| holding(&[FILENAME, "package.json", "tsconfig.json"]))
            .or_else(|| folders().find(|folder| *folder == working_folder))
            .or(entry.parent());
        Self { root: root.unwrap_or(entry).into(), entry: entry.into() }
    }

    /// The real path of what `importer` calls `name`, or why there is none.
    pub fn resolve(&self, importer: &Path, name: &str) -> Result<(PathBuf, Language), String> {
        if !matches!(name.split('/').next(), Some("." | "..")) {
            return Err(format!("a flow can import only `{DSL}`, and the project's own files by a relative path"));
        }
        let mut wanted = importer.parent().unwrap_or(importer).to_path_buf();
        for part in Path::new(name).components() {
            match part {
                Component::ParentDir => drop(wanted.pop()),
                Component::Normal(part) => wanted.push(part),
                _ => {}
            }
        }
        // Before looking, so that the answer does not tell what lies outside.
        self.admit(&wanted)?;
        let is_folder = matches!(name.rsplit('/').next(), Some("" | "." | ".."));
        let mut sought = Vec::new();
        let found =
            candidates(&wanted, is_folder).into_iter().inspect(|it| sought.push(it.into())).find(|it| it.is_file());
        let real = found.ok_or_else(|| "there is no such file".into()).and_then(|found| self.admitted(&found));
        sought.extend(real.iter().map(Into::into));
        report(&Reply::Sought(sought));
        let real = real?;
        let language = Language::of(&real).ok_or("only TypeScript, JavaScript and JSON files can be imported")?;
        Ok((real, language))
    }

    fn admitted(&self, path: &Path) -> Result<PathBuf, String> {
        let real = path.canonicalize().map_err(|error| error.to_string())?;
        self.admit(&real).map(|()| real)
    }

    fn admit(&self, path: &Path) -> Result<(), String> {
        if !path.starts_with(&self.root) {
            let root = self.root.display();
            return Err(format!("it is outside the project, {root}; a `{FILENAME}` or a git repository marks its top"));
        }
        // Tools keep their credentials in hidden folders, and a home folder may be a project.
        let mut apart = path.ancestors().take_while(|part| !self.entry.starts_with(part));
        match apart.any(|part| part.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))) {
            true => Err("it is hidden, or in a hidden folder".into()),
            false => Ok(()),
        }
    }
}

/// The source comes before what may have been compiled from it.
fn candidates(wanted: &Path, is_folder: bool) -> Vec<PathBuf> {
    let endings = || MODULE_ENDINGS.into_iter().chain(["json"]);
    let indexes = endings().map(|ending| wanted.join("index").with_extension(ending));
    match wanted.extension().and_then(|ending| ending.to_str()) {
        _ if is_folder => indexes.collect(),
        Some("js") => vec![wanted.with_extension("ts"), wanted.into()],
        Some("mjs") => vec![wanted.with_extension("mts"), wanted.into()],
        Some("ts" | "mts" | "json") => vec![wanted.into()],
        _ => endings().map(|it| wanted.with_added_extension(it)).chain(indexes).chain([wanted.into()]).collect(),
    }
}

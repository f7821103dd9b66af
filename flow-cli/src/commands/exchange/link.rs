//! The file beside a flow that says which flow of the server it is, and what the two have exchanged.
//!
//! Each line is a fact that stands alone. So the lines of two branches together, in any order, are the link of
//! their merged flow, and git's `union` driver merges it.

use flow_core::sync::Revision;
use flow_core::team::VersionNumber;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub flow: String,
    /// The published version whose changes the file has, after its revision.
    pub published: (Revision, VersionNumber),
    /// A later revision, of which it has all the changes too.
    pub draft: Option<Revision>,
    /// The hash of each push since, by the revision from which the draft has it.
    pub pushes: BTreeMap<Revision, String>,
}

/// Where to find what the file and the server had in common.
pub enum Base {
    Version(VersionNumber),
    Draft(Revision),
    Pushed(String),
}

pub fn path_of(flow: &Path) -> PathBuf {
    let mut path = flow.as_os_str().to_owned();
    path.push(".turnwise");
    path.into()
}

/// Whether it can stand in an address as it is.
pub fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

impl Link {
    pub fn new(flow: &str, published: (Revision, VersionNumber)) -> Self {
        Self { flow: flow.into(), published, draft: None, pushes: BTreeMap::new() }
    }

    pub fn read(text: &str) -> Result<Self, String> {
        let (mut flow, mut published, mut draft, mut pushes) = (None, None, None, BTreeMap::new());
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (line, number) in lines.zip(1..) {
            let wrong = || format!("line {number} is not as push and pull write it");
            let revision = |word: &str| word.parse::<Revision>().map_err(|_| wrong());
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                // A conflict's markers too, since both its sides are true.
                [first, ..] if first.starts_with(['#', '<', '|', '=', '>']) => {}
                ["flow", id] if is_plain(id) => {
                    if flow.replace(id).is_some_and(|other| other != id) {
                        return Err("it names two flows; keep the lines of one".into());
                    }
                }
                ["published", at, "version", version] => {
                    published = published.max(Some((revision(at)?, version.parse().map_err(|_| wrong())?)));
                }
                ["draft", at] => draft = draft.max(Some(revision(at)?)),
                ["pushed", at, hash] if is_plain(hash) => drop(pushes.insert(revision(at)?, hash.to_owned())),
                _ => return Err(wrong()),
            }
        }
        let (flow, published) = flow.zip(published).ok_or("it lacks its `flow` or its `published` line")?;
        Ok(Self { flow: flow.into(), published, draft, pushes }.tidied())
    }

    /// Without what a later pull has taken in.
    pub fn tidied(mut self) -> Self {
        self.draft = self.draft.filter(|&draft| draft > self.published.0);
        let pulled = self.pulled();
        self.pushes.retain(|&revision, _| revision > pulled);
        self
    }

    /// The revision of which the file has every change.
    pub fn pulled(&self) -> Revision {
        self.draft.unwrap_or(self.published.0)
    }

    pub fn latest(&self) -> Revision {
        self.pushes.keys().last().copied().unwrap_or(self.pulled())
    }

    /// The last exchange that the server's content at `revision` grew from.
    pub fn base_at(&self, revision: Revision) -> Base {
        match (self.pushes.range(..=revision).next_back(), self.draft) {
            (Some((_, hash)), _) => Base::Pushed(hash.clone()),
            (None, Some(draft)) if draft <= revision => Base::Draft(draft),
            (None, _) => Base::Version(self.published.1),
        }
    }

    /// Of the pushes that are published by `revision`, only the last can still be a base.
    pub fn forget_pushes_before(&mut self, revision: Revision) {
        if let Some((&last, _)) = self.pushes.range(..=revision).next_back() {
            self.pushes = self.pushes.split_off(&last);
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "# Written by `turnwise push` and `turnwise pull`. Commit it together with the flow.")?;
        writeln!(out, "flow {}\npublished {} version {}", self.flow, self.published.0, self.published.1)?;
        self.draft.iter().try_for_each(|revision| writeln!(out, "draft {revision}"))?;
        self.pushes.iter().try_for_each(|(revision, hash)| writeln!(out, "pushed {revision} {hash}"))
    }
}

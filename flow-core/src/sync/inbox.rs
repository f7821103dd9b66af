use super::{Commit, Revision};

/// The commits that have been pushed to a tab and not yet taken in. They may come late, twice or never.
#[derive(Debug, Default)]
pub struct Inbox {
    /// In order, each once.
    commits: Vec<Commit>,
    /// The newest revision that is known to exist.
    announced: Revision,
}

impl Inbox {
    pub fn announce(&mut self, revision: Revision) {
        self.announced = self.announced.max(revision);
    }

    pub fn hear(&mut self, commit: Commit) {
        self.announce(commit.revision);
        if let Err(place) = self.commits.binary_search_by_key(&commit.revision, |held| held.revision) {
            self.commits.insert(place, commit);
        }
    }

    /// Those that follow `revision` without a gap.
    pub fn take_after(&mut self, revision: Revision) -> Vec<Commit> {
        let reach = self.reach_from(revision);
        self.commits.retain(|commit| commit.revision > revision);
        self.commits.drain(..(reach - revision) as usize).collect()
    }

    /// Whether a tab at `revision` must fetch, since a commit exists that is not here.
    pub fn has_gap_after(&self, revision: Revision) -> bool {
        self.reach_from(revision) < self.announced
    }

    fn reach_from(&self, revision: Revision) -> Revision {
        self.commits.iter().fold(revision, |reach, commit| reach + Revision::from(commit.revision == reach + 1))
    }
}

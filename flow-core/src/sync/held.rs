use super::{Batch, Commit};
use crate::document::Document;
use crate::edit::{Conflict, Edit, Rebase, merge_words};
use crate::team::PersonId;
use crate::tree::{Key, Value};

/// A batch that clashed with someone else's, kept until its author decides.
#[derive(Clone, Debug, PartialEq)]
pub struct Held {
    pub batch: Batch,
    pub conflict: Conflict,
    /// Who last changed what it clashes with, if this tab saw that happen.
    pub against: Option<PersonId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    KeepMine,
    KeepTheirs,
}

impl Held {
    /// What `document` has in the disputed place.
    pub(super) fn standing(&self, document: &Document) -> Option<Value> {
        document.get(self.conflict.key).map(|at| at.value().clone())
    }

    /// Takes into the held text what others have changed around the clash since it stood at `before`, so that
    /// keeping it does not take that back.
    pub(super) fn follow(&mut self, before: Option<Value>, document: &Document) {
        let (Some(Value::Text(before)), Some(Value::Text(now))) = (before, self.standing(document)) else { return };
        let last = self.batch.edits.iter_mut().rfind(|edit| edit.subject() == self.conflict.key);
        if let Some(Edit::Set { new: Value::Text(mine), .. }) = last
            && before != now
            && let Ok(both) = merge_words(&before, mine, &now, Rebase::KeepMine)
        {
            *mine = both.into();
        }
    }

    /// Looks for the other party among `news`, which `document` has taken in.
    pub(super) fn attribute(&mut self, news: &[Commit], document: &Document) {
        let disputed = self.conflict.key;
        let is_within = |key: Key| document.get(key).is_some_and(|at| at.ancestors().any(|at| at.key() == disputed));
        let concerns = |edit: &Edit| match edit {
            Edit::Replace { .. } => true,
            Edit::Remove { parent, rows, .. } => is_within(*parent) || rows.iter().any(|row| row.key == disputed),
            other => other.subject() == disputed || is_within(other.subject()),
        };
        if let Some(commit) = news.iter().rfind(|commit| commit.edits.iter().any(concerns)) {
            self.against = Some(commit.author.clone());
        }
    }
}

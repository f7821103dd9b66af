//! Taking in a new text of the whole file, over whatever has been changed since it was begun.

use super::listing::{BOM, as_listed};
use super::{Content, Document, Snapshot};
use crate::edit::{Edit, Rebase, merge_words};
use crate::form::line_breaks;
use crate::syntax::ReadError;
use crate::tree::KeyMaker;
use serde::{Deserialize, Serialize};

/// Why a text is not in the document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unapplied {
    Unreadable(ReadError),
    /// The line at which the two first disagree, as each has it.
    Clash {
        mine: String,
        theirs: String,
    },
    Failed(String),
}

impl Document {
    /// The edit that makes the file say `typed`, which was typed over the `Listing` text `base`. None if it does
    /// already. The file keeps its byte order mark and its line breaks.
    pub fn retype(&self, base: &str, typed: &str, how: Rebase, keys: &mut KeyMaker) -> Result<Option<Edit>, Unapplied> {
        let file = self.text()?;
        let current = as_listed(&file);
        let text = if current == base { typed.to_owned() } else { merged(base, typed, &current, how)? };
        if text == current {
            return Ok(None);
        }
        let (bom, body) = file.strip_prefix(BOM).map_or(("", &*file), |body| (BOM, body));
        let text = [bom, &line_breaks::restore(body, text.strip_prefix(BOM).unwrap_or(&text))].concat();
        self.replace_source(&text, keys).map(Some).map_err(Unapplied::Unreadable)
    }

    fn text(&self) -> Result<String, Unapplied> {
        self.export().map_err(|error| Unapplied::Failed(error.to_string()))
    }
}

impl Content {
    /// The `Replace` that has the effect of one from `old` to `new`, now that this is no longer at `old`.
    pub(crate) fn replace_over(&self, old: &Snapshot, new: &Snapshot, how: Rebase) -> Result<Edit, Unapplied> {
        let text = |snapshot| Document::restore(snapshot).map_err(Unapplied::Unreadable)?.text();
        let document = Document::viewing(self.clone());
        let text = merged(&text(old)?, &text(new)?, &document.text()?, how)?;
        // The server and every tab must make the same keys.
        let checksum = |sum: u64, word: u64| sum.wrapping_mul(1_000_003).wrapping_add(word);
        let words = self.tree.keys().into_iter().map(|key| key.0).chain(text.bytes().map(u64::from));
        document.replace_source(&text, &mut KeyMaker::seeded(words.fold(0, checksum))).map_err(Unapplied::Unreadable)
    }
}

/// A text that opens, with the changes of both.
fn merged(base: &str, mine: &str, theirs: &str, how: Rebase) -> Result<String, Unapplied> {
    // First, so that a fault is told at its line in the text that its author sees.
    Document::open(mine).map_err(Unapplied::Unreadable)?;
    let clash = |[in_mine, in_theirs]: [usize; 2]| Unapplied::Clash {
        mine: line_around(mine, in_mine),
        theirs: line_around(theirs, in_theirs),
    };
    let text = merge_words(base, mine, theirs, how).map_err(clash)?;
    match (Document::open(&text), how) {
        (Ok(_), _) => Ok(text),
        (Err(_), Rebase::KeepMine) => Ok(mine.into()),
        (Err(_), Rebase::Merge) => {
            Err(clash([mine.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count(); 2]))
        }
    }
}

fn line_around(text: &str, offset: usize) -> String {
    const REACH: usize = 160;
    let [from, at, to] = [offset.saturating_sub(REACH), offset, offset + REACH].map(|at| text.floor_char_boundary(at));
    let (before, after) = (text[from..at].rsplit('\n').next(), text[at..to].lines().next());
    before.into_iter().chain(after).collect::<String>().trim().into()
}

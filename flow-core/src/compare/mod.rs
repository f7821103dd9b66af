//! What differs in meaning between two states of one file.
//!
//! `walk` finds every entry that differs, `fold` puts each of those into one deed, and `describe` words the deeds.
//! Only `walk` leaves anything out: positions, and order that means nothing.

mod authorship;
mod change;
mod describe;
mod details;
mod fold;
mod moves;
mod order;
mod overlay;
mod problems;
mod renames;
mod side;
mod tests;
mod waivers;
mod walk;
mod words;

pub use authorship::Authorship;
pub use change::{Change, Compared, Comparison, Detail, Run, StandIn, Verb};

use crate::check::Checked;
use crate::document::Document;
use side::Sides;

impl Comparison {
    /// Compares documents that share their keys, as two versions of one hosted flow do.
    ///
    /// ```
    /// use flow_core::Document;
    /// use flow_core::compare::{Authorship, Comparison};
    /// use flow_core::tree::KeyMaker;
    ///
    /// let text = std::fs::read_to_string("examples/booking.yaml")?;
    /// let old = Document::open(&text)?;
    /// // Files that were opened apart must first be given the same keys.
    /// let new = Document::open(&text.replace("See you then", "Goodbye"))?.keyed_like(&old, &mut KeyMaker::seeded(1));
    ///
    /// let changes = Comparison::of(&old, &new, &Authorship::default()).changes;
    /// assert_eq!(changes.len(), 1);
    /// assert_eq!(changes[0].summary, "Reworded “Scripted line” of `Done`");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of(old: &Document, new: &Document, authorship: &Authorship) -> Self {
        let check = |document: &Document| document.checked(document.waivers()).unwrap_or_default();
        Self::with_checks(old, new, authorship, || [check(old), check(new)])
    }

    /// As `of`, for a caller that checks both documents meanwhile. It is asked for the results last.
    pub fn with_checks(
        old: &Document,
        new: &Document,
        authorship: &Authorship,
        checks: impl FnOnce() -> [Checked; 2],
    ) -> Self {
        let mut sides = Sides::new(old, new);
        let differences = walk::differences(&mut sides);
        let (changes, moved) = (describe::changes(&sides, differences, authorship), moves::moved(&sides));
        let (new_problems, fixed_problems) = problems::new_and_fixed(&sides, checks());
        Self { changes, moved, new_problems, fixed_problems }
    }
}

//! Moving changes between a checkout and a server: a flow, its tests and its layout, each merged three ways.

mod layout;
mod line_ends;
mod suite;

use crate::Document;
use crate::edit::{self, Edit};
use crate::merge::{Conflict, Markers, Unmergeable, Whose, Workers, merge};
use crate::syntax::{ReadError, WriteError};
use crate::testing::Suite;
use crate::tree::KeyMaker;
use line_ends::{is_same, saved_like};
use serde::{Deserialize, Serialize};

/// A flow as the files of a checkout hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Checkout {
    pub flow: String,
    /// Its file of tests.
    pub tests: String,
    /// Its file of positions and sticky notes.
    pub layout: Option<String>,
}

/// What a server finds a checkout by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct KeptCheckout {
    pub hash: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ExchangeError {
    #[error("{}", .0.message)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("the two sides cannot be merged: {0}")]
    Merge(#[from] Unmergeable),
    #[error("its tests or layout cannot be kept: {0}")]
    Refused(#[from] edit::Conflict),
}

impl Checkout {
    pub fn of(document: &Document) -> Result<Self, WriteError> {
        Ok(Self { flow: document.export()?, tests: document.suite_text(), layout: document.layout_text() })
    }

    pub fn open(&self) -> Result<Document, ExchangeError> {
        let (mut document, keys) = (Document::open(&self.flow)?, &mut KeyMaker::seeded(0));
        document.apply(&document.suite_edits(&Suite::read(&self.tests)?, keys))?;
        document.apply(&document.layout_edits(self.layout.as_deref(), keys)?)?;
        Ok(document)
    }

    /// Apart from line ends, which git changes by itself.
    pub fn is_like(&self, other: &Self) -> bool {
        is_same(&self.flow, &other.flow) && (&self.tests, &self.layout) == (&other.tests, &other.layout)
    }
}

pub struct Exchange<'d> {
    /// What the two last had in common, if anything.
    pub base: Option<&'d Document>,
    /// The checkout's.
    pub ours: &'d Document,
    /// The server's.
    pub theirs: &'d Document,
}

/// One side with the other's changes.
pub struct Received {
    /// The flow's file, with markers around any conflicts.
    pub text: String,
    pub conflicts: Vec<Conflict>,
    /// The tests and mocks that conflict, such as "the test “Refund”".
    pub disputed: Vec<String>,
    /// It has ours wherever there is a conflict.
    pub document: Document,
    /// What makes `document` of the side that receives.
    pub edits: Vec<Edit>,
    /// The tests with theirs wherever there is a conflict.
    their_suite: Suite,
}

impl Exchange<'_> {
    pub fn towards(
        &self,
        whose: Whose,
        keys: &mut KeyMaker,
        workers: &impl Workers,
    ) -> Result<Received, ExchangeError> {
        let (receiver, giver) = if whose == Whose::Ours { (self.ours, self.theirs) } else { (self.theirs, self.ours) };
        let (held, given) = (receiver.export()?, giver.export()?);
        let base = self.base.map(Document::export).transpose()?;
        let is_unchanged = |text| base.as_deref().is_some_and(|base| is_same(base, text));
        let (text, conflicts) = if is_unchanged(&given) || is_same(&given, &held) {
            (held.clone(), Vec::new())
        } else if is_unchanged(&held) {
            (saved_like(given, &held), Vec::new())
        } else {
            let (ours, theirs) = if whose == Whose::Ours { (&held, &given) } else { (&given, &held) };
            let base = base.as_deref().map(Document::open).transpose()?;
            let merged = merge(base, Document::open(ours)?, Document::open(theirs)?, &Markers::default(), workers)?;
            (saved_like(merged.text, &held), merged.conflicts)
        };
        let settled = if conflicts.is_empty() { text.clone() } else { our_lines(&text) };

        let (mut document, mut edits) = (receiver.clone(), Vec::new());
        let mut take = |document: &mut Document, more: Vec<Edit>| document.apply(&more).map(|()| edits.extend(more));
        if settled != held {
            take(&mut document, vec![receiver.replace_source(&settled, keys)?])?;
        }
        let arranging = layout::changes(self.base, giver, &document, keys)?;
        take(&mut document, arranging)?;
        let base = self.base.map(Document::suite).unwrap_or_default();
        let ([our_suite, their_suite], disputed) = suite::merge(&base, &self.ours.suite(), &self.theirs.suite());
        let testing = document.suite_edits(&our_suite, keys);
        take(&mut document, testing)?;
        Ok(Received { text, conflicts, disputed, document, edits, their_suite })
    }
}

impl Received {
    pub fn is_clean(&self) -> bool {
        self.conflicts.is_empty() && self.disputed.is_empty()
    }

    /// `text`, which holds the tests of `ours`, with the merged ones. Its comments stay, and conflicts are marked.
    pub fn tests_over(&self, text: &str, ours: &Document) -> Result<String, ExchangeError> {
        let for_us = self.document.suite_text_over(text, ours)?;
        if self.disputed.is_empty() {
            return Ok(for_us);
        }
        let mut other = self.document.clone();
        other.apply(&other.suite_edits(&self.their_suite, &mut KeyMaker::seeded(u64::MAX)))?;
        Ok(Markers::default().mark_lines(&for_us, &other.suite_text_over(text, ours)?))
    }
}

/// A marked text with each conflict settled for us.
fn our_lines(marked: &str) -> String {
    let mut is_theirs = false;
    let is_kept = |line: &&str| match line.trim_start_matches('\u{feff}').trim_end() {
        "<<<<<<< ours" => false,
        marker @ ("=======" | ">>>>>>> theirs") => {
            is_theirs = marker.starts_with('=');
            false
        }
        _ => !is_theirs,
    };
    marked.split_inclusive('\n').filter(is_kept).collect()
}

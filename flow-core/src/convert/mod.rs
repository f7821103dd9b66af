//! Writing a document in another format.

mod coverage;
mod ledger;
pub(crate) mod neutral;
mod reckon;

pub use coverage::{Coverage, Group, Item, Report, Subject, Tally, Totals};
pub use ledger::{Fate, Ledger};
pub use reckon::UNCLAIMED;

use crate::check::Finding;
use crate::check::names::{listed, quoted};
use crate::dialect::DIALECTS;
use crate::document::Document;
use crate::filenames::{safe_stem, stem_of};
use crate::syntax::{Syntax, WriteError};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Eq)]
pub struct Format {
    /// As `--to` and `?to=` name it.
    pub id: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// What stands between a file's stem and its extension, such as `.chat-flow`.
    pub suffix: &'static str,
    /// The syntaxes that it can be written in, the usual one first.
    pub syntaxes: &'static [Syntax],
}

/// Every format that some dialect writes.
pub fn formats() -> impl Iterator<Item = &'static Format> {
    DIALECTS.iter().flat_map(|dialect| dialect.formats())
}

/// What a dialect makes of a document.
#[derive(Debug, Default)]
pub struct Conversion {
    pub parts: Vec<Part>,
    /// What was not carried over, or was made up, one sentence each.
    pub notes: Vec<String>,
    /// None between the forms of one format, which hold the same things.
    pub ledger: Option<Ledger>,
}

#[derive(Debug)]
pub struct Part {
    /// Tells the files apart where there are several.
    pub name: Option<String>,
    pub data: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Converted {
    pub files: Vec<File>,
    pub notes: Vec<String>,
    pub coverage: Option<Coverage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Safe to use as the name of a file in any folder.
    pub name: String,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ConvertError {
    #[error("{0}")]
    Unsupported(String),
    #[error("the flow has faults that must be mended first")]
    Faults(Vec<Finding>),
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Document {
    /// The formats that it converts to, those of its own dialect first.
    pub fn targets(&self) -> Vec<&'static Format> {
        let own = self.dialect().formats();
        own.iter().chain(formats().filter(|format| !own.contains(format))).collect()
    }

    /// The document in the format `to`, in files named after `filename`.
    ///
    /// ```
    /// use flow_core::Document;
    ///
    /// let text = std::fs::read_to_string("examples/booking.yaml")?;
    /// let converted = Document::open(&text)?.convert("booking.yaml", "turing", None)?;
    /// let file = &converted.files[0];
    /// assert_eq!(file.name, "booking.chat-flow.json");
    /// assert_eq!(Document::open(&file.text)?.dialect().id(), "turing");
    ///
    /// // What became of each node, edge and field.
    /// assert!(converted.coverage.is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convert(&self, filename: &str, to: &str, syntax: Option<Syntax>) -> Result<Converted, ConvertError> {
        let (dialect, targets) = (self.dialect(), self.targets());
        let Some(format) = targets.iter().copied().find(|format| format.id == to) else {
            let (known, to) = (listed(targets.iter().map(|format| format.id)), quoted(to));
            let message = format!("a {} flow converts to {known}, not to {to}", dialect.label());
            return Err(ConvertError::Unsupported(message));
        };
        let syntax = syntax.or(format.syntaxes.first().copied()).unwrap_or(Syntax::Json);
        if !format.syntaxes.contains(&syntax) {
            let others = Vec::from_iter(format.syntaxes.iter().map(|syntax| syntax.extension())).join(" or ");
            let message = format!("`{to}` cannot be written as {}, only as {others}", syntax.extension());
            return Err(ConvertError::Unsupported(message));
        }
        let other = DIALECTS.iter().find(|other| other.id() != dialect.id() && other.formats().contains(format));
        let Conversion { parts, mut notes, mut ledger } = match other {
            Some(&other) => neutral::translate(self, stem_of(filename), other, format)?,
            None => match self.examiner().convert(self.root(), self.view(), format) {
                Ok(conversion) => conversion,
                Err(faults) => return Err(ConvertError::Faults(self.locate(faults)?)),
            },
        };
        let mut taken = rustc_hash::FxHashSet::default();
        let file = |part: Part| {
            let stem = safe_stem(part.name.as_deref().unwrap_or_else(|| stem_of(filename)));
            // Some file systems do not tell letter case apart.
            let stem = crate::naming::unused_name(&stem, |stem| taken.contains(&stem.to_lowercase()));
            taken.insert(stem.to_lowercase());
            File {
                name: format!("{stem}{}.{}", format.suffix, syntax.extension()),
                text: self.examiner().print(&part.data, format, syntax),
            }
        };
        notes.extend(ledger.iter_mut().flat_map(Ledger::take_notes));
        let coverage = ledger.map(|ledger| self.coverage(&ledger)).transpose()?;
        let notes = crate::check::shared::secrets::before_export(self.root(), notes);
        Ok(Converted { files: parts.into_iter().map(file).collect(), notes, coverage })
    }
}

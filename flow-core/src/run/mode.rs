//! The engines that a format offers, and the one that a flow remembers.

use crate::dialect::{self, DIALECTS};
use crate::document::Document;

/// One way of running a format's files.
#[derive(Debug, PartialEq, Eq)]
pub struct Mode {
    /// Stable: it is stored, and typed after `--mode`.
    pub id: &'static str,
    /// One word, which reads well in "the … engine".
    pub label: &'static str,
    pub help: &'static str,
    /// Variables that the engine sets for its own use. That another lacks them is no difference between the two.
    pub bookkeeping: &'static [&'static str],
}

impl Mode {
    /// Every format has it, and runs on it unless another is chosen.
    pub const FLOW: Self =
        Self { id: "flow", label: "Graph", help: "Follows the nodes and edges as they are drawn", bookkeeping: &[] };

    /// Those of all formats, each once.
    pub fn all() -> Vec<&'static Self> {
        let mut all = Vec::new();
        for mode in DIALECTS.iter().flat_map(|dialect| dialect.modes()) {
            if !all.contains(&mode) {
                all.push(mode);
            }
        }
        all
    }

    pub fn by_id(id: &str) -> Option<&'static Self> {
        DIALECTS.iter().flat_map(|dialect| dialect.modes()).find(|mode| mode.id == id)
    }

    /// Such as "the graph engine".
    pub fn named(&self) -> String {
        format!("the {} engine", self.label.to_ascii_lowercase())
    }
}

impl Document {
    /// The engine that the flow remembers.
    pub fn mode(&self) -> &'static Mode {
        self.mode_or_default(self.content.kept.mode.as_deref())
    }

    /// The engine of that id, if the file's format has it.
    pub fn mode_called(&self, id: &str) -> Option<&'static Mode> {
        self.dialect().modes().iter().find(|mode| mode.id == id)
    }

    /// A choice may have been made while the file was in another format.
    pub fn mode_or_default(&self, id: Option<&str>) -> &'static Mode {
        id.and_then(|id| self.mode_called(id)).unwrap_or(&Mode::FLOW)
    }

    /// What people are told that it runs on.
    pub fn engine_name(&self, mode: &Mode) -> &'static str {
        dialect::runtime(self.dialect()).engine_name(mode)
    }

    /// The default engine and the other, if the format has a choice.
    pub fn both_modes(&self) -> Option<[&'static Mode; 2]> {
        self.dialect().modes().first_chunk().map(<[Mode; 2]>::each_ref)
    }
}

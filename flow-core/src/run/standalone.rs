//! Files that run but are no flows, such as SuperDialog's playbooks.

use super::{Mode, Program};
use crate::dialect::{self, DIALECTS};
use crate::secrets::Secrets;
use crate::syntax::{self, ReadError};
use crate::tree::Key;

pub struct Standalone {
    pub mode: &'static Mode,
    pub program: Program,
    pub secrets: Secrets,
    /// Each name of a place where a conversation can start, with its key for [`super::Setup::node`].
    pub starts: Vec<(String, Key)>,
}

impl Standalone {
    /// None if no format takes the text for such a file.
    pub fn read(text: &str) -> Option<Result<Self, Vec<ReadError>>> {
        let (_, tree) = syntax::read(text, &[]).ok()?;
        DIALECTS.iter().find_map(|known| dialect::runtime(*known).load_standalone(text, tree.root()))
    }
}

//! The largest input that Turnwise takes, the same in the page, the API and the command line.

use crate::check::reading;
use crate::syntax::{Lines, ReadError};
use crate::words::{capitalised, counted};

pub const MAX_FILE_BYTES: usize = 64 * 1024 * 1024;
pub const MAX_NODES: usize = 50_000;
/// Texts, numbers, lists and maps in a file, with its aliases expanded. Memory grows with these, not with its size.
pub const MAX_VALUES: usize = 4_000_000;
/// What YAML aliases may add to any file. A larger file has more, up to twice the size of the largest.
pub const ALIAS_BYTES: usize = 8 * 1024 * 1024;
pub const ALIAS_BYTES_PER_BYTE: usize = 64;
/// Levels of lists and maps inside one another.
pub const MAX_DEPTH: u8 = 128;

/// In one conversation.
pub const MAX_EVENTS: usize = 2_000;
/// Of what a visitor says at once.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;
/// Of a variable's text, or a rendered template.
pub const MAX_VALUE_BYTES: usize = 256 * 1024;
/// Calls to a model or the outside, in answer to one event.
pub const MAX_QUESTIONS_IN_TURN: usize = 200;

/// Kept beside one file.
pub const MAX_TESTS: usize = 1_000;
pub const MAX_MOCKS: usize = 500;
/// Of one test or mock, as JSON.
pub const MAX_TEST_BYTES: usize = 256 * 1024;
/// Levels of lists and maps in one test or mock.
pub const MAX_TEST_DEPTH: usize = 48;
/// Of all the tests and mocks of a file, beyond which none is added.
pub const MAX_SUITE_BYTES: usize = 16 * 1024 * 1024;

/// Steps in one Jinja template, each an instruction or 64 bytes of text.
pub const MAX_TEMPLATE_STEPS: u64 = 200_000;
/// Characters in one SpEL condition, as in Spring.
pub const MAX_CONDITION_CHARS: usize = 10_000;
/// Of a compiled regular expression.
pub const MAX_PATTERN_BYTES: usize = 64 * 1024;

/// A limit that a file is past. It is shown as the words that follow "the limit of".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Excess {
    #[error("{} MB", MAX_FILE_BYTES >> 20)]
    Bytes,
    #[error("{}", counted(MAX_NODES, "node"))]
    Nodes,
    #[error("{}", counted(MAX_VALUES, "value"))]
    Values,
    #[error("{MAX_DEPTH} levels")]
    Depth,
}

impl Excess {
    pub fn code(self) -> &'static str {
        match self {
            Self::Bytes => reading::TOO_LARGE.code,
            Self::Nodes => reading::TOO_MANY_NODES.code,
            Self::Values => reading::TOO_MANY_VALUES.code,
            Self::Depth => reading::TOO_DEEP.code,
        }
    }

    /// Whether a refusal with that code is of the size of a whole file, which no one line of it shows.
    pub fn is_of_whole_file(code: &str) -> bool {
        [Self::Bytes, Self::Nodes, Self::Values].iter().any(|excess| excess.code() == code)
    }

    /// Why a file is refused.
    pub fn clause(self) -> String {
        match self {
            Self::Bytes => format!("this file is larger than the limit of {self}"),
            Self::Nodes | Self::Values => format!("this file has more than the limit of {self}"),
            Self::Depth => format!("lists and maps are nested more than {self} deep here"),
        }
    }

    /// As `clause`, to stand alone.
    pub fn sentence(self) -> String {
        capitalised(&self.clause()) + "."
    }

    /// The refusal of `text`, which passes the limit at `offset`.
    pub fn at(self, text: &str, offset: usize) -> ReadError {
        ReadError { code: self.code().into(), message: self.clause(), position: Lines::position_in(text, offset) }
    }
}

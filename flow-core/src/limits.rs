//! The largest input that Turnwise takes, the same in the page, the API and the command line.

pub const MAX_FILE_BYTES: usize = 64 * 1024 * 1024;
pub const MAX_NODES: usize = 50_000;
/// Levels of lists and maps inside one another.
pub const MAX_DEPTH: u8 = 128;

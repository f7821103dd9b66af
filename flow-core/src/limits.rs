//! The largest input that Turnwise takes, the same in the page, the API and the command line.

pub const MAX_FILE_BYTES: usize = 64 * 1024 * 1024;
pub const MAX_NODES: usize = 50_000;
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

//! What one flow's modules may use.

use std::time::Duration;

pub const TIME: Duration = Duration::from_secs(10);
/// How much longer a process gets if it cannot be interrupted, as while it parses.
pub const GRACE: Duration = Duration::from_secs(2);
pub const MEMORY_BYTES: usize = 512 << 20;
/// Of the code's own calls.
pub const STACK_BYTES: usize = 4 << 20;
/// For those calls, and for parsing.
pub const THREAD_STACK_BYTES: usize = 64 << 20;
/// Of a module and all that it imports.
pub const SOURCE_BYTES: usize = 16 << 20;
pub const LOG_BYTES: usize = 1 << 20;

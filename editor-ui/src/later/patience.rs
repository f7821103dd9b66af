//! Trying again to load something, less and less often.

use crate::ui::toast_error;
use gloo::timers::future::TimeoutFuture;

pub const FAILURE: &str = "Part of the editor could not be loaded";
pub const ADVICE: &str = "You can go on editing. It will load by itself once the server answers.";
const FIRST_WAIT_MS: u32 = 1_000;
const LONGEST_WAIT_MS: u32 = 15_000;

#[derive(Default)]
pub struct Patience {
    last_wait_ms: u32,
}

impl Patience {
    /// Tells of the first failure, and ends when it is time for the next try.
    pub fn failed(&mut self) -> TimeoutFuture {
        if self.last_wait_ms == 0 {
            toast_error(format!("{FAILURE}. {ADVICE}"));
        }
        self.last_wait_ms = (2 * self.last_wait_ms).clamp(FIRST_WAIT_MS, LONGEST_WAIT_MS);
        TimeoutFuture::new(self.last_wait_ms)
    }
}

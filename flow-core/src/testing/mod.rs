//! Conversations as tests: their file, their replay without a model, what they cover, and making more.
//!
//! [`Runner`] and [`Test::recorded`] load an engine, so in the browser only the worker may use them.

mod beside;
mod contrast;
mod coverage;
mod generate;
mod judge;
mod kept;
mod naming;
mod play;
mod read;
mod record;
mod rename;
mod report;
mod revise;
mod runner;
mod suite;
mod write;

pub use contrast::{Aspect, Contrast, Likeness, Parting, Rivals, Row, Side};
pub use coverage::{Coverage, Tally};
pub use generate::Generated;
pub(crate) use kept::Kept;
pub use kept::TestChange;
pub(crate) use play::CLOCK;
pub use read::{SuiteFile, TestLines};
pub(crate) use rename::{Renaming, flow_names, follow_flows};
pub use report::{Before, FailedTest, Report, Reported, Share, TestSummary};
pub use runner::{Failure, Runner, TestResult};
pub use suite::{Decided, Expected, Suite, Test, TestStep};

//! Conversations as tests: their tab, their tally, what they cover, and how they show in a review.

mod actions;
mod coverage;
mod details;
mod engines;
mod lighting;
mod list;
mod panel;
mod parting;
mod state;
mod summary;
mod yaml;

pub use actions::{has_suite, suite_file};
pub use engines::{COMPARE, has_choice};
pub use panel::{choose_file, panel, tally};
pub use parting::{contrast, drawer};
pub use state::Tests;
pub use summary::{Subject, summary};

use crate::workspace::Pane;

pub const TAB: &str = "tests";
pub const ICON: &str = "flask-conical";
pub const ACCEPT_ALL: &str = "Accept what happens now in every failing test";
pub const PANE: Pane =
    Pane { id: TAB, label: "Tests", icon: ICON, build: || crate::later::pane(|parts| parts.tests()) };

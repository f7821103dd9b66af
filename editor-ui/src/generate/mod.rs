//! Asking the server's model for a new flow, or for a change to this one. The server does all the work.

mod change;
mod describe;
mod form;
mod review;

pub use change::{LABEL as CHANGE_LABEL, dialog as change_dialog};
pub use describe::opener as describe_button;

pub const ICON: &str = "sparkles";

//! Tests of the core through its public interface.

mod building;
mod empty;
mod files;
mod form;
mod layout;
mod outline;
mod references;
mod script;
mod search;
mod sheet;
mod source;
mod search;
mod superdialog;
pub mod support;
mod sync;
mod turing;
mod vfdl;

//! Tests of the core through its public interface.

mod building;
mod clipboard;
mod comments;
mod courses;
mod draw;
mod empty;
mod every_field;
mod exits;
mod fields;
mod files;
mod flows;
mod form;
mod layout;
mod merge;
mod outline;
mod references;
mod script;
mod search;
mod secrets;
mod sheet;
mod slips;
mod source;
mod superdialog;
pub mod support;
mod sync;
mod turing;
mod vfdl;

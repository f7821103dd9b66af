//! Tests of the core through its public interface.

mod files;
mod form;
mod layout;
pub mod support;
mod sync;
mod turing;

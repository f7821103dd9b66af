//! Tests of the core through its public interface.

mod form;
mod layout;
pub mod support;
mod sync;
mod turing;

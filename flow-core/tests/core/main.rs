//! Tests of the core through its public interface.

mod form;
pub mod support;
mod sync;

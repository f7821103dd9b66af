//! Tests of the core through its public interface.

pub mod support;

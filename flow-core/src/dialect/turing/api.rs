//! Turing's flows for Rust programs.

pub use super::transpile::{SpecFault, TranspileError, Transpiled, transpile, transpile_bundle, transpile_flow};

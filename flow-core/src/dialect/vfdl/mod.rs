//! The vfdl format.

//! The real binary, run as a user runs it.

mod convert;
mod lint;
#[cfg(unix)]
mod readme;
#[cfg(unix)]
mod serve;
mod support;
mod tools;

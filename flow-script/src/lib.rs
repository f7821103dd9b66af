//! Runs flow modules, written in TypeScript or JavaScript, in a sandbox.
//!
//! [`Sandbox`] hands a module to a child process, which is the same program calling [`serve`]. Whatever goes wrong
//! there, an abort included, comes back as a [`Stop`].

mod limits;
mod origins;
mod pool;
mod protocol;
mod sandbox;

pub use pool::{Evaluated, Sandbox};
pub use protocol::Stop;
pub use sandbox::serve;

//! Putting flows on a Turing server, so that doing it again changes nothing.
//!
//! A [`Release`] is a set of files without faults. It decides every request, and a [`Connection`] makes them.

mod declarations;
mod links;
mod live;
mod payload;
mod release;
mod report;
mod run;

pub use release::{Release, Source, takes};
pub use report::{Action, Deployed, Destination, Fault, Order, Progress, Report};

use serde_json::Value as Json;

type Map = serde_json::Map<String, Json>;

/// What people call the server that flows are deployed to.
pub const PLATFORM: &str = "Turing";

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub mode: Mode,
    /// Leaves alone the flows that the server has already.
    pub create_only: bool,
    /// Only reads, and reports what would be done.
    pub dry_run: bool,
}

/// How new flows are sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// All in one request.
    #[default]
    Bundle,
    /// One request each.
    Single,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bundle => "bundle",
            Self::Single => "single",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Bundle, Self::Single].into_iter().find(|mode| mode.name() == name)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Request<'b> {
    Get,
    Post(&'b Json),
    Put(&'b Json),
    Delete,
}

/// One agent of one server.
pub trait Connection {
    /// `path` is the segments that follow the agent's own address.
    fn send(&mut self, path: &[&str], request: Request<'_>) -> Result<Json, Trouble>;
}

/// Why a request gave nothing to go on with.
#[derive(Clone, Debug)]
pub struct Trouble {
    /// None unless the server refused it.
    pub status: Option<u16>,
    pub message: String,
}

impl From<String> for Trouble {
    fn from(message: String) -> Self {
        Self { status: None, message }
    }
}

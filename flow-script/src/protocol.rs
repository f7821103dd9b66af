//! What the two processes say to one another, as a line of JSON each.

use crate::origins::Trace;
use flow_core::check::Rule;
use flow_core::document::Module;
use flow_core::syntax::{Lines, Position};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub path: OsString,
    pub module: Arc<Module>,
    pub time: Duration,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// What the code printed.
    Log(String),
    /// The files that an import looked for, whether or not they are there.
    Sought(Vec<OsString>),
    Done {
        json: String,
        trace: Trace,
    },
    /// The process ends after this.
    Stopped(Stop),
}

/// Why a module gave no flow.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    /// That of one of the checker's rules.
    pub code: String,
    pub message: String,
    pub module: Arc<Module>,
    pub position: Position,
}

impl Stop {
    pub(crate) fn at(module: &Arc<Module>, offset: u32, rule: &Rule, message: impl Into<String>) -> Self {
        let position = Lines::new(&module.text).position(offset as usize);
        Self { code: rule.code.into(), message: message.into(), module: module.clone(), position }
    }
}

pub fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line).and_then(|()| to.flush())
}

/// Fails once the other process has gone.
pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    from.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

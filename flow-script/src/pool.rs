//! The child processes. Each serves one module at a time, and is kept for the next.

use crate::limits;
use crate::protocol::{Reply, Request, Stop, receive, send};
use flow_core::Document;
use flow_core::check::reading::{MODULE_FAILED, MODULE_LIMIT};
use flow_core::document::Module;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub struct Sandbox {
    command: &'static str,
    time: Duration,
    idle: Mutex<Vec<Process>>,
}

pub struct Evaluated {
    pub document: Result<Document, Stop>,
    /// The files, there or not, on which the result depends besides the module itself.
    pub imports: Vec<PathBuf>,
    /// What the code printed, line by line.
    pub log: Vec<String>,
}

impl Sandbox {
    /// `command` is the argument that makes this program call [`serve`](crate::serve). `time` replaces the usual limit.
    pub fn new(command: &'static str, time: Option<Duration>) -> Self {
        Self { command, time: time.unwrap_or(limits::TIME), idle: Mutex::default() }
    }

    /// Runs `text` as the module at `path`, and gives the flow or bundle that it exports.
    pub fn evaluate(&self, path: &Path, text: &str) -> Evaluated {
        let text = text.trim_start_matches('\u{feff}').into();
        let module = Arc::new(Module { name: path.display().to_string(), text });
        let (mut imports, mut log) = (Vec::new(), Vec::new());
        let document = self.exchange(Request { path: path.into(), module, time: self.time }, &mut imports, &mut log);
        Evaluated { document, imports, log }
    }

    fn exchange(&self, request: Request, imports: &mut Vec<PathBuf>, log: &mut Vec<String>) -> Result<Document, Stop> {
        let module = &request.module;
        let unstarted = |error| Stop::at(module, 0, &MODULE_FAILED, format!("the sandbox cannot be started: {error}"));
        let aborted = |_| Stop::at(module, 0, &MODULE_LIMIT, ABORTED);
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let alive = idle.and_then(|mut process| matches!(process.child.try_wait(), Ok(None)).then_some(process));
        let mut process = alive.map_or_else(|| Process::start(self.command), Ok).map_err(unstarted)?;
        send(&mut process.input, &request).map_err(aborted)?;
        loop {
            match receive(&mut process.output).map_err(aborted)? {
                Reply::Log(text) => log.extend(text.split('\n').map(String::from)),
                Reply::Sought(paths) => imports.extend(paths.into_iter().map(PathBuf::from)),
                Reply::Stopped(stop) => return Err(stop),
                Reply::Done { json, trace } => {
                    if let Ok(mut idle) = self.idle.lock() {
                        idle.push(process);
                    }
                    return Document::computed(&json, Arc::new(trace)).map_err(|error| Stop {
                        code: error.code,
                        ..Stop::at(module, 0, &MODULE_FAILED, format!("in what this module exports, {}", error.message))
                    });
                }
            }
        }
    }
}

const ABORTED: &str =
    "the sandbox stopped: this module, or one that it imports, is nested too deeply or takes too much memory";

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(argument: &str) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(argument).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, input, output: BufReader::new(output) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

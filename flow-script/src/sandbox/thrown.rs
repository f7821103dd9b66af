//! What an exception means, and where in the source it comes from.

use super::modules::{Modules, Shared};
use crate::limits::MEMORY_BYTES;
use crate::origins::literal_at;
use crate::protocol::Stop;
use flow_core::check::reading::{INVALID_IMPORT, MODULE_FAILED, MODULE_LIMIT};
use flow_core::document::Module;
use flow_core::syntax::Position;
use rquickjs::convert::Coerced;
use rquickjs::{CaughtError, Error};
use std::sync::Arc;

const LONGEST_MESSAGE: usize = 2_000;

pub fn explain(error: &CaughtError<'_>, shared: &Shared) -> Stop {
    // Reading these may run the module's own getters, so nothing is borrowed yet.
    let (message, stack) = match error {
        CaughtError::Exception(exception) => (exception.message().unwrap_or_default(), exception.stack()),
        _ => (String::new(), None),
    };
    let said = match error {
        CaughtError::Exception(exception) => {
            format!("{}: {message}", exception.as_object().get::<_, String>("name").unwrap_or("Error".into()))
        }
        CaughtError::Value(value) => {
            let json = value.ctx().json_stringify(value.clone()).ok().flatten().and_then(|it| it.to_string().ok());
            let shown = json.or_else(|| value.get::<Coerced<String>>().ok().map(|text| text.0));
            format!("this threw {}", shown.unwrap_or_default())
        }
        CaughtError::Error(Error::WouldBlock) => "this module waits for a promise that is never settled".into(),
        CaughtError::Error(other) => other.to_string(),
    };
    let modules = shared.0.borrow();
    let refusal = modules.refusal.clone().filter(|stop| stop.message == message);
    if let Some(stop) = refusal.or_else(|| missing_export(&modules, &message)) {
        return stop;
    }
    let (module, offset) = stack
        .and_then(|stack| stack.lines().find_map(|frame| place_of(&modules, frame)))
        .or_else(|| last_throw(&modules).filter(|_| matches!(error, CaughtError::Value(_))))
        .unwrap_or((modules.entry.clone(), 0));
    // With no memory left for an error, the engine throws null.
    let is_bare = matches!(error, CaughtError::Value(value) if value.is_null()) && modules.last_throw.is_none();
    let (rule, message) = match message.as_str() {
        _ if is_bare || ["out of memory", "string too long", "invalid string length"].contains(&&*message) => {
            (&MODULE_LIMIT, format!("this needs more memory than the limit of {} MB", MEMORY_BYTES >> 20))
        }
        "Maximum call stack size exceeded" => {
            (&MODULE_LIMIT, "calls or values are nested too deeply; does a function call itself for ever?".into())
        }
        "require is not defined" | "exports is not defined" | "module is not defined" => {
            (&MODULE_FAILED, format!("{said}; use `import` and `export`, or build the TypeScript source itself"))
        }
        "process is not defined" | "fetch is not defined" | "setTimeout is not defined" => {
            (&MODULE_FAILED, format!("{said}; a flow is built with no environment, network or timers"))
        }
        _ => (&MODULE_FAILED, said[..said.floor_char_boundary(LONGEST_MESSAGE)].into()),
    };
    Stop::at(&module, offset, rule, message)
}

/// A frame ends as `#2:14:7`, with or without brackets around that.
fn place_of(modules: &Modules, frame: &str) -> Option<(Arc<Module>, u32)> {
    let mut parts = frame[frame.rfind('#')?..].trim_end_matches(')').split(':');
    let (_, compiled) = modules.named(parts.next()?)?;
    let (line, column) = (parts.next()?.parse().ok()?, parts.next().and_then(|it| it.parse().ok()).unwrap_or(1));
    Some((compiled.outline.module.clone(), compiled.offset(Position { line, column })))
}

fn last_throw(modules: &Modules) -> Option<(Arc<Module>, u32)> {
    let outlines = modules.outlines();
    let (index, statement) = literal_at(&outlines, modules.last_throw?)?;
    Some((outlines[index].module.clone(), statement.start))
}

/// The engine names the module that lacks the export, but not the one that asks for it.
fn missing_export(modules: &Modules, message: &str) -> Option<Stop> {
    let (name, target) =
        message.strip_prefix("Could not find export '")?.strip_suffix('\'')?.split_once("' in module '")?;
    modules.loaded.iter().enumerate().find_map(|(index, (_, compiled))| {
        let leads_there = |from: &str| modules.resolved.get(&(index, from.into())).is_some_and(|found| found == target);
        let import = compiled.imports.iter().find(|import| import.name == name && leads_there(&import.from))?;
        let message = format!("`{}` does not export `{name}`", import.from);
        Some(Stop::at(&compiled.outline.module, import.start, &INVALID_IMPORT, message))
    })
}

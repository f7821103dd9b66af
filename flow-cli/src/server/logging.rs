//! The server's log, on standard error.

use serde_json::{Map, Value};
use std::fmt;
use std::io::{self, IsTerminal};
use tracing::Event;
use tracing::field::{Field, Visit};
use tracing_subscriber::Registry;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::fmt::{FmtContext, FormatEvent};
use tracing_subscriber::prelude::*;

/// Libraries are left out at every level, since they log statements, headers and a provider's refusals whole.
const OUR_CRATES: [&str; 2] = ["api_server", "turnwise"];

#[derive(clap::Args)]
pub struct LogFlags {
    /// How much to log. From `info` on, each request has a line [default: info for a service, warn at a terminal]
    #[arg(long, env = "TURNWISE_LOG_LEVEL", value_name = "LEVEL", ignore_case = true)]
    log_level: Option<Level>,
    /// How to write each line
    #[arg(long, env = "TURNWISE_LOG_FORMAT", value_name = "FORMAT", ignore_case = true, default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Error,
    Warn,
    Info,
    Debug,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl LogFlags {
    /// For a server, which is someone's own if they are watching it at a terminal.
    pub fn start(&self) {
        self.start_at(if io::stderr().is_terminal() && !self.is_json() { Level::Warn } else { Level::Info });
    }

    pub fn start_quietly(&self) {
        self.start_at(Level::Warn);
    }

    pub fn is_json(&self) -> bool {
        self.log_format == Format::Json
    }

    fn start_at(&self, usual: Level) {
        let level = match self.log_level.unwrap_or(usual) {
            Level::Error => LevelFilter::ERROR,
            Level::Warn => LevelFilter::WARN,
            Level::Info => LevelFilter::INFO,
            Level::Debug => LevelFilter::DEBUG,
        };
        let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
        // A log that cannot be written must not fail a request.
        let lines = lines.log_internal_errors(false);
        let lines = match self.log_format {
            Format::Text => lines.boxed(),
            Format::Json => lines.event_format(JsonLines).boxed(),
        };
        let logged = Targets::new().with_targets(OUR_CRATES.map(|name| (name, level)));
        tracing_subscriber::registry().with(lines).with(logged).init();
        // Without its message, which may quote a flow.
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(at = panic.location().map(tracing::field::display), "panicked");
        }));
    }
}

/// Flat, so that one query on `request_id` finds a request and the cause of its failure. The JSON of
/// `tracing-subscriber` can only nest a span's fields, and `json-subscriber` would add two crates to spare thirty lines.
struct JsonLines;

impl FormatEvent<Registry, DefaultFields> for JsonLines {
    fn format_event(
        &self,
        _: &FmtContext<'_, Registry, DefaultFields>,
        mut out: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let (mut time, mut fields) = (String::new(), Fields(Map::new()));
        SystemTime.format_time(&mut Writer::new(&mut time))?;
        fields.0.insert("timestamp".into(), time.into());
        fields.0.insert("level".into(), event.metadata().level().as_str().into());
        if let Some(id) = api_server::current_request_id() {
            fields.0.insert("request_id".into(), id.into());
        }
        event.record(&mut fields);
        writeln!(out, "{}", Value::Object(fields.0))
    }
}

struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_f64(&mut self, field: &Field, value: f64) {
        self.0.insert(field.name().into(), value.into());
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.0.insert(field.name().into(), value.into());
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name().into(), value.into());
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

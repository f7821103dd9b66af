//! How a server looks after its database.

use api_server::store::{PATIENCE, Retention};
use clap::value_parser;
use std::time::Duration;

#[derive(clap::Args)]
pub struct KeepFlags {
    /// How long PostgreSQL may take over a statement before it counts as not answering
    #[arg(long, env = "TURNWISE_DATABASE_TIMEOUT", value_name = "SECONDS", default_value_t = PATIENCE.as_secs(),
        value_parser = value_parser!(u64).range(1..=3600))]
    database_timeout: u64,
    /// How long single edits stay in the log, or `forever`. Drafts and versions are always kept
    #[arg(long, env = "TURNWISE_KEEP_EDITS", value_name = "DAYS", default_value = "30", value_parser = span)]
    keep_edits: Span,
    /// How long a conversation is kept after its last turn, or `forever`
    #[arg(long, env = "TURNWISE_KEEP_CONVERSATIONS", value_name = "DAYS", default_value = "forever", value_parser = span)]
    keep_conversations: Span,
}

/// None is for ever.
#[derive(Clone, Copy)]
struct Span(Option<Duration>);

/// Nought is refused, since some would mean "for ever" by it and others "not at all".
fn span(text: &str) -> Result<Span, &'static str> {
    match text.parse::<u32>() {
        Ok(days @ 1..) => Ok(Span(Some(Duration::from_hours(24) * days))),
        _ if text.eq_ignore_ascii_case("forever") => Ok(Span(None)),
        _ => Err("give a number of days from 1, or `forever`"),
    }
}

impl KeepFlags {
    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.database_timeout)
    }

    pub fn retention(&self) -> Retention {
        Retention { edits: self.keep_edits.0, conversations: self.keep_conversations.0 }
    }
}

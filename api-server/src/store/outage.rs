//! Telling the failures that pass, and are nobody's mistake, from the rest.

use super::StoreError;

/// Its words are for anyone who makes a request, so they hold nothing of the cause itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Outage {
    #[error("The server's disk is full, so it cannot store anything until room is made.")]
    Full,
    #[error("The server's disk is full or failing, so it cannot store anything for now.")]
    Unwritable,
    #[error("The server's database is read-only for now. Try again in a moment.")]
    ReadOnly,
    #[error("The server's database is not answering.")]
    Unreachable,
    #[error("The server's database is too busy to answer. Try again in a moment.")]
    Busy,
}

impl StoreError {
    pub fn outage(&self) -> Option<Outage> {
        if let Self::Database(error) = self { behind(error) } else { None }
    }
}

/// For the operator, to follow the driver's words. SQLite often calls a full disk an I/O error.
pub(super) fn advice(error: &sqlx::Error) -> &'static str {
    match behind(error) {
        Some(Outage::Full | Outage::Unwritable) => ". Check that its disk has room, and can be written to",
        _ => "",
    }
}

pub(super) fn behind(error: &sqlx::Error) -> Option<Outage> {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls, WorkerCrashed};
    match error {
        Database(error) => match error.code()? {
            // SQLite's codes have at most four digits.
            state if state.len() == 5 => in_postgres(&state),
            code => in_sqlite(code.parse().ok()?),
        },
        Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed => Some(Outage::Unreachable),
        _ => None,
    }
}

fn in_sqlite(extended_code: u32) -> Option<Outage> {
    match extended_code & 0xff {
        // BUSY, LOCKED
        5 | 6 => Some(Outage::Busy),
        8 => Some(Outage::ReadOnly),
        // IOERR, which a quota or a limit on file sizes gives too, and CANTOPEN
        10 | 14 => Some(Outage::Unwritable),
        13 => Some(Outage::Full),
        _ => None,
    }
}

fn in_postgres(state: &str) -> Option<Outage> {
    match (state.get(..2)?, state) {
        (_, "53100") => Some(Outage::Full),
        (_, "58030") => Some(Outage::Unwritable),
        // As a standby is, during a failover.
        (_, "25006") => Some(Outage::ReadOnly),
        // Rolled back in a race, short of resources, a lock not had in time, a statement cancelled
        ("40" | "53", _) | (_, "55P03" | "57014") => Some(Outage::Busy),
        // Connections, signing in, no such database, shutting down or starting, a transaction left idle
        ("08" | "28" | "3D" | "57", _) | (_, "25P03") => Some(Outage::Unreachable),
        _ => None,
    }
}

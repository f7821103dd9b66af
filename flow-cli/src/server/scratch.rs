//! For a server whose database is thrown away when it stops.

use crate::failure::{Outcome, because};
use tempfile::TempDir;

/// Removed when it is dropped.
pub fn private_folder(prefix: &str) -> Outcome<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir().map_err(because("cannot make a temporary folder"))
}

/// The terminal has been closed.
pub fn hang_up() -> std::io::Result<impl Future<Output = Option<()>>> {
    #[cfg(unix)]
    let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    #[cfg(windows)]
    let mut signal = tokio::signal::windows::ctrl_close()?;
    Ok(async move { signal.recv().await })
}

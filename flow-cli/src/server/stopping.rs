//! From the signal to the exit.

use crate::failure::{Failure, Outcome, tell};
use api_server::Drain;
use std::io;
use std::time::Duration;
use tokio::time::{sleep, timeout};

#[derive(clap::Args)]
pub struct StopFlags {
    /// Once told to stop, go on answering for this long while saying that the server is not ready
    #[arg(long, env = "TURNWISE_DRAIN_DELAY", value_name = "SECONDS", default_value_t = 0)]
    drain_delay: u32,
    /// After that, how long the requests under way get to finish
    #[arg(long, env = "TURNWISE_DRAIN_TIMEOUT", value_name = "SECONDS", default_value_t = 8)]
    drain_timeout: u32,
}

impl StopFlags {
    /// Waits for a signal, and then runs `finish`. What is cut short has not been acknowledged.
    pub async fn drain(&self, mut signals: Signals, drain: &Drain, finish: impl Future<Output = ()>) -> Outcome {
        signals.next().await;
        drain.begin();
        tracing::info!("stopping");
        let drained = async {
            sleep(Duration::from_secs(self.drain_delay.into())).await;
            timeout(Duration::from_secs(self.drain_timeout.into()), finish).await
        };
        tokio::select! {
            outcome = drained => if outcome.is_err() {
                tell(format_args!("warning: stopped with work still under way after {} s", self.drain_timeout));
            },
            () = signals.next() => {
                tell("Stopped at once, on a second signal.");
                return Err(Failure::Reported);
            }
        }
        Ok(())
    }
}

/// Those that ask the process to stop.
pub struct Signals {
    #[cfg(unix)]
    heard: [tokio::signal::unix::Signal; 2],
    #[cfg(windows)]
    heard: tokio::signal::windows::CtrlC,
}

#[cfg(unix)]
impl Signals {
    /// Starts at once, so that a signal right after the link is printed still stops it cleanly.
    pub fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        const FILE_TOO_LARGE: SignalKind = SignalKind::from_raw(25);
        // Once SIGXFSZ is caught, a write past a limit on file sizes fails as on a full disk, and does not kill.
        drop(signal(FILE_TOO_LARGE)?);
        Ok(Self { heard: [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?] })
    }

    pub async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.heard;
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    }
}

#[cfg(windows)]
impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self { heard: tokio::signal::windows::ctrl_c()? })
    }

    pub async fn next(&mut self) {
        self.heard.recv().await;
    }
}

//! Stopping without cutting anyone short.

use tokio::sync::watch;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    Serving,
    /// Still answering, while a load balancer turns away.
    Unready,
    Closing,
}

/// How far a server has got with stopping. Clones share it.
#[derive(Clone, Default)]
pub struct Drain(watch::Sender<Stage>);

impl Drain {
    /// From now on the server says that it is not ready.
    pub fn begin(&self) {
        self.reach(Stage::Unready);
    }

    pub fn has_begun(&self) -> bool {
        *self.0.borrow() > Stage::Serving
    }

    /// Has every socket say that the server is going away, and ends once all have.
    pub async fn close_sockets(&self) {
        self.reach(Stage::Closing);
        self.0.closed().await;
    }

    pub(crate) fn has_sockets(&self) -> bool {
        !self.0.is_closed()
    }

    /// For a socket to hold until it has closed, since the HTTP server no longer counts it.
    pub(crate) fn lease(&self) -> Lease {
        Lease(self.0.subscribe())
    }

    fn reach(&self, stage: Stage) {
        self.0.send_modify(|reached| *reached = if stage > *reached { stage } else { *reached });
    }
}

pub(crate) struct Lease(watch::Receiver<Stage>);

impl Lease {
    /// Ends when the socket must close.
    pub async fn ended(&mut self) {
        self.0.wait_for(|stage| *stage == Stage::Closing).await.ok();
    }
}

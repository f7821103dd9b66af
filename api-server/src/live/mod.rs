//! Telling open pages what has happened.

use flow_core::sync::{Revision, Topic};
use std::sync::Arc;
use tokio::sync::broadcast;

#[derive(Clone)]
pub enum News {
    Committed {
        flow_id: Arc<str>,
        revision: Revision,
    },
    Changed {
        flow_id: Arc<str>,
        topic: Topic,
    },
    /// A sign-in has ended or a role has changed, so each socket must ask again whether it may stay open.
    AccessChanged,
}

#[derive(Clone)]
pub struct Live {
    news: broadcast::Sender<News>,
}

impl Live {
    pub fn new() -> Self {
        Self { news: broadcast::Sender::new(256) }
    }

    /// What this process does from now on.
    pub fn listen(&self) -> broadcast::Receiver<News> {
        self.news.subscribe()
    }

    pub fn committed(&self, flow_id: &str, revision: Revision) {
        self.tell(News::Committed { flow_id: flow_id.into(), revision });
    }

    pub fn changed(&self, flow_id: &str, topic: Topic) {
        self.tell(News::Changed { flow_id: flow_id.into(), topic });
    }

    pub fn access_changed(&self) {
        self.tell(News::AccessChanged);
    }

    fn tell(&self, news: News) {
        // It fails only when nobody is listening.
        self.news.send(news).ok();
    }
}

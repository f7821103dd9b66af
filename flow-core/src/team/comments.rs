//! Threads of comments, as the server and the page exchange them.

use super::{Anchor, NamedFlow, PersonId, ThreadPlace, Time};
use serde::{Deserialize, Serialize};

pub const MAX_COMMENT_CHARS: usize = 5_000;
pub const MAX_COMMENTS_IN_THREAD: usize = 200;
pub const MAX_COMMENTS_IN_FLOW: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Thread {
    /// That of the comment which started it.
    pub id: String,
    pub anchor: Anchor,
    pub place: ThreadPlace,
    pub resolved: Option<Resolved>,
    /// Oldest first. A thread whose comments have all been deleted is no longer listed.
    pub comments: Vec<Comment>,
}

impl Thread {
    pub fn is_open(&self) -> bool {
        self.resolved.is_none()
    }

    pub fn has_unread(&self) -> bool {
        self.comments.iter().any(|comment| comment.is_unread)
    }

    /// Whether they wrote in it or are mentioned in it.
    pub fn involves(&self, person: &PersonId) -> bool {
        self.comments.iter().any(|comment| comment.author == *person || comment.mentions.contains(person))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Resolved {
    pub by: PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Comment {
    pub id: String,
    pub author: PersonId,
    /// Plain text, in which `<@ID>` mentions the person with that id.
    pub text: String,
    /// The people whom the text mentions.
    pub mentions: Vec<PersonId>,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub written_at: Time,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<i64>))]
    pub edited_at: Option<Time>,
    /// It mentions or answers whoever asked, who has not opened its thread since.
    pub is_unread: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewComment {
    /// Chosen at random by its author, so that sending it twice is harmless: 1 to 64 letters, digits and hyphens.
    pub id: String,
    /// Plain text, in which `<@ID>` mentions the person with that id.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewThread {
    pub anchor: Anchor,
    /// As its author sees it, which may be in an old version or an unsaved edit. Without it, the draft is read.
    #[serde(default)]
    pub place: Option<ThreadPlace>,
    pub comment: NewComment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RewordedComment {
    pub text: String,
}

/// A thread with comments that wait for someone. `GET /api/unread-threads` lists theirs, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UnreadThread {
    pub flow: NamedFlow,
    pub thread: String,
    /// Such as "Ask email › Instruction".
    pub place: String,
    /// How many of its comments are unread. The rest tells of the last that mentions them, or else the last.
    pub count: u32,
    /// Otherwise it is a reply in a thread in which they wrote.
    pub is_mention: bool,
    pub by: PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub at: Time,
    /// Its start on one line, with mentions as names.
    pub excerpt: String,
}

impl UnreadThread {
    /// Opening it marks the thread as read.
    pub fn link(&self) -> String {
        thread_link(&self.flow.id, &self.thread)
    }
}

/// The path of the page that opens on a thread.
pub fn thread_link(flow_id: &str, thread: &str) -> String {
    format!("/flows/{flow_id}?thread={thread}")
}

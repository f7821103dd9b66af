//! Reading and resolving threads, and what of them is unread.

use super::{Result, Store, now};
use flow_core::team::comment_text::excerpt;
use flow_core::team::{Comment, NamedFlow, PersonId, Resolved, Thread, ThreadPlace, UnreadThread};
use sqlx::Row;
use sqlx::any::AnyRow;

/// The inbox is made of the latest so many unread comments.
const MOST_UNREAD: i64 = 1000;

impl Store {
    /// The threads of a flow as `reader` sees them, oldest first: all of them, or `only` that one.
    pub async fn threads(&self, flow_id: &str, reader: &PersonId, only: Option<&str>) -> Result<Vec<Thread>> {
        let query = sqlx::query(
            "SELECT c.*, anchor_json, place_json, resolved_by, resolved_at, u.person_id AS unread_by
             FROM comments c JOIN threads t ON t.flow_id = c.flow_id AND t.id = c.thread_id
             JOIN comments opening ON opening.flow_id = t.flow_id AND opening.id = t.id
             LEFT JOIN unread_comments u ON u.flow_id = c.flow_id AND u.comment_id = c.id AND u.person_id = $2
             WHERE c.flow_id = $1 AND c.deleted_at IS NULL AND ($3 = '' OR c.thread_id = $3)
             ORDER BY opening.serial, c.serial",
        );
        let rows = query.bind(flow_id).bind(&reader.0).bind(only.unwrap_or_default()).fetch_all(&self.pool).await?;
        let mut threads: Vec<Thread> = Vec::new();
        for row in &rows {
            let id: &str = row.try_get("thread_id")?;
            match threads.last_mut().filter(|thread| thread.id == id) {
                Some(thread) => thread.comments.push(comment(row)?),
                None => threads.push(thread(row)?),
            }
        }
        Ok(threads)
    }

    /// Resolves a thread in someone's name, or with None reopens it. False if it stood so already.
    pub async fn resolve_thread(&self, flow_id: &str, id: &str, by: Option<&PersonId>) -> Result<bool> {
        let query = match by {
            Some(by) => sqlx::query(
                "UPDATE threads SET resolved_by = $1, resolved_at = $2
                 WHERE flow_id = $3 AND id = $4 AND resolved_at IS NULL",
            )
            .bind(&by.0)
            .bind(now()),
            None => sqlx::query(
                "UPDATE threads SET resolved_by = NULL, resolved_at = NULL
                 WHERE flow_id = $1 AND id = $2 AND resolved_at IS NOT NULL",
            ),
        };
        Ok(query.bind(flow_id).bind(id).execute(&self.pool).await?.rows_affected() > 0)
    }

    pub async fn mark_thread_read(&self, flow_id: &str, id: &str, reader: &PersonId) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM unread_comments WHERE flow_id = $1 AND person_id = $3
                 AND comment_id IN (SELECT id FROM comments WHERE flow_id = $1 AND thread_id = $2)",
        );
        query.bind(flow_id).bind(id).bind(&reader.0).execute(&self.pool).await?;
        Ok(())
    }

    /// Newest first, without those of flows in the bin.
    pub async fn unread_threads(&self, reader: &PersonId) -> Result<Vec<UnreadThread>> {
        let query = sqlx::query(
            "SELECT c.*, place_json, flows.name AS flow_name, u.person_id AS unread_by
             FROM unread_comments u JOIN comments c ON c.flow_id = u.flow_id AND c.id = u.comment_id
             JOIN threads t ON t.flow_id = c.flow_id AND t.id = c.thread_id JOIN flows ON flows.id = c.flow_id
             WHERE u.person_id = $1 AND flows.deleted_at IS NULL ORDER BY written_at DESC, serial DESC LIMIT $2",
        );
        let rows = query.bind(&reader.0).bind(MOST_UNREAD).fetch_all(&self.pool).await?;
        let people = self.people().await?;
        let mut threads: Vec<UnreadThread> = Vec::new();
        for row in &rows {
            let comment = comment(row)?;
            let unread = UnreadThread {
                flow: NamedFlow { id: row.try_get("flow_id")?, name: row.try_get("flow_name")? },
                thread: row.try_get("thread_id")?,
                place: serde_json::from_str::<ThreadPlace>(row.try_get("place_json")?)?.title(),
                count: 1,
                is_mention: comment.mentions.contains(reader),
                by: comment.author,
                at: comment.written_at,
                excerpt: excerpt(&comment.text, &people),
            };
            match threads.iter_mut().find(|later| later.thread == unread.thread && later.flow == unread.flow) {
                Some(later) if unread.is_mention && !later.is_mention => {
                    *later = UnreadThread { count: later.count + 1, ..unread };
                }
                Some(later) => later.count += 1,
                None => threads.push(unread),
            }
        }
        Ok(threads)
    }
}

/// With the one comment that the row has.
fn thread(row: &AnyRow) -> Result<Thread> {
    let resolved = row.try_get::<Option<String>, _>("resolved_by")?.zip(row.try_get::<Option<i64>, _>("resolved_at")?);
    Ok(Thread {
        id: row.try_get("thread_id")?,
        anchor: serde_json::from_str(row.try_get("anchor_json")?)?,
        place: serde_json::from_str(row.try_get("place_json")?)?,
        resolved: resolved.map(|(by, at)| Resolved { by: PersonId(by), at }),
        comments: vec![comment(row)?],
    })
}

fn comment(row: &AnyRow) -> Result<Comment> {
    Ok(Comment {
        id: row.try_get("id")?,
        author: PersonId(row.try_get("author_id")?),
        text: std::str::from_utf8(row.try_get("body")?)?.into(),
        mentions: serde_json::from_str(row.try_get("mentions_json")?)?,
        written_at: row.try_get("written_at")?,
        edited_at: row.try_get("edited_at")?,
        is_unread: row.try_get::<Option<String>, _>("unread_by")?.is_some(),
    })
}

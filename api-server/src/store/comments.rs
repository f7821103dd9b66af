//! Writing comments. Each write holds its flow's row, so that counts and order are the database's to decide.

use super::{Connection, Result, Store, Write, now};
use flow_core::team::{Anchor, MAX_COMMENTS_IN_FLOW, MAX_COMMENTS_IN_THREAD, PersonId, ThreadPlace};
use sqlx::Row;

/// A comment on its way into a thread.
pub struct Posting<'p> {
    pub flow_id: &'p str,
    pub thread: &'p str,
    pub id: &'p str,
    pub author: &'p PersonId,
    pub text: &'p str,
    pub mentions: &'p [PersonId],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posted {
    Added,
    /// By an earlier try of the same request.
    Already,
    /// Another comment has that id.
    IdTaken,
    NoSuchThread,
    ThreadFull,
    FlowFull,
}

impl Store {
    async fn write_comments(&self, flow_id: &str) -> Result<Write> {
        let mut write = self.write().await?;
        sqlx::query("UPDATE flows SET revision = revision WHERE id = $1").bind(flow_id).execute(&mut *write).await?;
        Ok(write)
    }

    /// With `start`, the comment begins its thread.
    pub async fn post_comment(&self, new: &Posting<'_>, start: Option<(&Anchor, &ThreadPlace)>) -> Result<Posted> {
        let mut write = self.write_comments(new.flow_id).await?;
        let earlier = sqlx::query_as("SELECT thread_id, author_id FROM comments WHERE flow_id = $1 AND id = $2");
        let earlier: Option<(String, String)> =
            earlier.bind(new.flow_id).bind(new.id).fetch_optional(&mut *write).await?;
        if let Some((thread, author)) = earlier {
            return Ok(if thread == new.thread && author == new.author.0 { Posted::Already } else { Posted::IdTaken });
        }
        let counts = sqlx::query_as(
            "SELECT COUNT(*), COUNT(*) - COUNT(deleted_at), COUNT(CASE WHEN thread_id = $2 AND deleted_at IS NULL THEN 1 END)
             FROM comments WHERE flow_id = $1",
        );
        let (serial, in_flow, in_thread): (i64, i64, i64) =
            counts.bind(new.flow_id).bind(new.thread).fetch_one(&mut *write).await?;
        match start {
            None if in_thread == 0 => return Ok(Posted::NoSuchThread),
            _ if in_thread >= MAX_COMMENTS_IN_THREAD as i64 => return Ok(Posted::ThreadFull),
            _ if in_flow >= MAX_COMMENTS_IN_FLOW as i64 => return Ok(Posted::FlowFull),
            None => {}
            Some((anchor, place)) => {
                let query =
                    sqlx::query("INSERT INTO threads (flow_id, id, anchor_json, place_json) VALUES ($1, $2, $3, $4)")
                        .bind(new.flow_id)
                        .bind(new.thread)
                        .bind(serde_json::to_string(anchor)?)
                        .bind(serde_json::to_string(place)?);
                query.execute(&mut *write).await?;
            }
        }
        let query = sqlx::query(
            "INSERT INTO comments (flow_id, id, thread_id, serial, author_id, body, mentions_json, written_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        )
        .bind(new.flow_id)
        .bind(new.id)
        .bind(new.thread)
        .bind(serial)
        .bind(&new.author.0)
        .bind(new.text.as_bytes())
        .bind(serde_json::to_string(new.mentions)?)
        .bind(now());
        query.execute(&mut *write).await?;
        let writers = sqlx::query_scalar(
            "SELECT DISTINCT author_id FROM comments WHERE flow_id = $1 AND thread_id = $2 AND deleted_at IS NULL",
        );
        let writers: Vec<String> = writers.bind(new.flow_id).bind(new.thread).fetch_all(&mut *write).await?;
        let told: Vec<PersonId> = writers.into_iter().map(PersonId).chain(new.mentions.iter().cloned()).collect();
        mark_unread(&mut write, new, &told).await?;
        write.commit().await?;
        Ok(Posted::Added)
    }

    /// Changes a comment of its author's, if it is still there. Only those whom it newly mentions are told.
    pub async fn reword_comment(&self, new: &Posting<'_>) -> Result<()> {
        let mut write = self.write_comments(new.flow_id).await?;
        let old = sqlx::query(
            "SELECT body, mentions_json FROM comments
             WHERE flow_id = $1 AND id = $2 AND author_id = $3 AND deleted_at IS NULL",
        );
        let old = old.bind(new.flow_id).bind(new.id).bind(&new.author.0).fetch_optional(&mut *write).await?;
        let Some(old) = old else { return Ok(()) };
        if old.try_get::<&[u8], _>("body")? == new.text.as_bytes() {
            return Ok(());
        }
        let before: Vec<PersonId> = serde_json::from_str(old.try_get("mentions_json")?)?;
        let query = sqlx::query(
            "UPDATE comments SET body = $3, mentions_json = $4, edited_at = $5 WHERE flow_id = $1 AND id = $2",
        )
        .bind(new.flow_id)
        .bind(new.id)
        .bind(new.text.as_bytes())
        .bind(serde_json::to_string(new.mentions)?)
        .bind(now());
        query.execute(&mut *write).await?;
        for dropped in before.iter().filter(|person| !new.mentions.contains(person)) {
            // For someone who wrote in the thread it is still a reply.
            let query = sqlx::query(
                "DELETE FROM unread_comments WHERE flow_id = $1 AND comment_id = $2 AND person_id = $3 AND NOT EXISTS
                     (SELECT 1 FROM comments WHERE flow_id = $1 AND thread_id = $4 AND author_id = $3)",
            );
            query.bind(new.flow_id).bind(new.id).bind(&dropped.0).bind(new.thread).execute(&mut *write).await?;
        }
        let added: Vec<PersonId> = new.mentions.iter().filter(|person| !before.contains(person)).cloned().collect();
        mark_unread(&mut write, new, &added).await?;
        Ok(write.commit().await?)
    }

    pub async fn delete_comment(&self, flow_id: &str, id: &str) -> Result<()> {
        let mut write = self.write_comments(flow_id).await?;
        let erase = sqlx::query(
            "UPDATE comments SET body = $3, mentions_json = '[]', deleted_at = $4 WHERE flow_id = $1 AND id = $2",
        );
        erase.bind(flow_id).bind(id).bind(Vec::<u8>::new()).bind(now()).execute(&mut *write).await?;
        let untell = sqlx::query("DELETE FROM unread_comments WHERE flow_id = $1 AND comment_id = $2");
        untell.bind(flow_id).bind(id).execute(&mut *write).await?;
        Ok(write.commit().await?)
    }
}

async fn mark_unread(write: &mut Connection, comment: &Posting<'_>, people: &[PersonId]) -> Result<()> {
    for person in people.iter().filter(|person| *person != comment.author) {
        let query = sqlx::query(
            "INSERT INTO unread_comments (flow_id, comment_id, person_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        query.bind(comment.flow_id).bind(comment.id).bind(&person.0).execute(&mut *write).await?;
    }
    Ok(())
}

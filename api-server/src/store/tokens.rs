//! Links, sessions and bearer tokens. Only their hashes are kept.

use super::people::person;
use super::{Connection, Result, Store, now, random_hex};
use flow_core::team::{ApiToken, Invitation, Person, PersonId, Role};
use sha2::{Digest, Sha256};
use sqlx::Row;
use sqlx::any::AnyRow;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Link,
    Session,
    Bearer,
    /// It belongs to whoever invited.
    Invitation,
    Reset,
    /// Marks a browser in which this person has signed in. It lets nobody in.
    Browser,
}

impl TokenKind {
    fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Session => "session",
            Self::Bearer => "bearer",
            Self::Invitation => "invitation",
            Self::Reset => "reset",
            Self::Browser => "browser",
        }
    }
}

/// A secret. It has no `Debug`, so that it cannot slip into a log.
#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub secret: String,
}

impl Token {
    pub(super) fn hash(&self) -> String {
        hex::encode(Sha256::digest(&self.secret))
    }

    /// Names it in lists, and gives nothing away.
    pub fn id(&self) -> String {
        self.hash()[..16].into()
    }
}

/// What a new token is for.
pub struct Grant<'a> {
    pub to: &'a PersonId,
    pub kind: TokenKind,
    /// Without one, the token works until it is revoked.
    pub lifetime: Option<Duration>,
    pub name: &'a str,
    /// What an invitation offers.
    pub role: Option<Role>,
    /// The admin on whose authority it works.
    pub made_by: Option<&'a PersonId>,
}

impl<'a> Grant<'a> {
    pub fn new(to: &'a PersonId, kind: TokenKind, lifetime: Option<Duration>) -> Self {
        Self { to, kind, lifetime, name: "", role: None, made_by: None }
    }
}

/// What a token was granted as.
pub struct Granted {
    pub name: String,
    pub role: Option<Role>,
    pub made_by: Option<PersonId>,
}

/// A query that ends in the condition that the token with hash `$1` and kind `$2` works at the time `$3`.
macro_rules! if_it_works {
    ($start:literal $(, $end:literal)?) => {
        concat!(
            $start,
            " WHERE hash = $1 AND kind = $2 AND expires_at > $3 AND (maker_id IS NULL OR maker_id IN
              (SELECT admins.id FROM people AS admins WHERE admins.role = 'admin' AND admins.removed_at IS NULL)) "
            $(, $end)?
        )
    };
}

impl Store {
    /// Without a lifetime, the token works until it is revoked.
    pub async fn issue_token(&self, to: &PersonId, kind: TokenKind, lifetime: Option<Duration>) -> Result<Token> {
        self.grant(Grant::new(to, kind, lifetime)).await
    }

    pub async fn grant(&self, grant: Grant<'_>) -> Result<Token> {
        self.prune_tokens().await?;
        let token = Token { kind: grant.kind, secret: random_hex::<24>()? };
        let query = sqlx::query(
            "INSERT INTO tokens (hash, kind, expires_at, person_id, name, created_at, offered_role, maker_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        )
        .bind(token.hash())
        .bind(grant.kind.name())
        .bind(grant.lifetime.map_or(i64::MAX, |lifetime| now() + lifetime.as_millis() as i64))
        .bind(&grant.to.0)
        .bind(grant.name)
        .bind(now())
        .bind(grant.role.map(|role| role.name().to_owned()))
        .bind(grant.made_by.map(|maker| maker.0.clone()));
        query.execute(&self.pool).await?;
        Ok(token)
    }

    /// Whose token it is, if it works.
    pub async fn holder(&self, token: &Token) -> Result<Option<Person>> {
        Ok(self.look_up(token).await?.map(|(person, _)| person))
    }

    /// Whose token it is and what it is for, if it works.
    pub async fn look_up(&self, token: &Token) -> Result<Option<(Person, Granted)>> {
        let query = sqlx::query(if_it_works!(
            "SELECT people.id, people.name, people.role, people.removed_at,
                    tokens.name AS token_name, offered_role, maker_id
             FROM tokens JOIN people ON people.id = person_id",
            "AND people.removed_at IS NULL"
        ));
        let row = query.bind(token.hash()).bind(token.kind.name()).bind(now()).fetch_optional(&self.pool).await?;
        row.map(|row| Ok((person(&row)?, granted(&row)?))).transpose()
    }

    /// Ends a token, and returns whether it worked until now. Of several callers, only one is told so.
    pub async fn spend_token(&self, token: &Token) -> Result<bool> {
        let mut connection = self.pool.acquire().await?;
        Ok(take(&mut connection, token).await?.is_some())
    }

    pub async fn end_tokens(&self, of: &PersonId, kind: TokenKind) -> Result<()> {
        let query = sqlx::query("DELETE FROM tokens WHERE person_id = $1 AND kind = $2");
        query.bind(&of.0).bind(kind.name()).execute(&self.pool).await?;
        Ok(())
    }

    /// Ends every link, session and bearer token, and returns how many there were.
    pub async fn revoke_tokens(&self) -> Result<u64> {
        let query = sqlx::query("DELETE FROM tokens WHERE expires_at > $1 AND kind <> 'browser'").bind(now());
        Ok(query.execute(&self.pool).await?.rows_affected() + self.revoke_fetch_tokens().await?)
    }

    /// Newest first.
    pub async fn api_tokens(&self, of: &PersonId) -> Result<Vec<ApiToken>> {
        let query = sqlx::query(
            "SELECT substr(hash, 1, 16) AS id, name, created_at FROM tokens
             WHERE person_id = $1 AND kind = 'bearer' AND expires_at > $2 ORDER BY COALESCE(created_at, 0) DESC, hash",
        );
        let token = |row: &AnyRow| {
            Ok(ApiToken { id: row.try_get("id")?, name: row.try_get("name")?, created_at: row.try_get("created_at")? })
        };
        query.bind(&of.0).bind(now()).fetch_all(&self.pool).await?.iter().map(token).collect()
    }

    /// None unless that person had it.
    pub async fn revoke_api_token(&self, of: &PersonId, id: &str) -> Result<Option<Granted>> {
        let query = sqlx::query(
            "DELETE FROM tokens WHERE person_id = $1 AND kind = 'bearer' AND substr(hash, 1, 16) = $2
             RETURNING name AS token_name, offered_role, maker_id",
        );
        query.bind(&of.0).bind(id).fetch_all(&self.pool).await?.first().map(granted).transpose()
    }

    /// Those that can still be used, newest first.
    pub async fn invitations(&self) -> Result<Vec<Invitation>> {
        let query = sqlx::query(
            "SELECT substr(hash, 1, 16) AS id, name AS token_name, offered_role, maker_id, person_id, expires_at
             FROM tokens WHERE kind = 'invitation' AND expires_at > $1 ORDER BY expires_at DESC, hash",
        );
        let invitation = |row: &AnyRow| {
            let Granted { name, role, .. } = granted(row)?;
            Ok(Invitation {
                id: row.try_get("id")?,
                role: role.unwrap_or(Role::Viewer),
                note: name,
                invited_by: PersonId(row.try_get("person_id")?),
                expires_at: row.try_get("expires_at")?,
            })
        };
        query.bind(now()).fetch_all(&self.pool).await?.iter().map(invitation).collect()
    }

    pub async fn revoke_invitation(&self, id: &str) -> Result<Option<Granted>> {
        let query = sqlx::query(
            "DELETE FROM tokens WHERE kind = 'invitation' AND substr(hash, 1, 16) = $1
             RETURNING name AS token_name, offered_role, maker_id",
        );
        query.bind(id).fetch_all(&self.pool).await?.first().map(granted).transpose()
    }
}

/// Ends a token that works.
pub(super) async fn take(connection: &mut Connection, token: &Token) -> Result<Option<Granted>> {
    let query = sqlx::query(if_it_works!("DELETE FROM tokens", "RETURNING name AS token_name, offered_role, maker_id"));
    let rows = query.bind(token.hash()).bind(token.kind.name()).bind(now()).fetch_all(connection).await?;
    rows.first().map(granted).transpose()
}

fn granted(row: &AnyRow) -> Result<Granted> {
    Ok(Granted {
        name: row.try_get("token_name")?,
        role: row.try_get::<Option<String>, _>("offered_role")?.as_deref().and_then(Role::named),
        made_by: row.try_get::<Option<String>, _>("maker_id")?.map(PersonId),
    })
}

//! Sign-in links, sessions and bearer tokens. Only their hashes are kept.

use super::people::person;
use super::{Result, Store, now, random_hex};
use flow_core::team::{Person, PersonId};
use sha2::{Digest, Sha256};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Link,
    Session,
    Bearer,
}

impl TokenKind {
    fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Session => "session",
            Self::Bearer => "bearer",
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
    fn hash(&self) -> String {
        hex::encode(Sha256::digest(&self.secret))
    }
}

impl Store {
    /// Without a lifetime, the token works until it is revoked.
    pub async fn issue_token(&self, to: &PersonId, kind: TokenKind, lifetime: Option<Duration>) -> Result<Token> {
        sqlx::query("DELETE FROM tokens WHERE expires_at <= $1").bind(now()).execute(&self.pool).await?;
        let token = Token { kind, secret: random_hex::<24>()? };
        let expires_at = lifetime.map_or(i64::MAX, |lifetime| now() + lifetime.as_millis() as i64);
        let query = sqlx::query("INSERT INTO tokens (hash, kind, expires_at, person_id) VALUES ($1, $2, $3, $4)");
        query.bind(token.hash()).bind(kind.name()).bind(expires_at).bind(&to.0).execute(&self.pool).await?;
        Ok(token)
    }

    /// Whose token it is, if it works.
    pub async fn holder(&self, token: &Token) -> Result<Option<Person>> {
        let query = sqlx::query(
            "SELECT people.* FROM tokens JOIN people ON people.id = person_id
             WHERE hash = $1 AND kind = $2 AND expires_at > $3 AND removed_at IS NULL",
        );
        let row = query.bind(token.hash()).bind(token.kind.name()).bind(now()).fetch_optional(&self.pool).await?;
        row.as_ref().map(person).transpose()
    }

    /// Ends a token, and returns whether it worked until now. Of several callers, only one is told so.
    pub async fn spend_token(&self, token: &Token) -> Result<bool> {
        let query = sqlx::query("DELETE FROM tokens WHERE hash = $1 AND kind = $2 AND expires_at > $3");
        Ok(query.bind(token.hash()).bind(token.kind.name()).bind(now()).execute(&self.pool).await?.rows_affected() == 1)
    }

    /// Ends every link, session and bearer token, and returns how many there were.
    pub async fn revoke_tokens(&self) -> Result<u64> {
        let query = sqlx::query("DELETE FROM tokens WHERE expires_at > $1").bind(now());
        Ok(query.execute(&self.pool).await?.rows_affected())
    }
}

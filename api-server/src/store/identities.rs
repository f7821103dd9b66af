//! Which account each of a provider's subjects signs in to.

use super::accounts::hold;
use super::people::person;
use super::tokens::take;
use super::{Connection, Result, Store, Token, now, random_hex};
use crate::accounts::SignInName;
use flow_core::team::{LinkedAccount, Person, PersonId, Rebuff, Role};
use sha2::{Digest, Sha256};
use sqlx::Row;
use sqlx::any::AnyRow;

#[derive(Clone, Copy)]
pub(crate) struct Identity<'a> {
    pub issuer: &'a str,
    pub subject: &'a str,
}

pub(crate) enum Standing {
    Linked(PersonId),
    Unlinked,
    Removed,
}

pub(crate) struct Newcomer {
    pub name: String,
    pub known_as: String,
    /// They go without if it is taken.
    pub sign_in_name: Option<SignInName>,
}

/// What entitles someone to an account.
pub(crate) enum Welcome<'a> {
    Invitation(&'a Token),
    Rule(Role),
}

/// After a rebuff, nothing has been written.
type Verdict<T> = Result<std::result::Result<T, Rebuff>>;

impl Store {
    /// What signs the attempts under way, on every server.
    pub(crate) async fn sign_on_key(&self) -> Result<String> {
        self.random_setting::<32>("sign-on key").await
    }

    /// None if it has never been linked.
    pub(crate) async fn standing(&self, identity: Identity<'_>) -> Result<Option<Standing>> {
        standing(&mut self.pool.acquire().await?, identity).await
    }

    /// Whether it is still theirs, once any change that is under way has been made.
    pub(crate) async fn is_linked(&self, identity: Identity<'_>, to: &PersonId) -> Result<bool> {
        let mut transaction = self.write().await?;
        hold(&mut transaction, to).await?;
        let standing = standing(&mut transaction, identity).await?;
        transaction.commit().await?;
        Ok(matches!(standing, Some(Standing::Linked(person)) if person == *to))
    }

    pub(crate) async fn linked_accounts(&self, issuer: &str) -> Result<Vec<LinkedAccount>> {
        let query =
            sqlx::query("SELECT * FROM identities WHERE issuer = $1 AND unlinked_at IS NULL ORDER BY person_id");
        let linked = |row: &AnyRow| {
            Ok(LinkedAccount { person: PersonId(row.try_get("person_id")?), known_as: row.try_get("known_as")? })
        };
        query.bind(issuer).fetch_all(&self.pool).await?.iter().map(linked).collect()
    }

    /// Whether someone who was removed went by that name.
    pub(crate) async fn has_departed(&self, name: &str) -> Result<bool> {
        let query = sqlx::query("SELECT key_hash FROM departures WHERE key_hash = $1").bind(hashed(name));
        Ok(query.fetch_optional(&self.pool).await?.is_some())
    }

    pub(crate) async fn join_as(
        &self,
        identity: Identity<'_>,
        newcomer: &Newcomer,
        welcome: Welcome<'_>,
    ) -> Verdict<Person> {
        let mut transaction = self.write().await?;
        let role = match welcome {
            Welcome::Rule(role) => Some(role),
            Welcome::Invitation(invitation) => take(&mut transaction, invitation).await?.and_then(|spent| spent.role),
        };
        let Some(role) = role else { return Ok(Err(Rebuff::SpentLink)) };
        let query = sqlx::query("INSERT INTO people (id, name, role, created_at) VALUES ($1, $2, $3, $4) RETURNING *");
        let query = query.bind(random_hex::<8>()?).bind(&newcomer.name).bind(role.name()).bind(now());
        let person = person(&query.fetch_one(&mut *transaction).await?)?;
        if let Some(name) = &newcomer.sign_in_name {
            let query = sqlx::query(
                "UPDATE people SET sign_in_name = $2, sign_in_key = $3
                 WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM people AS others WHERE others.sign_in_key = $3)",
            );
            query.bind(&person.id.0).bind(&name.written).bind(&name.key).execute(&mut *transaction).await?;
        }
        if !tie(&mut transaction, identity, &person.id, &newcomer.known_as).await? {
            return Ok(Err(Rebuff::Taken));
        }
        transaction.commit().await?;
        Ok(Ok(person))
    }

    /// In place of any other, as long as the `session` that asked for it lasts.
    pub(crate) async fn link(
        &self,
        identity: Identity<'_>,
        to: &PersonId,
        known_as: &str,
        session: &Token,
    ) -> Verdict<()> {
        let mut transaction = self.write().await?;
        hold(&mut transaction, to).await?;
        let query = sqlx::query("SELECT hash FROM tokens WHERE hash = $1").bind(session.hash());
        if query.fetch_optional(&mut *transaction).await?.is_none() {
            return Ok(Err(Rebuff::Stale));
        }
        if !tie(&mut transaction, identity, to, known_as).await? {
            return Ok(Err(Rebuff::Taken));
        }
        Ok(Ok(transaction.commit().await?))
    }

    /// Spends a reset link. The identity becomes the only way in, since whoever had the account may have made others.
    pub(crate) async fn relink(
        &self,
        identity: Identity<'_>,
        to: &PersonId,
        known_as: &str,
        link: &Token,
    ) -> Verdict<()> {
        let mut transaction = self.write().await?;
        if hold(&mut transaction, to).await?.is_none() || take(&mut transaction, link).await?.is_none() {
            return Ok(Err(Rebuff::SpentLink));
        }
        if !tie(&mut transaction, identity, to, known_as).await? {
            return Ok(Err(Rebuff::Taken));
        }
        for ending in [
            "DELETE FROM tokens WHERE person_id = $1 OR maker_id = $1",
            "UPDATE people SET password_hash = NULL WHERE id = $1",
        ] {
            sqlx::query(ending).bind(&to.0).execute(&mut *transaction).await?;
        }
        Ok(Ok(transaction.commit().await?))
    }

    /// Ends their sessions but for `kept`. Returns whether they were linked until now.
    pub(crate) async fn unlink(&self, id: &PersonId, kept: &Token) -> Result<bool> {
        let mut transaction = self.write().await?;
        hold(&mut transaction, id).await?;
        let was_linked = untie(&mut transaction, id).await?;
        if was_linked {
            let query = sqlx::query("DELETE FROM tokens WHERE person_id = $1 AND kind = 'session' AND hash <> $2");
            query.bind(&id.0).bind(kept.hash()).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(was_linked)
    }
}

async fn standing(connection: &mut Connection, identity: Identity<'_>) -> Result<Option<Standing>> {
    let query = sqlx::query(
        "SELECT people.*, unlinked_at FROM identities JOIN people ON people.id = person_id
         WHERE issuer = $1 AND subject = $2",
    );
    let found = query.bind(identity.issuer).bind(identity.subject).fetch_optional(connection).await?;
    let Some(row) = found else { return Ok(None) };
    Ok(Some(match (person(&row)?, row.try_get::<Option<i64>, _>("unlinked_at")?) {
        (person, _) if person.is_removed => Standing::Removed,
        (_, Some(_)) => Standing::Unlinked,
        (person, None) => Standing::Linked(person.id),
    }))
}

/// Makes it that person's only identity. False if it is someone else's.
async fn tie(connection: &mut Connection, identity: Identity<'_>, to: &PersonId, known_as: &str) -> Result<bool> {
    untie(connection, to).await?;
    let query = sqlx::query(
        "INSERT INTO identities (issuer, subject, person_id, known_as) VALUES ($1, $2, $3, $4)
         ON CONFLICT (issuer, subject) DO UPDATE SET person_id = $3, known_as = $4, unlinked_at = NULL
         WHERE identities.unlinked_at IS NOT NULL",
    );
    let query = query.bind(identity.issuer).bind(identity.subject).bind(&to.0).bind(known_as);
    Ok(query.execute(connection).await?.rows_affected() == 1)
}

/// Returns whether they had one.
pub(super) async fn untie(connection: &mut Connection, id: &PersonId) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE identities SET unlinked_at = $2, known_as = '' WHERE person_id = $1 AND unlinked_at IS NULL",
    );
    Ok(query.bind(&id.0).bind(now()).execute(connection).await?.rows_affected() > 0)
}

/// For someone who is about to be removed, so that no rule lets them join again.
pub(super) async fn note_departure(connection: &mut Connection, id: &PersonId) -> Result<()> {
    if let Some(name) = hold(connection, id).await?.and_then(|held| held.account.sign_in_name) {
        let query = sqlx::query("INSERT INTO departures (key_hash) VALUES ($1) ON CONFLICT DO NOTHING");
        query.bind(hashed(&name)).execute(&mut *connection).await?;
    }
    untie(connection, id).await.map(drop)
}

fn hashed(name: &str) -> String {
    hex::encode(Sha256::digest(SignInName::key_of(name)))
}

//! Sign-in names and passwords, and the links that set them.

use super::identities::untie;
use super::people::person;
use super::tokens::take;
use super::{Connection, Result, Store, StoreError, Token, now, random_hex};
use crate::accounts::SignInName;
use flow_core::team::{Account, Person, PersonId, Role};
use sqlx::Row;
use sqlx::any::AnyRow;

/// It has no `Debug`, so that the hash cannot slip into a log.
pub struct StoredAccount {
    pub account: Account,
    pub password_hash: Option<String>,
}

/// Why nothing was written.
#[derive(Debug, PartialEq, Eq)]
pub enum Declined {
    NameTaken,
    /// The link has been used, or the account has changed, in the meantime.
    Outdated,
}

/// What entitles someone to set a password.
pub enum Entitlement<'a> {
    /// They know the password with this hash, and this sign-in of theirs goes on.
    OldPassword {
        hash: Option<&'a str>,
        sign_in: &'a Token,
    },
    ResetLink(&'a Token),
}

impl Store {
    /// Of those who have not been removed, in the order in which they joined.
    pub async fn accounts(&self) -> Result<Vec<Account>> {
        let query = sqlx::query("SELECT * FROM people WHERE removed_at IS NULL ORDER BY created_at, id");
        query.fetch_all(&self.pool).await?.iter().map(|row| Ok(stored(row)?.account)).collect()
    }

    pub async fn account(&self, id: &PersonId) -> Result<Option<StoredAccount>> {
        let query = sqlx::query("SELECT * FROM people WHERE id = $1 AND removed_at IS NULL").bind(&id.0);
        query.fetch_optional(&self.pool).await?.as_ref().map(stored).transpose()
    }

    /// In any case or Unicode form.
    pub async fn account_named(&self, sign_in_name: &str) -> Result<Option<StoredAccount>> {
        let query = sqlx::query("SELECT * FROM people WHERE sign_in_key = $1").bind(SignInName::key_of(sign_in_name));
        query.fetch_optional(&self.pool).await?.as_ref().map(stored).transpose()
    }

    /// Spends the invitation and adds the person, or does neither.
    pub(crate) async fn join(
        &self,
        invitation: &Token,
        name: &str,
        sign_in_name: &SignInName,
        password_hash: &str,
    ) -> Result<std::result::Result<Person, Declined>> {
        let mut transaction = self.write().await?;
        let Some(spent) = take(&mut transaction, invitation).await? else { return Ok(Err(Declined::Outdated)) };
        let query = sqlx::query(
            "INSERT INTO people (id, name, role, created_at, sign_in_name, sign_in_key, password_hash)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING *",
        )
        .bind(random_hex::<8>()?)
        .bind(name)
        .bind(spent.role.unwrap_or(Role::Viewer).name())
        .bind(now())
        .bind(&sign_in_name.written)
        .bind(&sign_in_name.key)
        .bind(password_hash);
        let Some(row) = query.fetch_optional(&mut *transaction).await? else { return Ok(Err(Declined::NameTaken)) };
        transaction.commit().await?;
        person(&row).map(Ok)
    }

    pub(crate) async fn rename_account(
        &self,
        id: &PersonId,
        name: &str,
        sign_in_name: Option<&SignInName>,
    ) -> Result<std::result::Result<(), Declined>> {
        let mut transaction = self.write().await?;
        let query = sqlx::query("UPDATE people SET name = $2 WHERE id = $1 AND removed_at IS NULL");
        if query.bind(&id.0).bind(name).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(Err(Declined::Outdated));
        }
        if !claim(&mut transaction, id, sign_in_name).await? {
            return Ok(Err(Declined::NameTaken));
        }
        Ok(Ok(transaction.commit().await?))
    }

    /// Ends the person's other sign-ins and their links. A reset also ends their bearer tokens and unlinks the
    /// provider, since whoever had the account until now may have set those up.
    pub(crate) async fn set_password(
        &self,
        id: &PersonId,
        entitlement: Entitlement<'_>,
        password_hash: &str,
        sign_in_name: Option<&SignInName>,
    ) -> Result<std::result::Result<(), Declined>> {
        let mut transaction = self.write().await?;
        let Some(current) = hold(&mut transaction, id).await? else { return Ok(Err(Declined::Outdated)) };
        let (is_entitled, ending) = match entitlement {
            Entitlement::OldPassword { hash, sign_in } => {
                let others = "DELETE FROM tokens WHERE person_id = $1 AND hash <> $2
                              AND kind IN ('session', 'link', 'reset', 'browser')";
                (current.password_hash.as_deref() == hash, sqlx::query(others).bind(&id.0).bind(sign_in.hash()))
            }
            Entitlement::ResetLink(link) => {
                untie(&mut transaction, id).await?;
                let all = sqlx::query("DELETE FROM tokens WHERE person_id = $1 OR maker_id = $1").bind(&id.0);
                (take(&mut transaction, link).await?.is_some(), all)
            }
        };
        if !is_entitled {
            return Ok(Err(Declined::Outdated));
        }
        if !claim(&mut transaction, id, sign_in_name).await? {
            return Ok(Err(Declined::NameTaken));
        }
        ending.execute(&mut *transaction).await?;
        let query = sqlx::query("UPDATE people SET password_hash = $2 WHERE id = $1").bind(&id.0).bind(password_hash);
        query.execute(&mut *transaction).await?;
        Ok(Ok(transaction.commit().await?))
    }

    /// Whether that is still their password, once any change that is under way has been made.
    pub(crate) async fn has_password(&self, id: &PersonId, password_hash: &str) -> Result<bool> {
        let mut transaction = self.write().await?;
        let current = hold(&mut transaction, id).await?;
        transaction.commit().await?;
        Ok(current.is_some_and(|current| current.password_hash.as_deref() == Some(password_hash)))
    }
}

/// Reads an account, and keeps others from changing it until the transaction ends.
pub(super) async fn hold(connection: &mut Connection, id: &PersonId) -> Result<Option<StoredAccount>> {
    let query = sqlx::query("UPDATE people SET name = name WHERE id = $1 AND removed_at IS NULL RETURNING *");
    query.bind(&id.0).fetch_optional(connection).await?.as_ref().map(stored).transpose()
}

/// False if the name is someone else's.
async fn claim(connection: &mut Connection, id: &PersonId, name: Option<&SignInName>) -> Result<bool> {
    let Some(name) = name else { return Ok(true) };
    let query = sqlx::query("UPDATE people SET sign_in_name = $2, sign_in_key = $3 WHERE id = $1");
    match query.bind(&id.0).bind(&name.written).bind(&name.key).execute(connection).await {
        Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(false),
        outcome => outcome.map(|_| true).map_err(StoreError::from),
    }
}

fn stored(row: &AnyRow) -> Result<StoredAccount> {
    let password_hash: Option<String> = row.try_get("password_hash")?;
    let sign_in_name = row.try_get("sign_in_name")?;
    let account = Account { person: person(row)?, sign_in_name, has_password: password_hash.is_some() };
    Ok(StoredAccount { account, password_hash })
}

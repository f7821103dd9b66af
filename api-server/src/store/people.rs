use super::identities::note_departure;
use super::{Result, Store, now, random_hex};
use flow_core::team::{Person, PersonId, Role};
use sqlx::Row;
use sqlx::any::AnyRow;

impl Store {
    pub async fn add_person(&self, name: &str, role: Role) -> Result<Person> {
        let query = sqlx::query("INSERT INTO people (id, name, role, created_at) VALUES ($1, $2, $3, $4) RETURNING *");
        person(&query.bind(random_hex::<8>()?).bind(name).bind(role.name()).bind(now()).fetch_one(&self.pool).await?)
    }

    /// Those who have been removed too, in the order in which they joined.
    pub async fn people(&self) -> Result<Vec<Person>> {
        let query = sqlx::query("SELECT * FROM people ORDER BY created_at, id");
        query.fetch_all(&self.pool).await?.iter().map(person).collect()
    }

    /// Returns whether it was another until now. The links that they made as an admin end with that role.
    pub async fn set_role(&self, id: &PersonId, role: Role) -> Result<bool> {
        let mut transaction = self.write().await?;
        let query = sqlx::query("UPDATE people SET role = $2 WHERE id = $1 AND role <> $2 AND removed_at IS NULL");
        let is_changed = query.bind(&id.0).bind(role.name()).execute(&mut *transaction).await?.rows_affected() == 1;
        if is_changed {
            sqlx::query("DELETE FROM tokens WHERE maker_id = $1").bind(&id.0).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(is_changed)
    }

    /// Keeps only their name, and what keeps them out. Returns whether they were in the team until now.
    pub async fn remove_person(&self, id: &PersonId) -> Result<bool> {
        let mut transaction = self.write().await?;
        note_departure(&mut transaction, id).await?;
        let query = sqlx::query(
            "UPDATE people SET removed_at = $2, sign_in_name = NULL, sign_in_key = NULL, password_hash = NULL
             WHERE id = $1 AND removed_at IS NULL",
        );
        let is_removed = query.bind(&id.0).bind(now()).execute(&mut *transaction).await?.rows_affected() == 1;
        let query = sqlx::query("DELETE FROM tokens WHERE person_id = $1 OR maker_id = $1");
        query.bind(&id.0).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(is_removed)
    }
}

pub(super) fn person(row: &AnyRow) -> Result<Person> {
    Ok(Person {
        id: PersonId(row.try_get("id")?),
        name: row.try_get("name")?,
        role: Role::named(row.try_get("role")?).unwrap_or(Role::Viewer),
        is_removed: row.try_get::<Option<i64>, _>("removed_at")?.is_some(),
    })
}

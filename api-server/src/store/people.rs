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
}

pub(super) fn person(row: &AnyRow) -> Result<Person> {
    Ok(Person {
        id: PersonId(row.try_get("id")?),
        name: row.try_get("name")?,
        role: Role::named(row.try_get("role")?).unwrap_or(Role::Viewer),
        is_removed: row.try_get::<Option<i64>, _>("removed_at")?.is_some(),
    })
}

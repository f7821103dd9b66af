use super::{Connection, HeldFlow, Result, Store, flows, random_hex};
use flow_core::sync::FlowSummary;
use flow_core::team::{Activity, ActivityPage, Deed, NamedFlow, Person, PersonId, Role};
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Which part of the log is wanted.
pub struct Excerpt {
    pub flow: Option<String>,
    pub by: Option<String>,
    /// The id of the entry that the last page ended with.
    pub before: Option<String>,
    pub limit: u32,
}

impl Store {
    pub async fn log(&self, by: &PersonId, flow: Option<&FlowSummary>, deed: Deed) -> Result<Activity> {
        log(&mut self.pool.acquire().await?, by, flow, deed).await
    }

    /// The flows, in use or in the bin, that the log names from `since` on and whose `updated_at` is earlier.
    pub async fn older_flows_handled_since(&self, since: i64) -> Result<Vec<FlowSummary>> {
        let query = sqlx::query(
            "SELECT * FROM flows WHERE updated_at < $1 AND id IN (SELECT flow_id FROM activity WHERE id >= $2)",
        );
        let first_id = id_prefix(Duration::from_millis(since.unsigned_abs()));
        query.bind(since).bind(first_id).fetch_all(&self.pool).await?.iter().map(flows::summary).collect()
    }

    /// What `reader` may see of it, the newest first.
    pub async fn activity(&self, reader: &Person, excerpt: &Excerpt) -> Result<ActivityPage> {
        // Only the conditions that apply are written, so that the database can use its indexes.
        let conditions = [
            ("flow_id = ?", excerpt.flow.as_ref()),
            ("person_id = ?", excerpt.by.as_ref()),
            ("activity.id < ?", excerpt.before.as_ref()),
            (
                "(private_to IS NULL OR ? IN (private_to, person_id))",
                (reader.role < Role::Admin).then_some(&reader.id.0),
            ),
        ];
        let (mut filter, mut values) = (String::new(), Vec::new());
        for (condition, value) in conditions.into_iter().filter_map(|(condition, value)| Some((condition, value?))) {
            values.push(value);
            filter += &format!(" AND {}", condition.replace('?', &format!("${}", values.len())));
        }
        let sql = format!(
            "SELECT activity.*, flows.id AS kept_flow FROM activity LEFT JOIN flows ON flows.id = flow_id
             WHERE 1 = 1{filter} ORDER BY activity.id DESC LIMIT {}",
            excerpt.limit + 1
        );
        let query = values.into_iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, value| query.bind(value));
        let rows = query.fetch_all(&self.pool).await?;
        let entries = rows.iter().take(excerpt.limit as usize).map(entry).collect::<Result<Vec<_>>>()?;
        let next = entries.last().filter(|_| rows.len() > entries.len()).map(|last| last.id.clone());
        Ok(ActivityPage { entries, next })
    }
}

impl HeldFlow {
    pub async fn log(&mut self, by: &PersonId, flow: &FlowSummary, deed: Deed) -> Result<Activity> {
        log(&mut self.write, by, Some(flow), deed).await
    }
}

/// So that ids sort by time.
fn id_prefix(since_1970: Duration) -> String {
    format!("{:014x}", since_1970.as_micros())
}

async fn log(write: &mut Connection, by: &PersonId, flow: Option<&FlowSummary>, deed: Deed) -> Result<Activity> {
    let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let (id, at) = (id_prefix(since) + &random_hex::<5>()?, since.as_millis() as i64);
    let query = sqlx::query(
        "INSERT INTO activity (id, person_id, created_at, flow_id, flow_name, deed_json, private_to)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
    )
    .bind(&id)
    .bind(&by.0)
    .bind(at)
    .bind(flow.map(|flow| flow.id.clone()))
    .bind(flow.map(|flow| flow.name.clone()))
    .bind(serde_json::to_string(&deed)?)
    .bind(deed.private_to(by).map(|person| person.0.clone()));
    query.execute(write).await?;
    let flow = flow.map(|flow| NamedFlow { id: flow.id.clone(), name: flow.name.clone() });
    Ok(Activity { id, by: by.clone(), at, flow, is_flow_gone: deed == Deed::DestroyedFlow, deed })
}

fn entry(row: &AnyRow) -> Result<Activity> {
    let text = |column: &str| row.try_get::<Option<String>, _>(column);
    let flow = text("flow_id")?.zip(text("flow_name")?).map(|(id, name)| NamedFlow { id, name });
    Ok(Activity {
        id: row.try_get("id")?,
        by: PersonId(row.try_get("person_id")?),
        at: row.try_get("created_at")?,
        is_flow_gone: flow.is_some() && text("kept_flow")?.is_none(),
        flow,
        deed: serde_json::from_str(row.try_get("deed_json")?)?,
    })
}

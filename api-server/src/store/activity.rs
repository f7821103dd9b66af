use super::{Result, Store, now, random_hex};
use flow_core::sync::FlowSummary;
use flow_core::team::{Activity, Deed, NamedFlow, PersonId};

impl Store {
    pub async fn log(&self, by: &PersonId, flow: Option<&FlowSummary>, deed: Deed) -> Result<Activity> {
        let at = now();
        let query = sqlx::query(
            "INSERT INTO activity (id, person_id, created_at, flow_id, flow_name, deed_json)
             VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(random_hex::<8>()?)
        .bind(&by.0)
        .bind(at)
        .bind(flow.map(|flow| flow.id.clone()))
        .bind(flow.map(|flow| flow.name.clone()))
        .bind(serde_json::to_string(&deed)?);
        query.execute(&self.pool).await?;
        let flow = flow.map(|flow| NamedFlow { id: flow.id.clone(), name: flow.name.clone() });
        Ok(Activity { by: by.clone(), at, flow, deed })
    }
}

//! Making a plan, and working through it.

use super::prompts;
use super::run::{Ran, Run, alternative, one};
use super::state::as_text;
use crate::check::names::quoted;
use crate::dialect::turing::java;
use crate::run::{Choice, Json};
use crate::words::counted;
use serde::Serialize;
use serde_json::json;

const ITEM_ID: &str = "__planItemId";
const ITEM_TITLE: &str = "__planItemTitle";
const MOST_ITEMS: usize = 24;

#[derive(Serialize)]
struct Item {
    id: String,
    title: String,
    status: Progress,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Progress {
    Pending,
    Done,
}

/// The items of the list in a text, whatever stands around it.
fn read(text: &str) -> Vec<Item> {
    let list = text.find('[').zip(text.rfind(']')).and_then(|(open, close)| text.get(open..=close));
    let rows: Vec<Json> = list.and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default();
    if rows.iter().all(|row| row.is_object() || row.is_null()) { items(&rows) } else { Vec::new() }
}

fn items(rows: &[Json]) -> Vec<Item> {
    let part = |row: &Json, name: &str| Some(java::trim(&as_text(&row[name])).to_owned()).filter(|it| !it.is_empty());
    let titled = rows.iter().filter_map(|row| Some((row, part(row, "title")?)));
    let item = |((row, title), number): ((&Json, String), usize)| {
        let is_done = part(row, "status").is_some_and(|status| status.eq_ignore_ascii_case("done"));
        let status = if is_done { Progress::Done } else { Progress::Pending };
        Item { id: part(row, "id").unwrap_or_else(|| number.to_string()), title, status }
    };
    titled.zip(1..=MOST_ITEMS).map(item).collect()
}

/// What a model chose: titles, whole items, or either as text.
fn planned(chosen: &Json) -> Vec<Item> {
    let row = |row: &Json| if row.is_object() { row.clone() } else { json!({ "title": row }) };
    match chosen {
        Json::Array(rows) => items(&rows.iter().map(row).collect::<Vec<_>>()),
        Json::String(text) => match serde_json::from_str(text) {
            Ok(rows @ Json::Array(_)) => planned(&rows),
            _ => read(text),
        },
        _ => Vec::new(),
    }
}

impl Run<'_, '_> {
    pub fn make_plan(&mut self) -> Ran {
        let (node, slot) = (self.node, self.node.step.plan_slot());
        if self.state.filled(slot).is_some() && !node.step.overrides() {
            self.go_next(format!("{} already holds a plan.", quoted(slot)));
            return Ok(());
        }
        let mut plan = alternative("plan", "Plan", "The steps that reach the goal.", node.next());
        let list =
            json!({ "type": "array", "items": { "type": "string" }, "description": "Each step's title, in order" });
        plan.parameters = json!({ "type": "object", "properties": { "items": list }, "required": ["items"] });
        let alternatives = vec![plan, alternative("no_plan", "No plan", "There is nothing to do.", node.next())];
        let likely = Choice { id: "plan".into(), values: one("items", ["First step", "Second step"]) };
        let about = "Which steps does the plan have?".into();
        let chosen = self.decide(about, alternatives, likely, |state, _| prompts::plan(node, state))?;
        if chosen.is_none() {
            self.warn(format!("{}, so the plan is empty.", self.no_model()));
        }
        let items = chosen.and_then(|chosen| chosen.values.get("items").map(planned)).unwrap_or_default();
        self.set(slot, &json!(items).to_string())?;
        self.go_next(format!("A plan of {} is saved as {}.", counted(items.len(), "item"), quoted(slot)));
        Ok(())
    }

    fn plan(&self) -> Vec<Item> {
        read(self.state.slot(self.node.step.plan_slot()).unwrap_or(""))
    }

    pub fn take_plan_item(&mut self) -> Ran {
        let Some(item) = self.plan().into_iter().find(|item| item.status == Progress::Pending) else {
            self.remove(ITEM_ID)?;
            self.remove(ITEM_TITLE)?;
            self.go_next("No item of the plan is left to do.");
            return Ok(());
        };
        self.set(ITEM_ID, &item.id)?;
        self.set(ITEM_TITLE, &item.title)?;
        let title = quoted(&item.title);
        if !self.enter(self.node.named("subFlowId"), &format!("The next item is {title}. ")) {
            self.note(format!("With no flow to run, {title} is ticked off with nothing done."));
            self.complete_plan_item()?;
        }
        Ok(())
    }

    pub fn complete_plan_item(&mut self) -> Ran {
        let mut plan = self.plan();
        let Some(id) = self.state.slot(ITEM_ID).filter(|id| plan.iter().any(|item| item.id == *id)) else {
            return Ok(());
        };
        if self.node.named("completionMode").is_some_and(|mode| mode.eq_ignore_ascii_case("remove")) {
            plan.retain(|item| item.id != id);
        }
        plan.iter_mut().filter(|item| item.id == id).for_each(|item| item.status = Progress::Done);
        self.set(self.node.step.plan_slot(), &json!(plan).to_string())
    }
}

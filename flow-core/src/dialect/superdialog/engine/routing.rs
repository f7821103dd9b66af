//! Exits that data decides, with no model.

use super::graph::{Exit, Graph, Node};
use super::machine::Machine;
use super::state::{Datum, Scope, Values};
use super::templates::{Part, Read, Template, Work};
use crate::check::names::quoted;
use crate::dialect::superdialog::check::as_jinja;
use crate::run::Json;
use minijinja::Value;
use serde_json::json;

/// Where a guard can read about the visit itself.
const ABOUT_VISIT: &str = "_flow_meta";
const LONGEST_SHOWN: usize = 60;

pub struct DataTest {
    expression: String,
    pub template: Template,
}

impl Exit {
    /// Its guard, or else its condition if that is a test of data.
    pub fn data_test(&self) -> Option<&DataTest> {
        let test = || {
            let expression = self.guard.as_deref().map(String::from).or_else(|| as_jinja(&self.offer.description))?;
            Some(DataTest { template: Template::testing(&expression), expression })
        };
        self.test.get_or_init(test).as_ref()
    }
}

impl Node {
    pub fn is_routed_by_data(&self) -> bool {
        self.exits.len() > 1 && self.exits.iter().all(|exit| exit.data_test().is_some())
    }
}

/// The one exit whose test holds, or why there is none, to end a sentence.
pub fn decide<'n>(flow: &Graph, node: &'n Node, variables: Values, work: &Work) -> Result<&'n Exit, String> {
    let scope = Value::from_object(Scope { variables, environment: flow.environment.clone() });
    let mut holding = None;
    for (exit, test) in node.exits.iter().filter_map(|exit| Some((exit, exit.data_test()?))) {
        let failed = |why| format!("{} cannot be worked out: {why}", quoted(&test.expression));
        if !test.template.render(scope.clone(), work).map_err(failed)?.is_empty() && holding.replace(exit).is_some() {
            return Err("the tests of several exits hold".into());
        }
    }
    holding.ok_or_else(|| "no exit's test holds".into())
}

/// `a.b` with its value, as far as the path goes by names.
fn shown(read: &Read, variables: &Values) -> Option<String> {
    let names = read.path.iter().map_while(|part| if let Part::Name(name) = part { Some(name.as_str()) } else { None });
    let names: Vec<&str> = names.collect();
    let (first, rest) = names.split_first()?;
    let found = variables.get(first).and_then(|datum| rest.iter().try_fold(&datum.json, |owner, name| owner.get(name)));
    let value = match found? {
        Json::Array(items) => format!("a list of {}", items.len()),
        Json::Object(entries) => format!("a map of {}", entries.len()),
        Json::String(text) => format!("“{text:.LONGEST_SHOWN$}”"),
        other => other.to_string(),
    };
    Some(format!("`{}` is {value}", names.join(".")))
}

impl<'m> Machine<'m, '_> {
    /// The exit, and why it is taken.
    pub fn route_by_data(&mut self) -> Option<(&'m Exit, String)> {
        let node = Some(self.node).filter(|node| node.is_routed_by_data())?;
        let mut variables = self.state.variables.clone();
        if node.exits.iter().filter_map(Exit::data_test).any(|test| test.expression.contains(ABOUT_VISIT)) {
            variables.insert(ABOUT_VISIT, Datum::new(self.about_visit()));
        }
        match decide(self.flow, node, variables, &self.work) {
            Ok(exit) => {
                let test = exit.data_test()?;
                let mut values: Vec<String> =
                    test.template.reads().iter().filter_map(|read| shown(read, &self.state.variables)).collect();
                values.dedup();
                let colon = if values.is_empty() { "" } else { ": " };
                Some((exit, format!("Only {} holds{colon}{}.", quoted(&test.expression), values.join(", "))))
            }
            Err(why) => {
                self.note(format!("The data leaves the choice to the model, as {why}."));
                None
            }
        }
    }

    fn about_visit(&mut self) -> Json {
        let turns = self.state.turns;
        let visits = self.state.here();
        json!({
            "visit_count": visits.count,
            "turns_in_node": turns,
            "agent_language": self.flow.language.to_lowercase(),
            "agent_gender": self.flow.gender,
            "node_slots": visits.slots.to_variables(),
            "previously_completed": visits.left_by.is_some(),
        })
    }
}

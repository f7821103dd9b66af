//! Tests as YAML, with all that goes without saying left out.

use super::kept::as_json;
use super::{Decided, Suite, Test, TestStep};
use crate::run::{Choice, Criteria, Json, Mocks, Outcome, Response, Variables};
use crate::syntax::{self, Syntax};
use serde_json::json;

impl Suite {
    pub fn to_yaml(&self) -> String {
        syntax::print(&self.written(), Syntax::Yaml)
    }

    pub(super) fn written(&self) -> Json {
        let mut data = filled([("file", json!(self.file)), ("mode", json!(self.mode)), ("mocks", mocks(&self.mocks))]);
        data.insert("tests".into(), self.tests.iter().map(Test::written).collect());
        data.into()
    }
}

impl Test {
    /// As it stands in the file's list, without the dash.
    pub fn to_yaml(&self) -> String {
        syntax::print(&self.written(), Syntax::Yaml)
    }

    pub(super) fn written(&self) -> Json {
        Json::Object(filled([
            ("name", json!(self.name)),
            ("flow", json!(self.flow)),
            ("start", json!(self.start)),
            ("conversation_id", json!(self.conversation_id)),
            ("variables", self.variables.clone().into()),
            ("mocks", mocks(&self.mocks)),
            ("steps", self.steps.iter().map(step).collect()),
            ("expect", as_json(&self.expect)),
        ]))
    }
}

fn step(step: &TestStep) -> Json {
    let mut data = if let Some(Json::Object(event)) = step.event.clone().map(Json::from) { event } else { filled([]) };
    data.extend(filled([
        ("decide", one_or_many(step.decide.iter().map(decided).collect())),
        ("mocks", mocks(&step.mocks)),
        ("at", json!(step.at)),
        ("variables", step.variables.clone().into()),
        ("says", one_or_many(step.says.iter().map(|words| json!(words)).collect())),
    ]));
    data.into()
}

fn mocks(mocks: &Mocks) -> Json {
    let mock = |mock: &Response| {
        if *mock == (Response { outcome: mock.outcome, ..Response::default() }) {
            return as_json(&mock.outcome);
        }
        let mut data = as_json(mock);
        data.as_object_mut().filter(|_| mock.outcome == Outcome::Success).map(|it| it.shift_remove("outcome"));
        data
    };
    mocks.iter().map(|(name, response)| (name, mock(response))).collect()
}

fn decided(decided: &Decided) -> Json {
    let mut data = filled([("at", json!(decided.at))]);
    data.extend(choice(&decided.choice));
    data.extend(filled([
        ("criteria", if decided.criteria == Criteria::Met { Json::Null } else { as_json(&decided.criteria) }),
        ("further", decided.further.iter().map(choice).collect()),
    ]));
    if data.len() == 1 { json!(decided.choice.id) } else { data.into() }
}

fn choice(choice: &Choice) -> Variables {
    filled([("choose", json!(choice.id)), ("values", choice.values.clone().into())])
}

fn one_or_many(items: Vec<Json>) -> Json {
    <[Json; 1]>::try_from(items).map_or_else(Json::Array, |[one]| one)
}

fn filled<const N: usize>(entries: [(&str, Json); N]) -> Variables {
    let is_empty = |it: &Json| {
        it.is_null() || it.as_array().is_some_and(Vec::is_empty) || it.as_object().is_some_and(Variables::is_empty)
    };
    entries.into_iter().filter(|(_, value)| !is_empty(value)).map(|(name, value)| (name.into(), value)).collect()
}

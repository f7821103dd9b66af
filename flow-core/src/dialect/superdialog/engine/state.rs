//! All that a conversation remembers, apart from its history. A copy shares the values.

use super::templates::python;
use crate::run::{Json, Variables};
use crate::tree::Key;
use compact_str::CompactString;
use indexmap::IndexMap;
use minijinja::Value;
use minijinja::value::Object;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub node: Key,
    /// The visitor's turns since the node was entered.
    pub turns: i64,
    /// Exits taken in a row that led back to their own node.
    pub self_loops: u8,
    pub variables: Values,
    pub visits: BTreeMap<Key, Visits>,
    /// Where global exits were taken, the latest last.
    pub interrupted: Vec<Interruption>,
    /// The results of successful GET requests, by address.
    pub fetched: Values,
}

/// What has happened at one node.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Visits {
    pub count: u32,
    pub left_by: Option<Key>,
    /// The values that were collected there.
    pub slots: Values,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Interruption {
    pub node: Key,
    pub turns: i64,
}

impl State {
    pub fn at(node: Key, variables: Values) -> Self {
        let visits = [(node, Visits { count: 1, ..Visits::default() })].into();
        Self { node, turns: 0, self_loops: 0, variables, visits, interrupted: Vec::new(), fetched: Values::default() }
    }

    pub fn here(&mut self) -> &mut Visits {
        self.visits.entry(self.node).or_default()
    }
}

/// A value, which is converted for templates only once.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Datum {
    pub json: Json,
    #[serde(skip)]
    converted: OnceLock<Value>,
}

impl Datum {
    pub fn new(json: Json) -> Arc<Self> {
        Arc::new(Self { json, converted: OnceLock::new() })
    }

    pub fn value(&self) -> Value {
        self.converted.get_or_init(|| python::value(&self.json)).clone()
    }
}

type Pairs = Vec<(CompactString, Arc<Datum>)>;

/// Named values in the order in which they were set.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Pairs", into = "Pairs")]
pub struct Values(Arc<IndexMap<CompactString, Arc<Datum>, FxBuildHasher>>);

impl Default for Values {
    fn default() -> Self {
        static NONE: LazyLock<Values> = LazyLock::new(|| Values(Arc::default()));
        NONE.clone()
    }
}

impl From<Pairs> for Values {
    fn from(pairs: Pairs) -> Self {
        Self(Arc::new(pairs.into_iter().collect()))
    }
}

impl From<Values> for Pairs {
    fn from(values: Values) -> Self {
        Arc::unwrap_or_clone(values.0).into_iter().collect()
    }
}

impl Values {
    pub fn get(&self, name: &str) -> Option<&Arc<Datum>> {
        self.0.get(name)
    }

    pub fn insert(&mut self, name: &str, datum: Arc<Datum>) {
        Arc::make_mut(&mut self.0).insert(name.into(), datum);
    }

    /// Whether it was there.
    pub fn remove(&mut self, name: &str) -> bool {
        Arc::make_mut(&mut self.0).shift_remove(name).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Arc<Datum>)> {
        self.0.iter().map(|(name, datum)| (name.as_str(), datum))
    }

    pub fn to_variables(&self) -> Variables {
        self.iter().map(|(name, datum)| (name.into(), datum.json.clone())).collect()
    }

    pub fn to_value(&self) -> Value {
        Value::from_pairs(self.iter().map(|(name, datum)| (name, datum.value())))
    }
}

/// What speech, actions and guards can read: the variables, and under them the environment.
#[derive(Debug)]
pub struct Scope {
    pub variables: Values,
    pub environment: Arc<FxHashMap<String, String>>,
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        self.variables.get(name).map(|datum| datum.value()).or_else(|| self.environment.get(name).map(Value::from))
    }
}

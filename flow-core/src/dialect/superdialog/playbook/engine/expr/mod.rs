//! The small part of Python in which rules, views and the conditions of tools are written.
//!
//! Whatever goes wrong, in reading or in running, the whole expression is None.

mod evaluate;
mod syntax;
mod tokens;
mod value;

use super::book::Book;
use super::state::State;
use crate::run::Json;
use evaluate::Evaluator;
use indexmap::IndexMap;
use syntax::Node;
use value::{Fuel, Value};

const MOST_LETTERS: usize = 4096;

/// None if it is not valid.
pub struct Expression(Option<Node>);

/// What an expression can read.
pub struct Scope<'s> {
    state: &'s State,
    env: Option<&'s IndexMap<String, String>>,
    has_pipeline: bool,
}

impl<'s> Scope<'s> {
    pub fn of_view(state: &'s State) -> Self {
        Self { state, env: None, has_pipeline: false }
    }

    pub fn of_tool(book: &'s Book, state: &'s State) -> Self {
        Self { env: Some(&book.playbook.env), ..Self::of_view(state) }
    }

    pub fn of_rule(book: &'s Book, state: &'s State) -> Self {
        Self { has_pipeline: true, ..Self::of_tool(book, state) }
    }
}

impl Expression {
    pub fn new(source: &str) -> Self {
        let tokens = source.chars().nth(MOST_LETTERS).is_none().then(|| tokens::scan(source)).flatten();
        Self(tokens.and_then(|tokens| syntax::parse(&tokens)))
    }

    pub fn is_valid(&self) -> bool {
        self.0.is_some()
    }

    fn run<'a>(&'a self, scope: &'a Scope<'a>, fuel: &Fuel) -> Option<Value<'a>> {
        Evaluator { scope, fuel }.evaluate(self.0.as_ref()?)
    }

    pub fn holds(&self, scope: &Scope<'_>) -> bool {
        self.run(scope, &Fuel::default()).is_some_and(|value| value.is_true())
    }

    pub fn value(&self, scope: &Scope<'_>) -> Json {
        let fuel = Fuel::default();
        self.run(scope, &fuel).and_then(|value| value.to_json(&fuel)).unwrap_or_default()
    }
}

/// Python's `==`, to which 1, 1.0 and true are the same.
pub fn are_equal(left: &Json, right: &Json) -> bool {
    Value::of(left).equals(&Value::of(right), &Fuel::default()).unwrap_or_else(|| left == right)
}

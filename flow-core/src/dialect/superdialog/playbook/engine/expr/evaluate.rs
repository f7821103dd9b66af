//! Working an expression out. None stands for an exception.

use super::Scope;
use super::syntax::{Access, Comparison, Helper, Node};
use super::value::{Fuel, Root, Value};
use crate::dialect::superdialog::engine::state::Values;
use crate::dialect::superdialog::playbook::keywords::PIPELINE;
use std::cmp::Ordering;

pub struct Evaluator<'a, 'f> {
    pub scope: &'a Scope<'a>,
    pub fuel: &'f Fuel,
}

fn within<'a>(values: &'a Values, name: &str) -> Option<Value<'a>> {
    values.get(name).map(|datum| Value::of(&datum.json).dotted())
}

impl<'a> Evaluator<'a, '_> {
    pub fn evaluate(&self, node: &'a Node) -> Option<Value<'a>> {
        match node {
            Node::Constant(json) => Some(Value::of(json)),
            Node::Name(name) => self.root(name),
            Node::List(items) => Some(Value::List(self.each(items)?.into())),
            Node::Tuple(items) => Some(Value::Tuple(self.each(items)?.into())),
            Node::And(parts) => self.first_that_is(false, parts),
            Node::Or(parts) => self.first_that_is(true, parts),
            Node::Not(inner) => Some(Value::Flag(!self.evaluate(inner)?.is_true())),
            Node::Negative(inner) => match self.evaluate(inner)? {
                Value::Float(number) => Some(Value::Float(-number)),
                other => Some(Value::Whole(-other.whole()?)),
            },
            Node::Compare(first, others) => self.compare(first, others).map(Value::Flag),
            Node::Path(root, path) => {
                path.iter().try_fold(self.evaluate(root)?, |owner, step| self.access(owner, step))
            }
            Node::Call(helper, arguments) => self.call(*helper, self.each(arguments)?),
        }
    }

    fn each(&self, nodes: &'a [Node]) -> Option<Vec<Value<'a>>> {
        nodes.iter().map(|node| self.evaluate(node)).collect()
    }

    /// Or else the last.
    fn first_that_is(&self, wanted: bool, parts: &'a [Node]) -> Option<Value<'a>> {
        let (last, others) = parts.split_last()?;
        let mut values = others.iter().map(|part| self.evaluate(part));
        values.find(|it| it.as_ref().is_none_or(|it| it.is_true() == wanted)).unwrap_or_else(|| self.evaluate(last))
    }

    fn root(&self, name: &str) -> Option<Value<'a>> {
        Some(Value::Root(match name {
            "slots" => Root::Slots,
            "results" => Root::Results,
            "env" if self.scope.env.is_none() => return Some(Value::None),
            "env" => Root::Env,
            PIPELINE if self.scope.has_pipeline => Root::Pipeline,
            _ => Helper::named(name).map(|_| Root::Helper)?,
        }))
    }

    fn setting(&self, name: &str) -> Option<Value<'a>> {
        within(&self.scope.state.env, name).or_else(|| Some(Value::Text(self.scope.env?.get(name)?)))
    }

    fn access(&self, owner: Value<'a>, access: &'a Access) -> Option<Value<'a>> {
        let state = self.scope.state;
        let name = match access {
            Access::Attribute(name) => name.as_str(),
            Access::Index(index) => {
                return match (owner, self.evaluate(index)?) {
                    (Value::Root(Root::Env), Value::Text(name)) => self.setting(name),
                    (owner, index) => owner.item(&index, self.fuel),
                };
            }
        };
        let found = match owner {
            Value::Root(Root::Slots) => within(&state.slots, name),
            Value::Root(Root::Results) => within(&state.results, name),
            Value::Root(Root::Env) => self.setting(name),
            Value::Root(Root::Pipeline) if matches!(name, "ok" | "failed") => {
                Some(Value::Flag(state.results.get(PIPELINE).is_some_and(|it| it.json["ok"] == (name == "ok"))))
            }
            Value::Dotted(entries) => entries.get(name).map(|it| Value::of(it).dotted()),
            _ => return None,
        };
        Some(found.unwrap_or(Value::None))
    }

    fn compare(&self, first: &'a Node, others: &'a [(Comparison, Node)]) -> Option<bool> {
        let mut left = self.evaluate(first)?;
        for (comparison, right) in others {
            let right = self.evaluate(right)?;
            let holds = match *comparison {
                Comparison::Equal(wanted) => left.equals(&right, self.fuel)? == wanted,
                Comparison::Is(wanted) => left.is(&right) == wanted,
                Comparison::In(wanted) => left.is_in(&right, self.fuel)? == wanted,
                Comparison::Order(holds) => holds(left.order(&right, self.fuel)?),
            };
            if !holds {
                return Some(false);
            }
            left = right;
        }
        Some(true)
    }

    fn call(&self, helper: Helper, arguments: Vec<Value<'a>>) -> Option<Value<'a>> {
        let fuel = self.fuel;
        let items_if_any = |all: &Value<'a>| if all.is_true() { all.items(fuel) } else { Some(Vec::new()) };
        match (helper, &arguments[..]) {
            (Helper::Len, [Value::None]) => Some(Value::Whole(0)),
            (Helper::Len, [all]) => Some(Value::Whole(all.length()? as i128)),
            (Helper::First | Helper::Last | Helper::All, [all]) if !all.is_true() => Some(Value::None),
            (Helper::First, [all]) => all.item(&Value::Whole(0), fuel).map(Value::dotted),
            (Helper::Last, [all]) => all.item(&Value::Whole(-1), fuel).map(Value::dotted),
            (Helper::Any, [all]) => Some(Value::Flag(all.items(fuel)?.iter().any(Value::is_true))),
            (Helper::All, [all]) => Some(Value::Flag(all.items(fuel)?.iter().all(Value::is_true))),
            (Helper::Pluck, [_, Value::Text(name)]) if name.starts_with('_') => None,
            (Helper::Pluck, [all, name]) => {
                let plucked = |item: &Value<'a>| matches!(item, Value::Map(_)).then(|| item.item(name, fuel)).flatten();
                Some(Value::List(items_if_any(all)?.iter().map(|it| plucked(it).unwrap_or(Value::None)).collect()))
            }
            (Helper::Unique, [all]) => {
                let mut kept = Vec::new();
                for item in items_if_any(all)? {
                    if !item.is_among(&kept, fuel)? {
                        kept.push(item);
                    }
                }
                Some(Value::List(kept.into()))
            }
            (Helper::Min | Helper::Max, given) => {
                let wanted = if helper == Helper::Min { Ordering::Less } else { Ordering::Greater };
                let mut items = if let [all] = given { all.items(fuel)? } else { given.to_vec() }.into_iter();
                let first = items.next()?;
                items.try_fold(first, |best, item| Some(if item.order(&best, fuel)? == wanted { item } else { best }))
            }
            _ => None,
        }
    }
}

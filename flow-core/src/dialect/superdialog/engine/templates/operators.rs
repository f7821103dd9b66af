//! The operators that mean something else in Python than in MiniJinja, most of all by failing there.
//!
//! MiniJinja has no hook for them, so their instructions are swapped for filters that no template can name.

use super::filters::{Generator, LAZY, items};
use super::refusal;
use crate::limits::MAX_DEPTH;
use minijinja::machinery::{Instruction, Instructions, Token, tokenize};
use minijinja::value::{Object, ObjectRepr, ValueKind};
use minijinja::{Environment, Error, State, Value};
use std::cmp::Ordering;
use std::sync::Arc;

/// `order.items` is the method of that name, even where the map has such a key.
const MAP_METHODS: [&str; 8] = [".items", ".keys", ".values", ".get", ".update", ".copy", ".pop", ".clear"];

/// The names of each test of order, with its operator first.
type Comparison = (&'static [&'static str], fn(Ordering) -> bool);
const COMPARISONS: [Comparison; 4] = [
    (&["<", "lt", "lessthan"], Ordering::is_lt),
    (&["<=", "le"], Ordering::is_le),
    (&[">", "gt", "greaterthan"], Ordering::is_gt),
    (&[">=", "ge"], Ordering::is_ge),
];

/// MiniJinja works out `[1] * 10**8 ~ ''` as it compiles, with no fuel. A factor that it cannot foresee stops that.
pub fn with_unfoldable_products(source: &str) -> String {
    let (mut text, mut copied, mut is_splat) = (String::new(), 0, false);
    for (token, span) in tokenize(source, false, Default::default()).map_while(Result::ok) {
        if matches!(token, Token::Mul) && !is_splat {
            let end = span.end_offset as usize;
            text.extend([&source[copied..end], " 1|abs *"]);
            copied = end;
        }
        is_splat = matches!(token, Token::ParenOpen | Token::Comma);
    }
    text + &source[copied..]
}

pub fn as_in_python<'s>(compiled: &Instructions<'s>) -> Instructions<'s> {
    use Instruction::*;
    let filter = |name, count| ApplyFilter(name, Some(count), !0);
    let (mut swapped, mut places) = (Vec::new(), Vec::new());
    for own in (0..).map_while(|index| compiled.get(index)).cloned() {
        places.push(swapped.len() as u32);
        match own {
            Lt => swapped.push(filter("<", 2)),
            Lte => swapped.push(filter("<=", 2)),
            Gt => swapped.push(filter(">", 2)),
            Gte => swapped.push(filter(">=", 2)),
            In => swapped.push(filter("(in)", 2)),
            Add => swapped.push(filter("+", 2)),
            Rem => swapped.push(filter("%", 2)),
            Slice => swapped.push(filter("[:]", 4)),
            GetAttr(name) => {
                swapped.push(MAP_METHODS.iter().find(|it| it[1..] == *name).map_or(own, |it| filter(it, 1)))
            }
            Mul => swapped.extend([own, filter("(set)", 1)]),
            PushLoop(_) => swapped.extend([filter("(for)", 1), own]),
            StoreLocal(_) => swapped.extend([filter("(set)", 1), own]),
            SetAttr(_) => swapped.extend([Swap, filter("(set.)", 1), Swap, own]),
            ApplyFilter(name, ..) if LAZY.contains(&name) => swapped.extend([own, filter("(yield)", 1)]),
            _ => swapped.push(own),
        }
    }
    let (end, mut instructions) = (swapped.len() as u32, Instructions::new("", compiled.source()));
    for mut instruction in swapped {
        if let Iterate(to)
        | Jump(to)
        | JumpIfFalse(to)
        | JumpIfFalseOrPop(to)
        | JumpIfTrueOrPop(to)
        | BuildMacro(_, to, _) = &mut instruction
        {
            *to = places.get(*to as usize).copied().unwrap_or(end);
        }
        instructions.add(instruction);
    }
    instructions
}

pub fn install(jinja: &mut Environment<'static>) {
    for (names, holds) in COMPARISONS {
        let compare = move |left: &Value, right: &Value| order(left, right).map(holds);
        jinja.add_filter(names[0], compare);
        names.iter().for_each(|name| jinja.add_test(*name, compare));
    }
    for filter in MAP_METHODS {
        jinja.add_filter(filter, move |owner: &Value| match owner.get_attr(&filter[1..]) {
            _ if owner.kind() == ValueKind::Map && !is_namespace(owner) => Value::from_object(Method(&filter[1..])),
            found => found.unwrap_or_default(),
        });
    }
    jinja.add_filter("(in)", is_in);
    jinja.add_filter("+", add);
    jinja.add_filter("%", remainder);
    jinja.add_filter("[:]", slice);
    jinja.add_filter("(for)", |state: &State, value: &Value| items(state, value).map(Value::from));
    jinja.add_filter("(yield)", |state: &State, value: &Value| items(state, value).map(Generator::of));
    jinja.add_filter("(set)", |state: &State, value: Value| weigh(state, &value, &|_| true).map(|()| value));
    // A namespace inside another could come to hold itself.
    jinja.add_filter("(set.)", |state: &State, value: Value| {
        weigh(state, &value, &|it| !is_namespace(it)).map(|()| value)
    });
}

#[derive(Debug)]
struct Method(&'static str);

impl Object for Method {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn render(self: &Arc<Self>, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "<built-in method {} of dict object>", self.0)
    }
}

fn is_namespace(value: &Value) -> bool {
    value.as_object().is_some_and(|object| object.type_name().ends_with("Namespace"))
}

/// Pays for every part of a value, so that none grows too deep or too wide to be printed or dropped.
pub fn weigh(state: &State, value: &Value, allows: &dyn Fn(&Value) -> bool) -> Result<(), Error> {
    let mut pending = vec![(value.clone(), 0)];
    while let Some((part, depth)) = pending.pop() {
        if depth > MAX_DEPTH || !allows(&part) {
            return Err(refusal("it makes a value that cannot be kept or written down"));
        }
        state.consume_fuel(part.as_str().map_or(0, |text| text.len() as u64 / 64))?;
        if let kind @ (ValueKind::Map | ValueKind::Seq | ValueKind::Iterable) = part.kind() {
            for item in items(state, &part)? {
                pending.push((if kind == ValueKind::Map { part.get_item(&item)? } else { item }, depth + 1));
            }
        }
    }
    Ok(())
}

fn misfit(verb: &str, left: &Value, right: &Value) -> Error {
    refusal(format!("Python cannot {verb} {} and {}", left.kind(), right.kind()))
}

fn is_list(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable) && value.len().is_some()
}

fn whole(value: &Value) -> Option<i128> {
    match value.kind() {
        ValueKind::Bool => Some(value.is_true().into()),
        _ => i128::try_from(value.clone()).ok().filter(|_| value.is_integer()),
    }
}

pub fn number(value: &Value) -> Option<f64> {
    whole(value).map(|whole| whole as f64).or_else(|| f64::try_from(value.clone()).ok().filter(|_| value.is_number()))
}

pub fn order(left: &Value, right: &Value) -> Result<Ordering, Error> {
    let are_alike = left.as_str().and(right.as_str()).is_some() || (is_list(left) && is_list(right));
    let by_size = || number(left)?.partial_cmp(&number(right)?);
    let found = whole(left).zip(whole(right)).map(|(left, right)| left.cmp(&right)).or_else(by_size);
    found.or_else(|| are_alike.then(|| left.cmp(right))).ok_or_else(|| misfit("compare", left, right))
}

fn is_in(state: &State, item: &Value, holder: &Value) -> Result<bool, Error> {
    match holder.as_str() {
        Some(text) => {
            state.consume_fuel(text.len() as u64 / 64)?;
            item.as_str().map(|part| text.contains(part)).ok_or_else(|| misfit("match", item, holder))
        }
        None => Ok(items(state, holder)?.contains(item)),
    }
}

fn add(state: &State, left: &Value, right: &Value) -> Result<Value, Error> {
    if is_list(left) && is_list(right) {
        return Ok([items(state, left)?, items(state, right)?].concat().into());
    }
    let texts = || Some([left.as_str()?, right.as_str()?].concat().into());
    let wholes = || Some(whole(left)?.checked_add(whole(right)?)?.into());
    let numbers = || Some((number(left)? + number(right)?).into());
    texts().or_else(wholes).or_else(numbers).ok_or_else(|| misfit("add", left, right))
}

fn remainder(state: &mut State, left: &Value, right: &Value) -> Result<Value, Error> {
    if left.as_str().is_some() {
        let values = if right.is_tuple() { items(state, right)? } else { vec![right.clone()] };
        return state.apply_filter("format", &[vec![left.clone()], values].concat());
    }
    // It has the sign of the divisor.
    let wholes = || {
        let by = whole(right)?;
        Some(whole(left)?.checked_rem(by)?.checked_add(by)?.checked_rem(by)?.into())
    };
    let numbers = || {
        let by = number(right).filter(|by| *by != 0.0)?;
        let rest = number(left)? % by;
        Some((if rest != 0.0 && (rest < 0.0) != (by < 0.0) { rest + by } else { rest }).into())
    };
    wholes().or_else(numbers).ok_or_else(|| misfit("divide", left, right))
}

fn slice(state: &State, value: &Value, start: &Value, stop: &Value, step: &Value) -> Result<Value, Error> {
    if value.is_undefined() {
        return Ok(Value::UNDEFINED);
    }
    let bound = |bound: &Value| match whole(bound) {
        None if !bound.is_none() => Err(misfit("slice with", value, bound)),
        found => Ok(found),
    };
    let step = bound(step)?.unwrap_or(1);
    if step == 0 || !(is_list(value) || value.as_str().is_some()) {
        return Err(refusal(format!("Python cannot take that slice of {}", value.kind())));
    }
    let all = items(state, value)?;
    let length = all.len() as i128;
    let (first, last) = if step > 0 { (0, length) } else { (length - 1, -1) };
    let place = |at: i128| (if at < 0 { at + length } else { at }).clamp(first.min(last), first.max(last));
    let (start, stop) = (bound(start)?.map_or(first, place), bound(stop)?.map_or(last, place));
    let places = std::iter::successors(Some(start), |at| at.checked_add(step));
    let taken =
        places.take_while(|at| if step > 0 { *at < stop } else { *at > stop }).filter_map(|at| all.get(at as usize));
    Ok(match value.as_str() {
        Some(_) => taken.filter_map(Value::as_str).collect::<String>().into(),
        None => taken.cloned().collect(),
    })
}

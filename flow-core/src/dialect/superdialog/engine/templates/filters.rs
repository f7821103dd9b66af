//! The filters and methods in which Jinja2 differs from MiniJinja.

use super::operators::{number, order, weigh};
use super::python::{self, Dump};
use super::refusal;
use crate::dialect::superdialog::inferred::is_word_letter;
use crate::limits::MAX_VALUE_BYTES;
use minijinja::value::{Enumerator, Kwargs, Object, ObjectRepr, Rest, ValueKind, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, State, Value, filters};
use std::sync::Arc;

/// The filters that give a [`Generator`].
pub const LAZY: [&str; 6] = ["map", "select", "reject", "selectattr", "rejectattr", "unique"];

const WIDEST_INDENT: usize = 16;

pub fn install(jinja: &mut Environment<'static>) {
    ["bool", "chain", "lines", "split", "zip"].into_iter().for_each(|name| jinja.remove_filter(name));
    ["endingwith", "int", "safe", "startingwith"].into_iter().for_each(|name| jinja.remove_test(name));
    jinja.remove_global("debug");
    jinja.set_unknown_method_callback(method);
    for (name, wanted) in [("select", true), ("reject", false)] {
        jinja.add_filter(name, move |state: &mut State, all: &Value, test: Rest<Value>| {
            select(state, all, None, &test, wanted)
        });
        jinja.add_filter(
            format!("{name}attr"),
            move |state: &mut State, all: &Value, path: &Value, test: Rest<Value>| {
                select(state, all, Some(path), &test, wanted)
            },
        );
    }
    jinja.add_filter("min", |state: &State, all: &Value, named: Kwargs| {
        filters::min(state, alike(state, all, &named)?, named)
    });
    jinja.add_filter("max", |state: &State, all: &Value, named: Kwargs| {
        filters::max(state, alike(state, all, &named)?, named)
    });
    jinja.add_filter("list", |state: &State, all: &Value| items(state, all).map(Value::from));
    jinja.add_filter("string", python::text);
    jinja.add_filter("default", default);
    jinja.add_filter("d", default);
    jinja.add_filter("map", map);
    jinja.add_filter("unique", unique);
    jinja.add_filter("last", last);
    jinja.add_filter("int", int);
    jinja.add_filter("float", float);
    jinja.add_filter("tojson", tojson);
    jinja.add_filter("truncate", truncate);
    jinja.add_filter("urlencode", urlencode);
    jinja.add_filter("wordcount", wordcount);
    jinja.add_filter("striptags", minijinja_contrib::filters::striptags);
    jinja.add_filter("filesizeformat", minijinja_contrib::filters::filesizeformat);
}

/// It has no length and no last item, and is true even when it yields nothing.
#[derive(Debug)]
pub struct Generator(Vec<Value>);

impl Generator {
    pub fn of(items: Vec<Value>) -> Value {
        Value::from_object(Self(items))
    }
}

impl Object for Generator {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.clone())
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        None
    }

    fn render(self: &Arc<Self>, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("<generator object>")
    }
}

/// `list(value)`.
pub fn items(state: &State, value: &Value) -> Result<Vec<Value>, Error> {
    match value.kind() {
        ValueKind::Undefined => Ok(Vec::new()),
        ValueKind::None => Err(refusal("Python cannot go through None")),
        _ => value.try_iter()?.map(|item| state.consume_fuel(1).map(|()| item)).collect(),
    }
}

/// The lazy filters take anything false for an empty list.
fn items_if_any(state: &State, value: &Value) -> Result<Vec<Value>, Error> {
    if value.is_true() { items(state, value) } else { Ok(Vec::new()) }
}

fn attribute(item: &Value, path: &Value) -> Value {
    let step = |owner: Value, key: Value| owner.get_item(&key).unwrap_or_default();
    match path.as_str() {
        Some(path) => {
            path.split('.').map(|key| key.parse::<usize>().map_or(key.into(), Value::from)).fold(item.clone(), step)
        }
        None => step(item.clone(), path.clone()),
    }
}

fn select(state: &mut State, all: &Value, path: Option<&Value>, test: &[Value], wanted: bool) -> Result<Value, Error> {
    let mut kept = Vec::new();
    for item in items_if_any(state, all)? {
        let subject = path.map_or_else(|| item.clone(), |path| attribute(&item, path));
        let holds = match test {
            [] => subject.is_true(),
            [name, rest @ ..] => state.perform_test(name.as_str().unwrap_or_default(), &[&[subject], rest].concat())?,
        };
        kept.extend((holds == wanted).then_some(item));
    }
    Ok(kept.into())
}

fn map(state: &mut State, all: &Value, args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let (all, values) = (items_if_any(state, all)?, args.iter().cloned().map(Value::from).collect::<Vec<_>>());
    let (filter, named): (&[Value], Kwargs) = from_args(&values)?;
    if !filter.is_empty() {
        return filters::map(state, all.into(), args).map(Value::from);
    }
    let (path, otherwise) = (named.get::<Value>("attribute")?, named.get::<Option<Value>>("default")?);
    let found = all.iter().map(|item| attribute(item, &path));
    Ok(found.map(|value| if value.is_undefined() { otherwise.clone().unwrap_or(value) } else { value }).collect())
}

/// The items, if Python can put them in order.
fn alike(state: &State, all: &Value, named: &Kwargs) -> Result<Value, Error> {
    let all = items(state, all)?;
    if !named.has("attribute") {
        all.windows(2).try_for_each(|pair| order(&pair[0], &pair[1]).map(drop))?;
    }
    Ok(all.into())
}

fn unique(state: &State, all: &Value, named: Kwargs) -> Result<Value, Error> {
    let all = items(state, all)?;
    let is_unhashable = |item: &Value| matches!(item.kind(), ValueKind::Map | ValueKind::Seq) && !item.is_tuple();
    if !named.has("attribute") && all.iter().any(is_unhashable) {
        return Err(refusal("`unique` cannot take lists or maps"));
    }
    filters::unique(state, all.into(), named)
}

fn last(state: &State, all: &Value) -> Result<Value, Error> {
    if all.downcast_object_ref::<Generator>().is_some() {
        return Err(refusal("`last` needs `list` before it"));
    }
    Ok(items(state, all)?.pop().unwrap_or_default())
}

/// The arguments of those names, whether they are given in order or by name.
fn arguments<const N: usize>(args: Rest<ValueOrKwargs>, names: [&str; N]) -> Result<[Option<Value>; N], Error> {
    let values = args.into_values();
    let (ordered, named): (&[Value], Kwargs) = from_args(&values)?;
    let by_name = |name| named.has(name).then(|| named.get::<Value>(name).ok()).flatten();
    let found = std::array::from_fn(|index| ordered.get(index).cloned().or_else(|| by_name(names[index])));
    if ordered.len() > N {
        return Err(minijinja::ErrorKind::TooManyArguments.into());
    }
    named.assert_all_used().map(|()| found)
}

fn is_on(flag: Option<Value>) -> bool {
    flag.is_some_and(|flag| flag.is_true())
}

fn default(value: Value, args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let [otherwise, if_false] = arguments(args, ["default_value", "boolean"])?;
    let is_missing = value.is_undefined() || (is_on(if_false) && !value.is_true());
    Ok(if is_missing { otherwise.unwrap_or_else(|| "".into()) } else { value })
}

fn as_float(value: &Value) -> Result<Option<f64>, Error> {
    if value.is_undefined() {
        return Err(refusal("it makes a number of a variable that has no value"));
    }
    Ok(value.as_str().map_or_else(|| number(value), python::float))
}

fn int(value: &Value, args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let [otherwise, base] = arguments(args, ["default", "base"])?;
    let exact = match (value.as_str(), base.and_then(|base| base.as_usize())) {
        (Some(text), Some(base @ 2..=36)) => i128::from_str_radix(text.trim(), base as u32).ok(),
        (Some(text), _) => python::integer(text).and_then(|digits| digits.parse().ok()),
        (None, _) => i128::try_from(value.clone()).ok(),
    };
    let cut = as_float(value)?.filter(|number| number.is_finite()).map(|number| number as i128);
    Ok(exact.or(cut).map(Value::from).or(otherwise).unwrap_or_else(|| 0.into()))
}

fn float(value: &Value, args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let [otherwise] = arguments(args, ["default"])?;
    Ok(as_float(value)?.map(Value::from).or(otherwise).unwrap_or_else(|| 0.0.into()))
}

fn tojson(state: &State, value: &Value, args: Rest<ValueOrKwargs>) -> Result<String, Error> {
    let [indent] = arguments(args, ["indent"])?;
    weigh(state, value, &|part| !part.is_undefined() && part.downcast_object_ref::<Generator>().is_none())?;
    let json = serde_json::to_value(value).map_err(|error| refusal(error.to_string()))?;
    let indent = indent.and_then(|indent| indent.as_usize()).map(|indent| indent.min(WIDEST_INDENT));
    Ok(python::dumps(&json, Dump::ForPage(indent)))
}

fn truncate(value: &Value, args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let [length, cuts_words, end, leeway] = arguments(args, ["length", "killwords", "end", "leeway"])?;
    let size = |given: Option<Value>, usual| given.and_then(|given| given.as_usize()).unwrap_or(usual);
    let (length, end) = (size(length, 255), end.as_ref().and_then(Value::as_str).unwrap_or("..."));
    let room = length.checked_sub(end.chars().count()).ok_or_else(|| refusal("`truncate` has no room for its end"))?;
    if filters::length(value)? <= length.saturating_add(size(leeway, 5)) {
        return Ok(value.clone());
    }
    let start: String = python::text(value)?.chars().take(room).collect();
    let words = start.rsplit_once(' ').filter(|_| !is_on(cuts_words)).map_or(&*start, |(words, _)| words);
    Ok([words, end].concat().into())
}

fn urlencode(state: &State, value: &Value) -> Result<String, Error> {
    let encoded = |part: &Value| filters::urlencode(&python::text(part)?.into());
    let pair = |item: Value| {
        let both = if value.kind() == ValueKind::Map {
            vec![item.clone(), value.get_item(&item)?]
        } else {
            items(state, &item)?
        };
        let [name, content] = &both[..] else { return Err(refusal("`urlencode` takes a text, a map or pairs")) };
        let pair = format!("{}={}", encoded(name)?, encoded(content)?).replace('/', "%2F").replace("%20", "+");
        state.consume_fuel(pair.len() as u64 / 64).map(|()| pair)
    };
    match value.kind() {
        ValueKind::Map | ValueKind::Seq | ValueKind::Iterable => {
            Ok(items(state, value)?.into_iter().map(pair).collect::<Result<Vec<_>, _>>()?.join("&"))
        }
        _ => encoded(value),
    }
}

fn wordcount(value: &Value) -> Result<usize, Error> {
    Ok(python::text(value)?.split(|letter| !is_word_letter(letter)).filter(|word| !word.is_empty()).count())
}

fn method(state: &mut State, owner: &Value, name: &str, args: &[Value]) -> Result<Value, Error> {
    match (owner.as_str(), name) {
        (Some(text), "zfill") => {
            let (width,): (usize,) = from_args(args)?;
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            let zeros = width.min(MAX_VALUE_BYTES + 1).saturating_sub(text.chars().count());
            Ok([sign, &"0".repeat(zeros), digits].concat().into())
        }
        _ => minijinja_contrib::pycompat::unknown_method_callback(state, owner, name, args),
    }
}

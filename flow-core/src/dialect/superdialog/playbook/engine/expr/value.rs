//! Python's values and what it does with them. None stands for an exception.

use crate::limits::MAX_VALUE_BYTES;
use crate::run::{Json, Variables};
use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

/// For one expression. A unit pays for one value, or for 64 bytes of text.
const FUEL: usize = 4 * MAX_VALUE_BYTES;

#[derive(Default)]
pub struct Fuel(Cell<usize>);

impl Fuel {
    pub fn spend(&self, units: usize) -> Option<()> {
        self.0.set(self.0.get().saturating_add(units));
        (self.0.get() <= FUEL).then_some(())
    }
}

/// The names that an expression starts from.
#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    Slots,
    Results,
    Env,
    Pipeline,
    /// One of the functions, uncalled.
    Helper,
}

#[derive(Clone)]
pub enum Value<'a> {
    None,
    Flag(bool),
    Whole(i128),
    Float(f64),
    Text(&'a str),
    /// A list from the data, which is not copied until it is gone through.
    Array(&'a [Json]),
    List(Rc<[Value<'a>]>),
    Tuple(Rc<[Value<'a>]>),
    /// A map that came out of a list. It has a length, and no attributes.
    Map(&'a Variables),
    /// Any other map. It has attributes, and no length.
    Dotted(&'a Variables),
    Root(Root),
}

impl<'a> Value<'a> {
    pub fn of(json: &'a Json) -> Self {
        match json {
            Json::Null => Self::None,
            Json::Bool(flag) => Self::Flag(*flag),
            Json::Number(it) => it.as_i128().map_or_else(|| Self::Float(it.as_f64().unwrap_or_default()), Self::Whole),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::Array(items),
            Json::Object(entries) => Self::Map(entries),
        }
    }

    pub fn dotted(self) -> Self {
        if let Self::Map(entries) = self { Self::Dotted(entries) } else { self }
    }

    pub fn to_json(&self, fuel: &Fuel) -> Option<Json> {
        fuel.spend(1)?;
        Some(match self {
            Self::None | Self::Root(_) => Json::Null,
            Self::Flag(flag) => (*flag).into(),
            Self::Whole(whole) => serde_json::Number::from_i128(*whole)?.into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => fuel.spend(text.len() / 64).map(|()| (*text).into())?,
            Self::Map(entries) | Self::Dotted(entries) => {
                let entry = |(name, value): (&String, &Json)| Some((name.clone(), Value::of(value).to_json(fuel)?));
                Json::Object(entries.iter().map(entry).collect::<Option<_>>()?)
            }
            _ => Json::Array(self.items(fuel)?.iter().map(|item| item.to_json(fuel)).collect::<Option<_>>()?),
        })
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Root(_) => true,
            Self::Text(text) => !text.is_empty(),
            Self::Dotted(entries) => !entries.is_empty(),
            _ => self.number().map_or_else(|| self.length() != Some(0), |number| number != 0.0),
        }
    }

    pub fn whole(&self) -> Option<i128> {
        match self {
            Self::Flag(flag) => Some((*flag).into()),
            Self::Whole(whole) => Some(*whole),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { self.whole().map(|whole| whole as f64) }
    }

    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.chars().count()),
            Self::Array(items) => Some(items.len()),
            Self::List(items) | Self::Tuple(items) => Some(items.len()),
            Self::Map(entries) => Some(entries.len()),
            _ => None,
        }
    }

    /// `list(value)`.
    pub fn items(&self, fuel: &Fuel) -> Option<Vec<Self>> {
        fuel.spend(self.length()?)?;
        Some(match *self {
            Self::Text(text) => text.split_inclusive(|_| true).map(Self::Text).collect(),
            Self::Array(items) => items.iter().map(Self::of).collect(),
            Self::List(ref items) | Self::Tuple(ref items) => items.to_vec(),
            Self::Map(entries) => entries.keys().map(|name| Self::Text(name)).collect(),
            _ => return None,
        })
    }

    pub fn item(&self, index: &Self, fuel: &Fuel) -> Option<Self> {
        let place = |length: usize| {
            let index = index.whole()?;
            usize::try_from(if index < 0 { index + length as i128 } else { index }).ok()
        };
        match (self, index) {
            (Self::Map(entries), Self::Text(name)) => entries.get(*name).map(Self::of),
            (Self::Dotted(entries), Self::Text(name)) => entries.get(*name).map(|it| Self::of(it).dotted()),
            (Self::Map(_), _) => None,
            (Self::Array(items), _) => items.get(place(items.len())?).map(Self::of),
            _ => self.items(fuel).and_then(|items| items.get(place(items.len())?).cloned()),
        }
    }

    fn is_sequence_like(&self, other: &Self) -> bool {
        let lists = matches!((self, other), (Self::Array(_) | Self::List(_), Self::Array(_) | Self::List(_)));
        lists || matches!((self, other), (Self::Tuple(_), Self::Tuple(_)))
    }

    /// Fails only for want of fuel.
    pub fn equals(&self, other: &Self, fuel: &Fuel) -> Option<bool> {
        fuel.spend(1)?;
        match (self, other) {
            (Self::None, Self::None) => Some(true),
            (Self::Root(left), Self::Root(right)) => Some(left == right),
            (Self::Map(left) | Self::Dotted(left), Self::Map(right) | Self::Dotted(right)) => {
                left.iter().try_fold(left.len() == right.len(), |same, (name, own)| match right.get(name) {
                    Some(theirs) if same => Self::of(own).equals(&Self::of(theirs), fuel),
                    _ => fuel.spend(1).map(|()| false),
                })
            }
            _ if self.is_sequence_like(other) => {
                let (left, right) = (self.items(fuel)?, other.items(fuel)?);
                let same = |same: bool, (left, right): (&Self, &Self)| Some(same && left.equals(right, fuel)?);
                left.iter().zip(&right).try_fold(left.len() == right.len(), same)
            }
            _ => Some(self.order(other, fuel) == Some(Ordering::Equal)),
        }
    }

    pub fn order(&self, other: &Self, fuel: &Fuel) -> Option<Ordering> {
        if let (Self::Text(left), Self::Text(right)) = (self, other) {
            return fuel.spend(left.len().min(right.len()) / 64).map(|()| left.cmp(right));
        }
        if !self.is_sequence_like(other) {
            let exact = self.whole().zip(other.whole()).map(|(left, right)| left.cmp(&right));
            return exact.or_else(|| self.number()?.partial_cmp(&other.number()?));
        }
        let (left, right) = (self.items(fuel)?, other.items(fuel)?);
        for (left, right) in left.iter().zip(&right) {
            if !left.equals(right, fuel)? {
                return left.order(right, fuel);
            }
        }
        Some(left.len().cmp(&right.len()))
    }

    pub fn is_among(&self, items: &[Self], fuel: &Fuel) -> Option<bool> {
        items.iter().try_fold(false, |found, item| Some(found || self.equals(item, fuel)?))
    }

    pub fn is_in(&self, holder: &Self, fuel: &Fuel) -> Option<bool> {
        match (self, holder) {
            (Self::Text(part), Self::Text(text)) => fuel.spend(text.len() / 64).map(|()| text.contains(part)),
            (_, Self::Text(_)) | (Self::Array(_) | Self::List(_) | Self::Map(_) | Self::Dotted(_), Self::Map(_)) => {
                None
            }
            _ => self.is_among(&holder.items(fuel)?, fuel),
        }
    }

    /// Python keeps one of each small number. Other values are taken never to be the same object.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Flag(left), Self::Flag(right)) => left == right,
            (Self::Whole(left), Self::Whole(right)) => left == right && (-5..=256).contains(left),
            _ => false,
        }
    }
}

//! A format as types, derived from its catalog, and written as JSON Schema or as TypeScript.

mod fields;
mod json;
mod typescript;

pub(crate) use fields::properties;

use crate::catalog::Choice;
use crate::dialect::{DIALECTS, describer};

/// A file that tells editors and compilers what a format allows.
pub struct Schema {
    /// That of the format which it describes.
    pub id: &'static str,
    pub help: &'static str,
    pub filename: &'static str,
    pub write: fn() -> String,
}

pub trait Describer: Send + Sync {
    fn schemas(&self) -> &'static [Schema];

    /// What a model needs, to write or change a flow.
    fn brief(&self) -> &'static crate::generate::Brief;
}

pub fn schemas() -> impl Iterator<Item = &'static Schema> {
    DIALECTS.iter().flat_map(|dialect| describer(*dialect).schemas())
}

#[derive(Clone)]
pub(crate) enum Type {
    Any,
    Null,
    Text,
    Boolean,
    Integer,
    Number,
    OneOf(Vec<Choice>),
    List(Box<Type>),
    /// Under names of the author's choice.
    Map(Box<Type>),
    Object(Vec<Property>, Others),
    Either(Vec<Type>),
    /// An object of the type that goes with the value of this property.
    Tagged(Box<Property>, Vec<(&'static str, Type)>),
    /// The first type if it is an object with this key, and otherwise the second.
    ByKey(&'static str, Box<[Type; 2]>),
    /// One of the `Definitions`.
    Named(String),
}

/// What becomes of keys that no property describes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Others {
    Allowed,
    Refused,
}

#[derive(Clone)]
pub(crate) struct Property {
    pub name: &'static str,
    /// Other names that do as well.
    pub spellings: &'static [&'static str],
    pub help: String,
    pub default: Option<serde_json::Value>,
    pub is_required: bool,
    pub value: Type,
}

impl Property {
    pub fn optional(name: &'static str, help: &str, value: Type) -> Self {
        Self { name, spellings: &[], help: help.into(), default: None, is_required: false, value }
    }

    pub fn required(name: &'static str, help: &str, value: Type) -> Self {
        Self { is_required: true, ..Self::optional(name, help, value) }
    }
}

impl Type {
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    pub fn or(self, other: Self) -> Self {
        Self::Either(vec![self, other])
    }
}

#[derive(Default)]
pub(crate) struct Definitions(Vec<(String, Type)>);

impl Definitions {
    /// Gives a type a name, and returns that.
    pub fn name(&mut self, name: impl Into<String>, meaning: Type) -> Type {
        let name = name.into();
        self.0.push((name.clone(), meaning));
        Type::Named(name)
    }
}

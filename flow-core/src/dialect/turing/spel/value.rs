//! What an expression can come to, and how Spring converts and compares it.

use crate::check::names::quoted;
use crate::dialect::turing::java;
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'t> {
    Null,
    Bool(bool),
    Integer(i64),
    Decimal(f64),
    Text(String),
    List(Vec<Self>),
    /// The map of slots.
    Root,
    /// A class, without `java.lang.`.
    Type(&'t str),
}

/// Why a condition is left to the model. Each reads as a clause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Undecided {
    #[error("it is not an expression")]
    Unreadable,
    #[error("the slot {} is not set", quoted(.0))]
    Unset(String),
    #[error("{0}")]
    Wrong(String),
    /// Turing itself may well evaluate it.
    #[error("{} is outside the part of SpEL that Turnwise evaluates", quoted(.0))]
    Unsupported(String),
    #[error("it takes too much work")]
    TooCostly,
}

pub type Evaluated<'t> = Result<Value<'t>, Undecided>;

impl Value<'_> {
    pub fn count(number: usize) -> Self {
        Self::Integer(number as i64)
    }

    /// Its bytes, for counting work.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => 1 + text.len(),
            Self::List(items) => 1 + items.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    /// As Java prints it.
    pub fn shown(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Integer(number) => number.to_string(),
            Self::Decimal(number) => format!("{number:?}"),
            Self::Text(text) => text.clone(),
            Self::List(items) => items.iter().map(Self::shown).collect::<Vec<_>>().join(","),
            Self::Root => "#root".into(),
            Self::Type(name) => format!("T({name})"),
        }
    }

    /// For a sentence.
    pub fn described(&self) -> String {
        let kind = match self {
            Self::Text(_) => "the text ",
            Self::Integer(_) | Self::Decimal(_) => "the number ",
            Self::List(_) => "the list ",
            _ => "",
        };
        format!("{kind}{}", quoted(&self.shown()))
    }

    pub fn is_not(&self, wanted: &str) -> Undecided {
        Undecided::Wrong(format!("{} is not {wanted}", self.described()))
    }

    /// As the logical operators take it.
    pub fn truth(&self) -> Result<bool, Undecided> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) => match java::trim(text).to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Some(true),
                "false" | "off" | "no" | "0" => Some(false),
                _ => None,
            },
            _ => None,
        }
        .ok_or_else(|| self.is_not("true or false"))
    }

    /// As an argument that must be text.
    pub fn text(&self) -> Result<String, Undecided> {
        if *self == Self::Null { Err(self.is_not("text")) } else { Ok(self.shown()) }
    }

    /// As an argument that must be a place in a text or a list.
    pub fn place(&self) -> Result<usize, Undecided> {
        self.shown().parse().map_err(|_| self.is_not("a place"))
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Decimal(number) => Some(*number),
            _ => None,
        }
    }

    /// `==`, which converts one kind of number to another, and nothing else.
    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integer(_), Self::Decimal(_)) | (Self::Decimal(_), Self::Integer(_)) => {
                self.number() == other.number()
            }
            _ => self == other,
        }
    }

    /// Null comes before everything. None where one is not a number (NaN).
    pub fn order(&self, other: &Self) -> Result<Option<Ordering>, Undecided> {
        Ok(Some(match (self, other) {
            (Self::Null, _) | (_, Self::Null) => (*self != Self::Null).cmp(&(*other != Self::Null)),
            (Self::Integer(one), Self::Integer(other)) => one.cmp(other),
            (Self::Text(one), Self::Text(other)) => one.encode_utf16().cmp(other.encode_utf16()),
            (Self::Bool(one), Self::Bool(other)) => one.cmp(other),
            _ => {
                let unlike = || format!("{} cannot be compared with {}", self.described(), other.described());
                let (one, other) = self.number().zip(other.number()).ok_or_else(|| Undecided::Wrong(unlike()))?;
                return Ok(one.partial_cmp(&other));
            }
        }))
    }
}

//! The part of Spring Expression Language (SpEL) in which conditions are written.
//!
//! All of SpEL's syntax parses. What a safe engine would not evaluate becomes `Kind::Unsupported`.

mod evaluate;
mod examples;
pub mod lexer;
mod methods;
mod parser;
mod value;

pub use evaluate::{holds, read};
pub use examples::examples;
pub use parser::{Fault, parse};
pub use value::Undecided;

use std::borrow::Cow;
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Expression<'t> {
    pub kind: Kind<'t>,
    /// In the order in which they are written.
    pub operands: Vec<Self>,
    /// Its bytes in the text, with any brackets around it.
    pub range: Range<usize>,
    /// The levels of this expression, which is what a walk over it needs of the stack.
    height: usize,
}

#[derive(Debug, PartialEq)]
pub enum Kind<'t> {
    Null,
    Bool(bool),
    Integer(i64),
    Decimal(f64),
    Text(Cow<'t, str>),
    /// The map of slots: `#root`, or the unwritten owner of `['name']` and `containsKey('name')`.
    Root,
    /// A bare name, which is an error while that slot is unset.
    Slot(&'t str),
    /// `#name`. Turing defines none, so it is null.
    Variable(&'t str),
    /// `T(name)`.
    Type(&'t str),
    /// `new name(operands)`.
    New(&'t str),
    /// `{operands}`.
    List,
    /// Of its one operand.
    Property(Member<'t>),
    /// Of its first operand, with the rest as arguments.
    Method(Member<'t>),
    /// `first[second]`.
    Index,
    Not,
    Negative,
    Binary(Operator),
    /// `first ? second : third`.
    Choice,
    /// `first = second`.
    Assignment,
    /// Such as a bean, a projection or an inline map.
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'t> {
    pub name: &'t str,
    /// Written with `?.`, so that it is null where its owner is.
    pub is_null_safe: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `?:`
    OrElse,
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Matches,
    Between,
    InstanceOf,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl<'t> Expression<'t> {
    /// The slot whose value it is, however that is spelt.
    pub fn slot(&self) -> Option<&str> {
        match (&self.kind, &self.operands[..]) {
            (Kind::Slot(name), _) => Some(name),
            (Kind::Property(member), [owner]) if owner.kind == Kind::Root => Some(member.name),
            (Kind::Index | Kind::Method(Member { name: "get", .. }), [owner, key]) if owner.kind == Kind::Root => {
                key.text()
            }
            _ => None,
        }
    }

    /// Itself and everything in it, in the order in which they are written.
    fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut pending) = (Vec::new(), vec![self]);
        while let Some(part) = pending.pop() {
            parts.push(part);
            pending.extend(part.operands.iter().rev());
        }
        parts
    }

    /// The name of the property or method, if it is one.
    fn member(&self) -> Option<&'t str> {
        match self.kind {
            Kind::Property(member) | Kind::Method(member) => Some(member.name),
            _ => None,
        }
    }

    /// Each slot that it reads or looks for, once.
    pub fn slots(&self) -> Vec<&str> {
        let mut slots = Vec::new();
        for part in self.parts() {
            let name = match (part.member(), &part.operands[..]) {
                (Some("containsKey" | "getOrDefault"), [owner, key, ..]) if owner.kind == Kind::Root => key.text(),
                _ => part.slot(),
            };
            slots.extend(name.filter(|name| !slots.contains(name)));
        }
        slots
    }

    /// The text, if it is one in quotes.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// `text` as a condition would write it.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// How a condition would read that slot.
pub fn reading(slot: &str) -> String {
    let is_bare = crate::references::lexer::is_identifier(slot) && !lexer::is_keyword(slot);
    if is_bare { slot.into() } else { format!("[{}]", literal(slot)) }
}

//! Literals, and what may stand around one without changing it.

use super::module::{Binding, Parser};
use super::tokens::{Kind, number};
use super::{DEFINE_BUNDLE, DEFINE_FLOW, PACKAGE, PROTOTYPE, computed, invalid};
use crate::check::reading::{COMPUTED_MODULE, INVALID_MODULE};
use crate::limits::MAX_DEPTH;
use crate::syntax::print::spell;
use crate::syntax::{Fault, Syntax, json, span};
use crate::tree::{Name, Span, Value};

/// One entry. Those within it follow it.
pub struct Item {
    pub name: Option<Name>,
    pub holds: Holds,
    /// Its name and its literal.
    pub span: Span,
    /// Where it ends, with all that stands around the literal.
    pub end: u32,
    /// The index of the first item that is not within it.
    pub next: u32,
}

pub enum Holds {
    Literal(Value),
    Constant(usize),
}

impl<'t> Parser<'t> {
    pub fn entry(&mut self, name: Option<Name>, start: usize, depth: usize) -> Result<(), Fault> {
        let (index, mut open, mut is_bracketed) = (self.module.items.len(), Vec::new(), false);
        loop {
            let is_call = self.helper()?;
            if !is_call && !self.tokens.take("(")? {
                break;
            }
            is_bracketed |= !is_call;
            open.push(is_call);
        }
        let read = self.literal(name, start, depth).and_then(|()| self.close(open));
        match read {
            // What is no literal in parentheses may well be the parameters of a function.
            Err(fault) if is_bracketed && fault.code == INVALID_MODULE.code && self.tokens.text.contains("=>") => {
                return Err(computed(start, "there is a function here"));
            }
            other => other?,
        }
        let next = self.module.items.len() as u32;
        let item = &mut self.module.items[index];
        (item.end, item.next) = (self.tokens.passed as u32, next);
        Ok(())
    }

    /// Passes over `defineFlow(` or the like.
    fn helper(&mut self) -> Result<bool, Fault> {
        let (start, name) = (self.tokens.start, self.tokens.written);
        let is_helper = |name| [DEFINE_FLOW, DEFINE_BUNDLE].contains(&name);
        if self.tokens.kind != Kind::Word {
            return Ok(false);
        }
        match self.module.bindings.get(name) {
            Some(Binding::Helper) => self.tokens.advance().map(drop)?,
            Some(Binding::Package) => {
                self.tokens.advance()?;
                if !self.tokens.take(".")? || !is_helper(self.tokens.advance()?) {
                    return Err(computed(start, "a function is called here"));
                }
            }
            // Imports and functions may be declared further down.
            None if is_helper(name)
                && !["import", "function"].iter().any(|it| self.tokens.text[start..].contains(it)) =>
            {
                return Err(invalid(start, &format!("`{name}` is not imported from `{PACKAGE}`")));
            }
            _ => return Ok(false),
        }
        if self.tokens.written == "<" {
            self.skip_brackets()?;
        }
        if self.tokens.take("(")? { Ok(true) } else { Err(computed(start, "a function is used as a value")) }
    }

    /// `open` says of each parenthesis whether it is a call's.
    fn close(&mut self, mut open: Vec<bool>) -> Result<(), Fault> {
        loop {
            while ["as", "satisfies"].contains(&self.tokens.written) && !self.tokens.starts_line() {
                self.tokens.advance()?;
                self.skip_type()?;
            }
            let Some(is_call) = open.pop() else { return Ok(()) };
            if self.tokens.take(",")? && !(is_call && self.tokens.written == ")") {
                return Err(computed(self.tokens.start, "there are several values in these parentheses"));
            }
            self.expect(")")?;
        }
    }

    fn literal(&mut self, name: Option<Name>, start: usize, depth: usize) -> Result<(), Fault> {
        let (index, value_start, first) = (self.module.items.len(), self.tokens.start, self.tokens.written);
        let holds = match (self.tokens.kind, first) {
            (Kind::Text, _) => Holds::Literal(self.text()?),
            (Kind::Number, _) | (_, "-" | "+") => Holds::Literal(self.number()?),
            (Kind::Word, _) | (_, "{" | "[") => {
                let holds = match first {
                    "{" => Holds::Literal(Value::Map),
                    "[" => Holds::Literal(Value::List),
                    "true" | "false" => Holds::Literal(Value::Bool(first == "true")),
                    "null" | "undefined" => Holds::Literal(Value::Null),
                    _ => self.reference(first, value_start)?,
                };
                self.tokens.advance()?;
                holds
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.module.items.push(Item { name, holds, span: Span::default(), end: 0, next: 0 });
        match first {
            "{" | "[" if depth >= usize::from(MAX_DEPTH) => return Err(Fault::too_deep(value_start)),
            "{" => self.children("}", depth + 1)?,
            "[" => self.children("]", depth + 1)?,
            _ => {}
        }
        self.module.items[index].span = span(start, value_start, self.tokens.passed);
        Ok(())
    }

    fn reference(&mut self, name: &'t str, offset: usize) -> Result<Holds, Fault> {
        let unknown = || computed(offset, &format!("`{name:.60}` is not a constant from higher up in this file"));
        self.module.mention(name).map(Holds::Constant).ok_or_else(unknown)
    }

    fn children(&mut self, closer: &str, depth: usize) -> Result<(), Fault> {
        while !self.tokens.take(closer)? {
            if closer == "}" { self.property(depth) } else { self.entry(None, self.tokens.start, depth) }?;
            if !self.tokens.take(",")? && self.tokens.written != closer {
                return Err(self.unexpected(&format!("a comma or `{closer}`")));
            }
        }
        Ok(())
    }

    fn property(&mut self, depth: usize) -> Result<(), Fault> {
        let (start, kind, first) = (self.tokens.start, self.tokens.kind, self.tokens.written);
        let name = self.name()?;
        if name.as_str() == PROTOTYPE && first != "[" {
            return Err(computed(start, "`__proto__` takes fields from another value"));
        }
        match self.tokens.written {
            ":" => self.tokens.advance().and_then(|_| self.entry(Some(name), start, depth)),
            "," | "}" if kind == Kind::Word => {
                let (holds, whole) = (self.reference(first, start)?, span(start, start, self.tokens.passed));
                let next = self.module.items.len() as u32 + 1;
                self.module.items.push(Item { name: Some(name), holds, span: whole, end: whole.end, next });
                Ok(())
            }
            _ if ["get", "set", "async"].contains(&first) => Err(computed(start, "there is a function here")),
            "(" | "<" => Err(computed(start, "there is a function here")),
            _ => Err(invalid(self.tokens.start, "a colon is missing before this")),
        }
    }

    fn name(&mut self) -> Result<Name, Fault> {
        let (start, is_bracketed) = (self.tokens.start, self.tokens.take("[")?);
        let worked_out = || computed(start, "this name is worked out");
        let name: Name = match self.tokens.kind {
            Kind::Text if is_bracketed || !self.tokens.written.starts_with('`') => (&*self.tokens.value).into(),
            _ if is_bracketed => return Err(worked_out()),
            Kind::Word => self.tokens.written.into(),
            Kind::Number => spell(self.worth()?, Syntax::Json).as_str().into(),
            _ => return Err(self.unexpected("a name or `}`")),
        };
        self.tokens.advance()?;
        if is_bracketed && !self.tokens.take("]")? { Err(worked_out()) } else { Ok(name) }
    }

    /// A string, or several joined by `+`.
    fn text(&mut self) -> Result<Value, Fault> {
        let mut text = compact_str::CompactString::default();
        loop {
            text.push_str(&self.tokens.value);
            self.tokens.advance()?;
            if !self.tokens.take("+")? {
                return Ok(Value::Text(text));
            }
            if self.tokens.kind != Kind::Text {
                let fault = self.unexpected("a text");
                let is_value =
                    fault.code == COMPUTED_MODULE.code || !matches!(self.tokens.kind, Kind::Sign | Kind::End);
                return Err(if is_value {
                    computed(fault.offset, "`+` adds something other than text")
                } else {
                    fault
                });
            }
        }
    }

    fn number(&mut self) -> Result<Value, Fault> {
        let (start, sign) = (self.tokens.start, if self.tokens.written == "-" { "-" } else { "" });
        if self.tokens.kind == Kind::Sign {
            self.tokens.advance()?;
        }
        let digits = match self.tokens.written {
            digits if self.tokens.kind != Kind::Number || digits.ends_with('n') => {
                return Err(computed(start, "this is no plain number"));
            }
            digits if json::is_number(digits) => digits.into(),
            _ => spell(self.worth()?, Syntax::Json),
        };
        self.tokens.advance()?;
        Ok(Value::Number([sign, &digits].concat().into()))
    }

    fn worth(&self) -> Result<f64, Fault> {
        number(self.tokens.written).ok_or_else(|| invalid(self.tokens.start, "this is not a number"))
    }
}

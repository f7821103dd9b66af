//! The statements of a module. Only those that run no code are taken, so none can change a value.

use super::expression::Item;
use super::tokens::{Kind, Tokens};
use super::{DEFINE_BUNDLE, DEFINE_FLOW, PACKAGE, computed, invalid};
use crate::syntax::Fault;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// In the order in which Turing looks for them.
const FLOW_EXPORTS: [&str; 3] = ["default", "flow", "flows"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// Either of the package's helpers.
    Helper,
    /// The whole package.
    Package,
    OtherImport,
    Constant(usize),
}

/// A `const`, or the expression after `export default`.
pub struct Constant<'t> {
    pub name: &'t str,
    /// Where the statement before it ended.
    pub after: usize,
    pub statement: Range<usize>,
    pub items: Range<usize>,
    pub is_exported: bool,
    /// How often the rest of the module names it.
    pub mentions: usize,
}

/// How the module calls one of the helpers.
#[derive(Clone)]
pub struct Helper {
    pub call: String,
    /// Where it is named in its import, if it is.
    pub imported_at: Option<usize>,
}

#[derive(Default)]
pub struct Module<'t> {
    pub items: Vec<Item>,
    pub constants: Vec<Constant<'t>>,
    pub bindings: FxHashMap<&'t str, Binding>,
    /// Types and lists of exports may name a constant above it.
    named_early: FxHashSet<&'t str>,
    /// For each of `FLOW_EXPORTS`, the name that it has within the module, and where that is written.
    exports: [Option<(&'t str, usize)>; 3],
    pub define_flow: Option<Helper>,
    pub define_bundle: Option<Helper>,
}

impl<'t> Module<'t> {
    pub fn parse(text: &'t str) -> Result<Self, Fault> {
        let mut parser = Parser { tokens: Tokens::of_module(text)?, module: Self::default() };
        while parser.tokens.kind != Kind::End {
            parser.statement()?;
        }
        Ok(parser.module)
    }

    /// The constant that holds the flow.
    pub fn exported(&self) -> Result<usize, Fault> {
        let none = || invalid(0, "it exports no flow; write `export default` before the flow");
        let &(name, offset) = self.exports.iter().flatten().next().ok_or_else(none)?;
        match self.bindings.get(name) {
            Some(&Binding::Constant(index)) => Ok(index),
            _ => Err(computed(offset, &format!("`{name:.60}` is not a constant of this file"))),
        }
    }

    /// Counts a use of the constant of that name, if there is one.
    pub fn mention(&mut self, name: &'t str) -> Option<usize> {
        let Some(&Binding::Constant(index)) = self.bindings.get(name) else {
            self.named_early.insert(name);
            return None;
        };
        self.constants[index].mentions += 1;
        Some(index)
    }

    fn bind(&mut self, name: &'t str, offset: usize, binding: Binding) -> Result<(), Fault> {
        match self.bindings.insert(name, binding) {
            Some(_) => Err(invalid(offset, &format!("`{name:.60}` is declared twice"))),
            None if name == "undefined" => Err(computed(offset, "`undefined` is given another meaning")),
            None => Ok(()),
        }
    }

    fn export(&mut self, public: &str, own: &'t str, offset: usize) -> Result<(), Fault> {
        let place = FLOW_EXPORTS.iter().position(|name| *name == public);
        match place.and_then(|place| self.exports[place].replace((own, offset))) {
            Some(_) => Err(invalid(offset, &format!("`{public}` is exported twice"))),
            None => Ok(()),
        }
    }
}

pub struct Parser<'t> {
    pub tokens: Tokens<'t>,
    pub module: Module<'t>,
}

/// `first as second` in an import or an export, and where it starts.
type Specifier<'t> = (&'t str, &'t str, usize);

impl<'t> Parser<'t> {
    fn statement(&mut self) -> Result<(), Fault> {
        let (after, start) = (self.tokens.passed, self.tokens.start);
        let is_exported = self.tokens.take("export")?;
        let runs = || computed(start, "this statement is more than a plain `const`");
        let (first, next) = (self.tokens.written, self.peek());
        match first {
            ";" | "\"use strict\"" | "'use strict'" if !is_exported => return self.tokens.advance().map(drop),
            "import" if !is_exported && !["(", "."].contains(&next) => self.import()?,
            "const" if !["{", "[", "enum"].contains(&next) => return self.constant(after, start, is_exported),
            "default" if is_exported => return self.constant(after, start, is_exported),
            "{" if is_exported => {
                for (own, public, offset) in self.specifiers()? {
                    self.module.mention(own);
                    self.module.export(public, own, offset)?;
                }
                if self.tokens.written == "from" {
                    return Err(runs());
                }
            }
            "type" if is_exported && next == "{" => {
                self.tokens.advance()?;
                self.skip_brackets()?;
                if self.tokens.take("from")? {
                    self.tokens.advance()?;
                }
            }
            "type" | "interface" => {
                self.tokens.advance()?;
                if self.tokens.kind != Kind::Word || self.tokens.starts_line() {
                    return Err(runs());
                }
                return self.type_declaration(first);
            }
            ")" | "]" | "}" | "," => {
                return Err(invalid(self.tokens.start, &format!("`{first}` does not belong here")));
            }
            _ => return Err(runs()),
        }
        self.end_statement()
    }

    /// The token after this one. A fault in it is told when it is reached.
    fn peek(&self) -> &'t str {
        Tokens::at(self.tokens.text, self.tokens.end()).map_or("", |next| next.written)
    }

    /// Whatever could carry a statement on over a line break starts no statement that is taken.
    fn end_statement(&mut self) -> Result<(), Fault> {
        let ends = self.tokens.kind == Kind::End || self.tokens.starts_line();
        match self.tokens.take(";")? || ends {
            true => Ok(()),
            false if self.tokens.written == "," => Err(computed(self.tokens.start, "a statement has several parts")),
            false => Err(self.unexpected("`;`")),
        }
    }

    fn type_declaration(&mut self, keyword: &str) -> Result<(), Fault> {
        self.word()?;
        if self.tokens.written == "<" {
            self.skip_brackets()?;
        }
        if keyword == "type" {
            self.expect("=")?;
            self.skip_type()?;
            return self.end_statement();
        }
        while self.tokens.take("extends")? || self.tokens.take(",")? {
            self.skip_type()?;
        }
        if self.tokens.written == "{" { self.skip_brackets() } else { Err(self.unexpected("`{`")) }
    }

    fn constant(&mut self, after: usize, start: usize, is_exported: bool) -> Result<(), Fault> {
        let mut name = self.tokens.advance()?;
        if name == "const" {
            name = self.word()?;
            if self.tokens.take(":")? {
                self.skip_type()?;
            }
            self.expect("=")?;
        }
        let first = self.module.items.len();
        self.entry(None, self.tokens.start, 0)?;
        self.end_statement()?;
        let module = &mut self.module;
        if is_exported {
            module.export(name, name, start)?;
        }
        module.bind(name, start, Binding::Constant(module.constants.len()))?;
        let (statement, items) = (start..self.tokens.passed, first..module.items.len());
        let mentions = usize::from(module.named_early.contains(name));
        module.constants.push(Constant { name, after, statement, items, is_exported, mentions });
        Ok(())
    }

    fn import(&mut self) -> Result<(), Fault> {
        self.tokens.advance()?;
        let is_type = !["from", ","].contains(&self.peek()) && self.tokens.take("type")?;
        let mut names = Vec::new();
        while self.tokens.kind != Kind::Text {
            let start = self.tokens.start;
            match self.tokens.written {
                "{" => names.extend(self.specifiers()?),
                "*" => {
                    self.tokens.advance()?;
                    self.expect("as")?;
                    names.push(("*", self.word()?, start));
                }
                _ => names.push(("default", self.word()?, start)),
            }
            if !self.tokens.take(",")? {
                self.expect("from")?;
                break;
            }
        }
        if self.tokens.kind != Kind::Text {
            return Err(self.unexpected("the name of a module"));
        }
        let is_package = self.tokens.value == PACKAGE;
        self.tokens.advance()?;
        if self.tokens.take("with")? {
            self.skip_brackets()?;
        }
        for (theirs, own, offset) in names.into_iter().filter(|_| !is_type) {
            let module = &mut self.module;
            let mut binding = Binding::OtherImport;
            for (name, helper) in [(DEFINE_FLOW, &mut module.define_flow), (DEFINE_BUNDLE, &mut module.define_bundle)] {
                if is_package && theirs == name {
                    (binding, *helper) =
                        (Binding::Helper, Some(Helper { call: own.into(), imported_at: Some(offset) }));
                } else if is_package && theirs == "*" {
                    binding = Binding::Package;
                    helper.get_or_insert(Helper { call: format!("{own}.{name}"), imported_at: None });
                }
            }
            module.bind(own, offset, binding)?;
        }
        Ok(())
    }

    /// Those that are not of types.
    fn specifiers(&mut self) -> Result<Vec<Specifier<'t>>, Fault> {
        let mut found = Vec::new();
        self.expect("{")?;
        while !self.tokens.take("}")? {
            let start = self.tokens.start;
            let is_type = !["as", ",", "}"].contains(&self.peek()) && self.tokens.take("type")?;
            let first = self.word()?;
            let second = if self.tokens.take("as")? { self.word()? } else { first };
            found.extend((!is_type).then_some((first, second, start)));
            if self.tokens.written != "}" {
                self.expect(",")?;
            }
        }
        Ok(found)
    }

    pub fn word(&mut self) -> Result<&'t str, Fault> {
        if self.tokens.kind == Kind::Word { self.tokens.advance() } else { Err(self.unexpected("a name")) }
    }

    pub fn expect(&mut self, written: &str) -> Result<(), Fault> {
        if self.tokens.take(written)? { Ok(()) } else { Err(self.unexpected(&format!("`{written}`"))) }
    }

    /// The fault of a token in the place of `wanted`: code, if code could stand there, and otherwise a slip.
    pub fn unexpected(&self, wanted: &str) -> Fault {
        let &Tokens { kind, written, start, passed, .. } = &self.tokens;
        let is_code = match kind {
            Kind::End => return invalid(passed, &format!("it ends where {wanted} belongs")),
            Kind::Word => ["in", "instanceof"].contains(&written),
            Kind::Text => written.starts_with('`'),
            Kind::Number => false,
            Kind::Sign => written.starts_with(|c| "+-*/%&|^!~?<>=.([\\".contains(c)),
        };
        match written {
            "..." => computed(start, "`...` spreads another value here"),
            _ if is_code => computed(start, &format!("`{written:.1}` works out a value here")),
            _ => invalid(start, &format!("{wanted} is missing before this")),
        }
    }
}

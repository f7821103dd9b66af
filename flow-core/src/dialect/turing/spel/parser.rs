//! From tokens to an expression, by precedence climbing.

use super::lexer::Token::{self, Number, Quoted, Sign, Word};
use super::lexer::{Placed, is_among, tokens};
use super::{Expression, Kind, Member, Operator};
use std::borrow::Cow;
use std::ops::Range;

/// Levels of brackets, or of operators applied one to another. It bounds the stack of parsing, walking and dropping.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// These bytes cannot stand where they do.
    Unexpected(Range<usize>),
    Unfinished,
    /// It may well be valid.
    TooDeep,
}

type Parsed<'t> = Result<Expression<'t>, Fault>;

const COMPARISON: u8 = 3;
/// Each operator's spellings, and how tightly it binds.
const OPERATORS: &[(&[&str], Operator, u8)] = &[
    (&["or", "||"], Operator::Or, 1),
    (&["and", "&&"], Operator::And, 2),
    (&["==", "eq"], Operator::Equal, COMPARISON),
    (&["!=", "ne"], Operator::Unequal, COMPARISON),
    (&["<", "lt"], Operator::Less, COMPARISON),
    (&["<=", "le"], Operator::AtMost, COMPARISON),
    (&[">", "gt"], Operator::Greater, COMPARISON),
    (&[">=", "ge"], Operator::AtLeast, COMPARISON),
    (&["matches"], Operator::Matches, COMPARISON),
    (&["between"], Operator::Between, COMPARISON),
    (&["instanceof"], Operator::InstanceOf, COMPARISON),
    (&["+"], Operator::Add, 4),
    (&["-"], Operator::Subtract, 4),
    (&["*"], Operator::Multiply, 5),
    (&["/", "div"], Operator::Divide, 5),
    (&["%", "mod"], Operator::Remainder, 5),
    (&["^"], Operator::Power, 6),
];

pub fn parse(text: &str) -> Parsed<'_> {
    let mut parser = Parser { text, tokens: tokens(text), next: 0, depth: 0 };
    let expression = parser.expression()?;
    if parser.peek(0).is_some() { Err(parser.unexpected()) } else { Ok(expression) }
}

struct Parser<'t> {
    text: &'t str,
    tokens: Vec<Placed<'t>>,
    next: usize,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn peek(&self, ahead: usize) -> Option<Token<'t>> {
        self.tokens.get(self.next + ahead).map(|(token, _)| *token)
    }

    /// Where the next token starts.
    fn start(&self) -> usize {
        self.tokens.get(self.next).map_or(self.text.len(), |(_, range)| range.start)
    }

    /// Where the last one ended.
    fn end(&self) -> usize {
        self.tokens[..self.next].last().map_or(0, |(_, range)| range.end)
    }

    fn unexpected(&self) -> Fault {
        self.tokens.get(self.next).map_or(Fault::Unfinished, |(_, range)| Fault::Unexpected(range.clone()))
    }

    fn is_at(&self, spellings: &[&str]) -> bool {
        matches!(self.peek(0), Some(Word(text) | Sign(text)) if is_among(spellings, text))
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        let is_there = self.is_at(spellings);
        self.next += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, sign: &str) -> Result<(), Fault> {
        if self.take(&[sign]) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn word(&mut self) -> Result<&'t str, Fault> {
        let Some(Word(word)) = self.peek(0) else { return Err(self.unexpected()) };
        self.next += 1;
        Ok(word)
    }

    /// The expression from `start` to the last token taken.
    fn made(&self, start: usize, kind: Kind<'t>, operands: Vec<Expression<'t>>) -> Parsed<'t> {
        let height = 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
        let range = start..self.end().max(start);
        if height > MAX_DEPTH { Err(Fault::TooDeep) } else { Ok(Expression { kind, operands, range, height }) }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed<'t>) -> Parsed<'t> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { Err(Fault::TooDeep) } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    fn expression(&mut self) -> Parsed<'t> {
        let start = self.start();
        let mut operands = vec![self.binary(0)?];
        let kind = if self.take(&["="]) {
            operands.push(self.binary(0)?);
            Kind::Assignment
        } else if self.take(&["?:"]) {
            operands.push(self.nested(Self::expression)?);
            Kind::Binary(Operator::OrElse)
        } else if self.take(&["?"]) {
            operands.push(self.nested(Self::expression)?);
            self.expect(":")?;
            operands.push(self.nested(Self::expression)?);
            Kind::Choice
        } else {
            return Ok(operands.remove(0));
        };
        self.made(start, kind, operands)
    }

    /// Takes the operators that bind more tightly than `loosest`.
    fn binary(&mut self, loosest: u8) -> Parsed<'t> {
        let (start, mut last) = (self.start(), u8::MAX);
        let mut left = self.unary()?;
        while let Some(&(_, operator, binding)) = OPERATORS.iter().find(|(spellings, ..)| self.is_at(spellings)) {
            if binding <= loosest {
                break;
            }
            // Comparisons do not chain.
            if (binding, last) == (COMPARISON, COMPARISON) {
                return Err(self.unexpected());
            }
            (self.next, last) = (self.next + 1, binding);
            let right = self.binary(binding)?;
            left = self.made(start, Kind::Binary(operator), vec![left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<'t> {
        let start = self.start();
        let kind = if self.take(&["!", "not"]) {
            Kind::Not
        } else if self.take(&["-"]) {
            Kind::Negative
        } else if self.take(&["+", "++", "--"]) {
            Kind::Unsupported
        } else {
            return self.path();
        };
        let operand = self.nested(Self::unary)?;
        self.made(start, kind, vec![operand])
    }

    /// A value, and whatever is looked up in it.
    fn path(&mut self) -> Parsed<'t> {
        let start = self.start();
        let mut owner = self.primary()?;
        loop {
            let is_null_safe = self.is_at(&["?."]);
            let is_dotted = self.take(&[".", "?."]);
            let (kind, more) = if self.take(&["["]) {
                (Kind::Index, self.listed("]")?)
            } else if is_dotted && self.take(&["!", "?", "^", "$"]) {
                self.expect("[")?;
                (Kind::Unsupported, self.listed("]")?)
            } else if is_dotted {
                let member = Member { name: self.word()?, is_null_safe };
                if self.take(&["("]) {
                    (Kind::Method(member), self.listed(")")?)
                } else {
                    (Kind::Property(member), vec![])
                }
            } else if self.take(&["++", "--"]) {
                (Kind::Unsupported, Vec::new())
            } else {
                return Ok(owner);
            };
            owner = self.made(start, kind, std::iter::once(owner).chain(more).collect())?;
        }
    }

    fn primary(&mut self) -> Parsed<'t> {
        let (start, unexpected) = (self.start(), self.unexpected());
        let token = self.peek(0).ok_or(Fault::Unfinished)?;
        let root = self.made(start, Kind::Root, Vec::new())?;
        if token == Sign("[") {
            return Ok(root);
        }
        self.next += 1;
        let mut operands = Vec::new();
        let kind = match token {
            Number(digits) => number(digits).ok_or(unexpected)?,
            Quoted => Kind::Text(unquoted(&self.text[start..self.end()])),
            Sign("(") => {
                let inner = self.nested(Self::expression)?;
                self.expect(")")?;
                return Ok(Expression { range: start..self.end(), ..inner });
            }
            Sign("{") => return self.inline(start),
            Sign("#") => match self.word()? {
                _ if self.take(&["("]) => self.listed(")").map(|_| Kind::Unsupported)?,
                "root" | "this" => Kind::Root,
                name => Kind::Variable(name),
            },
            Sign("@" | "&") if matches!(self.peek(0), Some(Word(_) | Quoted)) => {
                self.next += 1;
                Kind::Unsupported
            }
            Sign("?" | "^" | "$") if self.take(&["["]) => self.listed("]").map(|_| Kind::Unsupported)?,
            Sign(_) => return Err(unexpected),
            Word("T") if self.take(&["("]) => {
                let name = self.class()?;
                while self.take(&["[", "]"]) {}
                self.expect(")").map(|()| Kind::Type(name))?
            }
            Word(word) if word.eq_ignore_ascii_case("new") && matches!(self.peek(0), Some(Word(_))) => {
                return self.construction(start);
            }
            Word(word) if word.eq_ignore_ascii_case("null") => Kind::Null,
            Word(word) if is_among(&["true", "false"], word) => Kind::Bool(word.eq_ignore_ascii_case("true")),
            Word(name) if self.take(&["("]) => {
                operands = std::iter::once(root).chain(self.listed(")")?).collect();
                Kind::Method(Member { name, is_null_safe: false })
            }
            Word(name) => Kind::Slot(name),
        };
        self.made(start, kind, operands)
    }

    /// Expressions with commas between, up to `close`.
    fn listed(&mut self, close: &str) -> Result<Vec<Expression<'t>>, Fault> {
        let mut items = Vec::new();
        while !self.take(&[close]) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.nested(Self::expression)?);
        }
        Ok(items)
    }

    /// A list or a map, after its opening brace.
    fn inline(&mut self, start: usize) -> Parsed<'t> {
        let (mut is_map, mut items) = (self.take(&[":"]), Vec::new());
        while !self.take(&["}"]) {
            is_map |= self.is_at(&[":"]);
            if !items.is_empty() && !self.take(&[",", ":"]) {
                return Err(self.unexpected());
            }
            items.push(self.nested(Self::expression)?);
        }
        if is_map { self.made(start, Kind::Unsupported, Vec::new()) } else { self.made(start, Kind::List, items) }
    }

    fn class(&mut self) -> Result<&'t str, Fault> {
        let start = self.start();
        self.word()?;
        while self.take(&[".", "$"]) {
            self.word()?;
        }
        Ok(&self.text[start..self.end()])
    }

    /// An object or an array, after `new`.
    fn construction(&mut self, start: usize) -> Parsed<'t> {
        let name = self.class()?;
        if !self.is_at(&["["]) {
            self.expect("(")?;
            let arguments = self.listed(")")?;
            return self.made(start, Kind::New(name), arguments);
        }
        while self.take(&["["]) {
            self.listed("]")?;
        }
        if self.take(&["{"]) {
            self.listed("}")?;
        }
        self.made(start, Kind::Unsupported, Vec::new())
    }
}

fn number<'t>(digits: &str) -> Option<Kind<'t>> {
    let whole = digits.strip_suffix(['L', 'l']).unwrap_or(digits);
    match whole.strip_prefix("0x").or(whole.strip_prefix("0X")) {
        Some(hex) => i64::from_str_radix(hex, 16).ok().map(Kind::Integer),
        None => whole
            .parse()
            .map(Kind::Integer)
            .ok()
            .or_else(|| digits.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(digits).parse().map(Kind::Decimal).ok()),
    }
}

fn unquoted(written: &str) -> Cow<'_, str> {
    let (quote, inside) = (&written[..1], &written[1..written.len() - 1]);
    if inside.contains(quote) { inside.replace(&quote.repeat(2), quote).into() } else { inside.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(expression: &Expression<'_>) -> String {
        let head = match &expression.kind {
            Kind::Slot(name) => (*name).to_owned(),
            Kind::Binary(operator) => format!("{operator:?}"),
            Kind::Method(member) => format!(".{}", member.name),
            other => format!("{other:?}"),
        };
        let operands: Vec<String> = expression.operands.iter().map(shown).collect();
        if operands.is_empty() { head } else { format!("({head} {})", operands.join(" ")) }
    }

    #[test]
    fn operators_bind_as_in_spring() {
        for (text, expected) in [
            ("a OR b && !c eq d", "(Or a (And b (Equal (Not c) d)))"),
            ("a - b - c * -d", "(Subtract (Subtract a b) (Multiply c (Negative d)))"),
            ("(a or b) and c", "(And (Or a b) c)"),
            ("a ? b : c ?: d", "(Choice a b (OrElse c d))"),
            ("a = 'it''s'", r#"(Assignment a Text("it's"))"#),
            ("['a'] == null", r#"(Equal (Index Root Text("a")) Null)"#),
            ("containsKey(\"a\")", r#"(.containsKey Root Text("a"))"#),
            ("T(Integer).parseInt(n) >= 1.5e-1", r#"(AtLeast (.parseInt Type("Integer") n) Decimal(0.15))"#),
            ("new Long(n) between {0x1F, 40L}", r#"(Between (New("Long") n) (List Integer(31) Integer(40)))"#),
        ] {
            assert_eq!(shown(&parse(text).unwrap()), expected);
        }
    }

    #[test]
    fn the_rest_of_the_language_parses_as_unsupported() {
        for text in ["@clock", "{a: 1, b: 2}", "{:}", "a.?[#this > 1]", "a.![b]", "new int[] {1, 2}", "#f(a)", "a++"] {
            assert_eq!(parse(text).unwrap().kind, Kind::Unsupported, "{text}");
        }
    }

    #[test]
    fn a_fault_has_its_place() {
        assert_eq!(parse("a === 'b'"), Err(Fault::Unexpected(4..5)));
        assert_eq!(parse("1 < a < 3"), Err(Fault::Unexpected(6..7)));
        assert_eq!(parse("a == 'b"), Err(Fault::Unexpected(5..6)));
        assert_eq!(parse("(a == 'b'"), Err(Fault::Unfinished));
    }

    #[test]
    fn no_text_overflows_the_stack_or_panics() {
        for piece in ["(", "!", "{", "a[", "a or ", "a.b().", "a ? b : ", "a or b and c == d + e * f ^ g("] {
            assert_eq!(parse(&piece.repeat(20_000)), Err(Fault::TooDeep), "{piece}");
        }
        let pieces: Vec<&str> = "a é 1 . e - ' \" ( ) [ ] { } # ? : = ! , T new $".split(' ').chain([" "]).collect();
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..5_000 {
            let text: String = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(parse(&text).ok().is_none_or(|parsed| text[parsed.range] == *text.trim()), "{text}");
        }
    }
}

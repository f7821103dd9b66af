//! The syntax that the runtime allows. None stands for any other.

use super::tokens::{Token, is_name_letter};
use crate::run::Json;

/// Brackets, `not` and `-` inside one another.
const MOST_NESTED: usize = 40;

const KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
global if import in is lambda nonlocal not or pass raise return try while with yield None True False";

pub enum Node {
    Constant(Json),
    Name(String),
    List(Vec<Node>),
    Tuple(Vec<Node>),
    And(Vec<Node>),
    Or(Vec<Node>),
    Not(Box<Node>),
    Negative(Box<Node>),
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    Path(Box<Node>, Vec<Access>),
    Call(Helper, Vec<Node>),
}

pub enum Access {
    Attribute(String),
    Index(Node),
}

#[derive(Clone, Copy)]
pub enum Comparison {
    Equal(bool),
    Is(bool),
    In(bool),
    Order(fn(std::cmp::Ordering) -> bool),
}

/// Longer ones first.
const COMPARISONS: [(&[&str], Comparison); 10] = [
    (&["is", "not"], Comparison::Is(false)),
    (&["not", "in"], Comparison::In(false)),
    (&["is"], Comparison::Is(true)),
    (&["in"], Comparison::In(true)),
    (&["=="], Comparison::Equal(true)),
    (&["!="], Comparison::Equal(false)),
    (&["<"], Comparison::Order(std::cmp::Ordering::is_lt)),
    (&["<="], Comparison::Order(std::cmp::Ordering::is_le)),
    (&[">"], Comparison::Order(std::cmp::Ordering::is_gt)),
    (&[">="], Comparison::Order(std::cmp::Ordering::is_ge)),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Helper {
    Len,
    First,
    Last,
    Pluck,
    Unique,
    Min,
    Max,
    Any,
    All,
}

impl Helper {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "len" => Self::Len,
            "first" => Self::First,
            "last" => Self::Last,
            "pluck" => Self::Pluck,
            "unique" => Self::Unique,
            "min" => Self::Min,
            "max" => Self::Max,
            "any" => Self::Any,
            "all" => Self::All,
            _ => return None,
        })
    }
}

pub fn parse(tokens: &[Token<'_>]) -> Option<Node> {
    let mut parser = Parser { rest: tokens, depth: 0 };
    parser.group(None).filter(|_| !tokens.is_empty())
}

struct Parser<'p, 's> {
    rest: &'p [Token<'s>],
    depth: usize,
}

impl<'s> Parser<'_, 's> {
    /// Takes the words if they come next.
    fn takes(&mut self, words: &[&str]) -> bool {
        let is_next = |(at, word): (usize, &&str)| matches!(self.rest.get(at), Some(Token::Word(it)) if it == word);
        let found = words.iter().enumerate().all(is_next);
        self.rest = &self.rest[if found { words.len() } else { 0 }..];
        found
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= MOST_NESTED)?;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn closes(&mut self, bracket: Option<&str>) -> bool {
        bracket.map_or(self.rest.is_empty(), |bracket| self.takes(&[bracket]))
    }

    /// Up to the bracket, or else the end, and whether there was a comma.
    fn items(&mut self, bracket: Option<&str>) -> Option<(Vec<Node>, bool)> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.closes(bracket) {
            items.push(self.nested(Self::either)?);
            if !self.takes(&[","]) {
                return self.closes(bracket).then_some((items, has_comma));
            }
            has_comma = true;
        }
        Some((items, has_comma))
    }

    fn group(&mut self, bracket: Option<&str>) -> Option<Node> {
        match self.items(bracket)? {
            (mut items, false) if items.len() == 1 => items.pop(),
            (items, _) => Some(Node::Tuple(items)),
        }
    }

    fn series(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> Option<Node>,
        whole: fn(Vec<Node>) -> Node,
    ) -> Option<Node> {
        let mut parts = vec![part(self)?];
        while self.takes(&[word]) {
            parts.push(part(self)?);
        }
        if parts.len() == 1 { parts.pop() } else { Some(whole(parts)) }
    }

    fn either(&mut self) -> Option<Node> {
        self.series("or", |parser| parser.series("and", Self::test, Node::And), Node::Or)
    }

    fn test(&mut self) -> Option<Node> {
        if self.takes(&["not"]) {
            return Some(Node::Not(self.nested(Self::test)?.into()));
        }
        let (first, mut others) = (self.signed()?, Vec::new());
        while let Some((_, comparison)) = COMPARISONS.into_iter().find(|(words, _)| self.takes(words)) {
            others.push((comparison, self.signed()?));
        }
        Some(if others.is_empty() { first } else { Node::Compare(first.into(), others) })
    }

    fn signed(&mut self) -> Option<Node> {
        if self.takes(&["-"]) {
            return Some(Node::Negative(self.nested(Self::signed)?.into()));
        }
        let (root, mut path) = (self.atom()?, Vec::new());
        loop {
            if self.takes(&["."]) {
                path.push(Access::Attribute(self.name()?.into()));
            } else if self.takes(&["["]) {
                (!self.takes(&["]"])).then_some(())?;
                path.push(Access::Index(self.group(Some("]"))?));
            } else {
                return Some(if path.is_empty() { root } else { Node::Path(root.into(), path) });
            }
        }
    }

    fn name(&mut self) -> Option<&'s str> {
        let [Token::Word(name), rest @ ..] = self.rest else { return None };
        self.rest = rest;
        let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == *name);
        (name.starts_with(is_name_letter) && !name.starts_with('_') && !is_keyword).then_some(*name)
    }

    fn atom(&mut self) -> Option<Node> {
        let before = self.rest;
        let (first, rest) = before.split_first()?;
        self.rest = rest;
        Some(match first {
            Token::Number(number) => Node::Constant(number.clone()),
            Token::Text(text) => {
                let mut text = text.clone();
                while let [Token::Text(more), rest @ ..] = self.rest {
                    text += more;
                    self.rest = rest;
                }
                Node::Constant(text.into())
            }
            Token::Word("None") => Node::Constant(Json::Null),
            Token::Word(word @ ("True" | "False")) => Node::Constant((*word == "True").into()),
            Token::Word("(") => self.group(Some(")"))?,
            Token::Word("[") => Node::List(self.items(Some("]"))?.0),
            Token::Word(_) => {
                self.rest = before;
                match (self.name()?, self.takes(&["("])) {
                    (name, true) => Node::Call(Helper::named(name)?, self.items(Some(")"))?.0),
                    (name, false) => Node::Name(name.into()),
                }
            }
        })
    }
}

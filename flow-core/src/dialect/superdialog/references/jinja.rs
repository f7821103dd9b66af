//! The variables that a Jinja template reads from its context.

use super::tags::{Tag, tags};
use crate::references::lexer::Lexeme::{self, Quoted, Sign, Word};
use crate::references::lexer::{Escape, Lexed, lex};
use crate::references::{Evidence, Token};
use rustc_hash::FxHashSet;
use std::ops::Range;

const KEYWORDS: &[&str] =
    &["and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False", "None", "recursive"];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

/// An expression without braces.
pub fn guard(text: &str, found: &mut Vec<Token>) {
    Scan::new(found).expression(&lex(text, 0, Escape::Backslash).collect::<Vec<_>>());
}

/// Returns the stretches of text that lie outside its tags.
pub fn template(text: &str, found: &mut Vec<Token>) -> Vec<Range<usize>> {
    let mut scan = Scan::new(found);
    let (mut prose, mut prose_start) = (Vec::new(), 0);
    for (place, tag) in tags(text) {
        match tag {
            Tag::Output(lexemes) => scan.expression(&lexemes),
            Tag::Statement(keyword, rest) => scan.statement(keyword, &rest),
            Tag::Inert => {}
        }
        prose.push(prose_start..place.start);
        prose_start = place.end;
    }
    prose.push(prose_start..text.len());
    prose
}

struct Scan<'t, 'f> {
    found: &'f mut Vec<Token>,
    /// The template's own names, each with the number of blocks that were open when it was bound.
    locals: Vec<(&'t str, usize)>,
    blocks: usize,
    branches: usize,
    read: FxHashSet<&'t str>,
}

impl<'t, 'f> Scan<'t, 'f> {
    fn new(found: &'f mut Vec<Token>) -> Self {
        Self { found, locals: Vec::new(), blocks: 0, branches: 0, read: FxHashSet::default() }
    }

    fn statement(&mut self, keyword: &str, rest: &[Lexed<'t>]) {
        let split =
            |at: Lexeme<'_>| rest.split_at(rest.iter().position(|(lexeme, _)| *lexeme == at).unwrap_or(rest.len()));
        match keyword {
            "set" => {
                let (targets, value) = split(Sign('='));
                self.expression(value);
                // A variable that only some branch replaces is still the caller's in the others.
                let is_patched = |(lexeme, _): &Lexed<'_>| matches!(lexeme, Word(name) if self.read.contains(name));
                if self.branches > 0 && targets.iter().any(is_patched) {
                    self.expression(targets);
                } else {
                    self.bind(targets.iter().take_while(|(lexeme, _)| !matches!(lexeme, Sign('.' | '|'))));
                }
            }
            "for" => {
                let (targets, rest) = split(Word("in"));
                let (items, filter) =
                    rest.split_at(rest.iter().position(|(lexeme, _)| *lexeme == Word("if")).unwrap_or(rest.len()));
                self.expression(items);
                self.blocks += 1;
                self.bind(targets.iter().chain(&[(Word("loop"), 0..0)]));
                self.expression(filter);
            }
            "with" => {
                self.expression(rest);
                self.blocks += 1;
                self.bind(rest.windows(2).filter(|pair| pair[1].0 == Sign('=')).map(|pair| &pair[0]));
            }
            "macro" => {
                self.blocks += 1;
                self.bind(rest.iter());
            }
            "endfor" | "endwith" | "endmacro" => {
                self.blocks = self.blocks.saturating_sub(1);
                let open = self.blocks;
                self.locals.retain(|(_, blocks)| *blocks <= open);
            }
            "if" | "elif" => {
                self.branches += usize::from(keyword == "if");
                self.expression(rest);
            }
            "endif" => self.branches = self.branches.saturating_sub(1),
            _ => {}
        }
    }

    fn bind<'l>(&mut self, targets: impl Iterator<Item = &'l Lexed<'t>>)
    where
        't: 'l,
    {
        for (lexeme, _) in targets {
            if let Word(name) = *lexeme {
                self.locals.push((name, self.blocks));
            }
        }
    }

    fn expression(&mut self, lexemes: &[Lexed<'t>]) {
        let kinds: Vec<Lexeme<'t>> = lexemes.iter().map(|(lexeme, _)| *lexeme).collect();
        for (index, (lexeme, range)) in lexemes.iter().enumerate() {
            let is_read = match (&kinds[..index], *lexeme, &kinds[index + 1..]) {
                // The routing prompt has the variables inside these two.
                (_, Word("env" | "userdata"), [Sign('.' | '['), ..]) => false,
                ([owner @ .., Word("env" | "userdata"), Sign('[')], Quoted, _) => owner.last() != Some(&Sign('.')),
                (_, Word(_), [Sign('('), ..]) => false,
                ([owner @ .., Word("env" | "userdata"), Sign('.')], Word(_), _) => owner.last() != Some(&Sign('.')),
                ([.., Sign('.' | '|') | Word("is")] | [.., Word("is"), Word("not")], ..) => false,
                (_, _, [Sign('='), next, ..]) if *next != Sign('=') => false,
                (_, Word(name), _) => !is_keyword(name) && self.locals.iter().all(|(local, _)| *local != name),
                _ => false,
            };
            if is_read {
                self.found.push(Token::reading(range.clone(), Evidence::Syntax));
                if let Word(name) = *lexeme {
                    self.read.insert(name);
                }
            }
        }
    }
}

//! Rewriting the names that a template reads from outside, and no others.

use super::names::{Harm, Names, Use};
use crate::dialect::superdialog::references::jinja::is_keyword;
use crate::dialect::superdialog::references::tags::{Tag, tags};
use crate::references::lexer::Lexeme::{self, Quoted, Sign, Word};
use crate::references::lexer::{Lexed, is_word_letter};
use crate::text::spliced;
use crate::tree::Key;
use std::ops::Range;

/// A template's own variable of such a name would hide all that the playbook keeps there.
const ROOTS: &[&str] = &["slots", "results", "env"];
/// These are variables only where the flow sets them.
const BUILT_INS: &[&str] = &["loop", "range", "null", "defined", "undefined", "set"];

pub fn rewrite(text: &str, names: &mut Names<'_>, at: Key, used: Use<'_>) -> String {
    if !text.contains('{') {
        return text.into();
    }
    let (changes, locals, blocks, inherited) = Default::default();
    let mut scan = Scan { text, names, at, used, changes, locals, blocks, inherited, tag_start: 0 };
    scan.template();
    scan.finish()
}

struct Local<'x> {
    name: &'x str,
    /// False if only some branch of an `if` has set it.
    is_sure: bool,
}

/// An open block, with the number of locals before it.
enum Block<'x> {
    Scope(usize),
    If { start: usize, branches: Vec<Vec<Local<'x>>>, has_else: bool },
}

struct Scan<'x, 'n, 't> {
    text: &'x str,
    names: &'n mut Names<'t>,
    at: Key,
    used: Use<'x>,
    changes: Vec<(Range<usize>, String)>,
    locals: Vec<Local<'x>>,
    blocks: Vec<Block<'x>>,
    /// Locals that keep their value from outside unless a branch replaces it.
    inherited: Vec<&'x str>,
    tag_start: usize,
}

fn split<'l, 'x>(lexemes: &'l [Lexed<'x>], at: Lexeme<'x>) -> (&'l [Lexed<'x>], &'l [Lexed<'x>]) {
    lexemes.split_at(lexemes.iter().position(|(lexeme, _)| *lexeme == at).unwrap_or(lexemes.len()))
}

fn local_name(name: &str) -> String {
    if ROOTS.contains(&name) { format!("{name}_") } else { name.into() }
}

impl<'x> Scan<'x, '_, '_> {
    fn template(&mut self) {
        for (place, tag) in tags(self.text) {
            self.tag_start = place.start;
            match tag {
                Tag::Output(lexemes) => self.output(&lexemes, place),
                Tag::Statement(keyword, rest) => self.statement(keyword, &rest),
                Tag::Inert => {}
            }
        }
    }

    fn finish(mut self) -> String {
        let mut out = String::new();
        for name in std::mem::take(&mut self.inherited) {
            let value = self.names.expression(name, self.at, self.used);
            out.extend(["{% set ", &local_name(name), " = ", &value, " %}"]);
        }
        self.changes.sort_by_key(|(range, _)| range.start);
        out + &spliced(self.text, self.changes)
    }

    fn output(&mut self, inside: &[Lexed<'x>], whole: Range<usize>) {
        if let Use::Unrendered = self.used {
            let constant = match inside {
                [(Word(name), _)] | [(Word("env"), _), (Sign('.'), _), (Word(name), _)] => self.names.constant(name),
                _ => None,
            };
            if let Some(value) = constant {
                return self.changes.push((whole, value.into()));
            }
            self.left_unfilled();
        }
        self.expression(inside, true);
    }

    fn left_unfilled(&mut self) {
        self.names.doubt(
            self.at,
            "A playbook does not fill this text in, so its tags stay as they are written.",
            Harm::Sure,
        );
    }

    fn statement(&mut self, keyword: &str, rest: &[Lexed<'x>]) {
        if let Use::Unrendered = self.used {
            self.left_unfilled();
        }
        match keyword {
            "set" => {
                let ((targets, value), (names, filters)) = (split(rest, Sign('=')), split(rest, Sign('|')));
                if names.len() < targets.len() || value.is_empty() {
                    self.expression(filters, false);
                    self.bind(names);
                    return self.open();
                }
                self.expression(value, false);
                match split(targets, Sign('.')) {
                    (_, []) => self.bind(targets),
                    (namespace, _) => self.expression(namespace, false),
                }
            }
            "for" => {
                let (targets, rest) = split(rest, Word("in"));
                let (items, filter) = split(rest, Word("if"));
                self.expression(items, false);
                self.open();
                self.bind(targets);
                self.locals.push(Local { name: "loop", is_sure: true });
                self.expression(filter, false);
            }
            "with" => {
                self.expression(rest, false);
                self.open();
                self.bind_listed(rest, 0);
            }
            "macro" | "call" => {
                let is_macro = keyword == "macro" && !rest.is_empty();
                let (name, rest) = rest.split_at(usize::from(is_macro));
                let takes_some = is_macro || matches!(rest, [(Sign('('), _), ..]);
                self.bind(name);
                self.open();
                self.locals.extend(["varargs", "kwargs", "caller"].map(|name| Local { name, is_sure: true }));
                self.bind_listed(if takes_some { rest } else { &[] }, 1);
                self.expression(rest, false);
            }
            "filter" => {
                self.expression(rest.get(1..).unwrap_or_default(), false);
                self.open();
            }
            "endfor" | "endwith" | "endmacro" | "endcall" | "endfilter" | "endset" => {
                if let Some(Block::Scope(start)) = self.blocks.pop() {
                    self.locals.truncate(start);
                }
            }
            "if" => {
                self.expression(rest, false);
                self.blocks.push(Block::If { start: self.locals.len(), branches: Vec::new(), has_else: false });
            }
            "elif" | "else" | "endif" => {
                self.end_branch(keyword);
                self.expression(rest, false);
            }
            "print" => self.expression(rest, false),
            _ => {}
        }
    }

    fn open(&mut self) {
        self.blocks.push(Block::Scope(self.locals.len()));
    }

    fn end_branch(&mut self, keyword: &str) {
        match self.blocks.last_mut() {
            Some(Block::If { start, branches, has_else }) => {
                branches.push(self.locals.split_off((*start).min(self.locals.len())));
                *has_else |= keyword == "else";
            }
            // The `else` of a loop.
            Some(Block::Scope(start)) => return self.locals.truncate(*start),
            None => return,
        }
        if let Some(Block::If { branches, has_else, .. }) = self.blocks.pop_if(|_| keyword == "endif") {
            let is_in = |branch: &[Local<'_>], name| branch.iter().any(|it| it.name == name && it.is_sure);
            for &Local { name, .. } in branches.iter().flatten() {
                self.locals.push(Local { name, is_sure: has_else && branches.iter().all(|it| is_in(it, name)) });
            }
        }
    }

    fn bind(&mut self, targets: &[Lexed<'x>]) {
        for (lexeme, range) in targets {
            if let Word(name) = *lexeme {
                self.locals.push(Local { name, is_sure: true });
                self.rename(name, range);
            }
        }
    }

    /// Binds the first name of each item of a list that lies within so many brackets.
    fn bind_listed(&mut self, lexemes: &[Lexed<'x>], wanted: usize) {
        let (mut depth, mut is_first) = (0usize, true);
        for lexed in lexemes {
            match lexed.0 {
                Sign('(' | '[' | '{') => depth += 1,
                Sign(')' | ']' | '}') if depth <= wanted => return,
                Sign(')' | ']' | '}') => depth -= 1,
                _ if is_first && depth == wanted => self.bind(std::slice::from_ref(lexed)),
                _ => {}
            }
            is_first = matches!(lexed.0, Sign('(' | ','));
        }
    }

    fn rename(&mut self, name: &str, range: &Range<usize>) {
        if ROOTS.contains(&name) {
            self.changes.push((range.clone(), local_name(name)));
        }
    }

    fn expression(&mut self, lexemes: &[Lexed<'x>], is_whole_tag: bool) {
        for (index, (lexeme, range)) in lexemes.iter().enumerate() {
            let (Word(name), after) = (*lexeme, &lexemes[index + 1..]) else { continue };
            let is_variable = match (&lexemes[..index], after) {
                ([.., (Sign('.' | '|') | Word("is"), _)] | [.., (Word("is"), _), (Word("not"), _)], _) => false,
                (_, [(Sign('='), _), (next, _), ..]) => *next == Sign('='),
                _ => !is_keyword(name),
            };
            if !is_variable {
                continue;
            }
            if let Some(is_sure) = self.locals.iter().filter(|it| it.name == name).map(|it| it.is_sure).max() {
                if !is_sure && !self.inherited.contains(&name) {
                    self.inherited.push(name);
                }
                self.rename(name, range);
            } else if !matches!(after, [(Sign('('), _), ..])
                && (!BUILT_INS.contains(&name) || self.names.is_known(name))
            {
                self.read(name, range.clone(), after, is_whole_tag && index == 0);
            }
        }
    }

    /// The key that the lexemes start by looking up, its place, the end of the look-up, and what follows.
    fn key<'l>(&self, lexemes: &'l [Lexed<'x>]) -> Option<(&'x str, Range<usize>, usize, &'l [Lexed<'x>])> {
        match lexemes {
            [(Sign('.'), _), (Word(key), place), rest @ ..] => Some((key, place.clone(), place.end, rest)),
            [(Sign('['), _), (Quoted, place), (Sign(']'), close), rest @ ..] => {
                Some((&self.text[place.clone()], place.clone(), close.end, rest))
            }
            _ => None,
        }
    }

    fn read(&mut self, mut name: &'x str, mut range: Range<usize>, mut after: &[Lexed<'x>], is_first: bool) {
        // The graph's routing prompt has the variables inside these two.
        if matches!(name, "env" | "userdata") && !self.names.is_known(name) {
            match self.key(after).filter(|(.., rest)| !matches!(rest, [(Sign('('), _), ..])) {
                Some((key, _, end, rest)) if name == "userdata" || self.names.is_setting(key) => {
                    (name, range.end, after) = (key, end, rest);
                }
                _ if name == "env" => return,
                _ => {}
            }
        }
        if let Use::Request(label) = self.used
            && self.names.is_setting(name)
        {
            self.names.sent_as(name, label);
            self.names.sent_as(name, label_before(&self.text[..self.tag_start]));
        }
        let expression = self.names.expression(name, self.at, self.used);
        match self.key(after).filter(|_| expression.starts_with("results")) {
            Some(("success", place, ..)) => self.changes.push((place, "ok".into())),
            Some(("headers", ..)) => {
                self.names.doubt(self.at, "A playbook does not keep an answer's headers.", Harm::Sure)
            }
            _ => {}
        }
        let is_bare = !expression.contains('|') || is_first && matches!(after, [] | [(Sign('|'), _), ..]);
        self.changes.push((range, if is_bare { expression } else { format!("({expression})") }));
    }
}

/// The name that stands last in `text`, as `key` does in `?key=` and in `"key": "`.
fn label_before(text: &str) -> &str {
    let text = text.trim_end_matches(['"', '\'', ' ']).strip_suffix(['=', ':']).unwrap_or("");
    let text = text.trim_end_matches(['"', '\'', ' ']);
    &text[text.trim_end_matches(is_word_letter).len()..]
}

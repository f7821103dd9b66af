//! The slots that a condition reads, as Spring Expression Language has it.

use crate::references::Evidence;
use crate::references::lexer::Lexeme::{self, Number, Quoted, Sign, Word};
use crate::references::lexer::{Escape, Lexed, lex};
use std::ops::Range;

const LOGIC: &[&str] = &["and", "or", "not"];
const OPERATORS: &[&str] =
    &["eq", "ne", "lt", "le", "gt", "ge", "div", "mod", "matches", "between", "instanceof", "new"];
const LITERALS: &[&str] = &["true", "false", "null"];

fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_keyword(word: &str) -> bool {
    [LOGIC, OPERATORS, LITERALS].iter().any(|words| is_among(words, word))
}

/// Whether operands and operators take turns. Otherwise the condition is in plain words, for the model.
fn is_expression(lexemes: &[Lexed<'_>]) -> bool {
    let mut after_operand = false;
    for (lexeme, _) in lexemes {
        after_operand = match *lexeme {
            Word(word) if is_among(LOGIC, word) || is_among(OPERATORS, word) => false,
            Word(_) | Number | Quoted if after_operand => return false,
            Word(_) | Number | Quoted | Sign(')' | ']' | '}') => true,
            Sign(sign) if "([{.,?:!=<>&|+-*/%^#$@".contains(sign) => false,
            Sign(_) => return false,
        };
    }
    after_operand
}

/// None if the text is no expression.
pub fn slots(text: &str) -> Option<Vec<(Range<usize>, Evidence)>> {
    let lexemes: Vec<Lexed<'_>> = lex(text, 0, Escape::Doubling).collect();
    is_expression(&lexemes).then_some(())?;
    // "happy or curious" parses too, but means slots only if there are such.
    let has_signs = lexemes.iter().any(|(lexeme, _)| match lexeme {
        Word(word) => is_among(OPERATORS, word),
        other => !matches!(other, Sign('-' | ',' | '/')),
    });
    let kinds: Vec<_> = lexemes.iter().map(|(lexeme, _)| *lexeme).collect();
    let is_slot = |index: &usize| {
        let (before, next) = (&kinds[..*index], kinds.get(index + 1));
        match (before, kinds[*index]) {
            (_, Word(word)) if is_keyword(word) || next == Some(&Sign('(')) => false,
            ([.., Word("T"), Sign('(')] | [.., Word("new")] | [.., Sign('#' | '@')], Word(_)) => false,
            (_, Word(_)) => is_on_root(before),
            ([owner @ .., Word("containsKey" | "get" | "getOrDefault"), Sign('(')], Quoted) => is_on_root(owner),
            ([.., Sign('#'), Word("root" | "this"), Sign('[')], Quoted) => true,
            ([.., Word(word), Sign('[')], Quoted) => is_keyword(word),
            ([.., Sign(')' | ']' | '}') | Quoted, Sign('[')], Quoted) => false,
            ([.., Sign('[')], Quoted) => next == Some(&Sign(']')),
            _ => false,
        }
    };
    let evidence = if has_signs { Evidence::Syntax } else { Evidence::Setting };
    Some((0..kinds.len()).filter(is_slot).map(|index| (lexemes[index].1.clone(), evidence)).collect())
}

/// Whether what follows `before` is looked up among the slots, and not in another value.
fn is_on_root(before: &[Lexeme<'_>]) -> bool {
    matches!(before, [.., Sign('#'), Word("root" | "this"), Sign('.')]) || before.last() != Some(&Sign('.'))
}

//! The slots that a condition reads. It works on tokens, so that a condition with a slip in it still names them.

use crate::dialect::turing::spel::lexer::Token::{self, Number, Quoted, Sign, Word};
use crate::dialect::turing::spel::lexer::{Placed, is_keyword, is_operator, is_technical, run_ons, tokens};
use crate::references::Evidence;
use std::ops::Range;

/// Whether operands and operators take turns. Otherwise the condition is in plain words, for the model.
fn is_expression(tokens: &[Placed<'_>]) -> bool {
    let is_known = |(token, _): &Placed<'_>| match token {
        Sign(sign) => sign.chars().all(|sign| "()[]{}.,?:!=<>&|+-*/%^#$@".contains(sign)),
        _ => true,
    };
    let is_finished = tokens.last().is_some_and(|(last, _)| match last {
        Word(word) => !is_operator(word),
        other => matches!(other, Number(_) | Quoted | Sign(")" | "]" | "}")),
    });
    is_finished && tokens.iter().all(is_known) && run_ons(tokens) == 0
}

/// None if the text is no expression.
pub fn slots(text: &str) -> Option<Vec<(Range<usize>, Evidence)>> {
    let placed = tokens(text);
    is_expression(&placed).then_some(())?;
    let tokens: Vec<Token<'_>> = placed.iter().map(|(token, _)| *token).collect();
    // "happy or curious" parses too, but means slots only if there are such.
    let has_signs = tokens.iter().any(|token| match token {
        Word(word) => is_technical(word),
        other => !matches!(other, Sign("-" | "," | "/")),
    });
    let is_slot = |index: &usize| {
        let (before, next) = (&tokens[..*index], tokens.get(index + 1));
        match (before, tokens[*index]) {
            (_, Word(word)) if is_keyword(word) || next == Some(&Sign("(")) => false,
            ([.., Word("T"), Sign("(")] | [.., Word("new")] | [.., Sign("#" | "@")], Word(_)) => false,
            (_, Word(_)) => is_on_root(before),
            ([owner @ .., Word("containsKey" | "get" | "getOrDefault"), Sign("(")], Quoted) => is_on_root(owner),
            ([.., Sign("#"), Word("root" | "this"), Sign("[")], Quoted) => true,
            ([.., Word(word), Sign("[")], Quoted) => is_keyword(word),
            ([.., Sign(")" | "]" | "}") | Quoted, Sign("[")], Quoted) => false,
            ([.., Sign("[")], Quoted) => next == Some(&Sign("]")),
            _ => false,
        }
    };
    let mention = |index: usize| {
        let range = placed[index].1.clone();
        match tokens[..=index] {
            [.., Quoted] => (range.start + 1..range.end - 1, Evidence::Syntax),
            // In `area == Sales`, the second word is as likely to be text that lacks its quotes.
            [.., Word(_), Sign("==" | "!=") | Word("eq" | "ne"), _] => (range, Evidence::Setting),
            _ => (range, if has_signs { Evidence::Syntax } else { Evidence::Setting }),
        }
    };
    Some((0..tokens.len()).filter(is_slot).map(mention).collect())
}

/// Whether what follows `before` is looked up among the slots, and not in another value.
fn is_on_root(before: &[Token<'_>]) -> bool {
    matches!(before, [.., Sign("#"), Word("root" | "this"), Sign(".")]) || !matches!(before, [.., Sign("." | "?.")])
}

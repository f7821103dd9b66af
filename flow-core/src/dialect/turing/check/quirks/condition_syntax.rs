//! Telling a broken expression from a condition in plain words, and mending the habits of other languages.

use super::conditions::{Flaw, PLACEHOLDER, UNREADABLE};
use crate::check::Certainty;
use crate::check::names::quoted;
use crate::dialect::turing::spel::Fault;
use crate::dialect::turing::spel::lexer::Token::{self, Number, Quoted, Sign, Word};
use crate::dialect::turing::spel::lexer::{is_keyword, run_ons, tokens};

const OUTCOME: &str = "so the model guesses the answer, and without a model it is always Yes";

pub fn of(text: &str, fault: &Fault) -> Vec<Flaw> {
    let placed = tokens(text);
    let kinds: Vec<Token<'_>> = placed.iter().map(|(token, _)| *token).collect();
    let written = |index: usize| &text[placed[index].1.clone()];
    // Each as its first token, its length in tokens, its rule and what should stand there.
    let mut habits = Vec::new();
    let (mut index, mut excused) = (0, 0);
    while index < kinds.len() {
        let (length, rule, new) = match kinds[index..] {
            [Sign(sign @ ("==" | "!=")), Sign("="), ..] => (2, &UNREADABLE, sign.to_owned()),
            [Sign("<"), Sign(">"), ..] => (2, &UNREADABLE, "!=".into()),
            [Sign("="), Sign(sign @ ("<" | ">")), ..] => (2, &UNREADABLE, format!("{sign}=")),
            [Sign("="), ..] => (1, &UNREADABLE, "==".into()),
            [Sign(sign @ ("&" | "|")), ..] => (1, &UNREADABLE, sign.repeat(2)),
            [Sign("‘" | "’" | "“" | "”"), ..] => (1, &UNREADABLE, "'".into()),
            [Sign("$"), Sign("{"), Word(name), Sign("}"), ..] => (4, &PLACEHOLDER, name.into()),
            [Word(name), Word(method @ ("contains" | "startsWith" | "endsWith")), Quoted, ..] => {
                excused += 2;
                (3, &UNREADABLE, format!("{name}.{method}({})", written(index + 2)))
            }
            [Word(name), Word("in"), Sign("(" | "[" | "{"), Quoted | Number(_), ..] if !is_keyword(name) => {
                let is_item = |token: &&Token<'_>| matches!(token, Quoted | Number(_) | Sign(","));
                let close = index + 3 + kinds[index + 3..].iter().take_while(is_item).count();
                if !matches!(kinds.get(close), Some(Sign(")" | "]" | "}"))) {
                    break;
                }
                excused += 1;
                let items = (index + 3..close).filter(|item| kinds[*item] != Sign(","));
                let tests: Vec<String> = items.map(|item| format!("{name} == {}", written(item))).collect();
                (close + 1 - index, &UNREADABLE, format!("({})", tests.join(" or ")))
            }
            _ => {
                index += 1;
                continue;
            }
        };
        habits.push((placed[index].1.start..placed[index + length - 1].1.end, rule, new));
        index += length;
    }

    let is_code = |pair: &[Token<'_>]| {
        matches!(pair, [Sign("==" | "!=" | "&&" | "||"), _] | [_, Sign("==" | "!=" | "&&" | "||")])
    };
    let has_call = kinds.windows(3).any(|run| matches!(run, [Sign("."), Word(_), Sign("(")]));
    let has_comparison = kinds.iter().any(|token| matches!(token, Sign("=" | "<" | ">" | "<=" | ">=")));
    // Sentences compare things too: "the budget is > 500".
    let is_expression = match run_ons(&placed).saturating_sub(excused) {
        0 if has_comparison || excused > 0 => true,
        0..=2 => has_call || kinds.windows(2).any(is_code) && !matches!(kinds[..], [Word(_), Word(_), Word(_), ..]),
        _ => false,
    };
    if !is_expression {
        return Vec::new();
    }
    if habits.is_empty() {
        let problem = match fault {
            Fault::Unexpected(range) if ["'", "\""].contains(&&text[range.clone()]) => "a quote is never closed".into(),
            Fault::Unexpected(range) => format!("{} is out of place", quoted(&text[range.clone()])),
            _ => "it stops before it is complete".into(),
        };
        let message = format!("Turing cannot evaluate this condition: {problem}, {OUTCOME}");
        return vec![Flaw { rule: &UNREADABLE, range: 0..text.len(), message, mended: None }];
    }
    // They are mended together or not at all, so they are one finding.
    let rule = habits[0].1;
    let flaw = |(range, _, new): (std::ops::Range<usize>, _, String)| {
        let message = format!("Turing cannot evaluate {}, {OUTCOME}", quoted(&text[range.clone()]));
        Flaw { rule, range, message, mended: Some((new, Certainty::Sure)) }
    };
    habits.into_iter().map(flaw).collect()
}

//! The tokens of a condition. Any text has them, so they also serve conditions that do not parse.

use crate::references::lexer::{Escape, Lexeme, lex};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    Word(&'t str),
    Number(&'t str),
    /// A string. Its range takes in the quotes.
    Quoted,
    /// An operator or punctuation, or any other character, such as a quote that nothing closes.
    Sign(&'t str),
}

pub type Placed<'t> = (Token<'t>, Range<usize>);

const PAIRS: &[&str] = &["==", "!=", "<=", ">=", "&&", "||", "?:", "?.", "++", "--"];
const LOGIC: &[&str] = &["and", "or", "not"];
const OPERATORS: &[&str] =
    &["eq", "ne", "lt", "le", "gt", "ge", "div", "mod", "matches", "between", "instanceof", "new"];
const LITERALS: &[&str] = &["true", "false", "null"];

pub fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether it is an operator that a sentence would not hold, as it might `and`.
pub fn is_technical(word: &str) -> bool {
    is_among(OPERATORS, word)
}

pub fn is_operator(word: &str) -> bool {
    is_among(LOGIC, word) || is_technical(word)
}

pub fn is_keyword(word: &str) -> bool {
    is_operator(word) || is_among(LITERALS, word)
}

pub fn tokens(text: &str) -> Vec<Placed<'_>> {
    let mut tokens: Vec<Placed<'_>> = Vec::new();
    for (lexeme, range) in lex(text, 0, Escape::Doubling) {
        let touching = tokens.last_mut().filter(|(_, last)| last.end == range.start);
        let joined = touching.and_then(|last| {
            let whole = &text[last.1.start..range.end];
            let token = match (last.0, lexeme) {
                (Token::Sign(_), Lexeme::Sign(_)) if PAIRS.contains(&whole) => Token::Sign(whole),
                (Token::Number(so_far), _) if continues_number(so_far, &text[range.start..]) => Token::Number(whole),
                _ => return None,
            };
            *last = (token, last.1.start..range.end);
            Some(())
        });
        if joined.is_none() {
            tokens.push(match lexeme {
                Lexeme::Word(word) => (Token::Word(word), range),
                Lexeme::Number => (Token::Number(&text[range.clone()]), range),
                Lexeme::Quoted => (Token::Quoted, range.start - 1..range.end + 1),
                Lexeme::Sign(_) => (Token::Sign(&text[range.clone()]), range),
            });
        }
    }
    tokens
}

/// Whether `rest` starts with a fraction or an exponent of the number before it.
fn continues_number(so_far: &str, rest: &str) -> bool {
    match rest.as_bytes() {
        [b'.', b'0'..=b'9', ..] => so_far.bytes().all(|byte| byte.is_ascii_digit()),
        [b'+' | b'-', b'0'..=b'9', ..] => so_far.ends_with(['e', 'E']) && !so_far.starts_with("0x"),
        [b'0'..=b'9', ..] => true,
        _ => false,
    }
}

/// How often an operand follows another with no operator between, as the words of a sentence do.
pub fn run_ons(tokens: &[Placed<'_>]) -> usize {
    let is_operand = |token: Token<'_>| match token {
        Token::Word(word) => !is_operator(word),
        Token::Number(_) | Token::Quoted => true,
        Token::Sign(_) => false,
    };
    let ends_operand = |token| is_operand(token) || matches!(token, Token::Sign(")" | "]" | "}"));
    tokens.windows(2).filter(|pair| ends_operand(pair[0].0) && is_operand(pair[1].0)).count()
}

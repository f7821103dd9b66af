//! The lexemes that the formats' expression languages have in common.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme<'t> {
    Word(&'t str),
    Number,
    /// A string. Its range leaves out the quotes.
    Quoted,
    /// Any other character, or a quote that nothing closes.
    Sign(char),
}

/// How a string holds its own quote.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    Backslash,
    Doubling,
}

pub type Lexed<'t> = (Lexeme<'t>, Range<usize>);

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub fn is_identifier(name: &str) -> bool {
    name.chars().all(is_word_letter) && name.starts_with(|first: char| !first.is_numeric())
}

/// The lexemes of `text` from the byte `position` on.
pub fn lex(text: &str, mut position: usize, escape: Escape) -> impl Iterator<Item = Lexed<'_>> {
    std::iter::from_fn(move || {
        let rest = text[position..].trim_start();
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        if let Some(length) = matches!(first, '\'' | '"').then(|| quoted_length(rest, escape)).flatten() {
            position = start + length;
            return Some((Lexeme::Quoted, start + 1..position - 1));
        }
        let word = &rest[..rest.find(|letter| !is_word_letter(letter)).unwrap_or(rest.len())];
        position = start + word.len().max(first.len_utf8());
        let lexeme = match word {
            "" => Lexeme::Sign(first),
            _ if first.is_ascii_digit() => Lexeme::Number,
            _ => Lexeme::Word(word),
        };
        Some((lexeme, start..position))
    })
}

fn quoted_length(text: &str, escape: Escape) -> Option<usize> {
    let (bytes, mut index) = (text.as_bytes(), 1);
    loop {
        let is_quote = *bytes.get(index)? == bytes[0];
        let escapes = match escape {
            Escape::Backslash => bytes[index] == b'\\',
            Escape::Doubling => is_quote && bytes.get(index + 1) == bytes.first(),
        };
        if is_quote && !escapes {
            return Some(index + 1);
        }
        index += 1 + usize::from(escapes);
    }
}

//! Finding the tags of a Jinja template, which may be half written.

use crate::references::lexer::Lexeme::{Sign, Word};
use crate::references::lexer::{Escape, Lexed, lex};
use std::ops::Range;

pub enum Tag<'t> {
    /// `{{ … }}`
    Output(Vec<Lexed<'t>>),
    /// `{% … %}`, as its keyword and what follows that.
    Statement(&'t str, Vec<Lexed<'t>>),
    /// A comment, an end of a `raw` block, or a statement within one.
    Inert,
}

/// Each tag, after its place with its braces.
pub fn tags(text: &str) -> impl Iterator<Item = (Range<usize>, Tag<'_>)> {
    let (mut position, mut is_raw, last_comment_end) = (0, false, text.rfind("#}"));
    std::iter::from_fn(move || {
        loop {
            let open = position + text[position..].find('{')?;
            position = open + 1;
            let found = match text.as_bytes().get(position) {
                Some(b'{') if !is_raw => inside(text, open + 2, "}}").map(|(lexemes, end)| (Tag::Output(lexemes), end)),
                Some(b'%') => inside(text, open + 2, "%}").map(|(lexemes, end)| (statement(lexemes, &mut is_raw), end)),
                Some(b'#') if !is_raw && last_comment_end > Some(open) => {
                    text[open + 2..].find("#}").map(|length| (Tag::Inert, open + length + 4))
                }
                _ => None,
            };
            if let Some((tag, end)) = found {
                position = end;
                return Some((open..end, tag));
            }
        }
    })
}

fn statement<'t>(mut lexemes: Vec<Lexed<'t>>, is_raw: &mut bool) -> Tag<'t> {
    let signs = lexemes.iter().take_while(|(lexeme, _)| matches!(lexeme, Sign(_))).count();
    match lexemes.get(signs).map(|(lexeme, _)| *lexeme) {
        Some(Word(keyword @ ("raw" | "endraw"))) => {
            *is_raw = keyword == "raw";
            Tag::Inert
        }
        Some(Word(keyword)) if !*is_raw => {
            lexemes.drain(..=signs);
            Tag::Statement(keyword, lexemes)
        }
        _ => Tag::Inert,
    }
}

/// What is inside a tag, and where the tag ends. None if another opens first, as while it is being typed.
fn inside<'t>(text: &'t str, start: usize, closer: &str) -> Option<(Vec<Lexed<'t>>, usize)> {
    let (mut inside, mut depth) = (Vec::new(), 0usize);
    for (lexeme, range) in lex(text, start, Escape::Backslash) {
        let rest = &text[range.start..];
        match lexeme {
            Sign(_) if depth == 0 && rest.starts_with(closer) => return Some((inside, range.start + closer.len())),
            Sign('{') if rest.starts_with("{{") || rest.starts_with("{%") => return None,
            Sign('{') => depth += 1,
            Sign('}') => depth = depth.checked_sub(1)?,
            _ => {}
        }
        inside.push((lexeme, range));
    }
    None
}

//! JSON tokens straight into a tree, with no values made on the way.

use super::string::Escapes;
use crate::check::reading;
use crate::syntax::{Fault, bom_length, span};
use crate::tree::{Name, Span, Tree, TreeBuilder, Value};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// About what one entry takes in an indented flow.
const BYTES_PER_ENTRY: usize = 32;

pub fn read(text: &str, embedded: &[&str]) -> Result<Tree, Fault> {
    read_from(text, bom_length(text), embedded)
}

pub(super) fn read_from(text: &str, base: usize, embedded: &[&str]) -> Result<Tree, Fault> {
    let out = TreeBuilder::with_capacity(text.len() / BYTES_PER_ENTRY);
    let mut reader = Reader { scanner: Scanner::new(&text[base..], &STRICT), base, embedded, out };
    let first = reader.next()?;
    reader.value(None, reader.start(), first)?;
    if reader.next_or_end()?.is_some() {
        return Err(invalid(reader.start(), "there is more text after its last bracket"));
    }
    reader.out.finish().ok_or_else(Fault::empty)
}

pub fn opens_map(text: &str) -> bool {
    text.trim_ascii_start().starts_with('{')
}

pub fn is_valid(text: &str) -> bool {
    read_from(text, 0, &[]).err().is_none_or(|fault| fault.code == Fault::TOO_DEEP)
}

/// Adds a text entry, or the map that it holds. `locator` gives the way from offsets in `text` to those in the file.
pub fn push_text<L: Fn(usize) -> usize>(
    out: &mut TreeBuilder,
    (name, text, whole): (Option<Name>, &str, Span),
    embedded: &[&str],
    locator: impl FnOnce() -> L,
) -> Result<(), Fault> {
    let too_deep = |_| Fault::too_deep(whole.value_start as usize);
    let embeds = opens_map(text) && name.as_ref().is_some_and(|name| embedded.contains(&name.as_str()));
    let inner = match embeds.then(|| read_from(text, 0, embedded)) {
        Some(Ok(inner)) => inner,
        Some(Err(fault)) if fault.code == Fault::TOO_DEEP => return Err(Fault::too_deep(whole.value_start as usize)),
        _ => return out.push(name, Value::Text(text.into()), whole).map(drop).map_err(too_deep),
    };
    let locate = locator();
    out.push(name, Value::EmbeddedMap, whole).map_err(too_deep)?;
    let mut ends = vec![whole.end];
    for (depth, at) in inner.root().walk().skip(1) {
        ends.drain(usize::from(depth)..).rev().for_each(|end| out.close(end));
        let Span { start, value_start, end } = at.span();
        let outer = span(locate(start as usize), locate(value_start as usize), locate(end as usize));
        out.push(at.full_name().cloned(), at.value().clone(), outer).map_err(too_deep)?;
        ends.extend(at.value().is_container().then_some(outer.end));
    }
    ends.into_iter().rev().for_each(|end| out.close(end));
    Ok(())
}

#[cold]
fn invalid(offset: usize, why: &str) -> Fault {
    Fault::new(offset, reading::INVALID_JSON.code, format!("this is not valid JSON: {why}"))
}

struct Reader<'t> {
    scanner: Scanner<'t>,
    /// Where in the file the scanner's text starts.
    base: usize,
    embedded: &'t [&'t str],
    out: TreeBuilder,
}

impl<'t> Reader<'t> {
    fn start(&self) -> usize {
        self.base + self.scanner.token_start()
    }

    fn end(&self) -> usize {
        self.base + self.scanner.token_end()
    }

    #[inline]
    fn next_or_end(&mut self) -> Result<Option<Token<'t>>, Fault> {
        let from = self.scanner.token_end();
        let token = self.scanner.scan().map_err(|error| self.unreadable(&error))?;
        // The scanner skips every kind of space, but JSON has only these four.
        let gap = &self.scanner.file_text().as_bytes()[from..self.scanner.token_start()];
        match gap.iter().position(|byte| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t')) {
            Some(odd) => Err(invalid(self.base + from + odd, "there is an invisible character here; delete it")),
            None if matches!(token, Some(Token::CommentLine(_) | Token::CommentBlock(_))) => Err(self.comment()),
            None => Ok(token),
        }
    }

    #[inline]
    fn next(&mut self) -> Result<Token<'t>, Fault> {
        self.next_or_end()?.ok_or_else(|| {
            let end = self.base + self.scanner.file_text().trim_end().len();
            invalid(end, "it ends before all its brackets are closed")
        })
    }

    fn comment(&self) -> Fault {
        invalid(self.start(), "JSON cannot have comments")
    }

    #[cold]
    fn unreadable(&self, error: &ParseError) -> Fault {
        let offset = error.range().start;
        let why = match (error.kind(), self.scanner.file_text().get(offset..).and_then(|rest| rest.chars().next())) {
            (_, Some('#')) | (ParseErrorKind::UnterminatedCommentBlock, _) => return self.comment(),
            (ParseErrorKind::String(_), Some('\n' | '\r')) => "a closing quote is missing on this line".into(),
            (ParseErrorKind::SingleQuotedStringsNotAllowed, _) => "text needs double quotes, not single ones".into(),
            (ParseErrorKind::UnexpectedToken, Some(found)) => {
                format!("`{}` does not belong here", found.escape_debug())
            }
            (kind, _) => kind.to_string().to_lowercase(),
        };
        invalid(self.base + offset, &why)
    }

    /// Recurses no deeper than the builder allows.
    fn value(&mut self, name: Option<Name>, start: usize, token: Token<'t>) -> Result<(), Fault> {
        let (value_start, end) = (self.start(), self.end());
        let value = match token {
            Token::String(text) => {
                let spelling = &self.scanner.file_text()[value_start - self.base + 1..end - self.base - 1];
                let locator = || {
                    let escapes = Escapes::of(spelling, &text);
                    move |offset| value_start + 1 + escapes.offset_in_spelling(offset)
                };
                return push_text(&mut self.out, (name, &text, span(start, value_start, end)), self.embedded, locator);
            }
            Token::Number(digits) => Value::Number(digits.into()),
            Token::Boolean(value) => Value::Bool(value),
            Token::Null => Value::Null,
            Token::OpenBrace => Value::Map,
            Token::OpenBracket => Value::List,
            Token::Word(_) => return Err(invalid(value_start, "text needs double quotes around it")),
            _ => return Err(invalid(value_start, "a value is missing here")),
        };
        let (is_container, is_map) = (value.is_container(), value.is_map());
        self.out.push(name, value, span(start, value_start, end)).map_err(|_| Fault::too_deep(value_start))?;
        if is_container { self.children(is_map) } else { Ok(()) }
    }

    fn children(&mut self, is_map: bool) -> Result<(), Fault> {
        let closes =
            |token: &Token<'_>| matches!((token, is_map), (Token::CloseBrace, true) | (Token::CloseBracket, false));
        let mut token = self.next()?;
        while !closes(&token) {
            let start = self.start();
            let name = if is_map {
                let Token::String(name) = token else {
                    return Err(invalid(start, "a name in double quotes belongs here"));
                };
                if !matches!(self.next()?, Token::Colon) {
                    return Err(invalid(self.start(), "a colon is missing before this"));
                }
                token = self.next()?;
                Some(Name::from(&*name))
            } else {
                None
            };
            self.value(name, start, token)?;
            token = self.next()?;
            if matches!(token, Token::Comma) {
                let comma = self.start();
                token = self.next()?;
                if closes(&token) {
                    return Err(invalid(comma, "a trailing comma stands before a closing bracket; delete it"));
                }
            } else if !closes(&token) {
                let closer = if is_map { '}' } else { ']' };
                return Err(invalid(self.start(), &format!("a comma or `{closer}` is missing before this")));
            }
        }
        self.out.close(self.end() as u32);
        Ok(())
    }
}

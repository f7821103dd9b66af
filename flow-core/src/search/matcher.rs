//! Finding a query in a text, in any script, without copying the text.

use std::ops::Range;
use unicode_width::UnicodeWidthChar;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// Taken literally.
    pub text: String,
    pub match_case: bool,
    pub whole_word: bool,
}

pub(super) struct Matcher {
    wanted: Vec<char>,
    match_case: bool,
    whole_word: bool,
}

impl Matcher {
    pub fn new(query: &Query) -> Self {
        let mut matcher = Self { wanted: Vec::new(), match_case: query.match_case, whole_word: query.whole_word };
        matcher.wanted = query.text.chars().map(|letter| matcher.compared(letter)).collect();
        matcher
    }

    fn compared(&self, letter: char) -> char {
        if self.match_case { letter } else { fold(letter) }
    }

    /// The matches, none overlapping another.
    pub fn find_in<'m>(&'m self, text: &'m str) -> impl Iterator<Item = Range<usize>> + 'm {
        let mut from = 0;
        std::iter::from_fn(move || {
            let first = *self.wanted.first()?;
            // Most bytes are ruled out without decoding. From 0xc0 up, each starts a letter beyond ASCII.
            let ascii = if first.is_ascii() { first as u8 } else { 0x7f };
            let may_start = |byte: u8| byte >= 0xc0 || byte | 0x20 == ascii | 0x20;
            let found = loop {
                let start = from + text.as_bytes()[from..].iter().position(|byte| may_start(*byte))?;
                from = start + 1;
                if let Some(found) = self.match_at(text, start) {
                    break found;
                }
            };
            from = found.end;
            Some(found)
        })
    }

    fn match_at(&self, text: &str, start: usize) -> Option<Range<usize>> {
        let mut rest = text[start..].chars();
        let is_same = self.wanted.iter().all(|wanted| rest.next().map(|letter| self.compared(letter)) == Some(*wanted));
        let end = is_same.then(|| text.len() - rest.as_str().len())?;
        // An accent or a vowel sign would be left to sit on the replacement.
        let cuts_letter = rest.next().is_some_and(is_mark);
        let cuts_word = self.whole_word && (is_inside_word(text, start) || is_inside_word(text, end));
        (!cuts_letter && !cuts_word).then_some(start..end)
    }
}

/// One letter for one, so that places in the text stay as they are.
pub(super) fn fold(letter: char) -> char {
    match letter {
        '\0'..='\x7f' => letter.to_ascii_lowercase(),
        'ς' => 'σ',
        '’' => '\'',
        _ => letter.to_lowercase().next().unwrap_or(letter),
    }
}

fn is_mark(letter: char) -> bool {
    let is_invisible = matches!(letter, '\u{ad}' | '\u{200b}'..='\u{206f}' | '\u{feff}');
    letter.width() == Some(0) && !is_invisible
}

fn is_inside_word(text: &str, at: usize) -> bool {
    // Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
    let is_unspaced = |letter| matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}');
    let joins = |letter: char| (letter.is_alphanumeric() || letter == '_' || is_mark(letter)) && !is_unspaced(letter);
    text[..at].chars().next_back().is_some_and(joins) && text[at..].chars().next().is_some_and(joins)
}

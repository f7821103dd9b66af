use compact_str::CompactString;
use unicode_width::UnicodeWidthStr;

/// The start of a text as a card shows it: on one line, with variables set apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wording(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Variable(CompactString),
}

/// More than a card has room for.
const MOST_CHARACTERS: usize = 160;

impl Wording {
    pub fn plain(text: &str) -> Self {
        Self::with_variables(text, |_| None)
    }

    /// `variable` is asked at each `{`. If a placeholder starts there, it returns the name to show and
    /// the placeholder's length in bytes.
    pub fn with_variables(text: &str, variable: impl Fn(&str) -> Option<(&str, usize)>) -> Self {
        let mut pieces = Vec::new();
        let mut run = String::with_capacity(text.len().min(MOST_CHARACTERS));
        let mut rest = text.trim();
        for _ in 0..MOST_CHARACTERS {
            let Some(next) = rest.chars().next() else { break };
            let found = Some(rest).filter(|_| next == '{').and_then(&variable);
            if let Some((name, after)) = found.and_then(|(name, length)| Some((name, rest.get(length..)?))) {
                pieces.extend((!run.is_empty()).then(|| Piece::Text(std::mem::take(&mut run))));
                pieces.push(Piece::Variable(name.chars().take(MOST_CHARACTERS).collect()));
                rest = after;
            } else if next.is_whitespace() {
                run.push(' ');
                rest = rest.trim_start();
            } else {
                run.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        pieces.extend((!run.is_empty()).then_some(Piece::Text(run)));
        Self(pieces)
    }

    /// With `{{ name }}` placeholders. A filter after the name is left out.
    pub fn with_double_braces(text: &str) -> Self {
        Self::with_variables(text, |rest| {
            let inside = rest.strip_prefix("{{")?;
            let inside = &inside[..inside.floor_char_boundary(4 * MOST_CHARACTERS)];
            let end = inside.find("}}")?;
            let name = inside[..end].split('|').next()?.trim();
            (!name.is_empty()).then_some((name, end + 4))
        })
    }

    /// Its length in narrow letters.
    pub fn width(&self) -> usize {
        let width = |piece: &Piece| match piece {
            Piece::Text(text) => text.width(),
            Piece::Variable(name) => name.width() + 3,
        };
        self.0.iter().map(width).sum()
    }
}

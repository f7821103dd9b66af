use super::{Position, bom_length};

const STRIDE: usize = 256;

/// Finds the line and column of byte offsets, in constant time however long the lines are.
pub struct Lines<'a> {
    bytes: &'a [u8],
    bom: usize,
    /// The position of every `STRIDE`th byte.
    marks: Vec<Position>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let bom = bom_length(text);
        let mut lines = Self { bytes: &text.as_bytes()[bom..], bom, marks: vec![Position { line: 1, column: 1 }] };
        for mark in 0..lines.bytes.len() / STRIDE {
            lines.marks.push(lines.walk(mark, (mark + 1) * STRIDE));
        }
        lines
    }

    /// For one offset, which needs no index of what follows it.
    pub fn position_in(text: &'a str, offset: usize) -> Position {
        Self::new(&text[..text.ceil_char_boundary(offset.saturating_add(1))]).position(offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.saturating_sub(self.bom).min(self.bytes.len());
        self.walk(offset / STRIDE, offset)
    }

    fn walk(&self, mark: usize, to: usize) -> Position {
        let Position { mut line, mut column } = self.marks[mark];
        for index in mark * STRIDE..to {
            match self.bytes[index] {
                b'\r' if self.bytes.get(index + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => (line, column) = (line + 1, 1),
                // The later bytes of one character.
                0x80..0xc0 => {}
                _ => column += 1,
            }
        }
        Position { line, column }
    }
}

pub(super) const BREAKS: [char; 2] = ['\n', '\r'];

/// Where the line that holds `offset` ends, before its break.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(BREAKS).map_or(text.len(), |length| offset + length)
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(BREAKS).map_or(bom_length(text).min(offset), |at| at + 1)
}

/// Where each line starts that begins with `opening`. A search is much quicker than a look at every line.
pub(super) fn lines_opening<'t>(text: &'t str, opening: &'t str) -> impl Iterator<Item = usize> {
    let found = text.contains(opening).then(|| text.match_indices(opening)).into_iter().flatten();
    found.map(|(at, _)| at).filter(|&at| at == bom_length(text) || text[..at].ends_with(BREAKS))
}

/// The break that ends the first line.
pub(super) fn line_break(text: &str) -> &'static str {
    match text.as_bytes()[line_end(text, 0)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

//! Changing a text while keeping its quotes, its escapes and the places where `+` wraps it.

use super::tokens::{Kind, Tokens};
use super::{has_marker, string};
use crate::syntax::json::Escapes;
use crate::text::shared_ends;
use std::ops::Range;

/// How many bytes at a joint are looked for in the new text, and how far past the piece's old length.
const CONTEXT: usize = 12;
const REACH: usize = 1024;

/// One string, or several joined by `+`.
pub struct Chain<'t> {
    file: &'t str,
    pub text: String,
    pieces: Vec<Piece>,
}

struct Piece {
    /// With its quotes.
    in_file: Range<usize>,
    in_text: Range<usize>,
    escapes: Escapes,
}

impl<'t> Chain<'t> {
    /// `whole` has been read as a text before.
    pub fn at(file: &'t str, whole: Range<usize>) -> Self {
        let (mut chain, mut from) = (Self { file, text: String::new(), pieces: Vec::new() }, whole.start);
        while let Some(token) = Tokens::at(&file[..whole.end], from).ok().filter(|token| token.kind != Kind::End) {
            let (mut escapes, start) = (Escapes::default(), chain.text.len());
            if token.kind == Kind::Text && string::read(file, token.start, &mut escapes).is_ok() {
                chain.text.push_str(&token.value);
                chain.pieces.push(Piece {
                    in_file: token.start..token.end(),
                    in_text: start..chain.text.len(),
                    escapes,
                });
            }
            from = token.end();
        }
        chain
    }

    pub fn offset_in_file(&self, offset: usize) -> usize {
        let started = self.pieces.partition_point(|piece| piece.in_text.start <= offset);
        self.pieces[..started].last().map_or(0, |piece| piece.offset_in_file(offset - piece.in_text.start))
    }

    pub fn reword(&self, out: &mut String, new: &str, line_break: &str) {
        let (shared, mut start, mut is_begun) = (shared_ends(&self.text, new), 0, false);
        for (index, piece) in self.pieces.iter().enumerate() {
            let is_last = index + 1 == self.pieces.len();
            let end = if is_last { new.len() } else { self.joint(piece, new, start, shared).max(start) };
            let part = &new[std::mem::replace(&mut start, end)..end];
            let before = self.pieces[..index].last().map_or("", |it| &self.file[it.in_file.end..piece.in_file.start]);
            let after = self.pieces.get(index + 1).map_or("", |it| &self.file[piece.in_file.end..it.in_file.start]);
            let is_spent = part.is_empty() && !piece.in_text.is_empty() && (is_begun || !is_last);
            // A piece that is left empty goes, unless a comment would go with it.
            if is_spent && !(if is_begun { before } else { after }).contains('/') {
                continue;
            }
            if std::mem::replace(&mut is_begun, true) {
                out.push_str(before);
            }
            out.push_str(&self.respelt(piece, part, line_break));
        }
    }

    /// Where in `new` a piece that starts there at `start` should end.
    fn joint(&self, piece: &Piece, new: &str, start: usize, (head, tail): (usize, usize)) -> usize {
        let (old, end) = (&*self.text, piece.in_text.end);
        // What is typed at a joint goes with the word that it touches.
        if end < head || end == head && old[..end].ends_with(char::is_whitespace) {
            return end;
        }
        if old.len() - end <= tail {
            return new.len() - (old.len() - end);
        }
        let near = &new[start..new.floor_char_boundary(start + piece.in_text.len() + REACH)];
        let leading = &old[old.ceil_char_boundary(end.saturating_sub(CONTEXT))..end];
        let following = &old[end..old.floor_char_boundary(end + CONTEXT)];
        let after_leading = near.match_indices(leading).map(|(at, _)| at + leading.len());
        let found = after_leading.chain(near.match_indices(following).map(|(at, _)| at));
        found.min_by_key(|at| at.abs_diff(piece.in_text.len())).map_or(head, |at| start + at)
    }

    fn respelt(&self, piece: &Piece, new: &str, line_break: &str) -> String {
        let (old, Range { start, end }) = (&self.text[piece.in_text.clone()], piece.in_file.clone());
        if old == new {
            return self.file[start..end].into();
        }
        let ((head, tail), quote) = (shared_ends(old, new), char::from(self.file.as_bytes()[start]));
        let mut written = self.file[start..piece.offset_in_file(head)].to_owned();
        string::escape(&mut written, &new[head..new.len() - tail], quote, line_break);
        written.push_str(&self.file[piece.offset_in_file(old.len() - tail)..end]);
        // Old and new may meet to spell something else, as `$` and `{` do.
        if has_marker(&written) || !Tokens::at(&written, 0).is_ok_and(|read| read.value == new) {
            written.clear();
            string::write(&mut written, new, quote, line_break);
        }
        written
    }
}

impl Piece {
    fn offset_in_file(&self, offset: usize) -> usize {
        self.in_file.start + 1 + self.escapes.offset_in_spelling(offset)
    }
}

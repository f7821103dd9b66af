//! Text broken into lines and cut to fit, never within a letter.

use super::measure::{Font, is_right_to_left};
use crate::draw::is_unprintable;
use crate::view::Piece;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

/// On either side of a variable's name.
pub const CHIP_PADDING: f64 = 4.0;
/// More than fits on a line, however many marks its letters have.
const BYTES_A_LINE: usize = 1000;
const ELLIPSIS: &str = "…";
/// A line does not begin with one of these.
const CLOSING: &str = "、。，．！？：；）」』】〉》ー,.!?:;)";

/// A stretch of a line in one style.
#[derive(Default)]
pub struct Run {
    pub text: String,
    pub width: f64,
    pub is_variable: bool,
    /// That of its paragraph.
    pub is_right_to_left: bool,
}

#[derive(Clone, Copy)]
struct Letter<'t> {
    text: &'t str,
    width: f64,
    /// Which piece it is of, if that is a variable.
    variable: Option<usize>,
}

/// One line, ending in an ellipsis if there is more.
pub fn cut(text: &str, font: Font, room: f64) -> Run {
    wrap_plain(text, font, room, 1).pop().unwrap_or_default()
}

pub fn wrap_plain(text: &str, font: Font, room: f64, most: usize) -> Vec<Run> {
    let text = text.trim();
    let letters = letters(&text[..text.floor_char_boundary(most * BYTES_A_LINE)], font, None).collect();
    lines(letters, font, room, most).into_iter().flatten().collect()
}

pub fn wrap(pieces: &[Piece], font: Font, room: f64, most: usize) -> Vec<Vec<Run>> {
    let letters = pieces.iter().enumerate().flat_map(|(index, piece)| match piece {
        Piece::Text(text) => letters(text, font, None),
        Piece::Variable(name) => letters(name, Font { weight: 500, ..font }, Some(index)),
    });
    lines(letters.collect(), font, room, most)
}

fn letters(text: &str, font: Font, variable: Option<usize>) -> impl Iterator<Item = Letter<'_>> {
    text.graphemes(true).map(move |text| {
        let text = if text.contains(is_unprintable) { " " } else { text };
        Letter { text, width: font.width(text), variable }
    })
}

fn lines(mut letters: Vec<Letter<'_>>, font: Font, room: f64, most: usize) -> Vec<Vec<Run>> {
    letters.dedup_by(|a, b| a.text == " " && b.text == " ");
    let prose = letters.iter().filter(|letter| letter.variable.is_none());
    let is_right_to_left = is_right_to_left(prose.flat_map(|letter| letter.text.chars()));
    let (mut rest, mut lines) = (&letters[..], Vec::new());
    while !rest.is_empty() && lines.len() < most {
        let (fitting, is_last) = (fitting(rest, room), lines.len() + 1 == most);
        let ellipsis = (is_last && fitting < rest.len()).then(|| Letter {
            text: ELLIPSIS,
            width: font.width(ELLIPSIS),
            variable: None,
        });
        let length = match ellipsis {
            Some(ellipsis) => self::fitting(rest, room - ellipsis.width),
            None if fitting == rest.len() => fitting,
            None => (1..=fitting).rev().find(|&at| may_break(rest[at - 1], rest[at])).unwrap_or(fitting),
        };
        let line: Vec<Letter> = trimmed(&rest[..length]).iter().copied().chain(ellipsis).collect();
        let run = |letters: &[Letter]| Run {
            text: letters.iter().map(|letter| letter.text).collect(),
            width: letters.iter().map(|letter| letter.width).sum(),
            is_variable: letters[0].variable.is_some(),
            is_right_to_left,
        };
        lines.push(line.chunk_by(|a, b| a.variable == b.variable).map(run).collect());
        rest = trimmed(&rest[length..]);
    }
    lines
}

/// How many of the letters fit, and at least one.
fn fitting(letters: &[Letter<'_>], room: f64) -> usize {
    let (mut used, mut variable) = (0.0, None);
    let fits = |letter: &&Letter| {
        let opens_chip = letter.variable.is_some() && letter.variable != variable;
        used += letter.width + if opens_chip { 2.0 * CHIP_PADDING } else { 0.0 };
        variable = letter.variable;
        used <= room
    };
    letters.iter().take_while(fits).count().max(1)
}

fn may_break(before: Letter<'_>, after: Letter<'_>) -> bool {
    let is_wide = |letter: Letter| letter.text.starts_with(|c: char| c.width() == Some(2));
    let is_between_words = matches!(before.text, " " | "-" | "—" | "\u{200b}") || after.text == " ";
    is_between_words || ((is_wide(before) || is_wide(after)) && !CLOSING.contains(after.text))
}

fn trimmed<'l, 't>(letters: &'l [Letter<'t>]) -> &'l [Letter<'t>] {
    match letters {
        [space, rest @ ..] | [rest @ .., space] if space.text == " " => trimmed(rest),
        _ => letters,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str, room: f64, most: usize) -> Vec<String> {
        wrap_plain(text, Font { size: 10.0, weight: 400 }, room, most).into_iter().map(|run| run.text).collect()
    }

    #[test]
    fn lines_break_between_words_and_the_last_is_cut() {
        assert_eq!(wrapped("Ask which day\tsuits them best", 55.0, 2), ["Ask which", "day suits…"]);
        assert_eq!(wrapped("mmmmmmmm", 45.0, 3), ["mmmmm", "mmm"]);
    }

    #[test]
    fn chinese_breaks_anywhere_but_before_a_stop() {
        assert_eq!(wrapped("你好世界。再见", 40.0, 3), ["你好世", "界。再见"]);
    }

    #[test]
    fn a_letter_of_several_characters_stays_whole() {
        for letter in ["👩‍👩‍👧‍👦", "🇮🇳", "क्षि", "e\u{301}", "بِّ"] {
            let lines = wrapped(&letter.repeat(40), 50.0, 2);
            assert_eq!(lines.iter().map(|line| line.replace(letter, "")).collect::<Vec<_>>(), ["", "…"], "{letter}");
        }
    }
}

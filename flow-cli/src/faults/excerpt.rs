//! The part of a line that is shown with a fault.

use std::ops::Range;

/// In characters.
const BEFORE: usize = 50;
const WIDTH: usize = 120;

/// A short stretch of `line`, and where in it the character at `column` is. None if the line is shorter.
pub fn excerpt(line: &str, column: usize) -> Option<(String, Range<usize>)> {
    let is_short = line.chars().nth(WIDTH).is_none();
    let skipped = if is_short { 0 } else { column.saturating_sub(1 + BEFORE) };
    let mut rest = line.chars();
    let mut shown = String::new();
    if skipped > 0 {
        rest.nth(skipped - 1)?;
        shown.push('…');
    }
    let mut mark = None;
    for (index, character) in rest.by_ref().take(WIDTH).enumerate() {
        if skipped + index + 1 == column {
            mark = Some(shown.len()..shown.len() + character.len_utf8());
        }
        shown.push(character);
    }
    shown.extend(rest.next().map(|_| '…'));
    Some((shown, mark?))
}

/// The renderer names a column of the excerpt, at the end of its second line. This puts the file's in its place.
pub fn with_column(rendered: &str, column: usize) -> String {
    let line = |(index, line): (usize, &str)| match line.rsplit_once(':') {
        Some((place, _)) if index == 1 => format!("{place}:{column}"),
        _ => line.into(),
    };
    rendered.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

//! The markers that git leaves in a file after a failed merge.

use super::Fault;
use super::lines::{line_end, lines_opening};
use crate::check::reading;

/// Git writes them at the margin, so an indented look-alike in a prompt is not one.
pub(super) fn refuse_markers(text: &str) -> Result<(), Fault> {
    let first_of = |signs| lines_opening(text, signs).find(|&at| is_marker(&text[at..line_end(text, at)]));
    let message = "this file has git conflict markers; resolve the conflict and try again";
    match ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].into_iter().filter_map(first_of).min() {
        Some(offset) => Err(Fault::new(offset, reading::CONFLICT_MARKERS.code, message)),
        None => Ok(()),
    }
}

fn is_marker(line: &str) -> bool {
    let Some(sign) = line.chars().next().filter(|sign| "<|=>".contains(*sign)) else { return false };
    let rest = line.trim_start_matches(sign);
    let length = line.len() - rest.len();
    match sign {
        '=' => length == 7 && rest.trim().is_empty(),
        _ => length >= 7 && rest.chars().next().is_none_or(char::is_whitespace),
    }
}

//! The markers that git leaves in a file after a failed merge.

use super::{Fault, bom_length};
use crate::check::reading;

/// Git writes them at the margin, so an indented look-alike in a prompt is not one.
pub(super) fn refuse_markers(text: &str) -> Result<(), Fault> {
    let mut offset = bom_length(text);
    for line in text[offset..].split_inclusive('\n') {
        if is_marker(line) {
            let message = "this file has git conflict markers; resolve the conflict and try again";
            return Err(Fault::new(offset, reading::CONFLICT_MARKERS.code, message));
        }
        offset += line.len();
    }
    Ok(())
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

//! What spreadsheets do to text, and how that is prevented or noticed.

use serde::{Deserialize, Serialize};

/// Why a change is not taken unless the designer picks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Doubt {
    #[error("This was also changed in the flow since the export.")]
    ChangedInFlow,
    #[error("The cell is empty, so this would delete the text.")]
    Emptied,
    #[error("The spreadsheet may have read this as a number, a date, a formula, or true or false.")]
    Reformatted,
    #[error("Some letters seem to have been lost. Save the sheet as “CSV UTF-8”.")]
    LostLetters,
    #[error("The spreadsheet may have cut this long text short.")]
    CutShort,
}

const LONGEST_CELL: usize = 32_767;
const TRUTH_VALUES: [&str; 10] =
    ["true", "false", "wahr", "falsch", "vrai", "faux", "verdadero", "falso", "vero", "verdadeiro"];
/// How UTF-8 looks when it has been read as Windows-1252.
const GARBLE: [&str; 8] = ["\u{fffd}", "â€", "Ã©", "Ã¤", "Ã£", "Ã¼", "à¤", "Ð°"];

/// Leading apostrophes are skipped, so that text which looks guarded already comes back as it was.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub fn guarded(text: &str) -> String {
    if is_formula(text) { format!("'{text}") } else { text.into() }
}

pub fn unguarded(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell).trim()
}

/// Stands for a text as it was exported. The letter keeps it from being read as a number.
pub fn check(text: &str) -> String {
    let fnv = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("k{fnv:08x}")
}

pub fn is_check(cell: &str) -> bool {
    cell.strip_prefix('k')
        .is_some_and(|digits| digits.len() == 8 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Whether `new` may be only what a spreadsheet made of `old`.
pub fn damage(old: &str, new: &str) -> Option<Doubt> {
    let is_truth = |text: &str| TRUTH_VALUES.iter().any(|value| text.eq_ignore_ascii_case(value));
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_figure = has_digit(new) && new.chars().filter(|c| c.is_alphabetic()).count() <= 4;
    let is_error =
        new.starts_with("Err:") || new.starts_with('#') && !new.contains(|c: char| c.is_lowercase() || c == ' ');

    let marks = |text: &str| text.matches('?').count();
    let wide = |text: &str| text.chars().filter(|c| !c.is_ascii()).count();
    let is_new = |sign: &&str| new.contains(sign) && !old.contains(sign);
    let has_lost = marks(new) > marks(old) && wide(new) < wide(old) || GARBLE.iter().chain(&["??"]).any(is_new);

    let units = |text: &str| text.encode_utf16().count();
    [
        (new.is_empty(), Doubt::Emptied),
        (is_error || is_truth(old) && is_truth(new) || has_digit(old) && is_figure, Doubt::Reformatted),
        (has_lost, Doubt::LostLetters),
        (units(old) > LONGEST_CELL && units(new) <= LONGEST_CELL, Doubt::CutShort),
    ]
    .into_iter()
    .find_map(|(holds, doubt)| holds.then_some(doubt))
}

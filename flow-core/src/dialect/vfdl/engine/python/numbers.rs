//! Numbers as Python writes them, before they are padded.

use super::spec::Spec;
use crate::dialect::python::float_text;

/// More than any float has.
const MOST_DECIMALS: usize = 2_000;

pub struct Digits {
    pub is_negative: bool,
    pub prefix: &'static str,
    /// The digits that are grouped.
    pub whole: String,
    pub rest: String,
    pub group: usize,
}

pub fn integer(number: i128, spec: &Spec) -> Option<Digits> {
    let size = number.unsigned_abs();
    let (prefix, whole, group, separators) = match spec.kind.unwrap_or('d') {
        'd' => ("", size.to_string(), 3, ",_"),
        'n' => ("", size.to_string(), 3, ""),
        'b' => ("0b", format!("{size:b}"), 4, "_"),
        'o' => ("0o", format!("{size:o}"), 4, "_"),
        'x' => ("0x", format!("{size:x}"), 4, "_"),
        'X' => ("0X", format!("{size:X}"), 4, "_"),
        'c' if spec.sign.is_none() && !spec.is_alternate => {
            ("", char::from_u32(number.try_into().ok()?)?.to_string(), 3, "")
        }
        _ => return float(number as f64, spec),
    };
    let fits =
        spec.precision.is_none() && !spec.drops_zeros_sign && spec.separator.is_none_or(|it| separators.contains(it));
    let prefix = if spec.is_alternate { prefix } else { "" };
    fits.then(|| Digits { is_negative: number < 0, prefix, whole, rest: String::new(), group })
}

pub fn float(number: f64, spec: &Spec) -> Option<Digits> {
    let (size, precision) = (number.abs(), spec.precision.unwrap_or(6));
    if precision > MOST_DECIMALS || spec.kind == Some('n') && spec.separator.is_some() {
        return None;
    }
    let mut text = match spec.kind.map(|kind| kind.to_ascii_lowercase()) {
        None if spec.precision.is_none() => float_text(size),
        None => with_point(general(size, precision, 1, spec.is_alternate)),
        Some('g' | 'n') => general(size, precision, 0, spec.is_alternate),
        Some('e') => with_exponent(scientific(&format!("{size:.precision$e}"))),
        Some('f') => format!("{size:.precision$}"),
        Some('%') => format!("{:.precision$}%", size * 100.0),
        Some(_) => return None,
    };
    if spec.kind.is_some_and(|kind| kind.is_ascii_uppercase()) {
        text.make_ascii_uppercase();
    }
    let is_zero = text.chars().take_while(|c| !"eE%".contains(*c)).all(|c| "0.".contains(c));
    let mut rest = text.split_off(text.bytes().take_while(u8::is_ascii_digit).count());
    if spec.is_alternate && !text.is_empty() && !rest.starts_with('.') {
        rest.insert(0, '.');
    }
    let is_negative = number.is_sign_negative() && !(is_zero && spec.drops_zeros_sign);
    Some(Digits { is_negative, prefix: "", whole: text, rest, group: 3 })
}

/// With so many significant digits, and an exponent unless `spare` of them are left to follow the point.
fn general(size: f64, significant: usize, spare: isize, keeps_zeros: bool) -> String {
    let decimals = significant.saturating_sub(1);
    let trimmed = |digits: String| match digits.contains('.') && !keeps_zeros {
        true => digits.trim_end_matches('0').trim_end_matches('.').into(),
        false => digits,
    };
    let (digits, power) = scientific(&format!("{size:.decimals$e}"));
    match decimals.checked_add_signed(-power).filter(|_| (-4..=decimals.cast_signed() - spare).contains(&power)) {
        Some(decimals) => trimmed(format!("{size:.decimals$}")),
        None => with_exponent((trimmed(digits), power)),
    }
}

/// The digits and the power of ten in Rust's `1.5e3`.
fn scientific(text: &str) -> (String, isize) {
    let (digits, power) = text.split_once('e').unwrap_or((text, "0"));
    (digits.into(), power.parse().unwrap_or_default())
}

fn with_exponent((digits, power): (String, isize)) -> String {
    format!("{digits}e{power:+03}")
}

fn with_point(text: String) -> String {
    if text.contains(['.', 'e']) { text } else { text + ".0" }
}

//! Strict JSON.

mod read;
mod splice;
mod string;
mod write;

pub(super) use read::{is_valid, opens_map, push_text, read};
pub(super) use splice::{embed, splice, value_range};
pub(super) use string::Escapes;
pub(super) use write::{Place, compact, print};

pub(super) fn is_number(digits: &str) -> bool {
    fn after_digits(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
    }
    let rest = || {
        let unsigned = digits.strip_prefix('-').unwrap_or(digits);
        let rest = unsigned.strip_prefix('0').or_else(|| after_digits(unsigned))?;
        let rest = rest.strip_prefix('.').map_or(Some(rest), after_digits)?;
        let exponent = rest.strip_prefix(['e', 'E']);
        exponent.map_or(Some(rest), |power| after_digits(power.strip_prefix(['+', '-']).unwrap_or(power)))
    };
    rest() == Some("")
}

//! What a bare word means in YAML 1.1.

use crate::syntax::json;
use crate::tree::Value;
use compact_str::{CompactString, ToCompactString, format_compact};

const MERGE_OR_DEFAULT: &str = "`=` and `<<` need quotes around them";
const TOO_LARGE: &str = "this number is too large; put quotes around it if it is text";
const NO_SUCH_DATE: &str = "there is no such date or time; put quotes around it if it is text";

type Typed = Result<Value, &'static str>;

/// None if it is text.
pub fn resolve(plain: &str) -> Option<Typed> {
    Some(Ok(match plain {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Value::Bool(false),
        "=" | "<<" => return Some(Err(MERGE_OR_DEFAULT)),
        ".nan" | ".NaN" | ".NAN" => Value::Number(".nan".into()),
        _ if plain.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
            return number(plain).or_else(|| timestamp(plain));
        }
        _ => return None,
    }))
}

/// The value of a scalar with one of the standard tags, such as `!!int`. None if the two do not fit.
pub fn tagged(tag: &str, text: &str) -> Option<Value> {
    let resolved = |text: &str| resolve(text)?.ok();
    match tag {
        "str" | "binary" => Some(Value::Text(text.into())),
        "null" => Some(Value::Null),
        "bool" => resolved(&text.to_lowercase()).filter(|value| matches!(value, Value::Bool(_))),
        "float" if json::is_number(text) => Some(Value::Number(text.into())),
        "float" => resolved(text).filter(|value| matches!(value, Value::Number(_))),
        "int" => resolved(text).filter(|value| matches!(value, Value::Number(digits) if !digits.contains('.'))),
        "timestamp" => timestamp(text)?.ok(),
        _ => None,
    }
}

pub fn is_other_than_text(plain: &str) -> bool {
    !plain.is_empty() && matches!(resolve(plain), Some(Ok(_)))
}

pub fn is_timestamp(plain: &str) -> bool {
    matches!(timestamp(plain), Some(Ok(_)))
}

pub fn is_endless(digits: &str) -> bool {
    matches!(digits, ".inf" | "-.inf" | ".nan")
}

fn is_made_of(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c == '_' || c.is_digit(radix))
}

fn bare(digits: &str) -> CompactString {
    digits.chars().filter(|&c| c != '_').collect()
}

fn number(plain: &str) -> Option<Typed> {
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
    let sign = if plain.starts_with('-') { "-" } else { "" };
    let digits = match unsigned.split_once('.') {
        Some(("", "inf" | "Inf" | "INF")) => Ok(".inf".into()),
        Some(("", fraction)) if plain != unsigned || !fraction.starts_with(|c: char| c.is_ascii_digit()) => {
            return None;
        }
        Some((whole, fraction)) => float(whole, fraction)?,
        None => integer(unsigned)?,
    };
    Some(digits.map(|digits| Value::Number(format_compact!("{sign}{digits}"))))
}

fn integer(unsigned: &str) -> Option<Result<CompactString, &'static str>> {
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'b', _, ..] => (2, &unsigned[2..]),
        [b'0', b'x', _, ..] => (16, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        [b'1'..=b'9', ..] if unsigned.contains(':') => return base_sixty(unsigned),
        [b'1'..=b'9', ..] => return is_made_of(unsigned, 10).then(|| Ok(bare(unsigned))),
        _ => return None,
    };
    let value = || u128::from_str_radix(&bare(digits), radix).map_err(|_| TOO_LARGE);
    is_made_of(digits, radix).then(|| value().map(|value| value.to_compact_string()))
}

/// `12:30` is 750.
fn base_sixty(unsigned: &str) -> Option<Result<CompactString, &'static str>> {
    let (first, rest) = unsigned.split_once(':')?;
    let is_place = |place: &str| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    let add = |sum: u128, place: &str| sum.checked_mul(60)?.checked_add(bare(place).parse().ok()?);
    let value = || unsigned.split(':').try_fold(0, add).map(|sum| sum.to_compact_string()).ok_or(TOO_LARGE);
    (is_made_of(first, 10) && rest.split(':').all(is_place)).then(value)
}

fn float(whole: &str, rest: &str) -> Option<Result<CompactString, &'static str>> {
    let (fraction, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
    let has_power = matches!(exponent.as_bytes(), [_, b'+' | b'-', power @ ..] if !power.is_empty() && power.iter().all(u8::is_ascii_digit));
    if !is_made_of(fraction, 10) || !(exponent.is_empty() || has_power) || whole.starts_with(['_', ':']) {
        return None;
    }
    let whole = if exponent.is_empty() && whole.contains(':') {
        base_sixty(whole)?
    } else {
        is_made_of(whole, 10).then(|| Ok(bare(whole).trim_start_matches('0').into()))?
    };
    let or_zero = |digits: CompactString| if digits.is_empty() { "0".into() } else { digits };
    Some(whole.map(|whole| format_compact!("{}.{}{exponent}", or_zero(whole), or_zero(bare(fraction)))))
}

/// Takes a number of between `fewest` and `most` digits off the front.
fn take(rest: &mut &str, fewest: usize, most: usize) -> Option<u32> {
    let length = rest.bytes().take(most).take_while(u8::is_ascii_digit).count();
    let (digits, after) = rest.split_at(length);
    *rest = after;
    digits.parse().ok().filter(|_| length >= fewest)
}

fn take_after(rest: &mut &str, sign: char, fewest: usize) -> Option<u32> {
    *rest = rest.strip_prefix(sign)?;
    take(rest, fewest, 2)
}

fn timestamp(plain: &str) -> Option<Typed> {
    let rest = &mut &*plain;
    let (year, month, day) = (take(rest, 4, 4)?, take_after(rest, '-', 1)?, take_after(rest, '-', 1)?);
    let time_exists = if rest.is_empty() { (plain.len() == 10).then_some(true)? } else { time(rest)? };
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    let exists = time_exists && year > 0 && (1..=days).contains(&day);
    Some(if exists { Ok(Value::Timestamp(plain.into())) } else { Err(NO_SUCH_DATE) })
}

/// Whether the time exists, if it is written like one.
fn time(rest: &mut &str) -> Option<bool> {
    *rest = rest.strip_prefix(['T', 't']).or_else(|| Some(rest.strip_prefix(' ')?.trim_start_matches(' ')))?;
    let (hour, minute, second) = (take(rest, 1, 2)?, take_after(rest, ':', 2)?, take_after(rest, ':', 2)?);
    if let Some(fraction) = rest.strip_prefix('.') {
        *rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    let mut shift = 0;
    if !rest.is_empty() && rest.trim_start_matches(' ') != "Z" {
        *rest = rest.trim_start_matches(' ').strip_prefix(['+', '-'])?;
        shift = 60 * take(rest, 1, 2)? + if rest.is_empty() { 0 } else { take_after(rest, ':', 2)? };
        rest.is_empty().then_some(())?;
    }
    Some(hour < 24 && minute < 60 && second < 60 && shift < 24 * 60)
}

//! Secrets that are known by the name that they stand under.

use std::ops::Range;

const PASSWORDS: &[&str] = &["password", "passwd", "pwd", "passphrase", "secret", "apikey", "authorization"];
const TOKENS: &[&str] = &["token", "credential", "credentials", "cookie"];
const DOUBTFUL: &[&str] = &["key", "auth", "sig", "signature", "pass"];
/// Before `key`.
const SECRET_KEYS: &[&str] =
    &["api", "secret", "private", "access", "subscription", "auth", "functions", "signing", "encryption", "master"];
/// A name with one of these words is that of a step, a flag or something that is no secret.
const INNOCENT: &[&str] = &[
    "ask",
    "capture",
    "change",
    "check",
    "collect",
    "confirm",
    "enter",
    "forgot",
    "get",
    "has",
    "idempotency",
    "is",
    "next",
    "on",
    "page",
    "public",
    "publishable",
    "reject",
    "reset",
    "save",
    "set",
    "stop",
    "to",
    "verify",
];
const SCHEMES: &[&str] = &["bearer", "basic", "token", "bot", "apikey", "api-key", "key"];
/// Parts of a stand-in for a secret.
const STAND_INS: &[&str] = &[
    "{{",
    "{%",
    "${",
    "#{",
    "://",
    "...",
    "…",
    "***",
    "xxxx",
    "your",
    "placeholder",
    "example",
    "changeme",
    "change_me",
    "change-me",
    "replace",
    "redacted",
    "dummy",
    "todo",
    "_here",
    "-here",
    "env:",
    "vault:",
];
/// Words that describe a secret.
const STATES: &[&str] = &[
    "string",
    "required",
    "optional",
    "mandatory",
    "missing",
    "expired",
    "invalid",
    "pending",
    "verified",
    "confirmed",
    "unknown",
    "hidden",
    "masked",
    "granted",
    "denied",
    "approved",
    "bearer",
    "oauth2",
    "include",
    "password",
    "secret",
];

/// What a value must look like to be a secret under some name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    Random,
    NotAWord,
    AnyLiteral,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Written {
    AsData,
    /// In a sentence, where the next word may be any word.
    InProse,
}

impl Suspicion {
    pub const SHORTEST_SECRET: usize = 6;

    pub fn of(name: &str) -> Option<Self> {
        let ends_as = |word: &&str| {
            name.len() >= word.len() && name.as_bytes()[name.len() - word.len()..].eq_ignore_ascii_case(word.as_bytes())
        };
        if ![PASSWORDS, TOKENS, DOUBTFUL].iter().any(|words| words.iter().any(ends_as)) {
            return None;
        }
        let words = words_of(name);
        let words: Vec<&str> = words.split_whitespace().collect();
        // Environment values and headers are named so, and hold nothing but data.
        let is_setting = name.starts_with(char::is_uppercase) && words.len() > 1 || !name.contains(char::is_lowercase);
        match words[..] {
            [ref others @ .., _] if others.iter().any(|word| INNOCENT.contains(word)) => None,
            [.., kind, "key"] if SECRET_KEYS.contains(&kind) => Some(Self::AnyLiteral),
            [.., last] if PASSWORDS.contains(&last) => Some(Self::AnyLiteral),
            [.., last] if TOKENS.contains(&last) => Some(if is_setting { Self::AnyLiteral } else { Self::NotAWord }),
            [.., last] if DOUBTFUL.contains(&last) || last.ends_with("token") => Some(Self::Random),
            _ => None,
        }
    }

    /// The secret in a whole value, without any word such as `Bearer` before it.
    pub fn secret_in(self, value: &str, written: Written) -> Option<Range<usize>> {
        let start = value.len() - without_scheme(value.trim_start()).len();
        let secret = value[start..].trim_end();
        let has = |class: fn(&u8) -> bool| secret.as_bytes().iter().any(class);
        let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
        let is_suspect = match (self, written) {
            (Self::Random, _) => is_random(secret),
            (Self::NotAWord, _) => is_mixed && secret.len() >= 8 || is_random(secret),
            (Self::AnyLiteral, Written::InProse) => {
                is_mixed && !secret.starts_with(|c: char| c.is_ascii_digit()) || is_random(secret)
            }
            // A sentence in a script without spaces is no password.
            (Self::AnyLiteral, Written::AsData) => has(u8::is_ascii_alphanumeric),
        };
        let is_literal = || !secret.contains(char::is_whitespace) && !is_stand_in(secret);
        (secret.len() >= Self::SHORTEST_SECRET && is_suspect && is_literal()).then_some(start..start + secret.len())
    }
}

pub fn without_scheme(value: &str) -> &str {
    let rest = |scheme: &&str| {
        let (word, rest) = value.split_at_checked(scheme.len())?;
        rest.strip_prefix(' ').filter(|_| word.eq_ignore_ascii_case(scheme))
    };
    SCHEMES.iter().find_map(rest).map_or(value, |rest| rest.trim_start_matches(' '))
}

/// In lower case with spaces, from any style of name.
fn words_of(name: &str) -> String {
    let mut words = String::new();
    for (last, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if !letter.is_alphanumeric() || last.is_lowercase() && letter.is_uppercase() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
    }
    words
}

/// Whether it has a long run that no language would spell.
fn is_random(text: &str) -> bool {
    let is_jumble = |run: &str| {
        let count = |class: fn(&u8) -> bool| run.bytes().filter(class).count();
        let (digits, capitals, small) =
            (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
        digits >= 3 && digits < run.len() || capitals.min(small) * 3 >= run.len()
    };
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= 16 && is_jumble(run))
}

/// Whether it is a template, a blank to fill in, or the name of a variable or a path that holds the secret.
fn is_stand_in(value: &str) -> bool {
    const LONGEST_STAND_IN: usize = 200;
    let small = value[..value.floor_char_boundary(LONGEST_STAND_IN)].to_ascii_lowercase();
    let is_all = |class: fn(&u8) -> bool, signs: &[u8]| value.bytes().all(|c| class(&c) || signs.contains(&c));
    let is_variable = value.strip_prefix(['$', '#']).is_some_and(|name| !name.contains(|c: char| c.is_ascii_digit()));
    let is_constant = value.contains('_') && is_all(u8::is_ascii_uppercase, b"_");
    let in_path = if value.contains('_') { u8::is_ascii_alphanumeric } else { u8::is_ascii_alphabetic };
    let is_path = value.contains('.') && is_all(in_path, b"._") && !is_random(value);
    let is_own_kind = is_all(u8::is_ascii_alphabetic, b"_") && value.contains('_') && Suspicion::of(value).is_some();
    value.starts_with(['{', '<', '[', '('])
        || value.starts_with('%') && value.ends_with('%')
        || (is_variable || is_constant || is_path || is_own_kind)
        || STAND_INS.iter().any(|part| small.contains(part))
        || STATES.contains(&small.as_str())
}

//! Secrets that are known by their shape.

use std::ops::Range;

/// How the tokens of well-known services start.
const PREFIXES: &[&str] = &[
    "sk-",
    "sk_",
    "rk_live_",
    "rk_test_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxs-",
    "xapp-",
    "AIza",
    "ya29.",
    "hf_",
    "gsk_",
    "xai-",
    "pplx-",
    "npm_",
    "pypi-",
    "SG.",
    "shpat_",
    "dop_v1_",
    "xkeysib-",
];

/// Hosts whose addresses end in a secret, with the part of the path before it.
const HOOKS: &[(&str, &str)] =
    &[("hooks.slack.com", "/services/"), ("discord.com", "/api/webhooks/"), ("api.telegram.org", "/bot")];

pub const SHORTEST_TOKEN: usize = 16;

/// Whether a whole word is a token of some well-known service.
pub fn is_token(word: &str) -> bool {
    let is_code = |run: &str| {
        let has = |class: fn(&u8) -> bool| run.as_bytes().iter().any(class);
        let is_varied = has(u8::is_ascii_digit) || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
        run.len() >= 10 && (is_varied || run.len() >= 24) && !run.to_ascii_lowercase().contains("xxxxx")
    };
    let is_aws = |rest: &str| rest.len() == 16 && rest.bytes().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let tail = PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix));
    tail.is_some_and(|tail| !tail.to_ascii_lowercase().contains("your") && tail.split(['-', '_', '.']).any(is_code))
        || word.strip_prefix("AKIA").or(word.strip_prefix("ASIA")).is_some_and(|rest| is_aws(rest) && is_code(rest))
        || word.starts_with("eyJ") && word.split('.').count() >= 3
}

/// The secret in the rest of an address, after its `://`.
pub fn in_address(rest: &str) -> Option<Range<usize>> {
    let ends_address = |c: char| c.is_whitespace() || "\"'<>\\?#".contains(c);
    let (authority, path) = rest.split_at(rest.find(|c| c == '/' || ends_address(c)).unwrap_or(rest.len()));
    if let Some((user, _)) = authority.rsplit_once('@') {
        // A long name with no password is a token.
        let start = user.find(':').map(|colon| colon + 1).filter(|start| *start < user.len());
        let range = start.map(|start| start..user.len()).or_else(|| {
            let name = user.trim_end_matches(':');
            (name.len() >= 20 && name.contains(|c: char| c.is_ascii_digit())).then_some(0..name.len())
        });
        let is_blank = |secret: &str| ["password", "pass", "secret"].contains(&&*secret.to_ascii_lowercase());
        return range.filter(|it| !user[it.clone()].contains(['{', '$', '*', '[']) && !is_blank(&user[it.clone()]));
    }
    let secret = HOOKS.iter().find_map(|(host, start)| path.strip_prefix(start).filter(|_| authority == *host))?;
    let start = rest.len() - secret.len();
    let secret = &secret[..secret.find(ends_address).unwrap_or(secret.len())];
    (secret.len() >= 24 && !secret.contains('{') && !secret.contains("XXXXX")).then_some(start..start + secret.len())
}

/// The body of a private key, in what follows the word `PRIVATE`.
pub fn in_key_block(rest: &str) -> Option<Range<usize>> {
    const HEADER_END: &str = " KEY-----";
    let body = rest.strip_prefix(HEADER_END)?;
    let is_encoded = |c: char| c.is_ascii_alphanumeric() || c.is_whitespace() || "+/=\\".contains(c);
    let length = body.find(|c| !is_encoded(c)).unwrap_or(body.len());
    (length >= 32).then_some(HEADER_END.len()..HEADER_END.len() + length)
}

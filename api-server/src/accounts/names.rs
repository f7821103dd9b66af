use crate::http::error::{ApiError, ApiResult};
use crate::names::one_line;
use flow_core::team::{MAX_LABEL_CHARS, MAX_SIGN_IN_NAME_CHARS};
use unicode_normalization::UnicodeNormalization;

/// An e-mail address, or any other handle.
pub struct SignInName {
    pub written: String,
    /// The same for names that differ only in case or Unicode form.
    pub key: String,
}

impl SignInName {
    pub fn new(given: &str) -> ApiResult<Self> {
        let written = line_within(given, "sign-in name", MAX_SIGN_IN_NAME_CHARS)?;
        Ok(Self { key: Self::key_of(&written), written })
    }

    pub fn key_of(given: &str) -> String {
        let plain: String = given.nfkd().filter(|c| !is_invisible(*c)).collect();
        // Going through capitals joins ß with ss, and the two small sigmas.
        let capitals = one_line(&plain).to_lowercase().to_uppercase();
        capitals.chars().flat_map(char::to_lowercase).nfkc().collect()
    }
}

/// The name of a person or a token, on one line.
pub fn label(given: &str, noun: &str) -> ApiResult<String> {
    line_within(given, noun, MAX_LABEL_CHARS)
}

fn line_within(given: &str, noun: &str, most: usize) -> ApiResult<String> {
    let line = one_line(given).trim().to_owned();
    if line.chars().all(|c| is_invisible(c) || c.is_whitespace()) {
        return Err(ApiError::BadRequest(format!("The {noun} cannot be empty.")));
    }
    if line.chars().count() > most {
        return Err(ApiError::BadRequest(format!("The {noun} can have at most {most} characters.")));
    }
    Ok(line)
}

/// Joiners and direction marks, which some keyboards add and nobody sees.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

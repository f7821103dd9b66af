//! How wide text is, without a font to ask. Exact for ASCII in Inter, and on the wide side for the rest.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Inter's advances from the space to the tilde, in hundredths of the font's size.
const ASCII: [u8; 95] = [
    28, 29, 47, 63, 64, 98, 64, 30, 36, 36, 50, 66, 29, 46, 29, 36, 63, 41, 61, 62, 65, 59, 62, 57, 62, 62, 29, 30, 66,
    66, 66, 51, 97, 69, 65, 73, 72, 60, 59, 75, 74, 27, 57, 67, 57, 90, 75, 76, 64, 76, 64, 64, 65, 74, 69, 99, 68, 68,
    63, 36, 36, 36, 47, 46, 32, 56, 61, 57, 61, 58, 37, 61, 59, 24, 24, 55, 24, 88, 59, 60, 61, 61, 38, 53, 33, 59, 56,
    82, 55, 56, 55, 43, 33, 43, 66,
];
const EMOJI: f64 = 1.28;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub weight: u16,
}

impl Font {
    /// Of one grapheme.
    pub fn width(self, letter: &str) -> f64 {
        let is_emoji = letter.starts_with(|c| matches!(c, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}'))
            && letter.width() > 1
            || letter.ends_with(['\u{fe0f}', '\u{20e3}']);
        let ems = if is_emoji { EMOJI } else { letter.chars().map(advance).sum() };
        ems * self.size * (1.0 + (f64::from(self.weight) - 400.0) / 8000.0)
    }
}

fn advance(c: char) -> f64 {
    match c {
        ' '..='~' => f64::from(ASCII[c as usize - 32]) / 100.0,
        _ if c.width() == Some(0) => 0.0,
        _ if c.width() == Some(2) => 1.0,
        '‘' | '’' | '·' | 'ì'..='ï' | 'ı' | '\u{a0}' => 0.28,
        '“' | '”' | '–' => 0.48,
        'ж' | 'м' | 'ф' | 'ш' | 'щ' | 'ы' | 'ю' | 'æ' | 'œ' | 'ω' => 0.83,
        'Ж' | 'М' | 'Ф' | 'Ш' | 'Щ' | 'Ы' | 'Ю' | 'Æ' | 'Œ' => 1.0,
        '\u{80}'..='\u{58f}' | '\u{1e00}'..='\u{1fff}' => {
            if c.is_uppercase() {
                0.74
            } else {
                0.6
            }
        }
        'ا' | 'أ' | 'إ' | 'آ' | 'ל' | 'ل' | 'ו' | 'י' => 0.42,
        'س'..='ض' => 1.0,
        '\u{590}'..='\u{8ff}' => 0.6,
        // Devanagari's spacing vowel signs, then the rest of it and the scripts of the north of India.
        '\u{93e}'..='\u{94c}' => 0.3,
        '\u{900}'..='\u{b7f}' | '\u{e00}'..='\u{eff}' => 0.68,
        '\u{fdfd}' | '\u{2e3a}' | '\u{2e3b}' => 7.0,
        _ => 1.0,
    }
}

/// Whether the first letter is of a script that runs from right to left.
pub fn is_right_to_left(mut text: impl Iterator<Item = char>) -> bool {
    let first = text.find(|c| c.is_alphabetic());
    matches!(
        first,
        Some('\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{1e800}'..='\u{1efff}')
    )
}

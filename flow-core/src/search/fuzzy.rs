//! Ranking names by a few typed letters.

use super::matcher::fold;

const STARTS_WORD: u32 = 8;
const FOLLOWS_ON: u32 = 9;

/// Each typed word must be in the name with its letters in order. The words may come in any order.
pub struct Fuzzy(Vec<Vec<char>>);

impl Fuzzy {
    pub fn new(query: &str) -> Self {
        Self(query.split_whitespace().map(|word| word.chars().map(fold).collect()).collect())
    }

    /// Higher for runs of letters and for the starts of words, and then for a shorter name.
    pub fn score(&self, name: &str) -> Option<u32> {
        let of_word = |word: &Vec<char>| {
            let starts = name.char_indices().filter(|(_, letter)| Some(&fold(*letter)) == word.first());
            starts.map_while(|(start, _)| score_from(word, name, start)).max()
        };
        let score: u32 = self.0.iter().map(of_word).sum::<Option<u32>>()?;
        Some(if self.0.is_empty() { 0 } else { score * 256 + 255 - name.len().min(255) as u32 })
    }
}

fn score_from(word: &[char], name: &str, start: usize) -> Option<u32> {
    let (mut wanted, mut score) = (word.iter().peekable(), 0);
    let (mut previous, mut is_in_run) = (name[..start].chars().next_back().unwrap_or(' '), false);
    for letter in name[start..].chars() {
        let is_match = wanted.next_if_eq(&&fold(letter)).is_some();
        let starts_word = !previous.is_alphanumeric() || (previous.is_lowercase() && letter.is_uppercase());
        score += match is_match {
            true if is_in_run => FOLLOWS_ON,
            true if starts_word => STARTS_WORD,
            _ => 0,
        };
        if wanted.peek().is_none() {
            return Some(score);
        }
        (previous, is_in_run) = (letter, is_match);
    }
    None
}

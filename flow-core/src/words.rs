//! Numbers, lists and long texts as people read them.

use std::borrow::Borrow;

/// Such as "1 node" or "1,200 nodes".
pub fn counted(number: usize, noun: &str) -> String {
    let mut digits = number.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{}", if number == 1 { "" } else { "s" })
}

/// With a capital to start it.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Its first `most` characters, and an ellipsis if there are more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| [&text[..end], "…"].concat())
}

/// Such as "a, b and c", where `joint` is "and".
pub fn series<S: Borrow<str>>(items: &[S], joint: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joint} {}", rest.join(", "), last.borrow()),
        _ => items.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        let counts = [0, 1, 999, 1000, 50_000, 1_234_567].map(|number| counted(number, "node"));
        assert_eq!(counts, ["0 nodes", "1 node", "999 nodes", "1,000 nodes", "50,000 nodes", "1,234,567 nodes"]);
    }

    #[test]
    fn texts_are_cut_and_capitalised_by_characters() {
        assert_eq!([4, 5].map(|most| shortened("étape", most)), ["étap…", "étape"]);
        assert_eq!(["étape", "`id`", ""].map(capitalised), ["Étape", "`id`", ""]);
    }

    #[test]
    fn only_the_last_of_a_series_has_the_joint() {
        assert_eq!(
            [0, 1, 2, 3].map(|length| series(&["a", "b", "c"][..length], "or")),
            ["", "a", "a or b", "a, b or c"]
        );
    }
}

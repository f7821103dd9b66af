//! Numbers as people read them.

/// Such as "1 node" or "1,200 nodes".
pub fn counted(number: usize, noun: &str) -> String {
    let mut digits = number.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        let counts = [0, 1, 999, 1000, 50_000, 1_234_567].map(|number| counted(number, "node"));
        assert_eq!(counts, ["0 nodes", "1 node", "999 nodes", "1,000 nodes", "50,000 nodes", "1,234,567 nodes"]);
    }
}

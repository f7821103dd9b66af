//! How Turing fits a value to the options of a switch or a question, with no model.

use super::java::{is_blank, length, trim};

fn folded(text: &str) -> String {
    trim(text).to_lowercase()
}

/// The place of the label that ranks highest, and of equals the first. `rank` is given the label and the value.
fn best<'l, R: Ord>(
    labels: impl IntoIterator<Item = &'l str>,
    value: &str,
    rank: impl Fn(&str, &str) -> Option<R>,
) -> Option<usize> {
    let value = Some(folded(value)).filter(|value| !is_blank(value))?;
    let labels = labels.into_iter().enumerate().filter(|(_, label)| !is_blank(label));
    let ranked = labels.filter_map(|(place, label)| Some((rank(&folded(label), &value)?, std::cmp::Reverse(place))));
    ranked.max().map(|(_, place)| place.0)
}

fn overlap(label: &str, value: &str) -> bool {
    label.contains(value) || value.contains(label)
}

/// The place of the switch's label that the value takes.
pub fn option<'l>(labels: impl IntoIterator<Item = &'l str>, value: &str) -> Option<usize> {
    best(labels, value, |label, value| {
        overlap(label, value).then(|| (label == value, length(label).min(length(value))))
    })
}

/// The chip that an answer is taken to mean, or else the answer.
pub fn snapped<'t>(chips: &[&'t str], answer: &'t str) -> &'t str {
    const MOST_EDITS: usize = 2;
    let place = best(chips.iter().copied(), answer, |chip, answer| {
        let distance = match overlap(chip, answer) {
            true => 0,
            false if chip.chars().count().abs_diff(answer.chars().count()) > MOST_EDITS => return None,
            false => strsim::osa_distance(chip, answer),
        };
        Some((chip == answer, MOST_EDITS.checked_sub(distance)?, length(chip)))
    });
    place.map_or(answer, |place| trim(chips[place]))
}

/// One spelling for each way of saying yes or no, in English and Portuguese.
pub fn yes_or_no(answer: &str) -> &str {
    match folded(answer).as_str() {
        "sim" | "s" | "claro" => "sim",
        "não" | "nao" | "n" => "não",
        "yes" | "yep" | "yeah" | "y" => "yes",
        "no" | "nope" => "no",
        _ => trim(answer),
    }
}

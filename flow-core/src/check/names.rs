//! Faults in the names by which the parts of a flow refer to one another.

use super::Diagnostics;
use crate::tree::At;
use rustc_hash::FxHashSet;

/// Each suggestion looks at every candidate, so a file full of faults gets them only for the first.
const MOST_SUGGESTIONS: usize = 30;
const LONGEST_NAME: usize = 80;

/// A name as it stands in a message.
pub fn quoted(name: &str) -> String {
    let cut = if name.chars().nth(LONGEST_NAME).is_some() { "…" } else { "" };
    format!("`{name:.LONGEST_NAME$}{cut}`")
}

/// The first few distinct names, for a sentence.
pub fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    const SHOWN: usize = 12;
    let mut seen = FxHashSet::default();
    let names: Vec<&str> = names.into_iter().filter(|name| seen.insert(*name)).collect();
    let shown: Vec<String> = names.iter().copied().take(SHOWN).map(quoted).collect();
    match shown.split_last() {
        _ if names.len() > SHOWN => format!("{} and {} more", shown.join(", "), names.len() - SHOWN),
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// The name that `written` is most likely a misspelling of.
pub fn nearest<'n>(written: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let written = (written.len() <= LONGEST_NAME).then(|| written.to_lowercase())?;
    let reach = written.len().div_ceil(3);
    let distances = known
        .into_iter()
        .filter(|name| name.len().abs_diff(written.len()) <= reach)
        .map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name));
    distances.filter(|(distance, _)| *distance <= reach).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// The end of a message.
pub fn did_you_mean(guess: Option<&str>) -> String {
    guess.map_or_else(String::new, |name| format!("; did you mean {}?", quoted(name)))
}

impl Diagnostics {
    /// As `nearest`, until there are too many faults.
    pub(crate) fn guess<'n>(&self, written: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
        (self.0.len() < MOST_SUGGESTIONS).then(|| nearest(written, known))?
    }
}

/// The entries whose name an earlier one has too.
pub fn repeats<'t>(named: impl Iterator<Item = (&'t str, At<'t>)>) -> impl Iterator<Item = (&'t str, At<'t>)> {
    let mut seen = FxHashSet::default();
    named.filter(move |(name, _)| !seen.insert(*name))
}

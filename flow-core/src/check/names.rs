//! Faults in the names by which the parts of a flow refer to one another.

use super::Diagnostics;
use crate::tree::At;
use crate::words::{series, shortened};
use rustc_hash::FxHashSet;

/// Each suggestion looks at every candidate, so a huge file full of faults gets them only for the first.
const MOST_CANDIDATES: usize = 200_000;
const LONGEST_NAME: usize = 80;

/// A name as it stands in a message.
pub fn quoted(name: &str) -> String {
    format!("`{}`", shortened(name, LONGEST_NAME))
}

/// The first few distinct names, for a sentence.
pub fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    const SHOWN: usize = 12;
    let mut seen = FxHashSet::default();
    let names: Vec<&str> = names.into_iter().filter(|name| seen.insert(*name)).collect();
    let mut shown: Vec<String> = names.iter().copied().take(SHOWN).map(quoted).collect();
    shown.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    series(&shown, "and")
}

/// The name that `written` is most likely a misspelling of.
pub fn nearest<'n>(written: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let written = (written.len() <= LONGEST_NAME).then(|| written.to_lowercase())?;
    let reach = written.len().div_ceil(3);
    let (letters, mut best) = (Letters::of(&written), None::<(usize, &str)>);
    for name in known.into_iter().filter(|name| name.len().abs_diff(written.len()) <= reach) {
        let to_beat = best.map_or(reach + 1, |(distance, _)| distance);
        if letters.least_distance_to(name) < to_beat {
            let distance = strsim::osa_distance(&written, &name.to_lowercase());
            best = Some((distance, name)).filter(|_| distance < to_beat).or(best);
        }
    }
    best.map(|(_, name)| name)
}

/// How often a name uses each letter. That rules out most other names far more cheaply than their edit distance.
struct Letters {
    counts: [u8; 128],
    total: usize,
}

impl Letters {
    fn of(lower_case: &str) -> Self {
        let mut counts = [0; 128];
        lower_case.bytes().filter(u8::is_ascii).for_each(|letter| counts[usize::from(letter)] += 1);
        Self { counts, total: lower_case.chars().count() }
    }

    fn least_distance_to(&self, name: &str) -> usize {
        if !name.is_ascii() {
            return 0;
        }
        let (mut left, mut shared) = (self.counts, 0);
        for letter in name.bytes() {
            let count = &mut left[usize::from(letter.to_ascii_lowercase())];
            shared += usize::from(*count > 0);
            *count = count.saturating_sub(1);
        }
        self.total.max(name.len()) - shared
    }
}

/// The end of a message.
pub fn did_you_mean(guess: Option<&str>) -> String {
    guess.map_or_else(String::new, |name| format!("; did you mean {}?", quoted(name)))
}

impl Diagnostics {
    /// As `nearest`, until too many names have been looked at.
    pub(crate) fn guess<'n>(&self, written: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
        let looked_at = &self.1;
        let known = known.into_iter().inspect(|_| looked_at.update(|count| count + 1));
        (looked_at.get() < MOST_CANDIDATES).then(|| nearest(written, known))?
    }
}

/// The entries whose name an earlier one has too.
pub fn repeats<'t>(named: impl Iterator<Item = (&'t str, At<'t>)>) -> impl Iterator<Item = (&'t str, At<'t>)> {
    let mut seen = FxHashSet::default();
    named.filter(move |(name, _)| !seen.insert(*name))
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn the_nearest_name_is_the_first_with_the_least_distance() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut name =
            || -> String { (0..random.usize(1..9)).map(|_| ['a', 'B', 'b', '_', 'é'][random.usize(..5)]).collect() };
        for _ in 0..2000 {
            let (written, known) = (name().to_lowercase(), [(); 12].map(|()| name()));
            let reach = written.len().div_ceil(3);
            let distance = |name: &&String| strsim::osa_distance(&written, &name.to_lowercase());
            let near = known.iter().filter(|name| name.len().abs_diff(written.len()).max(distance(name)) <= reach);
            assert_eq!(
                nearest(&written, known.iter().map(String::as_str)),
                near.min_by_key(distance).map(String::as_str)
            );
        }
    }
}

//! How alike two entries are, by the values that they hold.

use crate::tree::At;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};

/// The same for entries that differ only in their own name.
pub(crate) fn fingerprint(at: At<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    at.walk().for_each(|(depth, at)| (depth, at.full_name().filter(|_| depth > 0), at.value()).hash(&mut hasher));
    hasher.finish()
}

/// Each value within an entry, hashed with its name.
pub(super) struct Features(FxHashSet<u64>);

impl Features {
    pub fn of(at: At<'_>) -> Self {
        let leaves = at.descendants().skip(1).filter(|at| at.first_child().is_none());
        Self(leaves.map(|at| FxBuildHasher.hash_one((at.full_name(), at.value()))).collect())
    }

    /// Each word of each value, for entries so small that one changed word changes all of their values.
    pub fn of_words(at: At<'_>) -> Self {
        let texts = at.descendants().skip(1).filter_map(|at| Some((at.full_name(), at.as_shown()?)));
        let words = texts.flat_map(|(name, text)| text.split_whitespace().map(move |word| (name, word)));
        Self(words.map(|word| FxBuildHasher.hash_one(word)).collect())
    }

    /// From 0 to 1.
    pub fn likeness(&self, other: &Self) -> f64 {
        2.0 * self.0.intersection(&other.0).count() as f64 / (self.0.len() + other.0.len()).max(1) as f64
    }
}

/// The places of entries that are each other's one best match. Only features that single out one entry on
/// each side count, which keeps this linear.
pub(super) fn closest_pairs(old: &[Features], new: &[Features]) -> Vec<(usize, usize)> {
    let new_owners = sole_owners(new);
    let mut votes: FxHashMap<(usize, usize), usize> = FxHashMap::default();
    for (feature, owner) in sole_owners(old) {
        if let Some(pair) = owner.zip(new_owners.get(&feature).copied().flatten()) {
            *votes.entry(pair).or_default() += 1;
        }
    }
    let (mut old_best, mut new_best) = (vec![Best::default(); old.len()], vec![Best::default(); new.len()]);
    for (&(was, is), &votes) in &votes {
        old_best[was].consider(is, votes);
        new_best[is].consider(was, votes);
    }
    let chosen = old_best.iter().enumerate().filter_map(|(was, best)| Some((was, best.place?)));
    chosen.filter(|&(was, is)| new_best[is].place == Some(was)).collect()
}

/// None for a feature that several have.
fn sole_owners(side: &[Features]) -> FxHashMap<u64, Option<usize>> {
    let mut owners = FxHashMap::default();
    for (place, features) in side.iter().enumerate() {
        for &feature in &features.0 {
            owners.entry(feature).and_modify(|owner| *owner = None).or_insert(Some(place));
        }
    }
    owners
}

#[derive(Clone, Copy, Default)]
struct Best {
    /// None after a tie.
    place: Option<usize>,
    votes: usize,
}

impl Best {
    fn consider(&mut self, place: usize, votes: usize) {
        if votes >= self.votes {
            *self = Self { place: (votes > self.votes).then_some(place), votes };
        }
    }
}

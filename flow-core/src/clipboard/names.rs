//! New names for many things at once.

use rustc_hash::{FxHashMap, FxHashSet};

pub struct Names {
    /// Those of the destination.
    taken: FxHashSet<String>,
    /// Those that arrive, and those that have been made.
    reserved: FxHashSet<String>,
    /// The last number tried for each stem, so that none is tried twice.
    numbers: FxHashMap<String, usize>,
}

impl Names {
    pub fn new(taken: impl IntoIterator<Item: Into<String>>, arriving: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            taken: taken.into_iter().map(Into::into).collect(),
            reserved: arriving.into_iter().map(Into::into).collect(),
            numbers: FxHashMap::default(),
        }
    }

    /// A new name if `name` is taken: `ask_2` for `ask`, and `ask_3` for that.
    pub fn instead_of(&mut self, name: &str) -> Option<String> {
        self.taken.get(name)?;
        let is_count = |tail: &str| tail.parse::<u16>().is_ok_and(|number| number > 1) && !tail.starts_with('0');
        let counted = name.rsplit_once('_').filter(|(stem, tail)| is_count(tail) && self.taken.contains(*stem));
        let stem = counted.map_or(name, |(stem, _)| stem);
        let number = self.numbers.entry(stem.into()).or_insert(1);
        loop {
            *number += 1;
            let new = format!("{stem}_{number}");
            if !self.taken.contains(&new) && self.reserved.insert(new.clone()) {
                return Some(new);
            }
        }
    }
}

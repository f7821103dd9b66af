//! Names that are not yet taken: `stem`, then `stem_2`, `stem_3` and so on.

use rustc_hash::{FxHashMap, FxHashSet};

pub fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (1..).map(|number| numbered(stem, number)).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Makes many names, never one twice, and without counting up from the start for each.
#[derive(Default)]
pub(crate) struct NameMaker {
    given: FxHashSet<String>,
    last_numbers: FxHashMap<String, usize>,
}

impl NameMaker {
    /// `is_taken` tells of the names that were there before.
    pub fn fresh(&mut self, stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let number = self.last_numbers.entry(stem.into()).or_default();
        loop {
            *number += 1;
            let name = numbered(stem, *number);
            if !is_taken(&name) && self.given.insert(name.clone()) {
                return name;
            }
        }
    }
}

fn numbered(stem: &str, number: usize) -> String {
    if number == 1 { stem.into() } else { format!("{stem}_{number}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_neither_taken_nor_given_twice() {
        let mut maker = NameMaker::default();
        let names = ["a", "a", "a_3", "a_4", "a"].map(|stem| maker.fresh(stem, |name| name == "a_2"));
        assert_eq!(names, ["a", "a_3", "a_3_2", "a_4", "a_5"]);
    }
}

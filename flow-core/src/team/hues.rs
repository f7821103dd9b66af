//! Which colour each person is shown in.

use super::PersonId;

/// How many colours there are.
pub const HUES: usize = 8;

/// Their usual colour, unless someone before them among those `present` has it too: then one that nobody there has,
/// while any is left. Every tab sorts `present` alike, and so agrees.
pub fn hue(person: &PersonId, present: &[PersonId]) -> usize {
    let mut is_taken = [false; HUES];
    let displaced: Vec<_> = present.iter().filter(|one| std::mem::replace(&mut is_taken[usual(one)], true)).collect();
    let free = (0..HUES).filter(|hue| !is_taken[*hue]);
    displaced.into_iter().zip(free).find(|(one, _)| *one == person).map_or(usual(person), |(_, hue)| hue)
}

fn usual(person: &PersonId) -> usize {
    person.0.bytes().fold(0, |sum, byte| (sum * 31 + usize::from(byte)) % HUES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn no_two_people_in_a_flow_share_a_colour_while_there_are_enough() {
        for (step, count) in (1..=16).flat_map(|step| (1..=HUES + 2).map(move |count| (step, count))) {
            let present: Vec<_> = (0..count).map(|index| PersonId(format!("{:04x}", index * step))).collect();
            let hues: BTreeSet<_> = present.iter().map(|person| hue(person, &present)).collect();
            assert_eq!(hues.len(), count.min(HUES), "{present:?}");
            assert_eq!(hue(&present[0], &present), hue(&present[0], &[]));
        }
    }
}

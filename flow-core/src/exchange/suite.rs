//! Merging tests and mocks, by their names, and the choice of engine.

use crate::run::Response;
use crate::testing::{Suite, Test};
use std::collections::{BTreeMap, BTreeSet};

/// The result with each conflict settled for us and for them, and what conflicts.
pub fn merge(base: &Suite, ours: &Suite, theirs: &Suite) -> ([Suite; 2], Vec<String>) {
    let sides = [base, ours, theirs];
    let (tests, disputed_tests) = by_name(sides.map(named_tests), Test::merged);
    let (mocks, disputed_mocks) = by_name(sides.map(|suite| suite.mocks.iter().collect()), |_: &Response, _, _| None);
    let chosen = sides.map(|suite| suite.mode.iter().map(|id| ("the engine", id)).collect());
    let (modes, disputed_mode) = by_name(chosen, |_: &String, _, _| None);
    let suite = |side: usize| Suite {
        file: None,
        mode: modes[side].values().next().cloned(),
        mocks: mocks[side].iter().map(|(name, mock)| (name.to_string(), mock.clone())).collect(),
        tests: tests[side].values().cloned().collect(),
    };
    let disputed_tests = disputed_tests.iter().map(|(name, _)| format!("the test “{name}”"));
    let disputed = disputed_tests.chain(disputed_mocks.iter().map(|name| format!("the mock “{name}”")));
    ([suite(0), suite(1)], disputed.chain(disputed_mode.into_iter().map(String::from)).collect())
}

/// Those that share a name are numbered.
fn named_tests(suite: &Suite) -> BTreeMap<(&str, usize), &Test> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut named = BTreeMap::new();
    for test in &suite.tests {
        let count = counts.entry(&test.name).or_default();
        named.insert((test.name.as_str(), *count), test);
        *count += 1;
    }
    named
}

fn by_name<N: Ord + Copy, T: PartialEq + Clone>(
    sides: [BTreeMap<N, &T>; 3],
    blend: impl Fn(&T, &T, &T) -> Option<T>,
) -> ([BTreeMap<N, T>; 2], Vec<N>) {
    let (mut results, mut disputed) = ([BTreeMap::new(), BTreeMap::new()], Vec::new());
    for name in sides.iter().flat_map(|side| side.keys().copied()).collect::<BTreeSet<N>>() {
        let [base, ours, theirs] = sides.each_ref().map(|side| side.get(&name).copied());
        let agreed = match (base, ours, theirs) {
            _ if ours == base || ours == theirs => Some(theirs.cloned()),
            _ if theirs == base => Some(ours.cloned()),
            (Some(base), Some(ours), Some(theirs)) => blend(base, ours, theirs).map(Some),
            _ => None,
        };
        disputed.extend(agreed.is_none().then_some(name));
        for (result, own) in results.iter_mut().zip([ours, theirs]) {
            result.extend(agreed.clone().unwrap_or_else(|| own.cloned()).map(|value| (name, value)));
        }
    }
    (results, disputed)
}

//! Files of tests that come in together with their flows.

use super::namesake::plain;
use flow_core::filenames::{bare_stem, flow_stem};

/// What becomes of a file among those that were chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Flow,
    /// The tests of the file at that index.
    TestsOf(usize),
    StrayTests,
}

/// Tests go with the flow that they are named after, or with the only one when there are just the two files.
pub fn parts(names: &[String]) -> Vec<Part> {
    let names: Vec<String> = names.iter().map(|name| plain(name)).collect();
    let flows = || names.iter().enumerate().filter(|(_, name)| flow_stem(name).is_none());
    let part = |name: &String| {
        let Some(stem) = flow_stem(name) else { return Part::Flow };
        let named_in_full = flows().find(|(_, flow)| names.len() == 2 || *flow == stem);
        let owner = named_in_full.or_else(|| flows().find(|(_, flow)| bare_stem(flow) == stem));
        owner.map_or(Part::StrayTests, |(index, _)| Part::TestsOf(index))
    };
    names.iter().map(part).collect()
}

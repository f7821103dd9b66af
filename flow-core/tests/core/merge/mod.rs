//! Three-way merges.

mod cases;
mod modules;
mod properties;

use flow_core::Document;
use flow_core::merge::{Markers, Merged, OneByOne, merge};

#[track_caller]
fn merged(base: &str, ours: &str, theirs: &str) -> Merged {
    let open = |text| Document::open(text).unwrap();
    let base = (!base.is_empty()).then(|| open(base));
    merge(base, open(ours), open(theirs), &Markers::default(), &OneByOne).unwrap()
}

#[track_caller]
fn clean(base: &str, ours: &str, theirs: &str) -> String {
    let Merged { text, conflicts } = merged(base, ours, theirs);
    assert!(conflicts.is_empty(), "{conflicts:?}\n{text}");
    text
}

/// The file once someone has chosen at each marker.
fn resolved(text: &str, mut keeps_ours: impl FnMut() -> bool) -> String {
    let (mut kept, mut is_kept) = (String::new(), true);
    for line in text.trim_start_matches('\u{feff}').split_inclusive('\n') {
        match line.trim_end() {
            "<<<<<<< ours" => is_kept = keeps_ours(),
            "=======" => is_kept = !is_kept,
            ">>>>>>> theirs" => is_kept = true,
            _ if is_kept => kept.push_str(line),
            _ => {}
        }
    }
    kept
}

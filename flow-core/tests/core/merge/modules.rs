//! Merges of TypeScript modules.

use super::{clean, merged, resolved};
use crate::files::typescript::AWKWARD;

#[test]
fn both_sides_edits_and_comments_are_kept() {
    let ours = |text: &str| text.replace("Greet the", "Welcome the").replace("`Returns`", "`Refunds`");
    let theirs = |text: &str| {
        let commented = text.replace("\t\t\t{ id: 'back'", "\t\t\t// Only on Mondays.\n\t\t\t{ id: 'back'");
        commented.replace("id: 'size',", "id: 'size', // or cup").replace("large costs", "a large one costs")
    };
    assert_eq!(clean(AWKWARD, &ours(AWKWARD), &theirs(AWKWARD)), ours(&theirs(AWKWARD)));
}

#[test]
fn each_conflict_has_its_own_markers_also_within_a_template_or_a_constant() {
    let side = |word: &str| AWKWARD.replace("which tea", word).replace("`Returns`", &format!("`{word}`"));
    let result = merged(AWKWARD, &side("one"), &side("two"));
    assert_eq!((result.conflicts.len(), result.text.matches("<<<<<<< ours").count()), (2, 2), "{}", result.text);
    assert_eq!(resolved(&result.text, || true), side("one"));
    assert_eq!(resolved(&result.text, || false), side("two"));
    assert_eq!(flow_core::Document::open(&result.text).err().unwrap().code, "conflict-markers");
}

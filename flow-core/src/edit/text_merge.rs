use super::Rebase;
use similar::{DiffableStr, MergeResolution, TextMerge};

/// Merges two changes of one text, word by word. None if they touch the same words.
pub(crate) fn merge_text(base: &str, mine: &str, theirs: &str) -> Option<String> {
    merge_words(base, mine, theirs, Rebase::Merge).ok()
}

/// Fails with where the first clash starts in `mine` and in `theirs`, in bytes.
pub(crate) fn merge_words(base: &str, mine: &str, theirs: &str, how: Rebase) -> Result<String, [usize; 2]> {
    let [base, mine, theirs] = [base, mine, theirs].map(DiffableStr::tokenize_words);
    // The library merges lines, so each word stands on one, escaped.
    let lines = |words: &[&str]| words.iter().flat_map(|word| word.escape_debug().chain(['\n'])).collect::<String>();
    let (base_lines, my_lines, their_lines) = (lines(&base), lines(&mine), lines(&theirs));
    let merge = TextMerge::from_lines(&base_lines, &my_lines, &their_lines);
    let mut merged = String::new();
    for region in merge.regions() {
        let words = match region.resolution() {
            MergeResolution::Conflict if how == Rebase::Merge => {
                let length = |words: &[&str], count| words.iter().take(count).map(|word| word.len()).sum();
                return Err([length(&mine, region.ours_range().start), length(&theirs, region.theirs_range().start)]);
            }
            MergeResolution::Theirs => theirs.get(region.theirs_range()),
            _ => mine.get(region.ours_range()),
        };
        merged.extend(words.into_iter().flatten().copied());
    }
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use super::merge_text;

    #[test]
    fn changes_to_different_words_of_one_line_both_stay() {
        let merged = merge_text(
            "Ask for the name.\nBe brief.",
            "Kindly ask for the name.\nBe brief.",
            "Ask for the e-mail.\nBe brief!",
        );
        assert_eq!(merged.as_deref(), Some("Kindly ask for the e-mail.\nBe brief!"));
    }

    #[test]
    fn changes_to_the_same_word_do_not_merge() {
        assert_eq!(merge_text("Ask for the name", "Ask for the age", "Ask for the date"), None);
    }
}

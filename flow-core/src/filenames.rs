//! What the name of a file tells, and the names of the files that go with a flow.

use crate::convert::formats;
use crate::dialect::DIALECTS;
use crate::text::before;

pub const DATA_ENDINGS: [&str; 3] = ["json", "yaml", "yml"];
pub const MODULE_ENDINGS: [&str; 4] = ["ts", "mts", "js", "mjs"];
/// The modules from which a compiler makes the others.
const SOURCE_ENDINGS: [&str; 2] = ["ts", "mts"];
/// The usual one first.
pub const SUITE_ENDINGS: [&str; 2] = [".tests.yaml", ".tests.yml"];
pub const LAYOUT_ENDING: &str = ".layout.json";

/// The name without its extension, if that is one of `endings`.
fn stem_among<'n>(name: &'n str, endings: &[&str]) -> Option<&'n str> {
    let (stem, ending) = name.rsplit_once('.')?;
    endings.iter().any(|known| known.eq_ignore_ascii_case(ending)).then_some(stem)
}

pub fn is_data_name(name: &str) -> bool {
    stem_among(name, &DATA_ENDINGS).is_some()
}

/// Whether it is named as a flow in code, and is not what a compiler made of its neighbour. `has_neighbour` tells
/// whether there is a file of the same stem with that extension.
pub fn is_flow_module(name: &str, has_neighbour: impl Fn(&str) -> bool) -> bool {
    stem_among(name, &MODULE_ENDINGS).and_then(|stem| before(stem, ".flow")).is_some()
        && (stem_among(name, &SOURCE_ENDINGS).is_some() || !SOURCE_ENDINGS.into_iter().any(has_neighbour))
}

/// A file's name without its folders, its extension and the suffix of any format.
pub fn stem_of(filename: &str) -> &str {
    let name = filename.rsplit(['/', '\\']).next().unwrap_or(filename);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    formats()
        .filter(|format| !format.suffix.is_empty())
        .find_map(|format| stem.strip_suffix(format.suffix))
        .unwrap_or(stem)
}

/// `name` with all that could mean something to a file system or a shell turned into dashes.
pub fn safe_stem(name: &str) -> String {
    let is_plain =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_control() || c.is_whitespace());
    let words: Vec<&str> = name.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
    let stem = words.join("-");
    if stem.is_empty() { "flow".into() } else { stem[..stem.floor_char_boundary(120)].into() }
}

/// What the names of the files beside a flow start with.
pub fn bare_stem(flow_file: &str) -> &str {
    let stem = flow_file.rsplit_once('.').map_or(flow_file, |(stem, _)| stem);
    DIALECTS
        .iter()
        .flat_map(|dialect| dialect.silent_suffixes())
        .find_map(|suffix| before(stem, suffix))
        .unwrap_or(stem)
}

/// `lead.chat-flow.json` has `lead.tests.yaml`.
pub fn suite_name(flow_file: &str) -> String {
    [bare_stem(flow_file), SUITE_ENDINGS[0]].concat()
}

/// `lead.tests.yaml` gives `lead`. None for the name of any other kind of file.
pub fn flow_stem(suite_file: &str) -> Option<&str> {
    SUITE_ENDINGS.into_iter().find_map(|ending| before(suite_file, ending))
}

pub fn is_suite_name(file: &str) -> bool {
    flow_stem(file).is_some()
}

/// `lead.flow.ts` has `lead.layout.json`.
pub fn layout_name(flow_file: &str) -> String {
    [bare_stem(flow_file), LAYOUT_ENDING].concat()
}

pub fn is_layout_name(file: &str) -> bool {
    before(file, LAYOUT_ENDING).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiled_module_beside_its_source_is_no_flow_of_its_own() {
        let names = ["a.flow.ts", "A.Flow.MJS", "a.ts", "a.flow.json"];
        assert_eq!(names.map(|name| is_flow_module(name, |_| false)), [true, true, false, false]);
        assert_eq!(names.map(|name| is_flow_module(name, |ending| ending == "ts")), [true, false, false, false]);
    }
}

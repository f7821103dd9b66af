//! Line ends and byte order marks belong to a machine, and are no change to a flow.

const BOM: &str = "\u{feff}";

pub fn is_same(one: &str, other: &str) -> bool {
    one.trim_start_matches(BOM)
        .split_inclusive('\n')
        .map(bare)
        .eq(other.trim_start_matches(BOM).split_inclusive('\n').map(bare))
}

fn bare(line: &str) -> (&str, bool) {
    (line.trim_end_matches(['\r', '\n']), line.ends_with('\n'))
}

/// `text` with the line ends and the mark of `model`.
pub fn saved_like(text: String, model: &str) -> String {
    let text = match (crate::merge::line_break(&text), crate::merge::line_break(model)) {
        (own, wanted) if own == wanted => text,
        (_, wanted) => text.replace("\r\n", "\n").replace('\n', wanted),
    };
    [if model.starts_with(BOM) { BOM } else { "" }, text.trim_start_matches(BOM)].concat()
}

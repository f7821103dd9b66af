use super::DIALECTS;
use crate::tree::At;

/// Says what a file that no dialect recognises holds instead.
pub(super) fn explain(root: At<'_>) -> String {
    DIALECTS.iter().find_map(|dialect| dialect.explain_relative(root)).unwrap_or_else(|| {
        let formats: Vec<&str> = DIALECTS.iter().map(|dialect| dialect.label()).collect();
        let names: Vec<String> = root.entries().take(5).map(|entry| format!("`{:.40}`", entry.name())).collect();
        let content = match names.is_empty() {
            true => format!("it holds {} with no nodes or states in it", root.value().noun()),
            false => format!("it has {}, but no nodes or states", names.join(", ")),
        };
        format!("this is not a flow in a format that Turnwise knows ({}): {content}", formats.join(", "))
    })
}

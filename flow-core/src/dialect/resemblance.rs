use super::DIALECTS;

/// Whether text that cannot be parsed was likely meant as a flow: it has an entry that names nodes or states.
pub fn resembles_flow(text: &str) -> bool {
    let is_entry = |name: &str| {
        text.match_indices(name).any(|(start, _)| {
            let stands_alone = !text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            stands_alone && text[start + name.len()..].trim_start_matches(['\\', '"', '\'', ' ']).starts_with(':')
        })
    };
    DIALECTS
        .iter()
        .any(|dialect| is_entry(dialect.node_holder()) || dialect.telltale_names().iter().copied().any(is_entry))
}

//! Turning a file of one flow into a file of several. Its text is only indented, so its comments and spelling stay.

use super::Bundler;
use crate::document::{Document, Note, Snapshot, Source};
use crate::edit::{Edit, Transaction};
use crate::intent::Refusal;
use crate::syntax::Syntax;
use crate::tree::Key;
use serde_json::json;

/// Returns the flow's new key. All else keeps its key and position. In a map it goes by `name`, or else by its own.
pub fn enclose(change: &mut Transaction<'_>, bundler: &dyn Bundler, name: Option<&str>) -> Result<Key, Refusal> {
    let cannot = || Refusal(format!("This file is written in a way that cannot be turned into a {}", bundler.noun()));
    let before = change.document();
    let own_name = before.view().flows().first().map_or("", |flow| &flow.name);
    let path: Vec<&str> = bundler.map_name().into_iter().flat_map(|map| [map, name.unwrap_or(own_name)]).collect();
    let text = enclosed(&before.export().map_err(|error| Refusal(error.to_string()))?, before.syntax(), &path);
    let text = text.ok_or_else(cannot)?;

    let after = Document::open(&text).map_err(|_| cannot())?;
    let inner = bundler.holder(after.root()).and_then(|holder| holder.first_child());
    inner.filter(|inner| inner.same_content(before.root())).ok_or_else(cannot)?;

    let flow = change.new_key();
    let around = [Key::ROOT].into_iter().chain(bundler.map_name().map(|_| change.new_key())).chain([flow]);
    let keys: Vec<Key> = around.chain(before.content.tree.keys().into_iter().skip(1)).collect();
    let moved = |key: Key| if key == Key::ROOT { flow } else { key };
    let beside_file = |edit: &Edit| match edit {
        &Edit::Place { key, old, new } => Some(Edit::Place { key: moved(key), old, new }),
        Edit::Grant(waiver) => Some(Edit::Grant(waiver.moved(moved))),
        Edit::Note { key, new: Some(note), .. } => {
            Some(Edit::Note { key: *key, old: None, new: Some(Note { flow: moved(note.flow), ..note.clone() }) })
        }
        Edit::Test { .. } | Edit::Mock { .. } | Edit::Mode { .. } => Some(edit.clone()),
        _ => None,
    };
    let old = before.snapshot();
    let changes = old.changes.iter().filter_map(beside_file).collect();
    change.replace(old, Snapshot { source: Source { text: text.into(), keys: Some(keys.into()) }, changes })?;
    bundler.admit(change, flow)?;
    Ok(flow)
}

/// `text` as the only item of a list, or with a `path` as the value there.
fn enclosed(text: &str, syntax: Syntax, path: &[&str]) -> Option<String> {
    let (mark, text) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let enclosed = match syntax {
        Syntax::Json => in_json(text, path, newline),
        Syntax::Yaml => in_yaml(text, path, newline),
        Syntax::TypeScript => crate::syntax::enclose_module(text).filter(|_| path.is_empty())?,
    };
    Some(format!("{mark}{enclosed}"))
}

fn indented(text: &str, margin: &str) -> String {
    let line =
        |line: &str| if line.trim_matches(['\r', '\n']).is_empty() { line.into() } else { [margin, line].concat() };
    text.split_inclusive('\n').map(line).collect()
}

fn in_json(text: &str, path: &[&str], newline: &str) -> String {
    let (mut body, tail) = (text.trim().to_owned(), &text[text.trim_end().len()..]);
    let margins = body.lines().map(|line| &line[..line.len() - line.trim_ascii_start().len()]);
    let step = margins.clone().find(|margin| !margin.is_empty()).unwrap_or("").to_owned();
    let (newline, colon) = if margins.count() > 1 { (newline, ": ") } else { ("", ":") };
    let within = |open, inner: &str, close| format!("{open}{newline}{}{newline}{close}", indented(inner, &step));
    for name in path.iter().rev() {
        body = within('{', &format!("{}{colon}{body}", json!(name)), '}');
    }
    (if path.is_empty() { within('[', &body, ']') } else { body }) + tail
}

fn in_yaml(text: &str, path: &[&str], newline: &str) -> String {
    let is_marker = |line: &str, marker| line.strip_prefix(marker).is_some_and(is_remark);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let start = lines.iter().position(|line| !(is_remark(line) || line.starts_with('%') || is_marker(line, "---")));
    let (head, rest) = lines.split_at(start.unwrap_or(0));
    let ends = |line: &&str| is_marker(line, "...") || is_marker(line, "---");
    let (body, tail) = rest.split_at(rest.iter().position(ends).unwrap_or(rest.len()));
    let mut body = body.concat();
    for name in path.iter().rev() {
        let entry = crate::syntax::print(&json!([name]), Syntax::Yaml);
        let plain = entry.trim().strip_prefix("- ").filter(|plain| plain == name);
        body =
            format!("{}:{newline}{}", plain.map_or_else(|| json!(name).to_string(), Into::into), indented(&body, "  "));
    }
    if path.is_empty() {
        body = indented(&body, "  ").replacen(' ', "-", 1);
    }
    [head.concat(), body, tail.concat()].concat()
}

/// Whether nothing but a comment is on the line.
fn is_remark(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

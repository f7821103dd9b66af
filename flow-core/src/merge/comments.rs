//! The comments in YAML or TypeScript that their side wrote, which the tree does not hold.

use super::Written;
use super::markers::{line_break, margin, open_entries};
use super::side::Sides;
use crate::syntax::{self, Syntax};
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

#[derive(Default)]
struct Comments<'t> {
    above: Vec<&'t str>,
    /// At the end of the entry's first line, with the spaces before it.
    beside: Option<&'t str>,
}

/// `written` with their new comments, on the entries that have none there. None if there are none to add.
pub(super) fn with_theirs(written: &Written, sides: &Sides) -> Option<Written> {
    let (syntax, other) = (written.syntax, &sides.theirs.document);
    let sign = sign_of(syntax);
    (syntax != Syntax::Json && other.syntax() == syntax && other.source().text.contains(sign)).then_some(())?;
    let [base, theirs] =
        [&sides.base, &sides.theirs].map(|side| comments(&side.document.source().text, side.tree().root(), syntax));
    let (text, none) = (&*written.text, Comments::default());
    let (own, line_break) = (comments(text, written.tree.root(), syntax), line_break(text));
    let mut additions: BTreeMap<usize, String> = BTreeMap::new();
    for at in written.tree.root().descendants() {
        let Some(other) = theirs.get(&at.key()) else { continue };
        let [was, is] = [&base, &own].map(|all| all.get(&at.key()).unwrap_or(&none));
        // An entry that is put just under a comment seems to have taken it from the next.
        let next = sides.theirs.get(at.key()).and_then(At::next_sibling).and_then(|next| base.get(&next.key()));
        let is_taken = next.is_some_and(|next| next.above == other.above && !sides.base.has(at.key()));
        let is_new = is.above.is_empty() && was.above != other.above && !is_taken;
        let mut above = if is_new { other.above.clone() } else { Vec::new() };
        if let Some(remark) = other.beside.filter(|_| is.beside.is_none() && was.beside != other.beside) {
            match end_of_head(text, at, sign).filter(|&end| text[end..].starts_with(['\r', '\n']) || end == text.len())
            {
                Some(end) => additions.entry(end).or_default().push_str(remark),
                None => above.push(remark.trim_start()),
            }
        }
        if let Some((start, margin)) = margin(text, at).filter(|_| !above.is_empty()) {
            let indent = &margin[..margin.len() - margin.trim_start().len()];
            additions.entry(start).or_default().extend(above.into_iter().flat_map(|line| [indent, line, line_break]));
        }
    }
    additions.first_key_value()?;
    let (mut commented, mut copied) = (String::new(), 0);
    for (offset, addition) in additions {
        commented.extend([&text[copied..offset], &addition]);
        copied = offset;
    }
    commented.push_str(&text[copied..]);
    let (_, tree) = syntax::read(&commented, &crate::dialect::embedded_names()).ok()?;
    tree.root().same_content(written.tree.root()).then_some(())?;
    Some(Written { text: commented, tree: tree.with_keys(&written.tree.keys())?, syntax })
}

fn sign_of(syntax: Syntax) -> &'static str {
    if syntax == Syntax::TypeScript { "//" } else { "#" }
}

fn comments<'t>(text: &'t str, root: At<'_>, syntax: Syntax) -> FxHashMap<Key, Comments<'t>> {
    let sign = sign_of(syntax);
    // A line before `passed` is within a text, or is another entry's.
    let (mut found, mut passed) = (FxHashMap::default(), 0);
    for at in open_entries(root, &FxHashSet::default(), syntax).into_iter().filter(|at| at.parent().is_some()) {
        let span = at.span();
        if (span.start as usize) < passed {
            continue;
        }
        let gap = margin(text, at).and_then(|(start, _)| text.get(passed..start)).unwrap_or_default();
        let lines = gap.lines().skip(usize::from(passed > 0)).map(str::trim).collect::<Vec<_>>();
        let first = lines.iter().rposition(|line| !line.starts_with(sign)).map_or(0, |other| other + 1);
        let rest = end_of_head(text, at, sign).map(|end| &text[end..]);
        let beside = rest.filter(|rest| rest.trim_start_matches([' ', '\t']).starts_with(sign));
        let comments = Comments { above: lines[first..].to_vec(), beside: beside.and_then(|rest| rest.lines().next()) };
        if !comments.above.is_empty() || comments.beside.is_some() {
            found.insert(at.key(), comments);
        }
        passed = if at.first_child().is_some() { span.start } else { span.end } as usize;
    }
    found
}

/// Where a remark on the entry would start: after a value on one line, or else after its name or its `|`.
fn end_of_head(text: &str, at: At<'_>, sign: &str) -> Option<usize> {
    let (start, value_start, end) = (at.span().start as usize, at.span().value_start as usize, at.span().end as usize);
    let value = text.get(value_start..end)?;
    let is_block = at.first_child().is_some() && !value.starts_with(['[', '{']);
    if !is_block && !value.contains('\n') {
        return Some(end + usize::from(text[end..].starts_with(',')));
    }
    let is_lines = value.starts_with(['|', '>']);
    let head = text.get(start..if is_lines { end } else { at.first_child()?.span().start as usize })?;
    let (line, _) = head.split_once('\n')?;
    Some(start + line.split_once(&format!(" {sign}")).map_or(line, |(code, _)| code).trim_end().len())
}

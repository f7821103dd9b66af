//! JSON Pointers in which an item of a list goes by its id, or by `#` and its place.

use crate::document::Document;
use crate::tree::At;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Reached<'d> {
    pub at: At<'d>,
    /// Otherwise it is the last entry on the way that exists.
    pub is_exact: bool,
}

fn steps(path: &str) -> impl Iterator<Item = String> {
    path.trim().split('/').filter(|step| !step.is_empty()).map(|step| step.replace("~1", "/").replace("~0", "~"))
}

fn id_of(item: At<'_>) -> Option<&str> {
    item.get("id")?.as_shown().filter(|id| !id.is_empty() && !id.starts_with('#'))
}

/// Each child, with the step that leads to it.
pub fn children(of: At<'_>) -> impl Iterator<Item = (String, At<'_>)> {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    of.items().filter_map(id_of).for_each(|id| *uses.entry(id).or_default() += 1);
    of.children().enumerate().map(move |(index, child)| {
        let name = if of.is_map() { Some(child.name()) } else { id_of(child).filter(|id| uses[id] == 1) };
        (name.map_or_else(|| format!("#{index}"), |name| name.replace('~', "~0").replace('/', "~1")), child)
    })
}

pub fn of(at: At<'_>) -> String {
    let Some(parent) = at.parent() else { return String::new() };
    let step = children(parent).find(|(_, child)| child.key() == at.key()).map(|(step, _)| step);
    format!("{}/{}", of(parent), step.unwrap_or_default())
}

/// The last entry on the way that exists in `now`, and the steps beyond it. Places are those of `shown`, so that
/// they mean the same after an item has been removed.
pub fn follow<'d>(now: &'d Document, shown: &Document, path: &str) -> (At<'d>, Vec<String>) {
    let (mut at, mut steps) = (now.root(), steps(path).peekable());
    let child = |at: At<'d>, step: &str| {
        if !at.is_list() {
            return at.get(step);
        }
        at.items().find(|item| id_of(*item) == Some(step)).or_else(|| {
            let place: usize = step.strip_prefix('#').unwrap_or(step).parse().ok()?;
            let before = shown.get(at.key()).map(At::items).unwrap_or_default();
            match before.clone().nth(place) {
                Some(item) => now.get(item.key()),
                None => at.items().filter(|item| shown.get(item.key()).is_none()).nth(place - before.count()),
            }
        })
    };
    while let Some(next) = steps.peek().and_then(|step| child(at, step)) {
        at = next;
        steps.next();
    }
    (at, steps.collect())
}

/// None if that is the whole file.
pub fn nearest<'d>(document: &'d Document, path: &str) -> Option<Reached<'d>> {
    let (at, beyond) = follow(document, document, path);
    at.parent().map(|_| Reached { at, is_exact: beyond.is_empty() })
}

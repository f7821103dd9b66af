//! What the model is shown of a file: all of it if that is small, and otherwise what matters most, with an outline.

use super::{masks, path};
use crate::document::Document;
use crate::generate::ChangeWanted;
use crate::secrets::Secrets;
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};

/// In bytes, of which about four make a token. A file up to this size is shown whole.
const ROOM: usize = 20_000;
/// What was selected or asked for may take more.
const ROOM_FOR_NAMED: usize = 64_000;
const ROOM_FOR_OUTLINE: usize = 10_000;
/// No more is lost by writing over a value that was not shown than the comparison shows at a glance.
const SHORT: usize = 80;
const MOST_WORDS: usize = 48;
const MOST_SELECTED: usize = 50;

/// What the designer and the model have pointed at.
pub struct Interest {
    flow: Option<Key>,
    selection: Vec<Key>,
    read: Vec<Key>,
    /// In lower case.
    sought: Vec<String>,
    words: Vec<String>,
}

impl Interest {
    pub fn of(document: &Document, wanted: &ChangeWanted, request: &str) -> Self {
        let words = request.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 2);
        let selection = wanted.selection.iter().copied().filter(|key| document.get(*key).is_some());
        Self {
            flow: wanted.flow.filter(|_| document.view().flows().len() > 1),
            selection: selection.collect(),
            read: Vec::new(),
            sought: Vec::new(),
            words: words.map(str::to_lowercase).take(MOST_WORDS).collect(),
        }
    }

    pub fn add(&mut self, entry: Option<At<'_>>, words: &str) {
        match words.trim() {
            "" => self.read.extend(entry.map(At::key)),
            words if self.sought.len() < MOST_WORDS => self.sought.push(words.to_lowercase()),
            _ => {}
        }
    }
}

/// One line: a node, an item of a list, or a setting.
struct Unit<'d> {
    path: String,
    at: At<'d>,
    size: usize,
}

#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    hidden: FxHashSet<Key>,
}

impl Excerpt {
    pub fn of(document: &Document, interest: &Interest, secrets: &Secrets) -> Self {
        let units = units(document);
        let (mut lines, mut hidden) = (vec![None; units.len()], FxHashSet::default());
        let (mut used, mut outlined) = (0, 0);
        for (index, is_named) in by_interest(document, &units, interest) {
            let Unit { path, at, size } = &units[index];
            if used + size <= if is_named { ROOM_FOR_NAMED } else { ROOM } {
                used += size;
                lines[index] = Some(format!("{} = {}\n", secrets.mask(path), masks::shown(document, *at, secrets)));
                continue;
            }
            hidden.insert(at.key());
            if outlined < ROOM_FOR_OUTLINE {
                let line = secrets.mask(&format!("{path} (not shown){}\n", outline(document, *at)));
                outlined += line.len();
                lines[index] = Some(line);
            }
        }
        let unlisted = lines.iter().filter(|line| line.is_none()).count();
        let mut text: String = ["The file:\n".into()].into_iter().chain(lines.into_iter().flatten()).collect();
        if unlisted > 0 {
            text += &format!("{unlisted} further entries are not listed.\n");
        }
        let paths = |keys: &[Key]| {
            let paths = keys.iter().take(MOST_SELECTED).filter_map(|key| document.get(*key)).map(path::of);
            secrets.mask(&paths.collect::<Vec<_>>().join(", "))
        };
        for (keys, label) in [(interest.flow.as_slice(), "is looking at"), (&interest.selection[..], "has selected")] {
            text.extend((!keys.is_empty()).then(|| format!("The user {label}: {}\n", paths(keys))));
        }
        Self { text, hidden }
    }

    /// Whether it holds more than a word or two that were not shown.
    pub fn hides(&self, at: At<'_>) -> bool {
        let is_short = !at.value().is_container() && at.as_shown().unwrap_or_default().len() <= SHORT;
        !is_short && at.ancestors().chain(at.descendants()).any(|it| self.hidden.contains(&it.key()))
    }
}

fn units(document: &Document) -> Vec<Unit<'_>> {
    let nodes: FxHashSet<Key> = document.view().flows().iter().flat_map(|flow| flow.nodes()).map(|it| it.key).collect();
    let around = nodes.iter().filter_map(|key| document.get(*key)).flat_map(|node| node.ancestors().skip(1));
    let around: FxHashSet<Key> = around.map(At::key).chain([document.root().key()]).collect();
    let (mut units, mut waiting) = (Vec::new(), vec![(String::new(), document.root())]);
    while let Some((path, at)) = waiting.pop() {
        let is_rows = !nodes.contains(&at.key()) && at.items().any(At::is_map);
        if is_rows || around.contains(&at.key()) {
            let first = waiting.len();
            waiting.extend(path::children(at).map(|(step, child)| (format!("{path}/{step}"), child)));
            waiting[first..].reverse();
        } else {
            let size = at.descendants().map(|it| it.name().len() + it.as_shown().map_or(0, str::len) + 6);
            units.push(Unit { size: path.len() + size.sum::<usize>(), path, at });
        }
    }
    units
}

/// The index of each unit, and whether it was pointed at. Those come first, then what they are joined to, then
/// those with the rarest words of the request.
fn by_interest(document: &Document, units: &[Unit<'_>], interest: &Interest) -> Vec<(usize, bool)> {
    let places: FxHashMap<Key, usize> = units.iter().enumerate().map(|(index, unit)| (unit.at.key(), index)).collect();
    let units_of = |key: Key| {
        let related = document.get(key).into_iter().flat_map(|at| at.ancestors().chain(at.descendants()));
        related.filter_map(|at| places.get(&at.key()).copied())
    };
    let texts: Vec<String> = units.iter().map(searched).collect();
    let holding = |word: &str| -> Vec<usize> { (0..texts.len()).filter(|&it| texts[it].contains(word)).collect() };
    let mut scores = vec![0.0_f64; units.len()];
    for word in &interest.words {
        let holders = holding(word);
        for &index in &holders {
            let is_its_name = units[index].path.to_lowercase().contains(word);
            scores[index] += if is_its_name { 5.0 } else { 1.0 } / holders.len() as f64;
        }
    }
    let selected: FxHashSet<Key> = interest.selection.iter().copied().collect();
    for flow in document.view().flows() {
        for edge in flow.edges() {
            let ends = [flow.source_of(edge), flow.target_of(edge)].into_iter().flatten().map(|node| node.key);
            let parts = ends.chain([edge.key]);
            if parts.clone().any(|key| selected.contains(&key)) {
                parts.flat_map(units_of).for_each(|index| scores[index] += 10.0);
            }
        }
    }
    // The model's latest wish first, or it could never be met.
    let pointed = interest.read.iter().rev().chain(&interest.selection).flat_map(|key| units_of(*key));
    let named = pointed.chain(interest.sought.iter().rev().flat_map(|words| holding(words)));
    let mut rest: Vec<usize> = (0..units.len()).collect();
    rest.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let mut is_listed = vec![false; units.len()];
    let all = named.map(|index| (index, true)).chain(rest.into_iter().map(|index| (index, false)));
    all.filter(|(index, _)| !std::mem::replace(&mut is_listed[*index], true)).collect()
}

fn searched(unit: &Unit<'_>) -> String {
    let texts = [&*unit.path].into_iter().chain(unit.at.descendants().filter_map(At::as_str));
    texts.collect::<Vec<_>>().join("\n").to_lowercase()
}

/// What a node is, and where it leads.
fn outline(document: &Document, at: At<'_>) -> String {
    let Some((flow, node)) = document.view().node(at.key()) else { return String::new() };
    let targets = flow.edges_from(node).filter_map(|edge| edge.target.id.as_deref()).take(12);
    format!(" {} -> {}", node.kind.id, targets.collect::<Vec<_>>().join(", "))
}

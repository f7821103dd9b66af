//! From an entry of a result back to the code that wrote it.

use flow_core::Key;
use flow_core::document::{Module, Origin, Origins, Sought};
use flow_core::syntax::Lines;
use flow_core::tree::{At, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::sync::Arc;

/// Numbers a literal among all that a process has compiled.
pub type Site = u64;

/// What a module has written out. Offsets are in bytes.
#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub module: Arc<Module>,
    /// That of its first literal. The others follow.
    pub first_site: Site,
    pub literals: Vec<Literal>,
    /// Each string, clipped, and where it is.
    pub strings: Vec<(String, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Literal {
    pub start: u32,
    pub members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    /// Empty in a list.
    pub name: String,
    pub start: u32,
    pub value_start: u32,
    /// Its value, clipped, if that is written out and is no list or map.
    pub scalar: Option<String>,
}

/// As much of a value as is needed to know it again.
pub fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}

#[derive(Serialize, Deserialize)]
pub struct Trace {
    /// The entry module first.
    pub outlines: Vec<Arc<Outline>>,
    /// The literal, if any, that made each list and map of the result, in the order of its text.
    pub sites: Vec<Option<Site>>,
}

/// The index of the outline that has the literal, and the literal.
pub fn literal_at(outlines: &[Arc<Outline>], site: Site) -> Option<(usize, &Literal)> {
    outlines.iter().enumerate().find_map(|(index, outline)| {
        Some((index, outline.literals.get(usize::try_from(site.checked_sub(outline.first_site)?).ok()?)?))
    })
}

impl Origins for Trace {
    fn find(&self, root: At<'_>, sought: &[Sought<'_>]) -> Vec<Origin> {
        let finder = Finder::new(self, root);
        let lines: Vec<Lines<'_>> = self.outlines.iter().map(|outline| Lines::new(&outline.module.text)).collect();
        let origin = |sought: &Sought<'_>| {
            let ((index, offset), is_exact) = finder.place(*sought);
            let position = lines.get(index)?.position(offset as usize);
            Some(Origin { module: self.outlines.get(index)?.module.clone(), position, is_exact })
        };
        sought.iter().filter_map(origin).collect()
    }
}

/// The index of an outline, and an offset in its text.
type Place = (usize, u32);

/// Holds None for what is written more than once.
struct Unique<K>(FxHashMap<K, Option<Place>>);

impl<K: Eq + Hash> FromIterator<(K, Place)> for Unique<K> {
    fn from_iter<I: IntoIterator<Item = (K, Place)>>(written: I) -> Self {
        let mut places = FxHashMap::default();
        for (key, place) in written {
            places.entry(key).and_modify(|earlier| *earlier = None).or_insert(Some(place));
        }
        Self(places)
    }
}

struct Finder<'t> {
    outlines: &'t [Arc<Outline>],
    sites: FxHashMap<Key, Site>,
    /// How many entries each literal made.
    uses: FxHashMap<Site, usize>,
    names: Unique<&'t str>,
    members: Unique<(&'t str, &'t str)>,
    strings: Unique<&'t str>,
}

impl<'t> Finder<'t> {
    fn new(trace: &'t Trace, root: At<'_>) -> Self {
        // To the code, JSON inside a string was only a string.
        let is_embedded = |at: At<'_>| at.ancestors().any(|around| *around.value() == Value::EmbeddedMap);
        let containers = root.walk().map(|(_, at)| at).filter(|at| at.value().is_container() && !is_embedded(*at));
        let sites: FxHashMap<Key, Site> =
            containers.zip(&trace.sites).filter_map(|(at, site)| Some((at.key(), (*site)?))).collect();
        let mut uses = FxHashMap::default();
        sites.values().for_each(|site| *uses.entry(*site).or_default() += 1);
        let outlines = || trace.outlines.iter().enumerate();
        let members = || {
            outlines().flat_map(|(index, it)| it.literals.iter().flat_map(|it| &it.members).map(move |it| (index, it)))
        };
        let valued =
            members().filter_map(|(index, it)| Some(((&*it.name, it.scalar.as_deref()?), (index, it.value_start))));
        let strings = outlines().flat_map(|(index, it)| it.strings.iter().map(move |it| (&*it.0, (index, it.1))));
        Self {
            outlines: &trace.outlines,
            sites,
            uses,
            names: members().map(|(index, it)| (&*it.name, (index, it.start))).collect(),
            members: valued.collect(),
            strings: strings.collect(),
        }
    }

    fn literal(&self, at: At<'_>) -> Option<(usize, &'t Literal)> {
        literal_at(self.outlines, *self.sites.get(&at.key())?)
    }

    /// And whether that is exact.
    fn place(&self, sought: Sought<'_>) -> (Place, bool) {
        let (entry, found) = match sought {
            Sought::Name(entry) => (entry, self.name(entry)),
            Sought::Value(entry) if entry.value().is_container() => (entry, self.container(entry)),
            Sought::Value(entry) => (entry, self.scalar(entry)),
        };
        let around = || entry.ancestors().find_map(|at| self.literal(at)).map(|(index, it)| (index, it.start));
        found.unwrap_or_else(|| (around().unwrap_or_default(), false))
    }

    /// The entry as the literal around it has it. A spread or an assignment may have replaced its value since.
    fn member(&self, entry: At<'_>) -> Option<(usize, &'t Member)> {
        let parent = entry.parent()?;
        let (index, literal) = self.literal(parent)?;
        let is_it = |member: &&Member| match parent.is_list() {
            true => member.scalar.as_deref() == entry.as_shown().map(clipped),
            false => member.name == entry.name(),
        };
        Some((index, literal.members.iter().rfind(is_it)?))
    }

    fn name(&self, entry: At<'_>) -> Option<(Place, bool)> {
        let own = self.member(entry).map(|(index, member)| (index, member.start));
        Some((own.or_else(|| *self.names.0.get(entry.name())?)?, true))
    }

    fn container(&self, entry: At<'_>) -> Option<(Place, bool)> {
        let (index, literal) = self.literal(entry)?;
        Some(((index, literal.start), self.uses.get(self.sites.get(&entry.key())?) == Some(&1)))
    }

    fn scalar(&self, entry: At<'_>) -> Option<(Place, bool)> {
        let value = entry.as_shown().map(clipped);
        let member = self.member(entry);
        let own = member.map(|(index, member)| (index, member.value_start));
        let spread = match member.map(|(_, member)| member.scalar.as_deref()) {
            Some(Some(written)) if Some(written) == value => return Some((own?, true)),
            Some(None) => None,
            _ => value.and_then(|value| *self.members.0.get(&(entry.name(), value))?),
        };
        // Such as a helper's argument, or a constant.
        let passed = || *self.strings.0.get(clipped(entry.as_str()?))?;
        Some((spread.or_else(passed).or(own)?, false))
    }
}

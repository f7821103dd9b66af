//! A file's value tree: ordered, with unknown and repeated fields kept, and a key on every entry.

mod builder;
mod cursor;
mod key;
mod value;

pub use builder::{TooDeep, TreeBuilder};
pub use cursor::{At, Children};
pub use key::{Key, KeyMaker};
#[cfg(feature = "openapi")]
pub use value::Held;
pub use value::{Name, Row, Subtree, Value};

use rustc_hash::FxHashMap;

/// Where an entry stood in the text that it was read from, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The start of its name in a map, and of its value elsewhere.
    pub start: u32,
    pub value_start: u32,
    pub end: u32,
}

type Index = u32;
const NONE: Index = Index::MAX;
const VACANT: Key = Key(u64::MAX);

#[derive(Clone, Debug)]
struct Slot {
    key: Key,
    name: Option<Name>,
    value: Value,
    span: Span,
    parent: Index,
    previous: Index,
    next: Index,
    first: Index,
    last: Index,
    /// The `mark` of each name that a child has had. Most fields are absent, and this tells so at once.
    names: u64,
}

fn mark(name: &str) -> u64 {
    let [first, last] = [name.bytes().next(), name.bytes().next_back()].map(|byte| usize::from(byte.unwrap_or(0)));
    1 << ((name.len() * 11 + first * 5 + last) % 64)
}

/// Entries linked in an arena, so that finding, inserting and removing by key take constant time.
#[derive(Clone, Debug)]
pub struct Tree {
    slots: Vec<Slot>,
    /// Only the keys that differ from their index. Those of an import never do.
    displaced: FxHashMap<Key, Index>,
    vacant: Vec<Index>,
    is_edited: bool,
}

impl Tree {
    pub fn root(&self) -> At<'_> {
        At::new(self, 0)
    }

    pub fn get(&self, key: Key) -> Option<At<'_>> {
        self.index_of(key).map(|index| At::new(self, index))
    }

    /// Gives the entries `keys`, in document order. Fails unless there is one distinct key for each.
    pub fn with_keys(mut self, keys: &[Key]) -> Option<Self> {
        let order: Vec<Index> = self.root().descendants().map(At::index).collect();
        if order.len() != keys.len() || keys.first() != Some(&Key::ROOT) {
            return None;
        }
        self.displaced.clear();
        self.slots.iter_mut().for_each(|slot| slot.key = VACANT);
        for (index, &key) in order.into_iter().zip(keys) {
            if !self.is_free(key) {
                return None;
            }
            self.register(key, index);
        }
        Some(self)
    }

    /// No fewer than its entries.
    pub(crate) fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// Every key, in document order.
    pub fn keys(&self) -> Vec<Key> {
        self.root().descendants().map(At::key).collect()
    }

    /// False only if it is exactly as it was read.
    pub(crate) fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub(crate) fn is_free(&self, key: Key) -> bool {
        key != VACANT && self.index_of(key).is_none()
    }

    pub(crate) fn set_value(&mut self, key: Key, value: Value) -> Option<()> {
        self.is_edited = true;
        let index = self.index_of(key)?;
        self.slot_mut(index).value = value;
        Some(())
    }

    pub(crate) fn set_name(&mut self, key: Key, name: Name) -> Option<()> {
        self.is_edited = true;
        let index = self.index_of(key)?;
        self.slot_mut(index).name = Some(name);
        self.list_name(index);
        Some(())
    }

    /// `rows` must be well formed and hold free keys only; `after` is a child of `parent`, or none for the front.
    pub(crate) fn insert(&mut self, parent: Key, after: Option<Key>, rows: &[Row]) -> Option<()> {
        self.is_edited = true;
        let mut ancestors = vec![self.index_of(parent)?];
        for row in rows {
            ancestors.truncate(usize::from(row.depth) + 1);
            let parent = *ancestors.last()?;
            let after = if row.depth == 0 { self.index_or_none(after) } else { self.slot(parent).last };
            let index = self.allocate(row.key, row.name.clone(), row.value.clone(), Span::default());
            self.link(index, parent, after);
            ancestors.push(index);
        }
        Some(())
    }

    pub(crate) fn remove(&mut self, key: Key) -> Option<()> {
        self.is_edited = true;
        let doomed: Vec<Index> = self.get(key)?.descendants().map(At::index).collect();
        self.unlink(*doomed.first()?);
        for &index in &doomed {
            let slot = self.slot_mut(index);
            slot.value = Value::Null;
            let key = std::mem::replace(&mut slot.key, VACANT);
            self.displaced.remove(&key);
        }
        self.vacant.extend(doomed);
        Some(())
    }

    pub(crate) fn reorder(&mut self, key: Key, after: Option<Key>) -> Option<()> {
        self.is_edited = true;
        let index = self.index_of(key)?;
        self.unlink(index);
        self.link(index, self.slot(index).parent, self.index_or_none(after));
        Some(())
    }

    fn index_of(&self, key: Key) -> Option<Index> {
        let in_place =
            Index::try_from(key.0).ok().filter(|&i| self.slots.get(i as usize).is_some_and(|s| s.key == key));
        in_place.or_else(|| self.displaced.get(&key).copied())
    }

    fn index_or_none(&self, key: Option<Key>) -> Index {
        key.and_then(|key| self.index_of(key)).unwrap_or(NONE)
    }

    fn slot(&self, index: Index) -> &Slot {
        &self.slots[index as usize]
    }

    fn slot_mut(&mut self, index: Index) -> &mut Slot {
        &mut self.slots[index as usize]
    }

    fn register(&mut self, key: Key, index: Index) {
        self.slot_mut(index).key = key;
        if key.0 != u64::from(index) {
            self.displaced.insert(key, index);
        }
    }

    fn allocate(&mut self, key: Key, name: Option<Name>, value: Value, span: Span) -> Index {
        let [parent, previous, next, first, last] = [NONE; 5];
        let slot = Slot { key, name, value, span, parent, previous, next, first, last, names: 0 };
        let index = match self.vacant.pop() {
            Some(index) => {
                *self.slot_mut(index) = slot;
                index
            }
            None => {
                self.slots.push(slot);
                (self.slots.len() - 1) as Index
            }
        };
        self.register(key, index);
        index
    }

    fn link(&mut self, index: Index, parent: Index, previous: Index) {
        let next = if previous == NONE { self.slot(parent).first } else { self.slot(previous).next };
        self.slot_mut(index).parent = parent;
        self.join(parent, previous, index);
        self.join(parent, index, next);
        self.list_name(index);
    }

    fn list_name(&mut self, child: Index) {
        let Slot { name, parent, .. } = self.slot(child);
        let (parent, mark) = (*parent as usize, mark(name.as_ref().map_or("", Name::as_str)));
        self.slots.get_mut(parent).into_iter().for_each(|parent| parent.names |= mark);
    }

    fn unlink(&mut self, index: Index) {
        let &Slot { parent, previous, next, .. } = self.slot(index);
        self.join(parent, previous, next);
    }

    /// Makes two children of `parent` neighbours. `NONE` stands for either end of the list.
    fn join(&mut self, parent: Index, left: Index, right: Index) {
        match left {
            NONE => self.slot_mut(parent).first = right,
            _ => self.slot_mut(left).next = right,
        }
        match right {
            NONE => self.slot_mut(parent).last = left,
            _ => self.slot_mut(right).previous = left,
        }
    }
}

//! Changing a file of tests, with its comments and layout kept.

use super::{Suite, SuiteFile, Test};
use crate::run::Json;
use crate::syntax::{self, Syntax, WriteError};
use crate::tree::{At, Key, KeyMaker, Name, Row, Tree, Value};

impl Suite {
    /// `text` with these tests in place of its own, of which they are a revision with perhaps more at the end.
    pub fn revised(text: &str, tests: &[Test]) -> Result<String, WriteError> {
        Self::revising(text, |before| Self { tests: tests.to_vec(), ..before.clone() })
    }

    /// `text` with the tests and mocks that `revise` makes of its own.
    pub(super) fn revising(text: &str, revise: impl FnOnce(&Self) -> Self) -> Result<String, WriteError> {
        let unreadable = |error: syntax::ReadError| WriteError(error.to_string());
        let before = SuiteFile::read(text).map_err(unreadable)?.suite;
        let after = revise(&before);
        if before == after {
            return Ok(text.into());
        }
        let read = syntax::read_to_rewrite(text, &[]).ok().filter(|(_, tree)| tree.root().is_map());
        let Some((parsed, old)) = read else {
            let remarks: String =
                text.lines().filter(|line| line.contains('#')).flat_map(|line| [line, "\n"]).collect();
            return Ok(remarks + &after.to_yaml());
        };
        let mut reviser = Reviser { tree: old.clone(), keys: KeyMaker::seeded(0) };
        reviser.revise(old.root(), &before.written(), &after.written());
        let (written, _) = syntax::rewrite(text, &parsed, old, &reviser.tree, &[])?;
        match Self::read(&written).map_err(unreadable)? == after {
            true => Ok(written),
            false => Err(WriteError("the text would not read back as the same tests".into())),
        }
    }
}

struct Reviser {
    tree: Tree,
    keys: KeyMaker,
}

impl Reviser {
    /// `at` is an entry as the file has it, which we would write as `old`, and is to mean `new`.
    fn revise(&mut self, at: At<'_>, old: &Json, new: &Json) {
        match (old, new) {
            _ if old == new => {}
            (Json::Object(old), Json::Object(new)) if at.is_map() => {
                let gone = at.entries().filter(|it| old.contains_key(it.name()) && !new.contains_key(it.name()));
                gone.for_each(|entry| _ = self.tree.remove(entry.key()));
                for (name, value) in new {
                    match at.get(name) {
                        Some(entry) => self.revise(entry, old.get(name).unwrap_or(&Json::Null), value),
                        None if old.get(name) == Some(value) => {}
                        // After the tests, nobody would see it.
                        None if name == "mode" && at.key() == Key::ROOT => {
                            self.insert(Key::ROOT, at.get("file").map(At::key), Some(name), value);
                        }
                        None => self.append(at.key(), Some(name), value),
                    }
                }
            }
            (Json::Array(old), Json::Array(new)) if at.is_list() => {
                // A node that joins or leaves a path moves no comment on those after it.
                let kept = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
                let (old, new) = (&old[..old.len() - kept], &new[..new.len() - kept]);
                let mut after = None;
                for (index, (item, old)) in at.items().zip(old).enumerate() {
                    match new.get(index) {
                        Some(new) => self.revise(item, old, new),
                        None => _ = self.tree.remove(item.key()),
                    }
                    after = Some(item.key());
                }
                new.iter().skip(old.len()).for_each(|new| after = Some(self.insert(at.key(), after, None, new)));
            }
            _ => {
                at.children().for_each(|child| _ = self.tree.remove(child.key()));
                self.tree.set_value(at.key(), value(new));
                children(new).for_each(|(name, child)| self.append(at.key(), name, child));
            }
        }
    }

    fn append(&mut self, parent: Key, name: Option<&str>, data: &Json) {
        let after = self.tree.get(parent).and_then(At::last_child).map(At::key);
        self.insert(parent, after, name, data);
    }

    fn insert(&mut self, parent: Key, after: Option<Key>, name: Option<&str>, data: &Json) -> Key {
        let key = self.keys.key();
        self.tree.insert(parent, after, &[Row { depth: 0, key, name: name.map(Name::from), value: value(data) }]);
        children(data).for_each(|(name, child)| self.append(key, name, child));
        key
    }
}

fn value(data: &Json) -> Value {
    // YAML has its own spelling of some numbers.
    if data.is_f64() { Value::Number(syntax::print(data, Syntax::Yaml).trim().into()) } else { Value::of(data) }
}

fn children(data: &Json) -> impl Iterator<Item = (Option<&str>, &Json)> {
    let entries = data.as_object().into_iter().flatten().map(|(name, entry)| (Some(name.as_str()), entry));
    data.as_array().into_iter().flatten().map(|item| (None, item)).chain(entries)
}

//! Tests and mocks as a document keeps them beside its file, and changing them.

use super::{Suite, Test};
use crate::document::Document;
use crate::edit::{Edit, Transaction};
use crate::intent::Refusal;
use crate::limits::{MAX_MOCKS, MAX_SUITE_BYTES, MAX_TEST_BYTES, MAX_TEST_DEPTH, MAX_TESTS};
use crate::run::{Json, Mocks, Mode, Response};
use crate::tree::Key;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Kept {
    pub tests: BTreeMap<Key, Arc<Test>>,
    pub mocks: Mocks,
    /// The id of the engine that was chosen.
    pub mode: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TestChange {
    /// A name that is taken gets a number. `Performed::added` is the key of the first.
    Add(Vec<Test>),
    Rename {
        test: Key,
        name: String,
    },
    Replace {
        key: Key,
        test: Box<Test>,
    },
    Delete(Key),
    /// None deletes the mock.
    SetMock {
        name: String,
        response: Option<Response>,
    },
    /// Has the flow remember that engine.
    SetMode(&'static Mode),
    /// Replaces the tests and mocks of the same names, and adds the others. An engine that it names is taken.
    Import(Suite),
}

impl Document {
    /// In the order of their names.
    pub fn tests(&self) -> Vec<(Key, &Test)> {
        let mut tests: Vec<(Key, &Test)> = self.content.kept.tests.iter().map(|(key, test)| (*key, &**test)).collect();
        tests.sort_by_cached_key(|(_, test)| test.name.to_lowercase());
        tests
    }

    pub fn test(&self, key: Key) -> Option<&Test> {
        self.content.kept.tests.get(&key).map(Arc::as_ref)
    }

    pub fn mocks(&self) -> &Mocks {
        &self.content.kept.mocks
    }

    pub fn suite(&self) -> Suite {
        let tests = self.tests().into_iter().map(|(_, test)| test.clone()).collect();
        Suite { file: None, mode: self.content.kept.mode.clone(), mocks: self.mocks().clone(), tests }
    }

    /// The file to save beside the flow, under [`crate::filenames::suite_name`].
    pub fn suite_text(&self) -> String {
        self.suite().to_yaml()
    }
}

impl Test {
    /// With the changes of both, as when two people each rename a node that it goes through. None if they clash.
    pub(crate) fn merged(base: &Self, mine: &Self, theirs: &Self) -> Option<Self> {
        let [base, mine, theirs] = [base, mine, theirs].map(as_json);
        serde_json::from_value(merged(&base, &mine, &theirs)?).ok()
    }
}

/// Lists and maps merge entry by entry, where neither side has added or removed one.
fn merged(base: &Json, mine: &Json, theirs: &Json) -> Option<Json> {
    match (base, mine, theirs) {
        _ if mine == base || mine == theirs => Some(theirs.clone()),
        _ if theirs == base => Some(mine.clone()),
        (Json::Array(base), Json::Array(mine), Json::Array(theirs))
            if [mine.len(), theirs.len()] == [base.len(); 2] =>
        {
            base.iter().zip(mine).zip(theirs).map(|((base, mine), theirs)| merged(base, mine, theirs)).collect()
        }
        (Json::Object(base), Json::Object(mine), Json::Object(theirs))
            if [mine.len(), theirs.len()] == [base.len(); 2] =>
        {
            base.iter().map(|(name, base)| Some((name, merged(base, mine.get(name)?, theirs.get(name)?)?))).collect()
        }
        _ => None,
    }
}

impl Kept {
    /// The edits that make these from none.
    pub fn edits(&self) -> impl Iterator<Item = Edit> {
        let tests = self.tests.iter().map(|(&key, test)| Edit::Test { key, old: None, new: Some(test.clone()) });
        let mock = |(name, mock): (&String, &Response)| Edit::Mock {
            name: name.clone(),
            old: None,
            new: Some(Box::new(mock.clone())),
        };
        let mode = self.mode.clone().map(|id| Edit::Mode { old: None, new: Some(id) });
        tests.chain(self.mocks.iter().map(mock)).chain(mode)
    }

    /// Why that test cannot be kept.
    pub fn objection_to_test(&self, key: Key, test: &Test) -> Option<String> {
        if self.tests.len() >= MAX_TESTS && !self.tests.contains_key(&key) {
            return Some(format!("A file can have {MAX_TESTS} tests, and no more"));
        }
        if test.name.trim().is_empty() {
            return Some("A test needs a name".into());
        }
        if test.steps.iter().skip(1).any(|step| step.event.is_none()) {
            return Some("Only the first step of a test can be without an event".into());
        }
        excess("test", &as_json(test))
    }

    pub fn objection_to_mock(&self, name: &str, mock: &Response) -> Option<String> {
        if self.mocks.len() >= MAX_MOCKS && !self.mocks.contains_key(name) {
            return Some(format!("A file can have {MAX_MOCKS} mocks, and no more"));
        }
        excess("mock", &Json::from_iter([(name, as_json(mock))]))
    }

    fn bytes(&self) -> usize {
        let tests = self.tests.values().map(|test| as_json(test).to_string().len());
        tests.sum::<usize>() + as_json(&self.mocks).to_string().len()
    }
}

pub(super) fn as_json(value: &impl Serialize) -> Json {
    serde_json::to_value(value).unwrap_or_default()
}

fn excess(noun: &str, data: &Json) -> Option<String> {
    if is_deeper(data, MAX_TEST_DEPTH) {
        return Some(format!("The {noun} nests lists and maps more than {MAX_TEST_DEPTH} levels deep"));
    }
    let is_large = data.to_string().len() > MAX_TEST_BYTES;
    is_large.then(|| format!("The {noun} is larger than the limit of {} kB", MAX_TEST_BYTES >> 10))
}

fn is_deeper(data: &Json, levels: usize) -> bool {
    let mut inner =
        data.as_array().into_iter().flatten().chain(data.as_object().into_iter().flat_map(|it| it.values()));
    inner.any(|inner| levels == 0 || is_deeper(inner, levels - 1))
}

/// `name`, or that with the first number which makes it free.
pub(super) fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

impl TestChange {
    pub(crate) fn carry_out(&self, change: &mut Transaction<'_>) -> Result<Option<Key>, Refusal> {
        let held = |change: &Transaction<'_>, key| change.kept().tests.get(key).cloned().ok_or_else(Refusal::gone);
        match self {
            Self::Add(tests) => {
                let keys = tests.iter().map(|test| add(change, test)).collect::<Result<Vec<Key>, _>>()?;
                require_room(change)?;
                return Ok(keys.first().copied());
            }
            Self::Rename { test: key, name } => {
                let test = Test { name: name.trim().into(), ..Test::clone(&*held(change, key)?) };
                replace(change, *key, test)
            }
            Self::Replace { key, test } => {
                held(change, key)?;
                replace(change, *key, Test::clone(test))
            }
            Self::Delete(key) => change.set_test(*key, None),
            Self::SetMock { name, response } => change.set_mock(name, response.clone()),
            Self::SetMode(mode) => change.set_mode((**mode != Mode::FLOW).then(|| mode.id.into())),
            Self::Import(suite) => import(change, suite),
        }?;
        Ok(None)
    }
}

fn is_taken(change: &Transaction<'_>, name: &str) -> bool {
    change.kept().tests.values().any(|test| test.name == name)
}

fn add(change: &mut Transaction<'_>, test: &Test) -> Result<Key, Refusal> {
    let (key, name) = (change.new_key(), unused(test.name.trim(), |name| is_taken(change, name)));
    change.set_test(key, Some(Test { name, ..test.clone() })).map(|()| key)
}

fn replace(change: &mut Transaction<'_>, key: Key, test: Test) -> Result<(), Refusal> {
    let is_renamed = change.kept().tests.get(&key).is_some_and(|old| old.name != test.name);
    if is_renamed && is_taken(change, &test.name) {
        return Err(Refusal(format!("Another test is already called “{}”", test.name)));
    }
    change.set_test(key, Some(test))
}

fn import(change: &mut Transaction<'_>, suite: &Suite) -> Result<(), Refusal> {
    let mut known: BTreeMap<String, Key> =
        change.kept().tests.iter().map(|(key, test)| (test.name.clone(), *key)).collect();
    for test in &suite.tests {
        match known.remove(&test.name) {
            Some(key) => change.set_test(key, Some(test.clone()))?,
            None => _ = add(change, test)?,
        }
    }
    suite.mocks.iter().try_for_each(|(name, mock)| change.set_mock(name, Some(mock.clone())))?;
    suite.mode.iter().try_for_each(|id| change.set_mode(Some(id.clone())))?;
    require_room(change)
}

fn require_room(change: &Transaction<'_>) -> Result<(), Refusal> {
    if change.kept().bytes() > MAX_SUITE_BYTES {
        return Err(Refusal(format!("The tests and mocks would pass the limit of {} MB", MAX_SUITE_BYTES >> 20)));
    }
    Ok(())
}

//! Reading a file of tests, as people write them by hand.

use super::{Decided, Expected, Failure, Suite, Test, TestStep};
use crate::check::names::{did_you_mean, listed, nearest, quoted};
use crate::check::reading;
use crate::run::{Choice, Criteria, Event, Json, Mocks, Mode, Outcome, Response, Variables};
use crate::syntax::{self, Lines, Position, ReadError};
use crate::tree::{At, Value};

const INVALID: &str = "invalid-tests";

const TEXTS_OF_EVENT: [&str; 5] = ["say", "tool", "ui_event", "approve", "switch_flow"];
const DATA_OF_EVENT: [&str; 7] = ["submit", "resume", "set", "wait", "args", "data", "preserve_memory"];
const REST_OF_STEP: [&str; 5] = ["decide", "mocks", "at", "variables", "says"];

/// A suite, and where each of its tests is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SuiteFile {
    pub suite: Suite,
    pub lines: Vec<TestLines>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestLines {
    pub test: Position,
    steps: Vec<Position>,
    expect: Option<Position>,
}

impl TestLines {
    pub fn of(&self, failure: &Failure) -> Position {
        let step = failure.step.and_then(|step| self.steps.get(step)).copied();
        step.or(self.expect.filter(|_| failure.is_at_end)).unwrap_or(self.test)
    }
}

impl Suite {
    pub fn read(text: &str) -> Result<Self, ReadError> {
        SuiteFile::read(text).map(|file| file.suite)
    }
}

impl Test {
    /// One test, as [`Test::to_yaml`] writes it.
    pub fn read(text: &str) -> Result<Self, ReadError> {
        match syntax::read(text, &[]) {
            Ok((_, tree)) => Reader { text }.test(tree.root()),
            Err(error) if [reading::EMPTY_FILE.code, reading::NOT_A_FLOW.code].contains(&error.code.as_str()) => {
                Err(ReadError { message: "a test needs a `name` and its `steps`".into(), ..error })
            }
            Err(error) => Err(error),
        }
    }
}

impl SuiteFile {
    pub fn read(text: &str) -> Result<Self, ReadError> {
        let tree = match syntax::read(text, &[]) {
            Ok((_, tree)) => tree,
            Err(error) if error.code == reading::EMPTY_FILE.code => return Ok(Self::default()),
            Err(error) if error.code == reading::NOT_A_FLOW.code => {
                return Err(ReadError { message: "this is plain text, but a file of tests is YAML".into(), ..error });
            }
            Err(error) => return Err(error),
        };
        let (suite, lines) = (Reader { text }.suite(tree.root())?, Lines::new(text));
        let position = |at: At<'_>| lines.position(at.span().start as usize);
        let lines = tree.root().list("tests").map(|test| TestLines {
            test: position(test),
            steps: test.list("steps").map(position).collect(),
            expect: test.get("expect").map(position),
        });
        Ok(Self { suite, lines: lines.collect() })
    }
}

type Read<T> = Result<T, ReadError>;

#[derive(Clone, Copy)]
struct Reader<'t> {
    text: &'t str,
}

impl Reader<'_> {
    fn suite(self, root: At<'_>) -> Read<Suite> {
        self.keys(root, "a file of tests", &["file", "mode", "mocks", "tests"])?;
        let modes: Vec<_> = Mode::all().into_iter().map(|mode| (mode.id, mode.id)).collect();
        Ok(Suite {
            file: self.optional(root, "file")?,
            mode: given(root, "mode").map(|it| self.one_of(it, &modes)).transpose()?.map(Into::into),
            mocks: self.mocks(root)?,
            tests: self.items(root, "tests")?.map(|test| self.test(test)).collect::<Read<_>>()?,
        })
    }

    fn test(self, at: At<'_>) -> Read<Test> {
        let keys = ["name", "flow", "start", "conversation_id", "variables", "mocks", "steps", "expect"];
        self.keys(at, "a test", &keys)?;
        let name = self.optional(at, "name")?.filter(|name| !name.trim().is_empty());
        let steps = self.items(at, "steps")?.enumerate().map(|(index, step)| self.step(step, index == 0));
        Ok(Test {
            name: name.ok_or_else(|| self.fault(at, "this test needs a `name`".into()))?,
            flow: self.optional(at, "flow")?,
            start: self.optional(at, "start")?,
            conversation_id: self.optional(at, "conversation_id")?,
            variables: self.values(at, "variables")?,
            mocks: self.mocks(at)?,
            steps: steps.collect::<Read<_>>()?,
            expect: given(at, "expect").map(|expect| self.expected(expect)).transpose()?.unwrap_or_default(),
        })
    }

    fn expected(self, at: At<'_>) -> Read<Expected> {
        self.keys(at, "`expect`", &["path", "variables", "ended"])?;
        Ok(Expected {
            path: self.items(at, "path")?.map(|node| self.text(node)).collect::<Read<_>>()?,
            variables: self.values(at, "variables")?,
            ended: given(at, "ended")
                .map(|it| it.as_bool().ok_or_else(|| self.wrong(it, "true or false")))
                .transpose()?,
        })
    }

    fn step(self, at: At<'_>, is_first: bool) -> Read<TestStep> {
        self.keys(at, "a step", &[&TEXTS_OF_EVENT[..], &DATA_OF_EVENT, &REST_OF_STEP].concat())?;
        let part = |entry: At<'_>| {
            let value = match entry.name() {
                name if TEXTS_OF_EVENT.contains(&name) => self.text(entry)?.into(),
                "preserve_memory" => entry.to_json(),
                _ => self.data(entry),
            };
            Ok((entry.name().to_owned(), value))
        };
        let parts = at.entries().filter(|entry| !REST_OF_STEP.contains(&entry.name()));
        let parts: Variables = parts.map(part).collect::<Read<_>>()?;
        let event = (!(is_first && parts.is_empty())).then(|| Event::try_from(parts));
        Ok(TestStep {
            event: event.transpose().map_err(|why| self.fault(at, why))?,
            decide: one_or_many(at, "decide").map(|decided| self.decided(decided)).collect::<Read<_>>()?,
            mocks: self.mocks(at)?,
            at: self.optional(at, "at")?,
            variables: self.values(at, "variables")?,
            says: one_or_many(at, "says").map(|words| self.text(words)).collect::<Read<_>>()?,
        })
    }

    fn decided(self, at: At<'_>) -> Read<Decided> {
        let criteria = [("met", Criteria::Met), ("unmet", Criteria::Unmet), ("insisting", Criteria::Insisting)];
        let further = self.items(at, "further")?.map(|choice| self.choice(choice, &["choose", "values"]));
        Ok(Decided {
            choice: self.choice(at, &["at", "choose", "values", "criteria", "further"])?,
            at: self.optional(at, "at")?,
            further: further.collect::<Read<_>>()?,
            criteria: given(at, "criteria").map(|it| self.one_of(it, &criteria)).transpose()?.unwrap_or_default(),
        })
    }

    fn choice(self, at: At<'_>, keys: &[&str]) -> Read<Choice> {
        if !at.is_map() {
            return Ok(Choice { id: self.text(at)?, values: Variables::new() });
        }
        self.keys(at, "a decision", keys)?;
        let id = self.optional(at, "choose")?.ok_or_else(|| self.fault(at, "this decision needs `choose`".into()))?;
        Ok(Choice { id, values: self.values(at, "values")? })
    }

    fn mocks(self, holder: At<'_>) -> Read<Mocks> {
        self.entries(holder, "mocks")?.map(|mock| Ok((mock.name().into(), self.mock(mock)?))).collect()
    }

    fn mock(self, at: At<'_>) -> Read<Response> {
        let outcomes = [("success", Outcome::Success), ("failure", Outcome::Failure), ("timeout", Outcome::Timeout)];
        if at.as_str().is_some() {
            return Ok(Response { outcome: self.one_of(at, &outcomes)?, ..Response::default() });
        }
        self.keys(at, "a mock", &["outcome", "status", "headers", "body"])?;
        let status = |it: At<'_>| {
            it.as_shown()
                .and_then(|digits| digits.parse().ok())
                .ok_or_else(|| self.wrong(it, "an HTTP status, such as 200"))
        };
        Ok(Response {
            outcome: given(at, "outcome").map(|it| self.one_of(it, &outcomes)).transpose()?.unwrap_or_default(),
            status: given(at, "status").map(status).transpose()?,
            headers: self.values(at, "headers")?,
            body: at.get("body").map(|body| self.data(body)).unwrap_or_default(),
        })
    }

    /// Requires a map, with only those keys and none of them twice.
    fn keys(self, at: At<'_>, noun: &str, known: &[&str]) -> Read<()> {
        if !at.is_map() && !at.is_null() {
            let found = at.value().noun();
            return Err(
                self.fault(at, format!("{noun} is a map with keys such as `{}`, but this is {found}", known[0]))
            );
        }
        let mut seen = Vec::new();
        for entry in at.entries() {
            let name = entry.name();
            if seen.contains(&name) {
                return Err(self.fault(entry, format!("{noun} has {} twice; is a dash missing?", quoted(name))));
            }
            if !known.contains(&name) {
                let hint = match nearest(name, known.iter().copied()) {
                    None => format!(
                        "; it takes {}",
                        known.chunks(12).map(|it| listed(it.iter().copied())).collect::<Vec<_>>().join(", or ")
                    ),
                    guess => did_you_mean(guess),
                };
                return Err(self.fault(entry, format!("{} is not a key of {noun}{hint}", quoted(name))));
            }
            seen.push(name);
        }
        Ok(())
    }

    fn items<'a>(self, holder: At<'a>, name: &str) -> Read<impl Iterator<Item = At<'a>> + use<'a>> {
        given(holder, name).filter(|it| !it.is_list()).map_or(Ok(holder.list(name)), |it| Err(self.wrong(it, "a list")))
    }

    fn entries<'a>(self, holder: At<'a>, name: &str) -> Read<impl Iterator<Item = At<'a>> + use<'a>> {
        let other = given(holder, name).filter(|it| !it.is_map());
        other.map_or(Ok(holder.map(name)), |it| Err(self.wrong(it, "a map of names and their values")))
    }

    fn values(self, holder: At<'_>, name: &str) -> Read<Variables> {
        Ok(self.entries(holder, name)?.map(|entry| (entry.name().into(), self.data(entry))).collect())
    }

    fn one_of<T: Copy>(self, at: At<'_>, known: &[(&str, T)]) -> Read<T> {
        let (word, words) = (self.text(at)?, || known.iter().map(|(word, _)| *word));
        known.iter().find(|(it, _)| it.eq_ignore_ascii_case(&word)).map(|(_, meaning)| *meaning).ok_or_else(|| {
            let hint = did_you_mean(nearest(&word, words()));
            self.fault(at, format!("{} is not one of {}{hint}", quoted(&word), listed(words())))
        })
    }

    fn optional(self, holder: At<'_>, name: &str) -> Read<Option<String>> {
        given(holder, name).map(|at| self.text(at)).transpose()
    }

    /// A bare scalar is the text that was typed, whatever YAML makes of it.
    fn text(self, at: At<'_>) -> Read<String> {
        let text = at.as_str().or_else(|| self.spelling(at)).or(at.as_shown());
        text.map(Into::into).ok_or_else(|| self.wrong(at, "text; put it in quotes"))
    }

    fn spelling(&self, at: At<'_>) -> Option<&str> {
        syntax::spelling(self.text, at).filter(|written| !at.value().is_container() && !written.is_empty())
    }

    /// Only what JSON would take for a number, true or false is one. So `yes`, `007` and `12:30` are text.
    fn data(self, at: At<'_>) -> Json {
        match at.value() {
            Value::List => at.items().map(|item| self.data(item)).collect(),
            Value::Map => at.entries().map(|entry| (entry.name(), self.data(entry))).collect(),
            Value::Bool(_) | Value::Number(_) => self.spelling(at).map_or_else(
                || at.to_json(),
                |written| written.to_lowercase().parse().unwrap_or_else(|_| written.into()),
            ),
            _ => at.to_json(),
        }
    }

    fn wrong(self, at: At<'_>, wanted: &str) -> ReadError {
        let subject = if at.name().is_empty() { "this".into() } else { quoted(at.name()) };
        self.fault(at, format!("{subject} holds {}, but must be {wanted}", at.value().noun()))
    }

    fn fault(self, at: At<'_>, message: String) -> ReadError {
        ReadError::at(self.text, at.span().start as usize, INVALID, message)
    }
}

fn given<'a>(holder: At<'a>, name: &str) -> Option<At<'a>> {
    holder.get(name).filter(|at| !at.is_null())
}

fn one_or_many<'a>(holder: At<'a>, name: &str) -> impl Iterator<Item = At<'a>> + use<'a> {
    holder.list(name).chain(given(holder, name).filter(|it| !it.is_list()))
}

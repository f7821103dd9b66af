//! Wording with variables in it, in no format's syntax.

use super::{Origin, Word};

#[derive(Clone, Debug, Default)]
pub struct Text {
    pieces: Vec<Piece>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
enum Piece {
    Words(String),
    Value(Reading),
}

/// A variable, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub name: String,
    pub path: Vec<String>,
}

impl Reading {
    pub fn of(name: &str) -> Self {
        Self { name: name.into(), path: Vec::new() }
    }

    /// With `name` in place of its own.
    pub fn dotted(&self, name: &str) -> String {
        self.path.iter().fold(name.into(), |whole, part| whole + "." + part)
    }

    /// Where nothing fills it in, and a model must work out what is meant.
    pub fn unfilled(&self) -> String {
        format!("<{}>", self.dotted(&self.name))
    }
}

impl From<Word> for Text {
    fn from(word: Word) -> Self {
        Self { origin: word.origin, ..Self::made(&word.value) }
    }
}

impl Text {
    pub fn new(origin: Origin) -> Self {
        Self { pieces: Vec::new(), origin }
    }

    pub fn made(words: &str) -> Self {
        let mut text = Self::default();
        text.say(words);
        text
    }

    /// A JSON object of those variables.
    pub fn object<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let mut text = Self::made("{");
        for (index, name) in names.into_iter().enumerate() {
            text.say(&format!("{}{}: \"", if index == 0 { "" } else { ", " }, serde_json::Value::from(name)));
            text.read(Reading::of(name));
            text.say("\"");
        }
        text.say("}");
        text
    }

    pub fn say(&mut self, words: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Words(last)) => last.push_str(words),
            _ if words.is_empty() => {}
            _ => self.pieces.push(Piece::Words(words.into())),
        }
    }

    pub fn read(&mut self, reading: Reading) {
        self.pieces.push(Piece::Value(reading));
    }

    pub fn append(&mut self, other: Self) {
        self.origin.add(other.origin);
        for piece in other.pieces {
            match piece {
                Piece::Words(words) => self.say(&words),
                Piece::Value(reading) => self.read(reading),
            }
        }
    }

    /// Adds `other` after a blank line, unless it is blank.
    pub fn paragraph(&mut self, other: Self) {
        if other.is_blank() {
            return;
        }
        if let Some(Piece::Words(last)) = self.pieces.last_mut() {
            last.truncate(last.trim_end().len());
        }
        if !self.is_blank() {
            self.say("\n\n");
        }
        self.append(other);
    }

    /// Between `before` and `after`, unless it is blank.
    pub fn framed(self, before: &str, after: &str) -> Self {
        if self.is_blank() {
            return self;
        }
        let mut text = Self::made(before);
        text.append(self);
        text.say(after);
        text
    }

    pub fn roughly(self, why: &'static str) -> Self {
        Self { origin: self.origin.roughly(why), ..self }
    }

    pub fn is_blank(&self) -> bool {
        self.pieces.iter().all(|piece| matches!(piece, Piece::Words(words) if words.trim().is_empty()))
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.pieces.iter().filter_map(|piece| if let Piece::Value(reading) = piece { Some(reading) } else { None })
    }

    /// Its words, if it reads no variable.
    pub fn literal(&self) -> Option<String> {
        self.readings().next().is_none().then(|| self.plain())
    }

    pub fn render(&self, words: impl Fn(&str) -> String, mut value: impl FnMut(&Reading) -> String) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Words(text) => words(text),
            Piece::Value(reading) => value(reading),
        };
        self.pieces.iter().map(piece).collect()
    }

    /// For a place that is no template.
    pub fn plain(&self) -> String {
        self.render(str::to_owned, Reading::unfilled)
    }

    /// Writes out the variables that `value_of` knows.
    pub fn fill_in<'v>(&mut self, value_of: impl Fn(&str) -> Option<&'v Word>) {
        for piece in std::mem::take(&mut self.pieces) {
            match piece {
                Piece::Words(words) => self.say(&words),
                Piece::Value(reading) => match value_of(&reading.name).filter(|_| reading.path.is_empty()) {
                    Some(value) => self.append(value.clone().into()),
                    None => self.read(reading),
                },
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| if let Piece::Words(words) = piece { words.len() } else { 16 }).sum()
    }
}

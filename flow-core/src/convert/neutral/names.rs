//! Names that the target takes, as like the source's as can be, and no two the same.

use crate::naming::NameMaker;
use crate::references::lexer::is_word_letter;
use crate::words::capitalised;
use rustc_hash::FxHashMap;

/// Leaves room for a number in the 64 letters of a tool's name.
const LONGEST: usize = 56;

pub struct Names {
    safe: fn(&str) -> String,
    maker: NameMaker,
    given: FxHashMap<String, String>,
}

impl Names {
    pub fn new(safe: fn(&str) -> String) -> Self {
        Self { safe, maker: NameMaker::default(), given: Default::default() }
    }

    /// One that has not been given before.
    pub fn fresh(&mut self, wanted: &str) -> String {
        self.maker.fresh(&(self.safe)(wanted), |_| false)
    }

    /// The same each time that `name` is asked for.
    pub fn of(&mut self, name: &str) -> String {
        if let Some(given) = self.given.get(name) {
            return given.clone();
        }
        let given = self.fresh(name);
        self.given.insert(name.into(), given.clone());
        given
    }
}

/// `name` if all its letters fit, and else its runs of fitting letters joined by underscores.
fn fitted(name: &str, fits: impl Fn(char) -> bool, fallback: &str) -> String {
    let words: Vec<&str> = name.split(|letter| !fits(letter)).filter(|word| !word.is_empty()).collect();
    let joined: String = words.join("_").chars().take(LONGEST).collect();
    if joined.chars().any(char::is_alphanumeric) { joined } else { fallback.into() }
}

/// Letters of any script, digits and underscores, with no digit first.
pub fn identifier(name: &str) -> String {
    let fits = |letter: char| is_word_letter(letter) && (letter.is_ascii() || !letter.is_numeric());
    let name = fitted(name, fits, "value");
    if name.starts_with(char::is_numeric) { format!("_{name}") } else { name }
}

/// What a model can call: ASCII letters, digits, underscores and hyphens.
pub fn tool_name(name: &str) -> String {
    const ACCENTED: &str = "àáâãäåçèéêëìíîïñòóôõöøùúûüýÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝ";
    const BARE: &str = "aaaaaaceeeeiiiinoooooouuuuyAAAAAACEEEEIIIINOOOOOOUUUUY";
    let bare = |letter| ACCENTED.chars().zip(BARE.chars()).find(|(own, _)| *own == letter).map_or(letter, |it| it.1);
    let name: String = name.chars().map(|letter| if letter.is_ascii() { letter } else { bare(letter) }).collect();
    fitted(&name, |letter| letter.is_ascii_alphanumeric() || "_-".contains(letter), "next")
}

/// `ask_for-name` as "Ask for name".
pub fn humanised(id: &str) -> String {
    match id.replace(['_', '-'], " ").trim() {
        "" => id.into(),
        words => capitalised(words),
    }
}

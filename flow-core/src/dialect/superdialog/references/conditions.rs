//! The clauses of an edge's condition that test data, such as `hold.success == true` and `city is empty`.

use crate::references::lexer::Lexeme::{Number, Sign, Word};
use crate::references::lexer::{Escape, Lexed, lex};
use crate::references::{Evidence, Token};

pub fn tests_of_data(text: &str, found: &mut Vec<Token>) {
    // The runtime reads no further than a comma or a dash, and what is in braces is a template's.
    let ends = [",", " — ", " – ", " - ", "{"].into_iter().filter_map(|mark| text.find(mark));
    let lexemes: Vec<Lexed<'_>> = lex(&text[..ends.min().unwrap_or(text.len())], 0, Escape::Backslash).collect();
    for clause in lexemes.split(|lexed| is_word(lexed, &["and", "or"])) {
        let [(Word(_), range), rest @ ..] = clause else { continue };
        let (mut range, mut rest) = (range, rest);
        if let ("env" | "userdata", [(Sign('.'), _), (Word(_), inner), further @ ..]) = (&text[range.clone()], rest) {
            (range, rest) = (inner, further);
        }
        while let [(Sign('.'), _), (Word(_) | Number, _), further @ ..] = rest {
            rest = further;
        }
        let evidence = match rest {
            [(Sign('=' | '!'), _), (Sign('='), _), _, ..] => Evidence::Syntax,
            // "Basket is empty" may be mere words.
            [is, state, ..] if is_word(is, &["is"]) && is_word(state, &["empty", "nonempty", "true", "false"]) => {
                Evidence::Setting
            }
            [is, not, state, ..] | [is, not, _, state, ..]
                if is_word(is, &["is"]) && is_word(not, &["not", "non"]) && is_word(state, &["empty"]) =>
            {
                Evidence::Setting
            }
            _ => continue,
        };
        found.push(Token::reading(range.clone(), evidence));
    }
}

fn is_word((lexeme, _): &Lexed<'_>, words: &[&str]) -> bool {
    matches!(lexeme, Word(word) if words.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

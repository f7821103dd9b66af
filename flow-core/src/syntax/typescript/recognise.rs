//! Telling a module from JSON and YAML.

use super::tokens::{Kind, Tokens};
use crate::syntax::lines::lines_opening;

const OPENINGS: [&str; 9] = ["import", "export", "const", "let", "var", "type", "interface", "function", "enum"];
const EXPORTS: [&str; 3] = ["export default ", "export const ", "export {"];

pub fn is_module(text: &str) -> bool {
    let Ok(mut tokens) = Tokens::of_module(text) else { return false };
    let first = tokens.written;
    if ["", "{", "[", "#", "-", "%"].contains(&first) || tokens.advance().is_ok() && tokens.written == ":" {
        return false;
    }
    // The words may be a YAML name with spaces in it, or a sentence.
    while tokens.kind == Kind::Word && tokens.advance().is_ok() {}
    let is_code = tokens.kind == Kind::Text || ["{", "[", "*", "=", "<"].contains(&tokens.written);
    let is_typed = first == "const" && tokens.written == ":" && text.contains("export ");
    OPENINGS.contains(&first) && (is_code || is_typed)
        || EXPORTS.iter().any(|it| lines_opening(text, it).next().is_some())
}

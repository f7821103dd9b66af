//! Changing the words of a scalar while the others keep their lines and spelling.

use super::outline::Form;
use super::parse;
use super::quoting::{self, Context};
use crate::syntax::lines::{BREAKS, line_end};
use crate::tree::Value;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Beyond this many pairs of words to compare, all between the first and last change is written afresh.
const MOST_COMPARISONS: usize = 1 << 24;

/// A scalar as the file has it.
#[derive(Clone, Copy)]
pub struct Scalar<'t> {
    pub spelling: &'t str,
    pub text: &'t str,
    pub form: Form,
    /// Of its entry.
    pub column: usize,
    pub context: Context,
    pub line_break: &'t str,
    /// Whether the file will end with it, and without a line break.
    pub ends_file: bool,
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r')
}

/// Words and the runs of space between them.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let token;
        (token, text) = text.split_at(text.find(|c| is_space(c) != is_space(first)).unwrap_or(text.len()));
        tokens.push(token);
    }
    tokens
}

impl Scalar<'_> {
    /// None if it is better written afresh, or if its form cannot hold `new`.
    pub fn reword(self, new: &str) -> Option<String> {
        let is_wrapped = self.spelling.contains(BREAKS);
        let grows_lines = new.contains('\n') && !self.text.contains('\n') && self.context == Context::Block;
        let is_printable = quoting::is_printable(new);
        match self.form {
            Form::Lines(indent) if quoting::suits_lines(new) => self.proved(self.lines(new, indent as usize)?, new),
            Form::DoubleQuoted if is_wrapped || !grows_lines => self.proved(self.quoted(new, "\"")?, new),
            Form::SingleQuoted if is_wrapped && is_printable => self.proved(self.quoted(new, "'")?, new),
            Form::Plain if is_wrapped => {
                let plain = self.quoted(new, "").filter(|_| is_printable && !quoting::looks_typed(new));
                plain.and_then(|plain| self.proved(plain, new)).or_else(|| {
                    let escaped = self.spelling.replace('\\', "\\\\").replace('"', "\\\"");
                    Scalar { spelling: &format!("\"{escaped}\""), form: Form::DoubleQuoted, ..self }.reword(new)
                })
            }
            _ => None,
        }
    }

    /// Folding has many corner cases, so the result is read back before it is trusted.
    fn proved(self, spelling: String, new: &str) -> Option<String> {
        let (open, close) = match self.context {
            Context::Brackets => ("[", "]"),
            Context::Block => ("", if self.ends_file && !new.ends_with('\n') { "" } else { "\n" }),
        };
        let outline = parse::outline(&format!("{}k: {open}{spelling}{close}", " ".repeat(self.column))).ok()?;
        matches!(&outline.nodes.last()?.value, Value::Text(read) if read == new).then_some(spelling)
    }

    fn quoted(self, new: &str, quote: &str) -> Option<String> {
        let inside = self.spelling.strip_prefix(quote)?.strip_suffix(quote)?;
        let last_line = inside.rsplit_once(BREAKS).map(|(_, line)| super::gaps::indentation(line));
        Some(
            [quote, &self.splice(inside, self.text, new, last_line.unwrap_or(0).max(self.column + 1))?, quote].concat(),
        )
    }

    fn lines(self, new: &str, indent: usize) -> Option<String> {
        let (header, content) = self.spelling.split_at(line_end(self.spelling, 0));
        let (signs, remark) = header.split_at(header.find(is_space).unwrap_or(header.len()));
        let had = signs.matches(['+', '-']).next().unwrap_or("");
        let chomping = match quoting::chomping(new) {
            "" if had == "+" => had,
            "-" if self.ends_file => had,
            needed => needed,
        };
        let has_step = signs.contains(|c: char| c.is_ascii_digit());
        let needs_step = has_step || quoting::needs_indentation_sign(new);
        let step = if needs_step { indent.checked_sub(self.column)?.to_string() } else { String::new() };
        let mut out = match (chomping, needs_step) == (had, has_step) {
            true => header.to_owned(),
            false => [&signs[..1], &step, chomping, remark].concat(),
        };
        let [solid, old_solid, new_solid] = [content, self.text, new].map(|text| text.trim_end_matches(is_space));
        // The break after the header is given to both texts, so that their first words have a space before them.
        out += &self.splice(solid, &format!("\n{old_solid}"), &format!("\n{new_solid}"), indent)?;
        let tail = &new[new_solid.len()..];
        if tail == &self.text[old_solid.len()..] {
            out += &content[solid.len()..];
        } else {
            for (index, line) in tail.split_terminator('\n').enumerate() {
                let margin = if index == 0 || line.is_empty() { 0 } else { indent };
                out.extend([if index == 0 { "" } else { self.line_break }, &" ".repeat(margin), line]);
            }
        }
        Some(out)
    }

    fn splice(self, spelling: &str, old: &str, new: &str, indent: usize) -> Option<String> {
        let (old, new) = (tokens(old), tokens(new));
        let mut rest = spelling;
        let spelt = old.iter().map(|token| {
            let spelt;
            (spelt, rest) = rest.split_at_checked(self.spelt_length(rest, token)?)?;
            Some(spelt)
        });
        let spelt: Vec<&str> = spelt.collect::<Option<_>>()?;
        let (mut out, mut line_is_indented) = (String::new(), true);
        for (token, kept) in new.iter().zip(match_tokens(&old, &new)) {
            let next_is_indented = token.contains('\n').then(|| !token.ends_with('\n'));
            let breaks_are_kept = line_is_indented || next_is_indented == Some(true);
            match kept {
                Some(index) => out.push_str(spelt[index]),
                None => self.spell(&mut out, token, indent, breaks_are_kept),
            }
            line_is_indented = next_is_indented.unwrap_or(line_is_indented);
        }
        Some(out + rest)
    }

    fn spell(self, out: &mut String, token: &str, indent: usize, breaks_are_kept: bool) {
        let folds = match self.form {
            Form::DoubleQuoted => return quoting::escape(out, token),
            Form::SingleQuoted if !token.contains('\n') => return out.push_str(&token.replace('\'', "''")),
            Form::Lines(_) => self.spelling.starts_with('>') && !breaks_are_kept,
            _ => true,
        };
        let mut parts = token.split('\n').peekable();
        out.extend(parts.next());
        if folds && parts.peek().is_some() {
            out.push_str(self.line_break);
        }
        while let Some(part) = parts.next() {
            let margin = if part.is_empty() && parts.peek().is_some() { 0 } else { indent };
            out.extend([self.line_break, &" ".repeat(margin), part]);
        }
    }

    /// How much of `rest` spells `token`.
    fn spelt_length(self, rest: &str, token: &str) -> Option<usize> {
        match self.form {
            Form::DoubleQuoted => escaped_length(rest, token),
            _ if token.starts_with(is_space) => Some(space_length(rest)),
            Form::SingleQuoted => Some(token.len() + token.matches('\'').count()),
            _ => Some(token.len()),
        }
    }
}

fn space_length(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_space).len()
}

fn escaped_length(spelling: &str, token: &str) -> Option<usize> {
    let (mut length, mut wanted) = (0, token.chars().count());
    let breaks = |space: &str| space.matches(BREAKS).count() - space.matches("\r\n").count();
    while wanted > 0 {
        let rest = spelling.get(length..)?;
        let (bytes, characters) = match rest.as_bytes() {
            [b'\\', b'\r' | b'\n', ..] => {
                let space = space_length(&rest[1..]);
                (1 + space, breaks(&rest[1..=space]) - 1)
            }
            [b'\\', b'x', ..] => (4, 1),
            [b'\\', b'u', b'd' | b'D', b'8'..=b'9' | b'a'..=b'b' | b'A'..=b'B', ..] => (12, 1),
            [b'\\', b'u', ..] => (6, 1),
            [b'\\', b'U', ..] => (10, 1),
            [b'\\', ..] => (2, 1),
            _ => match &rest[..space_length(rest)] {
                "" => (rest.chars().next()?.len_utf8(), 1),
                space if space.contains(BREAKS) => (space.len(), (breaks(space) - 1).max(1)),
                space => (space.len(), space.len()),
            },
        };
        (length, wanted) = (length + bytes, wanted.checked_sub(characters)?);
    }
    Some(length)
}

/// For each new token, the old one that it is, if any.
fn match_tokens(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_middle, new_middle) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let mut matches = vec![None; new.len()];
    let mut keep = |old: usize, new: usize, length| (0..length).for_each(|step| matches[new + step] = Some(old + step));
    keep(0, 0, head);
    keep(old.len() - tail, new.len() - tail, tail);
    if old_middle.len().saturating_mul(new_middle.len()) <= MOST_COMPARISONS {
        for step in capture_diff_slices(Algorithm::Myers, old_middle, new_middle) {
            if let DiffOp::Equal { old_index, new_index, len } = step {
                keep(head + old_index, head + new_index, len);
            }
        }
    }
    matches
}

//! Counting what a large text holds without reading it. A tree takes up to fifty times the memory of its text, so
//! one that is past a limit is refused before any is built. In doubt this counts too few: the tree has the last word.

use super::{ReadError, bom_length, typescript};
use crate::dialect;
use crate::limits::{Excess, MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES, MAX_VALUES};

/// The tree of a smaller text costs little, whatever it holds.
const WORTH_COUNTING: usize = 2 << 20;
/// In all lists together. It is lenient, since settings may repeat the names of the nodes.
const MOST_LISTED: usize = 4 * MAX_NODES;

/// Refuses a text that is plainly past a limit.
pub fn admit(text: &str) -> Result<(), ReadError> {
    if text.len() > MAX_FILE_BYTES {
        return Err(Excess::Bytes.at("", 0));
    }
    if text.len() < WORTH_COUNTING { Ok(()) } else { count(text) }
}

/// Public so that a fuzzer can reach it with a short text.
#[doc(hidden)]
pub fn count(text: &str) -> Result<(), ReadError> {
    let (embedded, holders) = (&dialect::embedded_names(), &dialect::node_holders());
    let mut census = Census { is_module: typescript::is_module(text), embedded, holders, values: 1, listed: 0 };
    let counted = if census.is_module { census.brackets(text, 0, "").map(drop) } else { census.lines(text) };
    counted.map_err(|(excess, offset)| excess.at(text, offset))
}

type Counted<T> = Result<T, (Excess, usize)>;

struct Census<'n> {
    /// Otherwise it is YAML, of which JSON is a part.
    is_module: bool,
    embedded: &'n [&'n str],
    holders: &'n [&'n str],
    values: usize,
    listed: usize,
}

/// A list or map of nodes that is laid out by indentation.
struct Block {
    /// Of its name.
    column: usize,
    /// Of its first node.
    indent: Option<usize>,
    nodes: usize,
}

impl Census<'_> {
    fn value(&mut self, at: usize) -> Counted<()> {
        self.values += 1;
        if self.values > MAX_VALUES { Err((Excess::Values, at)) } else { Ok(()) }
    }

    fn node(&mut self, in_its_list: &mut usize, at: usize) -> Counted<()> {
        (*in_its_list, self.listed) = (*in_its_list + 1, self.listed + 1);
        if *in_its_list > MAX_NODES || self.listed > MOST_LISTED { Err((Excess::Nodes, at)) } else { Ok(()) }
    }

    fn lines(&mut self, text: &str) -> Counted<()> {
        let (bytes, mut at) = (text.as_bytes(), bom_length(text));
        // `owner` is the column of the last name or dash. Lines beyond it carry on its text, if it has one.
        let (mut name, mut owner, mut is_in_text, mut block) = ("", None, false, None::<Block>);
        while at < bytes.len() {
            let line = at;
            at = until(bytes, at, |byte| byte != b' ');
            let indent = at - line;
            let is_blank = matches!(bytes.get(at), None | Some(b'\n' | b'\r' | b'#'));
            if !(is_blank || is_in_text && owner.is_some_and(|column| indent > column)) {
                is_in_text = false;
                block = block.filter(|block| indent > block.column || indent == block.column && bytes[at] == b'-');
                if let Some(block) = &mut block
                    && *block.indent.get_or_insert(indent) == indent
                {
                    self.node(&mut block.nodes, at)?;
                }
                while !is_in_text {
                    match bytes[at..] {
                        [] | [b'\n' | b'\r' | b'#', ..] => break,
                        [b' ', ..] => at += 1,
                        [b'&' | b'!', ..] => at = until(bytes, at, |byte| byte.is_ascii_whitespace()),
                        [b'[' | b'{', ..] => at = self.brackets(text, at, name)?,
                        [b'-', b' ' | b'\n' | b'\r', ..] => {
                            self.value(at)?;
                            (name, owner, at) = ("", Some(at - line), at + 1);
                        }
                        [first, ..] => {
                            let is_quoted = matches!(first, b'"' | b'\'');
                            let end = if is_quoted { self.quoted(text, at, name)? } else { plain_end(bytes, at) };
                            is_in_text = bytes.get(end) != Some(&b':');
                            if !is_in_text {
                                self.value(at)?;
                                (name, owner) = (unquoted(&text[at..end]), Some(at - line));
                                if block.is_none() && self.holders.contains(&name) {
                                    block = Some(Block { column: at - line, indent: None, nodes: 0 });
                                }
                            }
                            at = end + usize::from(!is_in_text);
                        }
                    }
                }
            }
            at = line_end(bytes, at) + 1;
        }
        Ok(())
    }

    /// From a bracket, which is the value of `name`, to just after the one that closes it. In a module, to the end.
    fn brackets<'t>(&mut self, text: &'t str, mut at: usize, mut name: &'t str) -> Counted<usize> {
        let bytes = text.as_bytes();
        // `list` is the depth of a list of nodes, and how many it has.
        let (mut depth, mut list, mut word) = (0usize, None::<(usize, usize)>, "");
        let (mut starts_entry, mut starts_token) = (false, true);
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            match byte {
                b' ' | b'\n' | b'\r' | b'\t' => at = until(bytes, at, |byte| !byte.is_ascii_whitespace()),
                b'#' if !self.is_module && bytes[..start].last().is_some_and(u8::is_ascii_whitespace) => {
                    at = line_end(bytes, at);
                }
                b'/' if self.is_module && matches!(bytes.get(at), Some(b'/' | b'*')) => {
                    at = typescript::comment_length(&text[start..]).map_or(bytes.len(), |length| start + length);
                }
                b',' => (name, starts_entry, starts_token) = ("", depth > 0, true),
                b':' => (name, starts_token) = (unquoted(word), true),
                b']' | b'}' => {
                    (depth, starts_entry) = (depth.saturating_sub(1), false);
                    list = list.filter(|(within, _)| *within <= depth);
                    if depth == 0 && !self.is_module {
                        break;
                    }
                }
                _ => {
                    if starts_entry {
                        self.value(start)?;
                        if let Some((_, nodes)) = list.as_mut().filter(|(within, _)| *within == depth) {
                            self.node(nodes, start)?;
                        }
                    }
                    starts_entry = matches!(byte, b'[' | b'{');
                    if starts_entry {
                        depth += 1;
                        if depth > usize::from(MAX_DEPTH) {
                            return Err((Excess::Depth, start));
                        }
                        list = list.or_else(|| self.holders.contains(&name).then_some((depth, 0)));
                        name = "";
                    } else {
                        let is_quote = matches!(byte, b'"' | b'\'') || byte == b'`' && self.is_module;
                        at = match is_quote && (starts_token || self.is_module) {
                            true => self.quoted(text, start, name)?,
                            false => until(bytes, at, |byte| b" \n\r\t,:[]{}\"'`/".contains(&byte)),
                        };
                        word = &text[start..at];
                    }
                    starts_token = starts_entry;
                }
            }
        }
        Ok(at)
    }

    /// Where the text that opens at `start` ends. A map that it embeds is counted.
    fn quoted(&mut self, text: &str, start: usize, name: &str) -> Counted<usize> {
        let (bytes, mut at) = (text.as_bytes(), start + 1);
        let quote = bytes[start];
        let escape = if quote == b'\'' && !self.is_module { quote } else { b'\\' };
        let end = loop {
            at = until(bytes, at, |byte| byte == quote || byte == escape);
            match bytes[at..] {
                [] => break at,
                [sign, next, ..] if sign == escape && (escape != quote || next == quote) => at += 2,
                _ => break at + 1,
            }
        };
        if bytes.get(start + 1) == Some(&b'{') && self.embedded.contains(&name) {
            let unescaped =
                (quote == b'"').then(|| serde_json::from_str::<String>(&text[start..end]).unwrap_or_default());
            let mut inner = Census { is_module: false, embedded: &[], ..*self };
            let counted = inner.brackets(unescaped.as_deref().unwrap_or(&text[start + 1..end]), 0, "");
            counted.map_err(|(excess, _)| (excess, start))?;
            (self.values, self.listed) = (inner.values, inner.listed);
        }
        Ok(end)
    }
}

fn until(bytes: &[u8], from: usize, is_end: impl Fn(u8) -> bool) -> usize {
    bytes[from..].iter().position(|&byte| is_end(byte)).map_or(bytes.len(), |length| from + length)
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    until(bytes, from, |byte| matches!(byte, b'\n' | b'\r'))
}

/// Bare text ends at the colon that makes it a name, or with its line.
fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = until(bytes, at, |byte| matches!(byte, b':' | b'#' | b'\n' | b'\r'));
        match bytes[at..] {
            [b'#', ..] => return line_end(bytes, at),
            [b':', next, ..] if !next.is_ascii_whitespace() => at += 1,
            _ => return at,
        }
    }
}

fn unquoted(name: &str) -> &str {
    name.trim_matches(['"', '\''])
}

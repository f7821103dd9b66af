//! Finding the data in what a model wrote: bare, fenced, or with talk around it.

use super::Said;
use crate::syntax;
use serde_json::Value as Json;
use std::cmp::Reverse;

const CUT_OFF: &str = "it was cut off, and may need to be shorter";
const FENCE: &str = "```";

pub struct Answer<'s> {
    pub text: &'s str,
    pub data: Json,
}

impl<'s> Answer<'s> {
    /// Fails with a clause. No part of an unfinished answer is taken for the whole.
    pub fn within(said: &'s Said, is_wanted: impl Fn(&Json) -> bool) -> Result<Self, String> {
        let text = said.text.trim();
        let thought = text.strip_prefix("<think>").map(|rest| rest.split_once("</think>").unwrap_or_default().1);
        let text = thought.unwrap_or(text);
        let (mut pieces, unclosed) = bracketed(text);
        pieces.sort_by_key(|piece| Reverse(piece.len()));
        // A short example may come before an answer that never ends.
        if unclosed > pieces.first().map_or(0, |piece| piece.len()) {
            return Err(CUT_OFF.into());
        }
        let fault = pieces.first().and_then(|piece| serde_json::from_str::<Json>(piece).err());
        pieces.truncate(8);
        // Nothing shows where YAML should have ended.
        let is_whole = !said.is_cut_off && text.matches(FENCE).count().is_multiple_of(2);
        if is_whole {
            let fenced = text.split(FENCE).skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
            pieces.extend(fenced.take(8).chain([text]));
        }
        let read = |text: &'s str| {
            let leniently = || Some(syntax::read(text, &[]).ok()?.1.root().to_json());
            let data = serde_json::from_str(text).ok().or_else(leniently)?;
            is_wanted(&data).then_some(Self { text, data })
        };
        pieces.into_iter().find_map(read).ok_or_else(|| match fault {
            _ if !is_whole => CUT_OFF.into(),
            Some(fault) => format!("its JSON cannot be read: {fault}"),
            None if text.is_empty() => "it was empty".into(),
            None => "it held no JSON of the kind that was asked for".into(),
        })
    }
}

/// The outermost objects and lists of objects, and the length of a last one that is never closed.
fn bracketed(text: &str) -> (Vec<&str>, usize) {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'{' | b'[' if depth == 0 => {
                let inside = if byte == b'{' { '"' } else { '{' };
                (start, depth) = (index, usize::from(text[index + 1..].trim_start().starts_with(inside)));
            }
            _ if depth == 0 => {}
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' => {
                depth -= 1;
                pieces.extend((depth == 0).then(|| &text[start..=index]));
            }
            _ => {}
        }
    }
    (pieces, if depth > 0 { text.len() - start } else { 0 })
}

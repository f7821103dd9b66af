//! The ranges of a node's wording that are said word for word, in any language.

use crate::script::{Fence, Speech, quoting};

/// Where the stage directions resume after a tagged block.
pub const DIRECTIONS: [&str; 3] = ["<wait for response>", "\nROUTING:", "\nCapture only"];

/// What announces speech.
struct Tag<'t> {
    start: usize,
    end: usize,
    language: Option<&'t str>,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `EN line: '…'` or `Agent says: …`
    Line,
    /// `[EN] …` or `{EN} …`
    Block,
    /// `--- ENGLISH SCRIPT --- …`
    Script,
}

pub fn in_instruction(text: &str) -> Vec<Speech> {
    let tagged = tagged(text, tags(text));
    if !tagged.is_empty() {
        return tagged;
    }
    let opening = quoting::speech_at(text, text.len() - text.trim_start().len());
    opening.map_or_else(|| quoting::cued(text), |speech| vec![speech])
}

/// All of it is spoken, perhaps once for each language.
pub fn in_script(text: &str) -> Vec<Speech> {
    let blocks = tagged(text, tags(text).into_iter().filter(|tag| tag.form == Form::Block).collect());
    let untagged =
        Speech::unquoted(text, 0, 0..blocks.first().map_or(text.len(), |first| first.whole.start), Fence::Open);
    (blocks.is_empty() || !untagged.words.is_empty()).then_some(untagged).into_iter().chain(blocks).collect()
}

fn tags(text: &str) -> Vec<Tag<'_>> {
    let mut tags: Vec<Tag<'_>> = Vec::new();
    for (start, _) in text.match_indices(|c: char| c.is_ascii_uppercase() || "[{-".contains(c)) {
        let is_inside = text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '{');
        if !is_inside && tags.last().is_none_or(|last| last.end <= start) {
            let tag =
                |(after, language, form): (&str, _, _)| Tag { start, end: text.len() - after.len(), language, form };
            tags.extend(tag_at(&text[start..]).map(tag));
        }
    }
    tags
}

/// What follows the tag that `text` starts with, its language and its form.
fn tag_at(text: &str) -> Option<(&str, Option<&str>, Form)> {
    fn capitals(text: &str) -> (&str, &str) {
        text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count())
    }
    if let Some(after) = text.strip_prefix("Agent says:") {
        return Some((after, None, Form::Line));
    }
    if let Some((name, after)) = text.strip_prefix("--- ").map(capitals) {
        let heading = after.strip_prefix(" SCRIPT")?;
        return Some((&heading[heading.lines().next()?.find("---")? + 3..], Some(name), Form::Script));
    }
    let (inside, close, form) = match (text.strip_prefix('['), text.strip_prefix('{')) {
        (Some(inside), _) => (inside, "]", Form::Block),
        (_, Some(inside)) => (inside, "}", Form::Block),
        _ => (text, " line:", Form::Line),
    };
    let (code, after) = capitals(inside);
    (code.len() == 2).then_some((after.strip_prefix(close)?, Some(code), form))
}

fn tagged(text: &str, tags: Vec<Tag<'_>>) -> Vec<Speech> {
    let limits = tags.iter().skip(1).map(|next| next.start).chain([text.len()]);
    let speech = |(tag, limit): (&Tag<'_>, usize)| {
        let rest = &text[tag.end..limit];
        let up_to = |ends: &[&str], fence| {
            let length = ends.iter().filter_map(|end| rest.find(end)).min().unwrap_or(rest.len());
            Speech::unquoted(text, tag.start, tag.end..tag.end + length, fence)
        };
        let speech = match tag.form {
            Form::Line => quoting::speech_at(&text[..limit], limit - rest.trim_start().len())
                .unwrap_or_else(|| up_to(&["\n"], Fence::LineEnd)),
            Form::Block => up_to(&DIRECTIONS, Fence::Open),
            Form::Script => up_to(&["\n---"], Fence::Open),
        };
        Speech { whole: tag.start..speech.whole.end, language: tag.language.map(Into::into), ..speech }
    };
    tags.iter().zip(limits).map(speech).collect()
}

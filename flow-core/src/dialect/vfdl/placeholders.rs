//! The `{name}` placeholders of a prompt, read as Python's `str.format` reads them.

use crate::view::Wording;

/// More than a card can show.
const MOST_BYTES: usize = 1200;

pub struct Placeholder<'t> {
    /// The variable that is looked up.
    pub name: &'t str,
    /// What follows the name, as in `[key][0]`.
    pub path: &'t str,
    /// The letter after `!`.
    pub conversion: Option<char>,
    /// What follows `:`.
    pub format: &'t str,
    pub start: usize,
    pub length: usize,
    /// What raises once the variable has been found.
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy)]
pub enum Flaw {
    LoneClose,
    Unclosed,
    Positional,
    Attribute,
    Conversion,
    Format,
}

impl Flaw {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::LoneClose => "a `}` closes nothing; write `}}` for the character itself",
            Self::Unclosed => "a `{` is not closed; write `{{` for the character itself",
            Self::Positional => "`{}` and `{0}` name no variable; name one, or double the braces",
            Self::Attribute => "a dot cannot reach into a variable; write `{name[key]}`",
            Self::Conversion => "only `r`, `s` or `a` may follow `!` in a placeholder",
            Self::Format => "what follows `:` in a placeholder is no format; double the braces if they are only text",
        }
    }
}

/// From left to right, up to the first thing that is no placeholder.
pub fn scan(text: &str) -> impl Iterator<Item = Result<Placeholder<'_>, Flaw>> {
    let mut position = Some(0);
    std::iter::from_fn(move || {
        loop {
            let from = position.take()?;
            let start = from + text[from..].find(['{', '}'])?;
            let found = match text.as_bytes()[start..] {
                [b'{', b'{', ..] | [b'}', b'}', ..] => {
                    position = Some(start + 2);
                    continue;
                }
                [b'}', ..] => Err(Flaw::LoneClose),
                _ => placeholder(text, start),
            };
            position = found.as_ref().ok().map(|found| start + found.length);
            return Some(found);
        }
    })
}

fn placeholder(text: &str, start: usize) -> Result<Placeholder<'_>, Flaw> {
    let inside = &text[start + 1..];
    let (mut in_index, mut has_attribute) = (false, false);
    let field_end = inside.find(|c| {
        in_index = c == '[' || (in_index && c != ']');
        has_attribute |= !in_index && c == '.';
        !in_index && "{}:!".contains(c)
    });
    let (field, mut rest) = inside.split_at(field_end.ok_or(Flaw::Unclosed)?);
    let mut flaw = has_attribute.then_some(Flaw::Attribute);
    let mut conversion = None;
    if let Some(mut letters) = rest.strip_prefix('!').map(str::chars) {
        conversion = letters.next();
        flaw = flaw.or((!matches!(conversion, Some('r' | 's' | 'a'))).then_some(Flaw::Conversion));
        rest = Some(letters.as_str()).filter(|rest| rest.starts_with([':', '}'])).ok_or(Flaw::Conversion)?;
    }
    let mut depth = 1;
    let close = rest.find(|c| {
        depth += i64::from(c == '{') - i64::from(c == '}');
        depth == 0
    });
    let close = close.filter(|_| !rest.starts_with('{')).ok_or(Flaw::Unclosed)?;
    let format = rest[..close].strip_prefix(':').unwrap_or_default();
    flaw = flaw.or((!is_format(format)).then_some(Flaw::Format));
    let name = field.split(['.', '[']).next().unwrap_or(field);
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Flaw::Positional);
    }
    let (path, length) = (&field[name.len()..], inside.len() - rest.len() + close + 2);
    Ok(Placeholder { name, path, conversion, format, start, length, flaw })
}

/// As in `>4` or `,.2f`. One that is itself filled in could be anything.
fn is_format(spec: &str) -> bool {
    let alignment = spec.char_indices().take(2).filter(|(_, c)| "<>=^".contains(*c)).last();
    let rest = alignment.map_or(spec, |(at, _)| &spec[at + 1..]);
    let rest = rest.strip_suffix(|c| "bcdeEfFgGnosxX%".contains(c)).unwrap_or(rest);
    spec.contains('{') || rest.chars().all(|c| c.is_ascii_digit() || "+- z#,_.".contains(c))
}

/// What makes the prompt raise. A name that is never set ends the scan: the prompt is then used as it stands.
pub fn first_flaw(text: &str, can_be_set: impl Fn(&str) -> bool) -> Option<Flaw> {
    let reached = scan(text).take_while(|found| found.as_ref().map_or(true, |found| can_be_set(found.name)));
    reached.into_iter().find_map(|found| found.map_or_else(Some, |found| found.flaw))
}

/// JSON in a prompt is looked up too, but is no variable to a reader.
pub fn is_name(name: &str) -> bool {
    name.trim() == name && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
}

pub fn wording(text: &str) -> Wording {
    let text = text.trim_start();
    let text = text[..text.floor_char_boundary(MOST_BYTES)].trim_end();
    let variables: Vec<Placeholder<'_>> = scan(text).flatten().filter(|found| is_name(found.name)).collect();
    Wording::with_variables(text, |rest| {
        let found = variables.iter().find(|found| found.start == text.len() - rest.len())?;
        Some((rest.get(1..=found.name.len())?, found.length))
    })
}

//! Whether Python's Jinja2 can compile a template, judged with MiniJinja's parser.

use crate::check::names::{did_you_mean, nearest, quoted};
use minijinja::machinery::{Token, parse, tokenize};
use std::ops::Range;

const FILTERS: &str = "abs attr batch capitalize center count d default dictsort e escape filesizeformat first float \
    forceescape format groupby indent int items join last length list lower map max min pprint random reject \
    rejectattr replace reverse round safe select selectattr slice sort string striptags sum title tojson trim truncate \
    unique upper urlencode urlize wordcount wordwrap xmlattr";

const TESTS: &str = "boolean callable defined divisibleby eq equalto escaped even false filter float ge greaterthan gt \
    in integer iterable le lessthan lower lt mapping ne none number odd sameas sequence string test true undefined upper";

/// The starts of MiniJinja's complaints about what Jinja2 may well take, such as `{{ a, b }}` and `{{ +1 }}`.
const ONLY_JINJA2: [&str; 7] = [
    "unexpected `+`",
    "unexpected `,`, expected",
    "unexpected `:`, expected end of block",
    "unknown statement print",
    "unknown statement block",
    "invalid integer",
    "cannot assign to reserved",
];

/// The parser recurses, so a template that is more intricate than this goes unjudged.
const MOST_TOKENS_IN_A_TAG: usize = 400;
const MOST_NESTING: usize = 24;

pub struct Fault {
    /// What is wrong, to end a sentence.
    pub what: String,
    /// A name that is unknown, and the one that was likely meant.
    pub slip: Option<(Range<usize>, &'static str)>,
}

/// The runtime puts a guard into an `if` tag.
pub fn of_guard(guard: &str) -> Option<Fault> {
    const OPENING: &str = "{% if ";
    let Fault { what, slip } = of_template(&format!("{OPENING}{guard} %}}1{{% endif %}}"))?;
    let slip = slip.map(|(name, meant)| (name.start - OPENING.len()..name.end - OPENING.len(), meant));
    Some(Fault { what: what.replace("end of block", "end of the guard"), slip })
}

/// Whether parsing it might overflow the stack.
pub fn is_too_intricate(text: &str) -> bool {
    let (mut in_tag, mut brackets, mut blocks, mut branches) = (0, 0usize, 0usize, 0);
    let mut previous = None;
    tokenize(text, false, Default::default()).map_while(Result::ok).any(|(token, _)| {
        // A list of words is flat, however long.
        in_tag += usize::from(!matches!(token, Token::Str(_) | Token::Comma));
        match (&previous, &token) {
            (_, Token::VariableStart | Token::BlockStart) => in_tag = 0,
            (_, Token::ParenOpen | Token::BracketOpen | Token::BraceOpen) => brackets += 1,
            (_, Token::ParenClose | Token::BracketClose | Token::BraceClose) => brackets = brackets.saturating_sub(1),
            (Some(Token::BlockStart), Token::Ident("if" | "for" | "with" | "filter" | "macro" | "call")) => blocks += 1,
            (Some(Token::BlockStart), Token::Ident("elif")) => branches += 1,
            (Some(Token::BlockStart), Token::Ident(word)) if word.starts_with("end") => {
                blocks = blocks.saturating_sub(1)
            }
            _ => {}
        }
        previous = Some(token);
        in_tag > MOST_TOKENS_IN_A_TAG || brackets + blocks > MOST_NESTING || branches > MOST_TOKENS_IN_A_TAG / 4
    })
}

pub fn of_template(text: &str) -> Option<Fault> {
    if is_too_intricate(text) {
        return None;
    }
    let (mut unknown, mut previous) = (None, None);
    let mut expected: Option<(&str, &'static str)> = None;
    for (token, span) in tokenize(text, false, Default::default()).map_while(Result::ok) {
        if let (Some(Token::BlockStart), Token::Ident("do")) = (&previous, &token) {
            unknown = unknown.or(Some(plain("there is no tag `do`")));
        }
        expected = match (expected, &token) {
            (Some(("test", _)), Token::Ident("not")) => expected,
            (Some((noun, known)), Token::Ident(name)) => {
                if unknown.is_none() && !known.split(' ').any(|known| known == *name) {
                    let meant = nearest(name, known.split(' '));
                    let what = format!("there is no {noun} {}{}", quoted(name), did_you_mean(meant));
                    let name = span.start_offset as usize..span.end_offset as usize;
                    unknown = Some(Fault { what, slip: meant.map(|meant| (name, meant)) });
                }
                None
            }
            (_, Token::Pipe) => Some(("filter", FILTERS)),
            (_, Token::Ident("is")) if !matches!(previous, Some(Token::Dot | Token::VariableStart)) => {
                Some(("test", TESTS))
            }
            _ => None,
        };
        previous = Some(token);
    }
    let Err(error) = parse(text, "", Default::default()) else { return unknown };
    let is_doubtful = |detail: &&str| {
        detail.contains("recursion")
            || *detail == "unexpected `]`"
            || ONLY_JINJA2.iter().any(|start| detail.starts_with(start))
    };
    let detail = error.detail().filter(|detail| !is_doubtful(detail))?;
    let detail = detail.replace("end of variable block", "`}}`").replace("end of input", "end of the text");
    Some(match error.line().filter(|_| text.trim_end().contains('\n')) {
        Some(line) => plain(format!("{detail} (line {line} of this text)")),
        None => plain(detail),
    })
}

fn plain(what: impl Into<String>) -> Fault {
    Fault { what: what.into(), slip: None }
}

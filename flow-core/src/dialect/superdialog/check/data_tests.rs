//! The few forms of condition that the runtime decides from data, without asking the model.

use crate::dialect::superdialog::inferred::is_word_letter;

/// A test of one variable.
pub struct Clause<'t> {
    pub path: &'t str,
    test: Test<'t>,
    /// The words after the test, which the runtime does not read.
    pub rest: &'t str,
}

#[derive(Clone, Copy)]
enum Test<'t> {
    Filled,
    Empty,
    /// With a sign and a literal.
    Compared(&'t str, &'t str),
}

/// The part of a condition that is read, up to the first comma or spaced dash, and what follows it.
pub fn head(condition: &str) -> (&str, &str) {
    let text = condition.trim();
    let is_spaced = |at: usize, mark: &str| {
        text[..at].ends_with(char::is_whitespace) && text[at + mark.len()..].starts_with(char::is_whitespace)
    };
    let cut = text.match_indices([',', '—', '–', '-']).find(|(at, mark)| *mark == "," || is_spaced(*at, mark));
    cut.map_or((text, ""), |(at, mark)| (text[..at].trim_end(), &text[at + mark.len()..]))
}

fn split_at_word<'t>(text: &'t str, word: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut position) = (Vec::new(), 0, 0);
    for piece in text.split_inclusive(char::is_whitespace) {
        if position > 0 && piece.len() > word.len() && piece.trim_end().eq_ignore_ascii_case(word) {
            parts.push(&text[start..position]);
            start = position + piece.len();
        }
        position += piece.len();
    }
    parts.push(&text[start..]);
    parts
}

/// None if the condition is left to the model.
pub fn clauses(condition: &str) -> Option<Vec<Clause<'_>>> {
    joined_clauses(condition).map(|(clauses, _)| clauses)
}

fn joined_clauses(condition: &str) -> Option<(Vec<Clause<'_>>, &'static str)> {
    let head = head(condition).0;
    let either = split_at_word(head, "or");
    let (parts, joiner) = if either.len() > 1 { (either, " or ") } else { (split_at_word(head, "and"), " and ") };
    Some((parts.into_iter().map(clause).collect::<Option<_>>()?, joiner))
}

/// The expression by which the runtime decides the condition.
pub fn as_jinja(condition: &str) -> Option<String> {
    let (clauses, joiner) = joined_clauses(condition)?;
    let expression = |Clause { path, test, .. }| match test {
        Test::Filled => path.to_string(),
        Test::Empty => format!("not {path}"),
        Test::Compared(sign, literal) => format!("{path} {sign} {literal}"),
    };
    Some(clauses.into_iter().map(expression).collect::<Vec<_>>().join(joiner))
}

fn split_path(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|letter| letter == '.' || is_word_letter(letter));
    text.starts_with(is_word_letter).then(|| text.split_at(text.len() - rest.len()))
}

fn clause(text: &str) -> Option<Clause<'_>> {
    const STATES: [(&[&str], Test<'_>); 6] = [
        (&["not", "empty"], Test::Filled),
        (&["non-empty"], Test::Filled),
        (&["nonempty"], Test::Filled),
        (&["empty"], Test::Empty),
        (&["true"], Test::Compared("==", "true")),
        (&["false"], Test::Compared("==", "false")),
    ];
    fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
        let (first, rest) = text.strip_prefix(char::is_whitespace)?.trim_start().split_at_checked(word.len())?;
        (first.eq_ignore_ascii_case(word) && !rest.starts_with(is_word_letter)).then_some(rest)
    }
    let (path, rest) = split_path(text.trim())?;
    if let Some(state) = after_word(rest, "is") {
        return STATES.into_iter().find_map(|(words, test)| {
            Some(Clause { path, test, rest: words.iter().try_fold(state, |rest, word| after_word(rest, word))? })
        });
    }
    let (sign, value) = rest.trim_start().split_at_checked(2).filter(|(sign, _)| ["==", "!="].contains(sign))?;
    is_literal(value.trim()).then_some(Clause { path, test: Test::Compared(sign, value.trim()), rest: "" })
}

fn is_literal(value: &str) -> bool {
    let is_digits = |run: &str| !run.is_empty() && run.bytes().all(|byte| byte.is_ascii_digit());
    let is_quoted = |quote| value.strip_prefix(quote).is_some_and(|rest| rest.ends_with(quote) && !rest.contains('\n'));
    is_quoted('\'')
        || is_quoted('"')
        || value.strip_prefix('-').unwrap_or(value).splitn(2, '.').all(is_digits)
        || ["true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// What follows the sign, if the text starts like `total > 50`.
fn compared_with(text: &str) -> Option<&str> {
    let rest = split_path(text.trim())?.1.trim_start();
    let value = rest.trim_start_matches(['<', '>', '=', '!']);
    (value.len() < rest.len() && !rest.starts_with("! ") && !value.is_empty()).then(|| value.trim())
}

fn without_braces(condition: &str) -> String {
    head(condition).0.replace("{{", "").replace("}}", "").trim().into()
}

/// Whether it is written as a comparison, whether or not the runtime can read it.
pub fn is_comparison(condition: &str) -> bool {
    compared_with(&without_braces(condition)).is_some()
}

/// The same test as a guard, if it is one comparison with a literal and nothing more.
pub fn as_guard(condition: &str) -> Option<String> {
    let test = without_braces(condition);
    let value = compared_with(&test).filter(|value| is_literal(value) && further_test(head(condition).1).is_none())?;
    let (path, rest) = split_path(&test)?;
    let sign = match rest.strip_suffix(value)?.trim() {
        "=" | "===" => "==",
        sign @ ("==" | "!=" | "<" | ">" | "<=" | ">=") => sign,
        _ => return None,
    };
    Some(format!("{path} {sign} {value}"))
}

/// A test that words which the runtime skips join on with "and" or "or".
pub fn further_test(skipped: &str) -> Option<&str> {
    let (word, rest) = skipped.trim_start().split_once(char::is_whitespace)?;
    let is_joined = ["and", "or"].iter().any(|joiner| word.eq_ignore_ascii_case(joiner));
    (is_joined && (clause(head(rest).0).is_some() || compared_with(rest).is_some())).then(|| skipped.trim())
}

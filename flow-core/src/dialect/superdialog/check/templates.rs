//! Templates that Jinja2 cannot compile, and those that the runtime never hands to it.
//!
//! Either way nothing fails: the text is used just as it is written, with none of its variables filled in.

use super::jinja_syntax::{self, Fault};
use super::texts::{Names, Text, Use};
use crate::check::names::quoted;
use crate::check::shared::common::BAD_TEMPLATE;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::inferred::bare_names;
use crate::dialect::superdialog::loaded::put;
use crate::dialect::superdialog::references::jinja;
use crate::references::lexer::is_word_letter;
use crate::text::spliced;
use crate::tree::At;
use std::ops::Range;

pub const UNFILLED_TEMPLATE: Rule = Rule {
    code: "unfilled-template",
    severity: Severity::Warning,
    title: "Template that is not filled in",
    about: "The runtime leaves braces as they are in a global edge's condition, in wording that has `{% %}` but no \
            `{{ }}`, in the system prompt from which it makes speech, and in a scripted line that it repeats. Single \
            braces are never filled in.",
};

/// Returns whether the text is filled in at all.
pub fn check(text: Text<'_>, names: &Names<'_>, found: &mut Diagnostics) -> bool {
    let Text { at, used_as } = text;
    let Some(written) = at.as_str() else { return in_map(at, found) };
    if !written.contains("{{") && !matches!(used_as, Use::Guard | Use::Request) {
        if written.contains("{%") && written.contains("%}") && used_as != Use::GlobalCondition {
            let message = "wording without any `{{ }}` is not treated as a template, so its `{% %}` tags stay in it";
            let fix = Fix::sure("Add an empty `{{ '' }}`", [Repair::reword(at, format!("{{{{ '' }}}}{written}"))]);
            found
                .report(&UNFILLED_TEMPLATE, at.key(), message)
                .fix(jinja_syntax::of_template(written).is_none().then_some(fix));
        } else {
            single_braces(text, written, names, found);
        }
        return false;
    }
    if used_as == Use::GlobalCondition {
        let message = "variables in a global exit's condition are not filled in, so the model reads the braces";
        found.report(&UNFILLED_TEMPLATE, at.key(), message);
        return false;
    }
    let judge = if used_as == Use::Guard { jinja_syntax::of_guard } else { jinja_syntax::of_template };
    if let Some(fault) = judge(written) {
        broken(text, written, &fault, judge, found);
        return false;
    }
    match used_as {
        Use::SystemPrompt => system_prompt(at, written, names, found),
        _ if single_braces(text, written, names, found) => {}
        Use::RepeatedLine => {
            let message = "if no exit fits and the model offers no reply, this line is repeated with its braces in \
                           it; an instruction beside it is used instead";
            // In an export the line lies in `data`, and the importer would drop an instruction beside it.
            let node = at.parent().filter(|node| node.name() != "data" && node.get("prompt").is_none());
            let ask = "Briefly say again what you have just said.";
            let add =
                node.map(|node| Fix::offered("Add an instruction to say it again", [put(node, "instruction", ask)]));
            found.report(&UNFILLED_TEMPLATE, at.key(), message).severity(Severity::Hint).fix(add);
        }
        _ => {}
    }
    true
}

fn broken(text: Text<'_>, written: &str, fault: &Fault, judge: fn(&str) -> Option<Fault>, found: &mut Diagnostics) {
    let (outcome, severity) = match text.used_as {
        Use::Line | Use::RepeatedLine => ("this line is spoken with its braces in it", Severity::Error),
        Use::Request => ("this is used with its braces in it", Severity::Error),
        Use::Guard => ("this guard cannot be read, so the model picks the exit", Severity::Warning),
        _ => ("the model gets this text with none of its variables filled in", Severity::Warning),
    };
    let mended = |new: &String| new != written && judge(new).is_none();
    let sure = |label: &str, new: String| mended(&new).then(|| Fix::sure(label, [Repair::reword(text.at, new)]));
    let offered = |label: &str, new: String| mended(&new).then(|| Fix::offered(label, [Repair::reword(text.at, new)]));
    let respelt = fault.slip.clone().and_then(|(name, meant)| {
        let new = format!("{}{meant}{}", written.get(..name.start)?, written.get(name.end..)?);
        offered(&format!("Change it to {}", quoted(meant)), new)
    });
    let fix = respelt.or_else(|| match text.used_as {
        Use::Guard => sure("Remove the braces", written.replace("{{", "").replace("}}", "").trim().into())
            .or_else(|| sure("Write it as Jinja does", in_jinja_signs(written))),
        _ => sure("Close the braces", with_closed_braces(written))
            .or_else(|| {
                sure(
                    "Use `elif` and `endif`",
                    written.replace("{% else if ", "{% elif ").replace("{% end if ", "{% endif "),
                )
            })
            .or_else(|| offered("Add `{% endif %}` at the end", closed_with(written, "{% endif %}")))
            .or_else(|| offered("Add `{% endfor %}` at the end", closed_with(written, "{% endfor %}"))),
    });
    found.report(&BAD_TEMPLATE, text.at.key(), format!("{outcome}: {}", fault.what)).severity(severity).fix(fix);
}

fn closed_with(text: &str, tag: &str) -> String {
    let (words, space) = text.split_at(text.trim_end().len());
    format!("{words}{tag}{space}")
}

/// With the signs of other languages replaced, outside quotes.
fn in_jinja_signs(guard: &str) -> String {
    let signs = [(" && ", " and "), (" || ", " or "), (" === ", " == "), (" !== ", " != "), (" = ", " == ")];
    let mend = |(index, part): (usize, &str)| match index % 2 {
        0 => signs.iter().fold(part.to_owned(), |part, (old, new)| part.replace(old, new)),
        _ => part.into(),
    };
    guard.split_inclusive(['\'', '"']).enumerate().map(mend).collect()
}

/// With `{{name}` made into `{{name}}`.
fn with_closed_braces(text: &str) -> String {
    let close = |(index, part): (usize, &str)| {
        let after = part.trim_start().trim_start_matches(|letter| letter == '.' || is_word_letter(letter)).trim_start();
        let is_half_closed = index > 0 && after.starts_with('}') && !after.starts_with("}}");
        if is_half_closed { format!("{}}}{after}", &part[..part.len() - after.len()]) } else { part.into() }
    };
    text.split("{{").enumerate().map(close).collect::<Vec<String>>().join("{{")
}

/// A body that is a map is written out as JSON before it is filled in, which escapes the quotes in its tags.
fn in_map(body: At<'_>, found: &mut Diagnostics) -> bool {
    if jinja_syntax::of_template(&body.to_json().to_string()).is_none() {
        return true;
    }
    let escaped = |text: &str| jinja_syntax::of_template(&serde_json::Value::from(text).to_string());
    for (at, written) in body.descendants().filter_map(|at| Some((at, at.as_str()?))) {
        if let Some(fault) = jinja_syntax::of_template(written) {
            broken(Text { at, used_as: Use::Request }, written, &fault, jinja_syntax::of_template, found);
        } else if escaped(written).is_some() {
            let message = "the whole body is sent with its braces in it: in a body that is a map, a tag cannot hold \
                           double quotes or line breaks";
            let (mut new, mut copied) = (String::new(), 0);
            for prose in jinja::template(written, &mut Vec::new()) {
                new.extend([
                    &written[copied..prose.start].replace('"', "'").replace('\n', " "),
                    &written[prose.clone()],
                ]);
                copied = prose.end;
            }
            let fix = escaped(&new).is_none().then(|| Fix::offered("Use single quotes", [Repair::reword(at, new)]));
            found.report(&BAD_TEMPLATE, at.key(), message).fix(fix);
        }
    }
    false
}

/// Reports `{name}` where `name` is a variable and the text is used word for word. Returns whether there was any.
fn single_braces(text: Text<'_>, written: &str, names: &Names<'_>, found: &mut Diagnostics) -> bool {
    if !matches!(text.used_as, Use::Line | Use::RepeatedLine | Use::Request) {
        return false;
    }
    let in_prose = |prose: Range<usize>| {
        let (start, stretch) = (prose.start, &written[prose]);
        stretch.match_indices('{').filter_map(move |(open, _)| {
            let rest = &stretch[open + 1..];
            let name = &rest[..rest.len() - rest.trim_start_matches(is_word_letter).len()];
            (rest[name.len()..].starts_with('}') && names.has(name))
                .then(|| start + open..start + open + name.len() + 2)
        })
    };
    let places: Vec<Range<usize>> = jinja::template(written, &mut Vec::new()).into_iter().flat_map(in_prose).collect();
    let Some(first) = places.first() else { return false };
    let message =
        format!("{} is used just as it is written: a variable takes two braces", quoted(&written[first.clone()]));
    let doubled =
        spliced(written, places.iter().map(|place| (place.clone(), format!("{{{}}}", &written[place.clone()]))));
    found
        .report(&UNFILLED_TEMPLATE, text.at.key(), message)
        .fix(Fix::sure("Double the braces", [Repair::reword(text.at, doubled)]));
    true
}

fn system_prompt(at: At<'_>, written: &str, names: &Names<'_>, found: &mut Diagnostics) {
    let Some(constant) = bare_names(written).find(|name| names.constant(name).is_some()) else {
        let message = "the model that writes the agent's speech gets the system prompt with its braces in it; \
                       variables are filled in only for picking an exit";
        found.report(&UNFILLED_TEMPLATE, at.key(), message).severity(Severity::Hint);
        return;
    };
    let message = format!(
        "the model never gets the value of {} here: it reads the braces when it speaks, and nothing when it picks an exit",
        quoted(constant)
    );
    let value = names.constant(constant).unwrap_or_default();
    let filled =
        written.replace(&format!("{{{{{constant}}}}}"), value).replace(&format!("{{{{ {constant} }}}}"), value);
    let fix = (filled != written).then(|| Fix::offered("Write its value in", [Repair::reword(at, filled)]));
    found.report(&UNFILLED_TEMPLATE, at.key(), message).fix(fix);
}

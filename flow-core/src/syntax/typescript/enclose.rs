//! Turning a module of one flow into a module of a bundle.

use super::module::{Helper, Module};
use super::pen::Pen;
use super::splice::patched;
use super::tokens::{Kind, Tokens};
use super::{DEFINE_BUNDLE, read};

/// `text` with its flow as the only item of a list. None if the flow is exported by a list of names.
pub fn enclose(text: &str) -> Option<String> {
    let (module, (outline, tree)) = (Module::parse(text).ok()?, read(text, &[]).ok()?);
    let export = &module.constants[module.exported().ok()?];
    let (pen, flow) = (Pen::of(text, &outline, tree.root()), outline.seat(tree.root()));
    (export.is_exported && export.mentions == 0).then_some(())?;

    let mut patches = Vec::new();
    let helper = match (&module.define_bundle, &module.define_flow) {
        (Some(helper), _) => Some(&*helper.call),
        (None, &Some(Helper { imported_at: Some(at), .. })) => {
            patches.push((at..at, format!("{DEFINE_BUNDLE}, ")));
            Some(DEFINE_BUNDLE)
        }
        (None, _) => None,
    };
    // Its type, if it has one, is that of a single flow.
    if export.name == "flow" {
        patches.push((export.statement.start..flow.start, "export const flows = ".into()));
    }
    let (open, close) = helper.map_or((String::new(), ""), |helper| (format!("{helper}("), ")"));
    let Pen { line_break, step, trailing_comma, .. } = pen;
    let inside = indented(&text[flow.clone()], step)?;
    patches.push((flow, format!("{open}[{line_break}{step}{inside}{trailing_comma}{line_break}]{close}")));
    Some(patched(text, patches))
}

/// The lines within a string are part of its text, and stay where they are.
fn indented(code: &str, step: &str) -> Option<String> {
    let (mut out, mut tokens) = (String::new(), Tokens::at(code, 0).ok()?);
    while tokens.kind != Kind::End {
        let gap = &code[tokens.passed..tokens.start];
        for (at, c) in gap.char_indices() {
            out.push(c);
            if c == '\n' && !gap[at + 1..].starts_with(['\r', '\n']) {
                out.push_str(step);
            }
        }
        out.push_str(tokens.advance().ok()?);
    }
    Some(out)
}

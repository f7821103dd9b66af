//! The tree of a module's flow, with each constant in the place of its name.

use super::expression::Holds;
use super::module::{Helper, Module};
use super::reword::Chain;
use super::{computed, has_marker};
use crate::check::reading;
use crate::syntax::{Fault, conflict, json};
use crate::tree::{At, Span, Tree, TreeBuilder, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// What the tree does not say of the text.
#[derive(Default)]
pub struct Outline {
    /// By where its literal starts, each entry that is more than a name and a literal.
    seats: FxHashMap<u32, Range<u32>>,
    /// The constants that the flow is made of.
    pub(super) used: FxHashSet<String>,
    pub(super) define_flow: Option<Helper>,
}

impl Outline {
    /// Where the entry stands between the commas of its container. The literal of a constant is elsewhere.
    pub(super) fn seat(&self, at: At<'_>) -> Range<usize> {
        let Span { start, value_start, end } = at.span();
        let seat = self.seats.get(&value_start).cloned().unwrap_or(start..end);
        seat.start as usize..seat.end as usize
    }
}

pub fn read(text: &str, embedded: &[&str]) -> Result<(Outline, Tree), Fault> {
    let module = Module::parse(text);
    if has_marker(text) || module.as_ref().is_err_and(|fault| fault.code == reading::INVALID_MODULE.code) {
        conflict::refuse_markers(text)?;
    }
    let module = module?;
    let root = module.constants[module.exported()?].items.start;
    let outline = Outline { define_flow: module.define_flow.clone(), ..Outline::default() };
    let out = TreeBuilder::with_capacity(module.items.len());
    let mut builder = Builder { text, embedded, module, outline, out };
    builder.entry(root)?;
    Ok((builder.outline, builder.out.finish().ok_or_else(Fault::empty)?))
}

struct Builder<'t> {
    text: &'t str,
    embedded: &'t [&'t str],
    module: Module<'t>,
    outline: Outline,
    out: TreeBuilder,
}

impl Builder<'_> {
    /// Recurses no deeper than the tree allows, and takes each item once at most.
    fn entry(&mut self, mut index: usize) -> Result<(), Fault> {
        let item = &mut self.module.items[index];
        let (name, seat, mut whole) = (item.name.take(), item.span.start..item.end, item.span);
        let value = loop {
            let constant = match &mut self.module.items[index].holds {
                Holds::Literal(value) => break std::mem::replace(value, Value::Null),
                Holds::Constant(constant) => &self.module.constants[*constant],
            };
            if !self.outline.used.insert(constant.name.into()) {
                let shared = format!("`{:.60}` is used in more than one place", constant.name);
                return Err(computed(whole.value_start as usize, &shared));
            }
            index = constant.items.start;
            whole = Span { start: constant.statement.start as u32, ..self.module.items[index].span };
        };
        if seat != (whole.start..whole.end) {
            self.outline.seats.insert(whole.value_start, seat);
        }
        let (file, value_start) = (self.text, whole.value_start as usize);
        if let Value::Text(text) = &value {
            let locator = || {
                let chain = Chain::at(file, value_start..whole.end as usize);
                move |offset| chain.offset_in_file(offset)
            };
            return json::push_text(&mut self.out, (name, text, whole), self.embedded, locator);
        }
        let opens = value.is_container();
        self.out.push(name, value, whole).map_err(|_| Fault::too_deep(value_start))?;
        let mut child = index + 1;
        while child < self.module.items[index].next as usize {
            self.entry(child)?;
            child = self.module.items[child].next as usize;
        }
        if opens {
            self.out.close(whole.end);
        }
        Ok(())
    }
}

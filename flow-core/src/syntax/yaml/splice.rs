//! Writing an edited tree by copying all that it can from the original YAML.

use super::aliases::{Aliases, Part};
use super::gaps::{Gap, Gaps, end_of_last, is_blank, lines};
use super::outline::{Form, Id, Label, Node, Outline};
use super::pen::{LONGEST_PLAIN_NAME, Pen, Tip};
use super::quoting::{self, Context, Quotes};
use super::reword::Scalar;
use crate::syntax::brackets::{Brackets, Side};
use crate::syntax::changes::Changes;
use crate::syntax::lines::{BREAKS, line_end, line_start};
use crate::syntax::model::Model;
use crate::syntax::{bom_length, is_meant_as_json, json};
use crate::tree::{At, Key, Value};
use std::borrow::Cow;

/// The new text, and where in it some of the entries start.
pub fn splice(
    text: &str,
    outline: &Outline,
    old: At<'_>,
    new: At<'_>,
    changes: &Changes,
    embedded: &[&str],
) -> (String, Vec<(usize, Key)>) {
    let aliases = Aliases::new(outline, old, changes);
    let mut splicer = Splicer { text, outline, aliases, changes, embedded, pen: Pen::new(text), starts: Vec::new() };
    splicer.pen.step = splicer.usual_step(&Value::Map).unwrap_or(splicer.pen.step);
    splicer.pen.list_step = splicer.usual_step(&Value::List).unwrap_or(splicer.pen.step);
    splicer.root(new);
    (splicer.pen.finish(&text[line_end(text, outline.nodes[0].body.end)..]), splicer.starts)
}

struct Splicer<'t> {
    text: &'t str,
    outline: &'t Outline,
    aliases: Aliases<'t>,
    changes: &'t Changes,
    embedded: &'t [&'t str],
    pen: Pen<'t>,
    starts: Vec<(usize, Key)>,
}

impl<'t> Splicer<'t> {
    fn node(&self, id: Id) -> &'t Node {
        &self.outline.nodes[id]
    }

    fn column(&self, id: Id) -> usize {
        self.node(id).start - line_start(self.text, self.node(id).start)
    }

    fn line_end(&self, id: Id) -> usize {
        line_end(self.text, self.node(id).body.end)
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.pen.out.push_str(&self.text[from..to]);
    }

    /// How far the first named container of that kind indents its entries.
    fn usual_step(&self, kind: &Value) -> Option<usize> {
        let is_such = |node: &Node| node.form == Form::Block && node.value == *kind && node.name.is_some();
        let id = self.outline.nodes.iter().position(is_such)?;
        self.column(id + 1).checked_sub(self.column(id))
    }

    fn root(&mut self, now: At<'t>) {
        let root = self.node(0);
        let is_spliced = now.first_child().is_some() && root.next > 1 && !self.changes.is_rewritten(now);
        if root.form == Form::Flow && is_spliced {
            self.copy(0, root.body.start);
            self.flow(0, now, 0, Model::default());
            self.copy(root.body.end, self.line_end(0));
            self.pen.tip = Tip::Line;
            if is_meant_as_json(self.pen.out[bom_length(self.text)..].trim_ascii_start()) {
                self.pen.out.insert_str(line_start(self.text, root.body.start), &["---", self.pen.line_break].concat());
            }
            return;
        }
        // Comments at the very top are the file's. Only those after a blank line are the first entry's.
        let own_line = line_start(self.text, root.body.start);
        let blank_end = end_of_last(self.text[..own_line].trim_end_matches(BREAKS), is_blank);
        let below = &self.text[blank_end..own_line];
        let has_comments =
            blank_end > 0 && lines(below).all(|line| is_blank(line) || line.trim_ascii().starts_with('#'));
        if has_comments && is_spliced && !self.text[..own_line].ends_with(&self.pen.line_break.repeat(2)) {
            self.copy(0, blank_end);
            self.pen.tip = Tip::Line;
            return self.block(0, now, Some(blank_end), Model::default());
        }
        self.copy(0, own_line);
        if is_spliced { self.block(0, now, None, Model::default()) } else { self.pen.root(now) }
    }

    /// Writes the entries of an indented container. The gap above the first starts at `top`, if it has one.
    fn block(&mut self, id: Id, now: At<'t>, top: Option<usize>, model: Model<'t>) {
        let (nodes, column) = (self.outline.children(id).collect::<Vec<Id>>(), self.column(id + 1));
        let parts = self.aliases.parts(id, &nodes, now);
        let gap = |(place, &node): (usize, &Id)| {
            let from = if place == 0 { top } else { Some(self.line_end(nodes[place - 1])) };
            Gap::new(from.map_or("", |from| &self.text[from..self.node(node).start]), place == 0)
        };
        let mut stays = vec![false; nodes.len()];
        parts.iter().filter_map(|part| part.place()).for_each(|place| stays[place] = true);
        let gaps = Gaps::new(nodes.iter().enumerate().map(gap).collect(), &stays);
        let mut previous = None;
        for (index, part) in parts.into_iter().enumerate() {
            let place = part.place();
            self.pen.trivia(gaps.spacing(place, index == 0, previous));
            place
                .into_iter()
                .flat_map(|place| gaps.comments_above(place))
                .for_each(|comments| self.pen.trivia(comments));
            self.pen.start_entry(column, place.and_then(|place| gaps.margin(place)));
            let model = self.begin(part, &nodes, previous, model);
            match part {
                Part::Kept(place, at) => self.block_entry(nodes[place], at, column, model),
                Part::Merge(place) => self.copy_lines(nodes[place], self.node(nodes[place]).start),
                Part::New(at) => self.pen.entry(at, column, model, ""),
            }
            self.pen.trivia(place.map_or("", |place| gaps.comments_below(place)));
            previous = place.or(previous);
        }
        self.pen.trivia(gaps.comments_at_end());
    }

    /// Notes where an entry starts, and finds its model.
    fn begin(&mut self, part: Part<'t>, nodes: &[Id], previous: Option<usize>, parent: Model<'t>) -> Model<'t> {
        let (at, neighbour) = match part {
            Part::Kept(0, at) => (at, 1),
            Part::Kept(place, at) => (at, place - 1),
            Part::New(at) => (at, previous.unwrap_or(0)),
            Part::Merge(_) => return Model::default(),
        };
        self.starts.push((self.pen.out.len(), at.key()));
        parent.beside(at, nodes.get(neighbour).and_then(|&node| self.aliases.original(node)))
    }

    /// Copies to the end of the node's last line.
    fn copy_lines(&mut self, id: Id, from: usize) {
        self.copy(from, self.line_end(id));
        self.aliases.copied(id);
        let last = self.node(id).next - 1;
        if let Node { form: Form::Lines(indent), value: Value::Text(text), body, .. } = self.node(last) {
            self.pen.tip = Tip::after_lines(&self.text[body.clone()], text, self.column(last), *indent as usize);
        }
    }

    /// Whether the file ended without a line break in this node's `|` scalar, whose text would gain one with it.
    fn is_unterminated(&self, id: Id) -> bool {
        let last = self.node(self.node(id).next - 1);
        matches!(last.form, Form::Lines(_)) && last.body.end == self.text.len()
    }

    fn ends_file(&self, id: Id, now: At<'t>) -> bool {
        self.is_unterminated(id) && now.ancestors().all(|at| at.next_sibling().is_none())
    }

    fn can_copy(&self, id: Id, now: At<'t>) -> bool {
        !self.changes.is_rewritten(now)
            && self.aliases.can_copy(id, now)
            && self.is_unterminated(id) == self.ends_file(id, now)
    }

    /// Writes the name and colon, or the dash. False if the whole entry has to be written afresh.
    fn head(&mut self, id: Id, now: At<'t>, context: Context) -> bool {
        let node = self.node(id);
        let renamed = now.full_name().filter(|&name| Some(name) != node.name.as_ref());
        let spelt = renamed.map(|name| quoting::spell_name(name, Quotes::of(&self.text[node.start..]), context));
        let fits = match node.label {
            Label::Usual => {
                !self.changes.is_rewritten(now) && spelt.as_ref().is_none_or(|name| name.len() <= LONGEST_PLAIN_NAME)
            }
            _ => spelt.is_none() && self.can_copy(id, now),
        };
        if fits {
            self.pen.out.push_str(spelt.as_deref().unwrap_or(&self.text[node.start..node.name_end]));
            self.copy(node.name_end, node.head_end);
        }
        fits
    }

    /// The comment that goes with the entry as a whole, with the spaces before it.
    fn remark(&self, id: Id) -> &'t str {
        let node = self.node(id);
        let from = match node.form {
            Form::Block => node.head_end,
            Form::Lines(_) => node.body.start,
            _ => node.body.end,
        };
        let to = line_end(self.text, from).min(if node.form == Form::Block { node.body.start } else { usize::MAX });
        let line = &self.text[from..to];
        line.find(" #").map_or("", |hash| &line[line[..hash].trim_end().len()..])
    }

    fn block_entry(&mut self, id: Id, now: At<'t>, column: usize, model: Model<'t>) {
        let node = self.node(id);
        if !self.head(id, now, Context::Block) {
            return self.pen.entry(now, column, model, self.remark(id));
        }
        if self.can_copy(id, now) {
            return self.copy_lines(id, node.head_end);
        }
        let stays_filled = node.value == *now.value() && now.first_child().is_some();
        match node.form {
            Form::Block if stays_filled => {
                let top = Some(line_end(self.text, node.head_end)).filter(|&end| end < node.body.start);
                // An anchor or tag may stand on a line of its own.
                let is_property = |line: &str| !is_blank(line) && !line.trim_ascii().starts_with('#');
                let top = top.map(|top| top + end_of_last(&self.text[top..node.body.start], is_property));
                self.copy(node.head_end, top.unwrap_or(node.body.start));
                self.pen.tip = if top.is_some() { Tip::Line } else { Tip::Dash };
                self.block(id, now, top, model);
            }
            Form::Flow if stays_filled && node.next == id + 1 => {
                return self.pen.block(now, column, model, self.remark(id));
            }
            Form::Flow if stays_filled => {
                self.copy(node.head_end, node.body.start);
                self.flow(id, now, column, model);
                self.copy(node.body.end, self.line_end(id));
            }
            _ => {
                let Some(value) = self.scalar_for(id, now) else {
                    return self.pen.value(now, column, model, self.remark(id));
                };
                self.copy(node.head_end, node.body.start);
                self.block_scalar(id, now, &value, column);
            }
        }
        self.aliases.wrote(id, now);
    }

    /// The scalar that takes the place of the node's own, if both are scalars and only the value need change.
    fn scalar_for(&self, id: Id, now: At<'t>) -> Option<Cow<'t, Value>> {
        let node = self.node(id);
        let is_scalar = !(node.value.is_container() || matches!(node.form, Form::Alias(_)));
        (is_scalar && !node.has_tag && !node.body.is_empty()).then_some(())?;
        match now.value() {
            Value::EmbeddedMap => {
                let original = node.value.as_shown().zip(self.aliases.original(id).filter(|at| at.is_map()));
                Some(Cow::Owned(Value::Text(json::embed(original, now, self.changes, self.embedded).into())))
            }
            value => (!value.is_container()).then_some(Cow::Borrowed(value)),
        }
    }

    fn reword(&self, id: Id, now: At<'t>, value: &Value, column: usize, context: Context) -> Option<String> {
        let Node { value: Value::Text(text), form, body, .. } = self.node(id) else { return None };
        let Value::Text(new) = value else { return None };
        let (spelling, line_break, ends_file) =
            (&self.text[body.clone()], self.pen.line_break, self.ends_file(id, now));
        Scalar { spelling, text, form: *form, column, context, line_break, ends_file }.reword(new)
    }

    fn block_scalar(&mut self, id: Id, now: At<'t>, value: &Value, column: usize) {
        let node = self.node(id);
        let Some(spelling) = self.reword(id, now, value, column, Context::Block) else {
            return self.pen.scalar(value, Quotes::of(&self.text[node.body.start..]), column, self.remark(id));
        };
        self.pen.out.push_str(&spelling);
        self.copy(node.body.end, self.line_end(id));
        if let Form::Lines(indent) = node.form {
            self.pen.tip = Tip::after_lines(&spelling, value.as_shown().unwrap_or(""), column, indent as usize);
        }
    }

    /// Writes a container that was in brackets and had entries, and still has.
    fn flow(&mut self, id: Id, now: At<'t>, column: usize, model: Model<'t>) {
        let (whole, nodes) = (self.node(id).body.clone(), self.outline.children(id).collect::<Vec<Id>>());
        let ranges = nodes.iter().map(|&node| self.node(node).start..self.node(node).body.end);
        let brackets = Brackets::new(self.text, whole.clone(), ranges, ", ", self.pen.line_break);
        let (mut left, mut previous) = (Side::Bracket, None);
        self.copy(whole.start, whole.start + 1);
        for part in self.aliases.parts(id, &nodes, now) {
            let side = part.place().map_or(Side::New, Side::Old);
            brackets.write_gap(&mut self.pen.out, std::mem::replace(&mut left, side), side);
            let model = self.begin(part, &nodes, previous, model);
            match part {
                Part::Kept(place, at) => self.flow_entry(nodes[place], at, column, model),
                Part::Merge(place) => self.copy_inline(nodes[place], self.node(nodes[place]).start),
                Part::New(at) => self.pen.inline_entry(at, model),
            }
            previous = part.place().or(previous);
        }
        brackets.write_gap(&mut self.pen.out, left, Side::Bracket);
        self.copy(whole.end - 1, whole.end);
    }

    fn copy_inline(&mut self, id: Id, from: usize) {
        self.copy(from, self.node(id).body.end);
        self.aliases.copied(id);
    }

    fn flow_entry(&mut self, id: Id, now: At<'t>, column: usize, model: Model<'t>) {
        let node = self.node(id);
        if !self.head(id, now, Context::Brackets) {
            return self.pen.inline_entry(now, model);
        }
        if self.can_copy(id, now) {
            return self.copy_inline(id, node.head_end);
        }
        if node.form == Form::Flow && node.value == *now.value() && now.first_child().is_some() && node.next > id + 1 {
            self.copy(node.head_end, node.body.start);
            self.flow(id, now, column, model);
        } else if let Some(value) = self.scalar_for(id, now) {
            self.copy(node.head_end, node.body.start);
            let fresh = || quoting::spell(&value, Quotes::of(&self.text[node.body.start..]), Context::Brackets).into();
            let spelling = self.reword(id, now, &value, column, Context::Brackets).unwrap_or_else(fresh);
            self.pen.out.push_str(&spelling);
        } else {
            self.pen.out.push_str(if node.name.is_some() { " " } else { "" });
            return self.pen.inline(now, model);
        }
        self.aliases.wrote(id, now);
    }
}

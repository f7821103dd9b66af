//! The parser's events into an outline, with what PyYAML refuses refused.

use super::outline::{Form, Id, Label, Node, Outline};
use super::{invalid, typing};
use crate::check::reading;
use crate::limits::{ALIAS_BYTES, ALIAS_BYTES_PER_BYTE, MAX_DEPTH, MAX_FILE_BYTES};
use crate::syntax::lines::{BREAKS, line_end, line_start};
use crate::syntax::{Fault, NO_BREAK_SPACE, bom_length};
use crate::tree::{Name, Value};
use granit_parser::{
    ErrorKind, Event, Parser, ScalarKind, ScalarStyle, ScanError, Span, StrInput, StructureStyle, Tag,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Roughly the memory of one entry. Aliases may add only so much to a file, in these terms.
const ENTRY_WEIGHT: usize = 64;
const TAB: &str = "YAML does not allow a tab here; use spaces";

pub fn outline(text: &str) -> Result<Outline, Fault> {
    let base = bom_length(text);
    let options = granit_parser::options! {
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
    };
    let mut reader = Reader {
        text,
        base,
        events: Parser::new_from_str_with_options(&text[base..], options),
        cursor: base,
        outline: Outline::default(),
        anchors: FxHashMap::default(),
        anchor_names: FxHashSet::default(),
        weight: 0,
        alias_budget: text
            .len()
            .saturating_mul(ALIAS_BYTES_PER_BYTE)
            .saturating_add(ALIAS_BYTES)
            .min(2 * MAX_FILE_BYTES),
    };
    reader.document()?;
    Ok(reader.outline)
}

struct Anchored {
    /// None for a name.
    node: Option<Id>,
    scalar: Value,
    weight: usize,
}

/// What stands before a value.
struct Head {
    name: Option<Name>,
    label: Label,
    start: usize,
    name_end: usize,
}

#[derive(Clone, Copy)]
struct Level {
    depth: u8,
    in_brackets: bool,
}

type Spanned<'t> = (Event<'t>, Span);

struct Reader<'t> {
    text: &'t str,
    base: usize,
    events: Parser<'t, StrInput<'t>>,
    /// The end of the last token. Events do not tell where punctuation is, so it is found from here.
    cursor: usize,
    outline: Outline,
    anchors: FxHashMap<usize, Anchored>,
    anchor_names: FxHashSet<&'t str>,
    weight: usize,
    alias_budget: usize,
}

impl<'t> Reader<'t> {
    fn document(&mut self) -> Result<(), Fault> {
        self.next()?;
        let (Event::DocumentStart { explicit, .. }, span) = self.next()? else { return Err(Fault::empty()) };
        // The parser passes over one, as YAML 1.2 allows.
        let first = self.peek()?;
        if self.is_sign_at(first, "...") {
            return Err(invalid(first, "`...` ends a document, but none has begun; a file may start with `---`"));
        }
        if explicit {
            self.cursor = self.range(&span).end;
        }
        let root = self.next()?;
        let head = Head { name: None, label: Label::Usual, start: self.peek()?, name_end: self.cursor };
        self.node(head, root, Level { depth: 0, in_brackets: false })?;
        self.peek()?;
        self.next()?;
        if let (Event::DocumentStart { .. }, span) = self.next()? {
            let message = "a second YAML document starts here, but a flow file holds only one";
            return Err(Fault::new(self.range(&span).start, reading::SEVERAL_DOCUMENTS.code, message));
        }
        if self.outline.nodes[0].body.is_empty() { Err(Fault::empty()) } else { Ok(()) }
    }

    fn next(&mut self) -> Result<Spanned<'t>, Fault> {
        let event = self.events.next_event().ok_or_else(|| invalid(self.cursor, "it ends too early"))?;
        event.map_err(|error| self.unreadable(&error))
    }

    fn unreadable(&self, error: &ScanError) -> Fault {
        let offset = self.base + error.marker().byte_offset().unwrap_or(0);
        if let Some(at) = no_break_space_near(self.text, offset) {
            return invalid(at, NO_BREAK_SPACE);
        }
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => Fault::too_deep(offset),
            ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabAtBlockScalarStart
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar => invalid(offset, TAB),
            ErrorKind::MappingValueNotAllowed => {
                invalid(offset, "a colon cannot stand here; check the indentation, or put quotes around the text")
            }
            ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
                invalid(offset, "this does not line up with the entries above it; check the indentation and quotes")
            }
            ErrorKind::SimpleKeyExpected => invalid(offset, "a colon is missing after this name"),
            ErrorKind::UnknownAnchor => invalid(offset, "no anchor above has the name of this alias"),
            _ => invalid(offset, &error.info()),
        }
    }

    fn range(&self, span: &Span) -> Range<usize> {
        span.byte_range().map_or(self.cursor..self.cursor, |range| self.base + range.start..self.base + range.end)
    }

    /// Where the next token starts.
    fn peek(&self) -> Result<usize, Fault> {
        let mut in_comment = false;
        for (offset, byte) in self.text.as_bytes().iter().enumerate().skip(self.cursor) {
            match byte {
                b'\n' | b'\r' => in_comment = false,
                b'#' => in_comment = true,
                _ if in_comment || *byte == b' ' => {}
                b'\t' => return Err(invalid(offset, TAB)),
                _ => return Ok(offset),
            }
        }
        Ok(self.text.len())
    }

    /// Whether `sign` stands there alone, and is not the start of a text.
    fn is_sign_at(&self, at: usize, sign: &str) -> bool {
        let rest = self.text[at..].strip_prefix(sign);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']))
    }

    /// Passes `sign` if it is the next token.
    fn pass(&mut self, sign: u8) -> Result<bool, Fault> {
        let at = self.peek()?;
        let is_next = self.text.as_bytes().get(at) == Some(&sign);
        if is_next {
            self.cursor = at + 1;
        }
        Ok(is_next)
    }

    /// Passes a node's anchor and tag.
    fn properties(&mut self, event: &Event<'_>, span: &Span) -> Result<(), Fault> {
        for _ in 0..usize::from(event.anchor_id().is_some()) + usize::from(event.tag().is_some()) {
            let at = self.peek()?;
            let Some(rest) = self.text[at..].strip_prefix('&') else {
                self.cursor = span.tag_span().map_or(at, |tag| self.range(&tag).end);
                continue;
            };
            let name = rest.split([' ', '\t', '\r', '\n', ',', '[', ']', '{', '}']).next().unwrap_or(rest);
            if !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
                return Err(invalid(at, "an anchor's name may hold only letters from A to Z, digits, `-` and `_`"));
            }
            if !self.anchor_names.insert(name) {
                return Err(invalid(at, &format!("the anchor `&{name}` is defined twice")));
            }
            self.cursor = at + 1 + name.len();
        }
        Ok(())
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        span: &Span,
        level: Level,
    ) -> Result<(Form, Range<usize>), Fault> {
        let (start, end) = (self.peek()?, self.range(span).end);
        let (form, body) = match style.kind() {
            ScalarKind::Plain
                if text.is_empty() || self.text.as_bytes().get(start) != text.as_bytes().first() || span.is_empty() =>
            {
                (Form::Plain, self.cursor..self.cursor)
            }
            ScalarKind::Plain => (Form::Plain, start..end),
            ScalarKind::SingleQuoted => (Form::SingleQuoted, start..end),
            ScalarKind::DoubleQuoted => (Form::DoubleQuoted, start..end),
            _ => {
                let indent = style.block_syntax().map_or(0, |syntax| syntax.content_indent);
                (Form::Lines(indent), start..start + lines_length(&self.text[start..], end.saturating_sub(start), text))
            }
        };
        if form == Form::Plain {
            if level.in_brackets && self.text[body.clone()].starts_with(':') {
                return Err(invalid(start, "text that starts with a colon needs quotes inside brackets"));
            }
            let odd =
                self.text[body.clone()].bytes().position(|byte| byte == b'\t' || level.in_brackets && byte == b'?');
            if let Some(at) = odd.map(|odd| start + odd) {
                let is_tab = self.text[at..].starts_with('\t');
                return Err(invalid(at, if is_tab { TAB } else { "text with a `?` needs quotes inside brackets" }));
            }
        }
        self.cursor = body.end;
        Ok((form, body))
    }

    fn anchored(&mut self, anchor: usize, span: &Span) -> Result<&Anchored, Fault> {
        let at = self.peek()?;
        self.cursor = self.range(span).end;
        let anchored =
            self.anchors.get(&anchor).ok_or_else(|| invalid(at, "this alias stands inside its own anchor"))?;
        self.weight += anchored.weight;
        self.alias_budget = self.alias_budget.checked_sub(anchored.weight).ok_or_else(|| {
            Fault::new(
                at,
                reading::TOO_MANY_ALIASES.code,
                "the aliases in this file expand to far more than a flow can hold",
            )
        })?;
        Ok(anchored)
    }

    fn name(&mut self, (event, span): Spanned<'t>, level: Level) -> Result<Head, Fault> {
        let start = self.peek()?;
        let is_announced = self.is_sign_at(start, "?");
        if is_announced {
            self.cursor = start + 1;
        } else if span.is_empty() && self.text[start..].starts_with(':') {
            return Err(invalid(start, "a name is missing before this colon"));
        }
        self.properties(&event, &span)?;
        let not_a_name =
            || invalid(start, "a list or map cannot be a name; put quotes around text that starts with a bracket");
        let (name, label) = match &event {
            Event::Scalar { value: text, style, tag, .. } => {
                let (form, body) = self.scalar(text, *style, &span, level)?;
                let is_bare = form == Form::Plain && tag.is_none();
                let value = match &**text {
                    "=" | "<<" if is_bare => Value::Text((**text).into()),
                    _ => typed(text, form, &body, tag.as_deref())?,
                };
                if let Some(anchor) = event.anchor_id() {
                    let weight = ENTRY_WEIGHT + text.len();
                    self.anchors.insert(anchor, Anchored { node: None, scalar: value.clone(), weight });
                }
                let label = match body.start == start && !body.is_empty() {
                    _ if is_bare && text == "<<" => Label::Merge,
                    true => Label::Usual,
                    false => Label::Unusual,
                };
                (name_of(value, Some(text).filter(|_| !body.is_empty())), label)
            }
            Event::Alias { anchor_id, .. } => {
                let scalar = self.anchored(*anchor_id, &span)?.scalar.clone();
                if scalar.is_container() {
                    return Err(not_a_name());
                }
                (name_of(scalar, None::<&str>), Label::Unusual)
            }
            _ => return Err(not_a_name()),
        };
        self.weight += name.as_str().len();
        let name_end = self.cursor;
        let has_colon = self.pass(b':')?;
        if has_colon && !is_announced && self.text[start..self.cursor].contains(BREAKS) {
            return Err(invalid(start, "a name and its colon must stand on one line; is a comma missing?"));
        }
        let label = if has_colon { label } else { Label::Unusual };
        Ok(Head { name: Some(name), label, start, name_end })
    }

    fn node(
        &mut self,
        Head { name, label, start, name_end }: Head,
        (event, span): Spanned<'t>,
        level: Level,
    ) -> Result<(), Fault> {
        let (id, weight_before) = (self.outline.nodes.len(), self.weight);
        let (head_end, has_anchor, has_tag) =
            (self.cursor.max(start), event.anchor_id().is_some(), event.tag().is_some());
        self.properties(&event, &span)?;
        self.weight += ENTRY_WEIGHT;
        let (value, form, body) = match &event {
            Event::Scalar { value: text, style, tag, .. } => {
                let (form, body) = self.scalar(text, *style, &span, level)?;
                self.weight += text.len();
                (typed(text, form, &body, tag.as_deref())?, form, body)
            }
            Event::Alias { anchor_id, .. } => {
                let body = self.range(&span);
                match self.anchored(*anchor_id, &span)? {
                    Anchored { node: Some(target), .. } => (Value::Null, Form::Alias(*target), body),
                    Anchored { scalar, .. } => (scalar.clone(), Form::Plain, body),
                }
            }
            Event::SequenceStart { style, tag, .. } => self.opening(Value::List, *style, tag.as_deref(), &span)?,
            Event::MappingStart { style, tag, .. } => self.opening(Value::Map, *style, tag.as_deref(), &span)?,
            _ => return Err(invalid(self.cursor, "a value is missing here")),
        };
        let opens = value.is_container();
        self.outline.nodes.push(Node {
            name,
            label,
            value,
            form,
            start,
            name_end,
            head_end,
            has_anchor,
            has_tag,
            body,
            next: id + 1,
        });
        if opens {
            self.children(id, Level { depth: level.depth + 1, in_brackets: form != Form::Block })?;
        }
        if let Some(anchor) = event.anchor_id() {
            let (scalar, weight) = (self.outline.nodes[id].value.clone(), self.weight - weight_before);
            self.anchors.insert(anchor, Anchored { node: Some(id), scalar, weight });
        }
        Ok(())
    }

    fn opening(
        &mut self,
        value: Value,
        style: StructureStyle,
        tag: Option<&Tag>,
        span: &Span,
    ) -> Result<(Value, Form, Range<usize>), Fault> {
        let start = self.peek()?;
        let (bracket, tags) =
            if value.is_map() { (b'{', ["map", "set", ""]) } else { (b'[', ["seq", "omap", "pairs"]) };
        if let Some(tag) =
            tag.filter(|tag| standard(tag).is_none_or(|name| !name.is_empty() && !tags.contains(&&*name)))
        {
            return Err(unknown_tag(span.tag_span().map_or(start, |tag| self.range(&tag).start), tag));
        }
        let form = match style {
            StructureStyle::Block => Form::Block,
            _ if self.pass(bracket)? => Form::Flow,
            _ => Form::Pair,
        };
        Ok((value, form, start..start))
    }

    fn children(&mut self, id: Id, level: Level) -> Result<(), Fault> {
        let node = &self.outline.nodes[id];
        let (is_map, form, mut merge) = (node.value.is_map(), node.form, None);
        if level.depth > MAX_DEPTH {
            return Err(Fault::too_deep(node.body.start));
        }
        loop {
            let mut event = self.next()?;
            if matches!(event.0, Event::MappingEnd { .. } | Event::SequenceEnd { .. }) {
                break;
            }
            if form == Form::Flow {
                self.pass(b',')?;
            }
            let head = if is_map {
                let head = self.name(event, level)?;
                event = self.next()?;
                head
            } else {
                let start = self.peek()?;
                if form == Form::Block {
                    self.pass(b'-')?;
                }
                Head { name: None, label: Label::Usual, start, name_end: start }
            };
            merge = merge.or((head.label == Label::Merge).then_some(head.start));
            self.node(head, event, level)?;
        }
        if form == Form::Flow {
            self.pass(b',')?;
            self.pass(if is_map { b'}' } else { b']' })?;
        }
        let next = self.outline.nodes.len();
        let node = &mut self.outline.nodes[id];
        (node.body.end, node.next) = (self.cursor.max(node.body.start), next);
        if let Some(at) = merge {
            if self.outline.merge_sources(id).iter().any(|&source| !self.outline.nodes[source].value.is_map()) {
                return Err(invalid(at, "`<<` takes a map or a list of maps"));
            }
            self.outline.merge(id);
        }
        Ok(())
    }
}

/// One in a margin or after a name's colon makes text of the line, which shows only on that line or the next.
fn no_break_space_near(text: &str, offset: usize) -> Option<usize> {
    let own = line_start(text, text.floor_char_boundary(offset));
    let above = line_start(text, text[..own].trim_ascii_end().len());
    [above, own].into_iter().find_map(|start| {
        let line = text[start..].trim_start_matches([' ', '-']);
        let after_name = line.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').strip_prefix(':');
        Some(after_name.unwrap_or(line)).filter(|rest| rest.starts_with('\u{a0}')).map(|rest| text.len() - rest.len())
    })
}

/// How much of `rest` is a `|` or `>` scalar, without the blank lines after it that are not part of its `value`.
fn lines_length(rest: &str, scanned: usize, value: &str) -> usize {
    let line_end = |from| line_end(rest, from);
    let is_blank = |c| c == ' ' || BREAKS.contains(&c);
    let header = line_end(0);
    let solid = value.trim_end_matches(is_blank);
    let mut end = if solid.is_empty() { header } else { line_end(rest[..scanned].trim_end_matches(is_blank).len()) };
    let tail = &value[solid.len()..];
    let more_lines = tail.strip_suffix('\n').unwrap_or(tail).matches('\n').count()
        + usize::from(solid.is_empty() && !tail.is_empty());
    for _ in 0..more_lines {
        let line_break = if rest[end..].starts_with("\r\n") { 2 } else { 1 };
        end = line_end((end + line_break).min(rest.len()));
    }
    end
}

/// The `int` of `!!int`, or nothing for a lone `!`.
fn standard(tag: &Tag) -> Option<std::borrow::Cow<'_, str>> {
    if tag.original() == "!" { Some("".into()) } else { tag.suffix_in_namespace("tag:yaml.org,2002:") }
}

fn unknown_tag(at: usize, tag: &Tag) -> Fault {
    invalid(
        at,
        &format!("the tag `{}` cannot be used here; put quotes around text that starts with `!`", tag.original()),
    )
}

fn typed(text: &str, form: Form, body: &Range<usize>, tag: Option<&Tag>) -> Result<Value, Fault> {
    let text = if body.is_empty() { "" } else { text };
    let resolved = match tag.map(|tag| (tag, standard(tag))) {
        None if form != Form::Plain => None,
        Some((tag, name)) if name.as_deref() != Some("") => {
            return name.and_then(|name| typing::tagged(&name, text)).ok_or_else(|| unknown_tag(body.start, tag));
        }
        _ => typing::resolve(text),
    };
    resolved.unwrap_or_else(|| Ok(Value::Text(text.into()))).map_err(|why| invalid(body.start, why))
}

fn name_of(value: Value, written: Option<impl AsRef<str>>) -> Name {
    if let Value::Text(text) = value {
        return Name::Text(text);
    }
    let written = written.as_ref().map(AsRef::as_ref).filter(|written| typing::is_other_than_text(written));
    match written.or(value.as_shown()).unwrap_or("~") {
        written if typing::is_other_than_text(written) => Name::NotText { written: written.into() },
        written => written.into(),
    }
}

//! A Mermaid flowchart, in the syntax that old and new versions share.

mod label;

use super::look::Palette;
use crate::catalog::{Hue, Sort};
use crate::document::Document;
use crate::view::{EdgeStyle, Flow, Node, Role, Start};
use label::Label;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Write;

/// Mermaid's default `maxTextSize`, in UTF-16 units.
const MOST_CHARACTERS: usize = 50_000;
/// The default `maxEdges` of Mermaid 11, and that of Mermaid 13.
const MOST_EDGES: (usize, usize) = (500, 5_000);
const LONGEST_ID: usize = 40;

/// The text, and the limits of Mermaid's that it passes.
pub fn write(document: &Document, flows: &[&Flow], palette: &Palette) -> (String, Vec<String>) {
    let mut chart = Chart { text: "flowchart TD\n".into(), indent: "  ", ..Chart::default() };
    let mut calls = Vec::new();
    for (index, flow) in flows.iter().enumerate() {
        if flows.len() > 1 {
            _ = writeln!(chart.text, "  subgraph flow{index}[{}]", Label(first_said([flow.label(), "Unnamed flow"])));
            chart.indent = "    ";
        }
        for (node, id) in flow.nodes().iter().zip(chart.flow(flow)) {
            let mut seen = FxHashSet::default();
            let called = document.get(node.key).into_iter().flat_map(|at| flow.shape.calls(at));
            calls.extend(
                called.filter(|flow| !flow.is_empty() && seen.insert(*flow)).map(|flow| (id.clone(), index, flow)),
            );
        }
        if flows.len() > 1 {
            chart.text.push_str("  end\n");
            chart.indent = "  ";
        }
    }
    chart.calls(document, flows, &calls);
    chart.classes(palette);
    let notes = chart.limits_passed();
    notes.iter().for_each(|note| _ = writeln!(chart.text, "  %% {note}"));
    (chart.text, notes)
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Of(Sort),
    /// An id that no node has.
    Missing,
    /// A flow that is called but not drawn.
    Elsewhere,
}

impl Class {
    fn of(node: &Node) -> Self {
        Self::Of(if node.role == Role::End { Sort::Ending } else { node.kind.sort })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Of(sort) => sort.name(),
            Self::Missing => "missing",
            Self::Elsewhere => "elsewhere",
        }
    }

    /// The brackets that give it its shape, and its colour.
    fn look(self) -> (&'static str, &'static str, Hue) {
        match self {
            Self::Of(Sort::Start) => ("((", "))", Hue::Green),
            Self::Of(Sort::Speech) => ("(", ")", Hue::Violet),
            Self::Of(Sort::Question) => ("[/", "/]", Hue::Blue),
            Self::Of(Sort::Decision) => ("{", "}", Hue::Amber),
            Self::Of(Sort::Action) => ("[", "]", Hue::Orange),
            Self::Of(Sort::Data) => ("[(", ")]", Hue::Teal),
            Self::Of(Sort::Wait) => ("[/", "\\]", Hue::Pink),
            Self::Of(Sort::SubFlow) => ("[[", "]]", Hue::Violet),
            Self::Of(Sort::Ending) => ("([", "])", Hue::Slate),
            Self::Of(Sort::Anywhere) => ("{{", "}}", Hue::Teal),
            Self::Missing => (">", "]", Hue::Red),
            Self::Elsewhere => ("[[", "]]", Hue::Slate),
        }
    }
}

#[derive(Default)]
struct Chart {
    text: String,
    indent: &'static str,
    ids: FxHashSet<String>,
    classes: Vec<Class>,
    edges: usize,
}

impl Chart {
    /// Returns what the chart calls each node.
    fn flow(&mut self, flow: &Flow) -> Vec<String> {
        let declare =
            |node: &Node| self.node(&node.id, first_said([&node.title, &node.id, node.kind.label]), Class::of(node));
        let ids: Vec<String> = flow.nodes().iter().map(declare).collect();
        let mut missing = FxHashMap::default();
        let mut end = |chart: &mut Self, node: Option<usize>, named: Option<&str>| match node {
            Some(node) => Some(ids[node].clone()),
            None => named.map(|id| {
                let declare = || chart.node("", &format!("No node “{id}”"), Class::Missing);
                missing.entry(id.to_owned()).or_insert_with(declare).clone()
            }),
        };

        let first = flow.start_node();
        let named = if let Start::Named(reference) = &flow.start { reference.id.as_deref() } else { None };
        if first.is_none_or(|node| flow.has_start_badge(node))
            && let Some(to) = end(self, first.and_then(|node| flow.index_of(node.key)), named)
        {
            let from = self.node("", "Start", Class::Of(Sort::Start));
            self.edge(&from, "-->", "", &to);
        }

        // In the order of the cards' rows, so that branches lie as they do on the canvas.
        let rows = flow.nodes().iter().flat_map(|node| node.exits.iter().map(move |exit| (node, exit)));
        let exits = rows.filter_map(|(node, exit)| {
            let edge = flow.edges().get(exit.edge?)?;
            // The only way on needs no "Next".
            let is_stock = edge.label.is_empty() && node.port(exit).is_some_and(|port| port.declared_by.is_none());
            let is_idle = is_stock && node.exits.len() == 1 && exit.style == EdgeStyle::Normal;
            Some((edge, if is_idle { "" } else { &*exit.label }, exit.style))
        });
        let strays =
            flow.edges().iter().filter(|edge| edge.from.is_none()).map(|edge| (edge, &*edge.label, edge.style));
        for (edge, label, style) in exits.chain(strays) {
            let Some(from) = end(self, edge.from, edge.source.as_ref().and_then(|source| source.id.as_deref())) else {
                continue;
            };
            let Some(to) = end(self, edge.to, edge.target.id.as_deref()) else { continue };
            let arrow = match style {
                EdgeStyle::Normal => "-->",
                EdgeStyle::Fallback => "-.->",
                EdgeStyle::Inactive => "-.-x",
            };
            self.edge(&from, arrow, label, &to);
        }
        ids
    }

    /// Each call is a node of the chart, the index of its flow, and the id of the flow that it runs.
    fn calls(&mut self, document: &Document, drawn: &[&Flow], calls: &[(String, usize, &str)]) {
        let boxes = drawn.iter().enumerate().rev().filter(|_| drawn.len() > 1);
        let boxes: FxHashMap<&str, usize> = boxes.map(|(index, flow)| (&*flow.id, index)).collect();
        let in_file: FxHashMap<&str, &Flow> =
            document.view().flows().iter().rev().map(|flow| (&*flow.id, flow)).collect();
        let mut others = FxHashMap::default();
        for (from, home, called) in calls {
            // An edge from a node to the box that holds it cannot be laid out.
            let to = match boxes.get(called).filter(|index| *index != home) {
                Some(index) => format!("flow{index}"),
                None => {
                    let name = first_said([in_file.get(called).map_or(*called, |flow| flow.label()), "Unnamed flow"]);
                    others.entry(called).or_insert_with(|| self.node("", name, Class::Elsewhere)).clone()
                }
            };
            self.edge(from, "==>", "runs", &to);
        }
    }

    /// Returns its id in the chart. That follows the file's where it can, so that an edit changes few lines.
    fn node(&mut self, wanted: &str, title: &str, class: Class) -> String {
        let is_plain = (1..=LONGEST_ID).contains(&wanted.len())
            && wanted.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
        let readable = is_plain.then(|| format!("n_{}", wanted.replace('-', "_"))).filter(|id| !self.ids.contains(id));
        let id = readable.unwrap_or_else(|| format!("n{}", self.ids.len()));
        let (open, close, _) = class.look();
        _ = writeln!(self.text, "{}{id}{open}{}{close}:::{}", self.indent, Label(title), class.name());
        if !self.classes.contains(&class) {
            self.classes.push(class);
        }
        self.ids.insert(id.clone());
        id
    }

    fn edge(&mut self, from: &str, arrow: &str, label: &str, to: &str) {
        self.edges += 1;
        _ = match Label(label) {
            label if label.is_blank() => writeln!(self.text, "{}{from} {arrow} {to}", self.indent),
            label => writeln!(self.text, "{}{from} {arrow}|{label}| {to}", self.indent),
        };
    }

    fn classes(&mut self, palette: &Palette) {
        for &class in &self.classes {
            let (name, (.., hue)) = (class.name(), class.look());
            let (fill, stroke, text) = (palette.tint(hue), palette.hue(hue), palette.text);
            let dashes = if matches!(class, Class::Of(_)) { "" } else { ",stroke-dasharray:4 3" };
            _ = writeln!(self.text, "  classDef {name} fill:{fill},stroke:{stroke},color:{text}{dashes}");
        }
    }

    fn limits_passed(&self) -> Vec<String> {
        let (edges, characters, (old, new)) = (self.edges, self.text.encode_utf16().count(), MOST_EDGES);
        let advice = |setting| format!("unless its `{setting}` is raised. An SVG picture has no such limit.");
        let crowded = (edges > old).then(|| {
            let (who, most) = if edges > new { ("Mermaid", new) } else { ("Mermaid 11", old) };
            format!("This diagram has {edges} edges. {who} will refuse more than {most} {}", advice("maxEdges"))
        });
        let long = (characters > MOST_CHARACTERS).then(|| {
            let advice = advice("maxTextSize");
            format!(
                "This diagram has {characters} characters. Mermaid will refuse more than {MOST_CHARACTERS} {advice}"
            )
        });
        crowded.into_iter().chain(long).collect()
    }
}

/// Mermaid refuses an empty label.
fn first_said<const N: usize>(texts: [&str; N]) -> &str {
    texts.into_iter().find(|text| !Label(text).is_blank()).unwrap_or_default()
}

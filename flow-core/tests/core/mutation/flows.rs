//! Sound flows, made by chaining pieces in a random order.
//!
//! A piece is part of a flow file. In it, `$id` stands for a name of its own, which its first node has, and `$next`
//! for the first node of the piece after it. Every flow starts with the piece `first` and ends with `last`.

use super::slips::Slip;
use fastrand::Rng;
use flow_core::syntax::{self, Syntax};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// Far enough apart for a slip in one to have only one cure.
const NAMES: &str = "amber bronze cobalt damson ebony fuchsia ginger hazel indigo jasmine khaki lilac maroon nutmeg \
                     olive purple quartz russet saffron topaz ultra violet walnut xenon yellow zircon";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kit {
    #[serde(default)]
    has_wire_form: bool,
    pieces: BTreeMap<String, String>,
    pub faults: Vec<Fault>,
    pub slips: Vec<Slip>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub code: String,
    #[serde(rename = "in")]
    pub piece: String,
    /// The node at which it must be found. None for the flow as a whole.
    pub at: Option<String>,
    /// Texts of the piece, each followed by what replaces it.
    pub change: Vec<String>,
    /// A change that is made first, for a fault that cannot be seeded in a flow without findings.
    #[serde(default)]
    pub setup: Vec<String>,
    /// Whether its first fix must give the sound flow back.
    #[serde(default)]
    pub undone: bool,
    pub only: Option<Form>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// As the pieces are.
    Written,
    /// As Turing's transpiler and editor write it.
    Wire,
}

fn data(yaml: &str) -> Json {
    syntax::read(yaml, &[]).unwrap_or_else(|error| panic!("{error}:\n{yaml}")).1.root().to_json()
}

impl Kit {
    pub fn read(format: &str) -> Self {
        let path = format!("{}/tests/core/mutation/{format}.yaml", env!("CARGO_MANIFEST_DIR"));
        serde_json::from_value(data(&std::fs::read_to_string(path).unwrap())).unwrap()
    }

    pub fn form(&self, trial: u64) -> Form {
        if self.has_wire_form && trial % 4 >= 2 { Form::Wire } else { Form::Written }
    }

    fn middle_pieces(&self) -> Vec<&str> {
        self.pieces.keys().map(String::as_str).filter(|name| !["first", "last"].contains(name)).collect()
    }
}

pub struct Plan<'k> {
    kit: &'k Kit,
    pieces: Vec<&'k str>,
    names: Vec<&'static str>,
    /// The piece that gets the fault.
    chosen: usize,
    trial: u64,
}

impl<'k> Plan<'k> {
    /// A few pieces, with `piece` somewhere among them.
    pub fn around(kit: &'k Kit, piece: &'k str, trial: u64, random: &mut Rng) -> Self {
        let known = kit.middle_pieces();
        let mut middle: Vec<&str> = (0..random.usize(2..6)).map(|_| known[random.usize(..known.len())]).collect();
        let chosen = match piece {
            "first" => 0,
            "last" => middle.len() + 1,
            _ => {
                let place = random.usize(..=middle.len());
                middle.insert(place, piece);
                place + 1
            }
        };
        Self { chosen, ..Self::new(kit, &middle, trial, random) }
    }

    pub fn of_every_piece(kit: &'k Kit, trial: u64) -> Self {
        let (mut middle, mut random) = (kit.middle_pieces(), Rng::with_seed(trial));
        random.shuffle(&mut middle);
        Self::new(kit, &middle, trial, &mut random)
    }

    fn new(kit: &'k Kit, middle: &[&'k str], trial: u64, random: &mut Rng) -> Self {
        let mut names: Vec<&str> = NAMES.split_whitespace().collect();
        random.shuffle(&mut names);
        Self { kit, pieces: [&["first"], middle, &["last"]].concat(), names, chosen: 0, trial }
    }

    /// `text` as it reads in the chosen piece.
    pub fn named(&self, text: &str) -> String {
        self.in_piece(self.chosen, text)
    }

    fn in_piece(&self, index: usize, text: &str) -> String {
        text.replace("$id", self.names[index]).replace("$next", self.names[index + 1])
    }

    /// The file, with `change` made in the chosen piece.
    pub fn text(&self, change: &[String]) -> String {
        let mut flow = json!({});
        for (index, piece) in self.pieces.iter().enumerate() {
            let mut text = self.kit.pieces[*piece].clone();
            for pair in change.chunks(2).filter(|_| index == self.chosen) {
                assert!(text.contains(&pair[0]), "`{piece}` has no {:?}", pair[0]);
                text = text.replacen(&pair[0], &pair[1], 1);
            }
            merge(&mut flow, data(&self.in_piece(index, &text)));
        }
        let others = flow.as_object_mut().unwrap().shift_remove("other_flows");
        let in_form = |flow| if self.kit.form(self.trial) == Form::Wire { wire(flow) } else { flow };
        let file = match others {
            Some(Json::Array(others)) => [flow].into_iter().chain(others).map(in_form).collect(),
            _ => in_form(flow),
        };
        match self.trial % 2 {
            0 => syntax::print(&file, Syntax::Json),
            _ => commented(&syntax::print(&file, Syntax::Yaml)),
        }
    }
}

/// Lists are joined, and maps are merged.
fn merge(whole: &mut Json, part: Json) {
    match (whole, part) {
        (Json::Array(items), Json::Array(more)) => items.extend(more),
        (Json::Object(entries), Json::Object(more)) => {
            more.into_iter().for_each(|(name, value)| merge(entries.entry(name).or_insert(Json::Null), value));
        }
        (whole, part) => *whole = part,
    }
}

fn wire(mut flow: Json) -> Json {
    let mut take = |name| flow.as_object_mut().unwrap().shift_remove(name).unwrap();
    let (mut nodes, edges) = (take("nodes"), take("edges"));
    for (index, node) in nodes.as_array_mut().unwrap().iter_mut().enumerate() {
        let id = node.as_object_mut().unwrap().shift_remove("id");
        *node = json!({ "id": id, "type": node["type"], "position": { "x": index * 300, "y": 80 }, "data": node });
    }
    flow["graph"] = json!({ "nodes": nodes, "edges": edges });
    flow
}

/// Comments follow from how each line starts, so a slip in it moves none of them.
fn commented(yaml: &str) -> String {
    let line = |line: &str| {
        let indent = &line[..line.len() - line.trim_start().len()];
        match line.trim_start().bytes().next().map(|first| (usize::from(first) + indent.len()) % 4) {
            Some(0) => format!("{indent}# agreed with the client\n{line}\n"),
            Some(1) => format!("{line}  # keep\n"),
            _ => format!("{line}\n"),
        }
    };
    yaml.lines().map(line).collect()
}

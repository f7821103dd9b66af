//! What the test modules share.

use flow_core::document::Document;
use flow_core::intent::{Intent, Performed};
use flow_core::tree::{Key, KeyMaker};
use flow_core::view::{Flow, Node};
use std::path::PathBuf;

/// The flows in one folder of the corpus, as name and text. None, with a notice, if there is no corpus.
pub fn corpus(folder: &str) -> Vec<(String, String)> {
    let Some(root) = std::env::var_os("TURNWISE_CORPUS") else {
        eprintln!("skipped: TURNWISE_CORPUS is not set");
        return Vec::new();
    };
    let paths = std::fs::read_dir(PathBuf::from(root).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut flows: Vec<(String, String)> = paths
        .map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read_to_string(path).unwrap()))
        .filter(|(name, _)| !name.ends_with(".md") && !name.ends_with(".playbook.json"))
        .collect();
    assert!(!flows.is_empty(), "the corpus has no flows in {folder}");
    flows.sort();
    flows
}

/// The text of a dialect's first template.
pub fn template(dialect: &str) -> &'static str {
    match dialect {
        "turing" => include_str!("../../../assets/templates/returns.chat-flow.json"),
        "superdialog" => include_str!("../../../assets/templates/parcel-redelivery.json"),
        "vfdl" => include_str!("../../../assets/templates/bike-repair.yaml"),
        _ => panic!("{dialect} has no template"),
    }
}

pub fn whole_corpus() -> Vec<(String, String)> {
    ["turing", "superdialog", "vfdl"].into_iter().flat_map(corpus).collect()
}

/// The findings, apart from those on paths and variables: small fixtures are no whole conversations.
pub fn lint_locally(document: &Document) -> Vec<flow_core::check::Finding> {
    // Turing's transpiler has a rule of its own on nodes that nothing leads to.
    let is_kept = |code: &str| {
        !crate::courses::CODES.contains(&code) || code == "unreachable-node" && document.dialect().id() == "turing"
    };
    document.lint().unwrap().into_iter().filter(|found| is_kept(&found.code)).collect()
}

/// Each finding as `line:column code`.
pub fn faults(text: &str) -> Vec<String> {
    let findings = lint_locally(&Document::open(text).unwrap());
    findings.iter().map(|found| format!("{}:{} {}", found.position.line, found.position.column, found.code)).collect()
}

/// A document whose first flow is being edited.
pub struct Editing {
    pub document: Document,
    pub keys: KeyMaker,
}

impl Editing {
    pub fn open(text: &str) -> Self {
        Self { document: Document::open(text).unwrap(), keys: KeyMaker::seeded(1) }
    }

    pub fn flow(&self) -> &Flow {
        &self.document.view().flows()[0]
    }

    pub fn node(&self, id: &str) -> &Node {
        self.flow().node_named(id).unwrap_or_else(|| panic!("no node `{id}`"))
    }

    pub fn key(&self, id: &str) -> Key {
        self.node(id).key
    }

    pub fn perform(&mut self, intent: Intent) -> Performed {
        self.document.perform(self.flow().key, &intent, &mut self.keys).unwrap()
    }

    pub fn export(&self) -> String {
        self.document.export().unwrap()
    }
}

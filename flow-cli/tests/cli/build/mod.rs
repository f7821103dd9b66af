//! `turnwise build`, and flows that are computed by code.

mod commands;
mod damage;
mod examples;
mod faults;
mod language;
mod outputs;
mod sandbox;
mod watch;

use crate::support::{Folder, Ran};
use serde_json::Value;

const IMPORT: &str = r#"import { defineFlow, defineBundle, transpileFlow, transpileBundle, FlowSpecError } from "@viglet/turing-flow-dsl";"#;

const EMPTY: &str =
    r#"nodes: [{ id: "in", type: "start" }, { id: "out", type: "end" }], edges: [{ source: "in", target: "out" }]"#;

/// A module whose flow has the name that the expression gives. `before` starts on line 1.
fn named(before: &str, name: &str) -> String {
    format!("{before}\nexport default {{ name: String({name}), {EMPTY} }};\n")
}

#[track_caller]
fn built(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    let ran = folder.run("build flows");
    assert_eq!(ran.code, 0, "{}", ran.err);
    folder
}

fn wire(folder: &Folder, stem: &str) -> Value {
    serde_json::from_str(&folder.read(&format!("dist/{stem}.chat-flow.json"))).unwrap()
}

/// The line about `flows/<stem>.flow.ts` says that, and ends with that place.
#[track_caller]
fn failed(ran: &Ran, stem: &str, saying: &str, place: &str) {
    let line = ran.err.lines().find(|line| line.starts_with(&format!("✗ flows/{stem}.flow.ts: ")));
    let fits = line.is_some_and(|line| line.contains(saying) && line.ends_with(&format!("(flows/{place})")));
    assert!(ran.code == 1 && fits, "{stem} should say {saying} at {place}: {line:?}");
}

/// Builds each module, given with what its fault says and the line of that, beside `others`.
#[track_caller]
fn all_fail(cases: &[(String, &str, u32)], others: &[(&str, &str)]) -> (Folder, Ran) {
    let folder = Folder::with(others);
    std::fs::create_dir_all(folder.path("flows")).unwrap();
    for (index, (text, ..)) in cases.iter().enumerate() {
        std::fs::write(folder.path(&format!("flows/{index}.flow.ts")), text).unwrap();
    }
    let ran = folder.run("build flows");
    eprintln!("{}", ran.err);
    for (index, (_, saying, line)) in cases.iter().enumerate() {
        failed(&ran, &index.to_string(), saying, &format!("{index}.flow.ts:{line}"));
    }
    (folder, ran)
}

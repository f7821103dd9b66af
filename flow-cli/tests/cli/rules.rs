use crate::support::Folder;
use flow_core::check::Rule;
use std::collections::HashSet;

#[test]
fn the_reference_is_as_the_code_writes_it() {
    let (page, file) =
        (Folder::with(&[]).run("rules --markdown").out, concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md"));
    if std::env::var_os("TURNWISE_UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(file, &page).unwrap();
    }
    let recorded = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(page == recorded, "the rules have changed: run again with TURNWISE_UPDATE_SNAPSHOTS=1 and read the diff");
}

#[test]
fn each_code_names_one_rule_and_is_its_own_anchor() {
    let mut seen = HashSet::new();
    for Rule { code, title, about, .. } in Rule::all() {
        assert!(seen.insert(code), "{code} is listed twice");
        assert!(code.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c)), "{code}");
        assert!(!title.is_empty() && !about.is_empty(), "{code} is not explained");
    }
}

#[test]
fn rules_are_listed_and_explained() {
    let folder = Folder::with(&[]);
    let list = folder.run("rules").out;
    assert!(Rule::all().all(|rule| list.contains(&format!("  {} ", rule.code))), "{list}");
    assert!(folder.run("rules not-a-flow").out.starts_with("error[not-a-flow]: Not a flow\n\nThe file holds"));
    folder.run("rules unknown-targte").fails(2, "did you mean `unknown-target`?");
    folder.run("rules zzz").fails(2, "`turnwise rules` lists them");
}

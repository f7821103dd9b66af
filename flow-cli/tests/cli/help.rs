//! What someone sees who does not know the commands yet.

use crate::support::{FLOW, Folder};

#[test]
fn the_first_help_has_the_commands_and_examples_and_leaves_the_servers_flags_to_serve() {
    let folder = Folder::with(&[]);
    let [first, serve] = ["--help", "serve --help"].map(|words| folder.run(words).out);
    assert!(first.contains("Check and try flows:\n  lint ") && first.contains("Examples:\n  turnwise "), "{first}");
    assert!(!first.contains("--oidc-issuer") && serve.contains("--oidc-issuer"), "{first}");
    assert!(serve.contains("Examples:\n  turnwise serve "), "{serve}");
}

#[test]
fn the_usual_slips_are_answered_with_the_next_step() {
    let folder = Folder::with(&[("flows/tea.json", FLOW)]);
    folder.run("flows/tea.json").fails(2, "run 'turnwise edit flows/tea.json'");
    folder.run("lnit flows").fails(2, "'lint'");
    for command in ["draw", "tools", "chat", "convert --to vfdl", "diff flows/tea.json"] {
        folder.run(&format!("{command} gone.json")).fails(1, "there is no such file");
        folder.run(&format!("{command} flows")).fails(1, "it is a folder, so name a file in it");
    }
    let built = folder.run("build flows");
    assert!(built.code == 0 && built.err.contains("no file directly in flows ends in .flow.ts"), "{built:?}");
}

#[test]
fn out_and_output_are_one_flag() {
    let folder = Folder::with(&[("tea.json", FLOW)]);
    for (index, command) in ["draw tea.json", "convert tea.json --to vfdl", "schema vfdl"].iter().enumerate() {
        for flag in ["-o", "--out", "--output"] {
            assert_eq!(folder.run(&format!("{command} {flag} new/{index}{flag}")).code, 0, "{command} {flag}");
            assert!(!folder.read(&format!("new/{index}{flag}")).is_empty());
        }
    }
}

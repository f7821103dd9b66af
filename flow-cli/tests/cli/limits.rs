//! Files that are past a limit.

use crate::support::Folder;

#[test]
fn each_syntax_is_refused_in_the_same_words_and_a_module_is_not_run() {
    let flow = format!("{{\"name\": \"x\", \"nodes\": [{}{{}}]}}", "{},".repeat(700_000));
    let files =
        [("a.json", flow.clone()), ("a.yaml", format!("# A\n{flow}")), ("a.ts", format!("export default {flow}"))];
    for (name, text) in files {
        let ran = Folder::with(&[(name, &text)]).run(&format!("lint {name}"));
        let said = format!("{}{}", ran.out, ran.err);
        assert!(ran.code == 1 && said.contains("this file has more than the limit of 50,000 nodes"), "{said:.400}");
    }
}

#[test]
fn a_merge_is_refused_before_any_of_its_files_is_opened() {
    let large = format!("{{\"name\": \"x\", \"nodes\": [{}{{}}]}}", "{},".repeat(3_000_000));
    let folder = Folder::with(&[("base", "{"), ("ours", "{"), ("theirs", &large)]);
    let ran = folder.run("merge base ours theirs");
    assert!(ran.code == 1 && ran.err.contains("more than the limit of 50,000 nodes"), "{:.400}", ran.err);
    assert!(ran.err.contains("theirs (theirs)") && !ran.err.contains("invalid-json"), "{:.400}", ran.err);
    assert_eq!(folder.read("ours"), "{");
}

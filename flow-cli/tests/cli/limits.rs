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

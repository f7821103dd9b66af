use crate::support::{BINARY, FLOW, Folder, Ran};

const README: &str = include_str!("../../../README.md");

#[test]
fn the_curl_calls_work_as_they_are_written() {
    let blocks = README.split("```sh").skip(1).map(|rest| rest.split("```").next().unwrap());
    let script: String = blocks.filter(|block| block.contains("curl")).collect();
    let folder = Folder::with(&[("flow.json", FLOW)]);
    let server = folder.serve(&[]);
    let script = script.replace("http://127.0.0.1:4680", &server.origin);
    let prelude = "set -euo pipefail; turnwise() { \"$0\" \"$@\"; }; curl() { command curl --fail \"$@\"; }";
    let ran = Ran::of(folder.command("bash").args(["-c", &format!("{prelude}\n{script}"), BINARY]));
    assert_eq!(ran.code, 0, "{ran:?}");
    assert!(ran.out.contains("Tea order") && ran.out.contains("\"findings\""), "{ran:?}");
    assert_eq!(folder.read("exported.json"), FLOW);
}

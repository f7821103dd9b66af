//! The other commands on a computed flow.

use super::*;
use crate::support::BINARY;

fn project() -> Folder {
    let flow = r#"import { ask } from "./parts.js";
const nodes = [{ id: "in", type: "start" }, ask("tea"), { id: "out", type: "end" }];
export default { name: "Tea", nodes, edges: [{ source: "in", target: "tea" }, { source: "tea", target: "out" }] };
"#;
    let parts = r#"export const ask = (id: string) => ({
  id, type: "aiQuestion", aiInstruction: "Ask which tea.", outputVariable: id,
  validationRule: "none",
});"#;
    Folder::with(&[
        ("flows/tea.flow.ts", flow),
        ("flows/tea.flow.js", "throw 'compiled';"),
        ("flows/parts.ts", parts),
        ("other.flow.ts", &flow.replace("./parts", "./flows/parts").replace("Tea", "Chai")),
    ])
}

#[test]
fn each_command_takes_it_but_merge() {
    let folder = project();
    assert!(folder.run("draw flows/tea.flow.ts").out.contains("flowchart"));
    assert_eq!(folder.run("convert flows/tea.flow.ts --to turing").json()["graph"]["nodes"][1]["id"], "tea");
    assert_eq!(Ran::of(folder.command(BINARY).args(["chat", "flows/tea.flow.ts", "--json"])).json()["node"], "tea");
    let ran = folder.run("diff flows/tea.flow.ts other.flow.ts");
    assert!(ran.code == 1 && ran.out.contains("Chai"), "{ran:?}");
    assert_eq!(folder.run("test flows --generate").code, 0);
    assert!(folder.path("flows/tea.tests.yaml").exists() && folder.run("test flows").out.contains("passed"));
    folder.run("merge other.flow.ts flows/tea.flow.ts other.flow.ts").fails(1, "it computes its flow");
}

#[test]
fn lint_finds_it_reports_at_the_source_and_fixes_nothing() {
    let folder = project();
    assert_eq!(folder.run("lint flows").code, 0);
    let (flow, parts) = (folder.read("flows/tea.flow.ts"), folder.read("flows/parts.ts").replace("none", "nome"));
    std::fs::write(folder.path("flows/parts.ts"), &parts).unwrap();
    let ran = folder.run("lint flows --fix --format json");
    let found = ran.json();
    let error = found.as_array().unwrap().iter().find(|fault| fault["severity"] == "error").unwrap();
    assert_eq!((&error["file"], &error["line"]), (&"flows/parts.ts".into(), &3.into()), "{ran:?}");
    assert!(ran.err.contains("not fixed: flows/tea.flow.ts computes its flow"), "{ran:?}");
    assert_eq!((folder.read("flows/tea.flow.ts"), folder.read("flows/parts.ts")), (flow, parts));
    assert!(folder.run("lint flows --format github").out.contains("::error file=flows/parts.ts,line=3,"));
    folder.run("convert flows/tea.flow.ts --to turing").fails(1, "--> flows/parts.ts:3:19");

    std::fs::write(folder.path("flows/parts.ts"), "throw new Error('closed');\nexport const ask = 1;").unwrap();
    assert!(folder.run("lint flows").out.contains("error[module-failed]: Error: closed"));
}

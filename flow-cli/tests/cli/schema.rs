use crate::support::Folder;

#[test]
fn schemas_are_listed_printed_and_written() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("schema").out.lines().count(), 5);
    let spec = folder.run("schema turing-spec").json();
    let mode = &spec["definitions"]["FlowSpec"]["properties"]["triggerMode"];
    assert_eq!((&mode["enum"][1], &mode["default"]), (&"ALWAYS".into(), &"ONCE".into()));
    assert!(mode["description"].as_str().unwrap().starts_with("How often: "));

    assert_eq!((folder.run("schema -o all").code, folder.run("schema vfdl -o one.json").code), (0, 0));
    assert_eq!(folder.read("all/vfdl.schema.json"), folder.read("one.json"));
    assert!(folder.read("all/turing-flow-dsl.d.ts").contains("export type AiQuestionNode = {"));
    assert_eq!(folder.run("schema turin").code, 2);
}

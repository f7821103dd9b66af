use crate::support::{FLOW, Folder};
use serde_json::json;

const TEA: &str = "\
id: tea
initial_state: ask
states:
  ask:
    agent: {prompt: Ask., tools: [note]}
    tools:
      note: {description: Note the tea., parameters: {tea: {required: true}}}
    transitions: {on_tool_call: {note: more}}
  more:
    agent: {prompt: Ask again., tools: [done, note]}
    tools:
      note: {description: Note another.}
    transitions: {}
";

#[test]
fn the_schemas_are_a_json_array_and_notes_stay_out_of_it() {
    let ran = Folder::with(&[("tea.yaml", TEA)]).run("tools tea.yaml");
    let parameters = json!({ "type": "object", "properties": { "tea": { "type": "string" } }, "required": ["tea"] });
    assert_eq!(ran.json()[0], json!({ "name": "note", "description": "Note the tea.", "parameters": parameters }));
    assert_eq!((ran.code, ran.json().as_array().unwrap().len()), (0, 2));
    assert!(ran.err.contains("`note` is defined differently in `ask` and in `more`"), "{ran:?}");
}

#[test]
fn a_flow_and_a_node_can_be_chosen() {
    let folder = Folder::with(&[("tea.yaml", TEA)]);
    let ran = folder.run("tools tea.yaml --flow tea --node ask");
    assert_eq!((ran.json().as_array().unwrap().len(), ran.err.as_str()), (1, ""));
    folder.run("tools tea.yaml --node nowhere").fails(2, "no node `nowhere`");
    folder.run("tools tea.yaml --node mroe").fails(2, "did you mean `more`?");
    folder.run("tools tea.yaml --flow coffee").fails(2, "no flow `coffee`; it has `tea`");
}

#[test]
fn a_file_that_gives_no_tools_says_why() {
    let folder = Folder::with(&[("turing.json", FLOW), ("bad.yaml", &TEA.replace("required: true", "enum: [yes]"))]);
    folder.run("tools turing.json").fails(2, "holds no tool schemas");
    folder.run("tools bad.yaml").fails(1, "bad.yaml:7:");
    folder.run("tools missing.yaml").fails(1, "cannot be read");
}

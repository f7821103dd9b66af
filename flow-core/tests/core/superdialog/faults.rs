use super::*;
use crate::outline::{messages, pointed, with};

#[test]
fn each_cause_is_one_finding_at_its_entry() {
    let edge = "      - {id: sized, condition: Gives a size, target_node_id: bye}\n";
    for (text, old, new, fault) in [
        (YAML, "system_prompt: Take orders.\n", "", "Error missing-field initial_node"),
        (YAML, "initial_node: ask\n", "", "Error missing-field system_promp"),
        (YAML, "initial_node: ask", "initial_node: asks", "Error no-start asks"),
        (YAML, "initial_node: ask", "initial_node: 7", "Error wrong-type 7"),
        (YAML, "name: Bye, ", "", "Error missing-field {id: bye, st"),
        (YAML, "name: Ask", "name: on", "Error wrong-type on"),
        (YAML, "'no'", "never", "Error wrong-type never"),
        (YAML, "'15'", "1.5", "Error wrong-type 1.5, headers"),
        (YAML, "POST", "post", "Error unknown-value post, url: '"),
        (YAML, "{size: big}", "[big]", "Error wrong-type body: [big],"),
        (YAML, ", value: Corner", "", "Error missing-field {key: SHOP}"),
        (YAML, "Corner", "12:30", "Error wrong-type 12:30}"),
        (YAML, "trigger_type: on_exit", "trigger: exit, trigger_type: on_exit", "Error unknown-value exit, trigge"),
        (YAML, edge, "", "Error wrong-type edges:"),
        (YAML, "target_node_id: bye", "target_node_id: by", "Error unknown-target by}"),
        (YAML, "target_node_id: bye", "target_node_id: 4", "Error wrong-type 4}"),
        (YAML, "id: sized", "id: state", "Error reserved-id state, condi"),
        (YAML, "id: sized", "id: ''", "Warning empty-id '', conditio"),
        (YAML, edge, &edge.repeat(2), "Warning duplicate-id sized, condi"),
        (YAML, "is_final: yes}", "is_final: yes}\n  - {id: ask, name: Twin}", "Warning duplicate-id ask, name: T"),
        (NATIVE, r#""nodes""#, r#""initialNodeId": "ask", "nodes""#, r#"Warning react-flow-marker "ask", "node"#),
        (REACT_FLOW, r#""source": "ask""#, r#""source": "as""#, r#"Warning unknown-source "as", "targe"#),
        (REACT_FLOW, r#""target": "bye""#, r#""target": "b""#, r#"Error unknown-target "b", "label""#),
        (REACT_FLOW, r#""Ask for a size.""#, "12", r#"Error wrong-type 12, "respons"#),
        (REACT_FLOW, r#""initialNodeId": "ask""#, r#""initialNodeId": "x""#, r#"Error no-start "x"},"#),
        (BARE_REACT_FLOW, r#""edges""#, r#""links""#, "Error missing-field {"),
        (HAND_BUILT, r#""to_node": "bye", "#, "", r#"Error missing-field {"from_node""#),
        (HAND_BUILT, "true", "[]", r#"Error wrong-type "terminal": "#),
    ] {
        assert_eq!(pointed(&with(text, old, new)), [fault], "{old} => {new}");
    }
}

#[test]
fn what_pydantic_coerces_is_no_fault() {
    for (old, new) in [
        ("'no'", "null"),
        ("'no'", "0"),
        ("'15'", "15.0"),
        ("{size: big}", "null, body_template: 5"),
        ("headers: null", "headers: [stray, {value: x}]"),
        ("target_node_id: bye", "target_node_id: null"),
        ("target_node_id: bye", "target_node_id: ''"),
        ("env_vars:\n", "env_vars:\n  - {key: SHOP, value: 1}\n"),
    ] {
        assert_eq!(errors(&with(YAML, old, new)), [""; 0], "{new}");
    }
}

#[test]
fn all_faults_are_reported_with_the_nearest_value() {
    let text =
        with(&with(&with(YAML, "POST", "post"), "target_node_id: bye", "target_node_id: bey"), "name: Ask", "name: 7");
    assert_eq!(
        messages(&text),
        "`method` cannot be `post`, so the flow will not load; did you mean `POST`?\n\
         `name` must be text, but this is read as a number; put it in quotes\n\
         this exit leads to a node that does not exist: `bey`; did you mean `bye`?\n"
    );
}

use super::*;
use flow_core::turing::{TranspileError, transpile_bundle, transpile_flow};

fn flow(id: &str, node: Json) -> Json {
    let mut flow = spec(json!([{ "id": "s", "type": "start" }, node]), "s>n");
    (flow["id"], flow["name"]) = (json!(id), json!(id.to_uppercase()));
    flow
}

#[test]
fn a_program_gets_the_wire_form_or_each_fault_with_its_path() {
    let main = flow("main", json!({ "id": "n", "type": "subFlow", "subFlowId": "side" }));
    let side = flow("side", json!({ "id": "n", "type": "end" }));
    assert_eq!(transpile_flow(&side).unwrap()["graph"]["nodes"][1]["position"]["y"], 120);
    let wires = transpile_bundle(&[main.clone(), side]).unwrap();
    assert_eq!(wires[0]["graph"]["nodes"][1]["data"]["subFlowName"], "SIDE");

    let mute = flow("other", json!({ "id": "n", "type": "aiQuestion" }));
    let Err(TranspileError::Faults(faults)) = transpile_bundle(&[main.clone(), mute]) else { panic!("it has faults") };
    let found: Vec<_> = faults.iter().map(|fault| (&*fault.path, &*fault.finding.code)).collect();
    assert_eq!(found, [("[0].nodes[1].subFlowId", "unknown-target"), ("[1].nodes[1]", "missing-field")]);

    assert!(matches!(transpile_bundle(&[]), Err(TranspileError::NotABundle)));
    assert!(matches!(transpile_flow(&json!([main])), Err(TranspileError::NotOneFlow)));
    assert!(matches!(transpile_flow(&json!({ "a": 1 })), Err(TranspileError::Unreadable(_))));
}

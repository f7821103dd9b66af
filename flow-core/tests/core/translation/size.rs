//! Long chains, hubs and sub-flows that multiply.

use super::*;
use serde_json::json;

const NODES: usize = 10_000;

fn chain(name: &str, middle: impl Iterator<Item = Json>) -> Json {
    let nodes = [json!({ "type": "start" })].into_iter().chain(middle).chain([json!({ "type": "end" })]);
    let mut nodes: Vec<Json> = nodes.collect();
    nodes.iter_mut().enumerate().for_each(|(index, node)| node["id"] = format!("n{index}").into());
    let edges: Json =
        nodes.windows(2).map(|pair| json!({ "source": pair[0]["id"], "target": pair[1]["id"] })).collect();
    json!({ "id": name, "name": name, "nodes": nodes, "edges": edges })
}

fn question(index: usize) -> Json {
    let instruction = format!("After {{{{v{}}}}}, ask.", index.saturating_sub(1));
    json!({ "type": "aiQuestion", "aiInstruction": instruction, "outputVariable": format!("v{index}") })
}

#[test]
fn a_long_chain_converts() {
    for case in others("chain", &chain("chain", (0..NODES).map(question)).to_string()) {
        assert_eq!(case.result.view().flows()[0].nodes().len(), NODES + 1);
        assert!(case.text().contains("{v9998}"), "{}", case.name);
    }
}

#[test]
fn a_hub_converts() {
    let edge = |id: String, to: String| json!({ "id": id, "condition": "Chosen", "target_node_id": to });
    let spoke = |n| json!({ "id": format!("s{n}"), "name": "Spoke", "instruction": "Ask.", "edges": [edge("back".into(), "hub".into())] });
    let edges: Json = (0..NODES / 2).map(|n| edge(format!("to_{n}"), format!("s{n}"))).collect();
    let hub = json!({ "id": "hub", "name": "Hub", "instruction": "Choose.", "edges": edges });
    let nodes: Json = (0..NODES / 2).map(spoke).chain([hub]).collect();
    for case in others("hub", &json!({ "system_prompt": "", "initial_node": "hub", "nodes": nodes }).to_string()) {
        assert!(case.result.view().flows()[0].edges().len() >= NODES, "{}", case.name);
    }
}

#[test]
fn sub_flows_may_nest_deeply_but_not_multiply_past_the_limit() {
    let nested = |depth: usize, calls: usize| {
        let call = |level: usize| json!({ "type": "subFlow", "subFlowId": format!("f{}", level + 1) });
        let flow = |level| chain(&format!("f{level}"), std::iter::repeat_n(call(level), calls).chain([question(0)]));
        (0..depth).map(flow).collect::<Json>().to_string()
    };
    assert_eq!(Case::new("deep", &nested(2_000, 1), "vfdl").result.view().flows()[0].nodes().len(), 2_001);
    let refusal = Document::open(&nested(40, 2)).unwrap().convert("wide", "vfdl", None).unwrap_err();
    assert!(refusal.to_string().contains("more than 50000 nodes"), "{refusal}");
}

#[test]
fn the_options_of_a_wide_switch_are_not_listed_on_each_of_its_exits() {
    let options: Json = (0..500).map(|n| json!({ "id": format!("o{n}"), "label": format!("Town {n}") })).collect();
    let switch = json!({ "type": "switch", "switchVariable": "v0", "switchOptions": options });
    let mut flow = chain("towns", [question(0), switch].into_iter());
    for n in 0..500 {
        let id = format!("town{n}");
        let node =
            json!({ "id": id, "type": "aiQuestion", "aiInstruction": "Which street?", "outputVariable": "street" });
        flow["nodes"].as_array_mut().unwrap().push(node);
        let edges = [
            json!({ "source": "n2", "sourceHandle": format!("o{n}"), "target": id }),
            json!({ "source": id, "target": "n3" }),
        ];
        flow["edges"].as_array_mut().unwrap().extend(edges);
    }
    let case = Case::new("towns", &flow.to_string(), "vfdl");
    assert!((2..10).contains(&case.text().matches("Town 499").count()));
    assert_eq!(case.found(Severity::Error), [""; 0]);
}

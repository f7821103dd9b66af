use super::*;
use flow_core::view::Piece;

fn card(file: &Json) -> Node {
    open(file).view().flows()[0].nodes()[1].clone()
}

#[test]
fn a_title_is_the_label_or_else_the_most_telling_name() {
    for (id, label, title) in [
        ("a", json!("Ask for a size"), "Ask for a size"),
        ("ask-email", json!("AI QUESTION"), "Ask email"),
        ("askHome_address", json!(null), "Ask home address"),
        ("спросить-имя", json!(" "), "Спросить имя"),
        ("aiQuestion-0fa3b9c1", json!("AI QUESTION"), "Question"),
        ("n12", json!(null), "Question"),
    ] {
        let nodes = json!([{ "id": "s", "type": "start" }, { "id": id, "type": "aiQuestion", "label": label }]);
        assert_eq!(card(&spec(nodes, "")).title, title);
    }
}

#[test]
fn each_type_says_what_it_does_and_what_it_saves() {
    let options = json!([{ "id": "a", "label": "A", "subFlowId": "sales" }]);
    let slack = json!({ "channel": "slack", "target": "https://hooks.example/secret", "template": "Pay {{sum}}?" });
    for (node_type, fields, says, saves) in [
        ("aiQuestion", json!({ "aiInstruction": "Greet {{ name }}.", "outputVariable": "x" }), "Greet [name].", "x"),
        ("formCapture", json!({ "formFields": [{ "name": "a", "label": "Age" }, { "name": "b" }] }), "Age, b", "a b"),
        ("condition", json!({ "conditionExpression": "a == 'b'" }), "a == 'b'", ""),
        ("switch", json!({ "switchVariable": "a" }), "Depends on [a]", ""),
        ("subFlowSwitch", json!({ "switchVariable": "a", "switchOptions": options }), "Picks by [a]: sales", ""),
        ("functionCall", json!({ "functionName": "find", "outputVariable": "x" }), "Calls find", "x"),
        ("webhook", json!({ "functionName": "crm" }), "Sends the slots to crm", ""),
        ("scheduleAgent", json!({ "routineId": "r1", "routineName": "Report" }), "Waits for Report", ""),
        ("subFlow", json!({ "subFlowId": "sales" }), "Runs sales", ""),
        ("iteratePlan", json!({ "subFlowId": "item" }), "For each item, runs item", ""),
        ("planningStep", json!({ "aiInstruction": "Plan it" }), "Plan it", "__plan"),
        ("persona", json!({ "personaId": "guide" }), "Speaks as guide", ""),
        ("slot", json!({ "slotName": "a", "slotValue": "{{b}}" }), "[a] = {{b}}", "a"),
        ("slot", json!({ "slotName": "a", "slotOperation": "DELETE" }), "Clears [a]", ""),
        ("writeSlot", json!({ "slotName": "a", "slotValue": "{{b}}!" }), "[a] = [b]!", "a"),
        ("suspend", json!({}), "Waits until it is resumed", ""),
        ("humanApproval", json!({ "humanApproval": slack }), "Asks by slack: Pay [sum]?", "operator_decision"),
        ("quiz", json!({}), "Turing has no type “quiz”", ""),
    ] {
        let node = card(&wire(&around(with(json!({ "type": node_type }), fields), "")));
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Variable(name) => format!("[{name}]"),
        };
        assert_eq!((&*node.says.0.iter().map(piece).collect::<String>(), &*node.saves.join(" ")), (says, saves));
    }
}

#[test]
fn exits_are_matched_as_the_engine_matches_them() {
    let plain = |node_type: &str, edges| around(json!({ "type": node_type }), edges);
    let routed = |node_type: &str, edges| around(json!({ "type": node_type, "continueOnFailure": true }), edges);
    for (file, rows) in [
        (plain("aiQuestion", ""), "Next-"),
        (plain("aiQuestion", "n>e n>s"), "Next, Next!"),
        (plain("subFlowSwitch", "n:a>e n:b>e"), "Next, b!"),
        (plain("end", "n>e"), "After the end!"),
        (plain("condition", "n:NO>e"), "Yes-, No"),
        (plain("condition", "n:yes>e n>e"), "Yes, No-, Otherwise"),
        (plain("condition", "n:yes>e n:no>e n>e n:maybe>e n:yes>s"), "Yes, Yes!, No, Otherwise!, maybe!"),
        (switch("n:COFFEE>e"), "Tea-, Coffee, Anything else-"),
        (switch("n>e n>s n:milk>e"), "Tea-, Coffee-, Anything else, Anything else!, milk!"),
        (plain("functionCall", "n>e"), "Next"),
        (plain("functionCall", "n>e n:failure>e"), "Next, Failure!"),
        (routed("webhook", "n>e"), "Next, Failure-"),
        (routed("functionCall", "n>e n:Failure>e"), "Next, Failure"),
        (routed("functionCall", "n:failure>e n>e"), "Next!, Failure"),
        (routed("scheduleAgent", "n>e n:timeout>e n:Timeout>e"), "Next, Timeout!, Timeout, Failure-"),
    ] {
        assert_eq!(exits(&card(&file)), rows, "{file}");
    }
}

#[test]
fn an_edge_label_never_hides_the_name_of_a_branch() {
    let labelled = |mut file: Json| {
        file["edges"][0]["label"] = json!("continue");
        exits(&card(&file))
    };
    assert_eq!(labelled(around(json!({ "type": "suspend" }), "n>e")), "continue");
    assert_eq!(labelled(switch("n:tea>e")), "Tea, Coffee-, Anything else-");
}

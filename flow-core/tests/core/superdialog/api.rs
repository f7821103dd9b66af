//! `flow_core::superdialog`, as a program uses it.

use super::upstream::{Batch, model};
use super::{EVERY_FORM, REACT_FLOW, parsed, set};
use crate::support::corpus;
use flow_core::run::{Answer, Choice, Host, Message, Question, Response, Time, Variables};
use flow_core::superdialog::*;
use serde_json::{Value as Json, json};

fn library() -> Flow {
    let schema = json!({ "type": "object", "properties": { "card": { "type": "string" } }, "required": ["card"] });
    let loans = Action::new("loans", Method::Post, "https://example.com/{{card}}")
        .name("Loans")
        .description("Lists loans")
        .headers([("X-Branch", "{{BRANCH}}")])
        .body_template(r#"{"card": "{{card}}"}"#)
        .string_field("card")
        .timeout(5)
        .store_response_as("loans")
        .env_update("LAST", "data.count")
        .run_once(true)
        .condition("{{card}}");
    let ask = Node::new("ask")
        .name("Ask")
        .prompt("Ask for the card: \"नमस्ते\"\n  # and wait\n")
        .node_type(NodeType::Instruction)
        .criterion(Criterion::new("card", "Their card").required(false))
        .tool(Tool::new("clock", ToolType::Http, "Tells the time").url("https://example.com").method(Method::Get))
        .allow_skip(false)
        .interruptible(false)
        .auto_proceed(false)
        .max_turns(3);
    Flow::builder()
        .system_prompt("yes")
        .agent_language("en")
        .environment_variables([("BRANCH", "007")])
        .initial_node("ask")
        .action(loans)
        .node(Node::new("tell").static_text("You have {{loans.data.count}}.").action(Trigger::OnEnter, "loans"))
        .node(ask)
        .node(Node::new("bye").static_text("Goodbye.").terminal(true).field("colour", "red"))
        .edge(Edge::new("ask", "tell", "Gives it").id("given").input_schema(schema).guard("card"))
        .edge(Edge::new("ask", "bye", "Has none").is_fallback(true).action("loans"))
        .edge(Edge::new("tell", "bye", "Is done"))
        .edge(Edge::new("tell", "bye", "Is cross").criterion(Criterion::new("why", "Why")))
        .edge(Edge::global("stop", "bye", "Wants to stop"))
        .build()
        .unwrap()
}

/// Every field of `ours` is in `theirs`, with the same value.
fn is_within(ours: &Json, theirs: &Json) -> bool {
    match (ours, theirs) {
        (Json::Object(own), _) => own.iter().all(|(name, value)| name == "colour" || is_within(value, &theirs[name])),
        (Json::Array(own), Json::Array(other)) => {
            own.len() == other.len() && own.iter().zip(other).all(|(a, b)| is_within(a, b))
        }
        _ => ours == theirs,
    }
}

#[test]
fn a_built_flow_is_native_and_saves_as_json_and_yaml() {
    let flow = library();
    let data = flow.to_value();
    assert_eq!((&data["initial_node"], data.get("edges")), (&json!("ask"), None));
    assert_eq!(
        data["nodes"][2],
        json!({ "id": "bye", "name": "bye", "is_final": true, "static_text": "Goodbye.", "colour": "red", "edges": [] })
    );
    let ids: Json = data["nodes"][0]["edges"].as_array().unwrap().iter().map(|edge| edge["id"].clone()).collect();
    assert_eq!(ids, json!(["tell_to_bye", "tell_to_bye_2"]));
    for text in [flow.to_json_string(), flow.to_yaml_string()] {
        assert_eq!(Flow::load(&text.unwrap()).unwrap().to_value(), data);
    }
    let lone = Flow::new([Node::new("a").prompt("Chat.")], []).unwrap().to_value();
    assert_eq!((&lone["initial_node"], &lone["nodes"][0]["instruction"]), (&json!("a"), &json!("Chat.")));
}

#[test]
fn building_refuses_what_would_be_lost_or_lead_nowhere() {
    let refusal = |flow: FlowBuilder| flow.build().unwrap_err().to_string();
    let one = || Flow::builder().node(Node::new("a").prompt("Chat."));
    assert_eq!(refusal(Flow::builder()), "a flow needs a node");
    assert_eq!(refusal(one().node(Node::new("a"))), "two nodes are called `a`");
    for flow in [one().edge(Edge::new("b", "a", "")), one().edge(Edge::new("a", "b", "")), one().initial_node("b")] {
        assert_eq!(refusal(flow), "no node is called `b`");
    }
    assert!(refusal(one().field("objective", 5)).contains("`objective` must be text"));
}

#[test]
fn loading_keeps_everything_in_every_shape() {
    let real = corpus("superdialog");
    for text in real.iter().map(|(_, text)| &**text).chain(EVERY_FORM) {
        let flow = Flow::load(text).unwrap();
        assert_eq!(flow.document().export().unwrap(), text);
        assert_eq!(Flow::from_config(&flow.to_value()).unwrap().to_value(), flow.to_value());
        assert!(parsed(&flow.to_json_string().unwrap())["initial_node"].is_string());
    }
    assert!(Flow::load(REACT_FLOW).unwrap().saving_notes().unwrap().concat().contains("`position`"));
    assert!(Flow::load(&set()).unwrap_err().to_string().contains("FlowSet"));
    let flows = FlowSet::load(&set()).unwrap();
    assert_eq!(
        (flows.names().collect::<Vec<_>>(), flows.to_value()),
        (vec!["main", "drawn", "by hand"], parsed(&set()))
    );
    assert_eq!(flows.get("drawn").unwrap().to_value(), parsed(REACT_FLOW));
}

#[test]
fn the_package_loads_what_is_built() {
    let Some(python) = super::package::python() else { return };
    let mut batch = Batch::default();
    let built = [library(), Flow::new([Node::new("a").prompt("Chat.")], []).unwrap()];
    for (index, flow) in built.into_iter().chain(EVERY_FORM.map(|text| Flow::load(text).unwrap())).enumerate() {
        batch.expect(vec![flow.to_json_string().unwrap(), flow.to_yaml_string().unwrap()], move |verdicts| {
            assert_eq!((model(&verdicts[0]), &verdicts[0]["issues"]), (model(&verdicts[1]), &json!([])));
            assert!(index > 1 || is_within(&flow.to_value(), model(&verdicts[0])), "{}", verdicts[0]);
        });
    }
    batch.run(&python);
}

/// Answers actions at once, and leaves the model's decisions open.
struct Desk;

impl Host for Desk {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        match question {
            Question::Decide(_) => None,
            Question::Compose(_) => Some(Answer::Composed("Your card?".into())),
            Question::Call(_) => Some(Answer::Responded(Response::success(json!({ "count": 2 })))),
        }
    }
}

fn chose(id: &str, values: Json) -> Answer {
    Answer::Decided(Choice { id: id.into(), values: serde_json::from_value(values).unwrap() }.into())
}

#[test]
fn a_machine_runs_a_set_and_keeps_its_memory_only_if_asked() {
    let other = Flow::new([Node::new("desk").static_text("Card {{card}}?")], []).unwrap();
    let mut machine = DialogMachine::new(FlowSet::new([("main", library()), ("desk", other)]), Desk).unwrap();
    assert_eq!(machine.start().unwrap().node.as_deref(), Some("ask"));
    assert!(machine.turn("It is 42").unwrap().asked.is_some());
    let told = machine.answer(chose("given", json!({ "card": "42" }))).unwrap();
    assert_eq!((&*told.response, told.node.as_deref(), told.is_complete), ("You have 2.", Some("tell"), false));

    let said = Message::Visitor("It is 42".into());
    assert!(machine.switch_flow("lost", true).is_err());
    assert_eq!(machine.switch_flow("desk", true).unwrap().node.as_deref(), Some("desk"));
    assert!(machine.variables()["card"] == "42" && machine.history().contains(&said));
    machine.switch_flow("main", false).unwrap();
    assert_eq!((machine.variables(), machine.history().contains(&said)), (Variables::new(), false));
}

#[test]
fn a_machine_runs_a_flow_as_a_playbook_if_asked() {
    let nodes = [Node::new("ask").static_text("Which size?"), Node::new("bye").static_text("Bye.").terminal(true)];
    let flow = Flow::new(nodes, [Edge::new("ask", "bye", "Names one")]).unwrap();
    let mut machine = DialogMachine::on_playbook(flow, Desk).unwrap();
    assert!(machine.engine_name().contains("playbook"));
    assert!(machine.turn("Large").unwrap().asked.is_some());
    let last = machine.answer(chose("ask_to_bye", json!({}))).unwrap();
    assert_eq!((last.node.as_deref(), last.is_complete), (Some("bye"), true));
}

#[test]
fn a_machine_starts_itself_and_runs_every_shape_to_its_end() {
    for text in EVERY_FORM {
        let mut machine = DialogMachine::new(Flow::load(text).unwrap(), Desk).unwrap();
        let Question::Decide(decision) = machine.turn("Large").unwrap().asked.unwrap().question else {
            panic!("no decision")
        };
        let last = machine.answer(chose(&decision.alternatives[0].id, json!({}))).unwrap();
        assert_eq!((last.node.as_deref(), last.is_complete), (Some("bye"), true));
    }
    assert!(DialogMachine::new(FlowSet::new(Vec::<(&str, Flow)>::new()), Desk).is_err());
}

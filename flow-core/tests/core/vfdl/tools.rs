use flow_core::Document;
use flow_core::tools::Tools;
use serde_json::{Value as Json, json};

const FLOW: &str = "\
id: order
initial_state: ask
states:
  ask:
    agent: {prompt: Ask., tools: [save, blank, undefined, reject_size]}
    tools:
      blank: {}
      later: {description: The first., speech_cue: Thanks.}
      unlisted: {description: Never offered.}
      confirm_size: {description: Not listed so not used.}
    confirmation_gate: {variables: [size], on_confirm: pay}
    transitions: {on_tool_call: {only_an_exit: pay}}
  pay:
    agent: {prompt: Pay., tools: [later, save]}
    tools:
      later: {description: The second.}
      save:
        parameters:
          size: {type: number}
          extras: {type: array, items: {type: string}, description: '', enum: [], required: 'yes'}
          size: {enum: [small, large], description: How big., required: true}
    transitions: {}
";

fn tools(node: Option<&str>) -> Tools {
    let document = Document::open(FLOW).unwrap();
    let flow = &document.view().flows()[0];
    document.tools(flow, node.map(|id| flow.node_named(id).unwrap())).unwrap()
}

fn described(tools: &Tools) -> Vec<(&str, &str)> {
    tools.schemas.iter().map(|tool| (&*tool.name, &*tool.description)).collect()
}

#[test]
fn tools_come_in_the_order_offered_with_their_first_definition_or_a_stub() {
    let tools = tools(None);
    let expected = [
        ("save", "Flow tool: save."),
        ("blank", ""),
        ("undefined", "Flow tool: undefined."),
        ("reject_size", "Flow tool: reject_size."),
        ("confirm_size", "Flow engine: confirm_size."),
        ("later", "The first."),
    ];
    assert_eq!(described(&tools), expected);
    assert_eq!(tools.schemas[1].parameters, json!({ "type": "object", "properties": {}, "required": [] }));
    assert_eq!(
        tools.notes,
        ["`later` is defined differently in `ask` and in `pay`; the engine uses the one in `ask`."]
    );
}

#[test]
fn parameters_keep_their_order_and_only_what_the_engine_reads() {
    let size = json!({ "type": "string", "description": "How big.", "enum": ["small", "large"] });
    let properties = json!({ "size": size, "extras": { "type": "array" } });
    let expected: Json = json!({ "type": "object", "properties": properties, "required": ["size", "extras"] });
    assert_eq!(tools(None).schemas[0].parameters.to_string(), expected.to_string());
}

#[test]
fn a_state_has_its_own_tools_as_the_model_is_given_them() {
    assert_eq!(described(&tools(Some("pay"))), [("later", "The first."), ("save", "Flow tool: save.")]);
    assert_eq!(tools(Some("ask")).schemas.len(), 5);
}

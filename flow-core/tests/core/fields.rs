//! The controls for schemas, free data and references.

use crate::every_field::shapes;
use crate::form::{flow_with, named, names, node_with};
use crate::support::{Editing, faults};
use flow_core::dialect::Subject;
use flow_core::form::{DataKind, Form, Input, Widget};
use serde_json::{Value as Json, json};

fn inside(editing: &Editing, group: &Input, name: &str) -> Input {
    named(&Form::within(&editing.document, group), name)
}

/// The field `name` of the first member of a list.
fn of_first(editing: &Editing, list: &Input, name: &str) -> Input {
    inside(editing, &editing.members(list)[0].value, name)
}

#[test]
fn a_schemas_required_list_follows_its_properties_and_unknown_keys_stay() {
    let properties = json!({ "day": { "type": "string", "format": "date" }, "size": { "type": ["number", "null"] } });
    let schema = json!({ "type": "object", "properties": properties, "required": ["size"], "$id": "s" });
    let mut editing = node_with(json!({ "edges": [{ "id": "e", "condition": "c", "input_schema": schema }] }));
    let now = |editing: &Editing| editing.of_ask("edges").unwrap()[0]["input_schema"].clone();
    let group = named(&editing.form(Subject::Edge(&editing.flow().edges()[0])), "input_schema");
    assert_eq!(names(&Form::within(&editing.document, &group).others), ["$id"]);
    let list = inside(&editing, &group, "properties");
    let (tick, day) = (of_first(&editing, &list, "required"), editing.members(&list).remove(0));

    editing.perform(tick.toggle(&editing.document, true));
    editing.perform(day.rename(&editing.document, "date").unwrap());
    assert!(tick.is_on(&editing.document));
    assert_eq!(now(&editing)["required"], json!(["size", "date"]));
    editing.perform(tick.toggle(&editing.document, false));
    editing.perform(day.rename(&editing.document, "day").unwrap());
    assert_eq!(now(&editing), schema);
    editing.perform(list.remove_member(&editing.document, editing.members(&list)[1].key));
    assert_eq!(now(&editing)["required"], json!([]));
    let faults = faults(&editing.export());
    assert!(!faults.iter().any(|fault| fault.ends_with("bad-schema") || fault.ends_with("wrong-type")), "{faults:?}");
}

#[test]
fn a_body_is_edited_as_rows_or_as_text_and_turns_from_one_into_the_other() {
    let action = json!({ "id": "a", "name": "A", "method": "POST", "url": "u", "body": { "who": "{{name}}", "n": 2 } });
    let mut editing = flow_with(json!({ "actions": [action] }), json!({}));
    let body = of_first(&editing, &editing.setting("actions"), "body");
    let now = |editing: &Editing| editing.document.root().to_json()["actions"][0]["body"].clone();
    editing.type_in(&editing.members(&body)[0].value.as_text(), "{{caller}}");
    editing.type_in(&editing.members(&body)[1].value, "3");
    for (kind, widget) in [(DataKind::Text, Widget::Text), (DataKind::Map, Widget::Members)] {
        editing.perform(body.turn_into(&editing.document, kind).unwrap());
        assert_eq!(body.widget(&editing.document), widget);
    }
    assert_eq!(now(&editing), json!({ "who": "{{caller}}", "n": 3 }));
    editing.perform(body.set(json!("{\"n\": {{n}}}")));
    assert!(body.turn_into(&editing.document, DataKind::Map).is_err());
}

#[test]
fn free_data_keeps_its_value_as_it_changes_kind() {
    let cases: [(Json, DataKind, Option<Json>); 6] = [
        (json!("2.5"), DataKind::Number, Some(json!(2.5))),
        (json!(2.5), DataKind::Text, Some(json!("2.5"))),
        (json!(""), DataKind::Switch, Some(json!(false))),
        (json!("tea"), DataKind::List, Some(json!(["tea"]))),
        (json!("tea"), DataKind::Number, None),
        (json!({ "a": 1 }), DataKind::Null, None),
    ];
    for (old, kind, expected) in cases {
        let mut editing = node_with(json!({ "extra": { "value": old } }));
        let value = editing.members(&editing.input("extra")).remove(0).value;
        let done = value.turn_into(&editing.document, kind).ok().map(|intent| editing.perform(intent));
        assert_eq!(done.map(|_| editing.of_ask("extra").unwrap()["value"].clone()), expected);
    }
}

#[test]
fn inherited_slots_are_rows_and_stay_json_text_in_the_file() {
    let mut editing = Editing::open(&shapes()[4]);
    for expected in [r#"{"name":"first"}"#, r#"{"name":"first","name_2":"first"}"#] {
        let slots = editing.setting("slotInheritanceJson");
        editing.perform(slots.add_member(&editing.document));
        editing.type_in(&editing.members(&slots).pop().unwrap().value, "first");
        let file: Json = serde_json::from_str(&editing.export()).unwrap();
        assert_eq!(file["bundle"][0]["chatFlow"]["slotInheritanceJson"], expected);
        assert_eq!(faults(&editing.export()), [""; 0]);
        editing = Editing::open(&editing.export());
    }
}

#[test]
fn actions_and_variables_are_offered_where_one_is_asked_for() {
    let action = json!({ "id": "look", "name": "Look up", "method": "GET", "url": "u", "store_response_as": "found" });
    let editing = flow_with(
        json!({ "global_actions": [action], "env_vars": [{ "key": "CITY", "value": "" }] }),
        json!({ "actions": [{ "action_id": "look" }], "completion_criteria": [{ "key": "" }] }),
    );
    let offered = |input: &Input| {
        let offers = input.offers(&editing.document, editing.flow(), "").shown;
        offers.into_iter().map(|offer| offer.value).collect::<Vec<_>>()
    };
    let call = of_first(&editing, &editing.input("actions"), "action_id");
    assert_eq!(offered(&call), ["look"]);
    assert_eq!(call.caption(&editing.document, editing.flow()).unwrap(), "Look up");
    assert_eq!(offered(&of_first(&editing, &editing.input("completion_criteria"), "key")), ["CITY", "found"]);
}

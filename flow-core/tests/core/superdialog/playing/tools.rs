//! Tools, pipelines and handlers.

use super::*;

fn entering(tools: Json) -> Json {
    let ids: Json = tools.as_array().unwrap().iter().map(|tool| tool["id"].clone()).collect();
    let rules = json!([{ "when": "Again", "to": "m.a" }, { "when": "On", "to": "m.b" }]);
    let checkpoints = json!([{ "id": "a", "on_enter": ids, "advance_when": rules }, { "id": "b", "on_enter": ids }]);
    playbook(checkpoints, json!({ "tools": tools, "env": { "N": "7" } }))
}

#[test]
fn tools_are_skipped_by_their_condition_or_an_earlier_call_and_not_rerun_by_a_loop() {
    let tools = json!([{ "id": "once", "url": "once", "run_once": true }, { "id": "on", "url": "on", "when": "env.N == '7'" },
                       { "id": "off", "url": "off", "when": "env.N|int" }]);
    let mut chat = Chat::served(&entering(tools), &[(500, json!({}))]);
    assert_eq!(chat.urls(), ["once", "on"]);
    assert!(chat.choose("m.a", json!({})).urls().is_empty());
    assert_eq!(chat.choose("m.b", json!({})).urls(), ["on"]);
}

#[test]
fn only_the_top_of_a_body_is_rendered_and_a_bad_template_sends_nothing() {
    let chat = Chat::of(&entering(json!([
        { "id": "top", "body": { "n": "{{ env.N }}", "inner": { "n": "{{ env.N }}" } } },
        { "id": "whole", "body": { "_template": "[{{ env.N }}]" } },
        { "id": "broken", "body": { "_template": "[{{ slots.n }},]" }, "store_response_as": "broken" },
        { "id": "deep", "url": "{{ results.lost.data|default('x') }}" },
    ])));
    let bodies: Vec<_> = chat.requests().into_iter().map(|request| request.body.as_deref().unwrap()).collect();
    assert_eq!(bodies, [r#"{"n":"7","inner":{"n":"{{ env.N }}"}}"#, "[7]"]);
    assert_eq!(chat.variables()["results.broken"]["ok"], false);
}

fn piping(on: Json, on_failure: Json) -> Json {
    let rules = json!([{ "when": "pipeline.ok", "judge": "expr", "to": "m.good" }]);
    playbook(
        json!([{ "id": "a", "pipeline": "p", "on_failure": on_failure, "advance_when": rules }, { "id": "good" }, { "id": "bad" }]),
        json!({
            "tools": [{ "id": "pay", "url": "pay/{{ env.KEY }}", "run_once": true }, { "id": "mail", "url": "mail" },
                      { "id": "login", "url": "login", "env_updates": { "KEY": "data.key" } }],
            "pipelines": [{ "id": "p", "steps": [{ "tool": "pay" }, { "tool": "mail", "on": on }] }],
            "middleware": { "refresh_with": "login" },
            "handlers": [{ "id": "paid", "on": "webhook.paid", "pipeline": "p" }],
        }),
    )
}

#[test]
fn a_refused_step_is_replayed_once_with_the_new_credential() {
    let chat =
        Chat::served(&piping(json!({}), Json::Null), &[(401, json!({})), (200, json!({ "data": { "key": 5 } }))]);
    assert_eq!((chat.urls(), chat.at()), (vec!["pay/", "login", "pay/5", "mail"], "m.good".into()));
}

#[test]
fn a_step_branches_by_how_it_went() {
    let cases = json!([
        [{}, null, [500], "m.a", "p:mail"],
        [{}, "m.bad", [500], "m.bad", "p:mail"],
        [{ "http_200": "m.bad" }, null, [200], "m.good", null],
        [{ "http_409": "m.bad", "failed": "continue" }, null, [409], "m.bad", null],
        [{ "http_409": "m.bad", "failed": "continue" }, null, [302], "m.good", null],
        [{ "failed": { "retry": 2 } }, null, [500, 500, 200], "m.good", null],
        [{ "failed": { "retry": 1, "on_exhaust": "m.bad" } }, null, [500, 500], "m.bad", "p:mail"],
    ]);
    for case in cases.as_array().unwrap() {
        let statuses = case[2].as_array().unwrap().iter().map(|status| status.as_u64().unwrap() as u16);
        let responses: Vec<_> = [200].into_iter().chain(statuses).map(|status| (status, json!({}))).collect();
        let chat = Chat::served(&piping(case[0].clone(), case[1].clone()), &responses);
        assert_eq!(chat.urls().len(), responses.len(), "{case}");
        assert_eq!((&json!(chat.at()), &chat.variables()["error_context"]), (&case[3], &case[4]), "{case}");
    }
}

#[test]
fn a_handler_runs_its_pipeline_without_changing_how_the_checkpoints_own_went() {
    let mut chat = Chat::served(&piping(json!({}), Json::Null), &[(500, json!({}))]);
    let raising = |action: &str| Event::Ui { action: action.into(), data: Variables::new() };
    assert_eq!(chat.send(raising("webhook.paid")).urls(), ["mail"]);
    assert_eq!(chat.at(), "m.a");
    assert!(chat.send(raising("timer.paid")).was_told("Nothing handles"));
    assert!(chat.conversation.send(raising("tap"), &mut Person).is_err());
}

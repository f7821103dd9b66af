use super::branching::{choosing, put};
use super::*;
use Certainty::Offered;

fn heuristic(spec: Json) -> Json {
    with(spec, json!({ "guardrailMethod": "HEURISTIC" }))
}

fn asking(more: Json) -> Json {
    step(with(ask("b"), more))
}

fn overriding(spec: Json, node: &str) -> Json {
    put(spec, node, "overrideExistingValue", json!(true))
}

#[test]
fn a_question_can_be_answered() {
    cases(|cases| {
        let unsaved = without(asking(json!({})), "/nodes/3/outputVariable");
        cases.finds(unsaved.clone(), "");
        cases.finds(heuristic(unsaved), "question-never-advances@n");
        cases.finds(heuristic(asking(json!({ "inlineOptions": ["1", "10"] }))), "suggested-answer-refused@n");
        cases.finds(
            heuristic(asking(json!({ "inlineOptions": ["1", "Skip"], "validationRule": "number" }))),
            "suggested-answer-refused@n",
        );
        cases.finds(asking(json!({ "validationRule": "cpf" })), "validation-not-enforced@n");
        cases.finds(heuristic(asking(json!({ "validationRule": "cpf" }))), "");
        cases.finds_in(&as_wire(&asking(json!({ "validationRule": "a postcode" }))), "validation-not-enforced@n");
        cases.finds(asking(json!({ "aiInstruction": "😀".repeat(250) })), "");
        cases.finds(asking(json!({ "aiInstruction": "😀".repeat(251) })), "long-instruction@n");
    });
}

#[test]
fn a_filled_slot_is_left_alone() {
    let set = |value| json!({ "type": "slot", "slotName": "a", "slotOperation": "SET", "slotValue": value });
    cases(|cases| {
        cases.mends(step(ask("a")), "question-skipped@n", Offered, overriding(step(ask("a")), "/nodes/3"));
        cases.mends(step(set("x")), "value-not-stored@n", Offered, overriding(step(set("x")), "/nodes/3"));
        let looping = choosing(&["Tea"], "n:o0>e n>q");
        cases.mends(looping.clone(), "question-skipped@q", Offered, overriding(looping, "/nodes/2"));
        let clear = json!({ "type": "slot", "slotName": "a", "slotOperation": "DELETE" });
        cases.finds(flow(json!({ "q": ask("a"), "x": clear, "n": ask("a") }), "s>q q>x x>n n>e"), "");
        let test = json!({ "type": "condition", "conditionExpression": "true" });
        cases.finds(flow(json!({ "c": test, "q": ask("a"), "n": ask("a") }), "s>c c:yes>q c:no>n q>n n>e"), "");
        cases
            .finds(step(json!({ "type": "scheduleAgent", "routineId": "r", "outputVariable": "a" })), "wait-skipped@n");
        let always = with(
            flow(json!({ "q": ask("a") }), "s>q q>e"),
            json!({ "triggerMode": "ALWAYS", "triggerDescription": "Hello" }),
        );
        cases.mends(always.clone(), "restart-keeps-answers@", Offered, overriding(always, "/nodes/2"));
    });
}

#[test]
fn an_approval_is_asked_for_and_acted_on() {
    let approval = || json!({ "type": "humanApproval", "humanApproval": { "channel": "email" } });
    let twice = |second: Json, decision: &str| {
        let test = json!({ "type": "condition", "conditionExpression": format!("operator_decision == '{decision}'") });
        flow(json!({ "m": approval(), "n": second, "c": test }), "s>m m>n n>c c:yes>e c:no>e")
    };
    cases(|cases| {
        cases.finds(step(approval()), "decision-not-checked@n");
        cases.finds(twice(approval(), "approve"), "wait-skipped@n");
        cases.mends(twice(pause(), "approved"), "condition-never-matches@c", Offered, twice(pause(), "approve"));
        let sound = twice(pause(), "approve");
        let nested = put(sound.clone(), "/nodes/2/humanApproval", "template", json!("May I?"));
        cases.mends(put(sound, "/nodes/2", "promptText", json!("May I?")), "misplaced-field@m", Offered, nested);
    });
}

#[test]
fn a_call_can_succeed() {
    let call = |source, input| {
        step(json!({ "type": "functionCall", "toolSource": source, "functionName": "f", "aiInstruction": input }))
    };
    cases(|cases| {
        let mcp = put(call("MCP", "{}"), "/nodes/3", "mcpServerId", json!("m"));
        cases.mends(mcp, "mcp-call-fails@n", Offered, call("NATIVE", "{}"));
        cases.finds(call("NATIVE", "Look the order up"), "input-not-json@n");
        cases.finds(call("NATIVE", r#"{"q": "{{a}}"}"#), "unescaped-input@n");
        cases.finds(put(call("NATIVE", r#"{"q": {"n": {{a}}}}"#), "/nodes/2", "validationRule", json!("number")), "");
        cases.finds(step(json!({ "type": "scheduleAgent", "routineId": "r" })), "routine-without-result@n");
    });
}

#[test]
fn forms_and_plans_are_held_to_turings_own_lint() {
    let form = |fields: Json| step(json!({ "type": "formCapture", "formFields": fields }));
    let declaring = |names: &[&str]| {
        let slots: Json = names.iter().map(|name| json!({ "name": name })).collect();
        with(form(json!([{ "name": "b" }])), json!({ "slots": slots }))
    };
    let plan = || json!({ "type": "planningStep", "aiInstruction": "Plan.", "outputVariable": "steps" });
    cases(|cases| {
        cases.finds(form(json!([{ "name": " " }])), "missing-field@n");
        cases.mends(
            form(json!([{ "name": "b" }, { "name": "b " }])),
            "repeated-form-field@n",
            Offered,
            form(json!([{ "name": "b" }])),
        );
        cases.mends(declaring(&["a"]), "undeclared-form-field@n", Offered, declaring(&["a", "b"]));
        let optional = |required| form(json!([{ "name": "b", "required": required }]));
        cases.mends(optional(false), "form-never-shown@n", Offered, optional(true));
        cases.finds(step(plan()), "unused-plan@n");
        let iterate = json!({ "type": "iteratePlan", "outputVariable": "steps" });
        cases
            .finds(flow(json!({ "q": ask("a"), "p": plan(), "n": iterate }), "s>q q>p p>n n>e"), "plan-without-body@n");
        cases.finds_in(&step(json!({ "type": "iteratePlan", "subFlowId": "body" })), "plan-never-made@n");
    });
}

#[test]
fn a_field_with_no_effect_is_named() {
    let sound = || asking(json!({}));
    cases(|cases| {
        for more in
            [json!({ "personaId": "p" }), json!({ "onJudgeReject": "block" }), json!({ "nodeExperimentKey": "k" })]
        {
            cases.mends(asking(more), "setting-has-no-effect@n", Offered, sound());
        }
        cases.finds(asking(json!({ "slotOperation": "SET", "continueOnFailure": false, "note": "mine" })), "");
        cases.finds(asking(json!({ "toolsEnabled": false, "requiredTools": ["t"] })), "setting-has-no-effect@n");
        cases.finds(asking(json!({ "nodeVariants": [{ "weight": 1 }] })), "variants-without-experiment@n");
        cases.finds(
            asking(json!({ "nodeExperimentKey": "k", "nodeVariants": [{ "weight": 1 }, {}] })),
            "variant-without-weight@n",
        );
        let (wire, node) = (|| as_wire(&sound()), "/graph/nodes/3");
        let data = &format!("{node}/data");
        cases.mends_in(&put(wire(), data, "type", json!("condition")), "type-mismatch@n", Offered, &wire());
        let rule = || json!("email");
        cases.mends_in(
            &put(wire(), node, "validationRule", rule()),
            "misplaced-field@n",
            Offered,
            &put(wire(), data, "validationRule", rule()),
        );
    });
    let dropped = |spec| open(&spec).lint().unwrap().iter().filter(|found| found.code == "lost-in-transpiling").count();
    let write = json!({ "type": "writeSlot", "slotName": "a", "slotValue": "x", "overrideExistingValue": true });
    assert_eq!(
        [step(write.clone()), step(json!({ "type": "webhook" })), as_wire(&step(write))].map(dropped),
        [1, 1, 0]
    );
}

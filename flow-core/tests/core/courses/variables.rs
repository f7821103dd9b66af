use super::*;
use crate::support::Editing;
use flow_core::check::Waiver;
use flow_core::intent::Intent;
use flow_core::references::{Symbol, variables};

fn schema(name: &str, is_required: bool) -> Json {
    json!({ "type": "object", "properties": { name: { "type": "string" } }, "required": Vec::from_iter(is_required.then_some(name)) })
}

/// `city` is collected on the way through `b`, but not on the short cut.
fn short_cut(line: &str) -> Json {
    let mut file = dialog("a>b,z b>z z!");
    file["nodes"][1]["edges"][0]["input_schema"] = schema("city", true);
    file["nodes"][2]["static_text"] = line.into();
    file
}

#[test]
fn the_path_that_misses_the_answer_is_named() {
    let mut file = short_cut("To {{city}}");
    let found = findings(&open(&file)).remove(0);
    assert_eq!(found.message, "`city` has no value on the path `a` → `z`, so this line is spoken with a gap in it");
    assert_eq!(found.advice.unset_variable.as_deref(), Some("city"));
    file["nodes"][0]["edges"][1]["input_schema"] = schema("city", false);
    check(&file, &["maybe-unset-variable z a>z"]);
    file["nodes"][0]["edges"][1]["input_schema"] = schema("city", true);
    check(&file, &[]);
    file["global_edges"] = json!([{ "id": "quit", "condition": "Quits", "target_node_id": "z" }]);
    check(&file, &["maybe-unset-variable z a>*>z"]);
}

#[test]
fn a_guarded_read_is_no_fault() {
    for line in [
        "{% if city %}{{city}}{% endif %}",
        "{{ city | default('town') }}",
        "{{ city or 'town' }}",
        "{{ city if city is defined else 'town' }}",
    ] {
        check(&short_cut(line), &[]);
    }
    check(&short_cut("{% if city %}In {% endif %}{{city}}"), &["maybe-unset-variable z a>z"]);
    for (guard, expected) in [("city is defined", &[][..]), ("not city", &["maybe-unset-variable z a>z"])] {
        let mut file = short_cut("{{city}}");
        file["nodes"][0]["edges"][1]["guard"] = guard.into();
        check(&file, expected);
    }
}

#[test]
fn an_inferred_variable_is_set() {
    let mut file = dialog("a>z z!");
    file["nodes"][1]["instruction"] = "Say goodbye to {{guest}}".into();
    check(&file, &[]);
    file["nodes"][0]["edges"][0]["input_schema"] = schema("other", true);
    check(&file, &["maybe-unset-variable z a>z"]);
}

#[test]
fn actions_run_in_order_and_before_the_line() {
    let action = |id, url| json!({ "id": id, "name": id, "method": "GET", "url": url, "store_response_as": id });
    let mut file = dialog("a>z z!");
    file["actions"] =
        json!([action("login", "https://example.com"), action("orders", "https://example.com/{{login.data}}")]);
    file["nodes"][0]["static_text"] = "{{orders.data}}".into();
    for (order, when, expected) in [
        (["login", "orders"], "on_enter", &[][..]),
        (["orders", "login"], "on_enter", &["maybe-unset-variable - a"]),
        (["login", "orders"], "on_exit", &["maybe-unset-variable a a"]),
    ] {
        file["nodes"][0]["actions"] = order.map(|id| json!({ "trigger_type": when, "action_id": id })).into();
        check(&file, expected);
    }
}

#[test]
fn a_misspelt_variable_is_one_finding_whose_fix_mends_every_read() {
    let nodes = [ask("a", "Ask", Some("email")), ask("b", "{{emial}}, {{emial}}", None), ask("c", "{{emial}}", None)];
    let mut editing = Editing::open(&chat("main", &nodes, "s>a a>b b>c c>e").to_string());
    assert_eq!(told(&editing.document), ["maybe-unset-variable b s>a>b"]);
    let found = findings(&editing.document).remove(0);
    assert!(found.message.starts_with("nothing sets `emial`") && found.message.ends_with("did you mean `email`?"));
    editing.perform(Intent::Fix(found.advice.fixes[0].clone()));
    assert_eq!(findings(&editing.document), []);
}

#[test]
fn a_variable_that_is_only_ever_defaulted_is_a_hint() {
    check(&short_cut("{{ town | default('here') }}"), &["never-set-variable? z"]);
}

#[test]
fn a_supplied_variable_is_set_for_the_rule_and_the_panel_under_any_name() {
    let mut editing = Editing::open(&chat("main", &[ask("a", "{{plan}}", None)], "s>a a>e").to_string());
    let is_set = |editing: &Editing| variables(&editing.document, editing.flow())[0].is_set();
    assert_eq!((findings(&editing.document).len(), is_set(&editing)), (1, false));
    editing.perform(Intent::Grant(Waiver::Supplied { flow: editing.flow().key, variable: "plan".into() }));
    editing.perform(Intent::RenameSymbol { symbol: Symbol::Variable("plan".into()), to: "tier".into() });
    assert_eq!((findings(&editing.document).len(), is_set(&editing)), (0, true));
    assert_eq!(editing.document.waivers().len(), 1);
}

#[test]
fn silencing_one_read_leaves_the_others() {
    let nodes = [ask("a", "{{plan}}", None), ask("b", "{{plan}}", None)];
    let mut editing = Editing::open(&chat("main", &nodes, "s>a a>b b>e").to_string());
    editing.perform(Intent::Grant(Waiver::Silenced { within: editing.key("a"), rule: "maybe-unset-variable".into() }));
    assert_eq!(told(&editing.document), ["maybe-unset-variable b s>a>b"]);
}

#[test]
fn an_answer_comes_after_its_question_and_not_with_a_failure() {
    check(&chat("main", &[ask("a", "{{x}}", Some("x"))], "s>a a>e"), &["maybe-unset-variable a s>a"]);
    let call = json!({ "id": "f", "type": "functionCall", "functionName": "f", "outputVariable": "x", "continueOnFailure": true });
    let nodes = [call, ask("good", "{{x}}", None), ask("bad", "{{x}}", None)];
    check(&chat("main", &nodes, "s>f f>good f:failure>bad good>e bad>e"), &["maybe-unset-variable bad s>f>bad"]);
}

#[test]
fn a_condition_that_tests_a_slot_guards_one_branch() {
    for (test, safe, other) in
        [("['x'] != null", "yes", "no"), ("x == null", "no", "yes"), ("!containsKey('x')", "no", "yes")]
    {
        let nodes = [fork("c", test), ask("use", "{{x}}", None), ask("get", "Ask", Some("x"))];
        check(&chat("main", &nodes, &format!("s>c c:{safe}>use c:{other}>get get>use use>e")), &[]);
        let swapped = format!("s>c c:{other}>use c:{safe}>get get>use use>e");
        check(&chat("main", &nodes, &swapped), &["maybe-unset-variable use s>c>use"]);
    }
}

#[test]
fn a_path_goes_through_sub_flows_and_recursion_ends() {
    let main = chat("main", &[run("r", "sub"), ask("use", "{{x}}", None)], "s>r r>use use>e");
    let nodes = [fork("c", "true"), ask("get", "Ask", Some("x")), run("again", "main")];
    let sub = |after| chat("sub", &nodes, &format!("s>c c:yes>get c:no>again get>e again>{after}"));
    check(&json!([main, sub("e")]), &["maybe-unset-variable use s>r>s>c>again>e>use"]);
    check(&json!([main, sub("get")]), &[]);
    // A flow that is not in the file may set anything.
    check(&main, &[]);
}

#[test]
fn a_tool_that_stays_need_not_have_been_called() {
    let text = |exit: &str| {
        format!(
            "id: f\ninitial_state: a\nvariables: {{spare: {{}}}}\nstates:\n  a:\n    agent: {{prompt: Hi, tools: [save, done]}}\n    \
             tools: {{save: {{parameters: {{name: {{required: true}}, age: {{}}}}}}, done: {{}}}}\n    \
             transitions: {{on_tool_call: {{{exit}: b}}}}\n  b:\n    agent: {{prompt: 'Bye {{name}}'}}\n    transitions: {{}}\n"
        )
    };
    assert_eq!(told(&Document::open(&text("done")).unwrap()), ["unused-variable? -", "maybe-unset-variable b a>b"]);
    assert_eq!(told(&Document::open(&text("save")).unwrap()), ["unused-variable? -"]);
}

#[test]
fn an_answer_is_unused_unless_it_is_read_or_sent() {
    check(&chat("main", &[ask("a", "Ask", Some("x"))], "s>a a>e"), &["unused-variable? a"]);
    let hook = json!({ "id": "w", "type": "webhook", "functionName": "crm" });
    check(&chat("main", &[ask("a", "Ask", Some("x")), hook], "s>a a>w w>e"), &[]);
}

#[test]
fn hundreds_of_variables_are_told_apart() {
    let names = || (0..300).map(|n| format!("v{n}"));
    let mut file = short_cut(&names().map(|name| format!("{{{{{name}}}}}")).collect::<String>());
    file["nodes"][1]["edges"][0]["input_schema"] = json!({ "required": names().collect::<Vec<_>>() });
    file["nodes"][0]["edges"][1]["input_schema"] = json!({ "required": names().step_by(2).collect::<Vec<_>>() });
    file["nodes"][0]["edges"][0]["input_schema"] = schema("unrelated", false);
    let unset = findings(&open(&file)).into_iter().filter_map(|found| found.advice.unset_variable);
    assert_eq!(unset.collect::<Vec<_>>(), names().skip(1).step_by(2).collect::<Vec<_>>());
}

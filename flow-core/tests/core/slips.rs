//! Keys, values and names in prompts that are nearly right.

use crate::support::Editing;
use flow_core::Document;
use flow_core::check::{Certainty, Finding, Severity, Waiver};
use flow_core::intent::Intent;
use flow_core::tree::Key;

const DESK: &str = r#"system_prompt: Be brief.
initial_node: greet
nodes:
  - id: greet
    name: Greet
    instruction: Greet the caller.
    edges:
      - id: to_payment
        condition: They want to pay
        target_node_id: pay
  - id: pay
    name: Pay
    instruction: Take the payment.
    edges:
      - id: paid_in_full
        condition: They have paid
        target_node_id: bye
  - id: bye
    name: Bye
    static_text: Goodbye.
    is_final: true
"#;

const SHOP: &str = r#"id: shop
initial_state: ask
states:
  ask:
    agent:
      prompt: Ask what they need.
      tools: [finish_order]
    tools:
      finish_order:
        description: They are done.
    transitions:
      on_tool_call: {finish_order: bye}
  bye:
    agent: {prompt: Say goodbye.}
    ui: {artifact_type: card}
    transitions: {}
"#;

fn lint(text: &str) -> Vec<Finding> {
    Document::open(text).unwrap().lint().unwrap()
}

/// The only finding once `old` is `new`. Its first fix must give the original back.
#[track_caller]
fn slip(text: &str, old: &str, new: &str) -> (String, Severity, Certainty) {
    let faulty = text.replacen(old, new, 1);
    let [found] = &lint(&faulty)[..] else { panic!("{:#?}", lint(&faulty)) };
    let mut editing = Editing::open(&faulty);
    editing.perform(Intent::Fix(found.advice.fixes[0].clone()));
    assert_eq!(editing.export(), text);
    (found.code.clone(), found.severity, found.advice.fixes[0].certainty)
}

#[test]
fn a_misspelt_key_is_one_finding_whatever_follows_from_it() {
    use {Certainty::*, Severity::*};
    let key = |severity, certainty| ("misspelt-key".to_owned(), severity, certainty);
    assert_eq!(slip(DESK, "condition:", "conditon:"), key(Error, Sure));
    assert_eq!(slip(DESK, "- id: pay", "- Id: pay"), key(Error, Sure));
    assert_eq!(slip(DESK, "static_text:", "staticText:"), key(Warning, Sure));
    assert_eq!(slip(DESK, "instruction:", "instrcton:"), key(Warning, Offered));
    assert_eq!(slip(DESK, "edges:", "egdes:").0, "misspelt-key");
    assert_eq!(slip(SHOP, "prompt:", "promt:"), key(Error, Sure));
    assert_eq!(slip(SHOP, "on_tool_call:", "on_tool_calls:").0, "misspelt-key");
}

#[test]
fn keys_of_the_authors_own_are_left_alone() {
    let own = "notes: a\nversion: 2\n_system_prompt: old\nsystem_prompt2: old\nx-nodes: []\ninitial_node: greet";
    assert_eq!(lint(&DESK.replace("initial_node: greet", own)), []);
    assert_eq!(
        lint(&DESK.replace("is_final: true", "is_final: true\n    isFinal: true\n    instruction_hi: Alvida")),
        []
    );
}

#[test]
fn a_key_beside_the_right_one_is_never_renamed_unasked() {
    let text = DESK.replace("static_text: Goodbye.", "static_text: Goodbye.\n    staticText: Farewell.");
    let [found] = &lint(&text)[..] else { panic!() };
    assert!(found.advice.fixes.iter().all(|fix| fix.certainty == Certainty::Offered));
    let mut editing = Editing::open(&text);
    editing.perform(Intent::Fix(found.advice.fixes[0].clone()));
    assert_eq!(editing.export(), DESK.replace("Goodbye.", "Farewell."));
}

#[test]
fn a_misspelling_hides_only_what_it_causes_and_nothing_once_it_is_silenced() {
    let text = DESK.replacen("name: Greet\n", "nmae: Greet\n", 1).replace("    name: Pay\n", "");
    let codes = |found: Vec<Finding>| found.into_iter().map(|found| found.code).collect::<Vec<_>>();
    assert_eq!(codes(lint(&text)), ["misspelt-key", "missing-field"]);
    let silenced = [Waiver::Silenced { within: Key::ROOT, rule: "misspelt-key".into() }].into();
    assert_eq!(codes(Document::open(&text).unwrap().checked(&silenced).unwrap().findings), ["missing-field"; 2]);
}

#[test]
fn an_open_choice_is_reported_only_for_a_plain_slip() {
    assert_eq!(slip(SHOP, ": card", ": crad").0, "unknown-value");
    assert!(lint(&SHOP.replace(": card", ": carousel")).iter().all(|found| found.code != "unknown-value"));
}

#[test]
fn a_prompt_that_orders_a_call_which_its_node_lacks_is_found() {
    let calls = |prompt: &str| {
        let found = lint(&DESK.replace("Greet the caller.", &format!("{prompt:?}")));
        found.iter().filter(|found| found.code == "unknown-call").count()
    };
    let faulty = [
        "Then call `confirm_booking`.",
        "If they agree, take the edge to_billing.",
        "Fire paid_in_full at once. Again: fire paid_in_full.",
        "Use the \"finish\" tool.",
        "Call hangUp() at the end.",
        "If it is not urgent then just call leave_message.",
        "Route to paid_in_full.",
    ];
    faulty.into_iter().for_each(|prompt| assert_eq!(calls(prompt), 1, "{prompt}"));
    let sound = [
        "Call to_payment, or take the edge `to_payment`.",
        "Do NOT call paid_in_full here.",
        "The next step will check and call paid_in_full.",
        "Route to `pay`. Use last_order for speech.",
        "Call {{ help_line }} or call us on WhatsApp; call `112` in an emergency.",
        "After the call follow_up is automatic. Take the exit politely. They may recall order_number.",
    ];
    sound.into_iter().for_each(|prompt| assert_eq!(calls(prompt), 0, "{prompt}"));
}

#[test]
fn a_slip_in_a_called_name_is_mended() {
    let desk = DESK.replace("Greet the caller.", "Call to_payment. If in doubt, call to_payment.");
    assert_eq!(slip(&desk, "to_payment.", "to_paymnet.").2, Certainty::Sure);
    let shop = SHOP.replace("Ask what they need.", "Ask, then call `finish_order`.");
    assert_eq!(slip(&shop, "`finish_order`", "`finish_ordr`").0, "unknown-call");
}

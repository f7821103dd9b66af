//! The part of Python in which a playbook's rules and views are written.

#![no_main]

use flow_core::playbook::engine;
use flow_core::run::{Conversation, Effect, Mocks, Modelless, Setup};
use libfuzzer_sys::fuzz_target;
use serde_json::json;
use turnwise_fuzz::talk::variables;

fuzz_target!(|expression: &str| {
    let rule = |when: &str| json!({ "when": when, "judge": "expr", "to": "main.say" });
    let checkpoints = json!([
        { "id": "set", "advance_when": [{ "when": "True", "judge": "expr", "to": "main.test", "set": variables() }] },
        { "id": "test", "advance_when": [rule(expression), rule("True")] },
        { "id": "say", "say_verbatim": "It is {{ views.it }}" },
    ]);
    let playbook = json!({
        "journeys": { "main": { "checkpoints": checkpoints } },
        "env": { "KEY": "k" },
        "views": { "it": expression },
    });
    let program = engine::program(serde_json::from_value(playbook).unwrap());
    let mut host = Modelless { mocks: &Mocks::new(), now: 0 };
    let (_, opening) = Conversation::start(&program, Setup::default(), &mut host).unwrap();
    let has_a_value = |effect: &Effect| matches!(effect, Effect::Said { text, .. } if text.starts_with("It is"));
    assert!(opening.effects.iter().any(has_a_value), "{:?}", opening.effects);
});

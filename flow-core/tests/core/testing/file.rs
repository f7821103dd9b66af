use super::example;
use flow_core::filenames::{flow_stem, suite_name};
use flow_core::run::Event;
use flow_core::testing::Suite;
use serde_json::json;

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_written_out() {
    let suite = Suite::read(example()).unwrap();
    assert_eq!((suite.tests.len(), suite.mocks.len()), (2, 2));
    for text in [format!("\u{feff}{}", example().replace('\n', "\r\n")), format!("---\n{}", example()), suite.to_yaml()]
    {
        assert_eq!(Suite::read(&text).unwrap(), suite, "{text}");
    }
    assert_eq!(Suite::read("# Nothing yet\n").unwrap(), Suite::default());
}

#[test]
fn bare_scalars_are_what_was_typed() {
    for typed in ["123", "yes", "No", "007", "1.10", "12:30", "2025-01-02", "null", "true", "1e3", "0x1F"] {
        let suite = Suite::read(&format!("tests:\n  - name: 1.0\n    steps:\n      - say: {typed}\n")).unwrap();
        assert_eq!((&*suite.tests[0].name, &suite.tests[0].steps[0].event), ("1.0", &Some(Event::Say(typed.into()))));
        assert_eq!(Suite::read(&suite.to_yaml()).unwrap(), suite);
    }
    let suite = Suite::read("tests: [{name: a, variables: {a: yes, b: 007, c: 7, d: true, e: 12:30, f: ~}}]").unwrap();
    assert_eq!(
        json!(suite.tests[0].variables),
        json!({"a": "yes", "b": "007", "c": 7, "d": true, "e": "12:30", "f": null})
    );
}

#[test]
fn a_slip_is_told_at_its_line_with_the_nearest_key() {
    let slips = [
        ("tests:", "tets:", 1, "did you mean `tests`?"),
        ("- say: My", "- sya: My", 5, "did you mean `say`?"),
        ("at: goodbye", "say: goodbye", 7, "is a dash missing?"),
        ("at: goodbye", "tool: goodbye", 5, "`tool` does not go with `say`"),
        ("path: [welcome, goodbye]", "path: welcome", 9, "must be a list"),
        ("- tool: call_out", "- call_out", 15, "a step is a map"),
        ("choose:", "chose:", 18, "did you mean `choose`?"),
        ("ended: false", "ended: never", 22, "true or false"),
        ("timeout", "timeuot", 27, "did you mean `timeout`?"),
    ];
    for (right, wrong, line, saying) in slips {
        let error = Suite::read(&example().replace(right, wrong)).unwrap_err();
        assert!(error.position.line == line && error.message.contains(saying), "{wrong}: {error}");
    }
}

#[test]
fn a_revision_changes_only_its_own_lines() {
    let mut tests = Suite::read(example()).unwrap().tests;
    tests[0].steps[1].at = Some("bye".into());
    tests[0].expect.path.insert(1, "detour".into());
    let expected = example().replace("at: goodbye", "at: bye").replace("[welcome,", "[welcome, detour,");
    assert_eq!(Suite::revised(example(), &tests).unwrap(), expected);

    tests.push(tests[1].clone());
    for before in [example(), "# Ours\n", "# Ours\ntests:\n", "# Ours\ntests: []\n", "mocks: {} # Ours\r\n"] {
        let text = Suite::revised(before, &tests).unwrap();
        assert_eq!(Suite::read(&text).unwrap().tests, tests);
        assert_eq!(text.matches('#').count(), before.matches('#').count(), "{text}");
        assert!(text.lines().count() > 30, "{text}");
    }
}

#[test]
fn tests_are_named_after_their_flow() {
    assert_eq!(["lead.chat-flow.json", "lead.yaml", "lead"].map(suite_name), ["lead.tests.yaml"; 3]);
    assert_eq!(suite_name("lead.v2.json"), "lead.v2.tests.yaml");
    assert_eq!(["lead.Tests.YML", "tests.yaml"].map(flow_stem), [Some("lead"), None]);
}

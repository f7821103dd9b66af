use super::{BIKE, example, failures, with_tests};
use flow_core::Document;
use flow_core::run::{Choice, Conversation, Effect, Event, Mocks, Modelless, Program, Setup, Step};
use flow_core::testing::{Coverage, Runner, Suite, SuiteFile, Test};
use serde_json::json;

#[test]
fn the_example_of_the_manual_passes_and_covers_its_path() {
    let editing = with_tests(BIKE, Suite::read(example()).unwrap());
    assert_eq!(failures(&editing.document), [""; 0]);
    let result = Runner::new(&editing.document).unwrap().run(editing.document.tests()[1].1, &Mocks::new());
    let coverage = Coverage::of(&editing.document, [&result]);
    assert_eq!(coverage.nodes.covered, [editing.key("welcome"), editing.key("goodbye")]);
    assert_eq!((coverage.edges.covered, coverage.nodes.total()), (result.edges, 7));
}

#[test]
fn a_failure_says_where_and_how_it_parted_and_can_be_accepted() {
    let document = Document::open(BIKE).unwrap();
    let runner = Runner::new(&document).unwrap();
    let partings = [
        ("what is wrong", "good day", 4, "Expected the agent to say “good day”, but it said “Greet"),
        ("decide: no_repair", "decide: none", 5, "Expected `welcome` to offer the choice `none`, but it offers `"),
        (
            "decide: no_repair",
            "decide: {at: booked, choose: finish}",
            5,
            "`finish` at `booked`, but that decision was never",
        ),
        (
            "at: goodbye",
            "at: bye",
            5,
            "Expected to be at `bye` (which is not in the flow), but the conversation stopped at",
        ),
        (
            "[welcome, goodbye]",
            "[welcome, booked]",
            5,
            "from `welcome` to `booked`, but the conversation went to `goodbye`.",
        ),
        ("[welcome, goodbye]", "[welcome]", 5, "Expected the path to stop at `welcome`"),
        ("[welcome, goodbye]", "[welcome, goodbye, booked]", 8, "Expected to go from `goodbye` to `booked`"),
        ("- tool: call_out", "- approve: yes", 15, "Expected `choose_service` to take this step, but it refused."),
        (
            "variables: {address: 4",
            "variables: {address: 5",
            20,
            "`address` to be “5 Mill Lane”, but it is “4 Mill Lane”.",
        ),
        ("ended: false", "ended: true", 20, "Expected the conversation to end, but it waits at `choose_day`."),
    ];
    for (right, wrong, line, saying) in partings {
        let SuiteFile { suite, lines } = SuiteFile::read(&example().replace(right, wrong)).unwrap();
        let mut failed = suite.tests.iter().zip(&lines).filter_map(|(test, lines)| {
            runner.run(test, &suite.mocks).failure.map(|failure| (test, lines.of(&failure).line, failure))
        });
        let (test, at, failure) = failed.next().expect(wrong);
        assert!(at == line && failure.why.contains(saying) && failure.node.is_some(), "{wrong}: {at} {failure:?}");
        assert_eq!(runner.run(&runner.accepted(test, &suite.mocks).unwrap(), &suite.mocks).failure, None, "{wrong}");
    }
    let lost = Test { start: Some("welcom".into()), ..Test::default() };
    assert!(runner.accepted(&lost, &Mocks::new()).unwrap_err().why.ends_with("did you mean `welcome`?"));
}

#[test]
fn a_recording_holds_no_secret() {
    let (document, token) = (Document::open(BIKE).unwrap(), format!("ghp_{}", "a1B2c3D4e5F6".repeat(3)));
    let values = |data: serde_json::Value| data.as_object().unwrap().clone();
    let setup = Setup { variables: values(json!({"api_key": "x9Yq27LmPz04"})), ..Setup::default() };
    let mut host = Modelless { mocks: &Mocks::new(), now: 0 };
    let (mut conversation, opening) =
        Conversation::start(&Program::of(&document).unwrap(), setup.clone(), &mut host).unwrap();
    let event = Event::Tool { name: "note_problem".into(), args: values(json!({"problem": token, "size": "large"})) };
    let effects = conversation.send(event.clone(), &mut host).unwrap().effects;
    let steps = [Step { event: None, effects: opening.effects }, Step { event: Some(event), effects }];
    let test = Test::recorded("Secret", &document, &setup, &steps);
    assert!(!test.to_yaml().contains("a1B2") && !test.to_yaml().contains("x9Yq"), "{}", test.to_yaml());
    assert_eq!(json!(test.expect.variables), json!({"size": "large"}));
    assert!(Runner::new(&document).unwrap().run(&test, &Mocks::new()).passed());
}

#[test]
fn a_choice_that_a_model_made_up_is_not_recorded() {
    let (document, setup) = (Document::open(BIKE).unwrap(), Setup::default());
    let host = &mut Modelless { mocks: &Mocks::new(), now: 0 };
    let (conversation, mut opening) =
        Conversation::start(&Program::of(&document).unwrap(), setup.clone(), host).unwrap();
    let (at, verdict) =
        (conversation.standing().place.unwrap(), Choice { id: "made_up".into(), ..Choice::default() }.into());
    opening.effects.push(Effect::Decided { at, label: String::new(), verdict });
    let test = Test::recorded("Made up", &document, &setup, &[Step { event: None, effects: opening.effects }]);
    assert_eq!(Runner::new(&document).unwrap().run(&test, &Mocks::new()).failure, None);
}

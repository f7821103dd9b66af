//! Choosing an engine, remembering it, and where two part.

use super::{BIKE, failures, with_tests};
use crate::support::{Editing, corpus};
use flow_core::Document;
use flow_core::compare::{Authorship, Comparison};
use flow_core::edit::{Edit, Rebase, inverse};
use flow_core::exchange::{Checkout, Exchange};
use flow_core::intent::Intent;
use flow_core::merge::OneByOne;
use flow_core::merge::Whose;
use flow_core::preview::{Act, Decider, Preview, Request};
use flow_core::run::{Event, Mode, Program};
use flow_core::team::PersonId;
use flow_core::testing::{Aspect, Contrast, Rivals, Runner, Suite, Test, TestChange};
use flow_core::tree::KeyMaker;

const BAKERY: &str = include_str!("bakery.json");
const TESTS: &str = include_str!("bakery.tests.yaml");

fn bakery() -> Editing {
    with_tests(BAKERY, Suite::read(TESTS).unwrap())
}

fn choose(editing: &mut Editing, id: &str) -> Vec<Edit> {
    editing.perform(Intent::Tests(TestChange::SetMode(Mode::by_id(id).unwrap()))).edits
}

fn contrast(document: &Document, test: &Test) -> Contrast {
    Rivals::new(document, document.both_modes().unwrap()).unwrap().contrast(test, document.mocks())
}

fn named(document: &Document, name: &str) -> Contrast {
    contrast(document, document.tests().into_iter().find(|(_, test)| test.name == name).unwrap().1)
}

#[test]
fn the_choice_is_an_edit_beside_the_file() {
    let (mut editing, before) = (bakery(), bakery().document);
    assert_eq!((editing.document.mode().id, failures(&editing.document).len()), ("flow", 0));
    let edits = choose(&mut editing, "playbook");
    let document = &mut editing.document;
    assert_eq!(Program::of(document).unwrap().engine_name(), "SuperDialog's playbook runtime");
    assert_eq!(
        failures(document),
        [
            "Expected to be at `sorry`, but the conversation stayed at `pay`. There is no model to direct the conversation."
        ]
    );
    assert_eq!(document.export().unwrap(), BAKERY);

    let stored = serde_json::to_string(&document.snapshot()).unwrap();
    assert_eq!(Document::restore(&serde_json::from_str(&stored).unwrap()).unwrap().mode().id, "playbook");
    let (mut authorship, person) = (Authorship::default(), PersonId("p".into()));
    authorship.record(&person, &edits);
    let changes = Comparison::of(&before, document, &authorship).changes;
    let told: Vec<_> = changes.iter().map(|change| (change.summary.as_str(), &change.authors[..])).collect();
    assert_eq!(told, [("Moved the flow from the graph engine to the playbook engine", &[person][..])]);

    assert_eq!(document.rebase(&edits, Rebase::Merge).unwrap(), [], "someone else chose the same");
    let mut retyped = document.clone();
    retyped.apply(&[document.replace_source(&BAKERY.replace("rye", "spelt"), &mut editing.keys).unwrap()]).unwrap();
    assert_eq!(retyped.mode().id, "playbook");
    retyped.apply(&[retyped.replace_source(BIKE, &mut editing.keys).unwrap()]).unwrap();
    assert_eq!((retyped.mode().id, retyped.both_modes()), ("flow", None));
    document.apply(&inverse(&edits)).unwrap();
    assert_eq!(document.mode().id, "flow");
    assert!(document.apply(&[Edit::Mode { old: None, new: Some("steam".into()) }]).is_err());
}

#[test]
fn the_file_of_tests_holds_the_choice_and_carries_it_to_a_checkout() {
    let (mut editing, base) = (bakery(), bakery().document);
    choose(&mut editing, "playbook");
    let text = editing.document.suite_text_over(TESTS, &base).unwrap();
    assert_eq!(text, TESTS.replace("mocks:\n", "mode: playbook\nmocks:\n"));
    assert_eq!(base.suite_text_over(&text, &editing.document).unwrap(), TESTS);
    assert_eq!(Checkout::of(&editing.document).unwrap().open().unwrap().mode().id, "playbook");
    let slip = Suite::read("tests: []\nmode: playbok").unwrap_err();
    assert!(slip.position.line == 2 && slip.message.ends_with("did you mean `playbook`?"), "{slip}");

    let exchange = Exchange { base: Some(&base), ours: &base, theirs: &editing.document };
    for whose in [Whose::Ours, Whose::Theirs] {
        let received = exchange.towards(whose, &mut KeyMaker::seeded(9), &OneByOne).unwrap();
        assert!(received.is_clean() && received.document.mode().id == "playbook");
    }
}

#[test]
fn a_preview_starts_again_on_another_engine() {
    let (document, mut preview) = (bakery().document, Preview::default());
    let mut act = |act, id| {
        let program = Program::on(&document, Mode::by_id(id).unwrap());
        preview.act(Request { act, decider: Decider::Designer, now: 0 }, &document, program).scene
    };
    act(Act::Refresh, "flow");
    assert!(act(Act::Send(Event::Say("Rye".into())), "flow").can_go_back);
    let scene = act(Act::Refresh, "playbook");
    assert!(!scene.can_go_back && scene.trouble.is_none() && scene.open.is_none() && scene.here.is_some());
    let scene = act(Act::OpenTest("Pays".into()), "playbook");
    let ending = document.view().flows()[0].node_named("thanks").map(|node| node.key);
    assert_eq!((scene.here, scene.trouble), (ending, None));
}

#[test]
fn folded_routers_and_a_models_words_are_no_difference() {
    let document = bakery().document;
    let stepwise = "name: x\nsteps: [{tool: orders, args: {loaf: rye}}, {tool: have_it}, {tool: gives_up}]";
    for contrast in
        [named(&document, "Sold out"), named(&document, "Orders"), contrast(&document, &Test::read(stepwise).unwrap())]
    {
        assert_eq!((contrast.partings, contrast.caveat), (vec![], None));
    }
    let halfway = contrast(&document, &Test::read("name: x\nsteps: [{tool: orders, args: {loaf: rye}}]").unwrap());
    assert!(halfway.partings.is_empty() && halfway.caveat.unwrap().contains("how `stock` goes on"));
    let stale = contrast(&document, &Test::read("name: x\nstart: gone").unwrap());
    assert!(stale.caveat.unwrap().starts_with("The test itself fails on the graph engine."));
}

#[test]
fn a_dropped_call_parts_them_although_the_test_passes_on_both() {
    let Contrast { partings, .. } = named(&bakery().document, "Pays");
    let [parting] = &partings[..] else { panic!("{partings:?}") };
    assert_eq!((parting.step, &parting.aspects[..]), (Some(1), &[Aspect::Variables, Aspect::Calls][..]));
    assert_eq!(parting.why, "They reach the same node, but differ in the variable `receipt` and the outside calls.");
    assert_eq!(parting.sides.each_ref().map(|side| side.calls.len()), [1, 0]);
    assert!(!format!("{parting:?}").contains("k7Qp2mXv9Lr4Tz8w"), "{parting:?}");
}

#[test]
fn other_wording_does_not_hide_a_later_change_of_route() {
    let flow = BAKERY.replace(
        "\"instruction\": \"Ask them to pay for the {{loaf}}.\"",
        "\"static_text\": \"Pay for the {{loaf}}.\"",
    );
    let partings = named(&with_tests(&flow, Suite::read(TESTS).unwrap()).document, "Dithers").partings;
    let [wording, route] = &partings[..] else { panic!("{partings:?}") };
    assert_eq!(wording.sides.each_ref().map(|side| side.said.concat()), ["Pay for the {{loaf}}.", "Pay for the rye."]);
    assert_eq!((wording.heading(), &wording.aspects[..]), ("Step 2, “Hmm”".into(), &[Aspect::Lines][..]));
    assert_eq!(route.why, "The graph engine ends at `sorry`, but the playbook engine stays at `pay`.");
}

const IDENTITY: &str = include_str!("../../../../assets/templates/identity-check.json");

#[test]
fn the_templates_tests_pass_on_the_playbook_too() {
    for id in ["identity-check", "parcel-redelivery", "support-triage"] {
        let read = |ending| std::fs::read_to_string(format!("../assets/templates/{id}.{ending}")).unwrap();
        let mut editing = with_tests(&read("json"), Suite::read(&read("tests.yaml")).unwrap());
        choose(&mut editing, "playbook");
        assert_eq!(failures(&editing.document), [""; 0], "{id}");
    }
}

#[test]
fn an_exit_on_silence_is_replayed_as_a_silence() {
    let partings = |flow: &str, steps: &str| {
        contrast(&Document::open(flow).unwrap(), &Test::read(&format!("name: x\nsteps: [{steps}]")).unwrap()).partings
    };
    let quiet = "{tool: ask_details_to_still_there}";
    assert_eq!(partings(IDENTITY, quiet), []);
    assert_eq!(partings(IDENTITY, "{say: '…', decide: ask_details_to_still_there}"), []);
    let [goodbye] = &partings(IDENTITY, &format!("{quiet}, {{tool: still_there_to_call_back}}"))[..] else { panic!() };
    assert_eq!((&goodbye.aspects[..], goodbye.sides[1].has_ended), (&[Aspect::Lines][..], true));

    let own_way = IDENTITY.replace("Silence again", "Gives up").replace("\"call_back\"\n", "\"verified\"\n");
    let own_way = own_way.replacen("\"verified\"\n", "\"call_back\"\n", 1);
    let [back] = &partings(&own_way, &format!("{quiet}, {{tool: still_there_to_call_back}}"))[..] else { panic!() };
    let why = back.rows.iter().find(|row| row.is_prose).unwrap().cells[1].concat();
    assert!(back.why.ends_with("goes to `ask_details`.") && why.contains("still at the same checkpoint"), "{back:?}");
}

#[test]
fn an_engine_never_parts_from_itself_and_the_corpus_runs_on_both() {
    for (name, text) in [("bakery".into(), BAKERY.into())].into_iter().chain(corpus("superdialog")) {
        let document = Document::open(&text).unwrap();
        let Ok(runner) = Runner::new(&document) else { continue };
        let twins = Rivals::new(&document, [&Mode::FLOW; 2]).unwrap();
        let rivals =
            Rivals::new(&document, document.both_modes().unwrap()).unwrap_or_else(|why| panic!("{name}: {why}"));
        for test in runner.generate(&Suite::default()).tests {
            assert_eq!(twins.contrast(&test, document.mocks()).partings, [], "{name}");
            for parting in rivals.contrast(&test, document.mocks()).partings {
                assert!(
                    parting.rows.iter().any(|row| row.differs && row.cells[0] != row.cells[1]),
                    "{name}: {parting:?}"
                );
            }
        }
    }
}

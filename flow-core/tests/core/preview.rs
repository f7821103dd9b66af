//! Trying a flow as the page does.

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::edit::Address;
use flow_core::intent::Intent;
use flow_core::preview::{Act, Body, Decider, Line, Preview, Request, Scene, Update, values};
use flow_core::run::{Answer, Choice, Event, Input, InputKind, Program, Question, Response, Setup, Status, Variables};
use flow_core::testing::TestChange;
use serde_json::{Value, json};

const PARCEL: &str = include_str!("../../../assets/templates/parcel-redelivery.json");
const BIKE: &str = include_str!("../../../assets/templates/bike-repair.yaml");
const RETURNS: &str = include_str!("../../../assets/templates/returns.chat-flow.json");

struct Page {
    editing: Editing,
    preview: Preview,
    decider: Decider,
    lines: Vec<Line>,
    scene: Scene,
}

fn object(value: Value) -> Variables {
    serde_json::from_value(value).unwrap()
}

impl Page {
    fn open(text: &str) -> Self {
        let (editing, preview) = (Editing::open(text), Preview::default());
        let mut page =
            Self { editing, preview, decider: Decider::Designer, lines: Vec::new(), scene: Scene::default() };
        page.act(Act::Refresh);
        page
    }

    fn document(&self) -> &Document {
        &self.editing.document
    }

    fn act(&mut self, act: Act) -> Update {
        let (request, document) = (Request { act, decider: self.decider, now: 0 }, &self.editing.document);
        let update = self.preview.act(request, document, Program::of(document));
        // As it comes from the worker.
        let update: Update = serde_json::from_str(&serde_json::to_string(&update).unwrap()).unwrap();
        assert!(update.kept <= self.lines.len());
        self.lines.truncate(update.kept);
        self.lines.extend(update.lines.clone());
        self.scene = update.scene.clone();
        update
    }

    fn say(&mut self, words: &str) -> Update {
        self.act(Act::Send(Event::Say(words.into())))
    }

    fn pick(&mut self, id: &str, values: Value) -> Update {
        self.act(Act::Answer(Answer::Decided(Choice { id: id.into(), values: object(values) }.into())))
    }

    fn edit(&mut self, intent: Intent) {
        self.editing.perform(intent);
        self.preview.edited();
        self.act(Act::Refresh);
    }

    fn set(&mut self, node: &str, field: &str, value: &str) {
        self.edit(Intent::Set { at: Address::new(self.editing.key(node), &[field]), value: value.into() });
    }

    fn mock(&mut self, name: &str, response: Response) {
        self.edit(Intent::Tests(TestChange::SetMock { name: name.into(), response: Some(response) }));
    }

    fn here(&self) -> &str {
        &self.document().view().node(self.scene.here.unwrap()).unwrap().1.id
    }

    fn last_words(&self) -> &str {
        let words = |line: &Line| matches!(line.body, Body::Agent { .. });
        let Some(Line { body: Body::Agent { text, .. }, .. }) = self.lines.iter().rfind(|line| words(line)) else {
            panic!("nothing was said")
        };
        text
    }

    fn variable(&self, name: &str) -> Option<(&str, bool)> {
        self.scene.variables.iter().find(|it| it.name == name).map(|it| (it.text.as_str(), it.is_changed))
    }

    fn offered(&self) -> Vec<String> {
        match self.scene.open.as_ref().map(|open| &open.asked.question) {
            Some(Question::Decide(decision)) => decision.alternatives.iter().map(|it| it.id.clone()).collect(),
            _ => Vec::new(),
        }
    }

    fn give_number(&mut self) {
        self.say("It is AB12");
        self.pick("welcome_to_look_up", json!({ "tracking_number": "AB12" }));
    }

    fn at_offer() -> Self {
        let mut page = Self::open(PARCEL);
        page.mock("find_parcel", Response::success(json!({})));
        page.give_number();
        assert_eq!(page.here(), "offer");
        page
    }
}

#[test]
fn the_designer_decides_and_only_new_lines_are_sent() {
    let mut page = Page::open(PARCEL);
    let opening = page.lines.len();
    assert!(page.last_words().starts_with("Hello, this is Swiftpost."));
    assert_eq!(page.say("It is AB12").kept, opening);
    assert!(page.offered().contains(&"welcome_to_look_up".into()));
    assert_eq!(page.pick("welcome_to_look_up", json!({ "tracking_number": "AB12" })).kept, opening + 1);
    assert_eq!(page.variable("tracking_number"), Some(("AB12", true)));
    assert!(page.scene.path.contains(&page.editing.key("look_up")));
    assert_eq!(page.act(Act::Refresh).lines, []);
}

#[test]
fn a_call_without_a_mock_is_taken_again_with_one() {
    let mut page = Page::open(PARCEL);
    page.give_number();
    assert_eq!(page.here(), "hand_over");
    let lacking = |line: &&Line| matches!(&line.body, Body::Call(call) if call.lacks_mock);
    let stop = page.lines.iter().find(lacking).unwrap().stop;
    page.act(Act::Mock("find_parcel".into(), Some(Response::success(json!({})))));
    page.act(Act::Again(stop));
    assert_eq!((page.here(), page.lines.iter().find(lacking)), ("offer", None));
    assert!(page.document().mocks().is_empty());
}

#[test]
fn stepping_back_reopens_the_decision_and_then_returns_the_words() {
    let mut page = Page::at_offer();
    page.act(Act::Back(None));
    assert_eq!((page.here(), page.variable("tracking_number")), ("welcome", None));
    assert!(!page.offered().is_empty());
    assert_eq!(page.act(Act::Back(None)).unsent.as_deref(), Some("It is AB12"));
    assert_eq!((&page.lines, page.scene.can_go_back), (&Page::open(PARCEL).lines, false));
}

#[test]
fn it_starts_at_a_node_with_variables_that_stay_text_and_changes_nothing() {
    let mut page = Page::open(PARCEL);
    let variables = object(json!({ "delivery_day": "{{company}} day" }));
    page.act(Act::Start(Setup { node: Some(page.editing.key("booked")), variables, ..Setup::default() }));
    assert!(page.last_words().contains("on {{company}} day."), "{}", page.last_words());
    assert_eq!((&page.scene.status, page.editing.export().as_str()), (&Status::Ended, PARCEL));
}

#[test]
fn it_goes_on_after_an_edit_and_says_when_its_node_has_gone() {
    let mut page = Page::open(PARCEL);
    page.set("welcome", "static_text", "Good day!");
    assert_eq!(page.last_words(), "Good day!");

    let mut page = Page::at_offer();
    page.say("I will fetch it");
    page.set("held", "static_text", "See you soon.");
    page.pick("offer_to_held", json!({}));
    assert_eq!(page.last_words(), "See you soon.");

    let mut page = Page::at_offer();
    let lines = page.lines.clone();
    page.edit(Intent::Delete(vec![page.editing.key("offer")]));
    assert!(page.scene.is_stuck && page.scene.trouble.as_ref().unwrap().why.contains("deleted"));
    assert_eq!(page.lines, lines);
    page.act(Act::Back(None));
    assert_eq!((page.here(), &page.scene.trouble), ("welcome", &None));
}

#[test]
fn a_refused_message_comes_back_and_loses_nothing() {
    let mut page = Page::at_offer();
    let (lines, long) = (page.lines.clone(), "a".repeat(20_000));
    assert_eq!(page.say(&long).unsent, Some(long));
    assert!(page.scene.trouble.is_some() && !page.scene.is_stuck);
    assert_eq!((page.here(), &page.lines), ("offer", &lines));
}

#[test]
fn setting_a_variable_keeps_an_open_decision() {
    let mut page = Page::at_offer();
    page.say("Again, please");
    let offered = page.offered();
    page.act(Act::Send(Event::Set(object(json!({ "tier": "gold", "tracking_number": null })))));
    assert_eq!((page.offered(), page.variable("tracking_number")), (offered, None));
    assert_eq!(page.variable("tier").unwrap().0, "gold");
}

#[test]
fn a_model_is_asked_for_words_until_the_designer_takes_over() {
    let mut page = Page::open(BIKE);
    page.decider = Decider::Model;
    page.act(Act::Again(None));
    assert!(page.scene.open.as_ref().unwrap().asked.prompt.is_some());
    page.decider = Decider::Designer;
    page.act(Act::Refresh);
    assert_eq!(page.lines, Page::open(BIKE).lines);
}

#[test]
fn secrets_are_masked_in_calls() {
    let header = r#""method": "GET", "headers": {"Authorization": "Bearer {{API_TOKEN}}"},"#;
    let text = PARCEL.replace(r#""method": "GET","#, header);
    let mut page = Page::open(&text.replace(r#""company":"#, r#""API_TOKEN": "q7Lm20xPw9Zt", "company":"#));
    page.give_number();
    let shown = serde_json::to_string(&(&page.lines, &page.scene)).unwrap();
    assert!(shown.contains("Authorization: Bearer ****") && !shown.contains("q7Lm20xPw9Zt"), "{shown}");
}

#[test]
fn a_saved_test_opens_where_it_parts_and_goes_on() {
    let mut page = Page::at_offer();
    page.say("I will fetch it");
    page.pick("offer_to_held", json!({}));
    let (lines, test) = (page.lines.clone(), page.act(Act::Record).test.unwrap());
    let name = test.name.clone();
    assert_eq!(name, "Welcome → Held for collection");
    page.edit(Intent::Tests(TestChange::Add(vec![test])));
    page.act(Act::Start(Setup::default()));
    page.act(Act::OpenTest(name.clone()));
    let bodies = |lines: &[Line]| lines.iter().map(|line| line.body.clone()).collect::<Vec<_>>();
    assert_eq!((bodies(&page.lines), &page.scene.trouble), (bodies(&lines), &None));

    page.edit(Intent::Delete(vec![page.editing.key("held")]));
    page.act(Act::OpenTest(name));
    assert!(page.scene.trouble.as_ref().unwrap().why.starts_with("The test fails here."));
    page.say("Bring it again");
    page.pick("offer_to_choose_day", json!({}));
    assert_eq!(page.here(), "choose_day");
}

#[test]
fn going_back_after_any_move_restores_what_was_shown() {
    let own = [PARCEL, BIKE, RETURNS].map(|text| ("a template".to_owned(), text.to_owned()));
    for (name, text) in own.into_iter().chain(whole_corpus()) {
        let (mut page, mut random) = (Page::open(&text), fastrand::Rng::with_seed(7));
        let mut before = Vec::new();
        for _ in 0..12 {
            let shown = (page.lines.clone(), page.scene.variables.clone(), page.scene.here, page.offered());
            let offered = random.choice(page.offered());
            match (offered, random.choice(page.scene.moves.clone()).filter(|_| random.bool())) {
                (Some(id), _) => page.pick(&id, json!({})),
                (None, Some(other)) => page.act(Act::Send(other.event)),
                (None, None) => page.say("yes"),
            };
            before.extend(page.scene.trouble.is_none().then_some(shown));
        }
        while let Some(shown) = before.pop() {
            page.act(Act::Back(None));
            assert_eq!(
                (page.lines.clone(), page.scene.variables.clone(), page.scene.here, page.offered()),
                shown,
                "{name}"
            );
        }
    }
}

#[test]
fn typed_values_read_back_and_slips_are_named() {
    for value in
        [json!("42"), json!(42), json!("007"), json!(""), json!("a \"b\""), json!({ "a": [true] }), json!("{x")]
    {
        assert_eq!(values::read(&values::written(&value)), value);
        assert_eq!(values::body(&values::body_text(&value)), Ok(value));
    }
    assert!(values::body("{\"a\": 1,}").unwrap_err().contains("line 1"));
    let input = |name: &str, kind| Input { name: name.into(), label: name.into(), kind, ..Input::default() };
    let inputs = [input("age", InputKind::Number), input("code", InputKind::Text), input("note", InputKind::Text)];
    let entered = |texts: [&str; 3]| values::entered(&inputs, &texts.map(String::from));
    assert_eq!(entered(["7", "7", ""]), Ok(object(json!({ "age": 7, "code": "7" }))));
    assert_eq!(entered(["seven", "", ""]), Err("`age` must be a number.".into()));
}

//! Widgets and moves.

use super::*;

fn widget(talk: &Talk) -> Option<Widget> {
    talk.conversation.standing().widgets.pop()
}

fn form(talk: &Talk) -> Move {
    let Some(Widget::Form { submit, .. }) = widget(talk) else { panic!("no form") };
    submit
}

#[test]
fn a_form_shows_what_has_been_captured_since_it_was_sent() {
    let filled = |talk: &Talk| form(talk).inputs.into_iter().map(|input| input.value).collect::<Json>();
    let mut talk = Talk::at(CAFE, "who", json!({ "floor": 4 }));
    let name =
        Input { name: "name".into(), label: "Name".into(), hint: "Ada".into(), is_required: true, ..Input::default() };
    assert_eq!(form(&talk).inputs[0], name);
    assert_eq!(
        form(&talk).inputs.into_iter().map(|it| it.kind).collect::<Vec<_>>(),
        [InputKind::Text, InputKind::Email, InputKind::Number]
    );
    talk.call("note", json!({ "name": "Ada" }));
    assert_eq!(filled(&talk), json!(["Ada", null, null]));
    let submit = form(&talk).event.with(values(json!({ "name": "Bo" })));
    assert_eq!(talk.send(submit.into()).state(), "what");
    assert_eq!(filled(talk.send(json!({ "ui_event": "back" }))), json!([null, null, null]));
}

#[test]
fn options_stay_on_screen_in_a_state_that_shows_nothing() {
    let mut talk = Talk::at(CAFE, "what", json!({ "name": "Ada" }));
    let Some(Widget::Chips { prompt, options }) = widget(&talk) else { panic!("no chips") };
    let shown: Vec<_> = options.iter().map(|it| (&*it.label, &*it.description, it.edge.is_some())).collect();
    assert_eq!((&*prompt, shown), ("What will it be, Ada?", vec![("Tea", "With milk", true), ("cocoa", "", true)]));
    talk.send(options[1].event.clone().into()).send(json!({ "set": { "name": "Bo" } }));
    assert_eq!((talk.state(), &talk.variables()["selected_id"]), ("check".into(), &json!("cocoa")));
    let Some(Widget::Chips { prompt: later, options }) = widget(&talk) else { panic!("no chips") };
    assert_eq!((later, options[0].edge), (prompt, None));
}

#[test]
fn other_artifacts_are_cards_or_clear_the_screen() {
    let shown = |ui| {
        let mut talk = Talk::at(&changed("{artifact_type: card, prompt: '{cups} of {drink}'}", ui), "what", json!({}));
        widget(talk.send(json!({ "ui_event": "skip" })))
    };
    let card = |title: &str, text: &str, points: &[&str]| {
        Some(Widget::Card {
            title: title.into(),
            text: text.into(),
            points: points.iter().map(|it| it.to_string()).collect(),
        })
    };
    assert_eq!(shown("{artifact_type: card, prompt: Thanks, title: Dropped}"), card("", "Thanks", &[]));
    assert_eq!(
        shown(
            "{artifact_type: card, params: {cardType: cue_card, question: Why, title: T, topic: Tea, points: [a, b]}}"
        ),
        card("T", "Tea", &["a", "b", "Why"])
    );
    assert_eq!(
        shown("{artifact_type: navigate, screen: Menu, params: {tab: 2}}"),
        card("The app opens Menu", "", &["tab: 2"])
    );
    assert_eq!(shown("{artifact_type: dismiss}"), None);
    assert_eq!(shown("{artifact_type: orb_layout, position: center}"), None);
}

#[test]
fn the_moves_are_the_tools_and_the_events_that_no_widget_sends() {
    let labels = |state| -> Vec<String> {
        Talk::at(CAFE, state, json!({})).conversation.standing().moves.into_iter().map(|it| it.label).collect()
    };
    assert_eq!(labels("who"), ["note", "thank", "next", "leave"]);
    assert_eq!(labels("what"), ["again", "Event back", "Event mute", "Event skip"]);
    assert_eq!(
        labels("check"),
        ["order", "cancel", "Confirm drink", "Reject drink", "Confirm cups", "Reject cups", "Event back"]
    );
    let next = Talk::start(CAFE).conversation.standing().moves.remove(2);
    assert_eq!(
        (&*next.description, &*next.inputs[0].name, next.inputs[0].is_required),
        ("They are ready.", "name", true)
    );
}

#[test]
fn a_trial_or_a_preset_gets_through_a_gate() {
    let mut talk = Talk::at(CAFE, "check", json!({}));
    let arming = talk.conversation.trials().pop().unwrap();
    talk.send(arming.into()).call("confirm_drink", json!({}));
    assert_eq!((talk.state(), talk.variables()), ("bye".into(), json!({ "drink": "tea", "cups": 1 })));

    let program = Program::of(&talk.document).unwrap();
    let presets = |label| {
        program.presets(talk.document.view().flows()[0].edges().iter().find(|it| it.label == label).unwrap().key)
    };
    assert_eq!(json!([presets("Confirmed"), presets("cancel")]), json!([[{ "drink": "tea", "cups": 1 }], [{}]]));
}

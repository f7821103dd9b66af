//! The graph runtime, with no Python.

use super::dialogues::{Manner, STAY, record};
use super::{EVERY_FORM, HAND_BUILT, NATIVE, set, tangles};
use crate::support::Editing;
use flow_core::Document;
use flow_core::intent::Intent;
use flow_core::run::*;
use serde_json::json;

/// A conversation whose judge follows a list, and is absent once that runs out.
pub struct Chat {
    conversation: Conversation,
    host: Listed,
    /// Of the last turn.
    pub effects: Vec<Effect>,
}

#[derive(Default)]
struct Listed {
    verdicts: Vec<Verdict>,
    mocks: Mocks,
    decisions: Vec<Decision>,
}

impl Host for Listed {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        if let Question::Decide(decision) = question {
            self.decisions.push(decision.clone());
            return Some(self.verdicts.pop().map_or(Answer::NoModel, Answer::Decided));
        }
        Modelless { mocks: &self.mocks, now: 0 }.answer(question)
    }
}

/// Leaves every question open.
struct Away;

impl Host for Away {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, _: &Question) -> Option<Answer> {
        None
    }
}

fn program(text: &str) -> Program {
    Program::of(&Document::open(text).unwrap()).unwrap()
}

fn map(values: Json) -> Variables {
    serde_json::from_value(values).unwrap()
}

impl Chat {
    pub fn start(text: &str) -> Self {
        Self::with(text, json!({}))
    }

    pub fn with(text: &str, variables: Json) -> Self {
        Self::on(&program(text), Setup { variables: map(variables), ..Setup::default() })
    }

    fn on(program: &Program, setup: Setup) -> Self {
        let mut host = Listed::default();
        let (conversation, Progress { effects, .. }) = Conversation::start(program, setup, &mut host).unwrap();
        Self { conversation, host, effects }
    }

    fn attempt(&mut self, event: Json) -> Result<&mut Self, Fault> {
        self.effects = self.conversation.send(serde_json::from_value(event).unwrap(), &mut self.host)?.effects;
        Ok(self)
    }

    fn send(&mut self, event: Json) -> &mut Self {
        self.attempt(event).unwrap()
    }

    fn take(&mut self, edge: &str) -> &mut Self {
        self.send(json!({ "tool": edge }))
    }

    fn judged(&mut self, id: &str, values: Json, criteria: Criteria) -> &mut Self {
        self.host.verdicts = vec![Verdict { criteria, ..Choice { id: id.into(), values: map(values) }.into() }];
        self.send(json!({ "say": "Hello" }))
    }

    fn node(&self) -> String {
        self.conversation.standing().place.unwrap().id.into()
    }

    fn variables(&self) -> Json {
        self.conversation.standing().variables.into()
    }

    fn each<'c, T>(&'c self, pick: impl Fn(&'c Effect) -> Option<T>) -> Vec<T> {
        self.effects.iter().filter_map(pick).collect()
    }

    pub fn said(&self) -> Vec<&str> {
        self.each(|effect| if let Effect::Said { text, .. } = effect { Some(&**text) } else { None })
    }

    fn path(&self) -> Vec<&str> {
        self.each(|effect| if let Effect::Moved { to, .. } = effect { Some(&*to.id) } else { None })
    }

    fn requests(&self) -> Vec<&HttpRequest> {
        self.each(|effect| if let Effect::Called { call, .. } = effect { call.request.as_ref() } else { None })
    }

    pub fn warns(&self, words: &str) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Warned { text, .. } if text.contains(words)))
    }
}

const SHOP: &str = include_str!("shop.yaml");

/// At `ask`, with mocks that succeed.
fn shop() -> Chat {
    let mut chat = Chat::start(SHOP);
    chat.host.mocks.insert("stock".into(), Response::success(json!({ "left": 2 })));
    chat.host.mocks.insert("sign_in".into(), Response::success(json!({ "access_token": "given-later" })));
    chat.take("begin");
    chat
}

fn sized(size: &str) -> Json {
    json!({ "tool": "sized", "args": { "size": size } })
}

#[test]
fn every_form_runs_to_its_end() {
    for text in EVERY_FORM {
        let mut chat = Chat::start(text);
        assert!(matches!(
            &chat.effects[..],
            [Effect::Moved { edge: None, .. }, Effect::Said { voice: Voice::Described, .. }]
        ));
        let offer = chat.conversation.standing().moves.remove(0);
        chat.send(offer.event.into());
        assert!(chat.effects.iter().any(|it| matches!(it, Effect::Moved { edge, .. } if *edge == offer.edge)));
        assert!(matches!(chat.effects.last(), Some(Effect::Ended { .. })));
        assert!(matches!(chat.send(json!({ "say": "More" })).effects[..], [Effect::Stayed { .. }]));
        assert_eq!((chat.node(), chat.conversation.standing().moves.len()), ("bye".into(), 0));
    }
}

#[test]
fn data_routes_a_chain_and_says_why() {
    let mut chat = shop();
    assert_eq!(chat.send(sized("big")).path(), ["check", "thank"]);
    let whys = chat.each(|effect| if let Effect::Moved { why, .. } = effect { Some(&**why) } else { None });
    assert_eq!(whys[1], "Only `stock.data.left > 0` holds: `stock.data.left` is 2.");
    assert_eq!(chat.said(), ["One big, coming up."]);
    assert_eq!(chat.take("thanked").path(), ["more"], "with no model the chain waits for the next choice");

    let mut chat = shop();
    chat.host.mocks.insert("stock".into(), Response::timeout());
    assert_eq!(chat.send(sized("big")).path(), ["check"], "Python cannot compare a missing value");
    assert_eq!(chat.variables()["stock"], json!({ "success": false, "error": "timed out", "status": 0 }));
    assert_eq!(chat.take("sold_out").node(), "bye");
}

#[test]
fn a_node_that_moves_on_is_heard_before_the_next() {
    for (choice, heard) in [("thanked", "Anything else?"), (STAY, "One big, coming up.")] {
        let mut chat = shop();
        chat.host.verdicts = vec![Choice { id: choice.into(), ..Choice::default() }.into()];
        assert_eq!(chat.send(sized("big")).said(), ["One big, coming up.", heard]);
        assert_eq!(chat.warns("twice"), choice == STAY);
    }
}

#[test]
fn known_values_and_earlier_visits_skip_a_node() {
    let mut chat = Chat::with(SHOP, json!({ "size": "big" }));
    assert!(chat.take("begin").said().is_empty());
    assert_eq!(
        chat.host.decisions[0].likely,
        Some(Choice { id: "sized".into(), values: map(json!({ "size": "big" })) })
    );

    let mut chat = shop();
    chat.send(sized("big")).take("thanked").send(json!({ "set": { "size": null } }));
    assert_eq!(chat.take("another").path(), ["ask", "check", "thank", "more"]);
    assert_eq!(chat.said(), ["Anything else?"]);
}

#[test]
fn criteria_block_unless_they_may_be_skipped() {
    let after = |text: &str, criteria| {
        let mut chat = Chat::start(text);
        chat.take("begin").judged("sized", json!({ "size": "big", "made_up": 1 }), criteria);
        assert_eq!((&chat.variables()["size"], chat.variables().get("made_up")), (&json!("big"), None));
        chat.node()
    };
    assert_eq!(
        [Criteria::Met, Criteria::Unmet, Criteria::Insisting].map(|it| after(SHOP, it)),
        ["check", "ask", "check"]
    );
    assert_eq!(after(&SHOP.replace("max_turns:", "allow_skip: no\n    max_turns:"), Criteria::Insisting), "ask");
}

#[test]
fn turns_with_no_model_count_towards_the_fallback() {
    let mut chat = shop();
    assert_eq!(chat.send(json!({ "say": "Er" })).take(STAY).node(), "ask");
    assert_eq!(chat.send(sized("late")).path(), ["bye"]);
    assert_eq!(chat.variables().get("size"), None);
}

#[test]
fn self_loops_are_hidden_from_the_model_and_stop_at_two() {
    let mut chat = Chat::start(SHOP);
    assert_eq!([(); 3].map(|()| chat.take("repeat").path().len()), [1, 1, 0]);
    chat.send(json!({ "say": "Hello" }));
    let offered: Vec<&str> = chat.host.decisions[0].alternatives.iter().map(|it| &*it.id).collect();
    assert_eq!(offered, ["begin", "hours", STAY]);
    assert_eq!(chat.said(), ["Welcome to {{SHOP}}."], "a repeated line is not filled in");
}

#[test]
fn a_choice_may_name_the_target_and_an_unknown_one_stays() {
    assert_eq!(Chat::start(SHOP).take("ask").node(), "ask");
    let mut chat = Chat::start(SHOP);
    assert!(chat.send(json!({ "tool": "begn", "args": { "a": 1 } })).warns("did you mean `begin`"));
    assert_eq!((chat.node(), chat.variables()), ("greet".into(), json!({ "a": 1 })));
}

#[test]
fn a_global_exit_returns_from_a_dead_end_with_its_turns() {
    let mut chat = shop();
    assert_eq!(chat.take("hours").path(), ["opening", "ask"]);
    assert!(chat.warns("never hears") && chat.said() == ["Which size?"]);
    assert_eq!(chat.take(STAY).take(STAY).node(), "bye");

    let mut chat = shop();
    chat.send(sized("big"));
    assert_eq!(chat.take("hours").path(), ["opening", "thank", "opening"], "a node with one exit is taken for done");
    assert!(chat.warns("no way back"));
}

#[test]
fn actions_are_rendered_coerced_kept_and_reused() {
    let mut chat = shop();
    let sign_in = chat.requests()[0].clone();
    assert_eq!(sign_in.body.as_deref(), Some(r#"{"till":7,"pin":"0042","key":"written-in-file"}"#));
    assert_eq!(sign_in.headers, [("Content-Type".to_owned(), "application/json".to_owned())]);
    assert_eq!((chat.variables().get("SHOP"), &chat.variables()["PASS"]), (None, &json!("given-later")));

    let stock = chat.send(sized("{{ 7 * 7 }}")).requests()[0].clone();
    assert_eq!((&*stock.url, &*stock.headers[0].1), ("http://localhost/stock/{{ 7 * 7 }}", "Bearer given-later"));
    assert_eq!(chat.said(), ["One {{ 7 * 7 }}, coming up."]);
    assert_eq!(chat.take("thanked").take("another").send(sized("{{ 7 * 7 }}")).requests().len(), 0);
    chat.send(json!({ "set": { "size": null } }));
    assert_eq!(chat.take("another").requests().len(), 0, "a blank condition skips it");
}

#[test]
fn scripted_speech_follows_the_language_and_expands_once() {
    let heard = |language: &str, instruction: &str| {
        let node = json!({ "id": "a", "name": "A", "instruction": instruction });
        let flow = json!({ "system_prompt": "", "initial_node": "a", "agent_language": language, "nodes": [node] });
        Chat::with(&flow.to_string(), json!({ "x": "{{1}}" })).said().concat()
    };
    for both in [
        "EN line: 'Hello {{x}}'\nHI line: \"Namaste\"",
        "[EN] Hello {{x}}\nROUTING: on\n[HI] 'Namaste'\nWait.",
        "--- ENGLISH SCRIPT ---\nHello {{x}}\n--- HINGLISH SCRIPT ---\nNamaste\n--- END ---",
    ] {
        assert_eq!([heard("", both), heard("Hindi", both)], ["Hello {{1}}", "Namaste"]);
    }
    assert_eq!(heard("de", "[EN] Hello {{x}} [HI] Namaste"), "Hello {{1}}");
    assert_eq!(heard("de", "Agent says: Hallo (warmly).\nWait."), "Hallo.");
    assert_eq!(heard("", "\"It's me.\" Then wait."), "It's me.");
    assert_eq!(heard("", "current_x={{x}} ZERO speech — no words before the tool call"), "");
}

#[test]
fn an_exit_without_a_schema_asks_for_what_its_target_names() {
    let offer =
        Chat::start(&NATIVE.replace(r#""static_text": "Goodbye.""#, r#""instruction": "Bye {{who}} {{name}}""#));
    let inputs = offer.conversation.standing().moves.remove(0).inputs;
    assert_eq!(inputs.iter().map(|it| (&*it.name, it.is_required)).collect::<Vec<_>>(), [("who", true)]);
}

#[test]
fn prompts_hold_the_step_and_no_secret() {
    let mut chat = shop();
    chat.conversation.continue_on(&program(&SHOP.replace("static_text: Anything else?", "auto_proceed: false")));
    chat.send(sized("big")).take("thanked");
    let mut progress = chat.conversation.send(Event::Say("Yes please".into()), &mut Away).unwrap();
    for answer in [Answer::Decided(Choice { id: STAY.into(), ..Choice::default() }.into()), Answer::NoModel] {
        let prompt = format!("{:?}", progress.asked.unwrap().prompt.unwrap());
        assert!(["Take orders", "Offer more", "Yes please", "1970"].iter().all(|it| prompt.contains(it)), "{prompt}");
        assert!(["written-in-file", "given-later", "{{"].iter().all(|it| !prompt.contains(it)), "{prompt}");
        progress = chat.conversation.answer(answer, &mut Away).unwrap();
    }
}

#[test]
fn switching_flows_keeps_or_forgets() {
    for remembers in [true, false] {
        let mut chat = Chat::with(&set(), json!({ "size": "big" }));
        chat.send(json!({ "say": "Hello" })).send(json!({ "switch_flow": "by hand", "preserve_memory": remembers }));
        assert_eq!(
            (chat.variables().get("size").is_some(), chat.conversation.history().len()),
            (remembers, remembers.into())
        );
        assert_eq!(chat.take("ask_to_bye").said(), ["Say goodbye."]);
        assert!(
            chat.attempt(json!({ "switch_flow": "lost" })).err().unwrap().why.contains("`main`, `drawn` and `by hand`")
        );
    }
}

#[test]
fn what_breaks_the_runtime_is_a_fault_and_changes_nothing() {
    for (from, to, edge) in [(r#"_id": "bye""#, r#"_id": "lost""#, "sized"), ("sized", "context", "context")] {
        let mut chat = Chat::start(&NATIVE.replace(from, to));
        assert!(chat.attempt(json!({ "tool": edge, "args": { "a": 1 } })).err().unwrap().key.is_some());
        assert!(chat.attempt(json!({ "resume": {} })).is_err());
        assert_eq!((chat.node(), chat.variables()), ("ask".into(), json!({})));
    }
    for (from, to) in [("sized", "state"), (r#""name": "Ask","#, "")] {
        assert!(Program::of(&Document::open(&NATIVE.replace(from, to)).unwrap()).is_err());
    }
    let twice = HAND_BUILT.replace(r#""edges": ["#, r#""edges": [{"from_node": "ask", "to_node": "bye"}, "#);
    assert_eq!(Chat::start(&twice).take("ask_to_bye_2").node(), "bye");
}

#[test]
fn it_starts_at_any_node_and_goes_on_after_an_edit() {
    let mut open = Editing::open(SHOP);
    let setup = Setup { node: Some(open.key("thank")), variables: map(json!({ "size": "tiny" })), ..Setup::default() };
    let mut chat = Chat::on(&Program::of(&open.document).unwrap(), setup);
    assert_eq!(chat.said(), ["One tiny, coming up."]);
    for (gone, goes_on) in [("greet", true), ("more", false)] {
        open.perform(Intent::Delete(vec![open.key(gone)]));
        chat.conversation.continue_on(&Program::of(&open.document).unwrap());
        assert_eq!(chat.attempt(json!({ "tool": "thanked" })).is_ok(), goes_on);
    }
    assert_eq!(chat.conversation.standing().place, None);
}

#[test]
fn rings_of_routers_stop() {
    for (length, hops) in [(1, 2), (3, 4), (40, 13)] {
        let edge = |id: &str, guard: &str, to: usize| json!({ "id": id, "condition": "", "guard": guard, "target_node_id": format!("n{to}") });
        let node = |at: usize| json!({ "id": format!("n{at}"), "name": "", "edges": [edge("on", "true", (at + 1) % length), edge("off", "false", 0)] });
        let flow =
            json!({ "system_prompt": "", "initial_node": "n0", "nodes": (0..length).map(node).collect::<Json>() });
        let mut chat = Chat::start(&flow.to_string());
        assert_eq!(chat.take("on").path().len(), hops);
        assert!(chat.warns("stops here"));
    }
}

#[test]
fn examples_presets_and_trials_lead_along_data_routed_exits() {
    let examples: Json =
        program(SHOP).calls().into_iter().map(|it| json!([it.name, it.nodes.len(), it.example])).collect();
    let stock = json!({ "left": 0, "extras": [{ "kind": "sauce", "label": "example label" }] });
    assert_eq!(examples, json!([["sign_in", 1, { "access_token": "example access token" }], ["stock", 1, stock]]));

    let text = SHOP.replace("stock.data.left", "left");
    let (document, program) = (Document::open(&text).unwrap(), program(&text));
    let flow = &document.view().flows()[0];
    for edge in flow.edges_from(flow.node_named("check").unwrap()) {
        let mut chat = Chat::with(&text, program.presets(edge.key).remove(0).into());
        assert_eq!(Some(chat.take("begin").send(sized("big")).path()[1]), edge.target.id.as_deref());
    }
    let after = |event: Event| Chat::start(&text).take("begin").send(event.into()).node();
    let trials = Chat::start(&text).take("begin").conversation.trials();
    assert_eq!(trials.into_iter().map(after).collect::<Vec<_>>(), ["check", "thank", "bye", "bye", "ask", "ask"]);
}

/// Answers each question only after the conversation has been stored and read again.
fn patiently(
    program: &Program,
    chat: &mut Conversation,
    mut progress: Progress,
    host: &mut dyn Host,
) -> Result<Progress, Fault> {
    loop {
        let stored = serde_json::to_string(&chat.save()).unwrap();
        *chat = Conversation::restore(program, serde_json::from_str(&stored).unwrap()).unwrap();
        let Some(asked) = &progress.asked else { return Ok(progress) };
        assert_eq!(asked.prompt.is_none(), matches!(asked.question, Question::Call(_)));
        progress = chat.answer(host.answer(&asked.question).unwrap(), &mut Away)?;
    }
}

#[test]
fn saving_and_late_answers_change_nothing() {
    for seed in 0..40 {
        let case = record(
            &tangles::tangle(seed),
            seed,
            &Manner { conversations: 1, turns: 12, wildness: 0.15, explores: true, variables: json!({}) },
        );
        let (program, dialogue) = (&case.program, &case.dialogues[0]);
        let first = &dialogue.exchanges[0];
        let (mut prompt, wanted) = Conversation::start(program, dialogue.setup(), &mut first.replay()).unwrap();
        let (mut late, begun) = Conversation::start(program, dialogue.setup(), &mut Away).unwrap();
        assert_eq!(patiently(program, &mut late, begun, &mut first.replay()), Ok(wanted));
        for exchange in &dialogue.exchanges[1..] {
            let event = exchange.event.clone().unwrap();
            let wanted = prompt.send(event.clone(), &mut exchange.replay());
            let got =
                late.send(event, &mut Away).and_then(|it| patiently(program, &mut late, it, &mut exchange.replay()));
            assert_eq!((got, late.standing(), late.save()), (wanted, prompt.standing(), prompt.save()), "seed {seed}");
        }
    }
}

#[test]
fn the_exits_of_a_hand_built_flow_have_the_same_distinct_ids_everywhere() {
    let edge = |to| json!({ "from_node": "a", "to_node": to, "condition": "Asks" });
    let mut edges = [edge("b"), edge("b"), edge("b_2"), edge("c"), edge("d")];
    edges[4]["id"] = json!("a_to_c");
    let nodes = ["a", "b", "b_2", "c", "d"].map(|id| json!({ "id": id, "prompt": "Ask.", "terminal": id != "a" }));
    let text = json!({ "nodes": nodes, "edges": edges }).to_string();
    let ids = ["a_to_b", "a_to_b_2", "a_to_b_2_2", "a_to_c_2", "a_to_c"];
    for text in [super::converted(&text, "superdialog").0, text] {
        let document = Document::open(&text).unwrap();
        let tools = document.tools(&document.view().flows()[0], None).unwrap().schemas;
        assert_eq!(Vec::from_iter(tools.iter().map(|tool| tool.name.as_str())), ids);
        assert_eq!(ids.map(|id| Chat::start(&text).take(id).node()), ["b", "b", "b_2", "c", "d"]);
    }
}

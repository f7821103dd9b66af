//! What Turing's own engine test expects of its sample bundle.

use super::*;

#[test]
fn the_results_of_turings_own_test_hold() {
    let files = crate::support::corpus("turing");
    let Some((_, text)) = files.iter().find(|(name, _)| name.starts_with("chaotic")) else { return };
    let document = Document::open(text).unwrap();
    let start = |id: &str| {
        let flow = document.view().flows().iter().find(|flow| flow.id == id).unwrap();
        Chat::begin(&document, Setup { flow: Some(flow.key), ..Setup::default() }, json!({}))
    };
    let holds = |chat: &Chat, node: &str, slots: Json| {
        assert_eq!(chat.node(), node);
        map(slots).iter().for_each(|(name, value)| assert_eq!(chat.slots()[name], *value, "{name} at {node}"));
    };

    let main = start("chaos-main");
    let slots = json!({
        "chaos_key": "alpha", "greeting": "Hail alpha traveler", "second": "from-no", "sw": "exact", "stamp": "approved",
        "paperwork": "stamped", "paper_summary": "Form approved for alpha", "marker": null,
    });
    holds(&main, "ask-final", slots);
    let bundle: Vec<Json> = serde_json::from_str(text).unwrap();
    let mut personas = bundle.iter().filter_map(|flow| flow["personas"].as_array()).flatten();
    assert_eq!(personas.find(|it| it["id"] == main.slots()["__activePersonaId"]).unwrap()["name"], "Stamp Clerk");

    let slots = json!({
        "sandwich": "club", "order": "club on rye", "abyss_depth": "3", "abyss_fn": "recovered", "abyss_out": null,
    });
    holds(&start("chaos-sandwich"), "end-sandwich", slots);
    holds(&start("chaos-paperwork"), "end-paper", json!({ "paper_summary": "Form approved for " }));
    let scheduler = start("chaos-scheduler");
    holds(&scheduler, "end-sched", json!({ "sched_status": "recovered", "sched_out": null }));
    assert!(!scheduler.slots().to_string().contains("__scheduleAgent"));
    holds(&start("chaos-ouroboros"), "end-ouro", json!({}));

    let mut suspend = start("chaos-suspend");
    holds(&suspend, "suspend-gate", json!({ "suspend_pre": "before", "suspend_post": null }));
    holds(suspend.send(json!({ "resume": {} })), "end-suspend", json!({ "suspend_post": "after" }));
}

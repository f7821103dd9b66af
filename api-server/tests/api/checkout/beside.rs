use super::{Disk, on_disk, soon};
use crate::support::{FLOW, PROMPT, Server, reword};
use flow_core::Key;
use flow_core::check::Waiver;
use flow_core::edit::{Edit, inverse};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::run::Response;
use flow_core::sync::Commit;
use flow_core::testing::{Test, TestChange};
use flow_core::tree::KeyMaker;

const VOICE: &str = include_str!("../../../../assets/templates/bike-repair.yaml");

const TESTS: &str = "\
# Run before each release.
tests:
  # The usual order.
  - name: Zebra
    steps:
      - say: green # a common one
  - name: Aardvark
    steps:
      - say: black
";

async fn perform(server: &Server, flow: &str, seed: u64, intent: Intent) -> Vec<Edit> {
    let mut document = server.document(flow).await;
    let first = document.view().flows()[0].key;
    let edits = document.perform(first, &intent, &mut KeyMaker::seeded(seed)).unwrap().edits;
    server.edit(flow, "", &seed.to_string(), edits.clone()).await.json::<Vec<Commit>>();
    edits
}

#[tokio::test]
async fn a_layout_is_written_once_someone_arranges_and_is_followed() {
    let disk = Disk::with(&[("bike.yaml", VOICE)]);
    let (server, flow) = disk.edit("bike.yaml").await;
    let welcome = async |server: &Server, flow: &str| {
        server.document(flow).await.view().flows()[0].node_named("welcome").unwrap().clone()
    };
    let arrange = Intent::Move(vec![(welcome(&server, &flow).await.key, Point::new(120.0, 40.0))]);
    let moved = perform(&server, &flow, 1, arrange.clone()).await;
    assert_eq!(disk.names(), ["bike.layout.json", "bike.yaml"]);
    server.edit(&flow, "", "undo", inverse(&moved)).await;
    assert_eq!(disk.names(), ["bike.yaml"]);

    perform(&server, &flow, 2, arrange).await;
    perform(&server, &flow, 3, Intent::AddNote { corner: Point::new(7.0, 8.0), pin: Vec::new() }).await;
    let layout = disk.read("bike.layout.json");
    assert!(layout.contains("\"welcome\": [120, 40]") && layout.contains("\"at\": [7, 8]"), "{layout}");
    assert_eq!(disk.read("bike.yaml"), VOICE);
    disk.write("bike.layout.json", &layout.replace("120", "300"));
    soon("the node moved", async || welcome(&server, &flow).await.corner == Some(Point::new(300.0, 40.0))).await;

    let (again, same) = disk.edit("bike.yaml").await;
    assert_eq!(again.document(&same).await.layout_text(), Some(disk.read("bike.layout.json")));
}

#[tokio::test]
async fn tests_and_mocks_keep_the_order_and_comments_of_their_file() {
    let disk = Disk::with(&[("tea.chat-flow.json", FLOW), ("tea.tests.yaml", TESTS)]);
    let (server, flow) = disk.edit("tea.chat-flow.json").await;
    let zebra = server.document(&flow).await.tests()[1].0;
    perform(&server, &flow, 1, Intent::Tests(TestChange::Rename { test: zebra, name: "Green".into() })).await;
    let renamed = TESTS.replace("Zebra", "Green");
    assert_eq!(disk.read("tea.tests.yaml"), renamed);
    let added = Test::read("name: Bare\nsteps:\n  - say: white\n").unwrap();
    perform(&server, &flow, 2, Intent::Tests(TestChange::Add(vec![added]))).await;
    let mock = TestChange::SetMock { name: "stock".into(), response: Some(Response::default()) };
    perform(&server, &flow, 3, Intent::Tests(mock)).await;
    let text = disk.read("tea.tests.yaml");
    assert!(text.starts_with(&renamed) && text.contains("name: Bare") && text.contains("stock:"), "{text}");

    // A broken file of tests holds up only changes to the tests.
    disk.write("tea.tests.yaml", "tests: [");
    server.edit(&flow, "", "prompt", reword(PROMPT, "Offer chai.")).await.json::<Vec<Commit>>();
    assert!(on_disk(&server, &flow).await.unopened[0].path.ends_with("tea.tests.yaml"));
    let unmock = Edit::Mock { name: "stock".into(), old: Some(Box::default()), new: None };
    server.edit(&flow, "", "unmock", vec![unmock]).await.refused(409, "file-unopened");
    assert_eq!(disk.read("tea.tests.yaml"), "tests: [");

    disk.write("tea.tests.yaml", &renamed);
    soon("the tests followed", async || server.document(&flow).await.mocks().is_empty()).await;
    let document = server.document(&flow).await;
    assert_eq!((document.tests().len(), document.tests()[1].0), (2, zebra));
}

#[tokio::test]
async fn the_first_test_makes_the_file() {
    let disk = Disk::with(&[("tea.json", FLOW)]);
    let (server, flow) = disk.edit("tea.json").await;
    let test = Test::read("name: Bare\nsteps:\n  - say: white\n").unwrap();
    perform(&server, &flow, 1, Intent::Tests(TestChange::Add(vec![test]))).await;
    assert_eq!(disk.read("tea.tests.yaml"), server.document(&flow).await.suite_text());
}

#[tokio::test]
async fn silences_follow_the_settings_and_are_refused_otherwise() {
    let disk = Disk::with(&[("flows/tea.json", FLOW), ("turnwise.toml", r#"{"silence": ["dead-end"]}"#)]);
    let (server, flow) = disk.edit("flows/tea.json").await;
    assert_eq!(server.document(&flow).await.waivers().len(), 1);
    let grant = Edit::Grant(Waiver::Silenced { within: Key::ROOT, rule: "unreachable-node".into() });
    let refusal = server.edit(&flow, "", "a", vec![grant]).await.refused(422, "silences-in-settings");
    assert!(refusal.detail.contains("files = [\"tea.json\"]\nsilence = [\"unreachable-node\"]"), "{}", refusal.detail);
    disk.write("turnwise.toml", "{}");
    soon("the silence ended", async || server.document(&flow).await.waivers().is_empty()).await;
}

#[tokio::test]
async fn flows_of_one_stem_never_write_over_what_the_other_reads() {
    let layout = r#"{ "flows": { "bike": { "nodes": { "welcome": [5, 6] } } } }"#;
    let disk = Disk::with(&[("a.json", FLOW), ("a.yaml", VOICE), ("a.layout.json", layout), ("a.tests.yaml", TESTS)]);
    let ((chat, tea), (voice, bike)) = (disk.edit("a.json").await, disk.edit("a.yaml").await);
    let note = |x| Intent::AddNote { corner: Point::new(x, 8.0), pin: Vec::new() };
    let add = |name: &str| Intent::Tests(TestChange::Add(vec![Test::read(&format!("name: {name}\n")).unwrap()]));
    let noted = perform(&chat, &tea, 1, note(7.0)).await;
    perform(&chat, &tea, 2, add("Chat")).await;
    assert_eq!((disk.read("a.layout.json"), disk.read("a.tests.yaml")), (layout.into(), TESTS.into()));
    assert!(disk.read("a.json.layout.json").contains("[7, 8]"));
    assert!(disk.read("a.json.tests.yaml").starts_with(TESTS));

    // The other is now alone with the usual files.
    perform(&voice, &bike, 3, note(9.0)).await;
    perform(&voice, &bike, 4, add("Voice")).await;
    assert!(["[5, 6]", "[9, 8]"].iter().all(|place| disk.read("a.layout.json").contains(place)));
    assert!(disk.read("a.tests.yaml").contains("Voice") && !disk.read("a.json.tests.yaml").contains("Voice"));

    chat.edit(&tea, "", "undo", inverse(&noted)).await.json::<Vec<Commit>>();
    let (again, same) = disk.edit("a.json").await;
    let document = again.document(&same).await;
    assert_eq!((document.layout_text(), document.tests().len()), (None, 3));
}

//! Several tabs on one draft, with a server that does what the real one does.

use flow_core::edit::{Address, Cause, Conflict, Edit, Rebase};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::sync::{Batch, Commit, Replica, Resolution};
use flow_core::tree::{Row, Value};
use flow_core::view::Flow;
use flow_core::{Document, Key};
use serde_json::json;

const FLOW: &str = r#"{
  "system_prompt": "Be kind.",
  "initial_node": "hello",
  "nodes": [
    {
      "id": "hello",
      "name": "Hello",
      "instruction": "Greet the caller and ask for their name.",
      "edges": [{ "id": "named", "condition": "They gave it", "target_node_id": "bye" }]
    },
    { "id": "bye", "name": "Bye", "static_text": "Goodbye.", "is_final": true }
  ]
}
"#;

struct Server {
    document: Document,
    log: Vec<Commit>,
}

impl Server {
    fn with_tabs<const N: usize>() -> (Self, [Replica; N]) {
        let open = || Document::open(FLOW).unwrap();
        (Self { document: open(), log: Vec::new() }, std::array::from_fn(|tab| Replica::new(open(), 0, tab as u64)))
    }

    fn take(&mut self, batch: &Batch) -> Result<(), Conflict> {
        if self.log.iter().all(|commit| commit.id != batch.id) {
            let edits = self.document.rebase(&batch.edits, Rebase::Merge)?;
            self.log.push(Commit {
                revision: self.log.len() as u64 + 1,
                id: batch.id.clone(),
                author: flow_core::team::PersonId::owner(),
                edits,
            });
        }
        Ok(())
    }

    fn exchange(&mut self, tab: &mut Replica) {
        let refused = tab.next_to_send().and_then(|batch| self.take(&batch).err().map(|conflict| (batch, conflict)));
        tab.receive(&self.log).unwrap();
        refused.into_iter().for_each(|(batch, conflict)| tab.refuse(batch, conflict).unwrap());
    }

    fn save(&mut self, tab: &mut Replica) {
        self.exchange(tab);
        while tab.has_pending() {
            self.exchange(tab);
        }
    }

    fn text(&self, node: usize, field: &str) -> Option<&str> {
        self.document.root().list("nodes").nth(node)?.text(field)
    }
}

fn flow(tab: &Replica) -> &Flow {
    &tab.document().view().flows()[0]
}

fn type_into(tab: &mut Replica, node: &str, field: &str, text: &str) {
    let at = Address::new(flow(tab).node_named(node).unwrap().key, &[field]);
    tab.perform(flow(tab).key, &Intent::Set { at: at.clone(), value: json!(text) }, Some(at)).unwrap();
}

#[test]
fn edits_to_different_words_of_one_text_merge() {
    let (mut server, [mut one, mut two]) = Server::with_tabs();
    type_into(&mut one, "hello", "instruction", "Welcome the caller and ask for their name.");
    type_into(&mut two, "hello", "instruction", "Greet the caller and ask for their surname.");
    server.save(&mut one);
    server.save(&mut two);
    assert_eq!(server.text(0, "instruction"), Some("Welcome the caller and ask for their surname."));

    server.save(&mut one);
    one.undo().unwrap();
    server.save(&mut one);
    assert_eq!(server.text(0, "instruction"), Some("Greet the caller and ask for their surname."));
}

#[test]
fn a_clash_goes_back_to_its_author_with_both_values_and_all_later_typing() {
    for (resolution, kept) in [(Resolution::KeepMine, "Hi there"), (Resolution::KeepTheirs, "Howdy")] {
        let (mut server, [mut one, mut two]) = Server::with_tabs();
        type_into(&mut one, "hello", "name", "Howdy");
        server.save(&mut one);
        type_into(&mut two, "hello", "name", "Hi");
        two.next_to_send();
        type_into(&mut two, "hello", "name", "Hi there");
        type_into(&mut two, "bye", "name", "Farewell");
        server.save(&mut two);

        let [held] = two.held() else { panic!("{:?}", two.held()) };
        assert_eq!((held.conflict.mine.as_deref(), held.conflict.theirs.as_deref()), (Some("Hi there"), Some("Howdy")));
        two.resolve(resolution);
        server.save(&mut two);
        assert_eq!((server.text(0, "name"), server.text(1, "name")), (Some(kept), Some("Farewell")));
    }
}

#[test]
fn two_authors_who_add_the_same_field_do_not_both_get_it() {
    let (mut server, [mut one, mut two]) = Server::with_tabs();
    type_into(&mut one, "hello", "static_text", "One");
    type_into(&mut two, "hello", "static_text", "Two");
    server.save(&mut one);
    server.save(&mut two);
    assert_eq!(two.held()[0].conflict.theirs.as_deref(), Some("One"));
    two.resolve(Resolution::KeepMine);
    server.save(&mut two);
    let text = server.document.export().unwrap();
    assert!(text.contains(r#""Two""#) && !text.contains(r#""One""#), "{text}");
}

#[test]
fn deleting_what_someone_has_just_reworded_asks_first() {
    let (mut server, [mut one, mut two]) = Server::with_tabs();
    type_into(&mut one, "bye", "static_text", "Until next time.");
    server.save(&mut one);
    two.perform(flow(&two).key, &Intent::Delete(vec![flow(&two).node_named("bye").unwrap().key]), None).unwrap();
    server.save(&mut two);
    assert_eq!(two.held()[0].conflict.cause, Cause::Changed);
    assert_eq!(flow(&two).edges().len(), 1, "the batch is refused whole");
}

#[test]
fn typing_is_one_undo_step_and_one_small_batch() {
    let (_, [mut tab]) = Server::with_tabs();
    for text in ["H", "Hi", "Hi!"] {
        type_into(&mut tab, "hello", "static_text", text);
    }
    assert_eq!(tab.unsaved().map(|batch| batch.edits.len()).collect::<Vec<_>>(), [1]);
    tab.undo().unwrap();
    assert!(!tab.history().can_undo());
    assert_eq!(tab.document().export().unwrap(), FLOW);
}

#[test]
fn a_malformed_batch_changes_nothing() {
    let mut document = Document::open(FLOW).unwrap();
    let nodes = document.root().get("nodes").unwrap().key();
    let row = |depth, key, name: Option<&str>, value| Row { depth, key: Key(key), name: name.map(Into::into), value };
    let insert = |parent, rows| Edit::Insert { parent, after: None, rows };
    let fine = insert(nodes, vec![row(0, 900, None, Value::Map)]);
    for bad in [
        insert(nodes, vec![]),
        insert(nodes, vec![row(0, 901, Some("named"), Value::Null)]),
        insert(Key::ROOT, vec![row(0, 901, None, Value::Null)]),
        insert(nodes, vec![row(0, 901, None, Value::List), row(2, 902, None, Value::Null)]),
        insert(nodes, vec![row(0, 901, None, Value::List), row(1, 901, None, Value::Null)]),
        insert(nodes, vec![row(0, 901, None, Value::Null), row(1, 902, None, Value::Null)]),
        insert(nodes, vec![row(0, 1, None, Value::Null)]),
        insert(nodes, vec![row(0, 901, None, Value::Number("seven".into()))]),
        insert(nodes, (0..200).map(|depth| row(depth, 1000 + u64::from(depth), None, Value::List)).collect()),
        Edit::Remove { parent: Key::ROOT, after: None, rows: document.root().to_subtree() },
        Edit::Reorder { key: nodes, old: None, new: Some(nodes) },
        Edit::Place { key: nodes, old: None, new: Some(Point::new(f64::MAX, 0.0)) },
    ] {
        assert!(document.rebase(&[fine.clone(), bad.clone()], Rebase::Merge).is_err(), "{bad:?}");
        assert_eq!(document.export().unwrap(), FLOW);
    }
}

fn random_intent(flow: &Flow, random: &mut fastrand::Rng) -> Intent {
    let spot = Point::new(random.u8(..).into(), 0.0);
    let (Some(node), Some(other)) = (random.choice(flow.nodes()), random.choice(flow.nodes())) else {
        return Intent::AddNode { kind: flow.shape.palette()[0], at: spot, pin: Vec::new() };
    };
    let words = format!("{} the caller and ask for their {}.", random.alphabetic(), random.alphabetic());
    match random.u8(..8) {
        0 | 1 => Intent::AddNode { kind: random.choice(flow.shape.palette()).unwrap(), at: spot, pin: Vec::new() },
        2 => Intent::Delete(vec![node.key]),
        3 => Intent::Connect { from: node.key, row: random.usize(..3), to: other.key },
        4 => Intent::Move(vec![(node.key, spot)]),
        5 => Intent::RenameNode { node: node.key, id: random.alphabetic().into() },
        _ => Intent::Set { at: Address::new(node.key, &["instruction"]), value: json!(words) },
    }
}

#[test]
fn tabs_that_edit_at_random_over_a_bad_network_end_up_the_same() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut server, mut tabs) = Server::with_tabs::<3>();
        for _ in 0..60 {
            let tab = &mut tabs[random.usize(..3)];
            match random.u8(..12) {
                0 | 1 => server.exchange(tab),
                2 => _ = tab.next_to_send().map(|batch| server.take(&batch)),
                3 => _ = tab.receive(&server.log).unwrap(),
                4 => _ = tab.undo(),
                5 => _ = tab.redo(),
                6 => tab.resolve(if random.bool() { Resolution::KeepMine } else { Resolution::KeepTheirs }),
                _ => {
                    let intent = random_intent(flow(tab), &mut random);
                    let typing = if let Intent::Set { at, .. } = &intent { Some(at.clone()) } else { None };
                    _ = tab.perform(flow(tab).key, &intent, typing);
                }
            }
        }
        tabs.iter_mut().for_each(|tab| server.save(tab));
        let text = server.document.export().unwrap();
        for tab in &mut tabs {
            server.save(tab);
            let mut follower = Document::open(FLOW).unwrap();
            follower.apply(&tab.take_journal()).unwrap();
            assert_eq!(tab.document().export().unwrap(), text, "seed {seed}");
            assert_eq!(follower.export().unwrap(), text, "seed {seed}");
        }
    }
}

//! Several tabs on one draft, with a server that does what the real one does.

mod simulation;

use flow_core::edit::{Address, Cause, Conflict, Edit, Rebase};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::sync::{Batch, Commit, Replica, Resolution};
use flow_core::team::PersonId;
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
    /// Of what it takes next.
    author: PersonId,
}

impl Server {
    fn with_tabs<const N: usize>() -> (Self, [Replica; N]) {
        let open = || Document::open(FLOW).unwrap();
        (
            Self { document: open(), log: Vec::new(), author: PersonId::owner() },
            std::array::from_fn(|tab| Replica::new(open(), 0, tab as u64)),
        )
    }

    fn take(&mut self, batch: &Batch) -> Result<(), Conflict> {
        if self.log.iter().all(|commit| commit.id != batch.id) {
            let edits = self.document.rebase(&batch.edits, Rebase::Merge)?;
            self.log.push(Commit {
                revision: self.log.len() as u64 + 1,
                id: batch.id.clone(),
                author: self.author.clone(),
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

/// `two` has a clash with `one` over the first word of an instruction.
fn clashing() -> (Server, [Replica; 3]) {
    let (mut server, [mut one, mut two, mut three]) = Server::with_tabs();
    type_into(&mut one, "hello", "instruction", "Welcome the caller and ask for their name.");
    type_into(&mut two, "hello", "instruction", "Thank the caller and ask for their name.");
    [&mut one, &mut two, &mut three].into_iter().for_each(|tab| server.save(tab));
    assert_eq!(two.held()[0].against, Some(PersonId::owner()));
    (server, [one, two, three])
}

#[test]
fn a_third_change_during_a_conflict_is_shown_and_survives_either_choice() {
    for (resolution, first_word) in [(Resolution::KeepMine, "Thank"), (Resolution::KeepTheirs, "Hail")] {
        let (mut server, [_, mut two, mut three]) = clashing();
        server.author = PersonId("third".into());
        type_into(&mut three, "hello", "instruction", "Hail the caller and ask for their surname.");
        server.save(&mut three);
        server.save(&mut two);

        let [held] = two.held() else { panic!("{:?}", two.held()) };
        assert_eq!(held.against.as_ref(), Some(&server.author));
        assert_eq!(held.conflict.mine.as_deref(), Some("Thank the caller and ask for their surname."));
        assert_eq!(held.conflict.theirs.as_deref(), Some("Hail the caller and ask for their surname."));
        two.resolve(resolution);
        server.save(&mut two);
        assert_eq!(
            server.text(0, "instruction").unwrap(),
            format!("{first_word} the caller and ask for their surname.")
        );
    }
}

#[test]
fn a_conflict_ends_by_itself_when_the_other_change_is_undone() {
    let (mut server, [mut one, mut two, _]) = clashing();
    one.undo().unwrap();
    server.save(&mut one);
    server.save(&mut two);
    assert_eq!(
        (two.held(), server.text(0, "instruction")),
        (&[][..], Some("Thank the caller and ask for their name."))
    );
}

//! SuperDialog's playbook runtime. `docs/playbook-engine.md` lists its quirks, and where this differs.

mod book;
mod choices;
mod director;
mod events;
mod expr;
mod machine;
mod offers;
mod origin;
mod pipeline;
mod prompts;
mod slots;
mod speech;
mod state;
mod tools;

use super::compile::{Compiled, compile};
use super::model::Playbook;
use crate::check::names::quoted;
use crate::dialect::superdialog::engine::graphs;
use crate::document::Document;
use crate::run::{CallSite, Engine, Event, Fault, Halt, Program, Setup, Standing, Status, Turn, Unrunnable, Variables};
use crate::tree::Key;
pub(crate) use book::key_of;
use book::{Book, Stop};
use machine::Machine;
use origin::Origin;
use state::State;

pub(crate) const NAME: &str = PlaybookEngine::NAME;

/// Runs a playbook file. A place's id is the reference of its checkpoint.
pub fn program(playbook: Playbook) -> Program {
    Program::new(PlaybookEngine { books: vec![Book::new(playbook, None)] })
}

/// Compiles each flow of a SuperDialog file, and runs that. Places and edges are those of the flow.
pub fn program_of(document: &Document) -> Result<Program, Unrunnable> {
    let uncompiled =
        |Unrunnable { why, key }| Unrunnable { why: format!("It does not compile to a playbook: {why}."), key };
    let mut books = Vec::new();
    for graph in graphs(document)? {
        let Compiled { playbook, sources } = compile(document, graph.key).map_err(uncompiled)?;
        books.push(Book::new(playbook, Some(Origin::new(graph, sources))));
    }
    Ok(Program::new(PlaybookEngine { books }))
}

struct PlaybookEngine {
    /// One for each flow of the file.
    books: Vec<Book>,
}

impl PlaybookEngine {
    fn find(&self, state: &State) -> Option<(&Book, &Stop)> {
        self.books.iter().find_map(|book| Some((book, book.stop_of(state)?)))
    }

    fn first_stop(&self, setup: &Setup) -> Result<(&Book, &Stop), Fault> {
        let Some(node) = setup.node else {
            let book = self.books.iter().find(|book| setup.flow.is_none_or(|flow| flow == book.flow()));
            let book = book.ok_or_else(|| Fault::new("The file has no such flow."))?;
            return Ok((book, book.stop(&book.playbook.start().unwrap_or_default())?));
        };
        self.books.iter().find_map(|book| Some((book, book.stop_at(node)?))).ok_or_else(|| {
            let id = self.books.iter().find_map(|book| Some(quoted(&book.origin.as_ref()?.node(node)?.place.id)));
            let name = id.unwrap_or_else(|| "that".into());
            Fault::at(node, format!("The playbook has no checkpoint for {name}, so a conversation cannot start there."))
        })
    }
}

impl Engine for PlaybookEngine {
    type State = State;

    const NAME: &'static str = "SuperDialog's playbook runtime";
    const FOLDS_NODES: bool = true;

    fn start(&self, setup: &Setup, turn: &mut Turn<'_>) -> Result<State, Halt> {
        let (book, stop) = self.first_stop(setup)?;
        let mut state = State { node: stop.place.node, checkpoint: stop.reference.clone(), ..State::new(book.flow()) };
        Machine::new(book, stop, &mut state, turn).open(&setup.variables)?;
        Ok(state)
    }

    fn handle(&self, state: &mut State, event: &Event, turn: &mut Turn<'_>) -> Result<(), Halt> {
        let gone = || Fault::new("The checkpoint that the conversation was at has gone. Step back or start again.");
        let (book, stop) = self.find(state).ok_or_else(gone)?;
        Machine::new(book, stop, state, turn).handle(event)
    }

    fn standing(&self, state: &State) -> Standing {
        let variables = state.variables.to_variables();
        let Some((book, stop)) = self.find(state) else { return Standing { variables, ..Standing::default() } };
        Standing {
            place: Some(book.place(stop, state).clone()),
            status: if state.has_ended { Status::Ended } else { Status::Listening },
            variables,
            widgets: Vec::new(),
            moves: if state.has_ended { Vec::new() } else { offers::moves(book, stop) },
        }
    }

    fn calls(&self) -> Vec<CallSite> {
        offers::calls(&self.books)
    }

    fn trials(&self, state: &State) -> Vec<Event> {
        self.find(state).map(|(book, stop)| offers::trials(book, stop, state.node)).unwrap_or_default()
    }

    fn presets(&self, edge: Key) -> Vec<Variables> {
        self.books.iter().flat_map(|book| offers::presets(book, edge)).collect()
    }
}

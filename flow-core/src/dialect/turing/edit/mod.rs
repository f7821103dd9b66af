//! Edits, written in the manner of the file.

mod add_node;
mod connect;
mod extract;
mod follow_up;

pub use add_node::add_node;
pub use connect::connect;
pub use extract::extract;
pub use follow_up::after_field_change;

use super::file::{ChatFlow, Form};
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::view::Flow;

/// Where the flow's `nodes` or `edges` are, or would be.
fn list_of(change: &Transaction<'_>, flow: &Flow, form: Form, name: &str) -> Result<Address, Refusal> {
    list_in(ChatFlow { entry: change.at(flow.key)?, form }, name)
}

pub fn list_in(flow: ChatFlow<'_>, name: &str) -> Result<Address, Refusal> {
    match flow.graph() {
        Some(graph) if graph.is_map() => Ok(Address::new(graph.key(), &[name])),
        None if flow.form == Form::Wire => Ok(Address::new(flow.entry.key(), &["graph", name])),
        _ => Err(Refusal("This flow's graph cannot be read. Mend that fault in the file first".into())),
    }
}

/// An id as Turing's editor makes them.
fn random_id(change: &mut Transaction<'_>, stem: &str) -> String {
    format!("{stem}-{:08x}", change.random())
}

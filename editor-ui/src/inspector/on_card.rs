//! One field of a node, for editing on its card.

use super::bound::Panel;
use super::focus::focus_soon;
use super::form;
use crate::session::Session;
use flow_core::Key;
use flow_core::catalog::Control;
use flow_core::dialect::Subject;
use flow_core::form::{Faults, Form, Input};
use leptos::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardPart {
    Title,
    Wording,
}

/// The field behind that part of the card, or else the nearest thing to it. None if the node has no text.
pub fn field_on_card(session: Session, node: Key, part: CardPart) -> Option<AnyView> {
    let inputs =
        move || session.with(|document, flow| Some(Form::of(document, flow, Subject::Node(flow.node(node)?)).main));
    let rank = |input: &Input| {
        let is_set = session.with_document(|document| !input.text(document).is_empty());
        match (input.field.control, part) {
            (Control::Line, CardPart::Title) => Some((0, false)),
            (Control::Prose | Control::Code, _) => Some((1, !is_set)),
            (Control::Line, CardPart::Wording) => Some((2, false)),
            _ => None,
        }
    };
    let id =
        untrack(|| inputs()??.iter().filter_map(|input| Some((rank(input)?, input.id))).min_by_key(|ranked| ranked.0))?
            .1;
    let only = Memo::new(move |last: Option<&Form>| {
        let input = inputs().flatten().into_iter().flatten().find(|input| input.id == id);
        let form = input.map(|mut input| {
            input.heading = None;
            Form { main: vec![input], ..Form::default() }
        });
        form.or(last.cloned()).unwrap_or_default()
    });
    focus_soon(".card-editor textarea".into());
    Some(form::everyday(
        Panel { session, faults: Memo::new(|_| Faults::default()), typing_in: RwSignal::new(None) },
        only,
    ))
}

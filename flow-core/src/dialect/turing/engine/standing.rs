//! What the visitor has on screen, and what others can do.

use super::bundle::{Bundle, Node, is_required};
use super::state::{State, Wait};
use super::{triggers, waits};
use crate::dialect::turing::file::filled;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::routing::TIMEOUT;
use crate::run::{Event, Input, InputKind, Json, Move, Standing, Status, Variables, Widget};
use crate::tree::At;

pub fn of(bundle: &Bundle, state: &State) -> Standing {
    let mut standing = Standing { variables: state.slots.clone(), ..Standing::default() };
    let Some(node) = bundle.node(state.at) else { return standing };
    standing.place = Some(node.place());
    match state.wait(node) {
        _ if state.has_ended => standing.status = Status::Ended,
        Some(Wait::Resume) => {
            standing.status = Status::Waiting(node.step.text("label").unwrap_or("Being resumed").into());
            standing.moves.push(onward(node, "Resume", Event::Resume(Variables::new())));
        }
        Some(Wait::Approval) => approval(node, state, &mut standing),
        Some(Wait::Routine) => routine(node, &mut standing),
        None if node.asks() => standing.widgets.extend(form(node, state).into_iter().chain(chips(node))),
        None => {}
    }
    let top = state.callers.first().and_then(|caller| bundle.node(*caller)).unwrap_or(node).flow;
    let others = triggers::triggered(bundle).filter(|(flow, _)| flow.key() != top.key());
    standing.moves.extend(others.map(|(flow, when)| {
        let event = Event::SwitchFlow { flow: triggers::handle_of(flow).into(), preserve_memory: true };
        Move { description: when.into(), ..Move::new(format!("Switch to {}", flow.name()), event) }
    }));
    standing
}

fn onward(node: Node<'_>, label: &str, event: Event) -> Move {
    Move { edge: node.next().map(|exit| exit.key), ..Move::new(label, event) }
}

fn approval(node: Node<'_>, state: &State, standing: &mut Standing) {
    let Some(approval) = &state.approval else { return };
    let to = match (waits::request(node, "channel"), waits::request(node, "target")) {
        // Its target is a secret address.
        (Some(channel), _) if channel.eq_ignore_ascii_case("slack") => "Slack",
        (channel, target) => target.or(channel).unwrap_or("an operator"),
    };
    let options = [("Approve", waits::APPROVE), ("Reject", waits::REJECT)];
    let options = options.map(|(label, decision)| onward(node, label, Event::Approve(decision.into()))).into();
    standing.status = Status::Waiting("An operator's decision".into());
    standing.widgets.push(Widget::Approval { to: to.into(), text: approval.text.clone(), options });
    standing.moves.extend(approval.deadline.map(|(_, seconds)| onward(node, "Let it time out", Event::Wait(seconds))));
    standing.moves.push(onward(node, "Resume without a decision", Event::Resume(Variables::new())));
}

fn routine(node: Node<'_>, standing: &mut Standing) {
    let name = node.step.text("routineName").or(node.step.text("routineId")).unwrap_or_default();
    standing.status = Status::Waiting(format!("The routine {name}"));
    let late = node.exits.iter().find(|exit| exit.handle.as_deref() == Some(TIMEOUT)).or(node.next());
    let wait = Move::new("Let it time out", Event::Wait(waits::routine_ms(node).div_ceil(1000)));
    standing.moves.push(Move { edge: late.map(|exit| exit.key), ..wait });
    standing.moves.extend(written_by(node.step).map(|slot| {
        let result = Input { name: slot.into(), label: "Result".into(), is_required: true, ..Input::default() };
        Move { inputs: vec![result], ..onward(node, "Deliver its result", Event::Set(Variables::new())) }
    }));
}

fn chips(node: Node<'_>) -> Option<Widget> {
    let options: Vec<Move> = node.chips().into_iter().map(|chip| Move::new(chip, Event::Say(chip.into()))).collect();
    (!options.is_empty()).then_some(Widget::Chips { prompt: String::new(), options })
}

fn form(node: Node<'_>, state: &State) -> Option<Widget> {
    node.is_form().then(|| {
        let inputs = node.form_fields().map(|(name, field)| input(name, field, state)).collect();
        let submit = Move { inputs, ..onward(node, "Send", Event::submit(Variables::new())) };
        let is_own = |label: &&str| node.step.node_type.is_some_and(|it| it.default_label() != *label);
        Widget::Form { prompt: node.step.text("label").filter(is_own).unwrap_or_default().into(), submit }
    })
}

pub fn input(name: &str, field: At<'_>, state: &State) -> Input {
    let kind = match filled(field, "type") {
        Some("email") => InputKind::Email,
        Some("tel") => InputKind::Phone,
        Some("number") => InputKind::Number,
        Some("date") => InputKind::Date,
        Some("textarea") => InputKind::LongText,
        Some("select") => InputKind::OneOf(field.list("options").filter_map(At::as_shown).map(Into::into).collect()),
        _ => InputKind::Text,
    };
    Input {
        name: name.into(),
        label: filled(field, "label").unwrap_or(name).into(),
        hint: filled(field, "placeholder").unwrap_or_default().into(),
        kind,
        is_required: is_required(field),
        value: state.filled(name).map_or(Json::Null, Into::into),
    }
}

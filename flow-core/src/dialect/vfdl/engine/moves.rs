//! What the model and the app can do in a state.

use super::Runner;
use super::state::{Exit, State};
use crate::dialect::vfdl::check::machine::exits;
use crate::dialect::vfdl::exits::Trigger;
use crate::dialect::vfdl::schemas::offered_in;
use crate::run::{Alternative, Event, Input, InputKind, Move, Variables, Widget};
use crate::tree::At;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::json;

/// The tools that are meant for the state.
pub fn tools(runner: &Runner, state: State<'_>) -> Vec<Alternative> {
    tools_and_other_exits(runner, state).0
}

/// With the transitions of tools that it does not offer, which the engine follows all the same.
fn tools_and_other_exits<'t>(runner: &Runner, state: State<'t>) -> (Vec<Alternative>, Vec<At<'t>>) {
    let mut transitions: IndexMap<&str, Option<At<'t>>> =
        exits(state.0, Trigger::Tool).into_iter().map(|transition| (transition.name(), Some(transition))).collect();
    let mut tools = Vec::new();
    for name in offered_in(state.0) {
        let transition = transitions.get_mut(&*name).and_then(Option::take);
        tools.push(tool(runner, state, &name, transition));
    }
    (tools, transitions.into_values().flatten().collect())
}

fn tool(runner: &Runner, state: State<'_>, name: &str, transition: Option<At<'_>>) -> Alternative {
    let (label, edge) = match state.gate_answer(name) {
        Some((trigger @ Trigger::Confirm, variable)) => (format!("Confirm {variable}"), state.gate_exit(trigger).edge),
        Some((trigger, variable)) => (format!("Reject {variable}"), state.gate_exit(trigger).edge),
        None => (name.into(), transition.and_then(Exit::of).and_then(|exit| exit.edge)),
    };
    let schema = runner.tools().get(name);
    Alternative {
        id: name.into(),
        label,
        description: schema.map(|schema| schema.description.clone()).unwrap_or_default(),
        parameters: schema.map(|schema| schema.parameters.clone()).unwrap_or_default(),
        edge,
    }
}

/// All but the events that `widgets` send.
pub fn on_offer(runner: &Runner, state: State<'_>, widgets: &[Widget]) -> Vec<Move> {
    let (mut tools, others) = tools_and_other_exits(runner, state);
    let others = others.into_iter().map(|transition| tool(runner, state, transition.name(), Some(transition)));
    tools.extend(others.filter(|tool| tool.edge.is_some()));
    let call = |Alternative { id, label, description, parameters, edge }| Move {
        label,
        description,
        event: Event::Tool { name: id, args: Variables::new() },
        inputs: Input::of_schema(&parameters),
        edge,
    };
    let on_screen: FxHashSet<&str> = widgets
        .iter()
        .flat_map(Widget::moves)
        .filter_map(|own| if let Event::Ui { action, .. } = &own.event { Some(action.as_str()) } else { None })
        .collect();
    let event = |transition: At<'_>| {
        let action = transition.name();
        let event = Event::Ui { action: action.into(), data: Variables::new() };
        Move { edge: Exit::of(transition).and_then(|exit| exit.edge), ..Move::new(Trigger::Event.label(action), event) }
    };
    let actions = state.actions().into_iter().filter(|transition| !on_screen.contains(transition.name()));
    tools.into_iter().map(call).chain(actions.map(event)).collect()
}

/// A call that arms the state's gate, even where none of its tools takes the gate's values.
pub fn arming_call(runner: &Runner, state: State<'_>) -> Option<Event> {
    state.gate()?;
    let mut names = offered_in(state.0).into_iter().chain(runner.tools().keys().map(Into::into));
    let name = names.find(|name| state.gate_answer(name).is_none())?;
    Some(Event::Tool { name: name.into(), args: arming_values(runner, state) })
}

/// For each variable of the state's gate, a value that counts as given.
pub fn arming_values(runner: &Runner, state: State<'_>) -> Variables {
    let inputs: Vec<Input> = tools(runner, state).iter().flat_map(|tool| Input::of_schema(&tool.parameters)).collect();
    let value = |name: &str| match inputs.iter().find(|input| input.name == name).map(|input| &input.kind) {
        Some(InputKind::OneOf(options)) => json!(options.iter().find(|option| !option.is_empty())),
        Some(InputKind::Number) => json!(1),
        Some(InputKind::Flag) => json!(true),
        _ => json!(format!("sample {}", name.replace('_', " "))),
    };
    state.gate().into_iter().flatten().map(|name| (name.into(), value(name))).collect()
}

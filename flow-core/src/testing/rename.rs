//! Having tests and mocks follow what is renamed in the flow.

use super::naming::Names;
use super::suite::values_of;
use super::{Test, TestStep};
use crate::edit::Transaction;
use crate::intent::Refusal;
use crate::references::Kind;
use crate::run::{Event, Mocks, Variables};
use crate::tree::{At, Key};
use crate::view::View;

pub(crate) struct Renaming<'r> {
    pub kind: Kind,
    pub from: &'r str,
    pub to: &'r str,
    /// The flows in which the name means that thing.
    pub flows: &'r [Key],
    /// The node that is renamed, or the only nodes at which a renamed edge is open.
    pub nodes: &'r [Key],
}

impl Renaming<'_> {
    /// `view` is from before the renaming.
    pub fn carry_out(&self, change: &mut Transaction<'_>, view: &View) -> Result<(), Refusal> {
        for (key, test) in change.kept().tests.clone() {
            let test = self.followed(&test, view, change.at(Key::ROOT)?);
            change.set_test(key, Some(test))?;
        }
        let mocks = &change.kept().mocks;
        let is_free = self.kind == Kind::Tool && !mocks.contains_key(self.to);
        let Some(mock) = mocks.get(self.from).filter(|_| is_free).cloned() else { return Ok(()) };
        change.set_mock(self.from, None)?;
        change.set_mock(self.to, Some(mock))
    }

    /// `root` is that of the file, before or after.
    pub fn followed(&self, test: &Test, view: &View, root: At<'_>) -> Test {
        let mut test = test.clone();
        match (self.kind, Names::of(view, test.flow.as_deref())) {
            (Kind::Flow, _) => self.flow(&mut test),
            (Kind::Node, Some(names)) => node_names(&mut test).for_each(|name| self.node(name, names)),
            (Kind::Edge, Some(names)) => self.edge(&mut test, names),
            (Kind::Tool, Some(names)) if self.concerns(&mut test, names) => self.tool(&mut test),
            (Kind::Variable, Some(names)) if self.concerns(&mut test, names) => self.variable(&mut test, root),
            _ => {}
        }
        test
    }

    fn concerns(&self, test: &mut Test, names: Names<'_>) -> bool {
        let flow_of = |name: &mut String| Some(names.view.node(names.key(name)?)?.0.key);
        node_names(test).filter_map(flow_of).chain([names.home.key]).any(|flow| self.flows.contains(&flow))
    }

    fn swap(&self, name: &mut String) {
        if name == self.from {
            *name = self.to.into();
        }
    }

    fn flow(&self, test: &mut Test) {
        test.flow.iter_mut().for_each(|flow| self.swap(flow));
        for name in node_names(test) {
            if name.strip_prefix(self.from).is_some_and(|rest| rest.starts_with('/')) {
                name.replace_range(..self.from.len(), self.to);
            }
        }
        for step in &mut test.steps {
            if let Some(Event::SwitchFlow { flow, .. }) = &mut step.event {
                self.swap(flow);
            }
        }
    }

    fn node(&self, name: &mut String, names: Names<'_>) {
        let is_it = |_: &&str| names.key(name).is_some_and(|key| self.nodes.contains(&key));
        if let Some(flow) = name.strip_suffix(self.from).filter(is_it) {
            *name = [flow, self.to].concat();
        }
    }

    fn edge(&self, test: &mut Test, names: Names<'_>) {
        // Where a test does not say where it is, the edge may well be the one.
        let is_open = |at: Option<&String>| {
            let Some((flow, node)) = at.and_then(|at| names.view.node(names.key(at)?)) else { return true };
            self.flows.contains(&flow.key) && (self.nodes.is_empty() || self.nodes.contains(&node.key))
        };
        let mut at = test.start.clone();
        for step in &mut test.steps {
            if let Some(Event::Tool { name, .. } | Event::Ui { action: name, .. }) = &mut step.event
                && is_open(at.as_ref())
            {
                self.swap(name);
            }
            for decided in step.decide.iter_mut().filter(|decided| is_open(decided.at.as_ref())) {
                decided.choices_mut().for_each(|choice| self.swap(&mut choice.id));
            }
            at.clone_from(&step.at);
        }
    }

    fn tool(&self, test: &mut Test) {
        let follow = |mocks: &mut Mocks| {
            if let Some(mock) = mocks.remove(self.from) {
                mocks.insert(self.to.into(), mock);
            }
        };
        follow(&mut test.mocks);
        for TestStep { event, decide, mocks, .. } in &mut test.steps {
            follow(mocks);
            if let Some(Event::Tool { name, .. }) = event {
                self.swap(name);
            }
            decide.iter_mut().flat_map(|it| it.choices_mut()).for_each(|choice| self.swap(&mut choice.id));
        }
    }

    fn variable(&self, test: &mut Test, root: At<'_>) {
        // A tool that the file does not spell out is one that the runtime names after the variable.
        let follow_tool = |name: &mut String| {
            let is_written = || root.descendants().any(|at| at.name() == name || at.as_str() == Some(name));
            if let Some(stem) = name.strip_suffix(self.from).filter(|stem| stem.ends_with('_') && !is_written()) {
                *name = [stem, self.to].concat();
            }
        };
        let follow = |values: &mut Variables| {
            let renamed = |(mut name, value)| {
                self.swap(&mut name);
                (name, value)
            };
            *values = std::mem::take(values).into_iter().map(renamed).collect();
        };
        [&mut test.variables, &mut test.expect.variables].into_iter().for_each(follow);
        for TestStep { event, decide, variables, .. } in &mut test.steps {
            if let Some(Event::Tool { name, .. }) = event {
                follow_tool(name);
            }
            decide.iter_mut().flat_map(|it| it.choices_mut()).for_each(|choice| follow_tool(&mut choice.id));
            let chosen = decide.iter_mut().flat_map(|it| it.choices_mut()).map(|choice| &mut choice.values);
            chosen.chain(event.as_mut().and_then(values_of)).chain([variables]).for_each(follow);
        }
    }
}

fn node_names(test: &mut Test) -> impl Iterator<Item = &mut String> {
    let in_steps = test
        .steps
        .iter_mut()
        .flat_map(|TestStep { at, decide, .. }| decide.iter_mut().filter_map(|decided| decided.at.as_mut()).chain(at));
    in_steps.chain(&mut test.start).chain(&mut test.expect.path)
}

/// What tests call each flow.
pub(crate) fn flow_names(view: &View) -> Vec<(Key, String)> {
    view.flows().iter().map(|flow| (flow.key, flow.id_or_name().into())).collect()
}

/// Many intents can change what a flow is called, so this follows each of them. `view` is from after it.
pub(crate) fn follow_flows(change: &mut Transaction<'_>, view: &View, before: &[(Key, String)]) -> Result<(), Refusal> {
    for ((key, from), flow) in before.iter().zip(view.flows()) {
        let to = flow.id_or_name();
        // While two flows have one name, their tests cannot be told apart.
        let is_shared = || before.iter().any(|(other, name)| other != key && (name == from || name == to));
        if *key == flow.key && from != to && !is_shared() {
            Renaming { kind: Kind::Flow, from, to, flows: &[], nodes: &[] }.carry_out(change, view)?;
        }
    }
    Ok(())
}

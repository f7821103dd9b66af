//! A flow, in any of its forms, as a neutral one.

use super::actions::{self, Actions};
use super::{guards, templates};
use crate::convert::neutral::{
    Exit, Field, Flow, Known, Literal, Origin, Pace, Relation, Scribe, Step, Test, Text, When, Word,
};
use crate::dialect::superdialog::loaded::{self, Class, Loaded, pairs};
use crate::dialect::superdialog::{Form, check, inferred, spellings};
use crate::tree::At;
use crate::view::Start;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn flow(loaded: &Loaded<'_>, scribe: &mut Scribe<'_>) -> Flow {
    let (at, actions) = (loaded.at, Actions::of(loaded, scribe));
    let edges = loaded.view.edges().iter().filter_map(|edge| at.tree().get(edge.key));
    scribe.excuse(&Origin::of(edges), "SuperDialog never takes this exit, or it leads nowhere.");
    let mut origin = Origin::of([at]);
    if let Start::Named(start) = &loaded.view.start {
        origin.add(Origin::of(start.address().find(at.tree().root()).filter(|entry| entry.as_str().is_some())));
    }
    let constant = |(name, value): (&str, At<'_>)| {
        let entry = value.parent().filter(|pair| pair.parent().is_some_and(At::is_list));
        let origin = entry.map_or_else(|| Origin::of([value]), |pair| Origin::fields(pair, &["key", "value"]));
        (name.to_owned(), Word { value: value.as_shown().unwrap_or_default().into(), origin })
    };
    let reader = Reader { loaded, actions };
    let nodes = loaded.steps.iter().filter(|node| node.class != Class::Anywhere);
    let unnamed = || Word::made(loaded.view.id.as_str());
    let mut flow = Flow {
        name: Word::at(at.get("name")).unwrap_or_else(unnamed),
        about: Word::at(loaded.native(at, "objective")),
        briefing: briefing(loaded),
        constants: pairs(loaded.environment()).map(constant).collect(),
        offers: actions::offers(loaded.native_list(at, "tools")),
        steps: nodes.map(|node| reader.step(node)).collect(),
        start: loaded.start,
        anywhere: loaded.global_exits().iter().filter_map(|exit| reader.exit(exit)).collect(),
        origin,
        ..Flow::default()
    };
    reader.infer_variables(&mut flow);
    flow
}

fn briefing(loaded: &Loaded<'_>) -> Text {
    let mut briefing = templates::at(loaded.system_prompt());
    for (name, title) in
        [("agent_language", "Your language"), ("agent_gender", "Your gender"), ("agent_tone", "Your tone")]
    {
        let setting = Word::at(loaded.native(loaded.at, name)).unwrap_or_default();
        let setting = Text::from(setting.roughly("It becomes a line of the system prompt."));
        briefing.paragraph(setting.framed(&format!("{title}: "), "."));
    }
    briefing
}

struct Reader<'r, 't> {
    loaded: &'r Loaded<'t>,
    actions: Actions<'t>,
}

impl<'t> Reader<'_, 't> {
    fn step(&self, node: &loaded::Step<'t>) -> Step {
        let (loaded, at) = (self.loaded, node.at);
        let (title, mut origin) = match loaded.form {
            Form::ReactFlow => {
                let read = [spellings::IS_FINAL.read(at), spellings::RESPONSE_MODE.find(at)];
                (spellings::NAME.read(at), Origin::of(read.into_iter().flatten().chain([at])))
            }
            _ => (
                at.get("name"),
                Origin::fields(at, &["is_final", "terminal", "node_type", "auto_proceed", "interruptible"]),
            ),
        };
        let pace = match node.class {
            Class::Final => Pace::Ends,
            Class::Router => Pace::Silent,
            _ if node.moves_on => Pace::MovesOn,
            _ => Pace::Waits,
        };
        let triggers =
            |moment| loaded.native_list(at, "actions").filter(move |it| loaded::text(loaded::moment(*it)) == moment);
        let kept = node.exits.iter().filter(|_| pace != Pace::Ends).filter_map(|exit| Some((exit, self.exit(exit)?)));
        let (written, mut exits): (Vec<_>, Vec<Exit>) = kept.unzip();
        for exit in &mut exits {
            exit.calls.splice(..0, self.actions.fired(triggers("on_exit"), &mut exit.origin));
        }
        let calls = self.actions.fired(triggers("on_enter"), &mut origin);
        if node.routes_itself() {
            decide_by_data(&written, &mut exits);
        }
        if let Some(result) = calls.last().and_then(|call| call.saves.as_ref()).filter(|_| pace == Pace::Silent) {
            route_failure(&result.value, &mut exits);
        }
        add_criteria(loaded.native_list(at, "completion_criteria").filter_map(actions::criterion), &mut exits);
        exits.sort_by_key(|exit| (exit.when == When::Otherwise, pace == Pace::Silent && exit.when == When::Done));
        Step {
            id: Word::at(at.get("id")).unwrap_or_else(|| Word::made("step")),
            title: Word::at(title),
            instruction: templates::at(node.instruction),
            line: templates::at(node.script.filter(|_| pace != Pace::Silent)),
            offers: actions::offers(loaded.native_list(at, "tools")),
            interruptible: loaded.offers_global_exits(node),
            origin,
            pace,
            calls,
            exits,
            ..Step::default()
        }
    }

    fn exit(&self, exit: &loaded::Exit<'t>) -> Option<Exit> {
        let field = |spellings| self.loaded.form.edge_field(exit.at, spellings);
        let mut origin = Origin::fields(exit.at, &["target_node_id", "source", "target", "from_node", "to_node"]);
        origin.add(Origin::of(field(&spellings::IS_FALLBACK)));
        let criteria = field(&spellings::CRITERIA).into_iter().flat_map(At::items).filter_map(actions::criterion);
        let saves = Field::merged(actions::fields(exit.schema, &mut origin).into_iter().chain(criteria));
        let calls = self.actions.fired(field(&spellings::ACTIONS).into_iter().flat_map(At::items), &mut origin);
        let mut words = templates::at(exit.condition);
        let when = match loaded::text(exit.condition).trim().to_lowercase().as_str() {
            _ if exit.is_fallback() => When::Otherwise,
            "" | "always" | "default" => {
                origin.add(std::mem::take(&mut words).origin.roughly("It is the way on once the step is done."));
                When::Done
            }
            _ => When::Judged,
        };
        Some(Exit { name: Word::at(exit.at.get("id")), origin, when, words, saves, calls, ..Exit::to(exit.edge.to?) })
    }

    /// The runtime has the model fill in what a node's instruction reads, on exits that have no schema.
    fn infer_variables(&self, flow: &mut Flow) {
        let loaded = self.loaded;
        let inferred = inferred::variables(loaded.at.tree().root(), loaded.form, loaded.view);
        let inferred: FxHashMap<_, _> = inferred.into_iter().map(|it| (it.edge, it.names)).collect();
        let asked: FxHashSet<String> = flow.exits().flat_map(|it| &it.saves).map(|it| it.name.value.clone()).collect();
        let is_new = |name: &&str| !asked.contains(*name) && !self.actions.supplied.contains(name);
        let mut added = Vec::new();
        for (index, step) in flow.steps.iter_mut().enumerate() {
            for exit in &mut step.exits {
                let names = exit.origin.keys().find_map(|key| inferred.get(&key)).into_iter().flat_map(|it| it.iter());
                for name in names.map(|name| name.as_str()).filter(is_new) {
                    exit.saves.push(Field::required(Word::made(name)));
                    added.push((index, name));
                }
            }
        }
        // Once is enough to ask for each.
        let known = Known::of(flow, added);
        for (index, step) in flow.steps.iter_mut().enumerate() {
            step.exits.iter_mut().for_each(|exit| exit.saves.retain(|field| !known.has(index, &field.name.value)));
        }
    }
}

/// As the runtime does, if every exit has a guard or a condition that is a test.
fn decide_by_data(written: &[&loaded::Exit<'_>], exits: &mut [Exit]) {
    let rule = |exit: &&loaded::Exit<'_>| match exit.guard {
        Some(guard) => guard.as_str().map(String::from),
        None => check::as_jinja(loaded::text(exit.condition)),
    };
    let rules: Option<Vec<String>> = written.iter().map(rule).collect();
    for ((exit, written), rule) in
        exits.iter_mut().zip(written).zip(rules.filter(|it| it.len() > 1).unwrap_or_default())
    {
        let guard = Origin::of(written.guard);
        match guards::read(&rule) {
            Some(test) => {
                exit.when = When::Holds(test);
                exit.origin.add(guard);
                if written.guard.is_none() {
                    exit.origin.add(std::mem::take(&mut exit.words).origin.roughly("It is rewritten as a test."));
                }
            }
            None => {
                let rule =
                    Word { value: rule, origin: guard.roughly("The model is left to work out this expression.") };
                exit.words.append(Text::from(rule).framed(" (that is: ", ")"));
                exit.when = When::Judged;
            }
        }
    }
}

/// Two exits on whether `result` is a success are the ways on from the call that gave it.
fn route_failure(result: &str, exits: &mut [Exit]) {
    fn wants_success(test: &Test, result: &str) -> Option<bool> {
        let (reading, wants) = match test {
            Test::Not(test) => return wants_success(test, result).map(|wants| !wants),
            Test::Filled(reading) => (reading, true),
            Test::Compare(reading, relation, Literal::Bool(flag)) => (reading, *flag == (*relation == Relation::Equal)),
            _ => return None,
        };
        (reading.name == result && reading.path == ["success"]).then_some(wants)
    }
    let wants = |exit: &Exit| wants_success(exit.test()?, result);
    if let [one, other] = exits
        && let (Some(first), Some(second)) = (wants(one), wants(other))
        && first != second
    {
        (one.when, other.when) = if first { (When::Done, When::Failed) } else { (When::Failed, When::Done) };
    }
}

/// What a node must learn is saved by the exits that name it, or else by its first ordinary one.
fn add_criteria(criteria: impl Iterator<Item = Field>, exits: &mut [Exit]) {
    for criterion in criteria {
        let saved = exits.iter_mut().flat_map(|exit| &mut exit.saves).find(|it| it.name.value == criterion.name.value);
        match saved {
            Some(saved) => saved.complete(&criterion),
            None => {
                let first = exits.iter_mut().min_by_key(|exit| exit.when == When::Otherwise);
                first.into_iter().for_each(|exit| exit.saves.push(criterion.clone()));
            }
        }
    }
}

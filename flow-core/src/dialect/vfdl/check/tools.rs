//! A tool is named in three places, which must agree: its definition, `agent.tools` and its exit.

use super::machine::{GATED, Machine, OFFERED, answered_by, exits};
use super::targets::remove;
use crate::check::names::{did_you_mean, quoted};
use crate::check::shared::near_miss::NearMiss;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::manner::tool_name;
use crate::dialect::pydantic::{is_truthy, loaded_entries};
use crate::dialect::vfdl::exits::{Trigger, texts};
use crate::dialect::vfdl::schemas::{differ, home_of};
use crate::edit::Address;
use crate::references::{Kind, words};
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

pub const UNDEFINED_TOOL: Rule = Rule {
    code: "undefined-tool",
    severity: Severity::Warning,
    title: "Tool without a definition",
    about: "A name in `agent.tools` is defined in no state. The model gets a stand-in that does not say when to call \
            it and saves nothing.",
};

pub const UNOFFERED_TOOL: Rule = Rule {
    code: "unoffered-tool",
    severity: Severity::Warning,
    title: "Tool that no state offers",
    about: "A tool is defined, but no `agent.tools` lists it, so the model is never given it.",
};

pub const EXIT_WITHOUT_TOOL: Rule = Rule {
    code: "exit-without-tool",
    severity: Severity::Warning,
    title: "Exit on a tool that the state lacks",
    about: "`on_tool_call` names a tool that this state does not offer. If no state offers it, the exit is never \
            taken. If another does, it is only a hint, since the model is given every tool everywhere.",
};

pub const TOOL_WITHOUT_EXIT: Rule = Rule {
    code: "tool-without-exit",
    severity: Severity::Warning,
    title: "Tool that does nothing",
    about: "An offered tool has no exit, no parameters and no cue. Calling it only tells the agent to continue.",
};

pub const SHADOWED_TOOL: Rule = Rule {
    code: "shadowed-tool",
    severity: Severity::Warning,
    title: "Tool that an earlier state defines differently",
    about: "The model gets one list of tools for the whole flow, in which the first definition of a name wins. The \
            description and parameters of a later one are never used.",
};

/// With more tools than this, a state gets no guesses, each of which looks at them all.
const MOST_GUESSED_AMONG: usize = 40;

struct Wiring<'m, 't> {
    machine: &'m Machine<'t>,
    state: At<'t>,
    listed: FxHashMap<&'t str, At<'t>>,
    defined: FxHashMap<&'t str, At<'t>>,
    exits: FxHashMap<&'t str, At<'t>>,
    /// The names whose fault has been reported, perhaps under another spelling.
    explained: FxHashSet<&'t str>,
}

pub fn check<'t>(machine: &Machine<'t>, state: At<'t>, found: &mut Diagnostics) {
    let items = state.get_path(OFFERED).into_iter().flat_map(At::items);
    let items: Vec<(&str, At<'_>)> = items.filter_map(|item| Some((item.as_str()?, item))).collect();
    let (definitions, exits) = (loaded_entries(state.get("tools")), exits(state, Trigger::Tool));
    let by_name = |entries: &[At<'t>]| entries.iter().map(|entry| (entry.name(), *entry)).collect();
    let mut wiring = Wiring {
        machine,
        state,
        listed: items.iter().copied().collect(),
        defined: by_name(&definitions),
        exits: by_name(&exits),
        explained: FxHashSet::default(),
    };
    let gated: FxHashSet<&str> = texts(state, GATED).collect();
    items.iter().for_each(|&(name, item)| wiring.undefined(name, item, &definitions, found));
    let own_exits = exits.iter().filter(|exit| answered_by(exit.name()).is_none_or(|name| !gated.contains(name)));
    own_exits.for_each(|exit| wiring.unoffered_exit(*exit, &items, found));
    definitions.iter().for_each(|definition| wiring.unused(*definition, found));
    // In a gated state, any tool has the agent ask for confirmation.
    if gated.is_empty() && machine.has_exit(state) {
        items.iter().for_each(|&(name, item)| wiring.idle(name, item, found));
    }
}

fn guess<'t>(name: &str, among: &[impl Sized], names: impl Iterator<Item = &'t str> + Clone) -> Option<NearMiss<'t>> {
    (among.len() <= MOST_GUESSED_AMONG).then(|| Diagnostics::default().near_miss(name, names))?
}

/// Gives `entry` the name `name`, of which its own is the near miss or the other way round.
fn renaming(entry: At<'_>, name: &str, miss: NearMiss<'_>) -> Fix {
    let label = format!("Rename {} to {}", quoted(entry.name()), quoted(name));
    let repairs = [Repair::Rename { entry: entry.key(), name: name.into() }];
    if miss.is_plain { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) }
}

impl<'t> Wiring<'_, 't> {
    fn is_a_gates(&self, name: &str) -> bool {
        answered_by(name).is_some_and(|variable| self.machine.gated.contains(variable))
    }

    fn offering(&self, name: &str) -> Fix {
        let to = Address::new(self.state.key(), OFFERED);
        Fix::offered("Offer the tool in this state", [Repair::Append { to, name: None, value: name.into() }])
    }

    fn undefined(&mut self, name: &'t str, item: At<'t>, definitions: &[At<'t>], found: &mut Diagnostics) {
        if self.machine.definitions.contains_key(name) || self.is_a_gates(name) || !self.explained.insert(name) {
            return;
        }
        let spare = definitions.iter().map(|tool| tool.name()).filter(|name| !self.listed.contains_key(name));
        let meant = guess(name, definitions, spare);
        let fix = match meant.and_then(|meant| Some((meant, *self.defined.get(meant.name)?))) {
            // Of the three places, two agree.
            Some((meant, definition)) if self.exits.contains_key(name) => renaming(definition, name, meant),
            Some((meant, _)) => meant.fix(item),
            None => {
                let at = Address::new(self.state.key(), &["tools", name]);
                Fix::offered("Add a definition", [Repair::Set { at, value: json!({ "description": "" }) }])
            }
        };
        self.explained.extend(meant.map(|meant| meant.name));
        let message = format!(
            "no state defines the tool {}, so the model is not told when to call it and it saves nothing{}",
            quoted(name),
            did_you_mean(meant.map(|meant| meant.name))
        );
        found.report(&UNDEFINED_TOOL, item.key(), message).fix(fix);
    }

    fn unoffered_exit(&mut self, exit: At<'t>, items: &[(&'t str, At<'t>)], found: &mut Diagnostics) {
        let name = exit.name();
        if self.listed.contains_key(name) || !self.explained.insert(name) {
            return;
        }
        let spare = items.iter().map(|(name, _)| *name).filter(|name| !self.exits.contains_key(name));
        let is_given = self.machine.offered.contains(name) || self.is_a_gates(name);
        let meant = guess(name, items, spare).filter(|_| !is_given && !self.defined.contains_key(name));
        self.explained.extend(meant.map(|meant| meant.name));
        let (tool, guess) = (quoted(name), did_you_mean(meant.map(|meant| meant.name)));
        let message = match is_given {
            true => format!("this state does not offer {tool}; its exit works only because another state does"),
            false => format!("no state offers the tool {tool}, so this exit is never taken{guess}"),
        };
        found
            .report(&EXIT_WITHOUT_TOOL, exit.key(), message)
            .severity(if is_given { Severity::Hint } else { Severity::Warning })
            .fix(meant.map_or_else(|| self.offering(name), |meant| renaming(exit, meant.name, meant)))
            .fix(remove(exit));
    }

    fn unused(&self, definition: At<'t>, found: &mut Diagnostics) {
        let name = definition.name();
        let removal = || Fix::offered("Remove this definition", [Repair::Remove(definition.key())]);
        if self.machine.offered.contains(name) {
            let Some(first) = self.machine.definitions.get(name).filter(|first| differ(**first, definition)) else {
                return;
            };
            let message = format!(
                "the model gets {} as the state {} defines it, and never this description or these parameters",
                quoted(name),
                quoted(home_of(*first))
            );
            found.report(&SHADOWED_TOOL, definition.key(), message).fix(self.own_name(definition)).fix(removal());
        } else if !self.explained.contains(name) {
            let effect = if self.is_a_gates(name) { "gets the gate's plain version" } else { "is never given it" };
            let message = format!("no state offers the tool {}, so the model {effect}", quoted(name));
            found.report(&UNOFFERED_TOOL, definition.key(), message).fix(self.offering(name)).fix(removal());
        }
    }

    /// Renames a tool throughout its state.
    fn own_name(&self, definition: At<'t>) -> Option<Fix> {
        let old = definition.name();
        let new = tool_name(&format!("{old}_{}", self.state.name()));
        let is_taken = self.machine.definitions.contains_key(&*new) || self.machine.offered.contains(&*new);
        let item = self.listed.get(old).filter(|_| !is_taken && self.listed.len() <= MOST_GUESSED_AMONG)?;
        let named = [Some(&definition), self.exits.get(old)].into_iter().flatten();
        let mut repairs: Vec<Repair> = named.map(|at| Repair::Rename { entry: at.key(), name: new.clone() }).collect();
        repairs.push(Repair::set(*item, &*new));
        let prompt = self.state.get_path(&["agent", "prompt"])?;
        let (text, mut words) = (prompt.as_str()?, Vec::new());
        words::scan(text, 0..text.len(), &[Kind::Tool], &mut words);
        let (mut reworded, mut copied) = (String::new(), 0);
        for word in words.iter().map(|word| &word.range).filter(|word| text[(*word).clone()] == *old) {
            if word.start >= copied && !text[..word.start].ends_with('{') {
                reworded.extend([&text[copied..word.start], &new]);
                copied = word.end;
            }
        }
        repairs.extend((copied > 0).then(|| Repair::reword(prompt, reworded + &text[copied..])));
        Some(Fix::offered(format!("Call it {} here", quoted(&new)), repairs))
    }

    fn idle(&self, name: &'t str, item: At<'t>, found: &mut Diagnostics) {
        let own = self.defined.get(name);
        let has_use = ["speech_cue", "parameters"].iter().any(|field| own.and_then(|own| own.get(field)).is_some_and(is_truthy))
            || self.machine.parameters(name).next().is_some()
            // An exit without a target is there to say that the tool stays.
            || self.exits.contains_key(name);
        if !has_use && !self.explained.contains(name) {
            let message = format!("{} has no exit here and saves nothing, so calling it does nothing", quoted(name));
            let repairs = [Repair::Remove(item.key())];
            found.report(&TOOL_WITHOUT_EXIT, item.key(), message).fix(Fix::offered("Stop offering it", repairs));
        }
    }
}

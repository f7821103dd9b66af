//! Conditions and switches.

use super::prompts;
use super::run::{Ran, Run, alternative, choice, none_among};
use crate::check::names::quoted;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::filled;
use crate::dialect::turing::routing::{NO, YES};
use crate::dialect::turing::spel::{self, Undecided};
use crate::dialect::turing::{java, matching};
use crate::run::Alternative;
use crate::tree::At;

impl<'r> Run<'r, '_> {
    pub fn condition(&mut self) -> Ran {
        let (holds, why) = match self.node.step.text("conditionExpression") {
            Some(text) => self.test(text)?,
            None => (true, "The condition is empty, which counts as Yes.".into()),
        };
        self.follow(self.node.branch(Some(if holds { YES } else { NO })), why);
        Ok(())
    }

    fn test(&mut self, text: &str) -> Ran<(bool, String)> {
        let shown = quoted(text);
        let evaluated = spel::read(text).and_then(|expression| {
            let holds = spel::holds(text, &expression, &self.state.slots)?;
            let held: Vec<String> = expression.slots().into_iter().take(4).map(|name| self.holding(name)).collect();
            let values = if held.is_empty() { String::new() } else { format!(": {}", held.join(", ")) };
            Ok((holds, format!("{shown} is {holds}{values}.")))
        });
        let problem = match evaluated {
            Ok(result) => return Ok(result),
            Err(problem) => problem,
        };
        if matches!(problem, Undecided::Unsupported(_) | Undecided::TooCostly) {
            self.warn(format!("The condition is left to the model because {problem}. Turing may work it out itself."));
        }
        let alternatives = vec![
            alternative(YES, "Yes", "The condition holds.", self.node.branch(Some(YES))),
            alternative(NO, "No", "It does not hold, or that cannot be told.", self.node.branch(Some(NO))),
        ];
        let likely = choice(if matches!(problem, Undecided::Unset(_)) { NO } else { YES });
        let chosen = self
            .decide(format!("Does {shown} hold?"), alternatives, likely, |state, _| prompts::condition(text, state))?;
        let left = format!("{shown} is left to the model, because {problem}.");
        Ok(match chosen {
            Some(chosen) if chosen.id == NO => (false, format!("{left} The model chose No.")),
            Some(_) => (true, format!("{left} The model chose Yes.")),
            None => {
                self.warn(format!("{}, so {shown} counts as Yes.", self.no_model()));
                (true, format!("{left} Without one it counts as Yes."))
            }
        })
    }

    fn holding(&self, slot: &str) -> String {
        format!("{} is {}", quoted(slot), self.state.slot(slot).map_or_else(|| "not set".into(), quoted))
    }

    pub fn switch(&mut self) -> Ran {
        if let Some(slot) = self.node.named("switchVariable").filter(|_| self.node.step.overrides()) {
            self.warn(format!("This switch deletes {} before it looks at it, so no option matches.", quoted(slot)));
            self.remove(slot)?;
        }
        let (option, why) = self.pick_option()?;
        let exit = self.node.branch(option.and_then(|option| filled(option, "id")));
        if option.is_some() && exit.is_some_and(|exit| exit.handle.is_none()) {
            self.warn("The option that matches has no edge, so the edge for anything else is taken.");
        }
        self.follow(exit, why);
        Ok(())
    }

    pub fn switch_sub_flow(&mut self) -> Ran {
        match self.pick_option()? {
            (Some(option), why) => self.call_flow(filled(option, "subFlowId"), &format!("{why} ")),
            (None, why) => self.go_next(why),
        }
        Ok(())
    }

    /// The option that the slot's value takes, and why.
    fn pick_option(&mut self) -> Ran<(Option<At<'r>>, String)> {
        let node = self.node;
        let Some(slot) = node.named("switchVariable") else { return Ok((None, "The switch names no slot.".into())) };
        let Some(value) = self.state.filled(slot).map(String::from) else {
            return Ok((None, format!("{} is empty, so no option matches.", quoted(slot))));
        };
        let holding = self.holding(slot);
        let label = |option: At<'r>| filled(option, "label").unwrap_or("");
        let options = || node.step.rows("switchOptions");
        if let Some(option) = matching::option(options().map(label), &value).and_then(|place| options().nth(place)) {
            let is_equal = java::equals_ignoring_case(java::trim(label(option)), java::trim(&value));
            let how = if is_equal { "matches" } else { "partly matches" };
            return Ok((Some(option), format!("{holding}, which {how} the option {}.", quoted(label(option)))));
        }
        let branch = node.branches();
        let exit = |id| if node.step.is(NodeType::Switch) { branch(id) } else { node.next() };
        let offered = |(id, option): (&'r str, At<'r>)| {
            let label = filled(option, "label").unwrap_or(id);
            alternative(id, label, &format!("The value means: {label}"), exit(Some(id)))
        };
        let mut alternatives: Vec<Alternative> = node.step.options().map(offered).collect();
        let mut picked = None;
        if !alternatives.is_empty() {
            let none = none_among(&alternatives);
            alternatives.push(alternative(&none, "None of these", "No option fits the value.", exit(None)));
            let about = format!("Which option does {} mean?", quoted(&value));
            let chosen = self.decide(about, alternatives, choice(&none), |_, _| prompts::switch(slot, &value))?;
            picked = chosen.and_then(|chosen| node.step.options().find(|(id, _)| id.eq_ignore_ascii_case(&chosen.id)));
        }
        Ok(match picked {
            Some((_, option)) => {
                (Some(option), format!("{holding}, which the model takes to mean {}.", quoted(label(option))))
            }
            None => (None, format!("{holding}, which matches no option.")),
        })
    }
}

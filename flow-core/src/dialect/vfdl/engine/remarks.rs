//! What the engine does without a word, told in the trace.

use super::python::{self, Failure};
use super::run::Run;
use crate::check::names::{listed, quoted};
use crate::dialect::pydantic::is_on;
use crate::dialect::vfdl::schemas::{dictionary, offered_in};
use crate::run::{Json, Variables};
use crate::tree::At;

impl Run<'_, '_> {
    /// As in "`size` = "small", `count` = 2".
    pub fn values<'n>(&self, names: impl Iterator<Item = &'n str>) -> String {
        const MOST: usize = 8;
        let pair =
            |name| format!("{} = {}", quoted(name), shortened(self.session.variables.get(name).unwrap_or(&Json::Null)));
        let mut pairs: Vec<String> = names.take(MOST + 1).map(pair).collect();
        pairs.iter_mut().skip(MOST).for_each(|last| *last = "…".into());
        pairs.join(", ")
    }

    /// The end of a clause about a call or an event that set these variables.
    pub fn with<'n>(&self, names: impl Iterator<Item = &'n str>) -> String {
        let values = self.values(names);
        if values.is_empty() { values } else { format!(" with {values}") }
    }

    pub fn remark_on_entry(&mut self) {
        let state = self.state;
        [Some(state.0), state.ui(), state.0.get("agent")].into_iter().for_each(|holder| self.remark_on_ignored(holder));
        if state.shows_a_date() {
            self.warn("The app gets nothing, since YAML reads a value in `ui` as a date. Put it in quotes.");
        }
        for (holder, whose) in [("ui", "The screen's text"), ("agent", "The agent's prompt")] {
            match python::format(state.template(holder), &self.session.variables) {
                Ok(_) => {}
                Err(Failure::Unset(name)) => {
                    self.warn(format!("{whose} has no placeholder filled in, because {} is not set.", quoted(&name)));
                }
                Err(Failure::Raises(why)) => {
                    self.warn(format!("{whose} is used as it stands. The real engine would crash here: {why}."));
                }
            }
        }
    }

    /// Names the entries of `holder` that the engine drops.
    pub fn remark_on_ignored(&mut self, holder: Option<At<'_>>) {
        let ignored =
            holder.into_iter().flat_map(At::entries).filter(|entry| self.runner.ignored.contains(&entry.key()));
        let (guards, others): (Vec<&str>, Vec<&str>) = ignored.map(At::name).partition(|name| *name == "guard");
        if !guards.is_empty() {
            self.warn("The engine ignores `guard`, so this exit is taken whether or not its tests hold.");
        }
        if !others.is_empty() {
            self.warn(format!("The engine ignores {}.", listed(others)));
        }
    }

    pub fn remark_on_speech(&mut self) {
        if self.state.0.get("transitions").is_some_and(|it| it.list("on_utterance").next().is_some()) {
            self.warn("The engine ignores `on_utterance`, so no phrase is listened for.");
        }
    }

    pub fn remark_on_silence(&mut self) {
        let root = self.runner.root();
        let own = self.state.0.get_path(&["transitions", "on_timeout"]);
        let timers =
            [own, root.get_path(&["settings", "on_timeout"]), root.get_path(&["settings", "max_duration_secs"])];
        let names = listed(timers.into_iter().flatten().filter(|timer| !timer.is_null()).map(At::name));
        if !names.is_empty() {
            self.warn(format!("The engine ignores {names}."));
        }
        self.turn.stayed("The engine has no timers, so waiting changes nothing.");
    }

    pub fn remark_on_tool(&mut self, tool: &str) {
        if !self.runner.tools().contains_key(tool) {
            self.warn(format!(
                "No state offers {}, so a model is never told of it. The engine takes the call.",
                quoted(tool)
            ));
        } else if !offered_in(self.state.0).iter().any(|offered| offered == tool) {
            self.warn(format!("{} is meant for another state, but the engine takes any tool anywhere.", quoted(tool)));
        }
    }

    pub fn remark_on_arguments(&mut self, tool: &str, args: &Variables) {
        let Some(schema) = self.runner.tools().get(tool).map(|tool| &tool.parameters) else { return };
        let required = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str);
        let missing = listed(required.filter(|name| args.get(*name).is_none_or(Json::is_null)));
        if !missing.is_empty() {
            self.note(format!("{} requires {missing}, but the engine does not check.", quoted(tool)));
        }
        for (name, value) in args.iter().filter(|(_, value)| !value.is_null()) {
            match schema["properties"].get(name) {
                Some(parameter) => self.remark_on_fit(name, value, parameter, "parameter"),
                None => {
                    self.note(format!("{} has no parameter {}. It is stored all the same.", quoted(tool), quoted(name)))
                }
            }
        }
    }

    pub fn remark_on_value(&mut self, name: &str, value: &Json) {
        if let Some(declared) = self.runner.root().get_path(&["variables", name]).filter(|_| !value.is_null()) {
            self.remark_on_fit(name, value, &declared.to_json(), "variable");
        }
    }

    fn remark_on_fit(&mut self, name: &str, value: &Json, declared: &Json, noun: &str) {
        let is_of_type = match declared["type"].as_str().unwrap_or("string") {
            "string" => value.is_string(),
            "number" => value.is_number(),
            "integer" => value.is_i64() || value.is_u64(),
            "boolean" => value.is_boolean(),
            "array" => value.is_array(),
            "object" => value.is_object(),
            _ => true,
        };
        let fault = match declared["enum"].as_array() {
            Some(allowed) if !allowed.is_empty() && !allowed.contains(value) => "an allowed value",
            _ if !is_of_type => "of the type",
            _ => return,
        };
        self.note(format!(
            "{} is not {fault} of the {noun} {}. It is stored all the same.",
            shortened(value),
            quoted(name)
        ));
    }

    /// `lacking` are the gate's variables that do not count as given.
    pub fn remark_on_gate(&mut self, lacking: &[&str]) {
        let is_answered = |name: &&str| self.session.variables.get(*name).is_some_and(|value| !value.is_null());
        let values = self.values(lacking.iter().copied().filter(is_answered));
        if !values.is_empty() {
            self.warn(format!("The gate takes {values} for no answer, so it cannot be confirmed."));
        }
    }

    pub fn remark_on_end(&mut self) {
        let required = dictionary(self.runner.root().get("variables")).into_iter().filter(|at| is_on(*at, "required"));
        let unset =
            listed(required.map(At::name).filter(|name| self.session.variables.get(*name).is_none_or(Json::is_null)));
        if !unset.is_empty() {
            self.note(format!("The flow ends without {unset}. The engine does not enforce `required`."));
        }
    }
}

fn shortened(value: &Json) -> String {
    const LONGEST: usize = 80;
    crate::words::shortened(&value.to_string(), LONGEST)
}

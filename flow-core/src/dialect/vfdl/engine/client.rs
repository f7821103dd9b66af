//! Messages for the app, as upstream spells them.

use super::python;
use super::run::Run;
use crate::dialect::vfdl::schemas::dictionary;
use crate::run::{Effect, Json, Variables};
use serde_json::json;

impl Run<'_, '_> {
    pub fn send(&mut self, kind: &str, body: Json) {
        self.post(json!({ "type": kind, "flow_id": self.runner.id() }), body);
    }

    pub fn send_artifact(&mut self, artifact: Json) {
        let id = artifact_id(&self.session.conversation_id, self.session.artifacts_sent);
        self.session.artifacts_sent += 1;
        self.post(json!({ "type": "artifact", "id": id }), artifact);
    }

    pub fn send_state(&mut self, artifact: Option<Variables>) {
        let mut variables = self.declared_variables();
        variables.extend(Variables::clone(&self.session.variables));
        let actions: Vec<&str> = self.state.actions().into_iter().map(|action| action.name()).collect();
        let body = json!({
            "state": self.state.name(), "artifact": artifact, "variables": variables, "available_actions": actions,
        });
        self.send("flow_state", body);
    }

    /// Tells the app of a call that the gate has stopped, and returns what the model is to be told.
    pub fn send_blocked(&mut self, target: &str) -> String {
        const REASON: &str = "pending_confirmation";
        let gated = python::text(&json!(self.state.gate()));
        let detail = format!("Variable(s) {gated} captured but not yet confirmed by the user.");
        let variables = Json::from(self.declared_variables());
        let body = json!({
            "from_state": self.state.name(), "attempted_target": target, "reason": REASON, "detail": detail,
            "variables": variables,
        });
        self.send("transition_blocked", body);
        format!(
            "[SYSTEM — flow engine]: The flow did not move on to '{target}' ({REASON}). {detail} The values so far \
             are {}. In your next reply, pick the conversation up from there without mentioning this.",
            python::text(&variables)
        )
    }

    /// Each with its value, or null.
    fn declared_variables(&self) -> Variables {
        let names = dictionary(self.runner.root().get("variables")).into_iter().map(|variable| variable.name());
        names.map(|name| (name.into(), self.session.variables.get(name).cloned().into())).collect()
    }

    fn post(&mut self, head: Json, body: Json) {
        let entries = |part| if let Json::Object(entries) = part { entries } else { Variables::new() };
        self.turn.tell(Effect::Sent([head, body].into_iter().flat_map(entries).collect()));
    }
}

/// Shaped as a random UUID, but the same whenever the turn is run again.
fn artifact_id(conversation: &str, count: u64) -> String {
    let mix = |seed: u64, byte: u8| fastrand::Rng::with_seed(seed ^ u64::from(byte)).u64(..);
    let mut random = fastrand::Rng::with_seed(conversation.bytes().chain(count.to_le_bytes()).fold(0, mix));
    let (time, version, variant) = (random.u32(..), random.u16(0x4000..0x5000), random.u16(0x8000..0xc000));
    format!("{time:08x}-{:04x}-{version:04x}-{variant:04x}-{:012x}", random.u16(..), random.u64(..1 << 48))
}

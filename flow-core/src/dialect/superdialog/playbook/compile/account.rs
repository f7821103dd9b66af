//! What became of every entry of the flow, for the coverage report.

use super::names::Harm;
use super::source::{Edge, Node, Role, is_on_entry};
use super::tools::Path;
use super::trace::{Bucket, Note, NoteKind};
use super::{Compiler, Place};
use crate::check::names::listed;
use crate::convert::Ledger;
use crate::dialect::pydantic::{lax_bool, loaded_entries};
use crate::dialect::superdialog::loaded::{body, order_to_proceed, text};
use crate::dialect::superdialog::playbook::keywords::PIPELINE;
use crate::dialect::superdialog::{Form, catalog, inferred, speech, spellings};
use crate::tree::At;

const NO_CRITERIA: &str = "A playbook has no criteria: a checkpoint is left as soon as one of its rules holds.";
const NO_TOOLS: &str = "Tools that the model or the host calls are not compiled.";
const NOT_FOLLOWED: &str = "No checkpoint leads here, or only through more than ten routers in a row.";
const NO_TURN: &str = "The node has no checkpoint of its own, so this is neither spoken nor given to the model.";

fn carry<'t>(ledger: &mut Ledger, entries: impl IntoIterator<Item = Option<At<'t>>>) {
    entries.into_iter().flatten().for_each(|entry| ledger.carry_all(entry));
}

fn lose(ledger: &mut Ledger, entry: Option<At<'_>>, why: &str) {
    entry.into_iter().for_each(|entry| ledger.lose(entry.key(), why));
}

fn approximate(ledger: &mut Ledger, entry: Option<At<'_>>, why: &str) {
    entry.into_iter().for_each(|entry| ledger.approximate_all(entry, why));
}

/// A switch is no loss while it stands at what a playbook does anyway.
fn switch(ledger: &mut Ledger, entry: Option<At<'_>>, usual: bool, why: &str) {
    if entry.and_then(lax_bool) == Some(usual) { carry(ledger, [entry]) } else { lose(ledger, entry, why) }
}

impl<'t> Compiler<'_, 't> {
    /// Also gives the notes, one sentence each.
    pub fn account(&self, ledger: &mut Ledger) -> Vec<String> {
        let grave = self.names.doubts.iter().filter(|doubt| doubt.harm == Harm::Sure);
        for doubt in grave.chain(&self.names.doubts) {
            approximate(ledger, self.flow.at.tree().get(doubt.at), doubt.why);
        }
        for inferred in inferred::variables(self.flow.at, self.flow.form, self.flow.view) {
            if inferred.names.iter().any(|name| !self.names.is_setting(name) && self.names.result(name).is_none()) {
                let why = "The graph collects the variables of the next instruction here, which a playbook does only \
                           if the exit saves them.";
                ledger.approximate(inferred.edge, why);
            }
        }
        self.account_for_settings(ledger);
        self.source.actions.iter().for_each(|action| account_for_action(*action, ledger));
        (0..self.source.nodes.len()).for_each(|node| self.account_for_node(node, ledger));
        (0..self.source.edges.len()).for_each(|edge| self.account_for_edge(edge, ledger));

        let applies = |note: &&Note| match note.kind {
            NoteKind::Pipelines => self.chains.any(),
            NoteKind::Dispatch => !self.playbook.dispatch.is_empty(),
            _ => true,
        };
        let mut notes: Vec<String> = self.notes().iter().filter(applies).map(ToString::to_string).collect();
        let orphans = listed(self.orphans().iter().map(String::as_str));
        notes.extend((!orphans.is_empty()).then(|| format!("Nothing leads to these checkpoints: {orphans}.")));
        notes
    }

    fn account_for_settings(&self, ledger: &mut Ledger) {
        let (flow, own) = (self.flow, |name: &str| self.flow.native(self.flow.at, name));
        ledger.carry(flow.at.key());
        let start = if flow.form == Form::ReactFlow { spellings::START.read(flow.at) } else { own("initial_node") };
        carry(ledger, [flow.system_prompt(), start, flow.environment()]);
        for name in ["agent_language", "agent_gender", "agent_tone", "objective"] {
            lose(ledger, own(name), "A playbook has no such setting; say it in the system prompt.");
        }
        lose(ledger, own("tools"), NO_TOOLS);
        self.account_for_strays(flow.at, ledger);
        if let Some(anywhere) = own("global_edges") {
            ledger.carry(anywhere.key());
            ledger.became_a(anywhere.key(), "Interrupts", "the playbook's interrupts");
        }
        if flow.form == Form::ReactFlow {
            let why =
                "SuperDialog does not read this in a React Flow export. Convert to `superdialog` first to keep it.";
            for list in [catalog::ACTION_LIST, catalog::ENVIRONMENT, catalog::GLOBAL_EDGES] {
                lose(ledger, list.find(flow.at), why);
            }
        }
        for stray in flow.view.edges().iter().filter(|edge| edge.from.is_none()) {
            ledger.lose(stray.key, "It leaves no node.");
            ledger.became_a(stray.key, "Left out", "nothing");
        }
    }

    /// Once every plain value that SuperDialog knows of has its fate.
    fn account_for_strays(&self, owner: At<'t>, ledger: &mut Ledger) {
        for field in owner.children().filter(|it| self.flow.form != Form::ReactFlow && it.as_shown().is_some()) {
            if ledger.fate(field.key()).is_none() {
                ledger.lose(field.key(), "SuperDialog does not read this field, on either engine.");
            }
        }
    }

    fn account_for_node(&self, index: usize, ledger: &mut Ledger) {
        let (node, trace) = (&self.source.nodes[index], &self.trace.nodes[index]);
        let (key, own) = (node.at.key(), |name: &str| self.flow.native(node.at, name));
        let (sort, what) = self.what_became_of(index);
        ledger.became_a(key, sort, what);
        if !trace.is_mapped {
            return ledger.unmapped(key, NOT_FOLLOWED);
        }
        let ending = match self.flow.form {
            Form::ReactFlow => spellings::IS_FINAL.read(node.at),
            _ => own("terminal").or(own("is_final")),
        };
        carry(ledger, [node.at.get("id"), node.name, own("node_type"), own("auto_proceed"), ending]);
        carry(ledger, [spellings::RESPONSE_MODE.find(node.at)]);
        lose(ledger, own("type"), "SuperDialog does not read `type` on a node, only `node_type`.");
        lose(ledger, own("completion_criteria"), NO_CRITERIA);
        lose(ledger, own("tools"), NO_TOOLS);
        switch(ledger, own("allow_skip"), true, NO_CRITERIA);
        switch(ledger, own("interruptible"), true, "A playbook's interrupts are open at every checkpoint.");
        if let Some(place) = self.places[index] {
            self.account_for_checkpoint(node, place, ledger);
        } else {
            ledger.approximate(key, why_no_checkpoint(node.role));
            lose(ledger, node.instruction, NO_TURN);
            carry(ledger, [node.script]);
            lose(ledger, node.script.filter(|_| node.role != Role::Silence), NO_TURN);
            lose(ledger, ending.filter(|_| node.is_final), "Only a checkpoint can end the conversation.");
            lose(ledger, own("max_turns"), "Only a checkpoint counts turns.");
        }
        self.account_for_strays(node.at, ledger);
        let runs_tools = self.places[index].or(trace.in_pipeline).is_some() || node.role == Role::Handler;
        for call in self.flow.native_list(node.at, "actions") {
            match call.text("action_id").and_then(|id| self.source.action_ids.get(id)) {
                None => ledger.lose(call.key(), "The flow has no such action, so the graph skips it too."),
                Some(_) if !is_on_entry(call) => ledger.lose(call.key(), "A playbook runs nothing on leaving."),
                Some(&action)
                    if self
                        .source
                        .refresh
                        .zip(self.source.refreshing())
                        .is_some_and(|((_, tool), at)| (tool, at) == (action, index)) =>
                {
                    ledger.carry_all(call);
                }
                Some(_) if !runs_tools => ledger.lose(call.key(), "What the node became cannot make requests."),
                Some(_) if self.trace.has_note(NoteKind::FoldedTools, index) => {
                    ledger.approximate_all(call, "It does not run on the routes that are folded into rules.");
                }
                Some(_) => ledger.carry_all(call),
            }
        }
    }

    fn account_for_checkpoint(&self, node: &Node<'t>, place: Place, ledger: &mut Ledger) {
        let (checkpoint, key, instruction) = (&self.checkpoints[place], node.at.key(), text(node.instruction));
        let own = |name: &str| self.flow.native(node.at, name);
        ledger.carry(key);
        carry(ledger, [node.instruction, node.script]);
        lose(ledger, node.script.filter(|_| checkpoint.say_verbatim.is_none()), "A router says nothing.");
        approximate(ledger, own("max_turns"), "When its turns run out, a playbook only urges the model to move on.");
        if checkpoint.auto {
            let why = "A playbook takes the first exit whatever its condition, and speaks only a scripted line.";
            approximate(ledger, own("auto_proceed"), why);
        } else if node.role.is_folded() {
            ledger.approximate(key, "A router at the start is a checkpoint, which may speak before the caller does.");
        } else if !node.is_final
            && !node.edges.is_empty()
            && node.script.is_none()
            && (!node.has_text() || speech::asks_for_silence(instruction) || order_to_proceed(instruction).is_some())
        {
            ledger.approximate(key, "The graph moves on from here by itself, but a checkpoint waits for a reply.");
        }
    }

    fn what_became_of(&self, index: usize) -> (&'static str, String) {
        let (node, trace) = (&self.source.nodes[index], &self.trace.nodes[index]);
        match (self.places[index], node.role, trace.in_pipeline, &trace.in_rules[..]) {
            (Some(place), Role::Orphan, ..) => {
                ("Orphan", format!("checkpoint {}, never reached", self.reference(place)))
            }
            (Some(place), ..) => ("Checkpoint", format!("checkpoint {}", self.reference(place))),
            (_, Role::Silence, ..) => ("Silence policy", "a prompt of the silence policy".into()),
            (_, Role::Handler, ..) => ("Handler", format!("handler {}", node.id)),
            (_, Role::Middleware, ..) => ("Middleware", "the middleware that refreshes the token".into()),
            (_, _, Some(place), _) => ("Pipeline", format!("part of the pipeline of {}", self.reference(place))),
            (_, role, _, [first, others @ ..]) => {
                let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
                let sort = if role == Role::Hub { "Hub" } else { "Folded into rules" };
                (sort, format!("folded into the rules of {}{more}", self.reference(*first)))
            }
            (_, Role::Hub, ..) => ("Hub", "routes in the dispatch list only".into()),
            _ if trace.is_mapped => ("Left out", "nothing, as no rule passes through it".into()),
            _ => ("Unmapped", "nothing".into()),
        }
    }

    fn account_for_edge(&self, index: usize, ledger: &mut Ledger) {
        let (edge, trace) = (&self.source.edges[index], &self.trace.edges[index]);
        let (key, form) = (edge.at.key(), self.flow.form);
        let (sort, what) = match self.fate_of(index) {
            Ok(outcome) => outcome,
            Err(why) if trace.is_mapped => {
                ledger.became_a(key, "Left out", "nothing");
                return ledger.lose(key, why);
            }
            Err(why) => {
                ledger.became_a(key, "Unmapped", "nothing");
                return ledger.unmapped(key, why);
            }
        };
        ledger.became_a(key, sort, what);
        ledger.carry(key);
        carry(ledger, ["id", "target_node_id", "source", "target", "from_node", "to_node"].map(|it| edge.at.get(it)));
        let (condition, field) =
            (form.condition(edge.at), |field: &spellings::Spellings| form.edge_field(edge.at, field));
        carry(ledger, [condition]);
        lose(ledger, field(&spellings::GUARD), "A playbook has no guards: the condition alone decides.");
        lose(ledger, field(&spellings::ACTIONS), "A playbook runs no actions on an exit.");
        lose(ledger, field(&spellings::CRITERIA), NO_CRITERIA);
        switch(ledger, field(&spellings::IS_FALLBACK), false, "A playbook takes no exit when the turns run out.");
        let from = edge.from.map(|node| (node, self.source.nodes[node].role));
        if from.is_none() && !self.is_refresh(index) {
            ledger.approximate(key, "An interrupt never returns, and is ignored once its checkpoint has been left.");
        } else if from.is_none() || trace.bucket.is_some() {
            ledger.approximate(key, "A policy of the whole playbook takes its place.");
        } else if self.trace.has_note(NoteKind::BranchForModel, index) {
            ledger.approximate(key, "Its rule never decides: the pipeline has moved on by success or failure.");
        } else if !trace.decides {
            lose(ledger, condition, "The route is judged by another exit's condition, or by whether requests succeed.");
        }
        if edge.condition.contains("{{") {
            approximate(ledger, condition, "A playbook does not fill in the variables of a condition.");
        }
        if from.is_some_and(|(node, role)| self.places[node].is_some() || role == Role::Hub) {
            account_for_schema(edge, ledger);
        } else {
            lose(ledger, edge.schema, "Only the exits of checkpoints and hubs save values in a playbook.");
        }
    }

    /// What an edge became, or else why it became nothing.
    fn fate_of(&self, index: usize) -> Result<(&'static str, String), &'static str> {
        let (edge, trace) = (&self.source.edges[index], &self.trace.edges[index]);
        let from = edge.from.map(|node| self.source.nodes[node].role);
        let leads_to_silence = edge.to.is_some_and(|to| self.source.nodes[to].role == Role::Silence);
        match (trace.bucket, trace.route) {
            _ if !trace.is_mapped => Err(NOT_FOLLOWED),
            _ if from.is_none() && self.is_refresh(index) => Ok(("Middleware", "the middleware's status".into())),
            (Some(Bucket::Dangling), _) if edge.to.is_some() => Err("An interrupt can only lead to a checkpoint."),
            (Some(Bucket::Dangling), _) => Err("It leads to no node."),
            (Some(Bucket::SilencePolicy), _) if leads_to_silence || trace.decides => {
                Ok(("Silence policy", "part of the silence policy".into()))
            }
            (Some(Bucket::SilencePolicy), _) => Err("A caller who speaks again is still at the same checkpoint."),
            (Some(Bucket::Handlers), _) => Err("A handler leaves the conversation where it is."),
            (Some(_), _) if from == Some(Role::Middleware) => {
                Err("The middleware repeats the refused request instead.")
            }
            (Some(_), _) => Ok(("Middleware", "part of the middleware".into())),
            _ if from.is_none() => Ok(("Interrupt", format!("interrupt {}", edge.id))),
            (_, Some((from, to))) => {
                let is_piped = self.checkpoints[from].pipeline.is_some();
                let (sort, noun) = if is_piped { ("Pipeline", "a route") } else { ("Rule", "a rule") };
                Ok((sort, format!("{noun} from {} to {}", self.reference(from), self.reference(to))))
            }
            _ => Err("It makes no rule: it leads in a circle, or to no checkpoint that an earlier route has not."),
        }
    }
}

fn why_no_checkpoint(role: Role) -> &'static str {
    match role {
        Role::Silence => "It is a prompt of the silence policy, which holds at every checkpoint.",
        Role::Handler => "Nothing leads to it and it speaks of a webhook or a timer, so it handles that event.",
        Role::Middleware => "The middleware refreshes the token and repeats the refused request.",
        _ => "A playbook has no routers, so its exits are folded into rules or a pipeline.",
    }
}

fn account_for_schema(edge: &Edge<'_>, ledger: &mut Ledger) {
    let Some(schema) = edge.schema else { return };
    carry(ledger, [schema.get("type"), schema.get("required")]);
    for property in loaded_entries(edge.properties()) {
        ledger.carry(property.key());
        for part in property.children() {
            match part.name() {
                "type" | "enum" | "description" => ledger.carry_all(part),
                "items" | "properties" | "required" | "additionalProperties" => {
                    ledger.lose(part.key(), "A slot can be a list or a map, but does not say what is in it.");
                }
                _ => ledger.lose(part.key(), "A slot has only a type, allowed values and a description."),
            }
        }
        approximate(ledger, property.get("type").filter(|it| it.is_list()), "A slot has one type, the first of these.");
    }
}

fn account_for_action(action: At<'_>, ledger: &mut Ledger) {
    ledger.carry(action.key());
    let kept = ["id", "method", "url", "headers", "store_response_as", "run_once", "condition", "timeout"];
    carry(ledger, kept.map(|name| action.get(name)).into_iter().chain([body(action), action.get("string_fields")]));
    for name in ["name", "description", "identifier"] {
        lose(ledger, action.get(name), "A playbook's tool has an id, and no other name or description.");
    }
    let unused = action.get("body").and(action.get("body_template"));
    lose(ledger, unused, "The action also has a `body`, and both engines send only that.");
    let once = action.get("run_once").filter(|once| lax_bool(*once) == Some(true));
    approximate(ledger, once, "A playbook does not try again after a failure, as the graph does.");
    let reserved = action.get("store_response_as").filter(|name| name.as_str() == Some(PIPELINE));
    approximate(ledger, reserved, "A playbook keeps that name for itself, so the answer has another everywhere.");
    for update in action.list("env_updates") {
        match Path::of(text(update.get("result_path"))) {
            Path::InBody(_) => ledger.carry_all(update),
            Path::OutOfReach => ledger.lose(update.key(), "A playbook can copy only a field of the answer's body."),
            Path::Astray => {
                ledger.approximate_all(update, "The graph finds nothing there; a playbook looks in the body.")
            }
        }
    }
}

//! One deploy: look at the server, create what is new, then update what differs.
//!
//! Every step follows from what is live, so a deploy that stops anywhere is finished by the next.

use super::declarations::{CARRIER, Missing};
use super::links::{Kind, Link, Target, resolve};
use super::live::{FLOWS, Listing, Live, Named};
use super::release::Release;
use super::{Action, Connection, Deployed, Map, Mode, Options, Progress, Report, Request, Trouble};
use crate::check::names::{listed, quoted};
use crate::dialect::turing::catalog::settings::{ENABLED, TRIGGER_LANGUAGE};
use crate::dialect::turing::file::Form;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

pub struct Run<'r> {
    pub release: &'r Release,
    pub options: Options,
    pub connection: &'r mut dyn Connection,
    /// What was live at the start.
    listing: &'r Listing,
    /// For each flow.
    pub links: Vec<Vec<Link<'r>>>,
    /// Each flow as the server last gave it.
    live: Vec<Option<Live>>,
    /// Each persona as the server knows it.
    pub personas: Vec<Option<Named>>,
    /// The ids of the flows that only carried declarations.
    pub carriers: Vec<String>,
    pub report: Report,
}

impl Release {
    pub fn deploy(&self, connection: &mut dyn Connection, options: Options) -> Report {
        let listing = match Listing::fetch(connection, self) {
            Ok(listing) => listing,
            Err(trouble) => return Report { failure: Some(trouble.message), ..Report::default() },
        };
        let mut report = Report::default();
        let links = match resolve(self, &listing, &mut report.notes) {
            Ok(links) => links,
            Err(faults) => return Report { faults, ..Report::default() },
        };
        let live = self.flows.iter().map(|flow| listing.called(&flow.payload.name, flow.id.as_deref()).cloned());
        let personas = self.personas.iter().map(|persona| listing.persona_called(&persona.name).cloned()).collect();
        let carriers = carriers_in(&listing);
        let mut run = Run {
            release: self,
            options,
            connection,
            listing: &listing,
            links,
            live: live.collect(),
            personas,
            carriers,
            report,
        };
        run.plan();
        let outcome = run.missing_slots().and_then(|slots| run.carry_out(slots));
        run.report.failure = outcome.err().map(|trouble| trouble.message);
        run.finish()
    }
}

fn carriers_in(listing: &Listing) -> Vec<String> {
    listing.all_called(CARRIER).filter(|flow| !flow.is_enabled()).map(|flow| flow.id.clone()).collect()
}

impl Run<'_> {
    fn plan(&mut self) {
        for (index, flow) in self.release.flows.iter().enumerate() {
            let lacks_id = |(_, to): &Link<'_>| matches!(to, Target::Persona(it) if self.personas[*it].is_none());
            let mut comparison = None;
            let action = match self.live[index].as_ref().map(|live| (live, self.wanted(index, live))) {
                None => Action::Create,
                Some((live, wanted)) if self.options.create_only && live.is_like(&wanted) && self.is_linked(index) => {
                    Action::Skip
                }
                Some((live, wanted))
                    if live.is_like(&wanted) && self.is_linked(index) && !self.links[index].iter().any(lacks_id) =>
                {
                    Action::Unchanged
                }
                Some((live, wanted)) => {
                    comparison = self.options.dry_run.then(|| live.changes_to(&wanted)).flatten();
                    Action::Update
                }
            };
            let progress =
                if matches!(action, Action::Create | Action::Update) { Progress::NotDone } else { Progress::Done };
            let (file, name) = (self.release.sources[flow.source].name.clone(), flow.payload.name.clone());
            self.report.flows.push(Deployed { file, name, id: None, action, progress, comparison });
        }
    }

    /// False while the live flow holds the handle of a flow that has yet to be created, which would look right.
    fn is_linked(&self, index: usize) -> bool {
        let Some(live) = &self.live[index] else { return false };
        !self.links[index].iter().any(|(reference, target)| {
            let held = live.graph.pointer(&reference.pointer).map(|holder| reference.kind.read(holder).id);
            matches!(target, Target::Flow(to) if self.live[*to].is_none() && held.as_ref() == Some(&self.release.flows[*to].handle))
        })
    }

    fn carry_out(&mut self, slots: Missing) -> Result<(), Trouble> {
        if self.options.dry_run {
            self.report.slots = slots.names();
            return Ok(());
        }
        let sent = self.create().and_then(|()| self.declare(slots)).and_then(|()| self.update());
        if let Err(trouble) = &sent {
            self.settle(trouble);
        }
        sent.and(self.sweep())
    }

    fn create(&mut self) -> Result<(), Trouble> {
        let mut new: Vec<usize> = (0..self.live.len()).filter(|&index| self.live[index].is_none()).collect();
        if self.options.mode == Mode::Bundle && !new.is_empty() {
            return self.import(&new);
        }
        while !new.is_empty() {
            // A flow that comes after its sub-flows is whole from the start.
            let waits = |(_, to): &Link<'_>| matches!(to, Target::Flow(it) if self.live[*it].is_none());
            let next = new.iter().position(|&index| !self.links[index].iter().any(waits)).unwrap_or(0);
            self.import(&[new.remove(next)])?;
        }
        Ok(())
    }

    fn import(&mut self, flows: &[usize]) -> Result<(), Trouble> {
        let targets = self.links.iter().flatten();
        let called: FxHashSet<usize> =
            targets.filter_map(|(_, to)| if let Target::Flow(it) = to { Some(*it) } else { None }).collect();
        let mut payloads: Vec<Json> = flows.iter().map(|&index| self.payload(index, called.contains(&index))).collect();
        flows.iter().for_each(|&index| self.report.flows[index].progress = Progress::Unknown);
        let replies = match self.options.mode {
            Mode::Bundle => self.connection.send(&[FLOWS, "import-bundle"], Request::Post(&payloads.into()))?,
            Mode::Single => {
                let payload = payloads.pop().unwrap_or_default();
                json!([self.connection.send(&[FLOWS, "import"], Request::Post(&payload))?])
            }
        };
        let mut replies = replies.as_array().into_iter().flatten().cloned().map(Live::of);
        for &index in flows {
            let name = &self.release.flows[index].payload.name;
            let Some(live) = replies.next().flatten().filter(|live| live.name.trim() == name.trim()) else {
                return Err(format!("the server's reply to the import lacks the flow {}", quoted(name)).into());
            };
            self.arrived(index, live);
        }
        Ok(())
    }

    fn payload(&self, index: usize, is_called: bool) -> Json {
        let flow = &self.release.flows[index];
        // Personas go by their handles, so that the reply tells their ids.
        let mut chat_flow = flow.payload.created(&self.graph(index, &[]));
        if is_called || flow.id.is_some() {
            chat_flow.insert("id".into(), json!(flow.handle));
        }
        let personas = self.personas_of(index).into_iter().map(|it| self.release.personas[it].declaration.clone());
        let lists = [("slots", flow.payload.slots.clone()), ("personas", personas.collect())];
        let mut payload = Map::from_iter([("chatFlow".to_owned(), chat_flow.into())]);
        payload.extend(lists.into_iter().filter(|(_, it)| !it.is_empty()).map(|(name, it)| (name.into(), it.into())));
        payload.into()
    }

    fn arrived(&mut self, index: usize, live: Live) {
        for (reference, target) in self.links[index].clone() {
            if let Target::Persona(persona) = target {
                self.learn(persona, live.graph.pointer(&reference.pointer));
            }
        }
        self.live[index] = Some(live);
        self.report.flows[index].progress = Progress::Unlinked;
    }

    /// Also mends new flows, since an import translates no id in `switchOptions`, and only those of its own bundle.
    fn update(&mut self) -> Result<(), Trouble> {
        for index in 0..self.live.len() {
            let is_due = self.report.flows[index].progress != Progress::Done;
            let Some(live) = self.live[index].as_ref().filter(|_| is_due) else { continue };
            let wanted = self.wanted(index, live);
            let (is_due, flow) = (!live.is_like(&wanted), &mut self.report.flows[index]);
            if is_due {
                if flow.action == Action::Update {
                    flow.progress = Progress::Unknown;
                }
                let reply =
                    self.connection.send(&[FLOWS, &wanted.id], Request::Put(&wanted.body())).map_err(explained)?;
                let Some(updated) = Live::of(reply) else {
                    (flow.progress, self.live[index]) = (Progress::NotDone, None);
                    return Err(format!("the flow {} was deleted from the server meanwhile", quoted(&flow.name)).into());
                };
                self.live[index] = Some(updated);
            } else if flow.action == Action::Update {
                flow.action = Action::Unchanged;
            }
            flow.progress = Progress::Done;
        }
        Ok(())
    }

    /// What a reference should hold: the server's id if there is one yet, or else the handle.
    fn named(&self, target: &Target, personas: &[Option<Named>]) -> Named {
        let standing_in = |handle: &str, name: &str| Named { id: handle.into(), name: name.into() };
        match target {
            Target::Flow(index) => {
                let flow = &self.release.flows[*index];
                self.live[*index].as_ref().map_or_else(|| standing_in(&flow.handle, &flow.payload.name), Live::named)
            }
            Target::Persona(index) => {
                let persona = &self.release.personas[*index];
                personas.get(*index).cloned().flatten().unwrap_or_else(|| standing_in(&persona.handle, &persona.name))
            }
            Target::Live(named) => named.clone(),
        }
    }

    fn graph(&self, index: usize, personas: &[Option<Named>]) -> Json {
        let mut graph = self.release.flows[index].payload.graph.clone();
        for (reference, target) in &self.links[index] {
            if let Some(holder) = graph.pointer_mut(&reference.pointer) {
                reference.kind.write(holder, &self.named(target, personas));
            }
        }
        graph
    }

    fn wanted(&self, index: usize, live: &Live) -> Live {
        let payload = &self.release.flows[index].payload;
        let is_new = self.report.flows.get(index).is_some_and(|flow| flow.action == Action::Create);
        if self.options.create_only && !is_new {
            return self.relinked(index, live);
        }
        let mut graph = self.graph(index, &self.personas);
        if payload.form == Form::Spec {
            keep_positions(&mut graph, live);
        }
        let settings = if is_new { live.settings.clone() } else { payload.over(&live.settings) };
        Live { id: live.id.clone(), name: live.name.clone(), settings, graph }
    }

    /// The live flow without the dead ids that a deploy left in it when it was cut short.
    fn relinked(&self, index: usize, live: &Live) -> Live {
        let mut wanted = live.clone();
        for (reference, target) in &self.links[index] {
            if let (Target::Flow(_), Some(holder)) = (target, wanted.graph.pointer_mut(&reference.pointer)) {
                let (held, meant) = (Kind::Flow.read(holder), self.named(target, &[]));
                if held.name == meant.name && !held.id.is_empty() && self.listing.with_id(&held.id).is_none() {
                    Kind::Flow.write(holder, &meant);
                }
            }
        }
        wanted
    }

    /// Finds out what became of the request that failed. An import may stop halfway through its bundle.
    fn settle(&mut self, trouble: &Trouble) {
        let is_refused = trouble.status.is_some_and(|status| status < 500);
        let listing = if is_refused { None } else { Listing::fetch(self.connection, self.release).ok() };
        // A request that has had no answer may still be under way.
        let is_over = is_refused || listing.is_some() && trouble.status.is_some();
        for index in 0..self.live.len() {
            let Deployed { name, progress, .. } = &self.report.flows[index];
            let was_sent = *progress == Progress::Unknown;
            let now = listing.as_ref().and_then(|listing| match &self.live[index] {
                Some(live) => listing.with_id(&live.id),
                None => listing.called(name, None).filter(|_| was_sent),
            });
            match now {
                Some(now) if self.live[index].is_none() => self.arrived(index, now.clone()),
                Some(now) => self.live[index] = Some(now.clone()),
                None => {}
            }
        }
        for index in 0..self.live.len() {
            let is_whole = self.is_linked(index)
                && self.live[index].as_ref().is_some_and(|live| live.is_like(&self.wanted(index, live)));
            let progress = &mut self.report.flows[index].progress;
            *progress = match *progress {
                Progress::Unknown | Progress::Unlinked if is_whole => Progress::Done,
                Progress::Unknown if is_over => Progress::NotDone,
                other => other,
            };
        }
        if let Some(listing) = &listing {
            self.carriers = carriers_in(listing);
        }
    }

    fn finish(mut self) -> Report {
        let listing = self.listing;
        for ((flow, live), deployed) in self.release.flows.iter().zip(&self.live).zip(&mut self.report.flows) {
            let (name, notes) = (quoted(&flow.payload.name), &mut self.report.notes);
            if flow.payload.form == Form::Bare {
                notes.push(format!("A bare graph has no name, so {name} is named after its file."));
            }
            deployed.id = live.as_ref().map(|live| live.id.clone());
            let Some(live) = live.as_ref().filter(|_| deployed.action != Action::Skip) else { continue };
            let others = listed(listing.all_called(&live.name).map(|it| it.id.as_str()).filter(|id| *id != live.id));
            if !others.is_empty() {
                notes.push(format!(
                    "The server has more than one flow called {name}. These are left as they are: {others}."
                ));
            }
            let given = flow.payload.setting(TRIGGER_LANGUAGE.name).and_then(Json::as_str);
            if let Some((given, kept)) = given.zip(live.setting(TRIGGER_LANGUAGE.name).as_str()).filter(|(a, b)| a != b)
            {
                notes.push(format!(
                    "Turing never updates `triggerLanguage`, so {name} keeps {} in place of {}. \
                     To change it, delete the flow in Turing and deploy again.",
                    quoted(kept),
                    quoted(given)
                ));
            }
            if !live.is_enabled() && flow.payload.setting(ENABLED.name).is_none() {
                notes.push(format!("{name} is turned off on the server, and stays so."));
            }
        }
        let mut seen = FxHashSet::default();
        self.report.notes.retain(|note| seen.insert(note.clone()));
        self.report
    }
}

/// A spec has no positions, so those that someone has chosen in Turing's editor stay.
fn keep_positions(graph: &mut Json, live: &Live) {
    let positions: FxHashMap<&str, &Json> =
        live.nodes().filter_map(|node| Some((node["id"].as_str()?, node.get("position")?))).collect();
    for node in graph.get_mut("nodes").and_then(Json::as_array_mut).into_iter().flatten() {
        if let Some(&position) = node["id"].as_str().and_then(|id| positions.get(id)) {
            node["position"] = position.clone();
        }
    }
}

fn explained(mut trouble: Trouble) -> Trouble {
    if trouble.status == Some(422) {
        trouble.message += " (Turing updates no flow while a blocking evaluation of the agent fails)";
    }
    trouble
}

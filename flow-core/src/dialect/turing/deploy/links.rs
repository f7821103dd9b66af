//! The sub-flows and personas that nodes name, and what each of those ids stands for.

use super::Fault;
use super::live::{Listing, Named};
use super::release::{Member, Release, located};
use crate::check::Diagnostics;
use crate::check::names::{did_you_mean, listed, quoted};
use crate::check::shared::common::{DUPLICATE_ID, UNKNOWN_TARGET};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::check::is_server_id;
use crate::dialect::turing::file::{ChatFlow, trim};
use crate::tree::{At, Key};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Flow,
    Persona,
}

impl Kind {
    /// The field that holds the id, and the one that shows its name.
    fn fields(self) -> (&'static str, &'static str) {
        match self {
            Self::Flow => ("subFlowId", "subFlowName"),
            Self::Persona => ("personaId", "personaName"),
        }
    }

    /// The id and the name in `holder`, each empty if it has none.
    pub fn read(self, holder: &Json) -> Named {
        let ((id, name), text) = (self.fields(), |field: &str| holder[field].as_str().unwrap_or_default());
        Named { id: trim(text(id)).into(), name: text(name).into() }
    }

    pub fn write(self, holder: &mut Json, to: &Named) {
        let (id, name) = self.fields();
        if let Some(holder) = holder.as_object_mut() {
            holder.insert(id.into(), to.id.as_str().into());
            holder.insert(name.into(), to.name.as_str().into());
        }
    }
}

pub struct Reference {
    pub kind: Kind,
    /// The JSON pointer to its holder in the graph.
    pub pointer: String,
    pub written: Named,
    at: Key,
    /// False where the engine takes no notice of it.
    is_followed: bool,
}

/// Those of `flow`, whose graph in the wire form is `graph`.
pub fn references(flow: ChatFlow<'_>, graph: &Json) -> Vec<Reference> {
    let mut all = Vec::new();
    for (index, step) in flow.steps().enumerate() {
        let Some(fields) = step.fields else { continue };
        let mut add = |kind: Kind, holder: At<'_>, pointer: String, is_followed: bool, is_needed: bool| {
            let written = kind.read(graph.pointer(&pointer).unwrap_or(&Json::Null));
            // Where a node can do without one, a name alone is what is left of an id that was cleared.
            if !written.id.is_empty() || is_needed && !written.name.is_empty() {
                let at = holder.get(kind.fields().0).unwrap_or(holder).key();
                all.push(Reference { kind, pointer, written, at, is_followed });
            }
        };
        let data = format!("/nodes/{index}/data");
        let (speaks, calls) = (step.is(NodeType::Persona), step.node_type.is_some_and(NodeType::runs_sub_flow));
        add(Kind::Persona, fields, data.clone(), speaks, false);
        add(Kind::Flow, fields, data.clone(), calls, calls);
        for (row, option) in fields.list("switchOptions").enumerate() {
            add(Kind::Flow, option, format!("{data}/switchOptions/{row}"), step.is(NodeType::SubFlowSwitch), false);
        }
    }
    all
}

#[derive(Clone)]
pub enum Target {
    /// One of the release's flows.
    Flow(usize),
    /// One of its personas.
    Persona(usize),
    /// Something that only the server has.
    Live(Named),
}

pub type Link<'r> = (&'r Reference, Target);

enum Miss {
    Unknown,
    /// The names of all that it could mean.
    Ambiguous(Vec<String>),
    /// A server's id that no live flow uses. The API has no list of personas to look in.
    Unverified,
}

/// The links of each flow. `notes` gets what could not be made sure of.
pub fn resolve<'r>(
    release: &'r Release,
    live: &Listing,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<Link<'r>>>, Vec<Fault>> {
    let index = Index::of(release, live);
    let mut found = vec![Diagnostics::default(); release.sources.len()];
    let mut all = Vec::new();
    for flow in &release.flows {
        let (mut links, found) = (Vec::new(), &mut found[flow.source]);
        for reference in &flow.references {
            let Named { id, name } = &reference.written;
            let (noun, target) = match reference.kind {
                Kind::Flow => ("flow", index.flow(flow, &reference.written)),
                Kind::Persona => ("persona", index.persona(flow, &reference.written)),
            };
            match target {
                Ok(target) => links.push((reference, target)),
                Err(_) if !reference.is_followed => {}
                Err(Miss::Unverified) => notes.push(format!(
                    "{} uses the persona {}, which no file declares. It works only if this server has that id.",
                    quoted(&flow.payload.name),
                    quoted(id)
                )),
                Err(Miss::Ambiguous(names)) => {
                    let names = listed(names.iter().map(String::as_str));
                    let message = format!("other files give the id {} to more than one {noun}: {names}", quoted(id));
                    found.report(&DUPLICATE_ID, reference.at, message);
                }
                Err(Miss::Unknown) => {
                    let ids = index.ids(reference.kind).keys().copied();
                    let (sought, guess) = (
                        listed([id, name].into_iter().filter(|it| !it.is_empty()).map(String::as_str)),
                        found.guess(id, ids),
                    );
                    let message = format!(
                        "no {noun} in these files or on the server goes by {}{}",
                        sought.replace("` and `", "` or `"),
                        did_you_mean(guess)
                    );
                    found.report(&UNKNOWN_TARGET, reference.at, message);
                }
            }
        }
        all.push(links);
    }
    let mut faults = Vec::new();
    for (source, found) in found.into_iter().enumerate() {
        let findings = located(&release.sources[source].document, found);
        faults.extend(findings.into_iter().map(|finding| Fault { source, finding }));
    }
    if faults.is_empty() { Ok(all) } else { Err(faults) }
}

/// For each id, the flows that have or declare it, and the index of what it stands for there.
type Ids<'r> = FxHashMap<&'r str, Vec<(&'r Member, usize)>>;

struct Index<'r> {
    release: &'r Release,
    live: &'r Listing,
    flow_ids: Ids<'r>,
    persona_ids: Ids<'r>,
    flow_names: FxHashMap<&'r str, usize>,
    persona_names: FxHashMap<String, usize>,
}

impl<'r> Index<'r> {
    fn of(release: &'r Release, live: &'r Listing) -> Self {
        let (mut flow_ids, mut persona_ids) = (Ids::default(), Ids::default());
        for (index, flow) in release.flows.iter().enumerate() {
            if let Some(id) = &flow.id {
                flow_ids.entry(id.as_str()).or_default().push((flow, index));
            }
            for (id, persona) in flow.personas.iter().filter_map(|(id, persona)| Some((id.as_deref()?, *persona))) {
                persona_ids.entry(id).or_default().push((flow, persona));
            }
        }
        let flow_names = release.flows.iter().map(|flow| flow.payload.name.as_str()).zip(0..).collect();
        let persona_names = release.personas.iter().map(|persona| persona.name.to_lowercase()).zip(0..).collect();
        Self { release, live, flow_ids, persona_ids, flow_names, persona_names }
    }

    fn ids(&self, kind: Kind) -> &Ids<'r> {
        if kind == Kind::Flow { &self.flow_ids } else { &self.persona_ids }
    }

    /// The nearest bearer of the id: in the flow, in its file, or else the only one that fits in the other files.
    fn by_id(&self, kind: Kind, from: &Member, written: &Named) -> Result<Option<usize>, Miss> {
        let Some(bearers) = self.ids(kind).get(written.id.as_str()) else { return Ok(None) };
        let name = |index: usize| match kind {
            Kind::Flow => &self.release.flows[index].payload.name,
            Kind::Persona => &self.release.personas[index].name,
        };
        let is_sole = bearers.windows(2).all(|pair| pair[0].1 == pair[1].1);
        let nearest = (bearers.iter().find(|(flow, _)| flow.handle == from.handle))
            .or_else(|| bearers.iter().find(|(flow, _)| flow.source == from.source))
            .or_else(|| bearers.iter().find(|(_, index)| is_sole || *name(*index) == written.name));
        match nearest {
            Some((_, index)) => Ok(Some(*index)),
            None => Err(Miss::Ambiguous(bearers.iter().map(|(_, index)| name(*index).clone()).collect())),
        }
    }

    fn flow(&self, from: &Member, written: &Named) -> Result<Target, Miss> {
        if let Some(index) = self.by_id(Kind::Flow, from, written)? {
            return Ok(Target::Flow(index));
        }
        let ours = |name: &str| self.flow_names.get(name).copied().map(Target::Flow);
        if let Some(flow) = self.live.with_id(&written.id) {
            return Ok(ours(&flow.name).unwrap_or_else(|| Target::Live(flow.named())));
        }
        let names = || [written.name.as_str(), written.id.as_str()].into_iter().filter(|name| !name.is_empty());
        let theirs = |name: &str| self.live.called(name, None).map(|flow| Target::Live(flow.named()));
        names().find_map(ours).or_else(|| names().find_map(theirs)).ok_or(Miss::Unknown)
    }

    fn persona(&self, from: &Member, written: &Named) -> Result<Target, Miss> {
        if let Some(index) = self.by_id(Kind::Persona, from, written)? {
            return Ok(Target::Persona(index));
        }
        let names = || [&written.name, &written.id].into_iter().map(|name| name.to_lowercase());
        let ours = names().find_map(|name| self.persona_names.get(&name).copied().map(Target::Persona));
        let theirs = || {
            let by_name = || names().find_map(|name| self.live.persona_called(&name));
            self.live.persona_with_id(&written.id).or_else(by_name).cloned().map(Target::Live)
        };
        ours.or_else(theirs).ok_or(if is_server_id(&written.id) { Miss::Unverified } else { Miss::Unknown })
    }
}

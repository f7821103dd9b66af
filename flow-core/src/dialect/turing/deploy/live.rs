//! The flows that the server has, and how they differ from what is wanted.

use super::links::Kind;
use super::payload::{is_unset, unfolded};
use super::release::Release;
use super::{Connection, Map, Request, Trouble};
use crate::compare::{Authorship, Comparison};
use crate::dialect::turing::catalog::settings::{self, ENABLED, GUARDRAIL, TRIGGER_MODE};
use crate::dialect::turing::file::DEFINITION;
use crate::document::Document;
use crate::tree::KeyMaker;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

/// The first segment of the flows' addresses.
pub const FLOWS: &str = "chat-flow";

/// Server-only settings that an update does not write.
const NOT_UPDATED: &[&str] = &["installedFromRecipe", "installedRecipeVersion", "experimentSuccessMetric"];

#[derive(Clone, PartialEq, Eq)]
pub struct Named {
    pub id: String,
    pub name: String,
}

#[derive(Clone)]
pub struct Live {
    pub id: String,
    pub name: String,
    /// All but the graph.
    pub settings: Map,
    pub graph: Json,
}

impl Live {
    /// None for the empty flow, with which the server answers for an id that it does not know.
    pub fn of(flow: Json) -> Option<Self> {
        let Json::Object(mut settings) = flow else { return None };
        let id = settings.get("id")?.as_str().filter(|id| !id.is_empty())?.to_owned();
        let name = settings.get("name").and_then(Json::as_str).unwrap_or_default().to_owned();
        let graph = unfolded(&settings.shift_remove(DEFINITION).unwrap_or_default());
        Some(Self { id, name, settings, graph })
    }

    pub fn named(&self) -> Named {
        Named { id: self.id.clone(), name: self.name.clone() }
    }

    pub fn setting(&self, name: &str) -> &Json {
        self.settings.get(name).unwrap_or(&Json::Null)
    }

    pub fn is_enabled(&self) -> bool {
        *self.setting(ENABLED.name) != 0
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Json> {
        self.graph["nodes"].as_array().into_iter().flatten()
    }

    /// The body of an update.
    pub fn body(&self) -> Json {
        let mut body = self.settings.clone();
        body.insert(DEFINITION.into(), self.graph.to_string().into());
        body.into()
    }

    /// Whether an update to `wanted` would change nothing.
    pub fn is_like(&self, wanted: &Self) -> bool {
        self.graph == wanted.graph && updated_settings().all(|name| is_alike(self.setting(name), wanted.setting(name)))
    }

    /// None if what is live cannot be read as a flow.
    pub fn changes_to(&self, wanted: &Self) -> Option<Comparison> {
        let open = |flow: &Self| {
            let mut shown = Map::from_iter([("name".to_owned(), json!(flow.name))]);
            for name in updated_settings() {
                let side = if is_alike(self.setting(name), flow.setting(name)) { self } else { flow };
                shown.extend(Some(side.setting(name)).filter(|it| !it.is_null()).map(|it| (name.into(), it.clone())));
            }
            shown.insert(DEFINITION.into(), flow.graph.to_string().into());
            Document::open(&format!("{:#}", json!({ "chatFlow": shown }))).ok()
        };
        let old = open(self)?;
        let new = open(wanted)?.keyed_like(&old, &mut KeyMaker::seeded(0));
        Some(Comparison::of(&old, &new, &Authorship::default()))
    }
}

fn updated_settings() -> impl Iterator<Item = &'static str> {
    let common = ["description", "triggerDescription", ENABLED.name, GUARDRAIL.name, TRIGGER_MODE.name];
    common.into_iter().chain(settings::server_only().filter(|name| !NOT_UPDATED.contains(name)))
}

/// The server gives back in its own spelling what is unset, a moment, or JSON in a text.
fn is_alike(one: &Json, other: &Json) -> bool {
    let is_off = |value: &Json| is_unset(value) || *value == false;
    let moment = |value: &Json| value.as_str()?.parse::<jiff::Timestamp>().ok();
    unfolded(one) == unfolded(other)
        || is_off(one) && is_off(other)
        || moment(one).is_some_and(|it| Some(it) == moment(other))
}

pub struct Listing {
    flows: Vec<Live>,
    by_id: FxHashMap<String, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// The personas that live flows use, by their names in lower case. The API lists them in no other way.
    personas: FxHashMap<String, Vec<Named>>,
}

impl Listing {
    pub fn fetch(connection: &mut dyn Connection, release: &Release) -> Result<Self, Trouble> {
        let Json::Array(flows) = connection.send(&[FLOWS], Request::Get)? else {
            return Err(Trouble::from("the server's list of flows is not a list".to_owned()));
        };
        let flows: Vec<Live> = flows.into_iter().filter_map(Live::of).collect();
        // An update by Turing's own tool leaves the files' ids in a flow, where they stand for nothing.
        let declared = release.flows.iter().flat_map(|flow| &flow.personas).filter_map(|(id, _)| id.as_deref());
        let mut dead: FxHashSet<&str> = declared.chain(release.personas.iter().map(|it| it.handle.as_str())).collect();
        // So may an export from another server that was deployed before its personas were declared.
        let names: FxHashSet<String> = release.personas.iter().map(|it| it.name.to_lowercase()).collect();
        let uses = release.flows.iter().flat_map(|flow| &flow.references).filter(|it| it.kind == Kind::Persona);
        dead.extend(uses.filter(|it| names.contains(&it.written.name.to_lowercase())).map(|it| it.written.id.as_str()));
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        let mut personas = FxHashMap::<String, Vec<Named>>::default();
        for (index, flow) in flows.iter().enumerate() {
            by_name.entry(flow.name.clone()).or_default().push(index);
            for used in flow.nodes().map(|node| Kind::Persona.read(&node["data"])) {
                if !used.id.is_empty() && !used.name.is_empty() && !dead.contains(used.id.as_str()) {
                    let known = personas.entry(used.name.to_lowercase()).or_default();
                    if known.iter().all(|other| other.id != used.id) {
                        known.push(used);
                    }
                }
            }
        }
        let by_id = flows.iter().map(|flow| flow.id.clone()).zip(0..).collect();
        Ok(Self { flows, by_id, by_name, personas })
    }

    pub fn with_id(&self, id: &str) -> Option<&Live> {
        self.flows.get(*self.by_id.get(id)?)
    }

    pub fn all_called(&self, name: &str) -> impl Iterator<Item = &Live> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.flows[index])
    }

    /// Of several, the one with `id`, or else the last that is turned on, or else the last.
    pub fn called(&self, name: &str, id: Option<&str>) -> Option<&Live> {
        self.all_called(name).max_by_key(|flow| (Some(flow.id.as_str()) == id, flow.is_enabled()))
    }

    /// None too if the live flows disagree about its id.
    pub fn persona_called(&self, name: &str) -> Option<&Named> {
        self.personas.get(&name.to_lowercase()).filter(|known| known.len() == 1)?.first()
    }

    pub fn persona_with_id(&self, id: &str) -> Option<&Named> {
        self.personas.values().flatten().find(|persona| persona.id == id)
    }
}

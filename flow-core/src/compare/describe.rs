//! Putting deeds into words, in running order.

use super::details::Details;
use super::fold::{self, Deed, Topic};
use super::renames::{Rename, Renames};
use super::side::{Age, Sides, Unit};
use super::walk::{Difference, Differs, Pair};
use super::{Authorship, Change, Detail, Verb, tests, waivers};
use crate::catalog::{Control, Worded};
use crate::check::{Place, names};
use crate::document::labels::Label;
use crate::references::Kind;
use crate::tree::{At, Key};
use crate::view::{Flow, Node, Start};
use crate::words::counted;
use rustc_hash::FxHashMap;

pub(super) fn changes<'d>(sides: &Sides<'d>, differences: Vec<Difference<'d>>, authorship: &Authorship) -> Vec<Change> {
    let [old, new] = [&sides.old.document.content, &sides.new.document.content];
    if differences.is_empty() && old.waivers == new.waivers && old.kept == new.kept {
        return Vec::new();
    }
    let renames = Renames::among(sides, &differences);
    let mut teller = Teller { sides, renames: &renames, details: Details::new(sides) };
    let deeds = fold::deeds(sides, &mut teller.details.labels, &renames, differences);
    let mut changes: Vec<Change> = deeds.iter().map(|deed| teller.change(deed, authorship)).collect();
    changes.extend(waivers::changes(&teller, authorship));
    let ranks = ranks(sides);
    let rank = |owner: Option<Key>| owner.and_then(|key| ranks.get(&key)).copied();
    changes.sort_by_key(|change| {
        let [flow, node] = [&change.flow, &change.node].map(|owner| rank(owner.as_ref().map(|owner| owner.key)));
        (flow, node, change.edge.is_some())
    });
    changes.extend(tests::changes(&teller, authorship));
    changes
}

/// The place of each flow and node in the telling. One that is gone follows the last before it that is not.
fn ranks(sides: &Sides<'_>) -> FxHashMap<Key, (usize, usize)> {
    let in_order = |flow: &Flow| -> Vec<Key> {
        [flow.key].into_iter().chain(flow.running_order().all().map(|index| flow.nodes()[index].key)).collect()
    };
    let [old, new] = [&sides.old, &sides.new].map(|side| side.document.view().flows().iter().flat_map(in_order));
    let mut ranks: FxHashMap<Key, (usize, usize)> = new.zip((0..).map(|rank| (rank, 0))).collect();
    let mut last = (0, 0);
    for key in old {
        last = *ranks.entry(sides.now(key)).or_insert((last.0, last.1 + 1));
    }
    ranks
}

pub(super) fn exit_label<'d>(place: Place<'d>) -> &'d str {
    let row = place.node.zip(place.edge).and_then(|(node, edge)| node.exits.get(edge.row));
    let label = row.map(|exit| &exit.label).or(place.edge.map(|edge| &edge.label));
    label.map(|label| label.as_str()).filter(|label| !label.is_empty()).unwrap_or("Next")
}

pub(super) struct Teller<'d, 's> {
    pub sides: &'s Sides<'d>,
    pub renames: &'s Renames<'d>,
    pub details: Details<'d, 's>,
}

type Told = (Verb, String, Vec<Detail>);

impl<'d> Teller<'d, '_> {
    /// A change at that place, as yet without details or authors.
    pub fn placed(&self, verb: Verb, summary: String, at: Key, place: Option<Place<'d>>) -> Change {
        let [flow, node] = [place.map(|place| place.flow_owner()), place.and_then(|place| place.node_owner())];
        let is_old = |key| self.sides.new.own_place(key).is_none();
        let [flow, node] = [flow, node].map(|owner| {
            owner.map(|mut owner| {
                owner.key = if is_old(owner.key) { self.sides.now(owner.key) } else { owner.key };
                owner
            })
        });
        let edge = place.and_then(|place| Some(place.edge?.key));
        Change { verb, summary, at, flow, node, edge, parts: Vec::new(), details: Vec::new(), authors: Vec::new() }
    }

    /// In backticks, which it therefore cannot hold itself.
    pub fn quoted(&self, name: &str) -> String {
        names::quoted(&self.details.mask(name).replace('`', "'").replace(char::is_control, " "))
    }

    pub fn subject(&self, place: Option<Place<'d>>) -> String {
        match place {
            Some(place @ Place { edge: Some(_), .. }) => format!("the exit {}", self.exit(place)),
            Some(Place { node: Some(node), .. }) => self.quoted(&node.title),
            Some(Place { flow, .. }) if self.sides.new.document.view().flows().len() > 1 => {
                format!("the flow {}", self.quoted(flow.label()))
            }
            Some(_) => "the flow".into(),
            None => "the file".into(),
        }
    }

    fn exit(&self, place: Place<'d>) -> String {
        let label = self.quoted(exit_label(place));
        place.node.map_or(label.clone(), |node| format!("{label} of {}", self.quoted(&node.title)))
    }

    fn change(&mut self, deed: &Deed<'d>, authorship: &Authorship) -> Change {
        let first = &deed.differences[0].what;
        let (age, at) = match deed.topic {
            Topic::Unit(age, key) => self.sides.of(age).document.get(key).map(|at| (age, at)),
            Topic::Rename(index) => Some((Age::New, self.renames.all[index].at)),
            _ => first.entry(),
        }
        .unwrap_or((Age::New, self.sides.new.document.root()));
        let mut place = self.sides.place_now(age, at);
        let (verb, summary, details) = match (deed.topic, first) {
            (Topic::Unit(..), _) => {
                place = self.sides.of(age).place(at);
                self.unit(deed, age, place)
            }
            (Topic::Rename(index), _) => self.rename(&self.renames.all[index], deed.differences.len() - 1, place),
            (Topic::Target(_) | Topic::Source(_) | Topic::Start(_), _) => self.end(deed.topic, first, place),
            (_, Differs::Name(pair)) => self.name(*pair, place),
            (_, Differs::Order(among)) => {
                let exits = among.first().and_then(|pair| self.sides.new.own_place(pair[1].key()));
                place = exits.filter(|it| it.edge.is_some()).map(|it| Place { edge: None, ..it }).or(place);
                self.order(among, at, place)
            }
            (_, Differs::Wrapping(pair)) => self.wrapping(*pair, place),
            _ => self.field(deed, age, at, place),
        };
        let mut change = self.placed(verb, summary, at.key(), place);
        change.details = details;
        change.authors = authorship.who(|touches| deed.differences.iter().any(|it| it.is_touched(self.sides, touches)));
        for difference in &deed.differences {
            let Differs::Only(age, at) = difference.what else { continue };
            let is_drawn = |key: &Key| matches!(self.sides.of(age).unit(*key), Some(Unit::Node(_) | Unit::Edge(_)));
            change.parts.extend(at.descendants().map(At::key).filter(is_drawn));
        }
        change
    }

    fn unit(&mut self, deed: &Deed<'d>, age: Age, place: Option<Place<'d>>) -> Told {
        let (verb, done, leads) =
            if age == Age::New { (Verb::Added, "Added", "leads") } else { (Verb::Removed, "Removed", "led") };
        let what = match place {
            Some(place @ Place { flow, edge: Some(edge), .. }) => {
                let to = self.node(flow, edge.target.id.as_deref());
                format!(
                    "the exit {}, which {leads} {}",
                    self.exit(place),
                    to.map_or("nowhere".into(), |to| format!("to {to}"))
                )
            }
            Some(Place { node: Some(node), .. }) => {
                format!("the node {} ({})", self.quoted(&node.title), node.kind.label)
            }
            Some(Place { flow, .. }) => {
                format!("the flow {}, with {}", self.quoted(flow.label()), counted(flow.nodes().len(), "node"))
            }
            None => "an entry".into(),
        };
        (verb, format!("{done} {what}"), self.details.of(deed.differences.iter().map(|it| &it.what), place))
    }

    fn rename(&self, rename: &Rename<'d>, references: usize, place: Option<Place<'d>>) -> Told {
        let [from, to] = [&rename.from, &rename.to].map(|name| self.quoted(name));
        let title = place.and_then(|place| place.node).map(|node| &node.title).filter(|title| **title != rename.to);
        let mut summary = match (rename.kind, title) {
            (Kind::Node, Some(title)) => format!("Renamed the id of {} from {from} to {to}", self.quoted(title)),
            (Kind::Edge, Some(title)) => format!("Renamed the exit {from} of {} to {to}", self.quoted(title)),
            (kind, _) => format!("Renamed the {} {from} to {to}", kind.noun()),
        };
        if references > 0 {
            summary += &format!(", and {} with it", counted(references, "reference"));
        }
        (Verb::Renamed, summary, Vec::new())
    }

    /// What the node with that id is called, or the id if there is none.
    fn node(&self, flow: &Flow, id: Option<&str>) -> Option<String> {
        let id = id.filter(|id| !id.is_empty())?;
        Some(self.quoted(flow.node_named(id).map_or(id, |node: &Node| &node.title)))
    }

    fn end(&self, topic: Topic, what: &Differs<'d>, place: Option<Place<'d>>) -> Told {
        let entries = match *what {
            Differs::Only(Age::Old, at) => [Some(at), None],
            Differs::Value([old, new]) => [Some(old), Some(new)],
            _ => [None, what.entry().map(|(_, at)| at)],
        };
        let named = |age: Age, at: Option<At<'d>>| self.node(self.sides.of(age).place(at?)?.flow, at?.as_shown());
        let [mut was, mut is] = [named(Age::Old, entries[0]), named(Age::New, entries[1])];
        if was == is {
            [was, is] = entries.map(|at| at.and_then(At::as_shown).map(|id| self.quoted(id)));
        }
        let exit = place.map(|place| self.exit(place)).unwrap_or_default();
        let (subject, does) = match (topic, place) {
            (Topic::Source(_), Some(place)) => (format!("The exit {}", self.quoted(exit_label(place))), "leaves"),
            (Topic::Target(_), _) => (exit, "leads to"),
            (_, Some(Place { flow, .. })) if matches!(flow.start, Start::Named(_)) && flow.key != Key::ROOT => {
                (format!("The flow {}", self.quoted(flow.label())), "starts at")
            }
            _ => ("The flow".into(), "starts at"),
        };
        let summary = match (was, is) {
            (Some(was), Some(is)) => format!("{subject} now {does} {is}, not {was}"),
            (None, Some(is)) => format!("{subject} now {does} {is}"),
            (Some(was), None) => format!("{subject} no longer {does} {was}"),
            (None, None) => format!("{subject} still {does} no node, but says so in another way"),
        };
        (Verb::Retargeted, summary, Vec::new())
    }

    fn name(&mut self, [old, new]: Pair<'d>, place: Option<Place<'d>>) -> Told {
        let [from, to] = [(Age::Old, old), (Age::New, new)].map(|(age, at)| match self.details.labels.on(age).of(at) {
            Some(Label::Field(field)) => format!("“{}”", field.label),
            _ => self.quoted(at.name()),
        });
        let holder = new.parent().and_then(|parent| self.sides.new.place(parent)).or(place);
        let details = vec![self.details.replaced("Name in the file", old.name(), new.name())];
        (Verb::Renamed, format!("Renamed {from} to {to} in {}", self.subject(holder)), details)
    }

    fn order(&mut self, among: &[Pair<'d>], holder: At<'d>, place: Option<Place<'d>>) -> Told {
        let what = match among.first().and_then(|pair| self.sides.new.unit(pair[1].key())) {
            Some(Unit::Flow(_)) => "the flows".into(),
            Some(Unit::Node(_)) => "which node comes first, and so counts, among the nodes".into(),
            Some(Unit::Edge(_)) => "the exits".into(),
            None => self.label(Age::New, holder),
        };
        let mut names = FxHashMap::default();
        for [old, new] in among {
            let name = match (self.sides.new.unit(new.key()), self.sides.new.own_place(new.key())) {
                (Some(Unit::Flow(flow)), _) => flow.label().into(),
                (Some(Unit::Node(node)), _) => node.title.to_string(),
                (_, Some(place)) => exit_label(place).into(),
                _ => self.details.labels.on(Age::New).name(*new),
            };
            names.insert(old.key(), name);
        }
        let before = among.first().and_then(|pair| pair[0].parent()).into_iter().flat_map(At::children);
        let [old, new] = [before.collect::<Vec<_>>(), among.iter().map(|pair| pair[0]).collect()].map(|entries| {
            entries.iter().filter_map(|at| names.get(&at.key())).map(String::as_str).collect::<Vec<_>>().join(" · ")
        });
        let details = vec![self.details.replaced("Order", &old, &new)];
        (Verb::Reordered, format!("Reordered {what} of {}", self.subject(place)), details)
    }

    fn wrapping(&mut self, [old, new]: Pair<'d>, place: Option<Place<'d>>) -> Told {
        let summary = match (old.parent(), new.parent()) {
            (None, _) => format!("Made the file a bundle, which holds {}", self.subject(place)),
            (_, None) => "Made the file a single flow, in place of a bundle".into(),
            _ if self.sides.new.unit(new.key()).is_some() => format!("Changed how {} is written", self.subject(place)),
            _ => format!("Changed how {} of {} is stored", self.label(Age::New, new), self.subject(place)),
        };
        (Verb::Changed, summary, Vec::new())
    }

    fn label(&mut self, age: Age, at: At<'d>) -> String {
        let path = self.details.labels.on(age).path(at);
        format!("“{}”", self.details.mask(&path).replace('`', "'").replace(char::is_control, " "))
    }

    fn field(&mut self, deed: &Deed<'d>, age: Age, at: At<'d>, place: Option<Place<'d>>) -> Told {
        let anchor = self.details.labels.on(age).anchor(at);
        let (label, subject) = (self.label(age, anchor), self.subject(place));
        let details = self.details.of(deed.differences.iter().map(|it| &it.what), self.sides.of(age).place(at));
        let (known, field) = (self.details.labels.on(age).of(anchor), self.details.labels.on(age).field(at));
        let is_whole = deed.differences.len() == 1 && anchor.key() == at.key();
        let is_lone = is_whole && matches!(deed.differences[0].what, Differs::Only(..));
        let is_rewording = |it: &Difference<'d>| matches!(it.what, Differs::Value(pair) if pair.iter().all(|at| at.as_str().is_some()));
        let is_switch = is_whole && field.is_some_and(|field| field.control == Control::Toggle);
        let (verb, summary) = match (known, age, at.as_bool()) {
            (Some(Label::Member(of)), ..) if is_lone => {
                let name = self.details.labels.on(age).name(at);
                let what = format!("the {} {}", of.noun, self.quoted(&name));
                match age {
                    Age::New => (Verb::Added, format!("Added {what} to {subject}")),
                    Age::Old => (Verb::Removed, format!("Removed {what} from {subject}")),
                }
            }
            (_, Age::New, Some(is_on)) if is_switch => {
                let state = if is_on { "on" } else { "off" };
                return (Verb::Changed, format!("Turned {state} {label} for {subject}"), Vec::new());
            }
            (_, Age::New, _) if is_lone => (Verb::Changed, format!("Set {label} of {subject}")),
            (_, Age::Old, _) if is_lone => (Verb::Changed, format!("Cleared {label} of {subject}")),
            _ if field.is_some_and(|field| field.worded == Worded::Yes)
                && deed.differences.iter().all(is_rewording) =>
            {
                (Verb::Changed, format!("Reworded {label} of {subject}"))
            }
            _ => (Verb::Changed, format!("Changed {label} of {subject}")),
        };
        (verb, summary, details)
    }
}

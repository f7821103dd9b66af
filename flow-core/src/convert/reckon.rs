//! From a converter's ledger to an account of the whole file, in which nothing can be left out.

use super::ledger::Mark;
use super::neutral::humanised;
use super::{Coverage, Fate, Item, Ledger, Subject};
use crate::catalog::Control;
use crate::check::{Owner, Paths, Place};
use crate::dialect::positions;
use crate::document::labels::Labels;
use crate::document::{Document, Sought};
use crate::secrets::Secrets;
use crate::syntax::{Lines, WriteError};
use crate::tree::{At, Key};
use crate::view::Positions;
use crate::words::shortened;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const LONGEST_NAME: usize = 120;
const LONGEST_EXIT: usize = 32;

/// An item before it is named.
struct Entry<'d> {
    at: At<'d>,
    subject: Subject,
    /// The flow, node or edge that it is or lies in.
    place: Option<Place<'d>>,
    mark: Mark,
    follows: bool,
    /// It holds nothing, or is clerical, so it counts neither for nor against its owner.
    is_slight: bool,
}

struct Reckoner<'d, 'p> {
    ledger: &'p Ledger,
    places: &'p FxHashMap<Key, Place<'d>>,
    labels: Labels<'d, 'p>,
    entries: Vec<Entry<'d>>,
    unclaimed: Mark,
    blank: Mark,
    summed: Mark,
}

/// What has been found at or below an entry.
#[derive(Clone, Copy, Default)]
struct Found {
    has_label: bool,
    has_place: bool,
}

impl Document {
    pub fn coverage(&self, ledger: &Ledger) -> Result<Coverage, WriteError> {
        let places = self.places();
        let mark = |fate, why: &str| Mark { fate, why: Some(why.into()) };
        let mut reckoner = Reckoner {
            ledger,
            places: &places,
            labels: Labels::new(self, &places),
            entries: Vec::new(),
            unclaimed: mark(Fate::Dropped, UNCLAIMED),
            blank: mark(Fate::Carried, "It is empty, so there is nothing to carry."),
            summed: mark(Fate::Approximated, "Some of what is in it is approximated or dropped."),
        };
        reckoner.visit(self.root(), None, None);
        let mut items = reckoner.items(self)?;
        if let Some(origins) = &self.content.origins {
            let lost = items.iter_mut().filter(|item| item.fate != Fate::Carried);
            let (lost, sought): (Vec<_>, Vec<_>) =
                lost.filter_map(|item| self.get(item.key).map(|at| (item, Sought::Name(at)))).unzip();
            for (item, origin) in lost.into_iter().zip(origins.find(self.root(), &sought)) {
                (item.position, item.module) = (origin.position, Some(origin.module));
            }
        }
        Ok(Coverage::of(items))
    }
}

/// The reason given for a value that the converter did not speak of.
pub const UNCLAIMED: &str = "The new format has no place for it.";

impl<'d> Reckoner<'d, '_> {
    /// `around` is the loss of something that holds the entry. A tree is only so deep, so this may recurse.
    fn visit(&mut self, at: At<'d>, place: Option<Place<'d>>, around: Option<&Mark>) -> Found {
        let ledger = self.ledger;
        let own = ledger.marks.get(&at.key());
        if let Some(&place) = self.places.get(&at.key()) {
            self.visit_owner(at, place, own, around);
            return Found { has_label: true, has_place: true };
        }
        let (given, follows) = worse(own, around);
        let is_labelled = at.parent().is_some() && self.labels.of(at).is_some();
        let field = |mark: &Mark, is_slight| Entry {
            at,
            subject: Subject::Field,
            place,
            mark: mark.clone(),
            follows,
            is_slight,
        };
        if at.first_child().is_none() {
            let is_blank = at.is_null() || at.value().is_container() || at.as_str() == Some("");
            let mark = match given {
                Some(mark) if !is_blank || follows || matches!(mark.fate, Fate::Approximated | Fate::Unmapped) => mark,
                _ if is_blank => &self.blank,
                _ => &self.unclaimed,
            };
            let entry = field(mark, is_blank && mark.fate == Fate::Carried);
            self.entries.push(entry);
            return Found { has_label: is_labelled, has_place: false };
        }
        let first = self.entries.len();
        let mut below = Found::default();
        for child in at.children() {
            let found = self.visit(child, place, given.filter(|mark| mark.fate.is_lost()));
            below =
                Found { has_label: below.has_label || found.has_label, has_place: below.has_place || found.has_place };
        }
        let inner = &self.entries[first..];
        let mut telling = inner.iter().filter(|entry| !entry.is_slight).map(|entry| &entry.mark);
        let common = telling.next().filter(|mark| telling.all(|other| other == *mark)).cloned();
        let is_hollow = inner.iter().all(|entry| entry.is_slight);
        let own = own.filter(|own| own.fate != Fate::Carried && !follows);
        // What goes one way as a whole is one field, unless the editor shows its parts as fields.
        let is_whole = !below.has_place
            && at.parent().is_some()
            && (!below.has_label || own.is_some_and(|own| own.fate.is_lost()));
        match common.or_else(|| is_hollow.then(|| self.blank.clone())).filter(|_| is_whole) {
            Some(common) if own.is_none_or(|own| common.fate == Fate::Carried || *own == common) => {
                self.entries.truncate(first);
                self.entries.push(field(own.unwrap_or(&common), is_hollow && own.is_none()));
            }
            _ => {
                if let Some(own) = own {
                    self.entries[first..].iter_mut().for_each(|entry| entry.follows |= entry.mark == *own);
                    self.entries.insert(first, field(own, false));
                }
            }
        }
        Found { has_label: is_labelled || below.has_label, ..below }
    }

    fn visit_owner(&mut self, at: At<'d>, place: Place<'d>, own: Option<&Mark>, around: Option<&Mark>) {
        let subject = place.edge.map(|_| Subject::Edge).or(place.node.map(|_| Subject::Node)).unwrap_or(Subject::Flow);
        let (given, follows) = worse(own, around);
        let (index, mark) = (self.entries.len(), given.unwrap_or(&self.unclaimed).clone());
        self.entries.push(Entry { at, subject, place: Some(place), mark, follows, is_slight: false });
        for child in at.children() {
            self.visit(child, Some(place), given.filter(|mark| mark.fate.is_lost()));
        }
        for entry in self.entries[index + 1..].iter_mut().filter(|entry| entry.mark.fate != Fate::Carried) {
            let is_its_field = entry.subject == Subject::Field && entry.place.is_some_and(|it| it.key() == at.key());
            entry.is_slight |=
                is_its_field && subject != Subject::Flow && is_clerical(entry.at, place, &mut self.labels);
        }
        let Some((owner, inner)) = self.entries[index..].split_first_mut() else { return };
        let has_survivor = inner.iter().any(|entry| !entry.is_slight && !entry.mark.fate.is_lost());
        if given.map_or(!has_survivor, |mark| mark.fate != Fate::Carried) {
            inner.iter_mut().for_each(|entry| entry.follows |= entry.mark == owner.mark);
            return;
        }
        let is_its_own =
            |entry: &&Entry<'_>| subject == Subject::Flow || entry.place.is_some_and(|it| it.key() == at.key());
        (owner.mark, owner.follows) =
            match inner.iter().filter(is_its_own).any(|entry| !entry.is_slight && entry.mark.fate != Fate::Carried) {
                true => (self.summed.clone(), true),
                false => (Mark { fate: Fate::Carried, why: None }, false),
            };
    }

    fn items(mut self, document: &'d Document) -> Result<Vec<Item>, WriteError> {
        let (text, tree) = document.as_exported()?;
        let (lines, paths, secrets) = (Lines::new(&text), Paths::under(document.root()), Secrets::of(document.root()));
        let shown = |text: &str| secrets.mask_own(&text[..text.floor_char_boundary(8 * LONGEST_NAME)]);
        let mut masks = FxHashMap::<Arc<str>, Arc<str>>::default();
        let mut masked = |text: Arc<str>| masks.entry(text).or_insert_with_key(|it| secrets.mask(it).into()).clone();
        let mut owners = FxHashMap::<(Key, Subject), Arc<Owner>>::default();
        let mut owner = |key, subject, id: &str| {
            owners.entry((key, subject)).or_insert_with(|| Arc::new(Owner { key, id: shown(id) })).clone()
        };
        let item = |Entry { at, subject, place, mark, follows, .. }: Entry<'d>| {
            let label = match (subject, place) {
                (Subject::Flow, Some(place)) => shown(place.flow.label()),
                (Subject::Node, Some(Place { node: Some(node), .. })) => shown(
                    [&node.title, &node.id].into_iter().find(|it| !it.is_empty()).map_or(node.kind.label, |it| it),
                ),
                (Subject::Edge, Some(place)) => shown(&edge_label(place)),
                _ => shown(&field_label(at, &mut self.labels)),
            };
            let outcome = self.ledger.outcomes.get(&at.key());
            Item {
                subject,
                key: at.key(),
                label,
                path: shown(&paths.of(at)),
                position: lines.position(tree.get(at.key()).unwrap_or(tree.root()).span().start as usize),
                module: None,
                flow: place.map(|Place { flow, .. }| owner(flow.key, Subject::Flow, flow.id_or_name())),
                node: place.and_then(|place| place.node).map(|node| owner(node.key, Subject::Node, &node.id)),
                edge: place.and_then(|place| Some(place.edge?.key)),
                edge_label: place
                    .filter(|place| place.edge.is_some() && subject == Subject::Field)
                    .map(|place| shown(&edge_label(place))),
                fate: mark.fate,
                reason: mark.why.map(&mut masked),
                follows,
                became: outcome.map(|outcome| shown(&outcome.what)),
                sort: outcome.and_then(|outcome| outcome.sort.clone()).map(&mut masked),
            }
        };
        Ok(self.entries.into_iter().map(item).collect())
    }
}

/// Whether a field only names, draws or annotates its node or edge, so that no conversation differs for its loss.
fn is_clerical<'d>(field: At<'d>, place: Place<'d>, labels: &mut Labels<'d, '_>) -> bool {
    let is_direct = field.parent().is_some_and(|parent| parent.key() == place.key());
    let is_title = place.edge.is_none() && place.node.is_some_and(|node| field.as_str() == Some(&node.title));
    let draws = if place.edge.is_some() { positions::draws_edge } else { positions::draws_node };
    let is_drawing = place.flow.positions == Positions::InFile && draws(field.name());
    let is_caption = place.edge.is_some() && field.name() == "label";
    // What the catalog lacks, no runtime reads.
    let is_unread = field.first_child().is_none() && labels.of(field).is_none();
    is_direct && (field.name() == "id" || is_drawing || is_unread)
        || (is_title || is_direct && is_caption)
            && labels.field(field).is_some_and(|it| matches!(it.control, Control::Line | Control::NodeId))
}

/// What the editor calls a field. The items of a list are told apart by what they say.
fn field_label<'d>(field: At<'d>, labels: &mut Labels<'d, '_>) -> String {
    let mut label = labels.path(field);
    let is_uncatalogued = labels.of(field).is_none() && labels.anchor(field).key() == field.key();
    if let Some(name) = field.full_name().filter(|_| is_uncatalogued)
        && let Some(lead) = label.strip_suffix(name.as_str())
    {
        label = [lead, &in_words(name.as_str())].concat();
    }
    label.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    match field.as_shown().filter(|text| field.full_name().is_none() && text.len() <= LONGEST_EXIT) {
        Some(text) => format!("{label} › {text}"),
        None => label,
    }
}

/// `flow_stage` and `flowStage` are both "Flow stage".
fn in_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        match letter.is_ascii_uppercase() && words.ends_with(|last: char| last.is_ascii_lowercase()) {
            true => words.extend([' ', letter.to_ascii_lowercase()]),
            false => words.push(letter),
        }
    }
    humanised(&words)
}

/// The mark that counts, and whether it is that of something around the entry.
fn worse<'m>(own: Option<&'m Mark>, around: Option<&'m Mark>) -> (Option<&'m Mark>, bool) {
    match own.filter(|own| around.is_none_or(|around| own.fate > around.fate)) {
        Some(own) => (Some(own), false),
        None => (around, around.is_some()),
    }
}

/// Such as "Yes → Book a table".
fn edge_label(Place { flow, node, edge }: Place<'_>) -> String {
    let exit = node.zip(edge).and_then(|(node, edge)| node.exits.get(edge.row)).map_or("", |exit| &exit.label);
    let target = edge.and_then(|edge| flow.target_of(edge).map(|node| &node.title).or(edge.target.id.as_ref()));
    let target = target.map_or("nowhere", |title| title.as_str());
    format!("{} → {target:.LONGEST_NAME$}", shortened(exit, LONGEST_EXIT)).trim_start().into()
}

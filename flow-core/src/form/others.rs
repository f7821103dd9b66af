//! The entries that neither the catalog nor the canvas accounts for.

use super::{Form, Input};
use crate::catalog::Control;
use crate::dialect::{Section, Subject, positions};
use crate::tree::{At, Key, Value};
use crate::view::{Flow, Positions, Role};
use rustc_hash::FxHashSet;

pub fn of_subject(root: At<'_>, flow: &Flow, subject: Subject<'_>, sections: &[Section], form: &Form) -> Vec<Input> {
    let get = |key: Key| root.tree().get(key);
    let (key, drawn): (Key, Vec<Option<At<'_>>>) = match subject {
        // Nodes and edges stand together in their lists, so those at either end lead to the lists.
        Subject::Flow => {
            let nodes = [flow.nodes().first(), flow.nodes().last()].into_iter().flatten().map(|node| node.key);
            let step = flow.nodes().iter().find(|node| node.role != Role::Anywhere).map(|node| node.key);
            (flow.key, nodes.chain(step).chain(flow.edges().last().map(|edge| edge.key)).map(get).collect())
        }
        Subject::Node(node) => {
            let position = get(node.key).and_then(|at| at.get(positions::FIELD));
            let position = position.filter(|_| flow.positions == Positions::InFile && node.position.is_some());
            (node.key, node.edges.iter().map(|edge| get(edge.key)).chain([position]).collect())
        }
        Subject::Edge(edge) => {
            (edge.key, edge.source.iter().chain([&edge.target]).map(|end| end.address().find(root)).collect())
        }
    };
    let Some(entry) = get(key) else { return Vec::new() };
    let drawn = drawn.into_iter().flatten().flat_map(At::ancestors).map(At::key).collect();
    unknown(entry, sections, form, drawn, flow.shape.drawn_names(subject))
}

pub fn of_group(root: At<'_>, group: &Input, sections: &[Section], form: &Form) -> Vec<Input> {
    let entry = group.address.find(root);
    entry.map(|entry| unknown(entry, sections, form, FxHashSet::default(), &[])).unwrap_or_default()
}

fn unknown(
    subject: At<'_>,
    sections: &[Section],
    form: &Form,
    mut known: FxHashSet<Key>,
    drawn: &[&str],
) -> Vec<Input> {
    let mut holders = vec![subject];
    for section in sections {
        let Some(base) = subject.tree().get(section.owner.base) else { continue };
        for field in section.fields {
            let mut names = section.owner.path.iter().map(|name| name.as_str()).chain(field.within.iter().copied());
            for holder in std::iter::successors(Some(base), |at| at.get(names.next()?)) {
                if holders.iter().all(|other| other.key() != holder.key()) {
                    holders.push(holder);
                }
            }
        }
    }
    let can_hold_fields = |holder: &&At<'_>| holder.is_map() || holder.is_null();
    known.extend(holders.iter().filter(can_hold_fields).flat_map(|holder| holder.ancestors()).map(At::key));
    known.extend(form.inputs().filter_map(|input| input.address.find(subject)).map(At::key));

    // A subject that is no map at all can be mended only as a whole.
    let misshapen = Some(subject).filter(|at| !at.is_map() && sections.iter().any(|s| s.owner.base == at.key()));
    // A card may borrow a field from its flow, whose other entries are still the flow's own.
    let is_own = |holder: &&At<'_>| subject.ancestors().skip(1).all(|above| above.key() != holder.key());
    let repeats_a_field = |entry: At<'_>| {
        subject.get(entry.name()).is_some_and(|it| it.key() != entry.key() && it.value() == entry.value())
    };
    let entries =
        holders.iter().filter(is_own).flat_map(|holder| holder.entries()).filter(|entry| {
            !(drawn.contains(&entry.name()) && (entry.value().is_container() || repeats_a_field(*entry)))
        });
    misshapen.into_iter().chain(entries).filter(|entry| !known.contains(&entry.key())).map(input).collect()
}

fn input(entry: At<'_>) -> Input {
    let control = match entry.value() {
        Value::Text(_) => Control::Prose,
        Value::Bool(_) => Control::Toggle,
        _ => Control::Any,
    };
    Input::of_entry(entry, if entry.full_name().is_some() { entry.name() } else { "Value" }, control)
}

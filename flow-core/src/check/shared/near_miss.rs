//! Mending a name that is nearly one that exists.

use super::common::UNKNOWN_TARGET;
use crate::check::names::{did_you_mean, quoted};
use crate::check::{Diagnostic, Diagnostics, Fix, Repair};
use crate::tree::At;
use crate::view::{Flow, Reference, Role};

/// The name that was most likely meant.
#[derive(Clone, Copy, Debug)]
pub struct NearMiss<'n> {
    pub name: &'n str,
    /// It is a slip of the finger away, and no other name is.
    pub is_plain: bool,
}

impl NearMiss<'_> {
    /// Puts the name in place of the whole value of `entry`.
    pub fn fix(self, entry: At<'_>) -> Fix {
        let (label, repairs) = (format!("Change it to {}", quoted(self.name)), [Repair::set(entry, self.name)]);
        if self.is_plain { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) }
    }
}

/// Whether the two differ only in case and punctuation, or by one slip that leaves their numbers alone.
fn is_slip(written: &str, name: &str) -> bool {
    const SHORTEST_WITH_A_SLIP: usize = 4;
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    if !written.chars().filter(char::is_ascii_digit).eq(name.chars().filter(char::is_ascii_digit)) {
        return false;
    }
    // `option_a` is a sibling of `option_b`, not a misspelling.
    fn stem(text: &str) -> Option<&str> {
        text.rsplit_once(['_', '-', ' ']).filter(|(_, tail)| tail.len() == 1).map(|(stem, _)| stem)
    }
    let are_siblings = stem(written).is_some_and(|own| stem(name) == Some(own));
    let (written, name) = (letters(written), letters(name));
    written == name
        || !are_siblings && name.chars().count() >= SHORTEST_WITH_A_SLIP && strsim::osa_distance(&written, &name) == 1
}

impl Diagnostics {
    /// As `guess`, with how sure it is.
    pub fn near_miss<'n>(&self, written: &str, known: impl Iterator<Item = &'n str> + Clone) -> Option<NearMiss<'n>> {
        let nearest = self.guess(written, known.clone())?;
        let mut slips = known.filter(|name| name.len().abs_diff(written.len()) <= 4 && is_slip(written, name));
        Some(match slips.next() {
            Some(name) if slips.all(|other| other == name) => NearMiss { name, is_plain: true },
            _ => NearMiss { name: nearest, is_plain: false },
        })
    }

    /// Reports `reference` if it is text that names no node. `message` gets the quoted name and any "did you mean" to
    /// end on.
    pub fn unknown_target(
        &mut self,
        root: At<'_>,
        flow: &Flow,
        reference: &Reference,
        message: impl FnOnce(&str) -> String,
    ) -> Option<&mut Diagnostic> {
        let entry = reference.address().find(root)?;
        let id = entry.as_str().filter(|id| flow.node_named(id).is_none())?;
        let ids = flow.nodes().iter().filter(|node| node.role != Role::Anywhere).map(|node| &*node.id);
        let meant = self.near_miss(id, ids);
        let name = format!("{}{}", quoted(id), did_you_mean(meant.map(|meant| meant.name)));
        Some(self.report(&UNKNOWN_TARGET, entry.key(), message(&name)).fix(meant.map(|meant| meant.fix(entry))))
    }
}

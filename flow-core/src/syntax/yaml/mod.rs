//! YAML as PyYAML's safe loader reads it.

mod aliases;
mod expand;
mod gaps;
mod outline;
mod parse;
mod pen;
mod quoting;
mod reword;
mod splice;
mod typing;

pub(super) use outline::Outline;
pub(crate) use outline::last_of_each;
pub(super) use parse::outline;
pub(super) use pen::print;
pub(super) use splice::splice;
pub(super) use typing::{is_endless, is_other_than_text, is_timestamp};

use super::Fault;
use crate::check::reading;

pub(super) const INVALID: &str = reading::INVALID_YAML.code;

fn invalid(offset: usize, why: &str) -> Fault {
    Fault::new(offset, INVALID, format!("this is not valid YAML: {why}"))
}

//! `--mode`: which of a format's engines runs its flows.

use crate::failure::Failure;
use clap::builder::{PossibleValue, PossibleValuesParser};
use flow_core::dialect::DIALECTS;
use flow_core::run::Mode;

pub fn parser(more: impl IntoIterator<Item = PossibleValue>) -> PossibleValuesParser {
    let known = Mode::all().into_iter().map(|mode| PossibleValue::new(mode.id).help(mode.help));
    PossibleValuesParser::new(known.chain(more))
}

/// `is_for` tells the formats that `--mode id` is for by their engines, and `instead` says what was given.
pub fn unavailable(id: &str, is_for: impl Fn(&[Mode]) -> bool, instead: &str) -> Failure {
    let formats: Vec<&str> = DIALECTS.iter().filter(|it| is_for(it.modes())).map(|it| it.label()).collect();
    Failure::Usage(format!("`--mode {id}` is for {} flows, but {instead}", formats.join(" and ")))
}

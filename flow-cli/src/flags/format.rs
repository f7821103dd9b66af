//! `--to`: the formats that can be written.

use clap::builder::PossibleValue;
use flow_core::convert::formats;

pub fn choices() -> impl Iterator<Item = PossibleValue> {
    formats().map(|format| PossibleValue::new(format.id).help(format.help.trim_end_matches('.')))
}

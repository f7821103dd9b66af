//! `--demo`: the server on a folder that is thrown away, and cut off from all that is real.

use crate::failure::{Failure, Outcome, printable};
use flow_core::team::TourStop;
use std::path::Path;

/// Each is a flag without its dashes, and whether it is given. Passing over one would mislead whoever set it.
pub fn refuse_any(settings: &[(&str, bool)]) -> Outcome {
    let Some((flag, _)) = settings.iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
    let variable = format!("TURNWISE_{}", flag.to_uppercase().replace('-', "_"));
    Err(Failure::Usage(format!(
        "--demo keeps apart from your real data and servers, so it cannot be used with --{flag}. \
         Leave that out, and unset {variable} if it is set"
    )))
}

/// What follows the sign-in link.
pub fn welcome(tour: &[TourStop], folder: &Path) -> String {
    let stops: String = tour.iter().zip(1..).map(|(stop, number)| format!("  {number}. {}\n", stop.title)).collect();
    format!(
        "This is a demo: all that you change is deleted when it stops. Its home page leads to each of these:\n\n\
         {stops}\n\
         For another link, run `turnwise login-link --data {}`. Press Ctrl+C to stop.\n",
        printable(&folder.to_string_lossy())
    )
}

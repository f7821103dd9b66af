//! How a command ends, and what it prints.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// Faults in the input, which have been printed.
    Reported,
    /// In a file, a server or the surroundings.
    Fault(String),
    /// An argument or a setting is wrong or missing.
    Usage(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        if let Self::Fault(message) | Self::Usage(message) = &self {
            tell(format_args!("error: {}", printable(message)));
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

/// For `map_err`: says what could not be done, then why.
pub fn because<E: Display>(what: impl Display) -> impl FnOnce(E) -> Failure {
    move |cause| Failure::Fault(format!("{what}: {cause}"))
}

/// Writes a result to standard output. A reader that stops early, as `head` does, is no fault.
pub fn print(text: impl Display) -> Outcome {
    let mut out = std::io::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(because("cannot write the result")(error)),
        _ => Ok(()),
    }
}

/// Writes a line for people to standard error.
pub fn tell(line: impl Display) {
    writeln!(std::io::stderr(), "{line}").ok();
}

/// Something worth knowing that stops nothing.
pub fn note(text: impl AsRef<str>) {
    tell(format_args!("note: {}", printable(text.as_ref())));
}

/// Text from a file, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut shown, c| {
        match c.is_control() {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
        shown
    })
}

//! What can be typed after a slash.

use super::assignment;
use flow_core::check::{did_you_mean, nearest};
use flow_core::run::{Event, Variables};

pub enum Command {
    Back,
    Vars,
    Send(Event),
    Moves,
    Skip,
    Restart,
    /// The test's name, which may be empty.
    Save(String),
    Help,
    Quit,
}

/// Each one's name, what follows it, and what it does.
const COMMANDS: [(&str, &str, &str); 10] = [
    ("/back", "", "Take back your last step"),
    ("/vars", "", "List the variables"),
    ("/set", "NAME=VALUE", "Set a variable; null removes it"),
    ("/moves", "", "List what a model, an operator or time can do here"),
    ("/say", "TEXT", "Say this, even if it is an option's number or starts with a slash"),
    ("/skip", "", "After the model has failed, take this one step without it"),
    ("/restart", "", "Start again"),
    ("/save", "NAME", "Add this conversation to the flow's tests"),
    ("/help", "", "Show this list"),
    ("/quit", "", "Leave, as Ctrl+D does"),
];

impl Command {
    pub fn read(line: &str) -> Result<Self, String> {
        let (name, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()));
        Ok(match name.to_lowercase().as_str() {
            "/back" => Self::Back,
            "/vars" => Self::Vars,
            "/set" => {
                let pair = assignment(rest).map_err(|_| "Write it as /set NAME=VALUE.")?;
                Self::Send(Event::Set(Variables::from_iter([pair])))
            }
            "/moves" => Self::Moves,
            "/say" => Self::Send(Event::Say(rest.into())),
            "/skip" => Self::Skip,
            "/restart" => Self::Restart,
            "/save" => Self::Save(rest.into()),
            "/help" | "/?" => Self::Help,
            "/quit" | "/exit" => Self::Quit,
            _ => {
                let guess = did_you_mean(nearest(name, COMMANDS.map(|(name, ..)| name)));
                return Err(format!("`{name}` is not among the commands that /help lists{guess}"));
            }
        })
    }
}

pub fn help() -> impl Iterator<Item = String> {
    COMMANDS.into_iter().map(|(name, rest, does)| format!("  {:<17}{does}", format!("{name} {rest}")))
}

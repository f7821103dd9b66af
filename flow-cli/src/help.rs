//! What `--help` says beyond the flags: the commands by what they are for, and examples of each.

use crate::Arguments;
use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, CommandFactory, FromArgMatches};
use std::path::Path;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Open the editor", &["serve", "edit"]),
    ("Check and try flows", &["lint", "rules", "chat", "test"]),
    ("Write and convert flows", &["generate", "convert", "draw", "tools", "schema"]),
    ("Keep flows in git", &["init", "diff", "merge", "build", "deploy", "push", "pull"]),
    ("Look after a server", &["login-link", "reset-link", "token", "backup", "restore"]),
    ("Set up your shell", &["completions"]),
];

const FIRST_STEPS: [(&str, &str); 5] = [
    ("", "Start the editor, and open it in a browser"),
    ("edit flow.json", "Edit a file in place"),
    ("lint flows/", "List the faults of a folder's flows"),
    ("chat flow.json", "Try a flow; it needs no model"),
    ("init bot", "Start a project, with an example and its tests"),
];

/// Each is shown by the command that it starts with.
const EXAMPLES: &[&str] = &[
    "serve --port 8080 --no-open",
    "serve --llm anthropic/claude-haiku-4-5",
    "serve --database postgres:///turnwise --public-url https://flows.example.com",
    "edit flow.json",
    "edit flows/",
    "lint flows/",
    "lint flow.json --fix",
    "lint flows/ --strict --format github",
    "rules",
    "rules unknown-target",
    "chat flow.json",
    "chat flow.json --llm ollama/llama3.2 --set name=Sam",
    "test flow.json --generate",
    "test flows/ --junit results.xml",
    "generate 'Book a table for up to eight' --llm openai/gpt-5.1 -o booking.json",
    "convert flow.json --to vfdl -o flow.yaml",
    "convert flow.json --to playbook -o flow.playbook.yaml",
    "draw flow.json -o flow.svg",
    "tools flow.yaml --node welcome",
    "schema vfdl -o vfdl.schema.json",
    "init bot --format vfdl",
    "diff old.json new.json",
    "merge base.json ours.json theirs.json",
    "build flows --out dist",
    "deploy dist --url https://turing.example.com --agent abc-123 --username ana --dry-run",
    "push flows/ --server https://flows.example.com",
    "pull",
    "pull flows/ --flow 'Lead capture'",
    "login-link --data /var/lib/turnwise",
    "reset-link ana@example.com",
    "token --data /var/lib/turnwise",
    "backup turnwise-backup.gz",
    "restore turnwise-backup.gz --data new-folder",
    "completions bash",
];

pub fn parse() -> Result<Arguments, clap::Error> {
    let command = Arguments::command();
    let command = command.clone().help_template(overview(&command)).mut_subcommands(with_examples);
    Arguments::from_arg_matches(&command.try_get_matches().map_err(with_tip)?)
}

/// It leaves out the flags of `serve`, which would bury the commands.
fn overview(all: &Command) -> String {
    let (heading, literal) = (all.get_styles().get_header(), all.get_styles().get_literal());
    let mut text = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (group, names) in GROUPS {
        text += &format!("\n{heading}{group}:{heading:#}\n");
        for command in names.iter().filter_map(|name| all.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            text += &format!("  {literal}{name:13}{literal:#}{about}\n");
        }
    }
    text += &format!("\n{heading}Examples:{heading:#}\n");
    text.extend(FIRST_STEPS.map(|(words, does)| format!("  turnwise {words:17}{does}\n")));
    text + "\n`turnwise COMMAND --help` has a command's flags, and `turnwise --version` the version. With no command,\n\
            it takes the flags of `serve`, such as --host, --port, --data, --database, --public-url and --no-open.\n"
}

fn with_examples(command: Command) -> Command {
    let own = EXAMPLES.iter().filter(|words| words.split(' ').next() == Some(command.get_name()));
    let lines = String::from_iter(own.map(|words| format!("\n  turnwise {words}")));
    let heading = *command.get_styles().get_header();
    command.after_help(format!("{heading}Examples:{heading:#}{lines}"))
}

/// Someone who names a file in place of a command most likely wants to open it.
fn with_tip(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && error.kind() == ErrorKind::InvalidSubcommand
        && Path::new(word).exists()
    {
        let tip = StyledStr::from(format!("to open it in the editor, run 'turnwise edit {word}'"));
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip]));
    }
    error
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::Parser;

    #[test]
    fn every_command_is_in_a_group_has_an_example_and_explains_its_flags() {
        for command in Arguments::command().get_subcommands().filter(|command| !command.is_hide_set()) {
            let name = command.get_name();
            assert!(GROUPS.iter().any(|(_, names)| names.contains(&name)), "{name} is in no group");
            assert!(EXAMPLES.iter().any(|words| words.split(' ').next() == Some(name)), "{name} has no example");
            assert!(command.get_arguments().all(|flag| flag.get_help().is_some()), "{name} has a flag with no help");
        }
    }

    #[test]
    fn every_example_is_right_usage() {
        for example in EXAMPLES.iter().copied().chain(FIRST_STEPS.map(|(words, _)| words)) {
            let parts = example.split('\'').zip([false, true].into_iter().cycle());
            let words = parts
                .flat_map(|(part, is_quoted)| if is_quoted { vec![part] } else { part.split_whitespace().collect() });
            let refusal = Arguments::try_parse_from(["turnwise"].into_iter().chain(words)).err();
            assert_eq!(refusal.map(|error| error.to_string()), None, "{example}");
        }
    }
}

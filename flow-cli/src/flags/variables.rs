//! Whatever opens a database can be set up from the environment alone.

use crate::Arguments;
use clap::{Arg, Command, CommandFactory};

/// These say what to do this once. A variable that was left set would do it every time.
const DEEDS: [&str; 2] = ["revoke-all", "force"];
/// A value may be a secret if its flag's name ends so. Addresses can hold passwords.
const SECRET_ENDINGS: [&str; 7] = ["secret", "token", "password", "database", "llm", "webhook-url", "turing-url"];

fn settings(command: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    command.get_arguments().filter_map(|flag| Some((flag.get_long()?, flag))).filter(|(name, _)| !DEEDS.contains(name))
}

#[test]
fn every_setting_has_a_variable_of_its_name_and_help_shows_no_secret() {
    let all = Arguments::command();
    let opens_database = |command: &&Command| settings(command).any(|(name, _)| name == "database");
    let commands: Vec<_> = all.get_subcommands().filter(opens_database).collect();
    assert!(commands.len() >= 4);
    for (name, flag) in commands.into_iter().flat_map(settings) {
        let variable = format!("TURNWISE_{}", name.to_uppercase().replace('-', "_"));
        assert_eq!(flag.get_env(), Some(variable.as_ref()), "--{name}");
        let is_secret = SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending));
        assert!(!is_secret || flag.is_hide_env_values_set(), "--help would show the value of {variable}");
    }
}

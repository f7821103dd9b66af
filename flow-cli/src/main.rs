//! The `turnwise` command: arguments, files and terminal output.

mod access;
mod advice;
mod backup;
mod build;
mod by_lines;
mod chat;
mod completions;
mod config;
mod convert;
mod demo;
mod deploy;
mod diff;
mod draw;
mod edit;
mod excerpt;
mod exchange;
mod failure;
mod generate;
mod init;
mod keeping;
mod lint;
mod llm;
mod logging;
mod merge;
mod mode;
mod modules;
mod operating;
mod rates;
mod replace;
mod report;
mod restore;
mod rules;
mod schema;
mod scratch;
mod serve;
mod single_sign_on;
mod stopping;
mod storage;
mod test;
mod tools;
#[cfg(test)]
mod variables;
mod webhook;

use clap::{Parser, Subcommand};
use failure::Outcome;
use std::process::ExitCode;

/// A self-hosted studio for chat and voice conversation flows. With no command, it serves the editor.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the editor, and print a link that signs you in
    Serve(Box<serve::Serve>),
    /// Print another one-time sign-in link
    LoginLink(access::LoginLink),
    /// Print a one-time link for choosing a new password
    ResetLink(access::ResetLink),
    /// Print a new bearer token for the HTTP API
    Token(access::Token),
    /// Write everything in a server's database to one file, even while it runs
    Backup(backup::Backup),
    /// Fill an empty database, SQLite or PostgreSQL, from a backup
    Restore(restore::Restore),
    /// Transpile a folder of Turing flows, in TypeScript, JavaScript or JSON, to the files that Turing imports
    Build(build::Build),
    /// Hold a conversation with a flow or a playbook, in the terminal or from a script
    Chat(chat::Chat),
    /// Write a flow in another format
    Convert(convert::Convert),
    /// Put flows on a Turing server, updating those that it has by name
    Deploy(deploy::Deploy),
    /// Say what differs in meaning between two flow files
    Diff(diff::Diff),
    /// Draw a flow as a Mermaid diagram or an SVG picture
    Draw(draw::Draw),
    /// Open the editor on a flow file, or a folder of them, and save to the files themselves
    Edit(edit::Edit),
    /// Have a model write a flow from a description
    Generate(generate::Generate),
    /// List the faults of flow files
    Lint(lint::Lint),
    /// Merge two changed copies of a flow file into OURS, as a git merge driver
    Merge(merge::Merge),
    /// List the rules of the checker, or explain one
    Rules(rules::Rules),
    #[command(name = modules::COMMAND, hide = true)]
    RunModules,
    /// Replay the tests of flow files, without a model
    Test(test::Test),
    /// Print the function tools that a flow offers to a model, as JSON
    Tools(tools::Tools),
    /// Set up a project: an example, settings, git's drivers and a CI recipe
    Init(init::Init),
    /// Send flow files, with their tests and layout, to their drafts on a team server
    Push(exchange::Push),
    /// Take in what has been published on a team server
    Pull(exchange::Pull),
    /// Print a format's JSON Schema, or the TypeScript declarations of Turing's DSL
    Schema(schema::Schema),
    /// Print a script with which a shell completes these commands
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| refuse(&error));
    let outcome = match arguments.command.unwrap_or(Command::Serve(arguments.serve.into())) {
        Command::Serve(command) => with_runtime(command.run()),
        Command::LoginLink(command) => with_runtime(command.run()),
        Command::ResetLink(command) => with_runtime(command.run()),
        Command::Token(command) => with_runtime(command.run()),
        Command::Backup(command) => with_runtime(command.run()),
        Command::Restore(command) => with_runtime(command.run()),
        Command::Build(command) => command.run(),
        Command::Chat(command) => with_runtime(command.run()),
        Command::Convert(command) => command.run(),
        Command::Deploy(command) => with_runtime(command.run()),
        Command::Diff(command) => command.run(),
        Command::Draw(command) => command.run(),
        Command::Edit(command) => with_runtime(command.run()),
        Command::Generate(command) => with_runtime(command.run()),
        Command::Lint(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Rules(command) => command.run(),
        Command::RunModules => modules::serve(),
        Command::Test(command) => command.run(),
        Command::Tools(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Push(command) => with_runtime(command.run()),
        Command::Pull(command) => with_runtime(command.run()),
        Command::Schema(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

/// The commands that stand in for Turing's own end with 1 on wrong usage, as those do.
fn refuse(error: &clap::Error) -> ! {
    let is_turings = std::env::args_os().nth(1).is_some_and(|command| command == "build" || command == "deploy");
    error.print().ok();
    std::process::exit(if is_turings { error.exit_code().min(1) } else { error.exit_code() })
}

fn with_runtime(command: impl Future<Output = Outcome>) -> Outcome {
    let runtime = tokio::runtime::Runtime::new().map_err(failure::because("cannot start"))?;
    let outcome = runtime.block_on(command);
    runtime.shutdown_background();
    outcome
}

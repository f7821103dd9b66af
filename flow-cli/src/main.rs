//! The `turnwise` command: arguments, files and terminal output.

mod commands;
mod failure;
mod faults;
mod files;
mod flags;
mod help;
mod server;
mod threads;

use clap::{Parser, Subcommand};
use commands::{access, backup, build, chat, completions, convert, deploy, diff, draw, edit, exchange, generate};
use commands::{init, lint, merge, restore, rules, schema, serve, test, tools};
use failure::Outcome;
use files::modules;
use std::process::ExitCode;

/// A self-hosted studio for chat and voice conversation flows: Viglet Turing, SuperDialog and VFDL
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, override_usage = "turnwise [COMMAND] [OPTIONS]")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the editor for you or your team, and print a sign-in link
    Serve(Box<serve::Serve>),
    /// Print another one-time sign-in link
    LoginLink(access::LoginLink),
    /// Print a one-time link for choosing a new password
    ResetLink(access::ResetLink),
    /// Print a new bearer token for the HTTP API
    Token(access::Token),
    /// Write a server's whole database to one file, even while it runs
    Backup(backup::Backup),
    /// Fill an empty database, SQLite or PostgreSQL, from a backup
    Restore(restore::Restore),
    /// Transpile Turing flows, in code or JSON, to the files that Turing imports
    Build(build::Build),
    /// Hold a conversation with a flow or a playbook
    Chat(chat::Chat),
    /// Write a flow in another format
    Convert(convert::Convert),
    /// Put flows on a Turing server, updating those that it has by name
    Deploy(deploy::Deploy),
    /// Say what differs in meaning between two flow files
    Diff(diff::Diff),
    /// Draw a flow as a Mermaid diagram or an SVG picture
    Draw(draw::Draw),
    /// Edit a flow file, or a folder of them, in place
    Edit(edit::Edit),
    /// Have a model write a flow from a description
    Generate(generate::Generate),
    /// List the faults of flow files
    Lint(lint::Lint),
    /// Merge two changed copies of a flow file, as a git merge driver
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
    /// Send flow files and their tests to their drafts on a team server
    Push(exchange::Push),
    /// Take in what has been published on a team server
    Pull(exchange::Pull),
    /// Print a format's JSON Schema or TypeScript declarations
    Schema(schema::Schema),
    /// Print a script with which a shell completes these commands
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let arguments = help::parse().unwrap_or_else(|error| refuse(&error));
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

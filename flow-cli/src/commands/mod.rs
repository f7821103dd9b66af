//! A module for each command, or for those that belong together: its flags, and what it does.

pub mod access;
pub mod backup;
pub mod build;
pub mod chat;
pub mod completions;
pub mod convert;
pub mod deploy;
pub mod diff;
pub mod draw;
pub mod edit;
pub mod exchange;
pub mod generate;
pub mod init;
pub mod lint;
pub mod merge;
pub mod restore;
pub mod rules;
pub mod schema;
pub mod serve;
pub mod test;
pub mod tools;

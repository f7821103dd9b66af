//! The real binary, run as a user runs it.

#[cfg(unix)]
mod backup;
mod build;
mod chat;
mod convert;
#[cfg(unix)]
mod demo;
mod deploy;
mod diff;
mod draw;
#[cfg(unix)]
mod durability;
mod engines;
mod exchange;
mod fix;
mod generate;
mod help;
#[cfg(unix)]
mod init;
mod limits;
mod lint;
mod manual;
mod merge;
#[path = "../../../api-server/tests/api/mock_model.rs"]
pub mod mock_model;
#[path = "../../../api-server/tests/api/mock_turing.rs"]
pub mod mock_turing;
#[cfg(unix)]
mod operating;
mod readme;
mod rules;
mod schema;
#[cfg(unix)]
mod secrets;
mod serve;
mod settings;
mod single_sign_on;
mod support;
mod test;
mod tools;
mod webhook;

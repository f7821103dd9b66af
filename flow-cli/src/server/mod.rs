//! The parts of a server that its flags set up.

pub mod demo;
pub mod deploy_target;
pub mod keeping;
pub mod logging;
pub mod operating;
pub mod rates;
pub mod scratch;
pub mod single_sign_on;
pub mod stopping;
pub mod storage;
pub mod webhook;

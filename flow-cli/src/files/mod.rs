//! Finding, reading and writing flow files, and the files beside them.

pub mod by_lines;
pub mod config;
pub mod input;
pub mod modules;
pub mod output;
pub mod pairs;
pub mod replace;
pub mod search;
pub mod tests_file;

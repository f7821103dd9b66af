#![doc = include_str!("../README.md")]

pub mod catalog;
pub mod check;
pub mod clipboard;
pub mod compare;
pub mod convert;
pub mod dialect;
mod digraph;
pub mod document;
pub mod draw;
pub mod edit;
pub mod exchange;
pub mod filenames;
pub mod flows;
pub mod form;
pub mod generate;
pub mod geometry;
pub mod intent;
pub mod layout;
pub mod limits;
pub mod merge;
pub mod naming;
pub mod preview;
pub mod reconcile;
pub mod references;
pub mod run;
pub mod schema;
pub mod script;
pub mod search;
pub mod secrets;
pub mod snippet;
pub mod sync;
pub mod syntax;
pub mod team;
pub mod testing;
mod text;
pub mod tools;
pub mod tree;
pub mod view;
pub mod words;

#[doc(inline)]
pub use dialect::superdialog::playbook;
pub use dialect::{superdialog::api as superdialog, turing::api as turing, vfdl::api as vfdl};
pub use document::Document;
pub use tree::Key;

#[doc(inline)]
pub use dialect::turing::deploy;

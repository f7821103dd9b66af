//! The real router over a real database.

mod access;
mod assets;
mod diagram;
mod edits;
mod files;
mod flows;
mod live;
mod openapi;
mod secrets;
mod store;
mod support;

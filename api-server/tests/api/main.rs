//! The real router over a real database.

mod access;
mod activity;
mod assets;
mod comments;
mod diagram;
mod edits;
mod files;
mod flows;
mod history;
mod live;
mod openapi;
mod reviews;
mod secrets;
mod store;
mod support;
mod webhook;

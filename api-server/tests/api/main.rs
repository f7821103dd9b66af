//! The real router over a real database.

mod access;
mod accounts;
mod activity;
mod assets;
mod comments;
mod compare;
mod conversations;
mod diagram;
mod edits;
mod files;
mod flows;
mod history;
mod import_over;
mod live;
pub mod mock_model;
mod model;
mod openapi;
mod people;
mod published;
mod reviews;
mod roles;
mod secrets;
mod store;
mod support;
mod tests;
mod webhook;

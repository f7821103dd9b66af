//! What every route shares: refusals, guards, headers and extractors.

pub mod body;
pub mod compress;
pub mod cookies;
pub mod error;
pub mod extract;
pub mod fetching;
pub mod headers;
pub mod running;
pub mod site;

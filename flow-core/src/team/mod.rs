//! What a team does with its flows, as the server and the page both speak of it.

mod accounts;
mod activity;
mod anchor;
mod blame;
pub mod comment_text;
mod comments;
mod conversations;
mod gate;
mod hues;
mod people;
mod publishing;
mod reviews;
mod sentence;
mod single_sign_on;
mod tour;
mod versions;

pub use accounts::*;
pub use activity::*;
pub use anchor::*;
pub use blame::*;
pub use comments::*;
pub use conversations::*;
pub use gate::*;
pub use hues::*;
pub use people::*;
pub use publishing::*;
pub use reviews::*;
pub use sentence::*;
pub use single_sign_on::*;
pub use tour::*;
pub use versions::*;

/// Milliseconds since 1970.
pub type Time = i64;

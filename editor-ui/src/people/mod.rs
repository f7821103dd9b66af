//! Signing in, joining, one's own account, and the team.

mod account;
mod entrance;
mod form;
mod invitations;
mod members;
mod parts;
mod provider;
mod roles;
mod sign_in;
mod tokens;
mod user_menu;

pub use account::account_page;
pub use entrance::{link_page, sign_in_page};
pub use members::team_page;
pub use parts::{Fetched, on_return, section};
pub use sign_in::{go_to_sign_in, sign_in_again};
pub use user_menu::user_menu;

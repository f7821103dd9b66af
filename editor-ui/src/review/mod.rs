//! Requesting, giving and publishing a review, and the inbox of those that wait.

mod approvals;
mod button;
mod checks;
mod header;
mod inbox;
mod labels;
mod page;
mod panel;
mod past;
mod preview;
mod prompts;
mod request;
mod row;
mod submit;
mod timeline;

pub use approvals::approvals_setting;
pub use button::{following, next_step};
pub use inbox::{INBOX, Inbox, inbox_count, inbox_page, tile_badge};
pub use page::review_page;
pub use past::reviews_dialog;
pub use request::request_dialog;

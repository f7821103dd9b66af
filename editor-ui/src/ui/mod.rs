//! The parts that every screen is built from. Their looks are in `assets/styles`.

pub mod calendar;
mod dialog;
mod fields;
mod format_badge;
mod icon;
pub mod keys;
mod menu;
mod notice;
mod popup_menu;
mod prose;
mod rows;
mod splitter;
pub mod theme;
mod toast;
mod transfer;
pub mod words;

pub use dialog::Dialog;
pub use fields::{button, editing, search_box, segment};
pub use format_badge::format_badge;
pub use icon::{icon, icon_button, kind_icon};
pub use menu::{Menu, menu_choice, menu_item};
pub use notice::{Notice, signed_out_notice};
pub use popup_menu::popup_menu;
pub use prose::prose;
pub use rows::{ListBox, Options, Rows};
pub use splitter::Splitter;
pub use toast::{toast, toast_error, toast_with_action};
pub use transfer::{copy_text, download, download_part};

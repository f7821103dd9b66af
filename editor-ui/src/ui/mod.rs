//! The parts that every screen is built from. Their looks are in `assets/styles`.

mod dialog;
mod icon;
mod menu;
pub mod theme;
mod toast;
mod transfer;

pub use dialog::Dialog;
pub use icon::{icon, icon_button, kind_icon};
pub use menu::{Menu, menu_choice, menu_item};
pub use toast::{toast, toast_error, toast_with_action};
pub use transfer::{copy_text, download};

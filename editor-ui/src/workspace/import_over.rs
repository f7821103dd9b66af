use crate::reimport::{Reimport, Saving, TITLE};
use crate::session::Session;
use crate::ui::Dialog;
use leptos::prelude::*;

pub fn dialog(session: Session, close: Callback<()>) -> AnyView {
    let saved = move || -> Saving { Box::pin(async move { session.saved().await.map_err(|why| why.to_string()) }) };
    let content = Reimport { flow: session.summary.get_untracked(), file: None, saved: Box::new(saved), close }.view();
    view! { <Dialog title=TITLE on_close=close>{content}</Dialog> }.into_any()
}

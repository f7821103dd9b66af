//! How to have this server run the published flow.

use super::{Page, card, conversations, copy, copyable, tokens};
use crate::ui::{button, prose};
use flow_core::dialect;
use flow_core::snippet::conversation_example;
use flow_core::team::{Publishing, Role, TokenPurpose};
use leptos::prelude::*;

pub fn section(page: Page, guide: AnyView) -> AnyView {
    let side = match page.team.is_at_least(Role::Editor) {
        true => {
            let tokens = card("Run tokens", tokens::manager(page, TokenPurpose::Run));
            (tokens, card("Conversations", conversations::list(page))).into_any()
        }
        false => {
            let why = "Only editors and admins can run the flow here, or read what visitors have said to it.";
            card("Conversations", view! { <p>{why}</p> }.into_any())
        }
    };
    view! { <div class="published-columns">{card("Run it here", guide)}<div>{side}</div></div> }.into_any()
}

pub fn guide(_: Page, publishing: &Publishing) -> AnyView {
    let address = format!("{}/conversations", publishing.address.trim_end_matches("/published"));
    let code = conversation_example(&address);
    let shown = code.clone();
    let modes = dialect::by_id(&publishing.flow.dialect).map(|dialect| dialect.modes()).filter(|modes| modes.len() > 1);
    let engine = modes.into_iter().flatten().find(|mode| mode.id == publishing.mode).map(|mode| {
        view! {
            <p class="published-engine">
                "New conversations run on "<strong>{mode.named()}</strong>
                ". To change that, switch it in the draft’s preview and publish. Those under way stay on theirs."
            </p>
        }
    });
    view! {
        <p>"Turnwise can hold the conversations for your app, on the published version. The flow’s mocks answer its outside calls."</p>
        {engine}
        {copyable("Conversation address", "Copy the conversation address", address)}
        <div class="published-heading">
            <p>{prose("Put a run token in `TURNWISE_TOKEN`. For a WebSocket, add `/socket` to the address.")}</p>
            {button("button", Some("copy"), "Copy the example", move || copy(&code))}
        </div>
        <pre class="published-code" tabindex="0" role="region" aria-label="Example conversation">{shown}</pre>
    }
    .into_any()
}

//! Hearing of other tabs' and people's commits.

use super::Session;
use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::window;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WebSocket};

const FIRST_PAINT_MS: u32 = 200;
const RECONNECT_MS: u32 = 2000;

impl Session {
    pub(super) fn listen(self) {
        let origin = window().location().origin().unwrap_or_default();
        let address = origin.replacen("http", "ws", 1) + &self.api_path("/live");
        spawn_local(async move {
            TimeoutFuture::new(FIRST_PAINT_MS).await;
            while let Ok(socket) = WebSocket::new(&address) {
                let _messages = EventListener::new(&socket, "message", move |event| {
                    let text = event.unchecked_ref::<MessageEvent>().data().as_string();
                    text.and_then(|text| text.parse().ok()).into_iter().for_each(|revision| self.catch_up_to(revision));
                });
                let (close, closed) = oneshot::channel();
                let _closing = EventListener::once(&socket, "close", move |_| close.send(()).unwrap_or_default());
                let _ = closed.await;
                TimeoutFuture::new(RECONNECT_MS).await;
            }
        });
    }
}

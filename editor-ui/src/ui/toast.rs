//! Short messages at the foot of the page. They need no reactive owner, so any code may raise one.

use super::{icon, prose};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

const MOST_AT_ONCE: usize = 3;

type Action = (&'static str, Box<dyn Fn()>);

struct Shown {
    id: u32,
    text: String,
    view: <AnyView as Render>::State,
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.view.unmount();
    }
}

thread_local! {
    static SHOWN: RefCell<VecDeque<Shown>> = RefCell::default();
    static NEXT_ID: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
    static STACK: Option<HtmlElement> = make_stack();
}

pub fn toast(text: impl Into<String>) {
    show(text.into(), "toast", "info", 3_500, None);
}

pub fn toast_error(text: impl Into<String>) {
    show(text.into(), "toast error", "circle-alert", 7_000, None);
}

pub fn toast_with_action(text: impl Into<String>, label: &'static str, action: impl Fn() + 'static) {
    show(text.into(), "toast", "info", 9_000, Some((label, Box::new(action))));
}

fn show(text: String, class: &'static str, symbol: &'static str, milliseconds: u32, action: Option<Action>) {
    let Some(stack) = STACK.with(Clone::clone) else { return };
    let id = NEXT_ID.replace(NEXT_ID.get() + 1);
    let dismiss_after = move |milliseconds| {
        Timeout::new(milliseconds, move || SHOWN.with_borrow_mut(|shown| shown.retain(|toast| toast.id != id)))
            .forget();
    };
    let button = action.map(|(label, action)| {
        let act = move |_| {
            action();
            dismiss_after(0);
        };
        view! { <button type="button" class="button small" on:click=act>{label}</button> }
    });
    let content = view! { <div class=class>{icon(symbol)}<span dir="auto">{prose(&text)}</span>{button}</div> };
    let mut view = content.into_any().build();
    view.mount(&stack, None);
    SHOWN.with_borrow_mut(|shown| {
        shown.retain(|toast| toast.text != text);
        if shown.len() == MOST_AT_ONCE {
            shown.pop_front();
        }
        shown.push_back(Shown { id, text, view });
    });
    // Showing it afresh lifts it above any dialog.
    _ = stack.hide_popover();
    _ = stack.show_popover();
    dismiss_after(milliseconds);
}

fn make_stack() -> Option<HtmlElement> {
    let stack = document().create_element("div").ok()?;
    for (name, value) in [("class", "toasts"), ("role", "status"), ("popover", "manual")] {
        stack.set_attribute(name, value).ok()?;
    }
    document().body()?.append_child(&stack).ok()?;
    stack.dyn_into().ok()
}

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

const KEY_STEP: i32 = 16;

/// The edge by which a panel is resized, with the pointer or the keys.
#[derive(Clone, Copy)]
pub struct Splitter {
    pub class: &'static str,
    pub label: &'static str,
    /// The way across and down the window in which the panel grows.
    pub outwards: (i32, i32),
    /// The least, the usual and the most.
    pub sizes: [i32; 3],
    pub size: Signal<i32>,
    pub resize: Callback<i32>,
}

impl Splitter {
    pub fn view(self) -> AnyView {
        let Self { class, label, outwards: (across, down), sizes: [least, usual, most], size, resize } = self;
        let along = move |event: &PointerEvent| across * event.client_x() + down * event.client_y();
        // The size that the panel would have with the pointer at the window's corner.
        let grip = StoredValue::new(0);
        let grab = move |event: PointerEvent| {
            if event.button() == 0 {
                event.prevent_default();
                grip.set_value(size.get_untracked() - along(&event));
                _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
            }
        };
        let drag = move |event: PointerEvent| {
            if event_target::<Element>(&event).has_pointer_capture(event.pointer_id()) {
                resize.run(grip.get_value() + along(&event));
            }
        };
        let pressed = move |event: KeyboardEvent| {
            let stepped = |by: i32| size.get_untracked() + by * KEY_STEP;
            let asked = match event.key().as_str() {
                "ArrowRight" => stepped(across),
                "ArrowLeft" => stepped(-across),
                "ArrowDown" => stepped(down),
                "ArrowUp" => stepped(-down),
                "Home" => least,
                "End" => most,
                "Enter" => usual,
                _ => return,
            };
            event.prevent_default();
            resize.run(asked);
        };
        view! {
            <div
                class=class
                role="separator"
                tabindex="0"
                aria-label=label
                aria-orientation=if down == 0 { "vertical" } else { "horizontal" }
                aria-valuemin=least
                aria-valuemax=most
                aria-valuenow=size
                on:pointerdown=grab
                on:pointermove=drag
                on:dblclick=move |_| resize.run(usual)
                on:keydown=pressed
            />
        }
        .into_any()
    }
}

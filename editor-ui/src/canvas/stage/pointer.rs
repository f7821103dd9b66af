//! Mouse, trackpad, pen and touch.

use super::Stage;
use crate::canvas::model::{Button, Gesture, Hit, Input, Viewport};
use crate::session::set_if_changed;
use flow_core::geometry::Point;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent, PointerEvent, WheelEvent};

/// Browsers report a pinch as Ctrl and a wheel, with this many units to a factor of e.
const PINCH_UNITS: f64 = 100.0;
/// So that one notch of a mouse wheel is a moderate step.
const MOST_PINCH: f64 = 22.0;
const PIXELS_A_LINE: f64 = 16.0;

fn client(event: &MouseEvent) -> Point {
    // The typed getters drop the fraction, which from afar is many flow units.
    let coordinate = |name: &str| js_sys::Reflect::get(event, &name.into()).ok().and_then(|value| value.as_f64());
    Point::new(coordinate("clientX").unwrap_or_default(), coordinate("clientY").unwrap_or_default())
}

fn is_within(event: &web_sys::Event, selector: &str) -> bool {
    event.target().and_then(|target| target.dyn_into::<Element>().ok()?.closest(selector).ok()?).is_some()
}

impl Stage {
    pub(super) fn listen_to_pointer(&self) {
        let root = &self.parts.root;
        self.on(root, "pointerdown", Self::pressed);
        self.on(root, "pointermove", Self::moved);
        self.on(root, "pointerup", |stage, event: PointerEvent| {
            stage.release(&event, Input::Up(stage.pointer_at(client(&event) - stage.origin)));
        });
        self.on(root, "pointercancel", |stage, event: PointerEvent| stage.release(&event, Input::Cancel));
        self.on(root, "pointerleave", |stage, _: PointerEvent| stage.set_hover(Hit::Nothing));
        self.on(root, "wheel", Self::wheeled);
        self.on(root, "dblclick", |stage, event: MouseEvent| {
            if stage.takes(&event) {
                stage.double_click(client(&event) - stage.origin);
            }
        });
        self.on(root, "contextmenu", |stage, event: MouseEvent| {
            if stage.takes(&event) {
                event.prevent_default();
                stage.input(Input::Cancel);
                stage.measure();
                stage.open_menu_at(client(&event) - stage.origin);
            }
        });
        self.on(root, "dragover", |stage, event: MouseEvent| {
            let edge = stage.scene.edge_near(stage.view.to_flow(client(&event) - stage.origin), stage.view);
            stage.set_hover(edge.map_or(Hit::Nothing, Hit::Edge));
        });
        self.on(root, "focusin", |stage, event: web_sys::Event| {
            if !is_within(&event, ".card-editor") {
                set_if_changed(stage.parts.editing, None);
            }
        });
        // The browser would otherwise select text, and with the middle button scroll or paste.
        for name in ["mousedown", "mouseup"] {
            self.on(root, name, |stage, event: MouseEvent| {
                if stage.takes(&event) {
                    event.prevent_default();
                }
            });
        }
        self.on(self.parts.minimap.frame(), "pointerdown", Self::steered);
        self.on(self.parts.minimap.frame(), "pointermove", Self::steered);
    }

    /// Whether the event is for the canvas itself, and not for something that stands on it.
    fn takes(&self, event: &MouseEvent) -> bool {
        self.is_open() && !is_within(event, "button, .minimap, .sticky, .card-editor, .menu")
    }

    pub(super) fn hit(&self, screen: Point) -> Hit {
        let selection = self.session.selection.read_untracked();
        let at = self.view.to_flow(screen);
        self.session.peek(|_, flow| self.scene.hit(flow, at, self.view, selection.keys())).unwrap_or_default()
    }

    fn pressed(&mut self, event: PointerEvent) {
        if !self.takes(&event) || event.button() > 1 {
            return;
        }
        self.measure();
        self.pointer = client(&event) - self.origin;
        _ = self.parts.root.set_pointer_capture(event.pointer_id());
        if event.pointer_type() == "touch" {
            self.fingers.push((event.pointer_id(), self.pointer));
        }
        if self.fingers.len() > 1 {
            self.gesture = if matches!(self.gesture, Gesture::Panning { .. }) { Gesture::Idle } else { self.gesture };
            return self.input(Input::Cancel);
        }
        let button = match (event.button() == 1 || self.is_space_down, event.shift_key()) {
            (true, _) => Button::Pan,
            (false, true) => Button::Extend,
            (false, false) if self.session.is_read_only_now() => Button::Look,
            (false, false) => Button::Primary,
        };
        // Now, so that a field that commits when it is left does so before the selection changes.
        _ = self.parts.root.focus();
        set_if_changed(self.parts.editing, None);
        self.follow();
        self.input(Input::Down(self.pointer_at(self.pointer), button, self.hit(self.pointer)));
    }

    fn moved(&mut self, event: PointerEvent) {
        self.pointer = client(&event) - self.origin;
        self.is_alt_down = event.alt_key();
        let before = self.fingers.clone();
        let finger = self.fingers.iter_mut().find(|(id, _)| *id == event.pointer_id());
        finger.into_iter().for_each(|(_, place)| *place = self.pointer);
        if let ([(_, a), (_, b)], [(_, c), (_, d)]) = (&before[..], &self.fingers[..]) {
            let (from, to) = ((*a + *b) * 0.5, (*c + *d) * 0.5);
            self.look(self.view.zoomed((*c - *d).length() / (*a - *b).length().max(1.0), from).panned(to - from));
        } else if self.gesture != Gesture::Idle {
            self.input(Input::Move(self.pointer_at(self.pointer)));
        } else {
            self.set_hover(if self.takes(&event) { self.hit(self.pointer) } else { Hit::Nothing });
        }
    }

    fn release(&mut self, event: &PointerEvent, input: Input) {
        if self.fingers.len() > 1 {
            self.settle();
        }
        self.fingers.retain(|(id, _)| *id != event.pointer_id());
        self.input(input);
    }

    pub(super) fn set_hover(&mut self, hover: Hit) {
        if std::mem::replace(&mut self.hover, hover) != hover {
            self.stale.marks = true;
            self.show_cursor();
            self.request_frame();
        }
    }

    pub(super) fn show_cursor(&self) {
        let cursor = match (self.gesture, self.hover) {
            (Gesture::Panning { .. } | Gesture::Moving { .. }, _) => "grabbing",
            _ if self.is_space_down => "grab",
            (Gesture::Idle, Hit::Port(_)) if self.session.is_read_only_now() => "pointer",
            (Gesture::Connecting { .. } | Gesture::Framing { .. }, _) | (_, Hit::Port(_)) => "crosshair",
            (_, Hit::Edge(_) | Hit::Chip { .. }) => "pointer",
            (_, Hit::Card(_) | Hit::Nothing) => "",
        };
        _ = web_sys::HtmlElement::style(&self.parts.root).set_property("cursor", cursor);
    }

    fn wheeled(&mut self, event: WheelEvent) {
        if !event.ctrl_key() && is_within(&event, ".card-editor, .menu") {
            return;
        }
        event.prevent_default();
        if !self.is_open() {
            return;
        }
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { PIXELS_A_LINE };
        let delta = Point::new(event.delta_x(), event.delta_y()) * -unit;
        self.pointer = client(&event) - self.origin;
        self.look(if event.ctrl_key() || event.meta_key() {
            self.view.zoomed((delta.y.clamp(-MOST_PINCH, MOST_PINCH) / PINCH_UNITS).exp(), self.pointer)
        } else if event.shift_key() && delta.x == 0.0 {
            self.view.panned(Point::new(delta.y, 0.0))
        } else {
            self.view.panned(delta)
        });
        if self.gesture.scrolls() {
            self.input(Input::Move(self.pointer_at(self.pointer)));
        }
        self.announce_view();
        self.settle_soon();
    }

    fn steered(&mut self, event: PointerEvent) {
        if event.buttons() == 1 && self.gesture == Gesture::Idle && self.is_open() {
            _ = self.parts.minimap.frame().set_pointer_capture(event.pointer_id());
            self.look(Viewport::centered_on(self.parts.minimap.flow_point(client(&event)), self.view.zoom, self.size));
            self.announce_view();
            self.settle_soon();
        }
    }
}

//! Pointer gestures. The document changes once, on release, and Escape always restores.

use super::Hit;
use flow_core::Key;
use flow_core::geometry::{Point, Rect};

/// How far a press may wander, in pixels, and still be a click.
const SLACK: f64 = 3.0;
/// An edge let go this near to where it was picked up stays as it is.
const LOOSE: f64 = 32.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    pub screen: Point,
    pub flow: Point,
}

/// An exit, from which a line is being drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    pub node: Key,
    pub row: usize,
    /// The edge that leaves it now.
    pub edge: Option<Key>,
    pub from: Point,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Primary,
    /// The primary button with Shift.
    Extend,
    /// The primary button where nothing can be changed: a click selects, and a drag pans.
    Look,
    /// The middle button, or any with Space.
    Pan,
}

#[derive(Clone, Copy, Debug)]
pub enum Input {
    Down(Pointer, Button, Hit),
    Move(Pointer),
    Up(Pointer),
    Cancel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Gesture {
    #[default]
    Idle,
    Pressing {
        from: Pointer,
        button: Button,
        hit: Hit,
    },
    /// In screen points.
    Panning {
        from: Point,
        to: Point,
    },
    /// Carries the selected nodes. This state and the next two are in flow points.
    Moving {
        from: Point,
        to: Point,
    },
    Framing {
        from: Point,
        to: Point,
    },
    /// `pulled_from` is the port at which an edge was picked up.
    Connecting {
        wire: Wire,
        pulled_from: Option<Point>,
        to: Point,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Deselect,
    SelectNode(Key),
    /// Selects the node, unless it is part of the selection already.
    GrabNode(Key),
    ToggleNode(Key),
    SelectEdge(Key),
    SelectWithin(Rect),
    Pan(Point),
    MoveSelection(Point),
    /// `unplug` is the edge to delete if no node is there.
    Connect {
        wire: Wire,
        at: Point,
        unplug: Option<Key>,
    },
}

impl Gesture {
    pub fn step(self, input: Input) -> (Self, Option<Action>) {
        use Gesture::*;
        match (self, input) {
            (Panning { from, to }, Input::Cancel) => (Idle, Some(Action::Pan(from - to))),
            (_, Input::Cancel) => (Idle, None),
            (Idle, Input::Down(at, Button::Pan, _)) => (Panning { from: at.screen, to: at.screen }, None),
            (Idle, Input::Down(from, button, hit)) => {
                let grabbed = match (button, hit) {
                    (Button::Primary, Hit::Card(node)) => Some(Action::GrabNode(node)),
                    _ => None,
                };
                (Pressing { from, button, hit }, grabbed)
            }
            (Pressing { from, button, hit }, Input::Move(to)) if (to.screen - from.screen).length() > SLACK => {
                Self::dragging(from, button, hit).step(input)
            }
            (Pressing { button, hit, .. }, Input::Up(_)) => (Idle, Self::click(button, hit)),
            (Panning { from, to }, Input::Move(at)) => {
                (Panning { from, to: at.screen }, Some(Action::Pan(at.screen - to)))
            }
            (Panning { to, .. }, Input::Up(at)) => (Idle, Some(Action::Pan(at.screen - to))),
            (Moving { from, .. }, Input::Move(at)) => (Moving { from, to: at.flow }, None),
            (Moving { from, .. }, Input::Up(at)) => (Idle, Some(Action::MoveSelection(at.flow - from))),
            (Framing { from, .. }, Input::Move(at)) => (Framing { from, to: at.flow }, None),
            (Framing { from, .. }, Input::Up(at)) => (Idle, Some(Action::SelectWithin(Rect::between(from, at.flow)))),
            (Connecting { wire, pulled_from, .. }, Input::Move(at)) => {
                (Connecting { wire, pulled_from, to: at.flow }, None)
            }
            (Connecting { wire, pulled_from, .. }, Input::Up(at)) => {
                let unplug = Connecting { wire, pulled_from, to: at.flow }.unplugged();
                (Idle, Some(Action::Connect { wire, at: at.flow, unplug }))
            }
            (unchanged, _) => (unchanged, None),
        }
    }

    /// The edge that has been pulled clear of its port.
    pub fn unplugged(self) -> Option<Key> {
        let Self::Connecting { wire, pulled_from: Some(port), to } = self else { return None };
        wire.edge.filter(|_| (to - port).length() > LOOSE && (to - wire.from).length() > LOOSE)
    }

    /// Whether the view follows a pointer that reaches its border.
    pub fn scrolls(self) -> bool {
        matches!(self, Self::Moving { .. } | Self::Framing { .. } | Self::Connecting { .. })
    }

    fn dragging(from: Pointer, button: Button, hit: Hit) -> Self {
        let at = from.flow;
        match (button, hit) {
            (Button::Extend, _) => Self::Framing { from: at, to: at },
            (Button::Look, _) | (_, Hit::Nothing | Hit::Chip { .. }) => {
                Self::Panning { from: from.screen, to: from.screen }
            }
            (_, Hit::Card(_)) => Self::Moving { from: at, to: at },
            (_, Hit::Port(wire)) => Self::Connecting { wire, pulled_from: Some(at), to: at },
            (_, Hit::Edge(wire)) => Self::Connecting { wire, pulled_from: None, to: at },
        }
    }

    fn click(button: Button, hit: Hit) -> Option<Action> {
        Some(match (button, hit) {
            (Button::Extend, Hit::Card(node)) => Action::ToggleNode(node),
            (Button::Extend, _) => return None,
            (_, Hit::Nothing) => Action::Deselect,
            (_, Hit::Card(node)) => Action::SelectNode(node),
            (_, Hit::Port(wire) | Hit::Edge(wire) | Hit::Chip { wire, .. }) => {
                wire.edge.map_or(Action::SelectNode(wire.node), Action::SelectEdge)
            }
        })
    }
}

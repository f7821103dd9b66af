use super::*;
use flow_core::geometry::{Point, Rect, Size};
use flow_core::intent::Intent;
use flow_core::tree::KeyMaker;
use flow_core::view::Flow;
use flow_core::{Document, Key};

const FLOW: &str = r#"{"name": "Test", "graph": {
  "nodes": [
    {"id": "start", "type": "start", "position": {"x": 0, "y": 0}, "data": {}},
    {"id": "ask", "type": "aiQuestion", "position": {"x": 400, "y": 0}, "data": {"aiInstruction": "Ask"}},
    {"id": "end", "type": "end", "position": {"x": 2000, "y": 900}, "data": {}}],
  "edges": [{"id": "e1", "source": "start", "target": "ask"}]}}"#;
const WINDOW: Size = Size { width: 1000.0, height: 800.0 };

/// A designer's hand on the canvas. It takes flow points and collects what the gestures come to.
struct Hand {
    document: Document,
    view: Viewport,
    gesture: Gesture,
    actions: Vec<Action>,
}

impl Hand {
    fn at_zoom(zoom: f64) -> Self {
        let view = Viewport { offset: Point::new(60.0, 60.0), zoom };
        Self { document: Document::open(FLOW).unwrap(), view, gesture: Gesture::Idle, actions: Vec::new() }
    }

    fn flow(&self) -> &Flow {
        &self.document.view().flows()[0]
    }

    fn scene(&self) -> Scene {
        Scene::of(self.flow(), &Placement::default())
    }

    fn key(&self, id: &str) -> Key {
        self.flow().node_named(id).unwrap().key
    }

    fn port(&self, id: &str) -> Point {
        let node = self.flow().node_named(id).unwrap();
        node.corner.unwrap() + node.port_offset(0)
    }

    fn hit(&self, at: Point) -> Hit {
        self.scene().hit(self.flow(), at, self.view, &[])
    }

    fn pointer(&self, flow: Point) -> Pointer {
        Pointer { screen: self.view.to_screen(flow), flow }
    }

    fn send(&mut self, input: Input) {
        let (gesture, action) = self.gesture.step(input);
        self.gesture = gesture;
        self.actions.extend(action);
    }

    fn hold(&mut self, button: Button, from: Point, to: Point) {
        self.send(Input::Down(self.pointer(from), button, self.hit(from)));
        self.send(Input::Move(self.pointer(to)));
    }

    fn drag(&mut self, button: Button, from: Point, to: Point) -> Vec<Action> {
        self.hold(button, from, to);
        self.send(Input::Up(self.pointer(to)));
        assert_eq!(self.gesture, Gesture::Idle);
        std::mem::take(&mut self.actions)
    }
}

#[test]
fn the_header_drags_a_card_at_every_zoom() {
    for zoom in [0.01, 0.1, 0.49, 0.5, 1.0, 2.5] {
        let mut hand = Hand::at_zoom(zoom);
        let actions = hand.drag(Button::Primary, Point::new(480.0, 18.0), Point::new(1480.0, 518.0));
        assert_eq!(actions, [Action::GrabNode(hand.key("ask")), Action::MoveSelection(Point::new(1000.0, 500.0))]);
    }
}

#[test]
fn a_press_that_barely_moves_is_a_click() {
    let mut hand = Hand::at_zoom(1.0);
    let actions = hand.drag(Button::Primary, Point::new(480.0, 18.0), Point::new(482.0, 18.0));
    assert_eq!(actions.last(), Some(&Action::SelectNode(hand.key("ask"))));
}

#[test]
fn escape_leaves_the_card_and_the_view_where_they_were() {
    let mut hand = Hand::at_zoom(1.0);
    hand.hold(Button::Primary, Point::new(480.0, 18.0), Point::new(700.0, 300.0));
    hand.send(Input::Cancel);
    hand.send(Input::Up(hand.pointer(Point::new(700.0, 300.0))));
    assert_eq!(std::mem::take(&mut hand.actions), [Action::GrabNode(hand.key("ask"))]);

    hand.hold(Button::Pan, Point::new(480.0, 18.0), Point::new(500.0, 48.0));
    hand.send(Input::Cancel);
    assert_eq!(hand.actions, [Action::Pan(Point::new(20.0, 30.0)), Action::Pan(Point::new(-20.0, -30.0))]);
}

#[test]
fn a_port_beats_its_card_up_close_but_not_from_afar() {
    let (near, far) = (Hand::at_zoom(1.0), Hand::at_zoom(0.2));
    let inside = near.port("ask") - Point::new(3.0, 0.0);
    assert!(matches!(near.hit(inside), Hit::Port(Wire { row: 0, edge: None, .. })));
    assert_eq!(far.hit(inside), Hit::Card(far.key("ask")));
}

#[test]
fn an_edge_is_unplugged_by_either_port_but_not_by_its_line() {
    let mut hand = Hand::at_zoom(1.0);
    let line = hand.scene().lines[0];
    let mut unplugs = |from: Point, to: Point| match hand.drag(Button::Primary, from, to)[..] {
        [Action::Connect { unplug, .. }] => unplug,
        ref other => panic!("{other:?}"),
    };
    let nowhere = Point::new(300.0, 400.0);
    assert_eq!(unplugs(line.from, nowhere), Some(line.key));
    assert_eq!(unplugs(line.to, nowhere), Some(line.key));
    assert_eq!(unplugs(line.curve().midpoint(), nowhere), None);
    assert_eq!(unplugs(line.from, line.from + Point::new(20.0, 0.0)), None);
}

#[test]
fn a_line_held_over_the_start_shows_that_it_would_be_refused() {
    let tone_over = |at: Point| {
        let mut hand = Hand::at_zoom(1.0);
        hand.hold(Button::Primary, hand.port("ask"), at);
        let marks = marks(&hand.scene(), hand.flow(), hand.gesture, Hit::Nothing, &Default::default(), true);
        marks.iter().find_map(|mark| if let Mark::Outline(_, tone) = mark { Some(*tone) } else { None })
    };
    assert_eq!(tone_over(Point::new(50.0, 20.0)), Some(Tone::Danger));
    assert_eq!(tone_over(Point::new(2050.0, 920.0)), Some(Tone::Accent));
    assert_eq!(tone_over(Point::new(900.0, 500.0)), None);
}

#[test]
fn moving_a_card_damages_only_where_it_was_and_is() {
    let mut hand = Hand::at_zoom(1.0);
    let before = hand.scene();
    assert_eq!(before.damage_since(&before), Damage::Nothing);
    let (flow, moved) = (hand.flow().key, Intent::Move(vec![(hand.key("end"), Point::new(2100.0, 900.0))]));
    hand.document.perform(flow, &moved, &mut KeyMaker::seeded(1)).unwrap();
    let after = hand.scene();
    assert_eq!(after.damage_since(&before), Damage::Region(before.blocks[2].rect.union(after.blocks[2].rect)));
}

#[test]
fn a_carried_card_snaps_to_a_neighbour_only_when_nearly_level() {
    let hand = Hand::at_zoom(1.0);
    let snap = |by| hand.scene().snap(|key| key == hand.key("ask"), by, 1.0);
    let (near, clear) = (snap(Point::new(30.0, 4.0)), snap(Point::new(30.0, 9.0)));
    assert_eq!((near.by, near.guides), (Point::new(30.0, 0.0), vec![[Point::default(), Point::new(670.0, 0.0)]]));
    assert_eq!((clear.by, clear.guides), (Point::new(30.0, 9.0), vec![]));
}

#[test]
fn the_first_move_stores_every_automatic_position() {
    let hand = Hand::at_zoom(1.0);
    let (ask, end) = (hand.key("ask"), hand.key("end"));
    let mut placement = Placement::default();
    placement.learn(hand.flow(), vec![(hand.key("start"), Point::default()), (end, Point::new(800.0, 0.0))]);
    let stored = placement.to_store(hand.flow(), |key, corner| (key == ask).then_some(corner + Point::new(0.0, 8.0)));
    assert_eq!(stored, [(ask, Point::new(400.0, 8.0)), (end, Point::new(800.0, 0.0))]);
}

#[test]
fn a_scene_takes_in_new_wording_unless_a_card_changes_its_place_or_size() {
    let mut hand = Hand::at_zoom(1.0);
    let (flow, ask, placement) = (hand.flow().key, hand.key("ask"), Placement::default());
    let at = hand.document.get(ask).unwrap().get_path(&["data", "aiInstruction"]).unwrap().key();
    let mut is_taken_in = |intent: Intent| {
        let (mut scene, linkings) = (Scene::of(hand.flow(), &placement), hand.document.view().linkings());
        hand.document.perform(flow, &intent, &mut KeyMaker::seeded(1)).unwrap();
        let is_taken_in =
            linkings == hand.document.view().linkings() && scene.reword(hand.flow(), &placement).is_some();
        assert!(!is_taken_in || scene.blocks[1].facts.says == hand.flow().nodes()[1].says);
        is_taken_in
    };
    assert!(is_taken_in(Intent::Set { at: at.into(), value: "Ask again".into() }));
    assert!(!is_taken_in(Intent::Set { at: at.into(), value: "Ask again. ".repeat(9).into() }));
    assert!(!is_taken_in(Intent::Move(vec![(ask, Point::new(9.0, 9.0))])));
    assert!(!is_taken_in(Intent::Delete(vec![ask])));
}

#[test]
fn zooming_keeps_the_point_under_the_pointer_and_stops_at_its_limit() {
    let (view, pivot) = (Viewport::parse("60,-20,0.5").unwrap(), Point::new(300.0, 200.0));
    for factor in [0.5, 2.0, 1e-9] {
        assert!((view.zoomed(factor, pivot).to_flow(pivot) - view.to_flow(pivot)).length() < 1e-6);
    }
    assert_eq!(view.zoomed(1e-9, pivot).zoom, 0.01);
}

#[test]
fn a_view_in_the_address_must_be_three_usable_numbers() {
    assert_eq!(Viewport::parse("1.5,-2,0.25").unwrap().to_string(), "1.5,-2,0.25");
    for bad in ["", "1,2", "1,2,3,4", "a,b,c", "0,0,0", "0,0,-1", "NaN,0,1", "0,0,NaN", "inf,0,1"] {
        assert_eq!(Viewport::parse(bad), None, "{bad}");
    }
}

#[test]
fn a_large_flow_opens_readably_at_its_start() {
    let content = Rect::between(Point::default(), Point::new(9000.0, 5000.0));
    let start = Rect::between(Point::new(0.0, 2000.0), Point::new(240.0, 2100.0));
    let view = Viewport::opening(content, start, WINDOW);
    assert!(view.is_readable() && view.visible(WINDOW).encloses(start));
    assert!(Viewport::fitting(content, WINDOW).visible(WINDOW).encloses(content));
}

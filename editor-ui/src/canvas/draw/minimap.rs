//! The whole flow in small, with the part that is in view.

use super::Colours;
use super::painter::Painter;
use super::sheet::{Surface, set_style};
use crate::canvas::model::{Scene, Viewport};
use flow_core::geometry::{Point, Rect, Size};
use web_sys::{HtmlCanvasElement, HtmlElement};

const SIZE: Size = Size { width: 176.0, height: 112.0 };
const PADDING: f64 = 8.0;

pub struct Minimap {
    frame: HtmlElement,
    picture: Surface,
    /// A square of 100 pixels, stretched over the part in view.
    window: HtmlElement,
    view: Viewport,
}

impl Minimap {
    pub fn new(frame: HtmlElement, picture: HtmlCanvasElement, window: HtmlElement) -> Option<Self> {
        Some(Self { frame, picture: Surface::new(picture, false)?, window, view: Viewport::default() })
    }

    pub fn frame(&self) -> &HtmlElement {
        &self.frame
    }

    pub fn paint(&mut self, scene: &Scene, colours: &Colours) {
        self.picture.resize(SIZE);
        self.picture.clear();
        let Some(bounds) = scene.bounds else { return };
        let zoom = ((SIZE.width - 2.0 * PADDING) / bounds.width()).min((SIZE.height - 2.0 * PADDING) / bounds.height());
        self.view = Viewport::centered_on(bounds.center(), zoom.min(0.08), SIZE);
        let painter = Painter::new(&self.picture.context, colours, self.view, self.picture.density);
        painter.plain_blocks(&scene.blocks.iter().collect::<Vec<_>>(), None);
    }

    pub fn show(&self, visible: Rect) {
        let seen = self.view.rect_to_screen(visible).grown(1.0).intersection(Rect::new(Point::default(), SIZE));
        let seen = seen.unwrap_or_default();
        let matrix =
            format!("matrix({},0,0,{},{},{})", seen.width() / 100.0, seen.height() / 100.0, seen.min.x, seen.min.y);
        set_style(&self.window, "transform", &matrix);
    }

    /// The flow point under that point of the window.
    pub fn flow_point(&self, client: Point) -> Point {
        let frame = self.picture.element.get_bounding_client_rect();
        self.view.to_flow(client - Point::new(frame.left(), frame.top()))
    }
}

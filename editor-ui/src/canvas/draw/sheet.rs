//! The still picture of the flow. It is somewhat larger than the view, so that panning and zooming
//! only move it, and what changes in a gesture goes on a small canvas of its own above it.

use super::painter::Painter;
use super::{Colours, Presence};
use crate::canvas::model::{Block, Damage, Line, Mark, Scene, Tone, Viewport};
use flow_core::Key;
use flow_core::geometry::{Point, Rect, Size};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement};

/// On each side of the view, in pixels.
const MARGIN: f64 = 224.0;
/// How far the picture may be enlarged before it is painted afresh.
const MOST_STRETCH: f64 = 2.0;
/// Room for line widths and arrowheads, in pixels.
const BLEED: f64 = 16.0;
const OVERLAY_SLACK: f64 = 32.0;

/// A canvas element and how it is sized.
pub(super) struct Surface {
    pub element: HtmlCanvasElement,
    pub context: CanvasRenderingContext2d,
    pub size: Size,
    pub density: f64,
}

impl Surface {
    pub fn new(element: HtmlCanvasElement, opaque: bool) -> Option<Self> {
        let options = js_sys::Object::new();
        js_sys::Reflect::set(&options, &"alpha".into(), &(!opaque).into()).ok()?;
        let context = element.get_context_with_context_options("2d", &options).ok()??.unchecked_into();
        Some(Self { element, context, size: Size::default(), density: 0.0 })
    }

    pub fn resize(&mut self, size: Size) {
        let density = window().device_pixel_ratio();
        if (size, density) != (self.size, self.density) {
            (self.size, self.density) = (size, density);
            self.element.set_width((size.width * density).round() as u32);
            self.element.set_height((size.height * density).round() as u32);
            set_style(&self.element, "width", &format!("{}px", size.width));
            set_style(&self.element, "height", &format!("{}px", size.height));
        }
    }

    pub fn clear(&self) {
        _ = self.context.reset_transform();
        self.context.clear_rect(0.0, 0.0, self.size.width * self.density + 1.0, self.size.height * self.density + 1.0);
    }
}

pub(super) fn set_style(element: &HtmlElement, name: &str, value: &str) {
    _ = element.style().set_property(name, value);
}

pub(super) fn transform(offset: Point, scale: f64) -> String {
    format!("matrix({scale},0,0,{scale},{},{})", offset.x, offset.y)
}

pub struct Sheet {
    element: HtmlElement,
    cards: HtmlElement,
    picture: Surface,
    overlay: Surface,
    /// How flow points map onto the picture.
    painted: Viewport,
    has_cards: bool,
    overlay_corner: Point,
}

impl Sheet {
    pub fn new(
        element: HtmlElement,
        picture: HtmlCanvasElement,
        overlay: HtmlCanvasElement,
        cards: HtmlElement,
    ) -> Option<Self> {
        let (picture, overlay) = (Surface::new(picture, true)?, Surface::new(overlay, false)?);
        Some(Self {
            element,
            cards,
            picture,
            overlay,
            painted: Viewport::default(),
            has_cards: false,
            overlay_corner: Point::default(),
        })
    }

    /// The part of the flow that the picture holds.
    pub fn region(&self) -> Rect {
        self.painted.visible(self.picture.size)
    }

    pub fn has_cards(&self) -> bool {
        self.has_cards
    }

    pub fn is_sharp_at(&self, view: Viewport) -> bool {
        self.painted.zoom == view.zoom && self.has_cards == view.is_readable()
    }

    /// Whether moving and stretching the picture shows all that there is to see in `view`.
    pub fn serves(&self, view: Viewport, size: Size, content: Option<Rect>) -> bool {
        let visible = view.visible(size);
        let needed = match content.filter(|_| !self.has_cards()) {
            Some(content) => content.intersection(visible),
            None => Some(visible),
        };
        let stretch = view.zoom / self.painted.zoom;
        (1.0 / MOST_STRETCH..=MOST_STRETCH).contains(&stretch)
            && needed.is_none_or(|needed| self.region().encloses(needed))
    }

    /// Makes ready for a new picture around `view`. Blocks turn into cards only once the view is at rest,
    /// since building those in the midst of a zoom would drop frames.
    pub fn recentre(&mut self, view: Viewport, size: Size, is_at_rest: bool) {
        self.has_cards = view.is_readable() && (self.has_cards || is_at_rest);
        self.picture.resize(Size { width: size.width + 2.0 * MARGIN, height: size.height + 2.0 * MARGIN });
        self.painted = view.panned(Point::new(MARGIN, MARGIN));
        set_style(&self.cards, "transform", &transform(self.painted.offset, view.zoom));
    }

    pub fn show_at(&self, view: Viewport) {
        let stretch = view.zoom / self.painted.zoom;
        let offset = view.offset - self.painted.offset * stretch;
        let density = self.picture.density;
        set_style(&self.element, "transform", &transform((offset * density).rounded() * (1.0 / density), stretch));
    }

    pub fn paint(
        &self,
        damage: Damage,
        scene: &Scene,
        colours: &Colours,
        presence_of: impl Fn(Key) -> Presence,
        fault_of: impl Fn(Key) -> Option<Tone>,
        is_tinted: bool,
    ) {
        let whole = Rect::new(Point::default(), self.picture.size);
        let area = match damage {
            Damage::Nothing => None,
            Damage::Region(region) => self.painted.rect_to_screen(region).grown(BLEED).intersection(whole),
            Damage::Everything => Some(whole),
        };
        let Some(area) = area else { return };
        let Surface { context, density, .. } = &self.picture;
        // On whole pixels, or the border of the patch would show.
        let (min, max) = ((area.min * *density).rounded(), (area.max * *density).rounded());
        context.save();
        _ = context.reset_transform();
        context.begin_path();
        context.rect(min.x, min.y, max.x - min.x, max.y - min.y);
        context.clip();
        let region = self.painted.rect_to_flow(area.grown(BLEED));
        let painter = Painter::new(context, colours, self.painted, *density).under_cards(self.has_cards);
        painter.ground(region);
        let is_still =
            |line: &&Line| [line.source, line.target].iter().all(|end| presence_of(*end) != Presence::Lifted);
        let lines: Vec<_> = scene
            .lines_in(region)
            .filter(is_still)
            .map(|line| (line, presence_of(line.key), fault_of(line.key)))
            .collect();
        let blocks = scene.blocks_in(region).filter(|_| !self.has_cards);
        let blocks: Vec<_> = blocks.map(|block| (block, presence_of(block.key))).collect();
        for presence in [Presence::Dimmed, Presence::Full].into_iter().chain(Tone::ALL.map(Presence::Lit)) {
            context.set_global_alpha(if presence == Presence::Dimmed { 0.2 } else { 1.0 });
            let lit = if let Presence::Lit(tone) = presence { Some(tone) } else { None };
            for tone in [None].into_iter().chain(Tone::ALL.map(Some)) {
                let alike = lines.iter().filter(|(_, its, fault)| *its == presence && lit.or(*fault) == tone);
                let alike: Vec<&Line> = alike.map(|(line, ..)| *line).collect();
                if !alike.is_empty() {
                    painter.lines(&alike, tone, lit.is_some() && (self.has_cards || !is_tinted));
                }
            }
            let alike: Vec<&Block> = blocks.iter().filter(|(_, its)| *its == presence).map(|(it, _)| *it).collect();
            let tint = lit.filter(|_| is_tinted).map(Tone::hue);
            if !alike.is_empty() {
                painter.blocks(&alike, tint);
            }
            for block in alike {
                lit.filter(|_| !is_tinted)
                    .into_iter()
                    .for_each(|tone| painter.marks(&[Mark::Outline(block.rect, tone)]));
                fault_of(block.key).into_iter().for_each(|tone| painter.dot(block, tone));
            }
        }
        context.restore();
    }

    pub fn paint_marks(&mut self, mut marks: Vec<Mark>, colours: &Colours) {
        let region = self.region();
        marks.retain(|mark| mark.bounds().grown(1.0).overlaps(region));
        let bounds = Rect::around(marks.iter().map(Mark::bounds)).and_then(|bounds| bounds.intersection(region));
        self.overlay.element.set_hidden(bounds.is_none());
        let Some(bounds) = bounds else { return };
        let area = self.painted.rect_to_screen(bounds).grown(BLEED);
        // It stays put while it can, since each new size is a new buffer.
        let held = Rect::new(self.overlay_corner, self.overlay.size);
        if !held.encloses(area) || !area.grown(4.0 * OVERLAY_SLACK).encloses(held) {
            let roomy = area.grown(OVERLAY_SLACK);
            self.overlay_corner = roomy.min.rounded();
            self.overlay.resize(Size { width: roomy.width().ceil(), height: roomy.height().ceil() });
            set_style(&self.overlay.element, "transform", &transform(self.overlay_corner, 1.0));
        }
        let corner = self.overlay_corner;
        self.overlay.clear();
        Painter::new(&self.overlay.context, colours, self.painted.panned(corner * -1.0), self.overlay.density)
            .under_cards(self.has_cards)
            .marks(&marks);
    }
}

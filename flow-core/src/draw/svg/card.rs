//! One node, as `canvas.css` shows it, less the row from which a new exit is drawn.

use super::measure::Font;
use super::pen::{Align, Escaped, Pen};
use super::text::{CHIP_PADDING, Run, cut, wrap};
use crate::catalog::Hue;
use crate::geometry::{Point, Rect, Size};
use crate::view::card::{CORNER, GAP, HEADER, INPUT, LINE, ROW, WIDTH};
use crate::view::{EdgeStyle, End, Flow, Node, Row};

const MARGIN: f64 = 12.0;
const ROOM: f64 = WIDTH - 2.0 * MARGIN;
const TITLE: Font = Font { size: 13.0, weight: 600 };
const BODY: Font = Font { size: 12.0, weight: 400 };
const VARIABLE: Font = Font { size: 12.0, weight: 500 };
const CHIP: Font = Font { size: 11.0, weight: 500 };
const BADGE: Font = Font { size: 11.0, weight: 600 };

fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect::new(Point::new(x, y), Size { width, height })
}

impl Pen<'_> {
    pub fn card(&mut self, flow: &Flow, node: &Node, corner: Point, rows: &[Row]) {
        let palette = self.palette;
        self.open(corner, format_args!(r#"data-node="{}""#, Escaped(&node.id)));
        let body = rect(0.0, 0.0, WIDTH, node.size.height - if node.takes_new_exits { ROW } else { 0.0 });
        self.rect(body.moved(Point::new(0.0, 2.0)), CORNER, palette.border);
        self.outlined(body.grown(0.5), CORNER + 0.5, palette.surface, format_args!(r#" stroke="{}""#, palette.outline));
        if flow.has_start_badge(node) {
            let word = cut("Start", BADGE, ROOM);
            self.rect(rect(0.0, -24.0, word.width + 16.0, LINE), LINE / 2.0, palette.tint(Hue::Green));
            self.text(&word, Point::new(8.0, -15.0), Align::Fitted, BADGE, palette.success);
        }
        self.header(node);
        let lines = node.wording_lines();
        for (index, line) in wrap(&node.says.0, BODY, ROOM, lines).iter().enumerate() {
            self.wording(line, HEADER + (index as f64 + 0.5) * LINE);
        }
        if !node.saves.is_empty() {
            self.saves(node, HEADER + if lines == 0 { 0.0 } else { lines as f64 * LINE + GAP } + LINE / 2.0);
        }
        for (index, row) in rows.iter().enumerate() {
            self.row(row, node.port_offset(index), node.kind.hue);
        }
        self.close();
    }

    fn header(&mut self, node: &Node) {
        let (palette, hue) = (self.palette, node.kind.hue);
        self.rect(rect(8.0, 8.0, 24.0, 24.0), 6.0, palette.tint(hue));
        self.icon(node.kind.icon.name(), Point::new(13.0, 13.0), 14.0, palette.hue(hue));
        let title = cut(&node.title, TITLE, WIDTH - HEADER - MARGIN);
        self.text(&title, Point::new(HEADER, HEADER / 2.0), Align::Left, TITLE, palette.text);
        if node.role.has_input() {
            self.port(INPUT, palette.surface, palette.edge);
        }
    }

    fn wording(&mut self, line: &[Run], level: f64) {
        let colour = self.palette.wording;
        let mut used = 0.0;
        for (index, run) in line.iter().enumerate() {
            let width = run.width + if run.is_variable { 2.0 * CHIP_PADDING } else { 0.0 };
            let (left, right) = match run.is_right_to_left {
                true => (WIDTH - MARGIN - used - width, WIDTH - MARGIN - used),
                false => (MARGIN + used, MARGIN + used + width),
            };
            used += width;
            match (run.is_variable, line.len() > 1, run.is_right_to_left) {
                (true, ..) => self.variable(run, Point::new(left, level), 15.0),
                (false, true, _) if index + 1 < line.len() || run.text.starts_with(' ') => {
                    self.text(run, Point::new(left, level), Align::Fitted, BODY, colour);
                }
                (false, _, true) => self.text(run, Point::new(right, level), Align::Right, BODY, colour),
                (false, _, false) => self.text(run, Point::new(left, level), Align::Left, BODY, colour),
            }
        }
    }

    fn variable(&mut self, name: &Run, at: Point, height: f64) {
        self.rect(
            rect(at.x, at.y - height / 2.0, name.width + 2.0 * CHIP_PADDING, height),
            4.0,
            self.palette.accent_tint,
        );
        self.text(name, at + Point::new(CHIP_PADDING, 0.0), Align::Fitted, VARIABLE, self.palette.accent);
    }

    fn saves(&mut self, node: &Node, level: f64) {
        let word = cut("Saves", BODY, ROOM);
        self.text(&word, Point::new(MARGIN, level), Align::Left, BODY, self.palette.faint);
        let used = word.width + 6.0;
        let names = cut(&node.saves_line(), VARIABLE, ROOM - used - 2.0 * CHIP_PADDING);
        self.variable(&names, Point::new(MARGIN + used, level), LINE);
    }

    fn row(&mut self, row: &Row, port: Point, hue: Hue) {
        let palette = self.palette;
        self.rect(rect(0.0, port.y - ROW / 2.0, WIDTH, 1.0), 0.0, palette.border);
        let (label, at) = (cut(&row.gist, BODY, ROOM - 2.0), Point::new(WIDTH - MARGIN - 2.0, port.y + 0.5));
        match row.style {
            EdgeStyle::Normal => self.text(&label, at, Align::Right, BODY, palette.text),
            EdgeStyle::Fallback => self.text(&label, at, Align::Right, BODY, palette.warning),
            EdgeStyle::Inactive => {
                self.open(Point::default(), r#"font-style="italic""#);
                self.text(&label, at, Align::Right, BODY, palette.faint);
                self.close();
            }
        }
        match row.end {
            End::Nowhere => self.port(port, palette.surface, palette.edge),
            _ => self.port(port, palette.hue(hue), palette.hue(hue)),
        }
        match &row.end {
            End::Nowhere | End::Line => {}
            End::Jump { title, hue } => self.chip(port, "arrow-right", title, *hue),
            End::Missing { id } => self.chip(port, "circle-alert", id, Hue::Red),
        }
    }

    fn chip(&mut self, port: Point, icon: &'static str, text: &str, hue: Hue) {
        let (palette, name) = (self.palette, cut(text, CHIP, 92.0));
        self.rect(rect(port.x + 10.0, port.y - 10.0, name.width + 28.0, 20.0), 10.0, palette.tint(hue));
        self.icon(icon, port + Point::new(15.0, -6.0), 12.0, palette.hue(hue));
        self.text(&name, port + Point::new(30.0, 0.0), Align::Left, CHIP, palette.wording);
    }
}

//! An unseen copy of a box's text, behind it, of which only the highlights show.

use flow_core::references::Mark;
use leptos::prelude::document;
use web_sys::Element;

pub struct Backdrop {
    element: Element,
    text: Option<String>,
    lines: Vec<Line>,
}

/// Its marks count from its own start.
#[derive(PartialEq)]
struct Line {
    text: String,
    marks: Vec<Mark>,
}

impl Backdrop {
    pub fn behind(area: &Element) -> Option<Self> {
        let element = document().create_element("div").ok()?;
        element.set_class_name("writer-backdrop");
        element.set_attribute("aria-hidden", "true").ok()?;
        area.before_with_node_1(&element).ok()?;
        Some(Self { element, text: None, lines: Vec::new() })
    }

    /// Builds only the lines that have changed, so that the browser lays out no others.
    pub fn show(&mut self, text: String, marks: &dyn Fn(&str) -> Vec<Mark>) -> Option<()> {
        if self.text.as_ref() == Some(&text) {
            return None;
        }
        let (new, old) = (lines(&text, marks(&text)), &self.lines);
        let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let next = || self.element.child_nodes().item(head as u32);
        for _ in head..old.len() - tail {
            self.element.remove_child(&next()?).ok()?;
        }
        let next = next();
        for line in &new[head..new.len() - tail] {
            self.element.insert_before(&*line.element()?, next.as_ref()).ok()?;
        }
        (self.text, self.lines) = (Some(text), new);
        Some(())
    }
}

fn lines(text: &str, marks: Vec<Mark>) -> Vec<Line> {
    let (mut marks, mut start) = (marks.into_iter().peekable(), 0);
    let line = |text: &str| {
        let end = start + text.len();
        let own = std::iter::from_fn(|| marks.next_if(|mark| mark.range.start <= end));
        let marks =
            own.map(|mark| Mark { range: mark.range.start - start..mark.range.end.min(end) - start, ..mark }).collect();
        start = end + 1;
        Line { text: text.into(), marks }
    };
    text.split('\n').map(line).collect()
}

impl Line {
    fn element(&self) -> Option<Element> {
        let (line, mut copied) = (document().create_element("div").ok()?, 0);
        for Mark { range, kind, is_unset } in &self.marks {
            let mark = document().create_element("mark").ok()?;
            mark.set_class_name(if *is_unset { "unset" } else { kind.noun() });
            mark.set_text_content(self.text.get(range.clone()));
            line.append_with_str_1(self.text.get(copied..range.start)?).ok()?;
            line.append_child(&mark).ok()?;
            copied = range.end;
        }
        line.append_with_str_1(self.text.get(copied..)?).ok()?;
        Some(line)
    }
}

//! Where a place in a box's text is. A browser counts in UTF-16 units, and does not say where it draws them.

use leptos::prelude::{document, window};
use web_sys::HtmlTextAreaElement;

/// As `.writer-suggestions` has them.
const LIST_WIDTH: f64 = 260.0;
const LIST_HEIGHT: f64 = 190.0;

pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// The byte of `text` at which the caret of `area` stands. None while something is selected.
pub fn byte(area: &HtmlTextAreaElement, text: &str) -> Option<usize> {
    let mut left = area.selection_start().ok()?.filter(|start| area.selection_end() == Ok(Some(*start)))? as usize;
    let passed =
        text.chars().take_while(|letter| left.checked_sub(letter.len_utf16()).map(|rest| left = rest).is_some());
    Some(passed.map(char::len_utf8).sum())
}

/// The style that puts a list by the end of `before`, with which the text of `area` starts.
pub fn list_style(area: &HtmlTextAreaElement, before: &str) -> Option<String> {
    let (parent, looks) = (area.parent_element()?, window().get_computed_style(area).ok()??);
    let copied = ["font-family", "font-size", "line-height", "letter-spacing", "padding", "direction"];
    let mut style: String =
        copied.map(|name| format!("{name}:{};", looks.get_property_value(name).unwrap_or_default())).concat();
    style.push_str(&format!("width:{}px", area.client_width()));
    let (copy, end) = (document().create_element("div").ok()?, document().create_element("span").ok()?);
    copy.set_class_name("writer-measure");
    copy.set_attribute("style", &style).ok()?;
    copy.set_text_content(Some(before));
    end.set_text_content(Some("\u{200b}"));
    copy.append_child(&end).ok()?;
    parent.append_child(&copy).ok()?;
    let (origin, place) = (copy.get_bounding_client_rect(), end.get_bounding_client_rect());
    copy.remove();

    let scroll = f64::from(area.scroll_top());
    let frame = area.closest("dialog .picker, .inspector-body").ok()??.get_bounding_client_rect();
    let (room_above, room_below) = (place.top() - scroll - frame.top(), frame.bottom() - place.bottom() + scroll);
    let left = (place.left() - origin.left() - 8.0).min(origin.width() - LIST_WIDTH).max(0.0);
    Some(if room_below < LIST_HEIGHT && room_above > room_below {
        format!("left:{left}px;top:{}px;translate:0 -100%", place.top() - origin.top() - scroll - 4.0)
    } else {
        format!("left:{left}px;top:{}px", place.bottom() - origin.top() - scroll + 6.0)
    })
}

//! An SVG as a PNG. Only the page can decode an SVG, so this part is not the worker's.

use gloo::net::http::Request;
use js_sys::{Array, Promise};
use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement, Url};

pub const SCALE: f64 = 2.0;
/// What the canvas of every desktop browser can hold.
const LONGEST_SIDE: f64 = 16_384.0;
const MOST_PIXELS: f64 = LONGEST_SIDE * LONGEST_SIDE / 2.0;
const FONT_FACES: &str = include_str!("../../../../assets/styles/fonts.css");

/// The scale at which a picture of that width and height is drawn, and its size then.
pub fn fit((width, height): (f64, f64)) -> (f64, (u32, u32)) {
    let scale = SCALE.min(LONGEST_SIDE / width.max(height)).min((MOST_PIXELS / (width * height)).sqrt());
    let pixels = |length: f64| (length * scale).round().max(1.0) as u32;
    (scale, (pixels(width), pixels(height)))
}

/// Where an image finds an SVG, for as long as this is kept.
pub struct Address(pub String);

impl Address {
    pub fn of(svg: &str) -> Result<Self, JsValue> {
        let options = BlobPropertyBag::new();
        options.set_type("image/svg+xml");
        let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&svg.into()), &options)?;
        Url::create_object_url_with_blob(&blob).map(Self)
    }
}

impl Drop for Address {
    fn drop(&mut self) {
        _ = Url::revoke_object_url(&self.0);
    }
}

/// The page's font rules with their files inside them, because an image may fetch nothing.
pub async fn fonts() -> Option<String> {
    let mut rules = FONT_FACES.to_owned();
    for path in FONT_FACES.split('"').filter(|part| part.ends_with(".woff2")) {
        let reply =
            Request::get(&crate::asset(path.trim_start_matches("../"))).send().await.ok().filter(|reply| reply.ok())?;
        let bytes: String = reply.binary().await.ok()?.into_iter().map(char::from).collect();
        rules = rules.replace(path, &format!("data:font/woff2;base64,{}", window().btoa(&bytes).ok()?));
    }
    Some(rules)
}

pub async fn png(svg: &str, fonts: &str, (width, height): (u32, u32)) -> Result<Blob, JsValue> {
    let address = Address::of(&svg.replacen("</svg>", &format!("<style>{fonts}</style></svg>"), 1))?;
    let image = HtmlImageElement::new()?;
    image.set_src(&address.0);
    JsFuture::from(image.decode()).await?;
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width.into(), height.into())?;
    let encoded = Promise::new(&mut |done, failed| {
        if let Err(error) = canvas.to_blob(done.unchecked_ref()) {
            _ = failed.call1(&JsValue::NULL, &error);
        }
    });
    let png = JsFuture::from(encoded).await;
    // Gives the memory back now.
    canvas.set_width(0);
    png?.dyn_into()
}

#[test]
fn a_picture_is_doubled_unless_a_side_or_its_area_would_be_too_large() {
    assert_eq!(fit((1000.0, 500.0)), (2.0, (2000, 1000)));
    assert_eq!(fit((32_768.0, 500.0)), (0.5, (16_384, 250)));
    assert_eq!(fit((8000.0, 8000.0)).1, (11_585, 11_585));
}

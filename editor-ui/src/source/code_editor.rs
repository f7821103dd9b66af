//! The other side of `code-editor/editor.ts`, which is fetched when it is first needed.

use flow_core::check::Severity;
use flow_core::syntax::Position;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = "import")]
    fn import_module(address: &str) -> js_sys::Promise;

    pub type Module;
    #[wasm_bindgen(method, js_name = mount)]
    fn mount_with(this: &Module, host: &HtmlElement, text: &str, tell: JsValue) -> CodeEditor;

    #[derive(Clone)]
    pub type CodeEditor;
    #[wasm_bindgen(method)]
    pub fn text(this: &CodeEditor) -> String;
    #[wasm_bindgen(method, js_name = isComposing)]
    pub fn is_composing(this: &CodeEditor) -> bool;
    #[wasm_bindgen(method, js_name = hasFocus)]
    pub fn has_focus(this: &CodeEditor) -> bool;
    #[wasm_bindgen(method)]
    pub fn show(this: &CodeEditor, text: &str, syntax: &str);
    #[wasm_bindgen(method, js_name = caret)]
    fn caret_as_json(this: &CodeEditor) -> String;
    #[wasm_bindgen(method)]
    pub fn reveal(this: &CodeEditor, line: u32, column: u32);
    #[wasm_bindgen(method, js_name = setReadOnly)]
    pub fn set_read_only(this: &CodeEditor, is_read_only: bool);
    #[wasm_bindgen(method)]
    pub fn focus(this: &CodeEditor);
    #[wasm_bindgen(method, js_name = mark)]
    fn mark_as_json(this: &CodeEditor, marks: &str);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &CodeEditor);
}

pub enum Happening {
    Typed,
    Moved,
    Left,
    /// The places of a mark and of one of its fixes.
    Fix(usize, usize),
}

#[derive(Serialize)]
pub struct Mark {
    pub position: Position,
    pub severity: Severity,
    pub message: String,
    /// Their labels.
    pub fixes: Vec<String>,
}

impl Module {
    pub async fn load() -> Option<Self> {
        let loading = wasm_bindgen_futures::JsFuture::from(import_module(&crate::asset("vendor/code-editor.js")));
        loading.await.ok().map(JsCast::unchecked_into)
    }

    pub fn mount(&self, host: &HtmlElement, text: &str, tell: impl Fn(Happening) + 'static) -> CodeEditor {
        let tell = move |what: String, mark: Option<usize>, fix: Option<usize>| match what.as_str() {
            "typed" => tell(Happening::Typed),
            "moved" => tell(Happening::Moved),
            "fix" => mark.zip(fix).into_iter().for_each(|(mark, fix)| tell(Happening::Fix(mark, fix))),
            _ => tell(Happening::Left),
        };
        self.mount_with(host, text, Closure::<dyn Fn(String, Option<usize>, Option<usize>)>::new(tell).into_js_value())
    }
}

impl CodeEditor {
    pub fn caret(&self) -> Option<Position> {
        serde_json::from_str(&self.caret_as_json()).ok()
    }

    pub fn mark(&self, marks: &[Mark]) {
        self.mark_as_json(&serde_json::to_string(marks).unwrap_or_default());
    }
}

//! Bringing files in: chosen, dropped or pasted.

use super::excerpt::{self, Line};
use super::library::{Created, Library, Prompt, Shelf};
use super::with_tests::{self, Part};
use crate::api::{self, ApiError};
use crate::ui::{icon, toast, words};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DragEvent, Element, File, FileList, HtmlInputElement};

const CHOOSER_ID: &str = "import-files";
const PASTED_NAME: &str = "Pasted flow";

/// Why a file was not imported.
#[derive(Clone)]
pub struct Rejection {
    pub filename: String,
    pub cause: String,
    pub line: Option<usize>,
    pub excerpt: Vec<Line>,
}

impl Rejection {
    fn of(filename: String, cause: String) -> Self {
        Self { filename, cause, line: None, excerpt: Vec::new() }
    }
}

impl Library {
    pub fn import_files(self, list: Option<FileList>) {
        let files: Vec<File> =
            list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect();
        if files.is_empty() || !self.begin("Importing…".into()) {
            return;
        }
        spawn_local(self.offer_or_import(files));
    }

    pub(super) async fn import_each(self, files: Vec<File>) {
        let (mut created, mut rejections) = (Vec::new(), Vec::new());
        let parts = with_tests::parts(&files.iter().map(File::name).collect::<Vec<_>>());
        let files_as = |wanted: Part| {
            files.iter().enumerate().zip(&parts).filter(move |(_, part)| **part == wanted).map(|it| it.0)
        };
        for (index, file) in files_as(Part::Flow) {
            self.progress.set(Some(format!("Importing {}…", file.name())));
            let (flow, tests) = (upload(file.name(), file, None).await, files_as(Part::TestsOf(index)));
            for (_, tests) in tests {
                rejections.extend(match &flow {
                    Ok(flow) => upload(tests.name(), tests, Some(flow)).await.err(),
                    Err(_) => Some(Rejection::of(tests.name(), "These tests have no flow to go with.".into())),
                });
            }
            match flow {
                Ok(flow) => created.push(flow),
                Err(rejection) => rejections.push(rejection),
            }
        }
        let stray = "This is a file of tests. Choose it together with its flow, or open the flow and import it in the Tests tab.";
        rejections.extend(files_as(Part::StrayTests).map(|(_, file)| Rejection::of(file.name(), stray.into())));
        self.progress.set(None);
        match (created.as_slice(), rejections.is_empty()) {
            ([only], true) => return self.open(only),
            (_, true) => toast(format!("Imported {}", words::count(created.len(), "file"))),
            (_, false) => self.ask(Prompt::Rejected { rejections, imported: created.len() }),
        }
        if !created.is_empty() {
            self.show(Shelf::Flows);
        }
    }

    pub fn import_text(self, text: String) {
        let Ok(bytes) = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.as_str().into())) else { return };
        if !self.begin("Importing…".into()) {
            return;
        }
        spawn_local(async move {
            let answer = upload(PASTED_NAME.into(), &bytes, None).await;
            self.progress.set(None);
            match answer {
                Ok(created) => self.open(&created),
                Err(rejection) => self.ask(Prompt::Paste { text, rejection: Some(rejection) }),
            }
        });
    }
}

/// As a new flow, or as the tests of one.
async fn upload(filename: String, bytes: &Blob, tests_of: Option<&Created>) -> Result<Created, Rejection> {
    let path = format!("/api/flows/import?filename={}", js_sys::encode_uri_component(&filename));
    let reject = |cause| Rejection::of(filename, cause);
    if let Err(refusal) = api::require_within_limit(bytes) {
        return Err(reject(refusal.to_string()));
    }
    let answer = match tests_of {
        Some(flow) => api::put_file(&format!("/api/flows/{}/tests", flow.id), bytes).await,
        None => api::upload(&path, bytes).await,
    };
    let error = match answer {
        Ok(created) => return Ok(created),
        Err(error) => error,
    };
    // To `fetch`, a body that cannot be read looks the same as a server that is down.
    let Some(text) = JsFuture::from(bytes.text()).await.ok().and_then(|text| text.as_string()) else {
        return Err(reject("This cannot be read. If it is a folder, choose the files inside it.".into()));
    };
    let mut rejection = reject(error.to_string());
    if let ApiError::Refused(problem) = error
        && let Some(line) = problem.line
    {
        rejection.line = Some(line as usize);
        rejection.excerpt = excerpt::around(&text, line as usize, problem.column.unwrap_or(1) as usize);
    }
    Err(rejection)
}

/// Takes files that are chosen or dropped, and files or text that are pasted, anywhere on the page.
#[component]
pub fn Inlet(library: Library) -> impl IntoView {
    let is_hovering = RwSignal::new(false);
    let carries_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    let listeners = [
        window_event_listener(ev::dragover, move |event| {
            if carries_files(&event) {
                event.prevent_default();
                is_hovering.set(true);
            }
        }),
        window_event_listener(ev::dragleave, move |event| {
            if event.related_target().is_none() {
                is_hovering.set(false);
            }
        }),
        window_event_listener(ev::drop, move |event| {
            is_hovering.set(false);
            if carries_files(&event) {
                event.prevent_default();
                library.import_files(event.data_transfer().and_then(|data| data.files()));
            }
        }),
        window_event_listener(ev::paste, move |event| {
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            let is_typing = target.is_some_and(|target| target.matches("input, textarea").unwrap_or(false));
            let Some(data) = event.clipboard_data().filter(|_| !is_typing) else { return };
            match (data.files().filter(|files| files.length() > 0), data.get_data("text/plain")) {
                (Some(files), _) => library.import_files(Some(files)),
                (None, Ok(text)) if !text.is_empty() => library.import_text(text),
                _ => {}
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    let progress =
        |text| view! { <div class="toast progress" role="status"><span class="spinner" /><bdi>{text}</bdi></div> };
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        library.import_files(input.files());
        // Otherwise choosing the same file again, once it is mended, would do nothing.
        input.set_value("");
    };
    view! {
        // Any extension is offered, because a flow is recognised by its content.
        <input id=CHOOSER_ID type="file" multiple hidden aria-label="Flow files to import" on:change=chosen />
        <div class="drop-veil" hidden=move || !is_hovering.get()>
            <p>{icon("upload")} "Drop to import"</p>
        </div>
        {move || library.progress.get().map(progress)}
    }
}

/// Opens the browser's file chooser.
pub fn choose_files() {
    if let Some(input) = document().get_element_by_id(CHOOSER_ID) {
        input.unchecked_into::<HtmlInputElement>().click();
    }
}

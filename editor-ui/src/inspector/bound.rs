use crate::session::Session;
use flow_core::Document;
use flow_core::form::{Faults, Input};
use flow_core::intent::Intent;
use leptos::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};

/// What all the controls of one panel share.
#[derive(Clone, Copy)]
pub struct Panel {
    pub session: Session,
    pub faults: Memo<Faults>,
    /// The id of the input that is being typed in.
    pub typing_in: RwSignal<Option<u64>>,
}

/// An input of the form, tied to the open document.
#[derive(Clone, Copy)]
pub struct Bound {
    pub panel: Panel,
    pub input: Memo<Input>,
    pub element: ElementId,
    /// Why what was typed has not been written.
    pub problem: RwSignal<Option<String>>,
}

impl Bound {
    pub fn new(panel: Panel, input: Memo<Input>) -> Self {
        Self { panel, input, element: ElementId::new(), problem: RwSignal::new(None) }
    }

    pub fn read<R>(self, read: impl FnOnce(&Input, &Document) -> R) -> R {
        self.input.with(|input| self.panel.session.with_document(|document| read(input, document)))
    }

    /// One undo step. A refusal is shown beside the control.
    pub fn perform(self, intent: impl FnOnce(&Input, &Document) -> Option<Intent>) {
        let refusal = self.read(intent).and_then(|intent| self.panel.session.try_perform(intent).err());
        self.problem.set(refusal.map(|refusal| refusal.0));
    }

    pub fn name(self) -> Signal<String> {
        Signal::derive(move || self.input.with(|input| input.name.to_string()))
    }

    pub fn label(self) -> Signal<String> {
        Signal::derive(move || self.input.with(|input| input.label().to_owned()))
    }

    /// The attributes of the element that takes the input.
    pub fn identity(self) -> Identity {
        Identity { element: self.element, field: Some(self.name()), label: self.label(), problem: self.problem }
    }
}

/// How an input element is known to labels, screen readers and scripts.
#[derive(Clone, Copy)]
pub struct Identity {
    pub element: ElementId,
    /// Its name in the file, if it is a field.
    pub field: Option<Signal<String>>,
    pub label: Signal<String>,
    pub problem: RwSignal<Option<String>>,
}

impl Identity {
    /// For a control that stands for no field.
    pub fn labelled(label: Signal<String>) -> Self {
        Self { element: ElementId::new(), field: None, label, problem: RwSignal::new(None) }
    }

    pub fn attributes(self) -> impl leptos::attr::Attribute {
        let session = Session::current();
        view! {
            <{..}
                readonly=move || session.is_read_only()
                id=self.element.of("input")
                dir="auto"
                data-field=move || self.field.map(|name| name.get())
                aria-label=self.label
                aria-describedby=format!("{} {}", self.element.of("notes"), self.element.of("help"))
                aria-invalid=move || self.problem.with(Option::is_some).then_some("true")
            />
        }
    }
}

/// Ties together the elements of one control.
#[derive(Clone, Copy)]
pub struct ElementId(u32);

impl ElementId {
    pub fn new() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self(MADE.fetch_add(1, Ordering::Relaxed))
    }

    pub fn of(self, part: &str) -> String {
        format!("inspector-{}-{part}", self.0)
    }
}

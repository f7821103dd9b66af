//! The Script view: the conversation as a document, in running order.

mod copies;
mod passage;
mod review;
mod section;
mod sheet;

use crate::inspector::keyed;
use crate::session::{Selection, Session, set_if_changed};
use crate::ui::words::count;
use crate::ui::{Notice, icon};
use copies::Origin;
use flow_core::Key;
use flow_core::script::{PAGE, Page};
use gloo::timers::callback::Timeout;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

const FOLLOWING_PAUSE_MS: u32 = 80;
const TYPING_PAUSE_MS: u32 = 600;

/// What the parts of the view share.
#[derive(Clone, Copy)]
struct Script {
    session: Session,
    page: Memo<Page>,
    number: RwSignal<usize>,
    /// Fires when changes pause. Whatever passes over the whole flow waits for it.
    settled: Trigger,
    /// The passage that was last typed in.
    origin: RwSignal<Option<Origin>>,
    passages: StoredValue<Vec<passage::Passage>>,
    scroller: NodeRef<html::Div>,
}

pub fn view() -> AnyView {
    let script = Script::new(Session::current());
    let Script { session, page, scroller, .. } = script;
    let name = Memo::new(move |_| {
        session.with(|document, flow| match document.view().flows() {
            [_] => session.summary.read().name.clone(),
            _ => flow.name.clone(),
        })
    });
    let settings = Memo::new(move |_| page.read().settings.clone());
    let sections = Memo::new(move |_| page.read().sections.clone());
    let about = move || {
        view! {
            <details class="script-settings">
                <summary>{icon("chevron-right")}"Wording for the whole flow"</summary>
                {passage::list(script, settings)}
            </details>
        }
        .into_any()
    };
    let empty = || {
        view! { <Notice symbol="file-text" title="Nothing is said yet"><p>"Add a node, and its wording appears here."</p></Notice> }
            .into_any()
    };
    view! {
        <section class="script" aria-label="Script">
            <header class="script-bar">
                {pager(script)}
                <span class="spacer" />
                {sheet::buttons(session)}
            </header>
            <div class="script-scroller" node_ref=scroller>
                <article>
                    <h2 dir="auto">{name}</h2>
                    {keyed::when(move || !settings.read().is_empty(), about)}
                    {keyed::when(move || sections.read().is_empty(), empty)}
                    {keyed::each(sections, |section| section.node.0, Box::new(move |section| section::view(script, section)))}
                    {keyed::when(move || page.with(|page| page.number + 1 < page.count()), move || read_on(script))}
                </article>
            </div>
            {copies::offer(script)}
        </section>
    }
    .into_any()
}

impl Script {
    fn new(session: Session) -> Self {
        let (number, settled, origin) = (RwSignal::new(0), Trigger::new(), RwSignal::new(None::<Origin>));
        let page = Memo::new(move |_| {
            settled.track();
            session.flow.track();
            let (number, typed_in) = (number.get(), origin.with_untracked(|origin| Some(origin.as_ref()?.entry)));
            session.peek(|document, flow| Page::of(document, flow, number, typed_in)).unwrap_or_default()
        });
        let script =
            Self { session, page, number, settled, origin, passages: StoredValue::default(), scroller: NodeRef::new() };

        let pause = StoredValue::new_local(None);
        let follow = move |_: &u64, _: Option<&u64>, _| {
            untrack(|| passage::follow_all(script));
            let is_typing = document().active_element().is_some_and(|focused| focused.tag_name() == "TEXTAREA");
            let length = if is_typing { TYPING_PAUSE_MS } else { FOLLOWING_PAUSE_MS };
            pause.set_value(Some(Timeout::new(length, move || settled.notify())));
        };
        Effect::watch(move || session.version(), follow, false);
        Effect::watch(move || session.flow.get(), move |_, _, _| script.turn_to(0), false);
        Effect::watch(move || session.selection.track(), move |_, _, _| _ = script.show_selection(), true);
        script
    }

    /// Unless it was selected here.
    fn show_selection(self) -> Option<()> {
        let key = self.session.selection.with_untracked(|selection| selection.keys().first().copied())?;
        let node =
            self.session.peek(|_, flow| Some(flow.node(key).or_else(|| flow.source_of(flow.edge(key)?))?.key))??;
        if !section::element(node).is_some_and(|section| section.matches(":focus-within").unwrap_or(false)) {
            self.show(node, |_| {});
        }
        Some(())
    }

    /// Brings a node's section into view, and `then` acts on its heading.
    fn show(self, node: Key, then: fn(&HtmlElement)) {
        let number = || self.page.with_untracked(|page| page.number_of(node));
        // A node that has just been added is not in the running order yet.
        if number().is_none() {
            self.settled.notify();
        }
        number().into_iter().for_each(|number| set_if_changed(self.number, number));
        request_animation_frame(move || {
            let Some(section) = section::element(node) else { return };
            section.scroll_into_view();
            section.query_selector("h3").into_iter().flatten().for_each(|heading| then(heading.unchecked_ref()));
        });
    }

    fn go_to(self, node: Key) {
        self.session.select(Selection::node(node));
        self.show(node, |heading| _ = heading.focus());
    }

    fn turn_to(self, number: usize) {
        set_if_changed(self.number, number);
        self.scroller.get_untracked().inspect(|scroller| scroller.set_scroll_top(0));
    }
}

fn pager(script: Script) -> AnyView {
    let steps = Memo::new(move |_| script.page.read().order.len());
    let choice = move |number: usize| {
        let label = format!("Nodes {}–{}", number * PAGE + 1, steps.get().min((number + 1) * PAGE));
        view! { <option value=number prop:selected=move || script.page.read().number == number>{label}</option> }
    };
    let choose = move |event| script.turn_to(event_target_value(&event).parse().unwrap_or(0));
    let pages = move || {
        view! {
            <select class="input" aria-label="Page" on:change=choose>
                {move || (0..steps.get().div_ceil(PAGE)).map(choice).collect_view()}
            </select>
        }
        .into_any()
    };
    (
        keyed::when(move || steps.get() > PAGE, pages),
        view! { <span class="muted">{move || count(steps.get(), "node")}</span> },
    )
        .into_any()
}

fn read_on(script: Script) -> AnyView {
    let next = move || script.page.with_untracked(|page| page.order.get((page.number + 1) * PAGE).copied());
    crate::ui::button("button", Some("arrow-down"), "Next page", move || {
        next().into_iter().for_each(|node| script.go_to(node))
    })
}

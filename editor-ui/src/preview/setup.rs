//! Where the conversation starts, and with what.

use super::{Preview, Sheet, variables};
use crate::finder::node_label;
use crate::ui::{Dialog, button, icon, search_box, words};
use flow_core::Key;
use flow_core::preview::{Act, values};
use flow_core::references::{self, Access};
use flow_core::run::Setup;
use flow_core::view::Node;
use leptos::prelude::*;

/// With more nodes than this, the list shows those that match a search.
const MOST_NODES: usize = 200;
/// Of the flow's own variables. Any other can be added by name.
const MOST_SUGGESTED: usize = 60;

/// The head of the transcript.
pub fn summary(preview: Preview) -> AnyView {
    let setup = preview.part(|scene| scene.setup.clone());
    let text = move || {
        let setup = setup.read();
        let place = preview.session.with_document(|document| {
            let view = document.view();
            let node = setup.node.map(|node| view.node(node).map_or("a deleted node", |(_, node)| node_label(node)));
            let flow = setup.flow.filter(|_| view.flows().len() > 1).and_then(|flow| view.flow(flow));
            let start = || flow.map_or("the start".into(), |flow| format!("the start of {}", flow.label()));
            node.map_or_else(start, String::from)
        });
        match setup.variables.len() {
            0 => format!("From {place}"),
            count => format!("From {place}, with {}", words::count(count, "variable")),
        }
    };
    view! {
        <button type="button" class="preview-start" title="Choose where to start" on:click=move |_| preview.show_sheet(Sheet::Setup)>
            <span class="truncate" dir="auto">{text}</span>
            {icon("chevron-down")}
        </button>
    }
    .into_any()
}

pub fn dialog(preview: Preview) -> AnyView {
    let (session, setup) = (preview.session, preview.scene.read_untracked().setup.clone());
    let home = setup.node.and_then(|node| session.peek(|it, _| it.view().node(node).map(|(flow, _)| flow.key))?);
    let flow = RwSignal::new(home.or(setup.flow).unwrap_or(session.flow.get_untracked()));
    let (node, id) = (RwSignal::new(setup.node.filter(|_| home.is_some())), RwSignal::new(setup.conversation_id));
    let typed = setup.variables.iter().map(|(name, value)| (name.clone(), values::written(value)));
    let typed = RwSignal::new(typed.collect::<Vec<_>>());
    let close = move || preview.sheet.set(None);
    let start = move || {
        let given = typed.get_untracked().into_iter().filter(|(_, text)| !text.is_empty());
        preview.act(Act::Start(Setup {
            flow: Some(flow.get_untracked()),
            node: node.get_untracked(),
            variables: given.map(|(name, text)| (name, values::read(&text))).collect(),
            conversation_id: id.get_untracked(),
        }));
        close();
    };
    let pressed = move |event: web_sys::KeyboardEvent| {
        let is_in_list = event_target::<web_sys::Element>(&event).matches(".preview-presets input").unwrap_or(false);
        if event.key() == "Enter" && is_in_list && !event.is_composing() {
            event.prevent_default();
            start();
        }
    };
    view! {
        <Dialog title="Start the preview" on_close=move |()| close()>
            {flow_picker(preview, flow, node)}
            {node_picker(preview, flow, node)}
            <div class="contents" on:keydown=pressed>{presets(preview, flow, node, typed)}</div>
            <div class="preview-field">
                <label>
                    <span>"Conversation id"</span>
                    <input class="input" prop:value=id on:input=move |event| id.set(event_target_value(&event)) />
                </label>
                <small>"Only matters where A/B variants are split by it."</small>
            </div>
            <div class="dialog-actions preview-actions">
                {button("button", None, "Cancel", close)}
                {button("button primary", Some("play"), "Start", start)}
            </div>
        </Dialog>
    }
    .into_any()
}

type Options = Vec<(Option<Key>, String)>;

fn picker(
    label: &'static str,
    options: Memo<Options>,
    chosen: Signal<Option<Key>>,
    choose: Callback<Option<Key>>,
) -> AnyView {
    let option = move |(key, text): (Option<Key>, String)| {
        view! { <option value=key.map(|key| key.0.to_string()).unwrap_or_default() prop:selected=move || chosen.get() == key>{text}</option> }
    };
    view! {
        <div class="preview-field">
            <label>
                <span>{label}</span>
                <select class="input" on:change=move |event| choose.run(event_target_value(&event).parse().ok().map(Key))>
                    <For each=move || options.get() key=|(key, _)| *key children=option />
                </select>
            </label>
        </div>
    }
    .into_any()
}

fn flow_picker(preview: Preview, flow: RwSignal<Key>, node: RwSignal<Option<Key>>) -> Option<AnyView> {
    let options = Memo::new(move |_| -> Options {
        preview
            .session
            .with_document(|it| it.view().flows().iter().map(|it| (Some(it.key), it.label().into())).collect())
    });
    let choose = Callback::new(move |chosen: Option<Key>| {
        chosen.into_iter().for_each(|chosen| flow.set(chosen));
        node.set(None);
    });
    (options.read_untracked().len() > 1)
        .then(|| picker("Flow", options, Signal::derive(move || Some(flow.get())), choose))
}

fn node_picker(preview: Preview, flow: RwSignal<Key>, node: RwSignal<Option<Key>>) -> AnyView {
    let (session, query) = (preview.session, RwSignal::new(String::new()));
    let options = Memo::new(move |_| -> Options {
        let (query, chosen) = (query.read(), node.get());
        session.with_document(|document| {
            let nodes = document.view().flow(flow.get()).map_or(&[][..], |flow| flow.nodes());
            let matches = |it: &&Node| it.kind.can_be_entered() && words::matches(&query, &[&it.title, &it.id]);
            let mut shown: Vec<_> = nodes.iter().filter(matches).take(MOST_NODES).collect();
            let missing = chosen.filter(|chosen| shown.iter().all(|it| it.key != *chosen));
            shown.extend(missing.and_then(|key| Some(document.view().node(key)?.1)));
            let shown = shown.into_iter().map(|it| (Some(it.key), node_label(it).to_owned()));
            std::iter::once((None, "The flow’s own start".to_owned())).chain(shown).collect()
        })
    });
    let is_long = Memo::new(move |_| {
        session.with_document(|it| it.view().flow(flow.get()).is_some_and(|flow| flow.nodes().len() > MOST_NODES))
    });
    let search = move || is_long.get().then(|| search_box("Find a node", query));
    (picker("Start at", options, node.into(), Callback::new(move |chosen| node.set(chosen))), search).into_any()
}

/// What the chosen node reads comes first.
fn presets(
    preview: Preview,
    flow: RwSignal<Key>,
    node: RwSignal<Option<Key>>,
    typed: RwSignal<Vec<(String, String)>>,
) -> AnyView {
    let own = Memo::new(move |_| {
        let (flow, node) = (flow.get(), node.get());
        let all = preview.session.peek(|it, _| Some(references::variables(it, it.view().flow(flow)?)));
        let mut all = all.flatten().unwrap_or_default();
        all.retain(|variable| !variable.is_built_in);
        all.sort_by_key(|it| !it.uses.iter().any(|at| at.access == Access::Reads && node.is_some() && at.node == node));
        all.iter().take(MOST_SUGGESTED).map(|variable| variable.name.to_string()).collect::<Vec<_>>()
    });
    let names = move || {
        let mut names = own.get();
        let others: Vec<_> = typed.get().into_iter().map(|(name, _)| name).filter(|it| !names.contains(it)).collect();
        names.splice(0..0, others);
        names
    };
    let set = move |name: String, text: String| {
        let mut typed = typed.write();
        match typed.iter_mut().find(|(other, _)| *other == name) {
            Some(found) => found.1 = text,
            None => typed.push((name, text)),
        }
    };
    let row = move |name: String| {
        let name = StoredValue::new(name);
        let text = move || typed.get().into_iter().find(|it| it.0 == name.get_value()).unwrap_or_default().1;
        view! {
            <label class="preview-variable">
                <code class="truncate" dir="auto" title=name.get_value()>{name.get_value()}</code>
                <input class="input" dir="auto" placeholder="Not set" prop:value=text on:input=move |event| set(name.get_value(), event_target_value(&event)) />
            </label>
        }
    };
    view! {
        <div class="preview-field" role="group" aria-label="Variables to start with">
            <span>"Variables to start with"</span>
            <div class="preview-presets"><For each=names key=String::clone children=row /></div>
            {variables::adder(Box::new(set))}
            <small>"Numbers, true, false, lists and maps are read as JSON. Put quotes round one to keep it text."</small>
        </div>
    }
    .into_any()
}

use super::library::{Library, Prompt};
use crate::ui::words::since;
use crate::ui::{Menu, format_badge, icon, menu_item, words};
use flow_core::dialect;
use flow_core::sync::FlowSummary;
use leptos::prelude::*;

pub fn tile(library: Library, flow: FlowSummary) -> impl IntoView {
    let when = match (flow.deleted_at, &flow.on_disk) {
        (Some(moment), _) => format!("Deleted {}", since(moment)),
        (_, Some(files)) if !files.unopened.is_empty() => "A file does not open".into(),
        (_, Some(files)) if files.is_computed => "Computed, so view only".into(),
        _ => format!("Edited {}", since(flow.updated_at)),
    };
    let size = size(flow.flow_count, flow.node_count);
    let thumbnail = format!("/api/flows/{}/thumbnail.svg?v={}", flow.id, flow.revision);
    let is_broken = RwSignal::new(false);
    let is_stored = flow.on_disk.is_none();
    let has_actions = is_stored && (library.may_edit || flow.deleted_at.is_none());
    let for_menu = flow.clone();
    view! {
        <li class="tile">
            <div class="tile-picture">
                // `loading` counts only if it is set before `src`.
                <img loading="lazy" src=thumbnail alt="" hidden=is_broken on:error=move |_| is_broken.set(true) />
                {dialect::by_id(&flow.dialect).map(format_badge)}
            </div>
            <a class="tile-name truncate" dir="auto" href=format!("/flows/{}", flow.id) title=flow.filename>{flow.name}</a>
            {is_stored.then(|| crate::review::tile_badge(flow.id.clone()))}
            <p class="tile-facts truncate">{format!("{size} · {when}")}</p>
            {has_actions.then(|| view! { <Menu label="Actions" face=|| icon("ellipsis")>{actions(library, &for_menu)}</Menu> })}
        </li>
    }
}

pub fn size(flow_count: u32, node_count: u32) -> String {
    let nodes = words::count(node_count as usize, "node");
    match flow_count {
        0 | 1 => nodes,
        several => format!("{several} flows, {nodes}"),
    }
}

fn actions(library: Library, flow: &FlowSummary) -> Vec<AnyView> {
    let item = |symbol, label, action: fn(Library, FlowSummary)| {
        let flow = flow.clone();
        menu_item(symbol, label, move || action(library, flow.clone()))
    };
    let rule = || view! { <hr /> }.into_any();
    if flow.deleted_at.is_some() {
        let confirm = |library: Library, flow| library.ask(Prompt::DeleteForever(flow));
        return vec![
            item("rotate-ccw", "Restore", Library::restore),
            rule(),
            item("trash-2", "Delete for ever…", confirm),
        ];
    }
    let download = downloads(flow);
    if !library.may_edit {
        return vec![download];
    }
    vec![
        item("pencil", "Rename…", |library, flow| library.ask(Prompt::Rename(flow))),
        item("copy", "Duplicate", Library::duplicate),
        item("upload", crate::reimport::COMMAND, |library, flow| library.ask(Prompt::ImportOver(flow, None))),
        download,
        rule(),
        item("trash-2", "Move to the bin", Library::move_to_bin),
    ]
}

fn downloads(FlowSummary { id, published, .. }: &FlowSummary) -> AnyView {
    let download = |rest: &str, label: String| {
        let address = format!("/api/flows/{id}/{rest}");
        view! { <a class="menu-item" role="menuitem" href=address download="">{icon("download")}{label}</a> }.into_any()
    };
    let address = format!("/flows/{id}/published");
    let page = view! { <a class="menu-item" role="menuitem" href=address>{icon("globe")}"Show what is published"</a> };
    let draft = download("export", "Download the draft".into());
    let version =
        download(&format!("versions/{published}/export"), format!("Download the published version ({published})"));
    (draft, version, page).into_any()
}

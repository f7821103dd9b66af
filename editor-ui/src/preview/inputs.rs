//! The values that go with a move or an alternative.

use crate::ui::prose;
use flow_core::preview::values;
use flow_core::run::{Input, InputKind, Variables};
use leptos::prelude::*;
use web_sys::SubmitEvent;

/// `submit` is the label of its button. The first control is where the focus goes, if the form is in the dock.
pub fn form(inputs: Vec<Input>, submit: String, send: Box<dyn Fn(Variables)>) -> AnyView {
    let texts = StoredValue::new(inputs.iter().map(values::first_text).collect::<Vec<_>>());
    let problem = RwSignal::new(None::<String>);
    let fields = inputs.iter().enumerate().map(|(index, input)| field(input, index, texts)).collect_view();
    let submitted = move |event: SubmitEvent| {
        event.prevent_default();
        let entered = values::entered(&inputs, &texts.read_value());
        problem.set(entered.as_ref().err().cloned());
        entered.into_iter().for_each(&send);
    };
    view! {
        <form class="preview-form" on:submit=submitted>
            {fields}
            {move || problem.get().map(|problem| view! { <p class="preview-problem" role="alert">{prose(&problem)}</p> })}
            <button type="submit" class="button primary">{submit}</button>
        </form>
    }
    .into_any()
}

fn field(input: &Input, index: usize, texts: StoredValue<Vec<String>>) -> AnyView {
    let (text, required, is_first) = (values::first_text(input), input.is_required, index == 0);
    let set = move |text: String| texts.write_value()[index] = text;
    let typed = move |event: web_sys::Event| set(event_target_value(&event));
    // Not `type=email`, whose own check would keep a bad address from the flow's.
    let (kind, mode) = match input.kind {
        InputKind::Date => ("date", "text"),
        InputKind::Email => ("text", "email"),
        InputKind::Phone => ("text", "tel"),
        InputKind::Number => ("text", "decimal"),
        _ => ("text", "text"),
    };
    let control = match &input.kind {
        InputKind::Flag => {
            let toggled = move |event| set(event_target_checked(&event).to_string());
            view! { <input type="checkbox" role="switch" class="switch" data-next=is_first checked=text == "true" on:change=toggled /> }
                .into_any()
        }
        InputKind::OneOf(options) => {
            let option = |name: &String| view! { <option value=name.clone() selected=*name == text>{name.clone()}</option> };
            view! {
                <select class="input" required=required data-next=is_first on:change=typed>
                    <option value="">"Choose…"</option>
                    {options.iter().map(option).collect_view()}
                </select>
            }
            .into_any()
        }
        InputKind::LongText => {
            view! { <textarea class="input" dir="auto" rows="2" required=required data-next=is_first prop:value=text on:input=typed /> }
                .into_any()
        }
        _ => view! {
            <input
                class="input"
                type=kind
                inputmode=mode
                dir="auto"
                autocomplete="off"
                placeholder=(input.kind == InputKind::Data).then_some("JSON")
                required=required
                data-next=is_first
                prop:value=text
                on:input=typed
            />
        }
        .into_any(),
    };
    let hint = (!input.hint.is_empty())
        .then(|| view! { <small dir="auto" title=input.hint.clone()>{input.hint.clone()}</small> });
    let label = if input.label.is_empty() { input.name.clone() } else { input.label.clone() };
    view! { <div class="preview-field"><label><span dir="auto">{label}</span>{control}</label>{hint}</div> }.into_any()
}

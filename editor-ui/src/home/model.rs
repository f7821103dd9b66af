//! The Model page: which model the server talks to, and whether it answers.

use crate::model;
use crate::people::{Fetched, section};
use crate::team::Team;
use crate::ui::{icon, prose};
use flow_core::run::{KeyState, ModelCheck, ModelInfo};
use flow_core::team::Role;
use leptos::prelude::*;
use leptos::task::spawn_local;

const SET_UPS: [(&str, &str); 4] = [
    ("OpenAI", "OPENAI_API_KEY=… turnwise --llm openai/gpt-5.1"),
    ("Anthropic", "ANTHROPIC_API_KEY=… turnwise --llm anthropic/claude-haiku-4-5"),
    ("Ollama", "turnwise --llm ollama/llama3.2"),
    ("Your own server", "turnwise --llm vllm/NAME@http://localhost:8000/v1"),
];

#[derive(Clone, PartialEq)]
enum Test {
    NotRun,
    Running,
    /// How long it took, and what the model said.
    Passed(String),
    Failed(String),
}

pub fn page() -> AnyView {
    document().set_title("Model · Turnwise");
    let fetched = Fetched::<Option<ModelInfo>>::at(model::STATUS);
    let info = Memo::new(move |_| fetched.value.get());
    let content = move || match info.get()? {
        Some(info) => Some((connection(info), set_up("Use another model")).into_any()),
        None => Some((none(), set_up("Set one up")).into_any()),
    };
    view! { <div class="settings model"><div class="home-heading"><h1>"Model"</h1></div>{content}</div> }.into_any()
}

fn none() -> AnyView {
    let about = "Previews and tests work without one: where a model would decide, you pick the outcome. \
                 With one, a preview is a real conversation.";
    view! {
        <div class="settings-section settings-card model-none">
            <span class="row-icon">{icon("unplug")}</span>
            <div><h2>"No model is set up"</h2><p>{about}</p></div>
        </div>
    }
    .into_any()
}

fn connection(ModelInfo { name, provider, address, key_variable, key }: ModelInfo) -> AnyView {
    let (class, state, advice) = match key {
        KeyState::Set => ("badge is-set", "Set", "It is read from `{}`, and never leaves the server for a browser."),
        KeyState::Missing => ("badge is-missing", "Missing", "Set `{}`, and start Turnwise again."),
        KeyState::Optional => ("badge", "Not set", "If this server needs one, put it in `{}`."),
    };
    let key = view! { <span class=class>{state}</span><span>{prose(&advice.replace("{}", &key_variable))}</span> };
    let test = RwSignal::new(Test::NotRun);
    let facts = view! {
        <dl>
            {row("Model", view! { <strong>{name}</strong> }.into_any())}
            {row("Provider", provider.into_any())}
            {row("Address", address.into_any())}
            {row("Key", key.into_any())}
        </dl>
        <div role="status">{move || outcome(test.get())}</div>
    };
    let tester = Team::current().is_at_least(Role::Admin).then(|| tester(test));
    let about = "Previews and published conversations talk to this model. A flow's secrets are masked first.";
    section("Connection", about, tester.into_any(), facts.into_any())
}

fn tester(test: RwSignal<Test>) -> AnyView {
    let run = move |_| {
        if test.get_untracked() == Test::Running {
            return;
        }
        test.set(Test::Running);
        spawn_local(async move {
            test.try_set(match model::check().await {
                Ok(ModelCheck { failure: Some(failure), .. }) => Test::Failed(failure.message),
                Ok(ModelCheck { milliseconds, reply, .. }) => {
                    Test::Passed(format!("It answered in {milliseconds} ms: “{:.200}”", reply.unwrap_or_default()))
                }
                Err(error) => Test::Failed(error.to_string()),
            });
        });
    };
    let is_busy = move || (test.get() == Test::Running).to_string();
    view! { <button type="button" class="button primary" aria-disabled=is_busy on:click=run>{icon("play")}"Test connection"</button> }
        .into_any()
}

fn outcome(test: Test) -> Option<AnyView> {
    let (class, symbol, text) = match test {
        Test::NotRun => return None,
        Test::Running => ("model-test", "clock", "Waiting for the model…".into()),
        Test::Passed(text) => ("model-test passed", "circle-check", text),
        Test::Failed(text) => ("model-test failed", "circle-alert", text),
    };
    Some(view! { <p class=class>{icon(symbol)}<span>{text}</span></p> }.into_any())
}

fn set_up(title: &'static str) -> AnyView {
    let example = |(name, command): (_, &'static str)| row(name, view! { <code>{command}</code> }.into_any());
    let more =
        "`TURNWISE_LLM` does the same as `--llm`. Gemini, Groq, Mistral, OpenRouter and others are named likewise.";
    let examples =
        view! { <dl>{SET_UPS.into_iter().map(example).collect_view()}</dl><p class="model-more">{prose(more)}</p> };
    let about = "Whoever runs the server names the model when starting it. Its key goes in the server's environment.";
    section(title, about, ().into_any(), examples.into_any())
}

fn row(name: &'static str, value: AnyView) -> AnyView {
    view! { <div><dt>{name}</dt><dd>{value}</dd></div> }.into_any()
}

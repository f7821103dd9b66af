mod api;
mod cards;
mod editing;
mod faults;
mod quirks;
mod running;
mod tools;

const FLOW: &str = "\
id: order
initial_state: ask
settings:
  on_error: bye
states:
  ask:
    ui:
      artifact_type: form
      fields: [{id: email, type: email}]
    agent:
      prompt: Ask for a size.
      tools: [note, done]
    tools:
      note:
        parameters:
          size: {type: string, enum: [small, large]}
      done: {description: They have chosen.}
    transitions:
      on_tool_call:
        done: check # the usual way
  check:
    agent:
      prompt: Is {size} right?
    confirmation_gate:
      variables: [size]
      on_confirm: bye
      on_reject: {action: clear, target: ask}
    transitions: {}
  bye:
    agent: {prompt: Say goodbye., tools: []}
    transitions: {}
";

/// Every other way to write an exit, and the documented forms that the engine drops.
const DOCUMENTED: &str = "\
id: order
initial_state: ask
variables:
  size: {type: string, default: small}
states:
  ask:
    on_enter: [{emit: hello}]
    ui: {artifact_type: options, title: Sizes, options: [{id: yes}]}
    agent: {prompt: Ask., tools: [done, later]}
    transitions:
      on_tool_call:
        done: {target: bye, guard: {all: []}}
        unlisted: {target: bye}
      on_ui_event: {back: bye}
      on_action:
        back: ask
        option_select: {target: bye, set: {picked: true}}
        mute: {set: {muted: true}}
      on_utterance: [{pattern: stop, target: bye}]
      on_timeout: {seconds: 10, target: ask, fallback: bye}
  bye:
    agent: {prompt: Bye.}
    transitions: {}
";

fn template() -> &'static str {
    crate::support::template("vfdl")
}

/// As `pointed`, for what stops a flow from loading or names no state. The fixtures above are full of quirks.
fn refusals(text: &str) -> Vec<String> {
    let counts = |found: &String| {
        ["Error", "Warning unknown-target", "Warning end-target", "Warning duplicate-id"]
            .iter()
            .any(|it| found.starts_with(it))
    };
    crate::outline::pointed(text).into_iter().filter(counts).collect()
}

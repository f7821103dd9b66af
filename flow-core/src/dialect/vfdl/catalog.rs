//! The kinds of state, and every field that the engine or its documentation knows.

use crate::catalog::Control::{
    self, Any, Group, Integer, Line, Lines, Named, NodeId, NodeRef, Pairs, Prose, Rows, Suggest, Toggle,
};
use crate::catalog::{
    Choice, Collection, Field, Holds, Hue, Icon, NodeKind, Pool, Reading, Sort, Storage, choice, field,
};
use crate::dialect::manner::unused_in;
use serde_json::json;

static VARIABLE_NAMES: Pool =
    Pool { holds: Holds::Variables, find: |_, flow| flow.map("variables").map(|it| (it.name(), "")).collect() };

static TOOL_NAMES: Pool = Pool {
    holds: Holds::Members(""),
    find: |_, flow| flow.map("states").flat_map(|state| state.map("tools")).map(|tool| (tool.name(), "")).collect(),
};

static STATE_NAMES: Pool = Pool {
    holds: Holds::Members(""),
    find: |flow, _| flow.nodes().iter().map(|state| (state.id.as_str(), "")).collect(),
};

pub static CONVERSATION: NodeKind = NodeKind {
    id: "conversation",
    label: "Conversation",
    help: "The agent talks, and moves on by calling a tool",
    group: "Talk",
    sort: Sort::Speech,
    icon: Icon::Instruction,
    hue: Hue::Violet,
    fields: STATE,
};

pub static GATE: NodeKind = NodeKind {
    id: "gate",
    label: "Confirmation gate",
    help: "Collects a value and waits until the user confirms it",
    group: "Talk",
    sort: Sort::Question,
    icon: Icon::Gate,
    hue: Hue::Amber,
    fields: STATE,
};

pub static END: NodeKind = NodeKind {
    id: "end",
    label: "Ending",
    help: "A last word, with no way out",
    group: "Talk",
    sort: Sort::Ending,
    icon: Icon::End,
    hue: Hue::Slate,
    fields: STATE,
};

pub static FORM: NodeKind = NodeKind {
    id: "form",
    label: "Form",
    help: "Shows fields to fill in by voice or by hand",
    group: "Show",
    sort: Sort::Question,
    icon: Icon::Form,
    hue: Hue::Blue,
    fields: STATE,
};

pub static OPTIONS: NodeKind = NodeKind {
    id: "options",
    label: "Options",
    help: "Shows choices to tap",
    group: "Show",
    sort: Sort::Question,
    icon: Icon::Choices,
    hue: Hue::Teal,
    fields: STATE,
};

pub static SCREEN: NodeKind = NodeKind {
    id: "screen",
    label: "Screen",
    help: "Shows a card or changes the screen while the agent talks",
    group: "Show",
    sort: Sort::Speech,
    icon: Icon::Screen,
    hue: Hue::Pink,
    fields: STATE,
};

/// A documented field that the engine drops.
macro_rules! ignored {
    ($name:literal, $label:literal, $control:expr, $help:literal) => {
        field($name, $label, $control, concat!($help, " The engine ignores this.")).rare().read(Reading::Ignored)
    };
}

/// A field that goes to the app unchecked.
const fn free(name: &'static str, label: &'static str, control: Control, help: &'static str) -> Field {
    field(name, label, control, help).read(Reading::Free)
}

pub const FLOW: &[Field] = &[
    FLOW_ID,
    DESCRIPTION,
    BASE_PROMPT.within(&["settings"]),
    INITIAL_STATE,
    VARIABLES,
    VERSION,
    SETTINGS[1].within(&["settings"]),
    SETTINGS[2].within(&["settings"]),
    SETTINGS[3].within(&["settings"]),
    SETTINGS[4].within(&["settings"]),
    SETTINGS[5].within(&["settings"]),
];

/// The flow as the engine loads it, but for what is inside `states`.
pub const FLOW_MODEL: &[Field] = &[
    FLOW_ID,
    DESCRIPTION,
    INITIAL_STATE,
    VARIABLES,
    VERSION,
    field("settings", "Settings", Group(SETTINGS), "What applies in every state."),
    free("states", "States", Any, "The steps of the conversation.").required(),
];

const FLOW_ID: Field = field("id", "Id", Line, "What the app calls this flow.").required();
const DESCRIPTION: Field = field("description", "Description", Prose, "A note for other designers.");
const VERSION: Field = field("version", "Version", Line, "For your own records.").or("1.0.0").rare();
const INITIAL_STATE: Field =
    field("initial_state", "Starts at", NodeRef, "The first state of every conversation.").required();
const BASE_PROMPT: Field =
    field("base_system_prompt", "System prompt", Prose, "Who the agent is and how it behaves, in every state.");

const SETTINGS: &[Field] = &[
    BASE_PROMPT,
    field("max_duration_secs", "Longest call", Integer, "In seconds. The engine ignores this.").nullable().rare(),
    field("on_timeout", "When time is up", NodeRef, "The state to enter. The engine ignores this.").nullable().rare(),
    field("on_error", "After a failure", NodeRef, "The state to enter. The engine ignores this.").nullable().rare(),
    ignored!("llm_required", "Needs a model", Toggle, "Whether the flow can run without one."),
    ignored!("allow_back", "Allows going back", Toggle, "Whether the user may return to an earlier state."),
];

const VALUE_TYPES: &[Choice] = &[
    choice("string", "Text"),
    choice("number", "Number"),
    choice("integer", "Whole number"),
    choice("boolean", "Yes or no"),
];

const VARIABLES: Field = field(
    "variables",
    "Variables",
    Named(&Collection {
        noun: "variable",
        fields: &[
            field("type", "Type", Suggest(VALUE_TYPES), "What it holds. Never enforced.").or("string"),
            field("required", "Required", Toggle, "Whether the flow should fill it. Never enforced.").or("false"),
            field("enum", "Allowed values", Lines, "Never enforced.").nullable().rare(),
            ignored!("default", "Default", Any, "Its value at the start."),
            ignored!("persist", "Kept between calls", Toggle, "Whether it outlives the conversation."),
        ],
        blank: |_| json!({ "type": "string" }),
    }),
    "What the conversation collects.",
);

/// As the inspector shows a state.
const STATE: &[Field] = &[
    field("id", "Name", NodeId, "What exits call this state. They follow when you change it.").required(),
    AGENT[0].within(&["agent"]),
    TOOLS,
    UI,
    CONFIRMATION_GATE,
    AGENT[1].within(&["agent"]),
    TRANSITIONS[0].within(&["transitions"]),
    TRANSITIONS[1].within(&["transitions"]),
    TRANSITIONS[2].within(&["transitions"]),
    TRANSITIONS[3].within(&["transitions"]),
    TRANSITIONS[4].within(&["transitions"]),
    AGENT[2].within(&["agent"]),
    HOOKS[0],
    HOOKS[1],
    HOOKS[2],
];

/// A state as the engine loads it.
pub const STATE_MODEL: &[&[Field]] = &[
    &[
        field("agent", "Agent", Group(AGENT), "What the agent does here.").required(),
        field("transitions", "Exits", Group(TRANSITIONS), "Where the conversation can go.").required(),
        TOOLS,
        UI,
        CONFIRMATION_GATE,
    ],
    HOOKS,
];

const AGENT: &[Field] = &[
    field("prompt", "Prompt", Prose, "What the agent should do here. {name} fills in a variable.").required(),
    field("tools", "Offered tools", Lines, "The tools that the agent is meant to call here, by name.")
        .offering(&TOOL_NAMES)
        .rare(),
    ignored!("response_constraint", "Reply limits", Group(LIMITS), "Length, temperature and stop phrases."),
];

const LIMITS: &[Field] = &[
    free("max_tokens", "Most tokens", Integer, "How long a reply may be."),
    free("temperature", "Temperature", Any, "A number: the higher, the more varied the replies."),
    free("stop_phrases", "Stop phrases", Lines, "A reply ends at any of these."),
];

const HOOK: Collection = Collection {
    noun: "step",
    fields: &[
        free("set", "Sets", Pairs, "Variables and the values that they get.").offering(&VARIABLE_NAMES),
        free("emit", "Sends event", Line, "The name of the event."),
    ],
    blank: |_| json!({}),
};

const BLOCKED: &[Field] = &[
    free("notify_llm", "Tell the agent", Toggle, "The agent learns why it cannot move on."),
    free("notify_client", "Tell the app", Toggle, "The app gets a message."),
    free("log_level", "Log level", Line, "Such as warning."),
];

const HOOKS: &[Field] = &[
    ignored!("on_enter", "On arriving", Rows(&HOOK), "Variables to set and events to send."),
    ignored!("on_exit", "On leaving", Rows(&HOOK), "Variables to set and events to send."),
    ignored!("on_transition_blocked", "When an exit is blocked", Group(BLOCKED), "Who is told."),
];

const TRANSITIONS: &[Field] = &[
    field(
        "on_tool_call",
        "Exits by tool",
        Named(&TOOL_EXITS),
        "Each tool's name, and the state that calling it leads to.",
    )
    .read(Reading::AnyMap)
    .offering(&TOOL_NAMES)
    .rare(),
    field("on_ui_event", "Exits by event", Pairs, "Each event from the app, and the state that it leads to.")
        .offering(&STATE_NAMES)
        .rare(),
    field("on_action", "Exits by action", Named(&ACTIONS), "As events, but these can also set variables.")
        .read(Reading::AnyMap)
        .rare(),
    ignored!("on_utterance", "Exits by phrase", Rows(&UTTERANCES), "Patterns to match in what the user says."),
    ignored!("on_timeout", "Exit on silence", Group(TIMEOUT), "Where to go when the user says nothing."),
];

const TARGET: Field =
    free("target", "Leads to", NodeRef, "The state that comes next. Left empty, the flow stays here.");

pub const TOOL_TRANSITION: &[Field] = &[
    TARGET.stored(Storage::Shorthand),
    ignored!("set", "Sets", Pairs, "Variables and their values.").offering(&VARIABLE_NAMES),
    ignored!("guard", "Guard", Group(GUARD), "What must hold for the exit to be taken."),
];

const TOOL_EXITS: Collection = Collection { noun: "exit", fields: TOOL_TRANSITION, blank: |_| json!({}) };

const GUARD: &[Field] = &[free("all", "All of these", Rows(&TESTS), "Every test must pass.")];

const OPERATORS: &[Choice] = &[
    choice("eq", "Is"),
    choice("neq", "Is not"),
    choice("in", "Is one of"),
    choice("not_in", "Is none of"),
    choice("empty", "Is empty"),
    choice("not_empty", "Is not empty"),
    choice("gt", "Is more than"),
    choice("lt", "Is less than"),
    choice("gte", "Is at least"),
    choice("lte", "Is at most"),
    choice("matches", "Matches the pattern"),
];

const TESTS: Collection = Collection {
    noun: "test",
    fields: &[
        free("variable", "Variable", Line, "What is tested.").offering(&VARIABLE_NAMES),
        free("operator", "Test", Control::Choice(OPERATORS), "How it is compared."),
        free("value", "Value", Any, "What it is compared with."),
    ],
    blank: |_| json!({ "variable": "", "operator": "not_empty" }),
};

pub const ACTION: &[Field] = &[
    TARGET.stored(Storage::Shorthand),
    field("set", "Sets", Any, "Variables and the values that they get.").offering(&VARIABLE_NAMES),
];

const ACTIONS: Collection = Collection { noun: "action", fields: ACTION, blank: |_| json!({}) };

pub const UTTERANCE: &[Field] = &[
    field("pattern", "Pattern", Control::Code, "A regular expression. The engine ignores this exit."),
    TARGET,
    field("capture_to", "Saves to", Line, "The variable that gets the match.").offering(&VARIABLE_NAMES),
    field("requires_confirmation", "Needs confirming", Toggle, "The user is asked first.").or("false").rare(),
];

const UTTERANCES: Collection = Collection { noun: "phrase", fields: UTTERANCE, blank: |_| json!({ "pattern": "" }) };

pub const TIMEOUT: &[Field] = &[
    field("seconds", "After", Integer, "In seconds. The engine ignores this exit."),
    TARGET,
    field("max_retries", "Most tries", Integer, "How often this exit is taken before the last resort."),
    field("fallback", "Last resort", NodeRef, "The state to enter once the tries have run out."),
];

const TOOLS: Field = field(
    "tools",
    "Tools",
    Named(&Collection { noun: "tool", fields: TOOL, blank: |_| json!({ "description": "" }) }),
    "What the agent can call to save answers or to move on.",
);

pub const TOOL: &[Field] = &[
    field("description", "When to call it", Prose, "The agent reads this to decide."),
    field("parameters", "Saves", Named(&PARAMETERS), "Each parameter sets the variable of its name.")
        .offering(&VARIABLE_NAMES),
    field("speech_cue", "Cue", Prose, "What the agent is told after a call that stays in the state.").nullable().rare(),
    ignored!("auto_extract", "Patterns", Named(&EXTRACTS), "Ways to fill parameters without the model."),
    ignored!("sets_variable", "Sets variable", Line, "The variable that gets the result.").offering(&VARIABLE_NAMES),
    ignored!("advances", "Moves on", Toggle, "Whether a call leaves the state."),
];

const EXTRACTS: Collection = Collection {
    noun: "parameter",
    fields: &[free("patterns", "Patterns", Lines, "Regular expressions that find its value.")],
    blank: |_| json!({ "patterns": [] }),
};

const PARAMETERS: Collection = Collection {
    noun: "parameter",
    fields: &[
        field("description", "Description", Line, "Tells the agent what to put here.").worded(),
        field("type", "Type", Suggest(VALUE_TYPES), "A JSON Schema type.").or("string"),
        field("required", "Required", Toggle, "The agent must give it with every call.").or("false"),
        field("enum", "Allowed values", Lines, "The agent picks one of these.").nullable().rare(),
    ],
    blank: |_| json!({ "type": "string", "required": true }),
};

const ARTIFACTS: &[Choice] = &[
    choice("card", "Card"),
    choice("form", "Form"),
    choice("options", "Options"),
    choice("navigate", "Another screen"),
    choice("orb_layout", "Move the orb"),
    choice("feedback", "Feedback"),
    choice("dismiss", "Clear the screen"),
    choice("intent", "Intent"),
    choice("custom", "Custom"),
];

const ORB_POSITIONS: &[Choice] = &[
    choice("center", "Centre"),
    choice("bottom", "Bottom"),
    choice("bottom_right", "Bottom right"),
    choice("top_right", "Top right"),
];

/// The names under which apps are usually given something to show.
const SHOWN_DATA: &[&str] =
    &["title", "subtitle", "topic", "points", "label", "description", "text", "message", "content", "body", "prompt"];

const UI: Field = field(
    "ui",
    "On screen",
    Group(&[
        field("artifact_type", "Shows", Suggest(ARTIFACTS), "The kind of thing that the app draws.").required(),
        field("prompt", "Text", Prose, "Shown with it. {name} fills in a variable.").nullable(),
        field("fields", "Form fields", Rows(&FORM_FIELDS), "Each sets the variable of its id.").nullable(),
        field("options", "Options", Rows(&CHOICES), "A tap sets the variable selected_id.").nullable(),
        field("screen", "Screen", Line, "The app's name for the screen to open.").nullable().rare(),
        field("position", "Orb's position", Suggest(ORB_POSITIONS), "Where the voice orb goes.").nullable().rare(),
        field("params", "Other data", Any, "Passed to the app as it is.").worded_under(SHOWN_DATA).nullable().rare(),
        ignored!("card_type", "Card type", Line, "Put it in Other data."),
        ignored!("title", "Title", Line, "Put it in Other data.").worded(),
        ignored!("content", "Content", Any, "Put it in Other data."),
        ignored!("feedback_type", "Feedback type", Line, "Put it in Other data."),
        ignored!("target_id", "What to clear", Line, "Put it in Other data."),
        ignored!("component", "Component", Line, "Put it in Other data."),
        ignored!("props", "Component's data", Pairs, "Put it in Other data."),
    ]),
    "What the app shows on arriving. Without it, the screen stays as it was.",
)
.starting_as(r#"{"artifact_type": "card"}"#)
.nullable();

const INPUT_TYPES: &[Choice] = &[choice("text", "Text"), choice("number", "Number"), choice("email", "Email address")];

const FORM_FIELDS: Collection = Collection {
    noun: "field",
    fields: &[
        free("label", "Label", Line, "Shown beside the box.").worded(),
        free("id", "Variable", Line, "Where the answer is kept.").offering(&VARIABLE_NAMES),
        free("type", "Type", Suggest(INPUT_TYPES), "The kind of box."),
        free("required", "Required", Toggle, "The app will not send the form without it.").or("false"),
        free("placeholder", "Example", Line, "Shown while the box is empty.").worded().rare(),
    ],
    blank: |fields| json!({ "id": unused_in(fields, "id", "answer"), "type": "text", "label": "Your answer" }),
};

const CHOICES: Collection = Collection {
    noun: "option",
    fields: &[
        free("label", "Label", Line, "What the user taps.").worded(),
        free("id", "Value", Line, "What selected_id becomes."),
        free("description", "Description", Line, "Shown under the label.").worded(),
    ],
    blank: |options| json!({ "id": unused_in(options, "id", "option"), "label": "New option" }),
};

const CONFIRMATION_GATE: Field = field(
    "confirmation_gate",
    "Confirmation gate",
    Group(GATE_FIELDS),
    "Once its variables are set, the agent asks the user to confirm them.",
)
.starting_as(r#"{"variables": []}"#)
.nullable();

pub const GATE_FIELDS: &[Field] = &[
    field("variables", "Variables", Lines, "What the user must confirm.").offering(&VARIABLE_NAMES).required(),
    field("on_confirm", "If confirmed", NodeRef, "The state that comes next.").required(),
    field("on_reject", "If rejected", Group(REJECTION), "The variable is cleared, to be asked for again."),
    ignored!("prompt", "Question", Prose, "How to ask."),
    ignored!("confirm_phrases", "Words for yes", Lines, "Phrases that confirm.").worded(),
    ignored!("reject_phrases", "Words for no", Lines, "Phrases that reject.").worded(),
];

pub const REJECTION: &[Field] = &[
    field("target", "Leads to", NodeRef, "Left empty, this state starts again."),
    field("action", "Action", Line, "Whatever it says, the variable is cleared.").or("clear").rare(),
];

//! The node kinds and fields of SuperDialog's own model.

use super::schema::input_schema;
use crate::catalog::Control::{
    self, Any, Code, Integer, Line, Lines, NodeId, NodeRef, Pairs, Prose, Rows, Suggest, Toggle,
};
use crate::catalog::{
    Choice, Collection, Field, Holds, Hue, Icon, NodeKind, Pool, Reading, Sort, choice, field, names_in,
};
use crate::dialect::manner::unused_in;
use crate::tree::{At, Children};
use serde_json::json;

pub static VARIABLES: Pool = Pool {
    holds: Holds::Variables,
    find: |_, flow| {
        let values = ENVIRONMENT.find(flow).into_iter().flat_map(At::children);
        let values = values.map(|value| (value.text("key").unwrap_or(value.name()), ""));
        let actions = || actions_of(flow);
        let copies = names_in(actions().flat_map(|action| action.list("env_updates")), "env_key", "");
        values.chain(names_in(actions(), "store_response_as", "")).chain(copies).collect()
    },
};

fn actions_of(flow: At<'_>) -> Children<'_> {
    ACTION_LIST.find(flow).map(At::items).unwrap_or_default()
}

static DEFINED_ACTIONS: Pool = Pool {
    holds: Holds::Members("This flow has no actions yet. Click the empty canvas to add one in its settings."),
    find: |_, flow| names_in(actions_of(flow), "id", "name"),
};

pub static INSTRUCTION: NodeKind = NodeKind {
    id: "instruction",
    label: "Instruction",
    help: "The model speaks in its own words, following your brief",
    group: "Speak",
    sort: Sort::Speech,
    icon: Icon::Instruction,
    hue: Hue::Violet,
    fields: NODE,
};

pub static SCRIPTED: NodeKind = NodeKind {
    id: "static",
    label: "Scripted line",
    help: "Says exactly what you write",
    group: "Speak",
    sort: Sort::Speech,
    icon: Icon::Speech,
    hue: Hue::Blue,
    fields: NODE,
};

pub static ROUTER: NodeKind = NodeKind {
    id: "router",
    label: "Router",
    help: "Picks an exit without saying anything",
    group: "Route",
    sort: Sort::Decision,
    icon: Icon::Branch,
    hue: Hue::Amber,
    fields: NODE,
};

pub static FINAL: NodeKind = NodeKind {
    id: "final",
    label: "Ending",
    help: "Says a last line and ends the conversation",
    group: "Route",
    sort: Sort::Ending,
    icon: Icon::End,
    hue: Hue::Slate,
    fields: NODE,
};

pub static ANYWHERE: NodeKind = NodeKind {
    id: "anywhere",
    label: "Anywhere",
    help: "Exits that the caller can take from any node",
    group: "Route",
    sort: Sort::Anywhere,
    icon: Icon::Anywhere,
    hue: Hue::Teal,
    fields: &[],
};

pub const NAME: Field = field("name", "Name", Line, "What the card is called.").worded();
pub const BRIEF: Field =
    field("instruction", "Instruction", Prose, "What the model should say or find out. {{name}} fills in a variable.")
        .nullable();
pub const SCRIPT: Field =
    field("static_text", "Scripted line", Prose, "Spoken word for word on arrival, in place of a generated reply.")
        .nullable();
pub const ID: Field =
    field("id", "Id", NodeId, "What exits call this node. They follow when you change it.").required();
pub const IS_FINAL: Field =
    field("is_final", "Ends the conversation", Toggle, "Nothing more is said after this node.").nullable().or("false");

pub const NODE_TYPES: &[Choice] =
    &[choice("instruction", "Instruction"), choice("static", "Scripted line"), choice("router", "Router")];

pub const NODE: &[Field] = &[
    NAME.required(),
    BRIEF,
    SCRIPT,
    ID,
    IS_FINAL,
    field("actions", "Actions", Rows(&TRIGGERS), "Web requests to make on arriving or leaving."),
    field("node_type", "Behaves as", Suggest(NODE_TYPES), "Left empty, this follows from the wording.")
        .nullable()
        .rare(),
    field("auto_proceed", "Moves on by itself", Toggle, "Takes an exit after speaking, without waiting for a reply.")
        .or("false")
        .rare(),
    field("interruptible", "Can be interrupted", Toggle, "The exits of Anywhere apply here.").or("true").rare(),
    field("max_turns", "Most turns", Integer, "After this many replies the fallback exit is taken.").nullable().rare(),
    field("completion_criteria", "Must find out", Rows(&CRITERIA), "What must be known before moving on.")
        .nullable()
        .rare(),
    field("allow_skip", "Can be skipped", Toggle, "A caller who insists may move on without answering.")
        .or("true")
        .rare(),
    TOOL_LIST,
    field("langGraph", "LangGraph settings", Any, "Stored for the host; no effect on the conversation.")
        .nullable()
        .rare(),
];

/// Edited on the canvas.
pub const NODE_EDGES: Field = field("edges", "Exits", Rows(&EDGES), "Where the conversation can go from here.");
pub const GLOBAL_EDGES: Field =
    field("global_edges", "Exits", Rows(&EDGES), "Open at every node that can be interrupted.");

pub const CONDITION: Field = field("condition", "When", Prose, "In plain words, when the model should take this exit.");
pub const TARGET: Field = field("target_node_id", "Leads to", NodeRef, "The node that comes next.").nullable();
pub const EDGE_ID: Field = field("id", "Id", Line, "The name by which the model picks this exit.");
pub const IS_FALLBACK: Field =
    field("is_fallback", "Fallback", Toggle, "Also taken when the node's turns have run out.").or("false");
pub const INPUT_SCHEMA: Field =
    input_schema("Saves", "What the model collects on taking this exit. Each value becomes a variable.");
pub const GUARD: Field =
    field("guard", "Guard", Code, "A Jinja expression, without braces, that lets a router decide without the model.")
        .nullable()
        .rare();
pub const EDGE_ACTIONS: Field =
    field("actions", "Actions", Rows(&TRIGGERS), "Web requests to make when this exit is taken.").rare();
pub const EDGE_CRITERIA: Field =
    field("criteria", "Criteria", Rows(&CRITERIA), "Stored only; no effect on the conversation.").nullable().rare();

pub const EDGE: &[Field] =
    &[CONDITION.required(), TARGET, EDGE_ID.required(), IS_FALLBACK, INPUT_SCHEMA, GUARD, EDGE_ACTIONS, EDGE_CRITERIA];

const EDGES: Collection = Collection {
    noun: "exit",
    fields: EDGE,
    blank: |edges| json!({ "id": unused_in(edges, "id", "new_exit"), "condition": "The caller asks for something else" }),
};

const MOMENTS: &[Choice] = &[choice("on_enter", "On arriving"), choice("on_exit", "On leaving")];

const TRIGGERS: Collection = Collection {
    noun: "action call",
    fields: &[
        field("action_id", "Action", Line, "One of the actions in the flow's settings.")
            .required()
            .offering(&DEFINED_ACTIONS),
        field("trigger", "When", Control::Choice(MOMENTS), "On an exit, both mean the same.")
            .spelt(&["trigger", "trigger_type"])
            .required(),
    ],
    blank: |calls| {
        let is_spelt_out = calls.and_then(|calls| calls.last_child()?.get("trigger_type")).is_some();
        json!({ if is_spelt_out { "trigger_type" } else { "trigger" }: "on_enter", "action_id": "" })
    },
};

const CRITERIA: Collection = Collection {
    noun: "criterion",
    fields: &[
        field("key", "Variable", Line, "Where the answer is kept.").required().offering(&VARIABLES),
        field("description", "Description", Line, "What counts as an answer.").worded().required(),
        field("required", "Required", Toggle, "The node waits until this is known.").or("true"),
    ],
    blank: |criteria| json!({ "key": unused_in(criteria, "key", "answer"), "description": "" }),
};

pub const SYSTEM_PROMPT: Field =
    field("system_prompt", "System prompt", Prose, "Who the agent is and how it behaves, at every node.");
pub const INITIAL_NODE: Field = field("initial_node", "Starts at", NodeRef, "The first node of every conversation.");

pub const ENVIRONMENT: Field =
    field("environment_variables", "Environment values", Pairs, "Values that every wording and request can use.")
        .spelt(&["environment_variables", "env_vars"])
        .read(Reading::Coerced);
pub const ACTION_LIST: Field =
    field("actions", "Actions", Rows(&ACTIONS), "Web requests that nodes and exits can make.")
        .spelt(&["actions", "global_actions"]);

pub const FLOW: &[Field] = &[
    SYSTEM_PROMPT.required(),
    INITIAL_NODE.required(),
    field("agent_language", "Language", Line, "A code such as en or hi. It picks among scripted translations.")
        .or("en"),
    ENVIRONMENT,
    ACTION_LIST,
    field("agent_gender", "Voice's gender", Suggest(GENDERS), "For languages whose grammar depends on it.").rare(),
    field("agent_tone", "Tone", Line, "Stored only; no effect on the conversation.").rare(),
    field("objective", "Objective", Prose, "Stored only; no effect on the conversation.").rare(),
    TOOL_LIST,
];

const GENDERS: &[Choice] = &[choice("female", "Female"), choice("male", "Male")];

const METHODS: &[Choice] = &[
    choice("GET", "GET"),
    choice("POST", "POST"),
    choice("PUT", "PUT"),
    choice("PATCH", "PATCH"),
    choice("DELETE", "DELETE"),
];

const ACTIONS: Collection = Collection {
    noun: "action",
    fields: &[
        field("name", "Name", Line, "What the request is called.").worded().required(),
        field("id", "Id", Line, "What nodes and exits call it.").required(),
        field("method", "Method", Control::Choice(METHODS), "The HTTP method.").required(),
        field("url", "Address", Code, "May hold {{variables}}.").required(),
        field("headers", "Headers", Pairs, "Values may hold {{variables}}.").read(Reading::Coerced),
        field("body", "Body", Code, "What to send, as text or as names and values. May hold {{variables}}.")
            .spelt(&["body", "body_template"])
            .nullable()
            .read(Reading::Coerced),
        field("store_response_as", "Saves to", Line, "The variable that gets the status and the data.")
            .nullable()
            .offering(&VARIABLES),
        field("description", "Description", Line, "A note for other designers.").worded().rare(),
        field("timeout", "Time limit", Integer, "In seconds.").or("30").rare(),
        field("condition", "Only if", Code, "A template. The request is skipped when it comes out blank.")
            .nullable()
            .rare(),
        field("run_once", "Only once", Toggle, "A saved successful answer is used again.").or("false").rare(),
        field("env_updates", "Copies", Rows(&ENV_UPDATES), "Parts of the answer to keep as variables.").rare(),
        field("string_fields", "Sent as text", Lines, "Body fields that stay text even if they look like numbers.")
            .rare(),
        field("identifier", "Identifier", Line, "Stored only; no effect on the conversation.").nullable().rare(),
    ],
    blank: |actions| {
        let id = unused_in(actions, "id", "request");
        json!({ "id": id, "name": "New request", "method": "GET", "url": "https://example.com/" })
    },
};

const ENV_UPDATES: Collection = Collection {
    noun: "copy",
    fields: &[
        field("env_key", "Variable", Line, "Where the value is kept.").required().offering(&VARIABLES),
        field("result_path", "From", Code, "A path into the answer, such as data.token.").required(),
    ],
    blank: |copies| json!({ "env_key": unused_in(copies, "env_key", "VALUE"), "result_path": "data" }),
};

const TOOL_LIST: Field = field("tools", "Tools", Rows(&TOOLS), "Functions that the host can run.").rare();

const TOOL_TYPES: &[Choice] = &[choice("python", "Python"), choice("http", "HTTP"), choice("mcp", "MCP")];

const TOOLS: Collection = Collection {
    noun: "tool",
    fields: &[
        field("name", "Name", Line, "What the model calls it.").required(),
        field("description", "Description", Prose, "Tells the model when to use it.").required(),
        field("id", "Id", Line, "What the host calls it.").required(),
        input_schema("Arguments", "What the model gives with each call."),
        field("type", "Runs as", Control::Choice(TOOL_TYPES), "How the host runs it.").or("python").rare(),
        field("handler_id", "Handler", Line, "The function that a Python tool runs.").nullable().rare(),
        field("url", "Address", Code, "Where an HTTP tool sends its request.").nullable().rare(),
        field("method", "Method", Suggest(METHODS), "The method of an HTTP tool.").nullable().rare(),
        field("server", "Server", Line, "The server of an MCP tool.").nullable().rare(),
    ],
    blank: |tools| {
        let id = unused_in(tools, "id", "tool");
        json!({ "id": id, "name": id, "description": "" })
    },
};

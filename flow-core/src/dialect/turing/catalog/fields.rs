//! The fields of nodes.

use super::{DECISION_SLOT, PERSONAS, PLAN_SLOT, SLOTS, numbered, optional};
use crate::catalog::Control::{
    Choice as OneOf, Code, FlowRef, Group, Integer, Line, Lines, Prose, Rows, Suggest, Toggle,
};
use crate::catalog::{Collection, Field, choice, field};
use crate::tree::At;
use serde_json::{Value as Json, json};

pub const LABEL: Field = optional("label", "Label", Line, "The node's title on the canvas.").worded();
pub const REASON: Field =
    optional("label", "Label", Line, "The node's title, also shown as the reason for waiting.").worded();

// Questions and forms

pub const QUESTION: Field = optional(
    "aiInstruction",
    "Instruction",
    Prose,
    "Tells the model what to ask, and how. Mention a slot as {{name}}.",
);
pub const ANSWER: Field = optional(
    "outputVariable",
    "Saves to",
    Line,
    "The slot for the answer. The question is skipped if it is filled already.",
)
.offering(&SLOTS);
pub const CHIPS: Field = optional(
    "inlineOptions",
    "Suggested answers",
    Lines,
    "Shown as buttons. A close answer is saved in this spelling.",
)
.worded();
pub const VALIDATION: Field = optional(
    "validationRule",
    "Answer must be",
    Suggest(&[
        choice("none", "Anything"),
        choice("email", "An email address"),
        choice("phone", "A phone number"),
        choice("url", "A web address"),
        choice("number", "A number"),
        choice("date", "A date"),
        choice("cpf", "A CPF (Brazilian personal tax number)"),
        choice("cnpj", "A CNPJ (Brazilian company tax number)"),
        choice("cep", "A CEP (Brazilian postcode)"),
    ]),
    "What the answer has to contain.",
)
.or("none");
pub const ASK_AGAIN: Field =
    optional("overrideExistingValue", "Always ask", Toggle, "Asks even if the slot is filled already.").or("false");
pub const ON_REJECT: Field = optional(
    "onJudgeReject",
    "If the answer is rejected",
    OneOf(&[
        choice("reprompt", "Ask again"),
        choice("advance_with_literal", "Save it as typed and go on"),
        choice("block", "Stay on this question"),
    ]),
    "What happens when the judging model finds no answer in the message.",
)
.or("reprompt")
.rare();
pub const TOOLS_ENABLED: Field =
    optional("toolsEnabled", "Allow tools", Toggle, "Turn off to hide every tool from the model at this step.")
        .or("true")
        .rare();
pub const REQUIRED_TOOLS: Field =
    optional("requiredTools", "Tools always offered", Lines, "Tools that are never filtered out at this step.").rare();

pub const FORM_FIELDS: Field =
    optional("formFields", "Fields", Rows(&FORM_FIELD), "The form is done once every required field is filled.");
const FORM_FIELD: Collection = Collection {
    noun: "field",
    fields: &[
        optional("label", "Label", Line, "What the visitor sees beside the field.").worded(),
        field("name", "Saves to", Line, "The slot for this field.").offering(&SLOTS).required(),
        optional(
            "type",
            "Kind",
            OneOf(&[
                choice("text", "Short text"),
                choice("textarea", "Long text"),
                choice("email", "Email address"),
                choice("tel", "Phone number"),
                choice("number", "Number"),
                choice("date", "Date"),
                choice("select", "One of a list"),
            ]),
            "The control that the visitor gets.",
        )
        .or("text"),
        optional("required", "Required", Toggle, "The form is not done without it.").or("true"),
        optional("options", "Choices", Lines, "What a list offers.").worded(),
        optional("placeholder", "Placeholder", Line, "Shown while the field is empty.").worded().rare(),
        VALIDATION.rare(),
    ],
    blank: |rows| json!({ "name": numbered(rows, "name", "field_") }),
};

pub const EXPERIMENT: Field = optional(
    "nodeExperimentKey",
    "Experiment",
    Line,
    "Name an experiment to share conversations between the variants.",
)
.rare();
pub const VARIANTS: Field =
    optional("nodeVariants", "Variants", Rows(&VARIANT), "Other instructions to try against one another.").rare();
const VARIANT: Collection = Collection {
    noun: "variant",
    fields: &[
        optional("label", "Label", Line, "What reports call this variant."),
        optional("aiInstruction", "Instruction", Prose, "Replaces the node's instruction, unless it is empty."),
        optional("weight", "Weight", Integer, "Its share of conversations, against the other weights.").or("0"),
    ],
    blank: |rows| json!({ "label": numbered(rows, "label", "Variant "), "weight": 50 }),
};

// Branching

pub const EXPRESSION: Field =
    field("conditionExpression", "Test", Code, "Such as area == 'Sales'. Plain words are judged by the model.")
        .required();
pub const SWITCH_SLOT: Field =
    field("switchVariable", "Slot", Line, "The slot whose value is matched against the options.")
        .offering(&SLOTS)
        .required();
pub const CLEAR_FIRST: Field = optional(
    "overrideExistingValue",
    "Clear the slot first",
    Toggle,
    "Then no option matches, and “Anything else” is taken.",
)
.or("false")
.rare();
pub const OPTIONS: Field =
    field("switchOptions", "Options", Rows(&OPTION), "Each option is an exit of its own.").required();
pub const SUB_FLOW_OPTIONS: Field =
    field("switchOptions", "Options", Rows(&SUB_FLOW_OPTION), "Each option runs a flow of its own.").required();

const OPTION_LABEL: Field =
    field("label", "Matches", Line, "Compared with the slot in any letter case. Part of it is enough.")
        .worded()
        .required();
const OPTION_ID: Field =
    field("id", "Id", Line, "Tells the option apart. Its edge follows when it changes.").required().rare();
const OPTION: Collection = Collection { noun: "option", fields: &[OPTION_LABEL, OPTION_ID], blank: blank_option };
const SUB_FLOW_OPTION: Collection =
    Collection { fields: &[OPTION_LABEL, SUB_FLOW_ID, OPTION_ID, SUB_FLOW_NAME], ..OPTION };

fn blank_option(rows: Option<At<'_>>) -> Json {
    json!({ "id": numbered(rows, "id", "opt-"), "label": numbered(rows, "label", "Option ") })
}

// Slots

pub const SLOT_NAME: Field = field("slotName", "Slot", Line, "The slot to change.").offering(&SLOTS).required();
pub const OPERATION: Field = field(
    "slotOperation",
    "Action",
    OneOf(&[choice("SET", "Set it"), choice("DELETE", "Clear it")]),
    "What happens to the slot.",
)
.required()
.or("SET");
pub const FIXED_VALUE: Field =
    optional("slotValue", "Value", Line, "Stored exactly as written: {{name}} is not filled in here.");
pub const COMPOSED_VALUE: Field =
    field("slotValue", "Value", Prose, "Each {{name}} is replaced by that slot's value.").required();
pub const OVERWRITE: Field = optional(
    "overrideExistingValue",
    "Overwrite",
    Toggle,
    "Without this, a slot that is filled already keeps its value.",
)
.or("false");

// Tools, webhooks and routines

pub const TOOL: Field = optional("functionName", "Tool", Line, "The name of the tool on the server.");
pub const TOOL_SOURCE: Field = field(
    "toolSource",
    "Kind of tool",
    OneOf(&[choice("NATIVE", "Built in"), choice("MCP", "On an MCP server")]),
    "Turing can only call built-in tools from a flow: an MCP call always fails.",
)
.required()
.or("NATIVE")
.rare();
pub const MCP_SERVER: Field =
    optional("mcpServerId", "MCP server", Line, "The id of the server that has the tool.").rare();
pub const INPUT: Field =
    optional("aiInstruction", "Input", Code, "JSON text, in which each {{name}} is replaced by that slot's value.")
        .or("{}");
pub const RESULT: Field = optional("outputVariable", "Saves to", Line, "The slot for the result.").offering(&SLOTS);
pub const ROUTE_FAILURE: Field = optional(
    "continueOnFailure",
    "Exit for failures",
    Toggle,
    "Adds a Failure exit. Without it the flow goes on as if all were well.",
)
.or("false");
pub const WEBHOOK: Field = field("functionName", "Webhook", Line, "The name of the webhook on the server.").required();
pub const ROUTINE_ID: Field = field("routineId", "Routine", Line, "The id of the routine on the server.").required();
pub const ROUTINE_NAME: Field = optional("routineName", "Routine name", Line, "Only for showing.").rare();
pub const ROUTINE_TIMEOUT: Field = optional(
    "routineTimeoutMs",
    "Time limit (ms)",
    Integer,
    "Then the Timeout exit is taken. If empty, the routine's own limit or a minute.",
);

// Approvals

pub const APPROVAL: Field =
    field("humanApproval", "Request", Group(REQUEST), "Who is asked, and what. Branch on the decision afterwards.")
        .required();
pub const DECISION: Field =
    optional("outputVariable", "Fallback slot", Line, "Takes the decision if the request names no slot.")
        .offering(&SLOTS)
        .rare();
const REQUEST: &[Field] = &[
    optional("template", "Message", Prose, "What the approver reads. Each {{name}} is replaced by that slot's value."),
    field(
        "channel",
        "Ask by",
        OneOf(&[choice("email", "Email"), choice("slack", "Slack"), choice("webhook", "Webhook")]),
        "How the approver is told.",
    )
    .required(),
    optional("target", "Send to", Line, "An email address, a Slack webhook address or the name of a webhook."),
    optional("approvalSlot", "Saves to", Line, "The slot for the decision. Nobody is asked if it is filled already.")
        .offering(&SLOTS)
        .or(DECISION_SLOT),
    optional("timeoutSeconds", "Time limit (seconds)", Integer, "0 waits for ever. If empty, the server's own limit.")
        .rare(),
    optional(
        "timeoutBehavior",
        "When time is up",
        OneOf(&[choice("auto_reject", "Reject"), choice("auto_approve", "Approve")]),
        "The decision if nobody answers.",
    )
    .or("auto_reject")
    .rare(),
];

// Personas, sub-flows and plans

pub const PERSONA_ID: Field =
    field("personaId", "Persona", Line, "A persona from the flow's settings, or the id of one on the server.")
        .offering(&PERSONAS)
        .required();
pub const PERSONA_NAME: Field =
    optional("personaName", "Persona name", Line, "Only for showing. Turing fills it in on import.").rare();
pub const SUB_FLOW_ID: Field =
    optional("subFlowId", "Runs", FlowRef, "The id of a flow in this bundle or on the server.");
pub const SUB_FLOW_NAME: Field =
    optional("subFlowName", "Flow name", Line, "Only for showing. Turing fills it in on import.").rare();
pub const GOAL: Field = optional("aiInstruction", "Instruction", Prose, "Tells the model what to make a plan for.");
pub const PLAN: Field =
    optional("outputVariable", "Plan slot", Line, "The slot that holds the plan.").offering(&SLOTS).or(PLAN_SLOT);
pub const PLAN_SCHEMA: Field =
    optional("planSchema", "Shape of the plan", Code, "A hint to the model about what each item looks like.").rare();
pub const COMPLETION: Field = optional(
    "completionMode",
    "When an item is finished",
    OneOf(&[choice("mark_done", "Mark it done"), choice("remove", "Remove it")]),
    "What happens to it in the plan.",
)
.or("mark_done");

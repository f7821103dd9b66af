//! The types of node.

use super::fields::*;
use crate::catalog::{Choice, Field, Hue, Icon, NodeKind, Sort, choice};

/// In the order of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeType {
    AiQuestion,
    FormCapture,
    Persona,
    Condition,
    Switch,
    Slot,
    WriteSlot,
    FunctionCall,
    Webhook,
    ScheduleAgent,
    HumanApproval,
    Suspend,
    SubFlow,
    SubFlowSwitch,
    PlanningStep,
    IteratePlan,
    Start,
    End,
}

struct Description {
    node_type: NodeType,
    kind: NodeKind,
    default_label: &'static str,
    /// The fields that Turing's transpiler copies, in the order in which it writes them.
    copied: &'static [&'static str],
}

impl NodeType {
    pub fn named(name: &str) -> Option<Self> {
        TYPES.iter().find(|description| description.kind.id == name).map(|description| description.node_type)
    }

    pub fn kind(self) -> &'static NodeKind {
        &TYPES[self as usize].kind
    }

    /// The label that the transpiler gives a node without one.
    pub fn default_label(self) -> &'static str {
        TYPES[self as usize].default_label
    }

    pub fn copied(self) -> &'static [&'static str] {
        TYPES[self as usize].copied
    }

    /// The field that the `text` of another one calls for.
    pub fn also_needs<'t>(self, text: impl Fn(&'static str) -> Option<&'t str>) -> Option<&'static str> {
        match (self, text(TOOL_SOURCE.name), text(OPERATION.name)) {
            (Self::FunctionCall, None | Some("NATIVE"), _) => Some(TOOL.name),
            (Self::FunctionCall, Some("MCP"), _) => Some(MCP_SERVER.name),
            (Self::Slot, _, Some("SET")) => Some(FIXED_VALUE.name),
            _ => None,
        }
    }

    /// Whether it names a sub-flow in a field of its own.
    pub fn runs_sub_flow(self) -> bool {
        matches!(self, Self::SubFlow | Self::IteratePlan)
    }

    pub fn has_options(self) -> bool {
        matches!(self, Self::Switch | Self::SubFlowSwitch)
    }

    /// Whether Turing's own transpiler knows it, as its editor and engine do.
    pub fn is_in_dsl(self) -> bool {
        !matches!(self, Self::Webhook | Self::PlanningStep | Self::IteratePlan)
    }
}

const COUNT: usize = 18;

pub static PALETTE: [&NodeKind; COUNT] = {
    let mut kinds = [&UNKNOWN; COUNT];
    let mut index = 0;
    while index < COUNT {
        assert!(TYPES[index].node_type as usize == index, "`TYPES` must be in the order of `NodeType`");
        kinds[index] = &TYPES[index].kind;
        index += 1;
    }
    kinds
};

pub static TYPE_CHOICES: [Choice; COUNT] = {
    let mut choices = [choice("", ""); COUNT];
    let mut index = 0;
    while index < COUNT {
        choices[index] = choice(TYPES[index].kind.id, TYPES[index].kind.label);
        index += 1;
    }
    choices
};

/// A palette heading with the sort and the look of one kind under it.
type Look = (&'static str, Sort, Icon, Hue);

const fn kind(
    id: &'static str,
    label: &'static str,
    help: &'static str,
    look: Look,
    fields: &'static [Field],
) -> NodeKind {
    NodeKind { id, label, help, group: look.0, sort: look.1, icon: look.2, hue: look.3, fields }
}

pub static UNKNOWN: NodeKind = kind(
    "unknown",
    "Unknown type",
    "Turing has no such type of node, so a conversation stops here.",
    ("Other", Sort::Action, Icon::Unknown, Hue::Red),
    &[LABEL],
);

static TYPES: [Description; COUNT] = [
    Description {
        node_type: NodeType::AiQuestion,
        kind: kind(
            "aiQuestion",
            "Question",
            "Asks the visitor something and saves the answer.",
            ("Conversation", Sort::Question, Icon::Question, Hue::Blue),
            &[
                LABEL,
                QUESTION.required(),
                ANSWER,
                CHIPS,
                VALIDATION,
                ASK_AGAIN,
                ON_REJECT,
                TOOLS_ENABLED,
                REQUIRED_TOOLS,
                EXPERIMENT,
                VARIANTS,
            ],
        ),
        default_label: "AI QUESTION",
        copied: &[
            "aiInstruction",
            "outputVariable",
            "validationRule",
            "overrideExistingValue",
            "inlineOptions",
            "onJudgeReject",
            "toolsEnabled",
            "requiredTools",
        ],
    },
    Description {
        node_type: NodeType::FormCapture,
        kind: kind(
            "formCapture",
            "Form",
            "Collects several answers at once in a form.",
            ("Conversation", Sort::Question, Icon::Form, Hue::Blue),
            &[
                LABEL,
                QUESTION,
                FORM_FIELDS,
                ANSWER,
                VALIDATION,
                CHIPS.rare(),
                ASK_AGAIN,
                ON_REJECT,
                EXPERIMENT,
                VARIANTS,
            ],
        ),
        default_label: "FORM CAPTURE",
        copied: &["aiInstruction", "outputVariable", "validationRule", "formFields"],
    },
    Description {
        node_type: NodeType::Persona,
        kind: kind(
            "persona",
            "Persona",
            "Changes the voice in which the agent speaks from here on.",
            ("Conversation", Sort::Action, Icon::Persona, Hue::Pink),
            &[LABEL, PERSONA_ID, PERSONA_NAME],
        ),
        default_label: "PERSONA SWITCH",
        copied: &["personaId", "personaName"],
    },
    Description {
        node_type: NodeType::Condition,
        kind: kind(
            "condition",
            "Condition",
            "Goes one way or the other on a yes-or-no test.",
            ("Logic", Sort::Decision, Icon::Branch, Hue::Amber),
            &[LABEL, EXPRESSION],
        ),
        default_label: "CONDITION",
        copied: &["conditionExpression"],
    },
    Description {
        node_type: NodeType::Switch,
        kind: kind(
            "switch",
            "Switch",
            "Takes the exit whose option matches a slot.",
            ("Logic", Sort::Decision, Icon::Switch, Hue::Amber),
            &[LABEL, SWITCH_SLOT, OPTIONS, CLEAR_FIRST],
        ),
        default_label: "SWITCH",
        copied: &["switchVariable", "switchOptions"],
    },
    Description {
        node_type: NodeType::Slot,
        kind: kind(
            "slot",
            "Set or clear a slot",
            "Stores a fixed value in a slot, or clears it.",
            ("Logic", Sort::Data, Icon::Variable, Hue::Teal),
            &[LABEL, SLOT_NAME, OPERATION, FIXED_VALUE, OVERWRITE],
        ),
        default_label: "SLOT",
        copied: &["slotName", "slotOperation", "slotValue", "overrideExistingValue"],
    },
    Description {
        node_type: NodeType::WriteSlot,
        kind: kind(
            "writeSlot",
            "Write a slot",
            "Stores text that is put together from other slots.",
            ("Logic", Sort::Data, Icon::Write, Hue::Teal),
            &[LABEL, COMPOSED_VALUE, SLOT_NAME, OVERWRITE],
        ),
        default_label: "WRITE SLOT",
        copied: &["slotName", "slotValue"],
    },
    Description {
        node_type: NodeType::FunctionCall,
        kind: kind(
            "functionCall",
            "Tool call",
            "Calls a tool and saves what it returns.",
            ("Actions", Sort::Action, Icon::Tool, Hue::Orange),
            &[LABEL, TOOL, INPUT, RESULT, ROUTE_FAILURE, TOOL_SOURCE, MCP_SERVER, EXPERIMENT, VARIANTS],
        ),
        default_label: "FUNCTION CALL",
        copied: &["toolSource", "functionName", "mcpServerId", "aiInstruction", "outputVariable", "continueOnFailure"],
    },
    Description {
        node_type: NodeType::Webhook,
        kind: kind(
            "webhook",
            "Webhook",
            "Sends the slots to a webhook that is set up on the server.",
            ("Actions", Sort::Action, Icon::Webhook, Hue::Orange),
            &[LABEL, WEBHOOK, ROUTE_FAILURE],
        ),
        default_label: "WEBHOOK",
        copied: &[],
    },
    Description {
        node_type: NodeType::ScheduleAgent,
        kind: kind(
            "scheduleAgent",
            "Routine",
            "Starts a background routine and waits for its result.",
            ("Actions", Sort::Action, Icon::Timer, Hue::Orange),
            &[LABEL, ROUTINE_ID, INPUT, RESULT, ROUTINE_TIMEOUT, ROUTE_FAILURE, ROUTINE_NAME, EXPERIMENT, VARIANTS],
        ),
        default_label: "SCHEDULED ROUTINE",
        copied: &[
            "routineId",
            "routineName",
            "outputVariable",
            "aiInstruction",
            "routineTimeoutMs",
            "continueOnFailure",
        ],
    },
    Description {
        node_type: NodeType::HumanApproval,
        kind: kind(
            "humanApproval",
            "Approval",
            "Asks a person to decide, and waits for the decision.",
            ("Actions", Sort::Wait, Icon::Approval, Hue::Pink),
            &[LABEL, APPROVAL, DECISION],
        ),
        default_label: "HUMAN APPROVAL",
        copied: &["humanApproval"],
    },
    Description {
        node_type: NodeType::Suspend,
        kind: kind(
            "suspend",
            "Pause",
            "Waits until another system resumes the conversation.",
            ("Actions", Sort::Wait, Icon::Pause, Hue::Slate),
            &[REASON],
        ),
        default_label: "SUSPEND",
        copied: &[],
    },
    Description {
        node_type: NodeType::SubFlow,
        kind: kind(
            "subFlow",
            "Sub-flow",
            "Runs another flow, then carries on here.",
            ("Sub-flows and plans", Sort::SubFlow, Icon::SubFlow, Hue::Violet),
            &[LABEL, SUB_FLOW_ID.required(), SUB_FLOW_NAME],
        ),
        default_label: "SUB FLOW",
        copied: &["subFlowId", "subFlowName"],
    },
    Description {
        node_type: NodeType::SubFlowSwitch,
        kind: kind(
            "subFlowSwitch",
            "Sub-flow switch",
            "Runs the flow whose option matches a slot, then carries on here.",
            ("Sub-flows and plans", Sort::SubFlow, Icon::SubFlowSwitch, Hue::Violet),
            &[LABEL, SWITCH_SLOT, SUB_FLOW_OPTIONS],
        ),
        default_label: "SUB-FLOW SWITCH",
        copied: &["switchVariable", "switchOptions"],
    },
    Description {
        node_type: NodeType::PlanningStep,
        kind: kind(
            "planningStep",
            "Plan",
            "Has the model break a goal into a list of items.",
            ("Sub-flows and plans", Sort::Action, Icon::Plan, Hue::Violet),
            &[LABEL, GOAL, PLAN, PLAN_SCHEMA, OVERWRITE],
        ),
        default_label: "PLANNING STEP",
        copied: &[],
    },
    Description {
        node_type: NodeType::IteratePlan,
        kind: kind(
            "iteratePlan",
            "Work through a plan",
            "Runs a sub-flow once for each item of a plan.",
            ("Sub-flows and plans", Sort::SubFlow, Icon::Repeat, Hue::Violet),
            &[LABEL, SUB_FLOW_ID, PLAN, COMPLETION, SUB_FLOW_NAME],
        ),
        default_label: "ITERATE PLAN",
        copied: &[],
    },
    Description {
        node_type: NodeType::Start,
        kind: kind(
            "start",
            "Start",
            "Where the conversation begins. A flow has exactly one.",
            ("Start and end", Sort::Start, Icon::Start, Hue::Green),
            &[LABEL],
        ),
        default_label: "START",
        copied: &[],
    },
    Description {
        node_type: NodeType::End,
        kind: kind(
            "end",
            "End",
            "Finishes the flow, or returns to the flow that ran it.",
            ("Start and end", Sort::Ending, Icon::End, Hue::Slate),
            &[LABEL],
        ),
        default_label: "END",
        copied: &[],
    },
];

//! The codes that several formats report, each from its own checks.

use crate::check::{Rule, Severity};

pub const DUPLICATE_ID: Rule = Rule {
    code: "duplicate-id",
    severity: Severity::Error,
    title: "Id that is used twice",
    about: "Two nodes, exits or flows have the same id. The runtime refuses the file, or uses only one of them.",
};

pub const MISSING_FIELD: Rule = Rule {
    code: "missing-field",
    severity: Severity::Error,
    title: "Missing field",
    about: "A field that the format needs is absent or empty, so the flow is refused or the step cannot do its work.",
};

pub const NO_START: Rule = Rule {
    code: "no-start",
    severity: Severity::Error,
    title: "No node to start at",
    about: "The flow has no first node, or names one that does not exist, so no conversation can begin.",
};

pub const UNKNOWN_TARGET: Rule = Rule {
    code: "unknown-target",
    severity: Severity::Error,
    title: "Target that does not exist",
    about: "An exit or a setting names a node or a flow that does not exist. The flow is refused, or the \
            conversation breaks when it gets there.",
};

pub const UNKNOWN_VALUE: Rule = Rule {
    code: "unknown-value",
    severity: Severity::Error,
    title: "Value that is not one of the choices",
    about: "A field with a fixed set of choices holds something else, usually a misspelling. The flow is refused, or \
            the setting is ignored.",
};

pub const WRONG_TYPE: Rule = Rule {
    code: "wrong-type",
    severity: Severity::Error,
    title: "Wrong kind of value",
    about: "A field holds the wrong kind of value, such as a list in place of text. The flow is refused, or the value \
            is ignored.",
};

pub const BAD_TEMPLATE: Rule = Rule {
    code: "bad-template",
    severity: Severity::Error,
    title: "Template that cannot be read",
    about: "A placeholder or a block in a text is not well formed, so the text fails or is used with its braces in it.",
};

pub const UNREACHABLE_NODE: Rule = Rule {
    code: "unreachable-node",
    severity: Severity::Warning,
    title: "Node that is never reached",
    about: "No path leads from the start to this node, so no conversation gets to it, or to the nodes behind it.",
};

//! The reasons why a file cannot be checked at all. They cannot be silenced.

use super::{Rule, Severity};

pub const RULES: &[&Rule] = &[
    &INVALID_JSON,
    &INVALID_YAML,
    &INVALID_MODULE,
    &COMPUTED_MODULE,
    &CONFLICT_MARKERS,
    &CODE_FENCE,
    &SEVERAL_DOCUMENTS,
    &EMPTY_FILE,
    &NOT_A_FLOW,
    &NOT_UTF8,
    &TOO_LARGE,
    &TOO_MANY_NODES,
    &TOO_MANY_VALUES,
    &TOO_DEEP,
    &TOO_MANY_ALIASES,
    &UNREADABLE,
    &UNWRITABLE,
    &NO_FLOWS,
    &INVALID_SETTINGS,
    &INVALID_IMPORT,
    &MODULE_FAILED,
    &MODULE_LIMIT,
];

pub const INVALID_JSON: Rule = Rule {
    code: "invalid-json",
    severity: Severity::Error,
    title: "Broken JSON",
    about: "The file is not strict JSON. Comments, trailing commas and half of a surrogate pair count too, since the runtime would refuse them.",
};

pub const INVALID_YAML: Rule = Rule {
    code: "invalid-yaml",
    severity: Severity::Error,
    title: "Broken YAML",
    about: "The file has a syntax error, a stray tab, a custom tag, a repeated anchor or an impossible date, so the runtime cannot load it.",
};

pub const INVALID_MODULE: Rule = Rule {
    code: "invalid-module",
    severity: Severity::Error,
    title: "Broken TypeScript",
    about: "The TypeScript or JavaScript module has a syntax error, or has no `default`, `flow` or `flows` export.",
};

pub const COMPUTED_MODULE: Rule = Rule {
    code: "computed-module",
    severity: Severity::Error,
    title: "Flow made by code",
    about: "The module works its flow out with calls, spreads, loops or shared constants, so it must be run to be read. View it with `turnwise edit`, and build it with `turnwise build`.",
};

pub const CONFLICT_MARKERS: Rule = Rule {
    code: "conflict-markers",
    severity: Severity::Error,
    title: "Unfinished merge",
    about: "A line starts with a git conflict marker. Keep one side of the conflict and delete the markers.",
};

pub const CODE_FENCE: Rule = Rule {
    code: "code-fence",
    severity: Severity::Error,
    title: "Markdown code fence",
    about: "The flow was pasted with the lines of backticks around it. Delete the first and last lines.",
};

pub const SEVERAL_DOCUMENTS: Rule = Rule {
    code: "several-documents",
    severity: Severity::Error,
    title: "Several YAML documents",
    about: "A `---` starts a second document, but a flow file holds only one.",
};

pub const EMPTY_FILE: Rule = Rule {
    code: "empty-file",
    severity: Severity::Error,
    title: "Empty file",
    about: "The file holds nothing, or only comments.",
};

pub const NOT_A_FLOW: Rule = Rule {
    code: "not-a-flow",
    severity: Severity::Error,
    title: "Not a flow",
    about: "The file holds other data, or plain text. `lint` passes over such a file in a folder, and reports one that you name.",
};

pub const NOT_UTF8: Rule = Rule {
    code: "not-utf8",
    severity: Severity::Error,
    title: "Not UTF-8",
    about: "The file is saved as UTF-16 or in another encoding. Save it as UTF-8.",
};

pub const TOO_LARGE: Rule = Rule {
    code: "too-large",
    severity: Severity::Error,
    title: "File too large",
    about: "The file is larger than 64 MB.",
};

pub const TOO_MANY_NODES: Rule = Rule {
    code: "too-many-nodes",
    severity: Severity::Error,
    title: "Too many nodes",
    about: "The file has more than 50,000 nodes.",
};

pub const TOO_MANY_VALUES: Rule = Rule {
    code: "too-many-values",
    severity: Severity::Error,
    title: "Too many values",
    about: "The file holds more than 4,000,000 texts, numbers, lists and maps.",
};

pub const TOO_DEEP: Rule = Rule {
    code: "too-deep",
    severity: Severity::Error,
    title: "Nested too deeply",
    about: "Lists and maps are nested more than 128 levels deep.",
};

pub const TOO_MANY_ALIASES: Rule = Rule {
    code: "too-many-aliases",
    severity: Severity::Error,
    title: "Aliases that expand too far",
    about: "YAML aliases repeat one another until they add far more than a flow can hold.",
};

pub const UNREADABLE: Rule = Rule {
    code: "unreadable",
    severity: Severity::Error,
    title: "Unreadable file",
    about: "The file or folder is missing, or the system will not let it be read.",
};

pub const UNWRITABLE: Rule = Rule {
    code: "unwritable",
    severity: Severity::Error,
    title: "Fixes that cannot be saved",
    about: "`lint --fix` could not replace the file, and left it as it was.",
};

pub const INVALID_IMPORT: Rule = Rule {
    code: "invalid-import",
    severity: Severity::Error,
    title: "Import that cannot be used",
    about: "A flow's code imports a package, a file that is missing or outside the project, or a name that is not exported.",
};

pub const MODULE_FAILED: Rule = Rule {
    code: "module-failed",
    severity: Severity::Error,
    title: "Code that fails",
    about: "A flow's code throws an error when it is run, or exports no flow.",
};

pub const MODULE_LIMIT: Rule = Rule {
    code: "module-limit",
    severity: Severity::Error,
    title: "Code that goes beyond a limit",
    about: "A flow's code runs too long, needs too much memory, is too large, or is nested too deeply.",
};

pub const NO_FLOWS: Rule = Rule {
    code: "no-flows",
    severity: Severity::Warning,
    title: "Folder without flows",
    about: "`lint` found no flow in a folder that you named. It says so, so that a check of the wrong folder does not pass as a clean one.",
};

pub const INVALID_SETTINGS: Rule = Rule {
    code: "invalid-settings",
    severity: Severity::Error,
    title: "Broken settings",
    about: "`turnwise.toml` is not TOML, or has a key, a rule code or a glob that `lint` does not know. Nothing is checked until it is mended.",
};

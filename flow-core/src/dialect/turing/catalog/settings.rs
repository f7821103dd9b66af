//! The settings of a flow, its slots and personas, and of a recipe.

use super::{SLOTS, numbered, optional};
use crate::catalog::Control::{Choice as OneOf, Integer, Line, Lines, Pairs, Prose, Rows, Toggle};
use crate::catalog::{Collection, Field, choice, field};
use crate::dialect::turing::file::{ChatFlow, Form, INHERITANCE};
use crate::tree::At;
use serde_json::json;

/// What a flow without a name is called.
pub const UNTITLED: &str = "Untitled flow";

/// A heading, the map that holds some fields, and those fields.
pub type Group<'t> = (Option<&'static str>, At<'t>, &'static [Field]);

/// The settings that a flow of this form can hold.
pub fn of(flow: ChatFlow<'_>) -> Vec<Group<'_>> {
    let settings = flow.settings();
    let (general, trigger) = ((None, settings, GENERAL), (Some("When it starts"), settings, TRIGGER));
    let declarations = (Some("Slots and personas"), flow.entry, DECLARATIONS);
    match flow.form {
        Form::Bare => Vec::new(),
        Form::Payload => vec![
            general,
            trigger,
            (Some("Answers"), settings, SERVER_ANSWERS),
            declarations,
            (Some("On the server"), settings, SERVER),
        ],
        _ => vec![general, trigger, (Some("Answers"), settings, &[GUARDRAIL]), declarations],
    }
}

/// The settings that only the server's own form of a flow carries, apart from `enabled`.
pub fn server_only() -> impl Iterator<Item = &'static str> {
    of_server().map(|field| field.name).filter(|name| *name != ENABLED.name)
}

/// Those that the server has beyond the `usual` ones.
pub fn of_server() -> impl Iterator<Item = &'static Field> {
    SERVER_ANSWERS.iter().chain(SERVER).filter(|field| field.name != GUARDRAIL.name)
}

/// Those of a spec or a wire flow, apart from its declarations.
pub fn usual() -> impl Iterator<Item = &'static Field> {
    GENERAL.iter().chain(TRIGGER).chain([&GUARDRAIL])
}

/// Each setting that some form of a flow holds.
pub fn every() -> impl Iterator<Item = &'static Field> {
    [GENERAL, TRIGGER, SERVER_ANSWERS, DECLARATIONS, SERVER].into_iter().flatten()
}

const GENERAL: &[Field] = &[
    field("name", "Name", Line, "What Turing lists the flow as. At most 100 characters.").worded().required(),
    optional("description", "Description", Prose, "What the flow is for, for your colleagues."),
    optional("id", "Id", Line, "What the other flows of a bundle call this one.").rare(),
];

const TRIGGER: &[Field] = &[
    optional(
        "triggerDescription",
        "Trigger",
        Prose,
        "Describe the messages that should start this flow. If empty, it never starts by itself.",
    ),
    TRIGGER_MODE,
    TRIGGER_LANGUAGE,
];
pub const TRIGGER_MODE: Field = optional(
    "triggerMode",
    "How often",
    OneOf(&[choice("ONCE", "Once a conversation"), choice("ALWAYS", "Every time")]),
    "Whether it can start again after it has finished.",
)
.or("ONCE");
pub const TRIGGER_LANGUAGE: Field = optional(
    "triggerLanguage",
    "Trigger language",
    OneOf(&[choice("AUTO", "Detect it"), choice("EN", "English"), choice("PT", "Portuguese")]),
    "The language in which the trigger's words are matched.",
)
.or("AUTO");

pub const GUARDRAIL: Field = optional(
    "guardrailMethod",
    "Answers are checked by",
    OneOf(&[
        choice("LLM_JUDGE", "A judging model"),
        choice("HEURISTIC", "Patterns, with no model"),
        choice("STRUCTURED_OUTPUT", "The replying model"),
    ]),
    "How Turing decides that a question has been answered.",
)
.or("LLM_JUDGE");
/// The server has another default than the transpiler and the editor.
pub const SERVER_GUARDRAIL: Field = GUARDRAIL.or("HEURISTIC");

const SERVER_ANSWERS: &[Field] = &[
    SERVER_GUARDRAIL,
    optional(
        "captureMode",
        "Answers are saved",
        OneOf(&[
            choice("VALIDATE_THEN_CAPTURE", "Once they pass"),
            choice("CAPTURE_THEN_GATE", "At once; go on if they pass"),
            choice("CAPTURE_THEN_GRADE", "At once; always go on"),
        ]),
        "Whether an answer is saved before or after it is judged.",
    )
    .or("VALIDATE_THEN_CAPTURE")
    .rare(),
    optional(
        "abandonHandoffMessage",
        "If the visitor gives up",
        Prose,
        "A message that offers to hand over to a person.",
    )
    .rare(),
];

pub const ENABLED: Field = optional("enabled", "Enabled", Integer, "1 lets the flow run, and 0 turns it off.").or("1");
const SERVER: &[Field] = &[
    ENABLED,
    optional(
        INHERITANCE,
        "Inherited slots",
        Pairs,
        "Each slot of this flow, over the slot of the flow before that fills it. The name * takes all.",
    )
    .offering(&SLOTS),
    optional("experimentKey", "Experiment", Line, "Flows with the same experiment share its conversations.").rare(),
    optional("variantLabel", "Variant", Line, "What reports call this flow in the experiment.").rare(),
    optional("trafficWeight", "Weight", Integer, "Its share of conversations, against the other variants.").rare(),
    optional("experimentStartsAt", "Experiment starts", Line, "A moment such as 2027-03-01T09:00:00Z.").rare(),
    optional("experimentEndsAt", "Experiment ends", Line, "A moment such as 2027-03-31T17:00:00Z.").rare(),
    optional("experimentSuccessMetric", "Measure of success", Line, "What the variants are compared by.").rare(),
    optional(
        "banditEnabled",
        "Favour the best variant",
        Toggle,
        "Moves conversations towards the variant that does best.",
    )
    .rare(),
    optional("autoPromote", "Promote the winner", Toggle, "Lets Turing pick the winning variant by itself.").rare(),
    optional("installedFromRecipe", "From recipe", Line, "The id of the recipe that installed this flow.").rare(),
    optional("installedRecipeVersion", "Recipe version", Line, "The version of that recipe.").rare(),
];

pub const DECLARATIONS: &[Field] = &[
    optional(
        "slots",
        "Slots",
        Rows(&SLOT),
        "The values that the flow collects. Importing it makes those that the agent lacks.",
    ),
    optional(
        "personas",
        "Personas",
        Rows(&PERSONA),
        "The voices that the flow uses. Importing it makes those that the agent lacks.",
    ),
];

const SLOT: Collection = Collection {
    noun: "slot",
    fields: &[
        field(
            "name",
            "Name",
            Line,
            "Letters, digits and underscores. A name that starts with pii_ is stored encrypted.",
        )
        .required(),
        optional("description", "Description", Line, "What the slot holds.").worded(),
        optional(
            "type",
            "Kind",
            OneOf(&[
                choice("STRING", "Short text"),
                choice("TEXT", "Long text"),
                choice("INTEGER", "Whole number"),
                choice("FLOAT", "Decimal number"),
                choice("BOOLEAN", "Yes or no"),
                choice("IMAGE", "Image"),
                choice("AUDIO", "Audio"),
                choice("VIDEO", "Video"),
                choice("FILE", "File"),
            ]),
            "Describes the value. In a conversation every slot holds text.",
        )
        .or("STRING"),
    ],
    blank: |rows| json!({ "name": numbered(rows, "name", "slot_"), "type": "STRING" }),
};

const PERSONA: Collection = Collection {
    noun: "persona",
    fields: &[
        field("name", "Name", Line, "A persona of this name on the server is used as it is.").required(),
        optional("systemInstruction", "Instruction", Prose, "Tells the model who it is and how it speaks."),
        optional("id", "Id", Line, "What persona nodes call it."),
        optional(
            "tone",
            "Tone",
            OneOf(&[
                choice("FORMAL", "Formal"),
                choice("CASUAL", "Casual"),
                choice("TECHNICAL", "Technical"),
                choice("EXECUTIVE", "Executive"),
            ]),
            "How it comes across.",
        ),
        optional(
            "languageStyle",
            "Style",
            OneOf(&[
                choice("NEUTRAL", "Neutral"),
                choice("DIRECT", "Direct"),
                choice("NARRATIVE", "Narrative"),
                choice("PERSUASIVE", "Persuasive"),
                choice("INSTRUCTIONAL", "Instructional"),
            ]),
            "How it puts things.",
        ),
        optional("verbosity", "Wordiness", Integer, "From 1, terse, to 5, expansive.").or("3"),
        optional("description", "Description", Prose, "What the persona is for, for your colleagues.").rare(),
        optional("mandatoryTerms", "Words to use", Line, "Separate them with |.").worded().rare(),
        optional("forbiddenTerms", "Words to avoid", Line, "Separate them with |.").worded().rare(),
        optional("enabled", "Enabled", Integer, "1 or 0. Importing always turns a persona on.").or("1").rare(),
    ],
    blank: |rows| json!({ "id": numbered(rows, "id", "persona-"), "name": numbered(rows, "name", "Persona ") }),
};

pub const RECIPE: &[Field] = &[
    optional("name", "Recipe name", Line, "What Turing lists the recipe as.").worded(),
    optional("description", "Recipe description", Prose, "What someone gets by installing it."),
    optional("version", "Version", Line, "Recorded on the flows that it installs."),
    optional("vertical", "Sector", Line, "The line of business that it suits.").rare(),
    optional("tags", "Tags", Lines, "Words to find it by.").rare(),
    optional("id", "Recipe id", Line, "What the server installs it by.").rare(),
];

//! How a dialect describes its node kinds and fields. The palette, cards, inspector and type checks derive from it.

mod pool;

pub use pool::{Holds, Names, Pool, names_in};

use crate::tree::At;

#[derive(Debug)]
pub struct NodeKind {
    /// Unique within its dialect.
    pub id: &'static str,
    pub label: &'static str,
    /// One line, in a designer's words.
    pub help: &'static str,
    /// The palette heading that it stands under.
    pub group: &'static str,
    pub sort: Sort,
    pub icon: Icon,
    pub hue: Hue,
    pub fields: &'static [Field],
}

impl NodeKind {
    /// Whether an edge can lead into such a node.
    pub fn can_be_entered(&self) -> bool {
        !matches!(self.sort, Sort::Start | Sort::Anywhere)
    }
}

impl PartialEq for NodeKind {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($variant:ident => $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}

named! {
    /// The part that a kind of node plays in a conversation, in any format. Named as the classes of a diagram.
    Sort {
        Start => "start",
        Speech => "speech",
        Question => "question",
        Decision => "decision",
        Action => "action",
        Data => "data",
        Wait => "wait",
        SubFlow => "subflow",
        Ending => "ending",
        Anywhere => "anywhere",
    }
}

named! {
    /// Named as in the editor's icon sheet.
    Icon {
        Start => "play",
        End => "flag",
        Question => "message-circle-question-mark",
        Speech => "message-square-text",
        Instruction => "sparkles",
        Form => "clipboard-list",
        Choices => "list-checks",
        Branch => "git-branch",
        Switch => "split",
        Tool => "wrench",
        Timer => "clock",
        SubFlow => "workflow",
        SubFlowSwitch => "network",
        Persona => "drama",
        Variable => "variable",
        Write => "pencil-line",
        Pause => "circle-pause",
        Approval => "user-check",
        Webhook => "webhook",
        Plan => "list-todo",
        Repeat => "repeat",
        Anywhere => "globe",
        Screen => "app-window",
        Gate => "shield-check",
        Unknown => "box",
    }
}

named! {
    /// Named as the style sheet's colour tokens.
    Hue {
        Green => "green",
        Blue => "blue",
        Violet => "violet",
        Amber => "amber",
        Teal => "teal",
        Pink => "pink",
        Orange => "orange",
        Red => "red",
        Slate => "slate",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    /// The name under which a new value is written.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub control: Control,
    /// The maps that lead from the owner to the field.
    pub within: &'static [&'static str],
    /// Every name that it may have, the one that upstream prefers first. Empty if there is only `name`.
    pub spellings: &'static [&'static str],
    pub presence: Presence,
    /// What applies while it is absent, as it would be written.
    pub default: Option<&'static str>,
    /// Folded away until it is asked for.
    pub rare: bool,
    pub reading: Reading,
    pub worded: Worded,
    pub storage: Storage,
    /// What is offered for its text, or for the items or names of its members.
    pub pool: Option<&'static Pool>,
    /// For a group that is added as a whole: the JSON that a new one holds.
    pub starter: Option<&'static str>,
}

/// Where a field's value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Under its name.
    Entry,
    /// Under its name, or in place of its owner while that has no other field.
    Shorthand,
    /// A switch on a named member. It is on while the list of this name, beside the member's map, names the member.
    Listed,
}

/// A way in which an exit can be taken, where a format has several.
#[derive(Debug, PartialEq, Eq)]
pub struct ExitKind {
    pub id: &'static str,
    pub label: &'static str,
    pub named_after: Option<Cue>,
}

/// What sets an exit off, and gives its entry its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Tool,
    Event,
}

/// Which of a field's texts are wording, which search may replace and translators may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worded {
    /// It holds an id, a choice or code. This is the default for all but `Control::Prose`.
    No,
    Yes,
    /// In data of any shape, the texts and lists of texts that have these names.
    Under(&'static [&'static str]),
}

/// What upstream does with a field's value as it loads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Refuses any type but that of the control. For `Control::Any` that is a map.
    Typed,
    /// Takes any map, whatever it holds.
    AnyMap,
    /// Converts other shapes first: a map to text, a list of `{key, value}` to pairs.
    Coerced,
    /// Passes any value on.
    Free,
    /// Drops it.
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    /// May be absent, but not null.
    Optional,
    Nullable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    /// The node's own id. Changing it is `Intent::RenameNode`.
    NodeId,
    Line,
    /// Wording of any length.
    Prose,
    /// An expression or template, in a fixed-width font.
    Code,
    Toggle,
    Integer,
    /// One of these values.
    Choice(&'static [Choice]),
    /// Any text, with these values offered.
    Suggest(&'static [Choice]),
    /// The id of a node in the same flow.
    NodeRef,
    /// The id of a flow, in this file or elsewhere.
    FlowRef,
    /// A list of texts.
    Lines,
    /// Names with a text each: a map, or a list of `{key, value}` where the file has that.
    Pairs,
    /// A map with these fields.
    Group(&'static [Field]),
    /// A list of maps.
    Rows(&'static Collection),
    /// A map of maps, under names that the designer chooses.
    Named(&'static Collection),
    /// Data of any shape, edited according to what it holds.
    Any,
}

#[derive(Debug)]
pub struct Collection {
    /// What one member is called, in lower case.
    pub noun: &'static str,
    pub fields: &'static [Field],
    /// A new member that is valid as it stands, given those that exist.
    pub blank: fn(Option<At<'_>>) -> serde_json::Value,
}

impl PartialEq for Collection {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub value: &'static str,
    pub label: &'static str,
}

pub const fn choice(value: &'static str, label: &'static str) -> Choice {
    Choice { value, label }
}

/// An optional field. The methods below refine it.
pub const fn field(name: &'static str, label: &'static str, control: Control, help: &'static str) -> Field {
    let (presence, reading) = (Presence::Optional, Reading::Typed);
    let worded = if matches!(control, Control::Prose) { Worded::Yes } else { Worded::No };
    Field {
        name,
        label,
        help,
        control,
        within: &[],
        spellings: &[],
        presence,
        default: None,
        rare: false,
        reading,
        worded,
        storage: Storage::Entry,
        pool: None,
        starter: None,
    }
}

impl Field {
    pub const fn required(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    pub const fn nullable(self) -> Self {
        Self { presence: Presence::Nullable, ..self }
    }

    pub const fn rare(self) -> Self {
        Self { rare: true, ..self }
    }

    pub const fn worded(self) -> Self {
        Self { worded: Worded::Yes, ..self }
    }

    pub const fn worded_under(self, names: &'static [&'static str]) -> Self {
        Self { worded: Worded::Under(names), ..self }
    }

    pub const fn read(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    pub const fn stored(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    pub const fn offering(self, pool: &'static Pool) -> Self {
        Self { pool: Some(pool), ..self }
    }

    pub const fn starting_as(self, json: &'static str) -> Self {
        Self { starter: Some(json), ..self }
    }

    pub const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub const fn within(self, within: &'static [&'static str]) -> Self {
        Self { within, ..self }
    }

    pub const fn spelt(self, spellings: &'static [&'static str]) -> Self {
        Self { spellings, ..self }
    }

    /// The entry of `owner` that upstream would read for this field.
    pub fn find<'t>(&self, owner: At<'t>) -> Option<At<'t>> {
        let holder = owner.get_path(self.within)?;
        self.spellings.iter().chain([&self.name]).find_map(|name| holder.get(name))
    }
}

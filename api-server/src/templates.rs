//! The flows to start from. Their files are in `assets/templates`, each with its tests beside it.

use flow_core::Document;
use flow_core::exchange::{Checkout, ExchangeError};

#[derive(Debug)]
pub struct Template {
    pub id: &'static str,
    pub name: &'static str,
    pub summary: &'static str,
    /// The id of the dialect that it is written in.
    pub dialect: &'static str,
    pub filename: &'static str,
    pub text: &'static str,
    /// Its file of tests and mocks.
    pub tests: &'static str,
}

macro_rules! template {
    ($id:literal, $ending:literal, $dialect:literal, $name:literal, $summary:literal) => {
        Template {
            id: $id,
            name: $name,
            summary: $summary,
            dialect: $dialect,
            filename: concat!($id, $ending),
            text: include_str!(concat!("../../assets/templates/", $id, $ending)),
            tests: include_str!(concat!("../../assets/templates/", $id, ".tests.yaml")),
        }
    };
}

/// In the gallery's order. The first of each dialect is the one that a new flow of it starts from.
pub static TEMPLATES: &[Template] = &[
    template!(
        "returns",
        ".chat-flow.json",
        "turing",
        "Returns and exchanges",
        "A shop's chat that takes a return, and branches into an exchange or a refund."
    ),
    template!(
        "lead-capture",
        ".chat-flow.json",
        "turing",
        "Lead capture",
        "Offers a trial or a demo, with a form and a tool call that may safely fail."
    ),
    template!(
        "expense-claim",
        ".chat-flow.json",
        "turing",
        "Expense claim",
        "Takes a claim, and has a person approve a large one in a sub-flow."
    ),
    template!(
        "parcel-redelivery",
        ".json",
        "superdialog",
        "Parcel redelivery",
        "Finds a missed parcel, then books a new day or holds it for collection."
    ),
    template!(
        "identity-check",
        ".json",
        "superdialog",
        "Identity check",
        "Checks a caller against your service, allows one retry and copes with silence."
    ),
    template!(
        "support-triage",
        ".json",
        "superdialog",
        "Support triage",
        "Sorts a call, tries a quick fix and opens a ticket, with a safety exit throughout."
    ),
    template!(
        "bike-repair",
        ".yaml",
        "vfdl",
        "Bike repair booking",
        "Takes details on a form, offers two services and confirms the day."
    ),
    template!(
        "table-booking",
        ".yaml",
        "vfdl",
        "Table booking",
        "Books by voice or by touch, with options, a form and a confirmation."
    ),
];

impl Template {
    pub fn by_id(id: &str) -> Option<&'static Self> {
        TEMPLATES.iter().find(|template| template.id == id)
    }

    pub fn first_of(dialect: &str) -> Option<&'static Self> {
        TEMPLATES.iter().find(|template| template.dialect == dialect)
    }

    /// With its tests and mocks.
    pub fn open(&self) -> Result<Document, ExchangeError> {
        Checkout { flow: self.text.into(), tests: self.tests.into(), layout: None }.open()
    }
}

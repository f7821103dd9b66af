//! What a server that edits files in place says about them.

use crate::Document;
use crate::check::Waiver;
use crate::check::settings::Names;
use serde::{Deserialize, Serialize};

/// How a flow's files stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OnDisk {
    /// Its file is code that computes it, so it cannot be edited.
    pub is_computed: bool,
    /// Those that are left alone until they open again.
    pub unopened: Vec<Unopened>,
    /// Its `turnwise.toml` is in the folder that is being edited, or can be made there.
    pub writes_settings: bool,
    /// The waivers that its settings give to other files too.
    pub shared: Vec<Waiver>,
}

/// Why a waiver cannot be changed from the page, and what to do instead.
pub struct Objection {
    pub why: String,
    /// The lines to add to `turnwise.toml`.
    pub table: Option<String>,
}

impl OnDisk {
    /// To giving that waiver, or to taking it back if `document` has it.
    pub fn objection(&self, document: &Document, filename: &str, waiver: &Waiver) -> Option<Objection> {
        let (list, item) = waiver.listing();
        if document.waivers().contains(waiver) {
            let reason = match self.writes_settings {
                true => self.shared.contains(waiver).then_some("which sets it for other files too")?,
                false => "which is outside what is being edited",
            };
            let why = format!("Take `{item}` out of `{list}` in turnwise.toml, {reason}. This page then follows.");
            return Some(Objection { why, table: None });
        }
        let why = "This goes in turnwise.toml, which is outside what is being edited. Run `turnwise edit` on its \
            folder, or add the lines yourself.";
        let table = || Names::of(document).table(filename, waiver.scope(), &[(list, &[item])]);
        (!self.writes_settings).then(|| Objection { why: why.into(), table: table() })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Unopened {
    /// From the folder that is being edited.
    pub path: String,
    /// With the line, if there is one.
    pub why: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folder {
    pub path: String,
    /// The files that look like flows, but have yet to open.
    pub unopened: Vec<Unopened>,
}

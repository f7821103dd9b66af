use serde::{Deserialize, Serialize};

/// One thing to try in `turnwise --demo`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TourStop {
    pub title: String,
    pub text: String,
    /// The path of the page that opens on it.
    pub link: String,
}

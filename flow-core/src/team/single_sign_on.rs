//! Signing in through the company's own provider. What holds a secret has no `Debug`.

use super::PersonId;
use serde::{Deserialize, Serialize};

/// What the sign-in page offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WaysIn {
    /// What people call the provider, if there is one.
    pub provider: Option<String>,
    pub has_passwords: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ProviderSignIn {
    /// The path of the page to come back to. Anything else leads to the first page.
    pub next: Option<String>,
    /// What follows `#` in an invitation or a reset link, to use that.
    pub secret: Option<String>,
    /// Has the provider ask who is there, even if it knows.
    #[serde(default)]
    pub asks_again: bool,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ProviderLinking {
    /// Needed if the account has one that works.
    pub password: Option<String>,
    /// Has the provider ask who is there, even if it knows.
    #[serde(default)]
    pub asks_again: bool,
}

/// Someone who can sign in through the provider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LinkedAccount {
    pub person: PersonId,
    /// Their e-mail address or name there when they linked. It is only for show.
    pub known_as: String,
}

/// Why the way through the provider did not end well. The page is told only the code, so an address cannot put
/// words of its own on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rebuff {
    Stale,
    Denied,
    ProviderDown,
    Misconfigured,
    Untrusted,
    Unknown,
    Unverified,
    Removed,
    NotLinked,
    Taken,
    SpentLink,
    Busy,
    ServerFault,
}

impl Rebuff {
    const CODES: [(Self, &str); 13] = [
        (Self::Stale, "stale"),
        (Self::Denied, "denied"),
        (Self::ProviderDown, "provider-down"),
        (Self::Misconfigured, "misconfigured"),
        (Self::Untrusted, "untrusted"),
        (Self::Unknown, "unknown"),
        (Self::Unverified, "unverified"),
        (Self::Removed, "removed"),
        (Self::NotLinked, "not-linked"),
        (Self::Taken, "taken"),
        (Self::SpentLink, "spent-link"),
        (Self::Busy, "busy"),
        (Self::ServerFault, "server-fault"),
    ];

    pub fn code(self) -> &'static str {
        Self::CODES.iter().find(|(rebuff, _)| *rebuff == self).map_or("", |(_, code)| code)
    }

    pub fn coded(given: &str) -> Option<Self> {
        Self::CODES.iter().find(|(_, code)| *code == given).map(|(rebuff, _)| *rebuff)
    }

    /// Whether another of one's accounts at the provider might do better.
    pub fn is_about_the_account(self) -> bool {
        matches!(self, Self::Unknown | Self::Unverified | Self::Removed | Self::NotLinked | Self::Taken)
    }

    pub fn words(self, provider: &str) -> String {
        let wording = match self {
            Self::Stale => "That sign-in took too long, was used already, or began in another browser. Try again.",
            Self::Denied => "The sign-in was cancelled, or {} does not let you use Turnwise.",
            Self::ProviderDown => "Turnwise got no usable answer from {}. Try again in a moment.",
            Self::Misconfigured => {
                "Turnwise’s request was refused by {}. Whoever runs this server will find the reason in its log."
            }
            Self::Untrusted => {
                "The answer from {} did not pass Turnwise’s checks. Whoever runs this server will find the reason in its log."
            }
            Self::Unknown => {
                "That {} account is not in this team. Ask an admin for an invitation, or, if you have an account here, link the two on its Account page."
            }
            Self::Unverified => {
                "Your e-mail address is not confirmed by {}, so it cannot let you in. Confirm it there, or ask an admin for an invitation."
            }
            Self::Removed => "You have been removed from this team. To come back, ask an admin for a new invitation.",
            Self::NotLinked => {
                "You seem to have an account here that is not linked to {}. Sign in another way and link it on the Account page, or ask an admin for a reset link."
            }
            Self::Taken => "That {} account is already linked to an account in this team.",
            Self::SpentLink => "The link has been used, has expired or was taken back. Ask for a new one.",
            Self::Busy => "There have been too many requests from your address. Try again in a moment.",
            Self::ServerFault => "Something went wrong in the server. Try again in a moment.",
        };
        wording.replace("{}", provider)
    }
}

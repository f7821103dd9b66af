//! Signing in, joining, and what one knows of one's own account. What holds a secret has no `Debug`.

use super::{Person, Role, Time};
use serde::{Deserialize, Serialize};

pub const MIN_PASSWORD_CHARS: usize = 10;
pub const MAX_PASSWORD_CHARS: usize = 256;
/// Of a person, a token or an invitation.
pub const MAX_LABEL_CHARS: usize = 80;
/// As long as an e-mail address can be.
pub const MAX_SIGN_IN_NAME_CHARS: usize = 254;
/// What the owner is called until they give their name.
pub const UNNAMED_OWNER: &str = "Owner";

/// Only the person themselves and admins see this much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Account {
    pub person: Person,
    /// The owner has none at first.
    pub sign_in_name: Option<String>,
    pub has_password: bool,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Credentials {
    pub sign_in_name: String,
    pub password: String,
}

/// What is left out stays as it is.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AccountNames {
    pub name: Option<String>,
    pub sign_in_name: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PasswordChange {
    /// Needed unless the account has none yet.
    pub old_password: Option<String>,
    pub password: String,
    /// Needed if the account has none yet, and otherwise ignored.
    pub sign_in_name: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LinkSecret {
    /// What follows `#` in the link.
    pub secret: String,
}

/// What an invitation or a reset link will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum LinkPurpose {
    Join { invited_by: String, role: Role },
    Reset { name: String, sign_in_name: Option<String> },
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Joining {
    /// What follows `#` in the link.
    pub secret: String,
    pub name: String,
    pub sign_in_name: String,
    pub password: String,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PasswordReset {
    /// What follows `#` in the link.
    pub secret: String,
    pub password: String,
    /// Needed if the account has none yet, and otherwise ignored.
    pub sign_in_name: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewRole {
    pub role: Role,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewInvitation {
    pub role: Role,
    /// Whom it is for, as a reminder to admins.
    #[serde(default)]
    pub note: String,
}

/// One that has not been used yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Invitation {
    pub id: String,
    pub role: Role,
    pub note: String,
    pub invited_by: super::PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub expires_at: Time,
}

/// It is given once, and cannot be had again.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SecretLink {
    pub url: String,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewApiToken {
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ApiToken {
    pub id: String,
    pub name: String,
    /// Unknown for one that is older than accounts.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<i64>))]
    pub created_at: Option<Time>,
}

/// It is given once, and cannot be had again.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct IssuedApiToken {
    pub id: String,
    pub secret: String,
}

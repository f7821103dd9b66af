//! The rules of accounts: names, passwords, and how fast they may be tried.

mod names;
mod passwords;
mod throttle;

pub use names::{SignInName, label};
pub use passwords::Passwords;
pub use throttle::{Client, Throttle, spend};

use crate::http::error::{ApiError, ApiResult};
use crate::store::{Grant, Store, StoreError, TokenKind};
use flow_core::team::{Account, Deed, IssuedApiToken, PersonId};
use std::time::Duration;

const RESET_LIFETIME: Duration = Duration::from_hours(24);

/// A link that lets its holder choose the password of `person`, at the server whose address is `url`.
/// Earlier ones stop working. `made_by` is None on the command line.
pub async fn reset_link(
    store: &Store,
    url: &str,
    person: &PersonId,
    made_by: Option<&PersonId>,
) -> Result<String, StoreError> {
    // The deed comes first, so that no link exists without it.
    store.log(made_by.unwrap_or(&PersonId::owner()), None, Deed::MadeResetLink { person: person.clone() }).await?;
    store.end_tokens(person, TokenKind::Reset).await?;
    let token = store.grant(Grant { made_by, ..Grant::new(person, TokenKind::Reset, Some(RESET_LIFETIME)) }).await?;
    // A browser sends what follows `#` to nobody, so it reaches no log.
    Ok(format!("{url}/reset#{}", token.secret))
}

/// A bearer token that acts as `person`. `name` has been through `label`.
pub async fn api_token(store: &Store, person: &PersonId, name: &str) -> Result<IssuedApiToken, StoreError> {
    let token = store.grant(Grant { name, ..Grant::new(person, TokenKind::Bearer, None) }).await?;
    store.log(person, None, Deed::MadeToken { name: name.into() }).await?;
    Ok(IssuedApiToken { id: token.id(), secret: token.secret })
}

/// A password is of no use without a sign-in name, so an account that has none must be given one with it.
pub fn first_sign_in_name(account: &Account, given: Option<&str>) -> ApiResult<Option<SignInName>> {
    account.sign_in_name.is_none().then(|| SignInName::new(given.unwrap_or_default())).transpose()
}

pub fn name_taken() -> ApiError {
    ApiError::NotNow("name-taken", "Someone in the team already signs in with that name. Choose another.".into())
}

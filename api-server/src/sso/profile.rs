//! What a provider says about someone, apart from who they are.

use crate::accounts::label;
use crate::names::one_line;
use flow_core::team::{MAX_LABEL_CHARS, MAX_SIGN_IN_NAME_CHARS};
use serde_json::Value;

pub struct Profile {
    pub name: String,
    /// Only for show.
    pub known_as: String,
    pub email: Option<Email>,
    pub groups: Vec<String>,
}

pub struct Email {
    pub address: String,
    pub is_verified: bool,
}

impl Profile {
    /// `sources` are sets of claims. What one says of its own address says nothing of another's.
    pub fn of(sources: &[Value], groups_claim: &str, vouches_for_address: bool) -> Self {
        let email = |claims: &Value| {
            // Entra has a claim of its own for this.
            let is_verified =
                vouches_for_address && (is_true(&claims["email_verified"]) || is_true(&claims["xms_edov"]));
            let address = claims["email"].as_str().filter(|address| address.contains('@'))?;
            Some(Email { address: address.into(), is_verified })
        };
        let email = sources.iter().filter_map(email).min_by_key(|email| !email.is_verified);
        let said = |claim: &str, most| sources.iter().find_map(|claims| line(claims[claim].as_str()?, most));
        let address = email.as_ref().and_then(|email| line(&email.address, MAX_SIGN_IN_NAME_CHARS));
        let handle = address.or_else(|| said("preferred_username", MAX_SIGN_IN_NAME_CHARS));
        let name = said("name", MAX_LABEL_CHARS).or_else(|| line(handle.as_ref()?.split('@').next()?, MAX_LABEL_CHARS));
        let name = name.and_then(|name| label(&name, "name").ok()).unwrap_or_else(|| "New member".into());
        let groups = sources.iter().flat_map(|claims| groups(claims, groups_claim)).collect();
        Self { known_as: handle.unwrap_or_else(|| name.clone()), name, email, groups }
    }
}

fn line(text: &str, most: usize) -> Option<String> {
    Some(one_line(text).chars().take(most).collect::<String>()).filter(|line| !line.is_empty())
}

fn is_true(claim: &Value) -> bool {
    *claim == true || matches!(claim.as_str(), Some("true" | "1"))
}

/// The claim's name may have full stops in it, or be a path such as Keycloak's `realm_access.roles`.
fn groups(claims: &Value, name: &str) -> Vec<String> {
    let claim = claims.get(name).unwrap_or_else(|| name.split('.').fold(claims, |inner, step| &inner[step]));
    let listed = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    listed.iter().filter_map(Value::as_str).map(String::from).collect()
}

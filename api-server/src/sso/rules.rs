//! Who gets an account without an invitation.

use super::profile::Profile;
use flow_core::team::{Rebuff, Role};

#[derive(Clone, Debug)]
pub struct JoinRule {
    who: Who,
    role: Role,
}

#[derive(Clone, Debug)]
enum Who {
    Domain(String),
    Group(String),
}

impl JoinRule {
    /// From `DOMAIN=ROLE`.
    pub fn domain(text: &str) -> Result<Self, &'static str> {
        let (domain, role) = split(text)?;
        let domain = domain.trim_start_matches('@');
        let is_plain = !domain.is_empty() && domain.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '-'));
        let rule = is_plain.then(|| Self { who: Who::Domain(domain.into()), role });
        rule.ok_or("give one whole domain, such as example.com=editor")
    }

    /// From `GROUP=ROLE`.
    pub fn group(text: &str) -> Result<Self, &'static str> {
        split(text).map(|(group, role)| Self { who: Who::Group(group.into()), role })
    }
}

fn split(text: &str) -> Result<(&str, Role), &'static str> {
    let parts = text.rsplit_once('=').and_then(|(who, role)| Some((who.trim(), Role::named(role.trim())?)));
    parts.filter(|(who, _)| !who.is_empty()).ok_or("give a name and then =viewer, =reviewer, =editor or =admin")
}

/// The highest that any rule gives.
pub fn role_for(rules: &[JoinRule], profile: &Profile) -> Result<Role, Rebuff> {
    let own_domain = profile.email.as_ref().and_then(|email| email.address.split_once('@')).map(|(_, domain)| domain);
    let is_verified = profile.email.as_ref().is_some_and(|email| email.is_verified);
    let named = rules.iter().filter(|rule| match &rule.who {
        Who::Domain(domain) => own_domain.is_some_and(|own| own.eq_ignore_ascii_case(domain)),
        Who::Group(group) => profile.groups.contains(group),
    });
    let (met, unproven): (Vec<_>, Vec<_>) = named.partition(|rule| is_verified || matches!(rule.who, Who::Group(_)));
    let rebuff = if unproven.is_empty() { Rebuff::Unknown } else { Rebuff::Unverified };
    met.iter().map(|rule| rule.role).max().ok_or(rebuff)
}

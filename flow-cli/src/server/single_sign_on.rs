//! The flags of single sign-on. A container's settings often hold a variable that is empty, which counts as none.

use crate::failure::{Failure, Outcome, because};
use api_server::{JoinRule, SingleSignOn, SsoError, SsoSettings};
use clap::builder::FalseyValueParser;
use std::time::Duration;

#[derive(clap::Args)]
pub struct SingleSignOnFlags {
    /// Offer single sign-on through this OpenID Connect provider
    #[arg(long, env = "TURNWISE_OIDC_ISSUER", value_name = "URL")]
    oidc_issuer: Option<String>,
    /// The client id that the provider gave Turnwise
    #[arg(long, env = "TURNWISE_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// Its secret. The variable keeps it out of the process list
    #[arg(
        long,
        env = "TURNWISE_OIDC_CLIENT_SECRET",
        value_name = "SECRET",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    oidc_client_secret: Option<String>,
    /// A file that holds the secret
    #[arg(long, env = "TURNWISE_OIDC_CLIENT_SECRET_FILE", value_name = "FILE")]
    oidc_client_secret_file: Option<String>,
    /// What people call the provider, as in "Continue with Okta" [default: SSO]
    #[arg(long, env = "TURNWISE_OIDC_LABEL", value_name = "NAME")]
    oidc_label: Option<String>,
    /// The scopes to ask for [default: "openid email profile"]
    #[arg(long, env = "TURNWISE_OIDC_SCOPES", value_name = "SCOPES")]
    oidc_scopes: Option<String>,
    /// Give an account to anyone with a verified e-mail address at this domain
    #[arg(long, env = "TURNWISE_OIDC_DOMAIN", value_name = "DOMAIN=ROLE", value_delimiter = ',')]
    oidc_domain: Vec<String>,
    /// Give an account to anyone in this group
    #[arg(long, env = "TURNWISE_OIDC_GROUP", value_name = "GROUP=ROLE", value_delimiter = ',')]
    oidc_group: Vec<String>,
    /// The claim that lists someone's groups [default: groups]
    #[arg(long, env = "TURNWISE_OIDC_GROUPS_CLAIM", value_name = "CLAIM")]
    oidc_groups_claim: Option<String>,
    /// How long a sign-in through the provider lasts
    #[arg(long, env = "TURNWISE_OIDC_SESSION_HOURS", value_name = "HOURS", default_value_t = 24)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=720))]
    oidc_session_hours: u64,
    /// Turn passwords off. `turnwise login-link` still signs the owner in
    #[arg(long, env = "TURNWISE_NO_PASSWORDS", value_parser = FalseyValueParser::new())]
    no_passwords: bool,
}

impl SingleSignOnFlags {
    pub fn is_given(&self) -> bool {
        given(&self.oidc_issuer).is_some()
    }

    pub fn start(&self) -> Outcome<Option<SingleSignOn>> {
        let mut join_rules = rules("--oidc-domain", &self.oidc_domain, JoinRule::domain)?;
        join_rules.extend(rules("--oidc-group", &self.oidc_group, JoinRule::group)?);
        let (issuer, client_id) = match (given(&self.oidc_issuer), given(&self.oidc_client_id)) {
            (Some(issuer), Some(client_id)) => (issuer.into(), client_id.into()),
            (None, None) if !self.no_passwords && join_rules.is_empty() => return Ok(None),
            _ => {
                let why = "single sign-on needs both --oidc-issuer and --oidc-client-id. Give them, or leave out \
                           --no-passwords and the other --oidc flags";
                return Err(Failure::Usage(why.into()));
            }
        };
        let scopes = given(&self.oidc_scopes).unwrap_or("openid email profile").split([' ', ',']);
        let settings = SsoSettings {
            issuer,
            client_id,
            client_secret: self.secret()?,
            label: given(&self.oidc_label).unwrap_or("SSO").into(),
            scopes: scopes.filter(|scope| !scope.is_empty()).map(String::from).collect(),
            join_rules,
            groups_claim: given(&self.oidc_groups_claim).unwrap_or("groups").into(),
            session_lifetime: Duration::from_hours(self.oidc_session_hours),
            has_passwords: !self.no_passwords,
            patience: Duration::from_secs(10),
        };
        let sso = SingleSignOn::new(settings).map_err(|why| match why {
            SsoError::Issuer => Failure::Usage(why.to_string()),
            SsoError::Client(_) => Failure::Fault(why.to_string()),
        })?;
        tokio::spawn(sso.clone().check());
        Ok(Some(sso))
    }

    fn secret(&self) -> Outcome<Option<String>> {
        match (given(&self.oidc_client_secret), given(&self.oidc_client_secret_file)) {
            (secret, None) => Ok(secret.map(String::from)),
            (None, Some(file)) => {
                let text = std::fs::read_to_string(file).map_err(because(format!("cannot read {file}")))?;
                Ok(given(&Some(text)).map(String::from))
            }
            _ => Err(Failure::Usage("give --oidc-client-secret or --oidc-client-secret-file, not both".into())),
        }
    }
}

fn given(flag: &Option<String>) -> Option<&str> {
    flag.as_deref().map(|text| text.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty())
}

fn rules(flag: &str, texts: &[String], read: fn(&str) -> Result<JoinRule, &'static str>) -> Outcome<Vec<JoinRule>> {
    let rule = |text: &String| read(text).map_err(|why| Failure::Usage(format!("{flag} {text:?}: {why}")));
    texts.iter().filter(|text| !text.trim().is_empty()).map(rule).collect()
}

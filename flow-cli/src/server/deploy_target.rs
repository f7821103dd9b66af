//! The flags with which a server's operator names the Turing that admins deploy to.

use crate::failure::{Failure, Outcome};
use crate::flags::filled;
use api_server::{Credentials, Target, TargetError};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct TargetFlags {
    /// Let admins deploy published Turing flows to the server at this address
    #[arg(long, env = "TURNWISE_TURING_URL", value_name = "URL", hide_env_values = true)]
    turing_url: Option<String>,
    /// The id of the agent that gets them
    #[arg(long, env = "TURNWISE_TURING_AGENT", value_name = "ID")]
    turing_agent: Option<String>,
    /// Sign in to it with this developer token
    #[arg(long, env = "TURNWISE_TURING_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    turing_token: Option<String>,
    /// Or as this user
    #[arg(long, env = "TURNWISE_TURING_USERNAME", value_name = "NAME")]
    turing_username: Option<String>,
    /// With this password
    #[arg(long, env = "TURNWISE_TURING_PASSWORD", value_name = "PASSWORD", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    turing_password: Option<String>,
}

impl TargetFlags {
    pub fn is_given(&self) -> bool {
        filled(self.turing_url.clone()).is_some()
    }

    pub fn target(&self) -> Outcome<Option<Target>> {
        let given =
            [&self.turing_url, &self.turing_agent, &self.turing_token, &self.turing_username, &self.turing_password];
        let (url, agent, credentials) = match given.map(|flag| filled(flag.clone())) {
            [None, None, None, None, None] => return Ok(None),
            [Some(url), Some(agent), Some(token), ..] => (url, agent, Credentials::Token(token)),
            [Some(url), Some(agent), None, Some(username), Some(password)] => {
                (url, agent, Credentials::Password { username, password })
            }
            _ => {
                let why = "deploying needs --turing-url, --turing-agent, and either --turing-token or both \
                           --turing-username and --turing-password";
                return Err(Failure::Usage(why.into()));
            }
        };
        Target::new(&url, &agent, credentials, TIMEOUT).map(Some).map_err(|why| match why {
            TargetError::Client => Failure::Fault(why.to_string()),
            _ => Failure::Usage(why.to_string()),
        })
    }
}

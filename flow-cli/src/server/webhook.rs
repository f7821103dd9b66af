//! The flags of the webhook. They are read as plain text, since clap would print a value that it refused.

use crate::failure::{Failure, Outcome};
use api_server::{Patience, Webhook, WebhookError};

#[derive(clap::Args)]
pub struct WebhookFlags {
    /// Post review events to this address, such as a Slack incoming webhook
    #[arg(long, env = "TURNWISE_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    webhook_url: Option<String>,
    /// Sign them with this secret, of at least 16 characters
    #[arg(long, env = "TURNWISE_WEBHOOK_SECRET", value_name = "SECRET", hide_env_values = true)]
    webhook_secret: Option<String>,
}

impl WebhookFlags {
    pub fn is_given(&self) -> bool {
        self.webhook_url.as_deref().is_some_and(|url| !url.is_empty())
    }

    pub fn start(&self) -> Outcome<Option<Webhook>> {
        // A container's settings often hold a variable that is empty.
        let given = [&self.webhook_url, &self.webhook_secret].map(|flag| flag.as_deref().filter(|it| !it.is_empty()));
        match given {
            [None, None] => Ok(None),
            [Some(url), Some(secret)] => {
                Webhook::new(url, secret, Patience::default()).map(Some).map_err(|why| match why {
                    WebhookError::Client => Failure::Fault(why.to_string()),
                    WebhookError::Address | WebhookError::Secret => Failure::Usage(why.to_string()),
                })
            }
            _ => Err(Failure::Usage(
                "a webhook needs both --webhook-url and --webhook-secret. `openssl rand -hex 32` makes a secret".into(),
            )),
        }
    }
}

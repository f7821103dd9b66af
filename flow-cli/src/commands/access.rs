//! Ways in to a server, made straight in its database while it runs.

use crate::failure::{Failure, Outcome, because, print, tell};
use crate::server::storage::{Storage, UNUSABLE};
use api_server::PublicUrl;
use api_server::store::Store;
use flow_core::team::PersonId;

/// The server that a link leads to.
#[derive(clap::Args)]
struct Destination {
    #[command(flatten)]
    storage: Storage,
    /// The server's address [default: where it was last started]
    #[arg(long, env = "TURNWISE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
}

impl Destination {
    /// Its database and its address.
    async fn open(self) -> Outcome<(Store, String)> {
        let store = self.storage.open_existing().await?;
        let served_at = store.served_at().await.map_err(because(UNUSABLE))?;
        let url = self.public_url.map(|url| url.to_string()).or(served_at);
        let url =
            url.ok_or_else(|| Failure::Fault("no server has used this database: start `turnwise serve`".into()))?;
        Ok((store, url))
    }
}

#[derive(clap::Args)]
pub struct LoginLink {
    #[command(flatten)]
    destination: Destination,
}

impl LoginLink {
    pub async fn run(self) -> Outcome {
        let (store, url) = self.destination.open().await?;
        print(api_server::sign_in_link(&store, &url).await.map_err(because(UNUSABLE))? + "\n")
    }
}

#[derive(clap::Args)]
pub struct ResetLink {
    /// The sign-in name of the account [default: the owner's]
    account: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl ResetLink {
    pub async fn run(self) -> Outcome {
        let (store, url) = self.destination.open().await?;
        let person = match self.account {
            Some(name) => {
                let found = store.account_named(&name).await.map_err(because(UNUSABLE))?;
                let unknown = || Failure::Fault(format!("nobody signs in as {name:?}. The Team page lists the names"));
                found.ok_or_else(unknown)?.account.person.id
            }
            None => PersonId::owner(),
        };
        print(api_server::reset_link(&store, &url, &person, None).await.map_err(because(UNUSABLE))? + "\n")
    }
}

#[derive(clap::Args)]
pub struct Token {
    #[command(flatten)]
    storage: Storage,
    /// Instead, end everyone's tokens, links and browser sessions
    #[arg(long)]
    revoke_all: bool,
}

impl Token {
    pub async fn run(self) -> Outcome {
        let store = self.storage.open_existing().await?;
        if self.revoke_all {
            let count = store.revoke_tokens().await.map_err(because(UNUSABLE))?;
            tell(format_args!("Tokens, links and sessions ended: {count}. `turnwise login-link` signs you in again."));
            return Ok(());
        }
        let token = api_server::api_token(&store, &PersonId::owner(), "turnwise token").await;
        print(token.map_err(because(UNUSABLE))?.secret + "\n")
    }
}

//! Ways in to a server, made straight in its database while it runs.

use crate::failure::{Failure, Outcome, because, print, tell};
use crate::storage::{Storage, UNUSABLE};
use api_server::PublicUrl;
use api_server::store::TokenKind;
use flow_core::team::PersonId;

#[derive(clap::Args)]
pub struct LoginLink {
    #[command(flatten)]
    storage: Storage,
    /// The server's address [default: where it was last started]
    #[arg(long, env = "TURNWISE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
}

impl LoginLink {
    pub async fn run(self) -> Outcome {
        let store = self.storage.open_existing().await?;
        let served_at = store.served_at().await.map_err(because(UNUSABLE))?;
        let url = self.public_url.map(|url| url.to_string()).or(served_at);
        let url =
            url.ok_or_else(|| Failure::Fault("no server has used this database: start `turnwise serve`".into()))?;
        print(api_server::sign_in_link(&store, &url).await.map_err(because(UNUSABLE))? + "\n")
    }
}

#[derive(clap::Args)]
pub struct Token {
    #[command(flatten)]
    storage: Storage,
    /// Instead, end every token, sign-in link and browser session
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
        print(
            store.issue_token(&PersonId::owner(), TokenKind::Bearer, None).await.map_err(because(UNUSABLE))?.secret
                + "\n",
        )
    }
}

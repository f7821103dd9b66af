//! Who may run a flow and read what its visitors said: an editor, or the holder of one of its run tokens.

use super::error::{ApiError, ApiResult};
use super::extract::{CanEdit, FlowAccess, SignedIn, bearer_secret};
use super::fetching::{named, own_flow};
use crate::App;
use crate::store::Token;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use flow_core::sync::FlowSummary;
use flow_core::team::{ConversationSummary, Role, TokenPurpose};

enum Pass {
    Member(Token),
    /// Its secret.
    RunToken(String),
}

pub struct Runner {
    /// The person's or the token's, by which its allowance is counted.
    pub id: String,
    pub flow_id: String,
    pass: Pass,
}

impl Runner {
    /// Whether they still may.
    pub async fn check(&self, app: &App) -> ApiResult<()> {
        match &self.pass {
            Pass::Member(token) => match app.store.holder(token).await?.ok_or(ApiError::SignedOut)?.role {
                role if role >= Role::Editor => Ok(()),
                _ => Err(ApiError::NeedsRole(Role::Editor)),
            },
            Pass::RunToken(secret) => {
                let found = app.store.use_flow_token(secret, TokenPurpose::Run).await?;
                found
                    .map(drop)
                    .ok_or(ApiError::NotAdmitted("signed-out", "This run token has been revoked. Ask for a new one."))
            }
        }
    }
}

/// The flow that the path names, for someone who may run it.
pub struct RunsFlow(pub Runner, pub FlowSummary);

impl FromRequestParts<App> for RunsFlow {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let secret = bearer_secret(parts).unwrap_or_default();
        let (id, flow, pass) = match own_flow(parts, app, &secret, TokenPurpose::Run).await? {
            Some((flow, token)) => (format!("token {}", token.id), flow, Pass::RunToken(secret)),
            None if secret.starts_with(TokenPurpose::Fetch.prefix()) => {
                let why = "A fetch token does not open conversations. Make a run token on the flow's Published page.";
                return Err(ApiError::NotAdmitted("signed-out", why));
            }
            None => {
                let CanEdit(editor) = CanEdit::from_request_parts(parts, app).await?;
                let FlowAccess(flow) = FlowAccess::from_request_parts(parts, app).await?;
                (editor.id.0, flow, Pass::Member(SignedIn::from_request_parts(parts, app).await?.token))
            }
        };
        Ok(Self(Runner { id, flow_id: flow.id.clone(), pass }, flow))
    }
}

/// The conversation that the path names, for someone who may run its flow.
pub struct RunsConversation(pub Runner, pub ConversationSummary);

impl FromRequestParts<App> for RunsConversation {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let RunsFlow(runner, flow) = RunsFlow::from_request_parts(parts, app).await?;
        let id = named(parts, "conversation").await.unwrap_or_default();
        Ok(Self(runner, app.conversation(&flow.id, &id).await?))
    }
}

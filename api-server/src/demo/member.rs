//! Someone who is signed in to the demo while it is filled, and calls the API as their browser would.

use super::DemoError;
use crate::store::StoreError;
use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, Method, Request};
use cookie::Cookie;
use flow_core::Document;
use flow_core::sync::{Batch, BatchId, Draft, FlowSummary, Revision};
use flow_core::team::{Joining, Naming, NewInvitation, Role, SecretLink, Version};
use flow_core::tree::KeyMaker;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;
use std::fmt::Display;
use tower::ServiceExt;

/// Some words of a flow's file, and those that take their place.
pub type Replacement = (&'static str, &'static str);

pub struct Member {
    api: Router,
    cookies: String,
}

impl Member {
    pub async fn by_link(api: Router, link: &str) -> Result<Self, DemoError> {
        Self::signed_in(api, Method::GET, link, ()).await
    }

    /// Has an editor join, with a password that nobody is told.
    pub async fn invite(&self, name: &str, sign_in_name: &str) -> Result<Self, DemoError> {
        let invitation = NewInvitation { role: Role::Editor, note: String::new() };
        let SecretLink { url } = self.post("/api/invitations", invitation).await?;
        let joining = Joining {
            secret: url.rsplit('#').next().unwrap_or_default().into(),
            name: name.into(),
            sign_in_name: sign_in_name.into(),
            password: format!("{:016x}{:016x}", random()?, random()?),
        };
        Self::signed_in(self.api.clone(), Method::POST, "/api/sign-in/join", joining).await
    }

    pub async fn sign_out(self) -> Result<(), DemoError> {
        self.send(Method::POST, "/api/sign-out", ()).await.map(drop)
    }

    pub async fn start_from(&self, template: &str) -> Result<FlowSummary, DemoError> {
        self.post("/api/flows", json!({ "template": template })).await
    }

    pub async fn draft(&self, flow: &FlowSummary) -> Result<Document, DemoError> {
        let Draft { snapshot, .. } = self.call(Method::GET, &format!("/api/flows/{}/draft", flow.id), ()).await?;
        Ok(Document::restore(&snapshot)?)
    }

    /// Edits the file as the Source view would, and keeps the result as a version of that name.
    pub async fn change(&self, flow: &FlowSummary, name: &str, words: &[Replacement]) -> Result<Revision, DemoError> {
        let draft = self.draft(flow).await?;
        let text = words.iter().try_fold(draft.export()?, |text, &(old, new)| {
            text.contains(old).then(|| text.replacen(old, new, 1)).ok_or(DemoError::Missing(old))
        })?;
        let seed = random()?;
        let edit = draft.replace_source(&text, &mut KeyMaker::seeded(seed))?;
        let batch = Batch { id: BatchId(format!("demo-{seed:x}")), edits: vec![edit] };
        let _: IgnoredAny = self.post(&format!("/api/flows/{}/edits", flow.id), batch).await?;
        let path = format!("/api/flows/{}/versions", flow.id);
        Ok(self.post::<Version>(&path, Naming { name: name.into() }).await?.revision)
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: impl Serialize) -> Result<T, DemoError> {
        self.call(Method::POST, path, body).await
    }

    async fn signed_in(api: Router, method: Method, path: &str, body: impl Serialize) -> Result<Self, DemoError> {
        let stranger = Self { api, cookies: String::new() };
        let (headers, _) = stranger.send(method, path, body).await?;
        let set = headers.get_all(SET_COOKIE).iter().filter_map(|line| Cookie::parse(line.to_str().ok()?).ok());
        let cookies: Vec<String> = set.map(|cookie| cookie.stripped().to_string()).collect();
        Ok(Self { cookies: cookies.join("; "), ..stranger })
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: impl Serialize,
    ) -> Result<T, DemoError> {
        let (_, answer) = self.send(method, path, body).await?;
        serde_json::from_slice(&answer).map_err(|why| refused(path, why))
    }

    async fn send(&self, method: Method, path: &str, body: impl Serialize) -> Result<(HeaderMap, Bytes), DemoError> {
        let body = Body::from(serde_json::to_vec(&body).map_err(|why| refused(path, why))?);
        let request = Request::builder().method(method).uri(path).header(COOKIE, &self.cookies).body(body);
        let Ok(reply) = self.api.clone().oneshot(request.map_err(|why| refused(path, why))?).await;
        let (head, answer) = reply.into_parts();
        let answer = to_bytes(answer, usize::MAX).await.map_err(|why| refused(path, why))?;
        if head.status.is_client_error() || head.status.is_server_error() {
            return Err(refused(path, format_args!("{} {}", head.status, String::from_utf8_lossy(&answer))));
        }
        Ok((head.headers, answer))
    }
}

fn refused(path: &str, answer: impl Display) -> DemoError {
    DemoError::Refused { path: path.into(), answer: answer.to_string() }
}

fn random() -> Result<u64, StoreError> {
    Ok(getrandom::u64()?)
}

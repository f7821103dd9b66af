//! Every route, as nobody and as every role. The routes come from the OpenAPI document, so a new one cannot escape.

use crate::support::{FLOW, Reply, Server, as_nobody};
use api_server::store::TokenKind;
use flow_core::team::Role;
use serde_json::Value;

/// All that a stranger may call, apart from the document itself.
const OPEN: [&str; 10] = [
    "GET /healthz",
    "GET /readyz",
    "GET /api/sign-in",
    "POST /api/sign-in",
    "POST /api/sign-in/join",
    "POST /api/sign-in/link",
    "POST /api/sign-in/reset",
    "GET /api/sign-in/sso",
    "POST /api/sign-in/sso",
    "GET /api/sign-in/sso/callback",
];

struct Route {
    method: String,
    path: String,
    /// None if it is open to all.
    least: Option<Role>,
}

impl Route {
    /// `security` lists alternatives. Of those, `token` is a member of the team, and its scope their least role.
    fn of(method: &str, path: &str, operation: &Value) -> Self {
        let method = method.to_uppercase();
        let ways = operation["security"].as_array().map_or(&[][..], Vec::as_slice);
        let is_open = operation["security"] == Value::Array(Vec::new())
            || ways.iter().any(|way| way.as_object().is_some_and(|schemes| schemes.is_empty()));
        let scope = ways.iter().find_map(|way| way["token"][0].as_str());
        let least = match scope {
            _ if is_open => None,
            Some(scope) => Some(Role::named(scope).unwrap_or_else(|| panic!("{method} {path}: no role is `{scope}`"))),
            None if method == "GET" => Some(Role::Viewer),
            None => panic!("{method} {path} changes something, so its `security` must name the least role that may"),
        };
        Self { method, path: path.into(), least }
    }

    /// Its path for `flow`, with `other` for every other parameter.
    fn address(&self, flow: &str, other: &str) -> String {
        let path = self.path.replace("/api/flows/{id}", flow);
        path.split('/').map(|part| if part.contains('{') { other } else { part }).collect::<Vec<_>>().join("/")
    }
}

async fn routes(server: &Server) -> Vec<Route> {
    let spec: Value = server.send(as_nobody("GET", "/api/openapi.json"), "").await.json();
    let paths = spec["paths"].as_object().unwrap().iter();
    let operations = paths.flat_map(|(path, item)| item.as_object().unwrap().iter().map(move |each| (path, each)));
    operations.map(|(path, (method, operation))| Route::of(method, path, operation)).collect()
}

#[derive(Debug, PartialEq)]
enum Verdict {
    SignedOut,
    NeedsRole,
    /// It may still be refused for what it asks.
    LetThrough,
    Crashed,
}

fn verdict(reply: &Reply) -> Verdict {
    let problem: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    match (reply.status, problem["code"].as_str()) {
        (401, Some("signed-out")) => Verdict::SignedOut,
        (403, Some("needs-role")) => Verdict::NeedsRole,
        (500.., _) => Verdict::Crashed,
        _ => Verdict::LetThrough,
    }
}

#[tokio::test]
async fn only_the_listed_routes_are_open() {
    let routes = routes(&Server::start().await).await;
    let open = routes.iter().filter(|route| route.least.is_none());
    let open: std::collections::BTreeSet<_> = open.map(|route| format!("{} {}", route.method, route.path)).collect();
    assert_eq!(open, OPEN.map(String::from).into());
}

#[tokio::test]
async fn every_route_holds_everyone_to_the_role_that_it_names() {
    let mut faults = Vec::new();
    for role in [None].into_iter().chain(Role::ALL.map(Some)) {
        let server = Server::start().await;
        let (flow, routes) = (server.import(FLOW).await, routes(&server).await);
        let member = server.store.add_person("Member", role.unwrap_or(Role::Viewer)).await.unwrap();
        let issue = async || server.store.issue_token(&member.id, TokenKind::Bearer, None).await.unwrap();
        let mut token = issue().await;
        for route in &routes {
            let expected = match (route.least, role) {
                (Some(_), None) => Verdict::SignedOut,
                (Some(least), Some(role)) if role < least => Verdict::NeedsRole,
                _ => Verdict::LetThrough,
            };
            // The role comes before a resource that is missing, and before a parameter or a body that makes no sense.
            for (flow, other, body) in [(flow.as_str(), "1", "{}"), ("/api/flows/00", "404", "{}"), (&flow, "x", "{")] {
                let address = route.address(flow, other);
                let mut request = as_nobody(&route.method, &address);
                if role.is_some() {
                    request = request.header("authorization", format!("Bearer {}", token.secret));
                }
                let reply = server.send(request, body).await;
                if verdict(&reply) != expected {
                    faults.push(format!("{} {address} as {role:?}: {}, not {expected:?}", route.method, reply.status));
                }
                // Signing out is among the routes, and so is the bin.
                if server.store.holder(&token).await.unwrap().is_none() {
                    token = issue().await;
                }
                if route.method == "DELETE" {
                    server.call("POST", &format!("{flow}/restore"), "").await;
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

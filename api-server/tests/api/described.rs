//! Where the server and its OpenAPI description once disagreed. `.ci/slow schemathesis` looks for more.

use crate::support::{FLOW, Server};
use serde_json::{Value, json};

async fn description(server: &Server) -> Value {
    server.get("/api/openapi.json").await.json()
}

#[tokio::test]
async fn a_list_is_not_taken_for_an_object() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    for (method, path, body) in [
        ("PATCH", flow.clone(), r#" ["Renamed"]"#),
        ("POST", format!("{flow}/edits"), r#"["id", []]"#),
        ("POST", format!("{flow}/conversations"), "[null, {}]"),
    ] {
        let refusal = server.call(method, &path, body).await.refused(400, "bad-request");
        assert!(refusal.detail.ends_with("it is a list, and must be an object."), "{path}: {refusal:?}");
    }
}

#[tokio::test]
async fn a_parameter_that_cannot_be_read_is_named() {
    let server = Server::start().await;
    let detail = server.get("/api/activity?limit=many").await.refused(400, "bad-request").detail;
    assert!(detail.starts_with("The request is not as /api/openapi.json") && detail.contains("limit"), "{detail}");
}

#[tokio::test]
async fn a_file_is_not_described_as_a_quoted_string_and_every_route_may_refuse() {
    let spec = description(&Server::start().await).await;
    for (path, methods) in spec["paths"].as_object().unwrap() {
        for operation in methods.as_object().unwrap().values() {
            let responses = operation["responses"].as_object().unwrap();
            assert_eq!(responses["4XX"]["$ref"], "#/components/responses/Refusal", "{path}");
            for content in responses.values().chain([&operation["requestBody"]]).map(|it| &it["content"]) {
                for kind in ["application/json", "application/yaml", "*/*"] {
                    assert_ne!(content[kind]["schema"]["type"], "string", "{path}");
                }
            }
        }
    }
}

#[tokio::test]
async fn each_event_that_is_described_is_read() {
    let spec = description(&Server::start().await).await;
    let kinds = spec["components"]["schemas"]["Event"]["oneOf"].as_array().unwrap();
    assert_eq!(kinds.len(), 9);
    for kind in kinds {
        let sample = |(name, schema): (&String, &Value)| {
            let value = match schema["type"].as_str().or(schema["type"][0].as_str()).unwrap() {
                "string" => json!("a"),
                "integer" => json!(1),
                "boolean" => json!(true),
                _ => json!({}),
            };
            (name.clone(), value)
        };
        let event = Value::Object(kind["properties"].as_object().unwrap().iter().map(sample).collect());
        serde_json::from_value::<flow_core::run::Event>(event).unwrap();
    }
}

use crate::support::{FLOW, Server};
use serde_json::Value;

#[tokio::test]
async fn the_spec_is_as_recorded_and_defines_every_schema_that_it_names() {
    let spec: Value = Server::start().await.get("/api/openapi.json").await.json();
    let (text, file) = (format!("{spec:#}\n"), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/openapi.json"));
    for reference in text.split("\"#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(spec["components"]["schemas"][name].is_object(), "{name} is not defined");
    }
    if std::env::var_os("TURNWISE_UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(file, &text).unwrap();
    }
    let recorded: Value = serde_json::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
    assert!(spec == recorded, "the API has changed: run again with TURNWISE_UPDATE_SNAPSHOTS=1 and read the diff");
}

#[tokio::test]
async fn the_spec_bounds_numbers_and_variants_as_the_server_reads_them() {
    let server = Server::start().await;
    let (flow, spec): (_, Value) = (server.import(FLOW).await, server.get("/api/openapi.json").await.json());
    let parameters = spec["paths"]["/api/flows/{id}/versions"]["get"]["parameters"].as_array().unwrap();
    let most = parameters.iter().find(|it| it["name"] == "limit").unwrap()["schema"]["maximum"].as_u64().unwrap();
    assert_eq!(server.get(&format!("{flow}/versions?limit={most}")).await.status, 200);
    assert_eq!(server.get(&format!("{flow}/versions?limit={}", most + 1)).await.status, 400);

    let variants = spec["components"]["schemas"]["Edit"]["oneOf"].as_array().unwrap();
    assert!(variants.iter().all(|variant| variant["additionalProperties"] == false));
}

#[tokio::test]
async fn a_body_that_may_be_left_out_may_be_null() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    assert_eq!(server.call("POST", &format!("{flow}/conversations"), "null").await.status, 201);
}

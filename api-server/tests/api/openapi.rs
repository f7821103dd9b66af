use crate::support::Server;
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

//! Pitfall F5: a literal token is warned of, and is in no refusal.

use crate::support::{Server, reword_in};

const SECRET: &str = "opensesame42";

const FLOW: &str = r#"{
  "system_prompt": "Be brief.", "initial_node": "bye",
  "env_vars": { "CRM_TOKEN": "opensesame42" },
  "nodes": [{ "id": "bye", "name": "Bye", "static_text": "Bye.", "is_final": true, "max_turns": "opensesame42" }]
}
"#;

#[tokio::test]
async fn only_the_file_itself_holds_its_secret() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    assert_eq!(server.export(&flow).await, FLOW);

    let problems = server.get(&format!("{flow}/problems")).await;
    let warning = &problems.json::<serde_json::Value>()["export_warnings"][0];
    assert!(problems.text().contains("secret-in-flow") && warning.to_string().contains("CRM_TOKEN"));

    let conversion = server.get(&format!("{flow}/export?to=superdialog")).await;
    conversion.refused(422, "faults");
    let yaml = format!("initial_node: a\nenv_vars:\n  CRM_TOKEN: !{SECRET}\n");
    let unreadable = server.call("POST", "/api/flows/import?filename=a.yaml", yaml).await;
    unreadable.refused(422, "invalid-yaml");
    let malformed =
        server.call("POST", &format!("{flow}/edits"), format!(r#"{{"id": "a", "edits": "token={SECRET}"}}"#)).await;
    malformed.refused(400, "bad-request");

    let opened = server.document(&flow).await;
    assert_eq!(server.edit(&flow, "", "first", reword_in(&opened, SECRET, &format!("a{SECRET}"))).await.status, 200);
    let conflict = server.edit(&flow, "", "second", reword_in(&opened, SECRET, &format!("b{SECRET}"))).await;
    conflict.refused(409, "conflict");

    for reply in [problems, conversion, unreadable, malformed, conflict] {
        assert!(!reply.text().contains(SECRET), "{}", reply.text());
    }
}

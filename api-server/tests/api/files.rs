use crate::support::{FLOW, Server};
use api_server::templates::Template;
use flow_core::check::Waiver;
use flow_core::dialect;
use flow_core::edit::Edit;
use flow_core::limits::MAX_FILE_BYTES;
use flow_core::sync::FlowSummary;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use std::io::Cursor;

fn corpus() -> Vec<String> {
    let Some(root) = std::env::var_os("TURNWISE_CORPUS") else {
        eprintln!("skipped on the corpus: TURNWISE_CORPUS is not set");
        return Vec::new();
    };
    let inside = |folder: std::path::PathBuf| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_flow =
        |path: &std::path::PathBuf| ![".md", ".playbook.json"].iter().any(|end| path.to_string_lossy().ends_with(end));
    let files = inside(root.into()).filter(|path| path.is_dir()).flat_map(inside).filter(is_flow);
    let flows: Vec<String> = files.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(!flows.is_empty());
    flows
}

#[tokio::test]
async fn files_come_back_byte_for_byte_however_they_were_saved_and_after_a_restart() {
    let templates = dialect::DIALECTS.iter().map(|dialect| Template::first_of(dialect.id()).unwrap().text.to_owned());
    let saved = |text: String| {
        let crlf = text.replace("\r\n", "\n").replace('\n', "\r\n");
        [format!("\u{feff}{text}"), format!("\u{feff}{crlf}"), crlf, text]
    };
    let texts: Vec<String> = templates.chain(corpus()).flat_map(saved).collect();
    for server in Server::on_each_database().await {
        let mut flows = Vec::new();
        for text in &texts {
            let flow = server.import(text).await;
            assert!(server.export(&flow).await == *text);
            flows.push(flow);
        }
        let server = server.restart().await;
        for (flow, text) in flows.iter().zip(&texts) {
            assert!(server.export(flow).await == *text);
        }
    }
}

#[tokio::test]
async fn bad_input_is_refused_with_its_cause_and_line_and_stores_nothing() {
    let server = Server::start().await;
    let conflicted = FLOW.replace("  \"nodes\"", "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n  \"nodes\"");
    let cases: [(&[u8], &str, u32); 4] = [
        (b"{\n  \"nodes\": [\n  oops ]}", "invalid-json", 3),
        (conflicted.as_bytes(), "conflict-markers", 3),
        (b"{\"dependencies\": {}}", "not-a-flow", 1),
        (b"{\n\"name\": \"caf\xe9\"}", "not-utf8", 2),
    ];
    for (bytes, code, line) in cases {
        let problem = server.call("POST", "/api/flows/import", bytes.to_vec()).await.refused(422, code);
        assert_eq!(problem.line, Some(line));
        assert!(problem.detail.contains(&format!("line {line}")), "{}", problem.detail);
    }
    let empty = server.call("POST", "/api/flows/import", "").await;
    assert!(empty.status == 422 && empty.text().contains("empty"), "{}", empty.text());
    assert_eq!(server.get("/api/flows").await.text(), "[]");
}

#[tokio::test]
async fn too_large_a_file_is_refused_unread_if_it_says_so_and_at_the_limit_if_not() {
    let server = Server::start().await;
    let announced = server.as_owner("POST", "/api/flows/import").header("content-length", MAX_FILE_BYTES + 1);
    let never = axum::body::Body::from_stream(futures_util::stream::pending::<std::io::Result<Vec<u8>>>());
    assert!(server.send(announced, never).await.refused(413, "too-large").detail.contains("64 MB"));
    server.call("POST", "/api/flows/import", vec![b' '; MAX_FILE_BYTES + 1]).await.refused(413, "too-large");
}

#[tokio::test]
async fn a_file_name_is_kept_in_any_script_and_made_safe_if_it_is_hostile() {
    let server = Server::start().await;
    let long = "я".repeat(400);
    let cases = [
        ("Заказ чая 茶.chat-flow.JSON", "Заказ чая 茶.chat-flow.JSON"),
        ("", "flow.json"),
        ("..", "flow.json"),
        ("../../.profile", "profile.json"),
        ("C:\\Users\\me\\tea.yml", "tea.yml"),
        ("a\"\r\nSet-Cookie: b=c\0.json", "a-Set-Cookie- b=c.json"),
        ("<img src=x onerror=alert(1)>.html", "img src=x onerror=alert(1)-.html.json"),
        ("tea\u{202e}nosj.exe", "teanosj.exe.json"),
        (&long, &format!("{}.json", "я".repeat(100))),
    ];
    for (given, expected) in cases {
        let path = format!("/api/flows/import?filename={}", utf8_percent_encode(given, NON_ALPHANUMERIC));
        let imported = server.call("POST", &path, FLOW).await;
        assert_eq!(imported.json::<FlowSummary>().filename, expected);
        let export = server.get(&format!("{}/export", imported.header("location"))).await;
        let parts: Vec<&str> = export.header("content-disposition").split("; ").collect();
        assert_eq!((parts.len(), parts[0], parts[1].matches('"').count()), (3, "attachment", 2));
        let encoded = parts[2].strip_prefix("filename*=UTF-8''").unwrap();
        assert_eq!(percent_decode_str(encoded).decode_utf8().unwrap(), expected);
    }
    let untitled = server.call("POST", "/api/flows/import?filename=My%20tea.json", FLOW.replace("Tea order", "")).await;
    assert_eq!(untitled.json::<FlowSummary>().name, "My tea");
}

#[tokio::test]
async fn a_typescript_module_is_written_stored_and_given_back() {
    let server = Server::start().await;
    let module = server.get(&format!("{}/export?to=turing-ts", server.import(FLOW).await)).await;
    assert!(module.header("content-disposition").contains("\"tea.flow.ts\""));
    for (given, kept) in [("tea.flow.mjs", "tea.flow.mjs"), ("tea.exe", "tea.exe.flow.ts")] {
        let stored =
            server.call("POST", &format!("/api/flows/import?filename={given}"), module.text().to_owned()).await;
        let back = server.get(&format!("/api/flows/{}/export", stored.json::<FlowSummary>().id)).await;
        assert!(back.header("content-type").starts_with("application/typescript"));
        assert!(back.header("content-disposition").contains(kept) && back.text() == module.text());
    }
    let computed = server.call("POST", "/api/flows/import", "export default make();".to_owned()).await;
    assert!(computed.text().contains("computed-module"));
}

#[tokio::test]
async fn export_converts_and_a_set_comes_as_one_archive() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let wire: Value = server.get(&format!("{flow}/export?to=turing")).await.json();
    assert_eq!(wire["graph"]["edges"][1]["id"], "e2");
    server.get(&format!("{flow}/export?to=bpmn")).await.refused(400, "unsupported-format");
    server.get(&format!("{flow}/export?syntax=yaml")).await.refused(400, "bad-request");

    let native = Template::by_id("parcel-redelivery").unwrap().text;
    let yaml = server.get(&format!("{}/export?to=superdialog&syntax=yaml", server.import(native).await)).await;
    assert!(yaml.header("content-type").starts_with("application/yaml") && yaml.text().contains("\nnodes:"));

    let native: Value = serde_json::from_str(native).unwrap();
    let set = server.import(&json!({ "flows": { "main": native, "../up": native } }).to_string()).await;
    let reply = server.get(&format!("{set}/export?to=superdialog")).await;
    assert!(reply.header("content-disposition").contains("\"tea.zip\""));
    let mut archive = zip::ZipArchive::new(Cursor::new(reply.body)).unwrap();
    assert_eq!(archive.len(), 2);
    for name in ["main.json", "up.json"] {
        let file: Value = serde_json::from_reader(archive.by_name(name).unwrap()).unwrap();
        assert_eq!(file["initial_node"], native["initial_node"]);
    }
}

#[tokio::test]
async fn a_faulty_flow_opens_and_exports_but_lists_every_fault_instead_of_converting() {
    let server = Server::start().await;
    let faulty = FLOW.replace("\"target\": \"", "\"target\": \"no-");
    let flow = server.import(&faulty).await;
    assert_eq!(server.export(&flow).await, faulty);

    let reply = server.get(&format!("{flow}/export?to=turing")).await;
    let detail = reply.refused(422, "faults").detail;
    assert!(detail.contains("no-ask") && detail.contains("no-end"), "{detail}");
    let refusal: Value = serde_json::from_slice(&reply.body).unwrap();
    let problems: Value = server.get(&format!("{flow}/problems")).await.json();
    for findings in [&refusal["findings"], &problems["findings"]] {
        let on_edges = findings.as_array().unwrap().iter().filter(|found| found["position"]["line"] == 8);
        assert_eq!(on_edges.count(), 2, "{findings}");
    }
}

#[tokio::test]
async fn silenced_faults_are_counted_instead_of_listed() {
    let server = Server::start().await;
    let flow = server.import(&FLOW.replace("\"target\": \"", "\"target\": \"no-")).await;
    let before: Value = server.get(&format!("{flow}/problems")).await.json();
    let (mut findings, rule) = (before["findings"].as_array().unwrap().clone(), "unknown-target");
    findings.retain(|found| found["code"] != rule);

    let waiver = Waiver::Silenced { within: flow_core::Key::ROOT, rule: rule.into() };
    server.edit(&flow, "", "silence", vec![Edit::Grant(waiver)]).await;
    let after: Value = server.get(&format!("{flow}/problems")).await.json();
    assert_eq!((before["silenced"].as_u64(), after["silenced"].as_u64()), (Some(0), Some(2)));
    assert_eq!(after["findings"], Value::from(findings));
}

#[tokio::test]
async fn every_target_is_exported_and_reported_as_the_core_has_it() {
    let server = Server::start().await;
    for template in dialect::DIALECTS.iter().map(|dialect| Template::first_of(dialect.id()).unwrap()) {
        let (flow, document) = (server.import(template.text).await, flow_core::Document::open(template.text).unwrap());
        for to in document.targets().iter().map(|format| format.id) {
            let converted = document.convert("tea.json", to, None).unwrap();
            assert_eq!(server.get(&format!("{flow}/export?to={to}")).await.text(), converted.files[0].text, "{to}");
            let report: Value = server.get(&format!("{flow}/conversion?to={to}")).await.json();
            assert_eq!((&report["coverage"], &report["notes"]), (&json!(converted.coverage), &json!(converted.notes)));
        }
        let refusal = server.get(&format!("{flow}/conversion?to=bpmn")).await.refused(400, "unsupported-format");
        assert!(document.targets().iter().all(|format| refusal.detail.contains(format.id)), "{}", refusal.detail);
        server.get(&format!("{flow}/conversion")).await.refused(400, "bad-request");
    }
}

use super::{Disk, soon};
use crate::support::{FLOW, PROMPT, Server, as_nobody, reword};
use flow_core::sync::{FlowSummary, Folder};
use serde_json::json;

async fn flows(server: &Server) -> Vec<FlowSummary> {
    server.get("/api/flows").await.json()
}

async fn listed(server: &Server) -> Vec<String> {
    flows(server).await.into_iter().map(|flow| flow.name.replace('\\', "/")).collect()
}

#[tokio::test]
async fn a_folder_lists_its_flows_by_path_as_they_come_and_go() {
    let passed_over = ["node_modules/a/tea.json", ".git/tea.json", "dist/tea.json", "tea.layout.json"];
    let disk = Disk::with(&passed_over.map(|name| (name, FLOW)));
    for (name, text) in [("z.json", FLOW), ("shop/tea.json", FLOW), (".gitignore", "dist\n"), ("package.json", "{}")] {
        disk.write(name, text);
    }
    disk.write("half.json", &FLOW[..60]);
    let server = disk.serve("").await.unwrap();
    assert_eq!(listed(&server).await, ["shop/tea.json", "z.json"]);
    let unopened = async || server.get("/api/folder").await.json::<Folder>().unopened;
    assert_eq!(unopened().await.iter().map(|file| &file.path).collect::<Vec<_>>(), ["half.json"]);

    let id = flows(&server).await[0].id.clone();
    disk.write("half.json", FLOW);
    disk.write("new/deep/er.json", FLOW);
    std::fs::remove_dir_all(disk.path("shop")).unwrap();
    soon("the list followed", async || listed(&server).await == ["half.json", "new/deep/er.json", "z.json"]).await;
    assert_eq!(unopened().await, []);
    disk.write("shop/tea.json", FLOW);
    soon("the same flow came back", async || flows(&server).await.iter().any(|flow| flow.id == id)).await;
    disk.write("shop/tea.json", &FLOW.replace("Tea order", "Teas"));
    soon("it was followed again", async || server.export(&format!("/api/flows/{id}")).await.contains("Teas")).await;
}

#[tokio::test]
async fn a_new_flow_is_a_new_file_within_the_folder() {
    let disk = Disk::with(&[("flows/out.tests.yaml", "# Someone else's.\n")]);
    let server = disk.serve("flows").await.unwrap();
    let body = json!({ "dialect": "vfdl", "empty": true, "name": "../out" }).to_string();
    for name in ["out-2.yaml", "out-3.yaml"] {
        let flow: FlowSummary = server.call("POST", "/api/flows", body.clone()).await.json();
        assert_eq!(flow.name, name);
        assert_eq!(disk.read(&format!("flows/{name}")), server.export(&format!("/api/flows/{}", flow.id)).await);
    }
    assert_eq!((disk.names(), listed(&server).await.len()), (vec!["flows".to_owned()], 2));
}

#[tokio::test]
async fn a_flow_from_a_template_has_its_tests_in_a_file_beside_it() {
    let disk = Disk::with(&[("identity-check.tests.yaml", "# Someone else's.\n")]);
    let server = disk.serve("").await.unwrap();
    assert_eq!(server.get("/api/templates").await.status, 200);
    let reply = server.call("POST", "/api/flows", r#"{"template": "identity-check"}"#).await;
    let template = api_server::templates::Template::by_id("identity-check").unwrap();
    assert_eq!(disk.read("identity-check-2.json"), template.text);
    assert_eq!(disk.read("identity-check-2.tests.yaml"), template.tests);
    assert_eq!(disk.read("identity-check.tests.yaml"), "# Someone else's.\n");
    assert_eq!(server.document(reply.header("location")).await.suite(), template.open().unwrap().suite());
}

#[cfg(unix)]
#[tokio::test]
async fn links_and_the_files_of_git_are_out_of_reach() {
    use std::os::unix::fs::symlink;
    let private = FLOW.replace("Tea order", "Private");
    let disk = Disk::with(&[("out/tea.json", &private), ("in/shop/tea.json", FLOW), ("in/.git/tea.json", FLOW)]);
    symlink(disk.path("out"), disk.path("in/folder")).unwrap();
    symlink(disk.path("out/tea.json"), disk.path("in/file.json")).unwrap();
    let server = disk.serve("in").await.unwrap();
    assert_eq!(listed(&server).await, ["shop/tea.json"]);
    let flow = format!("/api/flows/{}", flows(&server).await[0].id);

    std::fs::remove_dir_all(disk.path("in/shop")).unwrap();
    symlink(disk.path("out"), disk.path("in/shop")).unwrap();
    let refusal = server.edit(&flow, "", "a", reword(PROMPT, "Offer chai.")).await.refused(409, "file-unopened");
    assert!(refusal.detail.contains("links are not followed"));
    assert_eq!((disk.read("out/tea.json"), server.export(&flow).await), (private, FLOW.to_owned()));
    assert!(disk.serve("in/.git/tea.json").await.is_err());
}

#[tokio::test]
async fn nothing_is_offered_that_would_vanish_at_exit() {
    let disk = Disk::with(&[("tea.json", FLOW), ("other.json", FLOW)]);
    let (server, flow) = disk.edit("tea.json").await;
    assert_eq!(flows(&server).await.len(), 1);
    let own = [("DELETE", ""), ("PATCH", ""), ("PUT", "/source"), ("POST", "/duplicate"), ("POST", "/threads")];
    let own = own.into_iter().chain([("POST", "/versions"), ("POST", "/reviews"), ("GET", "/published")]);
    let others = [("POST", "/api/flows"), ("POST", "/api/flows/import"), ("POST", "/api/invitations")];
    let others = others.map(|(method, path)| (method, path.to_owned()));
    for (method, path) in own.map(|(method, rest)| (method, format!("{flow}{rest}"))).chain(others) {
        server.call(method, &path, "{}").await.refused(403, "not-on-files");
        server.send(as_nobody(method, &path), "{}").await.refused(401, "signed-out");
    }
    server.send(as_nobody("GET", "/api/folder"), "").await.refused(401, "signed-out");
    assert_eq!(server.get("/team").await.header("location"), "/");
}

use crate::support::{FLOW, Server};

#[tokio::test]
async fn a_diagram_is_a_download_in_which_no_script_could_run() {
    let server = Server::start().await;
    let path = format!("{}/diagram", server.import(FLOW).await);
    assert!(server.get(&path).await.text().contains("n_start --> n_ask"));
    let picture = server.get(&format!("{path}?format=svg&theme=dark")).await;
    assert!(picture.text().contains(">Ask which tea they want.<"));
    assert_eq!(picture.header("content-type"), "image/svg+xml");
    assert!(picture.header("content-disposition").starts_with("attachment"));
    let policy = picture.header("content-security-policy");
    assert!(policy.starts_with("default-src 'none'") && policy.ends_with("sandbox"));
    for query in ["flow=coffee", "format=gif"] {
        assert_eq!(server.get(&format!("{path}?{query}")).await.status, 400);
    }
}

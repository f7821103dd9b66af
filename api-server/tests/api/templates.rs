use crate::support::Server;
use api_server::templates::{TEMPLATES, Template};
use flow_core::geometry::Rect;
use flow_core::layout::displayed;
use flow_core::sync::{FlowSummary, TemplateSummary};
use flow_core::testing::{Suite, TestSummary};
use serde_json::json;

#[test]
fn no_template_has_a_finding_or_names_a_real_host() {
    for template in TEMPLATES {
        let document = template.open().unwrap();
        assert_eq!(document.dialect().id(), template.dialect);
        assert_eq!((document.lint().unwrap(), document.export_warnings()), (vec![], vec![]), "{}", template.id);
        let hosts = template.text.split("://").skip(1).chain(template.text.split('@').skip(1));
        for rest in hosts {
            let host = rest.split(['"', '/', ' ', '\n']).next().unwrap();
            assert!(host.ends_with("example.com"), "{}: {host}", template.id);
        }
    }
}

#[test]
fn no_two_cards_of_a_template_overlap() {
    for template in TEMPLATES {
        for flow in template.open().unwrap().view().flows() {
            let corners = displayed(flow).into_iter().zip(flow.nodes());
            let cards: Vec<Rect> = corners.map(|(corner, node)| Rect::new(corner, node.size)).collect();
            for (index, card) in cards.iter().enumerate() {
                assert!(!cards[..index].iter().any(|other| other.overlaps(*card)), "{}: {index}", template.id);
            }
        }
    }
}

#[test]
fn every_file_among_the_templates_is_offered() {
    let folder = std::fs::read_dir("../assets/templates").unwrap();
    assert_eq!(folder.count(), TEMPLATES.len() * 2);
}

#[tokio::test]
async fn a_flow_from_each_template_is_its_file_with_tests_that_pass_and_cover_it() {
    let server = Server::start().await;
    let listed: Vec<TemplateSummary> = server.get("/api/templates").await.json();
    assert_eq!(listed.len(), 8);
    for offered in listed {
        let template = Template::by_id(&offered.id).unwrap();
        let reply = server.call("POST", "/api/flows", json!({ "template": offered.id }).to_string()).await;
        let (flow, path): (FlowSummary, _) = (reply.json(), reply.header("location"));
        assert_eq!((flow.name, flow.dialect, flow.node_count), (offered.name, offered.dialect, offered.node_count));
        assert_eq!(server.export(path).await, template.text);
        assert_eq!(server.document(path).await.mocks(), &Suite::read(template.tests).unwrap().mocks);

        for query in ["", "?version=1"] {
            let results: TestSummary = server.get(&format!("{path}/test-results{query}")).await.json();
            assert_eq!((results.tests, results.failures), (offered.test_count as usize, vec![]), "{}", template.id);
            assert!(results.edges.total > 5);
            assert_eq!((results.nodes.percent(), results.edges.percent()), (100, 100), "{}", template.id);
        }
        let picture = server.get(&format!("/api/templates/{}/thumbnail.svg", template.id)).await;
        assert_eq!(picture.header("content-type"), "image/svg+xml");
        assert_eq!(picture.text(), server.get(&format!("{path}/thumbnail.svg")).await.text());
    }
}

#[tokio::test]
async fn a_request_that_names_no_one_start_is_refused() {
    let server = Server::start().await;
    for (body, told) in [
        (json!({ "template": "tea" }), "identity-check"),
        (json!({ "template": "returns", "dialect": "vfdl" }), "in turing"),
        (json!({ "template": "returns", "empty": true }), "not both"),
        (json!({}), "`template` or a `dialect`"),
    ] {
        let detail = server.call("POST", "/api/flows", body.to_string()).await.refused(400, "bad-request").detail;
        assert!(detail.contains(told), "{detail}");
    }
    server.get("/api/templates/tea/thumbnail.svg").await.refused(404, "not-found");
}

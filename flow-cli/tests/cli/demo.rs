use crate::support::{BINARY, Folder, Ran, Serving};
use serde_json::{Value, json};

/// A demo whose temporary folder is `tmp`, and a browser that its link has signed in.
struct Demo {
    folder: Folder,
    server: Serving,
}

impl Demo {
    fn start(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let folder = Folder::with(&[]);
        std::fs::create_dir(folder.path("tmp")).unwrap();
        let mut command = folder.command(BINARY);
        command.args(arguments).envs(variables.iter().copied()).env("TMPDIR", folder.path("tmp"));
        let demo = Self { server: Serving::start(&mut command), folder };
        let page = demo.curl(&["--location", "--cookie-jar", "jar", &demo.server.link]).out;
        assert!(page.contains("<html data-demo"), "{page}");
        demo
    }

    fn curl(&self, arguments: &[&str]) -> Ran {
        let ran = Ran::of(self.folder.command("curl").args(["-s", "--fail-with-body", "-b", "jar"]).args(arguments));
        assert_eq!(ran.code, 0, "{arguments:?}: {ran:?}");
        ran
    }

    fn get(&self, path: &str) -> Ran {
        self.curl(&[&format!("{}{path}", self.server.origin)])
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.curl(&["--data", &body.to_string(), &format!("{}{path}", self.server.origin)]).json()
    }

    /// The API's path of the flow that a stop leads to.
    fn flow_at(&self, title: &str) -> String {
        let tour = self.get("/api/tour").json();
        let stop = tour.as_array().unwrap().iter().find(|stop| stop["title"] == title).expect(title);
        format!("/api/flows/{}", stop["link"].as_str().unwrap().split(['/', '?']).nth(2).unwrap())
    }

    fn download(&self, flow: &str, name: &str) {
        std::fs::write(self.folder.path(&format!("{name}.json")), self.get(&format!("{flow}/export")).out).unwrap();
        let tests = self.get(&format!("{flow}/tests")).out;
        std::fs::write(self.folder.path(&format!("{name}.tests.yaml")), tests).unwrap();
    }
}

fn each<'v>(list: &'v Value, field: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().filter_map(|item| item[field].as_str()).collect()
}

#[test]
fn every_stop_of_the_tour_has_what_it_promises() {
    let demo = Demo::start(&["--demo"], &[]);
    let (tour, guide) = (demo.get("/api/tour").json(), include_str!("../../../docs/guide/demo.md"));
    for (title, link) in each(&tour, "title").into_iter().zip(each(&tour, "link")) {
        assert!(guide.contains(&format!("| {title} |")), "{title}");
        assert!(demo.get(link).out.contains("<html data-demo"));
    }
    assert_eq!(each(&demo.get("/api/people").json(), "name").len(), 2);

    let (flows, broken) = (demo.get("/api/flows").json(), demo.flow_at("Mend a broken flow"));
    for dialect in ["turing", "superdialog", "vfdl"] {
        assert_eq!(each(&flows, "dialect").iter().filter(|it| **it == dialect).count(), 2);
    }
    for flow in each(&flows, "id").into_iter().map(|id| format!("/api/flows/{id}")).filter(|flow| *flow != broken) {
        assert_eq!(demo.get(&format!("{flow}/problems")).json()["findings"], json!([]));
    }
    let findings = &demo.get(&format!("{broken}/problems")).json()["findings"];
    for code in ["unknown-target", "maybe-unset-variable", "misspelt-key"] {
        let finding = findings.as_array().unwrap().iter().find(|finding| finding["code"] == code).expect(code);
        assert!(!finding["fixes"].as_array().unwrap().is_empty(), "{finding}");
    }
    demo.download(&broken, "broken");
    assert_eq!(demo.folder.run("test broken.json").code, 1);

    let reviewed = demo.flow_at("Review a change");
    demo.download(&reviewed, "reviewed");
    assert_eq!(demo.folder.run("test reviewed.json").code, 0);
    assert_eq!(demo.get("/api/unread-threads").json()[0]["place"], "Restart the router");
    assert!(!demo.get(&format!("{reviewed}/published")).out.contains("To the sales team"));
    let seen = json!({ "verdict": "approve", "version": 2, "against": 1 });
    demo.post(&format!("{reviewed}/reviews/1/verdicts"), seen.clone());
    demo.post(&format!("{reviewed}/reviews/1/publish"), seen);
    assert!(demo.get(&format!("{reviewed}/published")).out.contains("To the sales team"));

    let published = demo.flow_at("Call a published flow");
    assert_eq!(each(&demo.get(&format!("{published}/versions")).json()["versions"], "made_by").len(), 3);
    assert_eq!(each(&demo.get(&format!("{published}/conversations")).json()["conversations"], "status"), ["ended"]);
    assert_eq!(demo.post(&format!("{published}/conversations"), json!({}))["version"], 3);
}

#[test]
fn it_leaves_nothing_behind_however_it_is_started_and_stopped() {
    let ways: [(&[_], &[_], _); 3] = [
        (&["--demo", "--rate-limit", "3"], &[], "INT"),
        (&["serve", "--demo"], &[("TURNWISE_WEBHOOK_URL", "")], "TERM"),
        (&[], &[("TURNWISE_DEMO", "1")], "HUP"),
    ];
    for (arguments, variables, signal) in ways {
        let Demo { folder, server } = Demo::start(arguments, variables);
        let kept = || std::fs::read_dir(folder.path("tmp")).unwrap().count();
        assert_eq!(kept(), 1);
        server.signal(signal);
        assert_eq!(server.ending(), (Some(0), String::new()));
        assert_eq!(kept(), 0, "{signal}");
        folder.run("token").fails(1, "there is no database");
    }
}

#[test]
fn it_refuses_whatever_is_real() {
    let folder = Folder::with(&[]);
    let own = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", own.local_addr().unwrap());
    let real = [
        ("data", "TURNWISE_DATA", "mine"),
        ("database", "TURNWISE_DATABASE", "sqlite:mine"),
        ("webhook-url", "TURNWISE_WEBHOOK_URL", &url),
        ("turing-url", "TURNWISE_TURING_URL", &url),
        ("oidc-issuer", "TURNWISE_OIDC_ISSUER", &url),
    ];
    for (flag, variable, value) in real {
        folder.run(&format!("--demo --{flag} {value}")).fails(2, &format!("cannot be used with --{flag}."));
        Ran::of(folder.command(BINARY).arg("--demo").env(variable, value)).fails(2, variable);
    }
    assert!(!folder.path("mine").exists());
}

#[test]
fn a_real_server_has_no_tour() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&[]);
    let curl = |address: &str| Ran::of(folder.command("curl").args(["-sL", "-b", "jar", "-c", "jar", address]));
    let page = curl(&server.link).out;
    assert!(page.contains("<html") && !page.contains("data-demo"));
    assert_eq!(curl(&format!("{}/api/tour", server.origin)).json()["status"], 404);
}

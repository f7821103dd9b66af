//! `push` and `pull`, against a real server.

mod beside;
mod compacted;
mod flows;
mod rates;
mod servers;

use crate::support::{BINARY, Folder, Ran, Serving};
use serde_json::{Value as Json, json};

const FILE: &str = "shop.yaml";
const LINK: &str = "shop.yaml.turnwise";

const SHOP: &str = "\
# The tea shop's line.
system_prompt: You sell tea.
initial_node: ask
nodes:
  - id: ask
    name: Ask
    instruction: Offer green tea.
    edges:
      - id: done
        condition: They have chosen
        target_node_id: bye
  - id: bye
    name: Bye
    static_text: See you soon.
    is_final: true
";

/// A server, and a checkout that holds `SHOP`.
struct Team {
    server: Serving,
    token: String,
    home: Folder,
    here: Folder,
}

impl Team {
    fn new() -> Self {
        let home = Folder::with(&[]);
        let server = home.serve(&[]);
        Self { token: home.run("token").out.trim().into(), server, home, here: Folder::with(&[(FILE, SHOP)]) }
    }

    /// With the file pushed.
    fn linked() -> Self {
        let team = Self::new();
        team.says("push", &format!("imported as {}/flows/", team.server.origin));
        team
    }

    fn run_in(&self, folder: &Folder, arguments: &str) -> Ran {
        let mut command = folder.command(BINARY);
        command.env("TURNWISE_SERVER", &self.server.origin).env("TURNWISE_TOKEN", &self.token);
        let ran = Ran::of(command.args(arguments.split(' ')));
        assert!(!format!("{ran:?}").contains(&self.token));
        ran
    }

    fn run(&self, arguments: &str) -> Ran {
        self.run_in(&self.here, arguments)
    }

    #[track_caller]
    fn says(&self, arguments: &str, words: &str) {
        let ran = self.run(arguments);
        assert!(ran.code == 0 && ran.out.lines().count() == 1 && ran.out.contains(words), "{ran:?}");
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.here.path(name), text).unwrap();
    }

    #[track_caller]
    fn reword(&self, name: &str, old: &str, new: &str) {
        assert!(self.here.read(name).contains(old), "{}", self.here.read(name));
        self.write(name, &self.here.read(name).replace(old, new));
    }

    /// Calls a route of the file's flow.
    #[track_caller]
    fn call(&self, method: &str, route: &str, body: &str) -> String {
        let link = self.here.read(LINK);
        let id = link.lines().find_map(|line| line.strip_prefix("flow ")).unwrap();
        let mut curl = self.home.command("curl");
        curl.args(["--silent", "--fail-with-body", "--request", method, "--oauth2-bearer", &self.token]);
        let ran = Ran::of(curl.args(["--data-raw", body, &format!("{}/api/flows/{id}{route}", self.server.origin)]));
        assert_eq!(ran.code, 0, "{ran:?}");
        ran.out
    }

    fn json(&self, route: &str) -> Json {
        serde_json::from_str(&self.call("GET", route, "")).unwrap()
    }

    fn draft(&self) -> String {
        self.call("GET", "/export", "")
    }

    #[track_caller]
    fn reword_draft(&self, old: &str, new: &str) {
        assert!(self.draft().contains(old));
        self.call("PUT", &format!("/source?revision={}", self.json("")["revision"]), &self.draft().replace(old, new));
    }

    fn publish(&self) {
        let flow = self.json("");
        self.call(
            "POST",
            "/publish",
            &json!({ "revision": flow["revision"], "against": flow["published"] }).to_string(),
        );
    }

    /// Another checkout, with only what git would give it.
    fn cloned(&self, names: &[&str]) -> Folder {
        let texts: Vec<String> = names.iter().map(|name| self.here.read(name)).collect();
        Folder::with(&names.iter().zip(&texts).map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>())
    }
}

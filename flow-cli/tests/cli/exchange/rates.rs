//! A server that has had enough requests for now.

use super::{FILE, SHOP, Team};
use crate::support::{Folder, Ran};

#[test]
fn push_and_pull_wait_and_go_on() {
    let home = Folder::with(&[]);
    let server = home.serve(&["--rate-limit", "120"]);
    let team = Team { token: home.run("token").out.trim().into(), server, home, here: Folder::with(&[(FILE, SHOP)]) };
    let once_used_up = |arguments: &str, words: &str| {
        let mut curl = team.home.command("curl");
        curl.args(["--silent", "--oauth2-bearer", &team.token, &format!("{}/api/me?[1-300]", team.server.origin)]);
        assert!(Ran::of(&mut curl).out.contains("rate-limited"));
        let ran = team.run(arguments);
        assert!(ran.code == 0 && ran.out.contains(words), "{ran:?}");
        ran.err.contains("Waiting")
    };
    let mut waited = once_used_up("push", "imported as");
    team.reword(FILE, "See you soon.", "Goodbye.");
    waited |= once_used_up("push", "pushed");
    waited |= once_used_up("pull --draft", FILE);
    assert!(waited && team.here.read(FILE).contains("Goodbye."));
}

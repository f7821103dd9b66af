//! Merging when the server's log no longer reaches back to the last pull.

use super::{FILE, LINK, Team};
use flow_core::sync::Draft;
use flow_core::{Document, edit::Edit, tree::Value};
use serde_json::json;

impl Team {
    /// As typing in the editor does, which makes no version.
    fn type_in_draft(&self, old: &str, new: &str) {
        let draft: Draft = serde_json::from_value(self.json("/draft")).unwrap();
        let document = Document::restore(&draft.snapshot).unwrap();
        let key = document.root().descendants().find(|at| at.as_str() == Some(old)).unwrap().key();
        let edit = Edit::Set { key, old: Value::Text(old.into()), new: Value::Text(new.into()) };
        self.call("POST", "/edits", &json!({ "id": new, "edits": [edit] }).to_string());
    }

    fn run_sql(&self, sql: &'static str) {
        use sqlx::Connection;
        let url = api_server::store::Store::sqlite_url(&self.home.path(".local/share/turnwise/turnwise.db"));
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            sqlx::raw_sql(sql).execute(&mut sqlx::SqliteConnection::connect(&url).await.unwrap()).await.unwrap();
        });
    }
}

/// With a draft that was pulled, and has been changed back since.
fn months_later() -> Team {
    let team = Team::linked();
    team.type_in_draft("Offer green tea.", "Offer black tea.");
    team.says("pull --draft", "pulled");
    team.type_in_draft("Offer black tea.", "Offer green tea.");
    // A new text is stored with a snapshot and a version, which leaves the log free to go.
    team.reword_draft("You sell tea.", "You sell fine tea.");
    team.run_sql("DELETE FROM commits; UPDATE flows SET compacted = revision");
    team.reword(FILE, "See you soon.", "Goodbye.");
    team
}

#[test]
fn the_draft_that_was_pulled_is_still_the_base() {
    let team = months_later();
    team.says("pull --draft", "merged with your changes");
    let file = team.here.read(FILE);
    assert!(file.contains("Offer green tea.") && file.contains("Goodbye."), "{file}");
}

#[test]
fn without_it_nothing_is_merged() {
    let team = months_later();
    team.run_sql("DELETE FROM kept_revisions");
    let state = || (team.here.read(FILE), team.here.read(LINK), team.draft());
    let before = state();
    for command in ["push", "pull --draft"] {
        let ran = team.run(command);
        assert!(ran.code == 1 && format!("{ran:?}").contains("no longer has the draft"), "{ran:?}");
    }
    assert_eq!(state(), before);
}

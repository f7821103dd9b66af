//! Versions, on SQLite and on PostgreSQL.

use crate::support::{Database, FLOW, PROMPT, Server, reword, reword_in};
use flow_core::document::{Note, Snapshot};
use flow_core::edit::Edit;
use flow_core::geometry::Point;
use flow_core::sync::{Draft, FlowSummary};
use flow_core::team::{Blame, Deed, Occasion, PersonId, Role, Version, VersionPage};
use flow_core::tree::KeyMaker;
use flow_core::{Document, Key};
use futures_util::future::join_all;
use serde_json::json;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, SqlSafeStr};

impl Server {
    async fn history(&self, flow: &str) -> Vec<Version> {
        let mut versions = self.get(&format!("{flow}/versions")).await.json::<VersionPage>().versions;
        versions.reverse();
        versions
    }

    async fn keep_as(&self, flow: &str, name: &str) -> Version {
        self.call("POST", &format!("{flow}/versions"), json!({ "name": name }).to_string()).await.json()
    }

    async fn change(&self, flow: &str, edits: Vec<Edit>) {
        let reply = self.edit(flow, "", &getrandom::u64().unwrap().to_string(), edits).await;
        assert_eq!(reply.status, 200, "{}", reply.text());
    }

    async fn change_words(&self, flow: &str, old: &str, new: &str) {
        self.change(flow, reword_in(&self.document(flow).await, old, new)).await;
    }

    /// As if nobody had edited anything for an hour.
    pub async fn fall_quiet(&self) {
        let pool = AnyPool::connect(&self.database.url).await.unwrap();
        sqlx::raw_sql("UPDATE flows SET updated_at = updated_at - 3600000").execute(&pool).await.unwrap();
    }
}

fn node(document: &Document, id: &str) -> Key {
    document.view().flows()[0].node_named(id).unwrap().key
}

fn occasions(versions: &[Version]) -> Vec<Occasion> {
    versions.iter().map(|version| version.occasion).collect()
}

#[tokio::test]
async fn every_new_flow_starts_with_a_published_first_version() {
    for server in Server::on_each_database().await {
        let (editor, person) = server.joined_by("Editor One", Role::Editor).await;
        let imported = editor.import(FLOW).await;
        editor.change(&imported, reword(PROMPT, "Edited.")).await;
        let copy: FlowSummary = editor.call("POST", &format!("{imported}/duplicate"), "").await.json();
        let template: FlowSummary = editor.call("POST", "/api/flows", r#"{"dialect":"vfdl"}"#).await.json();
        assert_eq!(server.export(&format!("{imported}/versions/1")).await, FLOW);
        for summary in [copy, template] {
            let flow = format!("/api/flows/{}", summary.id);
            let [first] = &server.history(&flow).await[..] else { panic!("not one version") };
            assert_eq!((summary.published, first.number, &first.made_by), (1, 1, &person.id));
            assert_eq!(server.export(&format!("{flow}/versions/1")).await, server.export(&flow).await);
        }
    }
}

#[tokio::test]
async fn a_version_keeps_its_text_keys_layout_and_notes_without_the_edit_log() {
    for server in Server::on_each_database().await {
        let text = format!("\u{feff}{}", FLOW.replace('\n', "\r\n"));
        let flow = server.import(&text).await;
        let changed = text.replace(r#"{ "id": "end""#, r#"{ "id": "extra", "type": "end" }, { "id": "end""#);
        let replace = server.document(&flow).await.replace_source(&changed, &mut KeyMaker::seeded(1)).unwrap();
        server.change(&flow, vec![replace]).await;
        server.change_words(&flow, PROMPT, "Nul \0 and 🍵.").await;
        let (ask, corner) = (node(&server.document(&flow).await, "ask"), Point::new(40.0, 80.0));
        let note = Note { flow: Key::ROOT, corner, text: "Check\0this".into() };
        let place = Edit::Place { key: ask, old: None, new: Some(corner) };
        let beside = vec![place, Edit::Note { key: Key(1 << 40), old: None, new: Some(note) }];
        server.change(&flow, beside.clone()).await;
        let (file, draft) = (server.export(&flow).await, server.document(&flow).await);
        assert_eq!(server.keep_as(&flow, " Before\0 the\nlaunch ").await.name.unwrap(), "Before the launch");

        let pool = AnyPool::connect(&server.database.url).await.unwrap();
        sqlx::raw_sql("DELETE FROM commits").execute(&pool).await.unwrap();
        let server = server.restart().await;
        let kept = server.get(&format!("{flow}/versions/2/draft")).await.json::<Draft>().snapshot;
        assert_eq!((&*kept.source.text, &kept.changes), (&*file, &beside));
        assert_eq!(Document::restore(&kept).unwrap().root().tree().keys(), draft.root().tree().keys());
        let blame: Blame = server.get(&format!("{flow}/blame?version=2")).await.json();
        assert!(blame.of(ask).is_some() && blame.of(node(&draft, "start")).is_none());
    }
}

#[tokio::test]
async fn naming_an_unchanged_draft_makes_a_version_only_to_save_another_name() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        for (name, number) in [("First", 1), ("First", 1), ("Second", 2)] {
            assert_eq!(server.keep_as(&flow, name).await.number, number);
        }
        server.call("POST", &format!("{flow}/versions"), r#"{"name":" "}"#).await.refused(400, "bad-request");
        server.call("PATCH", &format!("{flow}/versions/1"), r#"{"name":"Later"}"#).await.json::<Version>();
        server.call("PATCH", &format!("{flow}/versions/2"), r#"{"name":""}"#).await.json::<Version>();
        let names: Vec<_> = server.history(&flow).await.into_iter().map(|version| version.name).collect();
        assert_eq!(names, [Some("Later".into()), None]);
        for missing in ["0", "3", "x", "-1", "99999999999", "3/export", "3/draft"] {
            server.get(&format!("{flow}/versions/{missing}")).await.refused(404, "not-found");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn servers_that_name_at_once_get_a_number_each_and_pages_list_them_all() {
    for one in Server::on_each_database().await {
        let (two, flow) = (Server::on(one.database.clone(), None).await, one.import(FLOW).await);
        one.change(&flow, reword(PROMPT, "Edited.")).await;
        let names: Vec<String> = (0..8).map(|count| format!("Name {count}")).collect();
        let both = names.iter().zip([&one, &two].into_iter().cycle());
        let mut made = join_all(both.map(|(name, server)| server.keep_as(&flow, name))).await;
        made.sort_by_key(|version| version.number);
        assert_eq!(made, one.history(&flow).await[1..]);

        let (mut numbers, mut before) = (Vec::new(), Some(u32::MAX));
        while let Some(number) = before {
            let page: VersionPage = two.get(&format!("{flow}/versions?limit=4&before={number}")).await.json();
            numbers.push(page.versions.iter().map(|version| version.number).collect::<Vec<_>>());
            before = page.next_before;
        }
        assert_eq!(numbers, [vec![9, 8, 7, 6], vec![5, 4, 3, 2], vec![1]]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pause_makes_one_version_however_many_servers_notice_it() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let (editor, person) = server.joined_by("Editor One", Role::Editor).await;
        server.change_words(&flow, PROMPT, "Edited.").await;
        editor.change_words(&flow, "Tea order", "Tea").await;
        let start_servers = || join_all((0..3).map(|_| Server::on(server.database.clone(), None)));
        start_servers().await;
        assert_eq!(server.history(&flow).await.len(), 1, "work has not paused yet");

        server.fall_quiet().await;
        start_servers().await;
        let versions = server.history(&flow).await;
        assert_eq!(occasions(&versions), [Occasion::Import, Occasion::Pause]);
        assert_eq!(versions[1].authors, [PersonId::owner(), person.id]);
        assert_eq!(server.export(&format!("{flow}/versions/2")).await, server.export(&flow).await);
        let pool = AnyPool::connect(&server.database.url).await.unwrap();
        let edited = serde_json::to_string(&Deed::Edited { version: 2 }).unwrap();
        let logged = sqlx::query("SELECT id FROM activity WHERE deed_json = $1").bind(edited);
        assert_eq!(logged.fetch_all(&pool).await.unwrap().len(), 2, "one for each author");

        server.change_words(&flow, "Edited.", "Second thoughts.").await;
        server.change_words(&flow, "Second thoughts.", "Edited.").await;
        server.fall_quiet().await;
        start_servers().await;
        assert_eq!(server.history(&flow).await.len(), 2, "work that was undone is no version");
    }
}

#[tokio::test]
async fn restoring_keeps_the_draft_first_and_brings_back_the_same_keys() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let keys = server.document(&flow).await.root().tree().keys();
        let without_ask: Vec<&str> = FLOW.lines().filter(|line| !line.contains(PROMPT)).collect();
        let retyped = server
            .document(&flow)
            .await
            .replace_source(&without_ask.join("\n"), &mut flow_core::tree::KeyMaker::seeded(1));
        assert_eq!(server.edit(&flow, "", "retyped", vec![retyped.unwrap()]).await.status, 200);
        let unversioned = server.export(&flow).await;

        let restored: Version = server.call("POST", &format!("{flow}/versions/1/restore"), "").await.json();
        assert_eq!((restored.number, restored.revision), (3, 2));
        assert_eq!(occasions(&server.history(&flow).await), [Occasion::Import, Occasion::Pause, Occasion::Restore(1)]);
        assert_eq!(server.export(&flow).await, FLOW);
        assert_eq!(server.document(&flow).await.root().tree().keys(), keys);

        server.call("POST", &format!("{flow}/versions/2/restore"), "").await.json::<Version>();
        assert_eq!((server.export(&flow).await, server.history(&flow).await.len()), (unversioned, 4));
        assert_eq!(server.get(&flow).await.json::<FlowSummary>().published, 1);

        server.call("DELETE", &flow, "").await;
        server.call("POST", &format!("{flow}/versions/1/restore"), "").await.refused(409, "in-bin");
        server.call("DELETE", &format!("{flow}?forever=true"), "").await;
        assert_eq!(server.store.version(flow.rsplit('/').next().unwrap(), 1).await.unwrap(), None);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_that_races_a_restore_is_in_the_draft_or_in_a_version() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let restore = format!("{flow}/versions/1/restore");
        for round in 0..6 {
            let words = format!("Round {round}.");
            let edit = async {
                tokio::time::sleep(std::time::Duration::from_millis(round * 2)).await;
                server.change(&flow, reword(PROMPT, &words)).await;
            };
            let (restored, ()) = tokio::join!(server.call("POST", &restore, ""), edit);
            let number = restored.json::<Version>().number;
            let before = server.export(&format!("{flow}/versions/{}", number - 1)).await;
            assert!(before.contains(&words) || server.export(&flow).await.contains(&words));
            server.call("POST", &restore, "").await.json::<Version>();
        }
    }
}

#[tokio::test]
async fn the_permanent_address_never_changes_and_can_be_cached() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let address = format!("{flow}/versions/1/export");
    let first = server.get(&address).await;
    assert!(first.header("cache-control").contains("private") && first.header("cache-control").contains("immutable"));
    server.change(&flow, reword(PROMPT, "Edited.")).await;
    let server = server.restart().await;
    let held = |address| server.as_owner("GET", address).header("if-none-match", first.header("etag"));
    let again = server.send(held(&address), "").await;
    assert_eq!((again.status, again.text(), again.header("etag")), (304, "", first.header("etag")));

    let converting = format!("{address}?to=turing");
    let converted = server.send(held(&converting), "").await;
    assert_eq!((converted.status, converted.header("cache-control")), (200, "private, no-cache"));
    assert!(converted.text().contains(PROMPT) && converted.text() != FLOW);
}

#[tokio::test]
async fn each_node_bears_its_last_editor_across_versions_and_new_text() {
    for server in Server::on_each_database().await {
        let text = FLOW.replace(r#""type": "end""#, r#""type": "end", "position": { "x": 111, "y": 0 }"#);
        let flow = server.import(&text).await;
        let (one, first) = server.joined_by("Editor One", Role::Editor).await;
        let (two, second) = server.joined_by("Editor Two", Role::Editor).await;
        let document = server.document(&flow).await;
        let editors = async |query: &str| {
            let blame: Blame = server.get(&format!("{flow}/blame{query}")).await.json();
            assert_eq!(blame.created.by, PersonId::owner());
            ["start", "ask", "end"].map(|id| blame.of(node(&document, id)).map(|touch| touch.by.clone()))
        };
        two.change_words(&flow, PROMPT, "Once.").await;
        one.change_words(&flow, "Once.", "Twice.").await;
        server.keep_as(&flow, "Reworded").await;
        let ask_alone = [None, Some(first.id.clone()), None];
        assert_eq!(editors("").await, ask_alone);

        // An edge belongs to the node that it leaves.
        let unlinked = server.export(&flow).await.replace(r#"{ "source": "start", "target": "ask" }, "#, "");
        two.call("PUT", &format!("{flow}/source?revision=2"), unlinked).await.json::<FlowSummary>();
        assert_eq!(editors("").await[0], Some(second.id.clone()));
        let ask = node(&document, "ask");
        two.change(&flow, vec![Edit::Place { key: ask, old: None, new: Some(Point::new(1.0, 2.0)) }]).await;
        assert_eq!(editors("").await, [Some(second.id), Some(first.id), None]);
        one.change_words(&flow, "Twice.", "Thrice.").await;
        server.change_words(&flow, "Thrice.", "At last.").await;
        assert_eq!(editors("").await[1], Some(PersonId::owner()));
        assert_eq!(editors("?version=2").await, ask_alone);
    }
}

/// The tables and rows as the first release wrote them: a snapshot that has moved on, and every commit.
async fn store_as_first_released(database: &Database, snapshot: (i64, &Snapshot), commits: &[Vec<Edit>]) {
    sqlx::any::install_default_drivers();
    let pool = AnyPool::connect(&database.url).await.unwrap();
    let sql = include_str!("../../migrations/0001_flows.sql").into_sql_str();
    let first = Migration::new(1, "flows".into(), MigrationType::Simple, sql, false);
    Migrator::with_migrations(vec![first]).run(&pool).await.unwrap();
    let flow = sqlx::query("INSERT INTO flows VALUES ('ab', 'Tea', 'tea.json', 'turing', 1, 3, $1, 9000, NULL)");
    flow.bind(commits.len() as i64).execute(&pool).await.unwrap();
    let (revision, Snapshot { source, changes }) = snapshot;
    let row = sqlx::query("INSERT INTO snapshots VALUES ('ab', $1, $2, $3, $4)").bind(revision);
    let row = row.bind(source.text.as_bytes()).bind(json!(source.keys).to_string()).bind(json!(changes).to_string());
    row.execute(&pool).await.unwrap();
    for (edits, revision) in commits.iter().zip(1_i64..) {
        let row = sqlx::query("INSERT INTO commits VALUES ('ab', $1, $2, $3, 5000)").bind(revision);
        row.bind(revision.to_string()).bind(json!(edits).to_string()).execute(&pool).await.unwrap();
    }
    pool.close().await;
}

#[tokio::test]
async fn a_database_of_the_first_release_gets_its_imports_back_as_first_versions() {
    for steps in [0, 2, 4] {
        let (mut document, mut commits) = (Document::open(FLOW).unwrap(), Vec::new());
        let mut snapshot = (0, document.snapshot());
        for step in 1..=steps {
            let edits = match step {
                1 => reword_in(&document, PROMPT, "Edited."),
                2 => vec![Edit::Place { key: node(&document, "ask"), old: None, new: Some(Point::new(1.0, 2.0)) }],
                3 => vec![document.replace_source(&FLOW.replace("  ", "\t"), &mut KeyMaker::seeded(1)).unwrap()],
                _ => reword_in(&document, "Tea order", "Tea"),
            };
            document.apply(&edits).unwrap();
            commits.push(edits);
            if step % 2 == 1 {
                snapshot = (step, document.snapshot());
            }
        }
        for database in Database::each().await {
            store_as_first_released(&database, (snapshot.0, &snapshot.1), &commits).await;
            let (server, flow) = (Server::on(database, None).await.restart().await, "/api/flows/ab");
            let first: Draft = server.get(&format!("{flow}/versions/1/draft")).await.json();
            assert_eq!((first.flow.published, first.revision), (1, 0));
            assert_eq!(first.snapshot, Document::open(FLOW).unwrap().snapshot());
            assert_eq!(server.document(flow).await.snapshot(), document.snapshot());
            let versions = server.history(flow).await;
            assert_eq!(versions.len(), if steps == 0 { 1 } else { 2 });
            let latest = format!("{flow}/versions/{}", versions.len());
            assert_eq!(server.export(&latest).await, document.export().unwrap());
            server.change_words(flow, "tea", "brew").await;
        }
    }
}

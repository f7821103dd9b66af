use super::{Disk, on_disk, soon};
use crate::support::{FLOW, PROMPT, reword, reword_in};
use flow_core::edit::inverse;
use flow_core::sync::Commit;
use std::time::Duration;

const FILE: &str = "tea.json";

#[cfg(unix)]
#[tokio::test]
async fn an_edit_is_on_disk_when_it_is_acknowledged_and_looking_writes_nothing() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let text = format!("\u{feff}{}", FLOW.replace('\n', "\r\n"));
    let disk = Disk::with(&[(FILE, &text)]);
    let set_mode = |mode| std::fs::set_permissions(disk.path(FILE), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o640);
    let file = || disk.path(FILE).metadata().unwrap();
    let before = file().ino();
    let (server, flow) = disk.edit(FILE).await;
    for rest in ["", "/draft", "/export", "/problems", "/conversion?to=turing", "/thumbnail.svg", "/tests", "/diagram"]
    {
        assert_eq!(server.get(&format!("{flow}{rest}")).await.status, 200, "{rest}");
    }
    assert_eq!(file().ino(), before);

    let edits = reword(PROMPT, "Offer chai.");
    set_mode(0o440);
    assert!(server.edit(&flow, "", "a", edits.clone()).await.refused(409, "not-written").detail.contains("read-only"));
    assert_eq!((disk.read(FILE), server.export(&flow).await), (text.clone(), text.clone()));
    set_mode(0o640);
    for _ in 0..2 {
        assert_eq!(server.edit(&flow, "", "a", edits.clone()).await.json::<Vec<Commit>>()[0].revision, 1);
        assert_eq!((disk.read(FILE), file().mode() & 0o777), (text.replace(PROMPT, "Offer chai."), 0o640));
    }
    server.edit(&flow, "", "undo", inverse(&edits)).await;
    assert_eq!((disk.read(FILE), disk.names()), (text, vec![FILE.to_owned()]));
}

#[tokio::test]
async fn a_change_on_disk_is_a_commit_and_merges_or_clashes_with_what_is_pending() {
    let disk = Disk::with(&[(FILE, FLOW)]);
    let (server, flow) = disk.edit(FILE).await;
    let pulled = FLOW.replace("Tea order", "Teas").replace("  ", "\t");
    std::fs::write(disk.path(FILE), &pulled).unwrap();
    soon("the draft followed", async || server.export(&flow).await == pulled).await;
    assert_eq!(server.get(&format!("{flow}/edits")).await.json::<Vec<Commit>>()[0].author.0, "disk");

    // Neither waits for the watcher.
    disk.write(FILE, &pulled.replace(PROMPT, &format!("Say hello. {PROMPT}")));
    server.edit(&flow, "", "a", reword(PROMPT, &format!("{PROMPT} Thank them."))).await.json::<Vec<Commit>>();
    let both = pulled.replace(PROMPT, &format!("Say hello. {PROMPT} Thank them."));
    assert_eq!(disk.read(FILE), both);
    let theirs = both.replace("\"tea\"", "\"drink\"");
    disk.write(FILE, &theirs);
    let conflict = server.edit(&flow, "", "b", reword("tea", "brew")).await.refused(409, "conflict").conflict.unwrap();
    assert_eq!((conflict.mine.as_deref(), conflict.theirs.as_deref()), (Some("brew"), Some("drink")));
    assert_eq!(disk.read(FILE), theirs);
}

#[tokio::test]
async fn a_file_that_does_not_open_is_left_alone_until_it_does() {
    let name = "flows/tea.json";
    let disk = Disk::with(&[(name, FLOW)]);
    let (server, flow) = disk.edit(name).await;
    let marked = FLOW.replace("  \"nodes\"", "<<<<<<< HEAD\n=======\n>>>>>>> other\n  \"nodes\"");
    for (text, why) in
        [(Some(&*marked), "(line 3,"), (Some(&FLOW[..40]), "(line "), (Some(""), "(line 1,"), (None, "deleted")]
    {
        match text {
            Some(text) => disk.write(name, text),
            None => std::fs::remove_dir_all(disk.path("flows")).unwrap(),
        }
        let refusal = server.edit(&flow, "", "a", reword(PROMPT, "Offer chai.")).await.refused(409, "file-unopened");
        assert!(refusal.detail.contains(why), "{}", refusal.detail);
        assert!(on_disk(&server, &flow).await.unopened[0].why.contains(why));
        assert_eq!(std::fs::read_to_string(disk.path(name)).ok().as_deref(), text);
    }
    tokio::time::sleep(Duration::from_millis(150)).await;
    disk.write(name, &FLOW.replace("Tea order", "Teas"));
    soon("it opened again", async || on_disk(&server, &flow).await.unopened.is_empty()).await;
    server.edit(&flow, "", "a", reword(PROMPT, "Offer chai.")).await;
    assert_eq!(disk.read(name), FLOW.replace("Tea order", "Teas").replace(PROMPT, "Offer chai."));

    disk.write(name, &marked);
    assert!(disk.serve(name).await.err().unwrap().to_string().contains("(line 3,"));
}

#[tokio::test]
async fn a_computed_flow_is_shown_and_followed_but_never_written() {
    let disk = Disk::with(&[("tea.link", "parts/tea.json"), ("parts/tea.json", FLOW)]);
    let (server, flow) = disk.edit("tea.link").await;
    assert!(on_disk(&server, &flow).await.is_computed);
    server.edit(&flow, "", "a", reword(PROMPT, "Offer chai.")).await.refused(409, "computed");
    disk.write("parts/tea.json", &FLOW.replace("Tea order", "Teas"));
    soon("the import was followed", async || server.export(&flow).await.contains("Teas")).await;
    assert_eq!(disk.read("tea.link"), "parts/tea.json");
}

/// The page's copy is often stale, and the watcher is sometimes ahead of a save and sometimes behind.
#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_when_the_page_and_the_disk_take_turns_at_random() {
    let node =
        |id: &str| format!("    {{ \"id\": \"{id}\", \"type\": \"aiQuestion\", \"aiInstruction\": \"Ask {id}.\" }},\n");
    let start = "    { \"id\": \"start\"";
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let nodes: String = (0..40).map(|step| node(&format!("n{step}"))).collect();
        let mut expected = FLOW.replace(start, &format!("{nodes}{start}"));
        let disk = Disk::with(&[(FILE, &expected)]);
        let (server, flow) = disk.edit(FILE).await;
        let mut page = server.document(&flow).await;
        for step in 0..40 {
            let (old, new) = (format!("Ask n{step}."), format!("Tell n{step} more."));
            let mut on_disk = |from: &str, to: &str| {
                disk.write(FILE, &disk.read(FILE).replacen(from, to, 1));
                expected = expected.replacen(from, to, 1);
            };
            match random.u8(..6) {
                0 => on_disk(&old, &new),
                1 => on_disk("\"nodes\": [\n", &format!("\"nodes\": [\n{}", node(&format!("added{step}")))),
                2 => page = server.document(&flow).await,
                _ => {
                    let edits = reword_in(&page, &old, &new);
                    server.edit(&flow, "", &format!("page-{step}"), edits).await.json::<Vec<Commit>>();
                    expected = expected.replacen(&old, &new, 1);
                }
            }
            assert_eq!(disk.read(FILE), expected, "seed {seed}, step {step}");
            tokio::time::sleep(Duration::from_millis(random.u64(..3) * random.u64(..25))).await;
        }
        soon("the draft was the file", async || server.export(&flow).await == expected).await;
    }
}

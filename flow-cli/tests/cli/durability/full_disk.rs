use super::{Client, renaming};
use crate::support::{BINARY, FLOW, Folder, Ran, Serving};
use flow_core::sync::Problem;

/// Edits until there is no room, reads, makes room and edits on. Returns what the server said.
async fn outlasts(client: &Client, fill: impl FnOnce(), make_room: impl FnOnce()) -> String {
    let flow = client.import(FLOW).await;
    fill();
    // The write-ahead log may have room for a few more.
    let mut name = "Tea order".to_owned();
    let refusal = loop {
        let reply = client.edit(&flow, &renaming(&name, &format!("{name}s"))).await.unwrap();
        if !reply.status().is_success() {
            break reply;
        }
        name.push('s');
    };
    assert_eq!((refusal.status().as_u16(), refusal.headers()["retry-after"].to_str().unwrap()), (507, "2"));
    let problem: Problem = serde_json::from_str(&refusal.text().await.unwrap()).unwrap();
    assert_eq!(problem.code, "disk-full");

    // More often than there are connections, so that none of those may be left in a transaction.
    let batch = renaming(&name, &format!("{name}s"));
    for _ in 0..12 {
        assert_eq!(client.edit(&flow, &batch).await.unwrap().status(), 507);
    }
    assert_eq!(client.get(&format!("{flow}/export")).await, FLOW.replace("Tea order", &name));
    for route in ["draft", "versions", "published", "problems", "threads", "outlook", "proposal", "thumbnail.svg"] {
        client.get(&format!("{flow}/{route}")).await;
    }

    make_room();
    assert_eq!(client.edit(&flow, &batch).await.unwrap().status(), 200);
    assert_eq!(client.get(&format!("{flow}/export")).await, FLOW.replace("Tea order", &format!("{name}s")));
    problem.detail
}

#[tokio::test]
async fn a_full_disk_is_named_reading_goes_on_and_so_does_work_once_there_is_room() {
    let folder = Folder::with(&[("disk/mount-point", "")]);
    let on_small_disk = |then: &str| {
        let mut command = folder.command("unshare");
        let script = format!("mount -t tmpfs -o size=4m tmpfs disk && {then}");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script, BINARY]);
        command
    };
    if !on_small_disk("true").output().is_ok_and(|output| output.status.success()) {
        return eprintln!("skipped: a tmpfs cannot be mounted here");
    }
    let script = r#": >disk/turnwise.db && "$0" token --data disk >token && exec "$0" serve --data disk"#;
    let server = Serving::start(&mut on_small_disk(script));
    let filler = format!("/proc/{}/cwd/disk/filler", server.id());
    let fill = || drop(std::fs::write(&filler, vec![1; 4 << 20]).unwrap_err());
    let client = Client::new(&server, &folder.read("token"));
    let said = outlasts(&client, fill, || std::fs::remove_file(&filler).unwrap()).await;
    assert_eq!(said, "The server's disk is full, so it cannot store anything until room is made.");
}

#[tokio::test]
async fn a_limit_on_file_sizes_is_met_in_the_same_way() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&[]);
    let limit = |size: &str| {
        let arguments = [format!("--pid={}", server.id()), format!("--fsize={size}:")];
        assert_eq!(Ran::of(folder.command("prlimit").args(arguments)).code, 0);
    };
    let client = Client::new(&server, &folder.run("token").out);
    assert!(outlasts(&client, || limit("1"), || limit("unlimited")).await.contains("disk is full or failing"));
}

#[tokio::test]
async fn a_server_starts_without_room_and_a_sign_in_link_waits_for_it() {
    let folder = Folder::with(&[]);
    let first = folder.serve(&[]);
    let token = folder.run("token").out;
    let flow = Client::new(&first, &token).import(FLOW).await;
    let link = first.link.replace(&first.origin, "");
    // Killed, so its write-ahead log stays, and ends beyond the limit.
    drop(first);

    let server = Serving::start(folder.command("prlimit").args(["--fsize=65536:", BINARY]));
    assert_eq!(server.link, server.origin);
    let client = Client::new(&server, &token);
    assert_eq!(client.get(&format!("{flow}/published")).await, FLOW);
    let sign_in = async || client.http.get(format!("{}{link}", server.origin)).send().await.unwrap().status();
    assert_eq!(sign_in().await, 507);
    let lift = [format!("--pid={}", server.id()), "--fsize=unlimited:".into()];
    assert_eq!(Ran::of(folder.command("prlimit").args(lift)).code, 0);
    assert_eq!(sign_in().await, 303);
}

#[test]
fn a_database_that_cannot_even_be_opened_says_to_look_at_the_disk() {
    let ran = Ran::of(Folder::with(&[]).command("prlimit").args(["--fsize=1:", BINARY, "--port", "0", "--no-open"]));
    assert!(ran.code == 1 && ran.err.contains("Check that its disk has room"), "{}", ran.err);
}

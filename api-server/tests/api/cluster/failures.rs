//! A server dies, or loses the database for a while.

use super::{Life, newcomer, pair};
use crate::live::{Tab, selecting};
use crate::support::{Database, PROMPT, Server, reword};
use api_server::Outside;
use flow_core::sync::{Commit, Push, Topic};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

/// A way to `database` that drops its connections and holds up new ones while the switch is off.
async fn through_a_switch(database: &Database) -> (Database, watch::Sender<bool>) {
    let mut url = url::Url::parse(&database.url).unwrap();
    let behind = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
    let (listener, (switch, is_on)) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), watch::channel(true));
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (behind, mut is_on) = (behind.clone(), is_on.clone());
            tokio::spawn(async move {
                is_on.wait_for(|is_on| *is_on).await.ok();
                let mut far = TcpStream::connect(behind).await.unwrap();
                tokio::select! {
                    biased;
                    _ = is_on.changed() => {}
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
                }
            });
        }
    });
    (Database { url: url.into(), ..database.clone() }, switch)
}

#[tokio::test]
async fn the_people_of_a_server_that_dies_disappear_and_pages_look_for_what_it_left_untold() {
    let Some((one, _, flow)) = pair().await else { return };
    let (life, doomed) = Life::of_server(one.database.clone(), Outside::default()).await;
    let (mut ghost, _) = Tab::open(&doomed, &flow).await;
    ghost.say(selecting(1)).await;
    let (mut tab, seen) = newcomer(&one, &flow).await;
    drop(life);
    tab.hears([Push::Left(seen.tab), Push::Changed(Topic::Comments)]).await;
    assert_eq!(Tab::open(&one, &flow).await.1, []);
}

#[tokio::test]
async fn a_server_that_was_cut_off_connects_again_and_catches_up() {
    let Some((one, _, flow)) = pair().await else { return };
    let (database, switch) = through_a_switch(&one.database).await;
    let two = Server::on(database, None).await;
    let (mut near, _) = Tab::open(&one, &flow).await;
    near.say(selecting(1)).await;
    let (mut far, before) = newcomer(&two, &flow).await;

    switch.send_replace(false);
    far.hears([Push::Left(before.tab)]).await;
    one.edit(&flow, "", "unheard", reword(PROMPT, "x")).await;
    one.call("PATCH", &flow, r#"{"name": "Drinks"}"#).await;
    near.hears([Push::Changed(Topic::Summary)]).await;
    far.say(selecting(2)).await;
    let unheard = far.presence().await;

    switch.send_replace(true);
    far.hears([Push::Changed(Topic::Summary), Push::Revision(1), Push::Present(before)]).await;
    near.hears([Push::Changed(Topic::Comments), Push::Present(unheard)]).await;
    let commits: Vec<Commit> = one.edit(&flow, "", "heard", reword("tea", "x")).await.json();
    far.hears([Push::Commit(commits[0].clone())]).await;
}

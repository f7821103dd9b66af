//! Which server gets the token. `turnwise.toml` may be a stranger's, so its word alone is not enough.

use crate::failure::{Failure, Outcome, because};
use crate::files::config;
use api_server::outbound::web_address;
use reqwest::Url;
use std::fs;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

pub fn choose(given: Option<&str>, flow_server: Option<Url>, near: &Path) -> Outcome<Url> {
    let given = given.filter(|given| !given.is_empty()).map(parse).transpose()?;
    if let (Some(given), Some(other)) = (&given, &flow_server)
        && given != other
    {
        return Err(Failure::Usage(format!("that flow is on {other}, but the server that you gave is {given}")));
    }
    let written = config::server_near(near)?;
    if let Some(given) = given.or(flow_server) {
        if written.is_some_and(|written| parse(&written).is_ok_and(|written| written == given)) {
            remember(&given);
        }
        return Ok(given);
    }
    let lacking = "name the server with --server, TURNWISE_SERVER, or `url` under [server] in turnwise.toml";
    let written = parse(&written.ok_or_else(|| Failure::Usage(lacking.into()))?)?;
    if !is_remembered(&written) {
        confirm(&written)?;
        remember(&written);
    }
    Ok(written)
}

/// It ends in a slash.
fn parse(text: &str) -> Outcome<Url> {
    let url = web_address(&format!("{}/", text.trim().trim_end_matches('/')));
    let is_plain = |url: &Url| url.username().is_empty() && url.password().or(url.query()).or(url.fragment()).is_none();
    // It is not quoted, since it may hold a secret.
    let wrong = "the server's address must be such as https://turnwise.example.com, with no password or query";
    url.filter(is_plain).ok_or_else(|| Failure::Usage(wrong.into()))
}

/// The server and the id in the address of any of a flow's pages.
pub fn split_flow(address: &str) -> Option<(Url, String)> {
    let mut url = web_address(address)?;
    url.set_query(None);
    url.set_fragment(None);
    let (server, rest) = url.as_str().rsplit_once("/flows/")?;
    Some((parse(server.trim_end_matches("/api")).ok()?, rest.split('/').next()?.into()))
}

fn confirm(url: &Url) -> Outcome {
    if !std::io::stdin().is_terminal() {
        return Err(Failure::Usage(format!(
            "turnwise.toml names the server {url}, which you have not confirmed, so your token was not sent. \
             If it is your team's, give it with --server or TURNWISE_SERVER"
        )));
    }
    let mut answer = String::new();
    let asked = write!(std::io::stderr(), "turnwise.toml names the server {url}. Send your token there? [y/N] ");
    asked.and_then(|()| std::io::stdin().read_line(&mut answer)).map_err(because("cannot ask"))?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::Fault("nothing was sent".into())),
    }
}

fn confirmed_servers() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("turnwise").join("servers"))
}

fn is_remembered(url: &Url) -> bool {
    let known = confirmed_servers().and_then(|file| fs::read_to_string(file).ok());
    known.is_some_and(|known| known.lines().any(|line| line == url.as_str()))
}

/// If it cannot be written down, the user is only asked again.
fn remember(url: &Url) {
    let Some(file) = confirmed_servers().filter(|_| !is_remembered(url)) else { return };
    let opened = fs::create_dir_all(file.with_file_name(""));
    let opened = opened.and_then(|()| fs::File::options().create(true).append(true).open(file));
    opened.and_then(|mut file| writeln!(file, "{url}")).ok();
}

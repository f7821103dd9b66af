//! Where to deploy, and as whom: `turing.config.json`, `package.json`, the environment and flags, in rising order.

use crate::failure::{Failure, Outcome, because, printable, tell};
use crate::flags::filled;
use api_server::{Credentials, Target};
use flow_core::deploy::Mode;
use serde_json::Value as Json;
use std::io::IsTerminal;
use std::time::Duration;

const PACKAGE: &str = "package.json";
const PROJECT: &str = "turing.config.json";

#[derive(clap::Args)]
pub struct Flags {
    /// Turing's address
    #[arg(long, env = "TURING_URL", hide_env_values = true)]
    url: Option<String>,
    /// The id of the agent that gets the flows
    #[arg(long, visible_alias = "agent-id", env = "TURING_AGENT_ID", value_name = "ID")]
    agent: Option<String>,
    /// Who to sign in as. The password is TURING_PASSWORD, or else is asked for
    #[arg(long, visible_alias = "user", env = "TURING_USERNAME", value_name = "NAME")]
    username: Option<String>,
    /// A developer token, in place of a user name and password
    #[arg(long, env = "TURING_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// Send new flows in one request (bundle) or one each (single) [default: bundle]
    #[arg(long, env = "TURING_MODE")]
    mode: Option<String>,
    /// Create the flows that the server lacks, and leave the others as they are [env: TURING_CREATE_ONLY]
    #[arg(long)]
    create_only: bool,
    /// Take the address from this one of the `envs` of turing.config.json
    #[arg(long, env = "TURING_ENV", value_name = "NAME")]
    env: Option<String>,
    /// How long to wait for each reply
    #[arg(long, env = "TURING_TIMEOUT", value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

enum Login {
    User(String),
    Token(String),
}

pub struct Settings {
    url: String,
    agent: String,
    login: Login,
    timeout: Duration,
    pub mode: Mode,
    pub create_only: bool,
}

impl Flags {
    /// An empty variable beats a file too, so that a job whose settings are missing does not deploy somewhere else.
    pub fn settle(self) -> Outcome<Settings> {
        let (package, project) = (nearest(PACKAGE, "\"turing\"")?, nearest(PROJECT, "")?);
        let (package, text) = (&package["turing"], |value: &Json| value.as_str().map(str::to_owned));
        let address_in = |env: &str| text(&project["envs"][env]["url"]);
        let chosen =
            |env: &str| address_in(env).ok_or_else(|| Failure::Fault(format!("{PROJECT} has no `envs.{env}.url`")));
        let url = match (self.url, filled(self.env), text(&package["url"]), project["default"].as_str()) {
            (Some(url), ..) | (None, None, Some(url), _) => Some(url),
            (None, Some(env), ..) => Some(chosen(&env)?),
            (None, None, None, Some(env)) => Some(chosen(env)?),
            (None, None, None, None) => address_in("local"),
        };
        let url = required(url, "Turing's address", "--url, TURING_URL", "url")?;
        let agent = self.agent.or_else(|| text(&package["agentId"])).or_else(|| text(&project["agentId"]));
        let agent = required(agent, "the agent's id", "--agent, TURING_AGENT_ID", "agentId")?;
        let login = match filled(self.token) {
            Some(token) => Login::Token(token),
            None => {
                let username = self.username.or_else(|| text(&package["username"]));
                Login::User(required(
                    username,
                    "the user name",
                    "TURING_TOKEN, --username, TURING_USERNAME",
                    "username",
                )?)
            }
        };
        let mode = match filled(self.mode.or_else(|| text(&package["mode"]))) {
            Some(name) => Mode::named(&name)
                .ok_or_else(|| Failure::Fault(format!("the mode is `bundle` or `single`, not `{name}`")))?,
            None => Mode::default(),
        };
        if !matches!(package["createOnly"], Json::Bool(_) | Json::Null) {
            return Err(Failure::Fault(format!("`turing.createOnly` in {PACKAGE} is true or false, with no quotes")));
        }
        let by_variable = std::env::var("TURING_CREATE_ONLY").map(|it| it == "1" || it.eq_ignore_ascii_case("true"));
        let create_only = self.create_only || by_variable.unwrap_or(package["createOnly"] == true);
        Ok(Settings { url, agent, login, timeout: Duration::from_secs(self.timeout), mode, create_only })
    }
}

impl Settings {
    pub fn user(&self) -> &str {
        match &self.login {
            Login::User(name) => name,
            Login::Token(_) => "token",
        }
    }

    /// Asks for the password if it must.
    pub fn target(&self) -> Outcome<Target> {
        let credentials = match &self.login {
            Login::Token(token) => Credentials::Token(token.clone()),
            Login::User(name) => Credentials::Password { username: name.clone(), password: password_of(name)? },
        };
        Target::new(&self.url, &self.agent, credentials, self.timeout).map_err(|why| Failure::Fault(why.to_string()))
    }
}

fn password_of(user: &str) -> Outcome<String> {
    if let Some(password) = std::env::var("TURING_PASSWORD").ok().filter(|password| !password.is_empty()) {
        return Ok(password);
    }
    if !std::io::stdin().is_terminal() {
        let why = "there is no terminal at which to ask for the password. Set TURING_PASSWORD or TURING_TOKEN";
        return Err(Failure::Fault(why.into()));
    }
    rpassword::prompt_password(printable(&format!("Password for {user}: ")))
        .map_err(because("cannot read the password"))
}

fn required(setting: Option<String>, what: &str, ways: &str, key: &str) -> Outcome<String> {
    filled(setting)
        .ok_or_else(|| Failure::Fault(format!("{what} is missing. Give {ways} or `turing.{key}` in {PACKAGE}")))
}

/// The first file of that name at or above the working folder, or null. One that is broken stops the deploy if it
/// has `mark`, since the flows might otherwise go to another server.
fn nearest(name: &str, mark: &str) -> Outcome<Json> {
    let here = std::env::current_dir().unwrap_or_default();
    let Some(file) = here.ancestors().map(|folder| folder.join(name)).find(|file| file.is_file()) else {
        return Ok(Json::Null);
    };
    let unread = format!("cannot read {}", file.display());
    let text = std::fs::read_to_string(&file).map_err(because(&unread))?;
    match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Err(why) if !text.contains(mark) => {
            tell(printable(&format!("warning: {unread}, so it is not used: {why}")));
            Ok(Json::Null)
        }
        read => read.map_err(because(&unread)),
    }
}

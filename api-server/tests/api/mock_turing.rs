//! A Turing server on loopback, with the quirks that its source shows.

use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

pub const AGENT: &str = "agent-1";
pub const PASSWORD: &str = "pässword-hush";
pub const TOKEN: &str = "token-hush";
/// For the user `ana` and `PASSWORD`.
pub const BASIC: &str = "Basic YW5hOnDDpHNzd29yZC1odXNo";

const CLEARED_BY_UPDATE: &str = "name description definitionJson enabled triggerDescription abandonHandoffMessage \
    slotInheritanceJson experimentKey variantLabel trafficWeight experimentStartsAt experimentEndsAt banditEnabled autoPromote";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    /// Does nothing, and answers with this status and a page that quotes the request's headers.
    Refusal(u16),
    /// Does it, and closes the connection without an answer.
    Silence,
    /// Saves only the first flow of a bundle, which has no transaction, and answers 500.
    Crash,
    /// Someone deletes the flow just before.
    Deletion,
    /// Waits until `State::mishap` is cleared.
    Stall,
}

#[derive(Default)]
pub struct State {
    pub flows: Vec<Value>,
    pub slots: Vec<Value>,
    pub personas: Vec<Value>,
    /// Each as its method, its path below the agent, and its body.
    pub requests: Vec<(String, String, Value)>,
    /// What befalls the request that has this place in `requests`.
    pub mishap: Option<(usize, Mishap)>,
    pub is_gate_failing: bool,
    ids: usize,
    csrf: usize,
}

pub struct MockTuring {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl MockTuring {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = mock.state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                std::thread::spawn(move || serve(stream, &state));
            }
        });
        mock
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The requests since the last call that could change something, as `POST chat-flow/import`, without ids.
    pub fn writes(&self) -> Vec<String> {
        let requests = std::mem::take(&mut self.state().requests).into_iter().filter(|(method, ..)| method != "GET");
        requests.map(|(method, path, _)| if method == "POST" { format!("POST {path}") } else { method }).collect()
    }

    #[track_caller]
    pub fn flow(&self, name: &str) -> Value {
        let named: Vec<Value> = self.state().flows.iter().filter(|flow| flow["name"] == name).cloned().collect();
        assert_eq!(named.len(), 1, "copies of {name}");
        named[0].clone()
    }

    /// Each flow's name, then those of the flows and personas that it refers to. `DEAD` stands for an unknown id.
    pub fn outline(&self) -> Vec<String> {
        let state = self.state();
        let name_in = |all: &[Value], id: &Value| {
            all.iter().find(|it| it["id"] == *id).map_or("DEAD", |it| it["name"].as_str().unwrap()).to_owned()
        };
        let line = |flow: &Value| {
            let mut names = vec![flow["name"].as_str().unwrap().to_owned()];
            for data in graph_of(flow)["nodes"].as_array().unwrap().iter().map(|node| &node["data"]) {
                names.extend(data.get("personaId").map(|id| name_in(&state.personas, id)));
                let holders = [data].into_iter().chain(data["switchOptions"].as_array().into_iter().flatten());
                names.extend(holders.filter_map(|holder| holder.get("subFlowId")).map(|id| name_in(&state.flows, id)));
            }
            names.join(" > ")
        };
        let mut lines: Vec<String> = state.flows.iter().map(line).collect();
        lines.sort();
        lines
    }
}

pub fn graph_of(flow: &Value) -> Value {
    serde_json::from_str(flow["definitionJson"].as_str().unwrap()).unwrap()
}

fn serve(mut stream: TcpStream, shared: &Mutex<State>) {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let pairs = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<String, &str> = pairs.map(|(name, value)| (name.to_lowercase(), value)).collect();
    let header = |name: &str| headers.get(name).copied().unwrap_or_default();
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let words: Vec<&str> = head[0].split(' ').collect();
    let (method, path) = (words[0], words[1].trim_start_matches(&format!("/api/ai-agent/{AGENT}/")));

    let mut state = shared.lock().unwrap();
    let mishap = state.mishap.filter(|(at, _)| *at == state.requests.len()).map(|(_, mishap)| mishap);
    state.requests.push((method.into(), path.into(), body.clone()));
    while mishap == Some(Mishap::Stall) && state.mishap.is_some() {
        drop(state);
        std::thread::sleep(std::time::Duration::from_millis(10));
        state = shared.lock().unwrap();
    }
    let has_cookies = ["JSESSIONID=session-hush".to_owned(), format!("XSRF-TOKEN=csrf%2B{}", state.csrf)]
        .iter()
        .all(|cookie| header("cookie").split("; ").any(|sent| sent == cookie));
    let mut more = String::new();
    let (status, reply) = match mishap {
        Some(Mishap::Refusal(status)) => {
            more += "location: /elsewhere\r\n";
            (status, format!("\u{1b}[2J{PASSWORD} {}{} {}", header("authorization"), header("key"), header("cookie")))
        }
        Some(Mishap::Crash) if method == "GET" => (500, String::new()),
        _ if header("authorization") != BASIC && header("key") != TOKEN => (401, String::new()),
        _ if path == "/api/csrf" => {
            more += "set-cookie: JSESSIONID=session-hush; Path=/; HttpOnly\r\n";
            more += &format!("set-cookie: XSRF-TOKEN=csrf%2B{}; Path=/\r\n", state.csrf);
            (200, json!({ "token": format!("csrf+{}", state.csrf), "headerName": "X-Own-Csrf" }).to_string())
        }
        _ if method != "GET" && !(has_cookies && header("x-own-csrf") == format!("csrf+{}", state.csrf)) => {
            (403, "Invalid CSRF token".into())
        }
        _ if !body.is_null() && header("content-type") != "application/json" => (415, String::new()),
        _ => {
            if method != "GET" {
                state.csrf += 1;
                more +=
                    &format!("set-cookie: XSRF-TOKEN=; Max-Age=0\r\nset-cookie: XSRF-TOKEN=csrf%2B{}\r\n", state.csrf);
            }
            match state.answer(method, path, body, mishap) {
                Ok(_) if mishap == Some(Mishap::Crash) => (500, String::new()),
                Ok(reply) => (200, reply.to_string()),
                Err(status) => (status, String::new()),
            }
        }
    };
    if mishap != Some(Mishap::Silence) {
        let head = format!("HTTP/1.1 {status} -\r\n{more}connection: close\r\ncontent-length: {}", reply.len());
        stream.write_all(format!("{head}\r\n\r\n{reply}").as_bytes()).ok();
    }
}

impl State {
    fn answer(&mut self, method: &str, path: &str, body: Value, mishap: Option<Mishap>) -> Result<Value, u16> {
        let id = path.strip_prefix("chat-flow/");
        if mishap == Some(Mishap::Deletion) {
            self.flows.retain(|flow| flow["id"].as_str() != id);
        }
        let place = self.flows.iter().position(|flow| flow["id"].as_str() == id);
        let empty = json!({ "id": null, "name": null, "enabled": 0 });
        match (method, path) {
            ("GET", "chat-flow") => {
                self.flows.sort_by_key(|flow| flow["name"].to_string());
                Ok(json!(self.flows))
            }
            ("POST", "chat-flow/import") if body.get("chatFlow").is_none() => Err(400),
            ("POST", "chat-flow/import") => Ok(self.import(&[body], false, usize::MAX)[0].clone()),
            ("POST", "chat-flow/import-bundle") => {
                let items = body.as_array().filter(|items| !items.is_empty()).ok_or(400_u16)?;
                Ok(json!(self.import(items, true, if mishap == Some(Mishap::Crash) { 1 } else { usize::MAX })))
            }
            ("GET", "slot") => Ok(json!(self.slots)),
            ("POST", "slot") if self.slots.iter().any(|slot| slot["name"] == body["name"]) => Err(409),
            ("POST", "slot") if body["name"].as_str().unwrap().contains(['-', ' ']) => Err(400),
            ("POST", "slot") => {
                self.slots.push(body.clone());
                Ok(body)
            }
            _ if id.is_none() => Err(404),
            ("GET", _) => Ok(place.map_or(empty, |place| self.flows[place].clone())),
            ("DELETE", _) => Ok(json!(place.map(|place| self.flows.remove(place)).is_some())),
            ("PUT", _) if self.is_gate_failing => Err(422),
            ("PUT", _) => {
                let Some(place) = place else { return Ok(empty) };
                let if_given = ["guardrailMethod", "triggerMode", "captureMode"].into_iter();
                for name in CLEARED_BY_UPDATE.split_whitespace().chain(if_given.filter(|name| !body[*name].is_null())) {
                    self.flows[place][name] = body[name].clone();
                }
                Ok(self.flows[place].clone())
            }
            _ => Err(405),
        }
    }

    pub fn new_id(&mut self) -> Value {
        self.ids += 1;
        json!(format!("00000000-0000-4000-8000-{:012}", self.ids))
    }

    /// Always creates. It translates no id in `switchOptions`, and a sub-flow's only within a bundle.
    fn import(&mut self, items: &[Value], is_bundle: bool, most_saved: usize) -> Vec<Value> {
        let all = |list: &'static str| items.iter().flat_map(move |item| item[list].as_array().into_iter().flatten());
        let mut translations = HashMap::new();
        for given in all("personas") {
            let folded = |persona: &Value| persona["name"].as_str().unwrap().to_lowercase();
            let known = self.personas.iter().find(|persona| folded(persona) == folded(given)).cloned();
            let persona = known.unwrap_or_else(|| {
                let mut persona = given.clone();
                persona["id"] = self.new_id();
                self.personas.push(persona.clone());
                persona
            });
            translations.insert(("personaId", given["id"].to_string()), persona);
        }
        for slot in all("slots") {
            if self.slots.iter().all(|known| known["name"] != slot["name"]) {
                self.slots.push(slot.clone());
            }
        }
        let mut flows = Vec::new();
        for given in items.iter().filter_map(|item| item["chatFlow"].as_object()) {
            let mut flow = json!({ "guardrailMethod": "HEURISTIC", "triggerMode": "ONCE", "triggerLanguage": "AUTO",
                "captureMode": "VALIDATE_THEN_CAPTURE", "description": null, "experimentKey": null, "autoPromote": false });
            flow.as_object_mut().unwrap().extend(given.clone());
            flow["id"] = self.new_id();
            if let Some(handle) = given.get("id").filter(|_| is_bundle) {
                translations.insert(("subFlowId", handle.to_string()), flow.clone());
            }
            flows.push(flow);
        }
        for flow in &mut flows {
            let mut graph = graph_of(flow);
            for data in graph["nodes"].as_array_mut().unwrap().iter_mut().map(|node| &mut node["data"]) {
                for (id, name) in [("personaId", "personaName"), ("subFlowId", "subFlowName")] {
                    if let Some(to) = data.get(id).and_then(|held| translations.get(&(id, held.to_string()))) {
                        data[id] = to["id"].clone();
                        data[name] = to["name"].clone();
                    }
                }
            }
            flow["definitionJson"] = json!(graph.to_string());
        }
        self.flows.extend(flows.iter().take(most_saved).cloned());
        flows
    }
}

//! A model on loopback that follows a script. It speaks OpenAI's, Anthropic's or Ollama's protocol, by the path asked for.

use api_server::{Model, ModelPatience};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How one request is answered.
#[derive(Clone)]
pub enum Line {
    Say(&'static str),
    /// A tool's name, and its arguments as the model wrote them.
    Call(&'static str, &'static str),
    /// A status, further header lines, and a body.
    Plain(u16, &'static str, &'static str),
    /// These words, and then nothing until the client goes.
    Stall(&'static str),
    /// These words, and then the connection is closed.
    CutOff(&'static str),
}

#[derive(Clone)]
pub struct Received {
    pub method: String,
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub is_closed: bool,
}

pub struct MockModel {
    /// Such as `http://127.0.0.1:40123`.
    pub origin: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl MockModel {
    /// Answers with each line in turn, and with the last from then on.
    pub fn start(script: impl Into<Vec<Line>>) -> Self {
        let (script, listener) = (script.into(), TcpListener::bind("127.0.0.1:0").unwrap());
        let mock = Self { origin: format!("http://{}", listener.local_addr().unwrap()), received: Arc::default() };
        let received = mock.received.clone();
        std::thread::spawn(move || {
            for (index, mut stream) in listener.incoming().flatten().enumerate() {
                let (request, line) = (read(&stream), script[index.min(script.len() - 1)].clone());
                let (answer, received) = (answer(&request.path, &line), received.clone());
                received.lock().unwrap().push(request);
                std::thread::spawn(move || {
                    stream.write_all(answer.as_bytes()).ok();
                    if matches!(line, Line::Stall(_)) {
                        stream.read_to_end(&mut Vec::new()).ok();
                    }
                    received.lock().unwrap()[index].is_closed = true;
                });
            }
        });
        mock
    }

    /// As `--llm` takes it.
    pub fn name(&self) -> String {
        format!("mock/small@{}/v1", self.origin)
    }

    pub async fn model(&self) -> Model {
        Model::named(&self.name(), |_| None, patience()).await.unwrap()
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

/// It does not pause between attempts.
pub fn patience() -> ModelPatience {
    ModelPatience { first_pause: Duration::ZERO, ..ModelPatience::of(Duration::from_secs(60)) }
}

fn read(stream: &TcpStream) -> Received {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let headers = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let [method, path] = [0, 1].map(|part| head[0].split(' ').nth(part).unwrap().to_owned());
    Received { method, path, headers, body: serde_json::from_slice(&body).unwrap_or_default(), is_closed: false }
}

fn answer(path: &str, line: &Line) -> String {
    let (words, call) = match *line {
        Line::Plain(status, headers, body) => {
            return format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{headers}\r\n{body}");
        }
        Line::Say(words) | Line::Stall(words) | Line::CutOff(words) => (words, None),
        Line::Call(name, arguments) => ("", Some((name, arguments))),
    };
    let words: Vec<_> = words.split_inclusive(' ').collect();
    let (body, end) = match path.rsplit('/').next() {
        Some("messages") => anthropic(&words, call),
        Some("chat") => ollama(&words, call),
        _ => openai(&words, call),
    };
    let end = if matches!(line, Line::Stall(_) | Line::CutOff(_)) { "" } else { &end };
    format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: text/event-stream\r\n\r\n{body}{end}")
}

fn openai(words: &[&str], call: Option<(&str, &str)>) -> (String, String) {
    let event = |choice: Value| format!("data: {}\n\n", json!({ "choices": [choice] }));
    let mut body: String = words.iter().map(|word| event(json!({ "delta": { "content": word } }))).collect();
    if let Some((name, arguments)) = call {
        let (first, rest) = arguments.split_at(arguments.floor_char_boundary(arguments.len() / 2));
        for function in [json!({ "name": name, "arguments": first }), json!({ "arguments": rest })] {
            body += &event(json!({ "delta": { "tool_calls": [{ "index": 0, "function": function }] } }));
        }
    }
    (body, event(json!({ "delta": {}, "finish_reason": "stop" })) + "data: [DONE]\n\n")
}

fn anthropic(words: &[&str], call: Option<(&str, &str)>) -> (String, String) {
    let event = |name: &str, data: Value| format!("event: {name}\ndata: {data}\n\n");
    let (block, deltas): (_, Vec<_>) = match call {
        Some((name, arguments)) => (
            json!({ "type": "tool_use", "id": "use_1", "name": name, "input": {} }),
            vec![json!({ "type": "input_json_delta", "partial_json": arguments })],
        ),
        None => (
            json!({ "type": "text", "text": "" }),
            words.iter().map(|word| json!({ "type": "text_delta", "text": word })).collect(),
        ),
    };
    let mut body = event("message_start", json!({ "message": {} }));
    body += &event("content_block_start", json!({ "index": 0, "content_block": block }));
    body.extend(deltas.iter().map(|delta| event("content_block_delta", json!({ "index": 0, "delta": delta }))));
    let end = [
        event("content_block_stop", json!({ "index": 0 })),
        event("message_delta", json!({ "delta": { "stop_reason": "end_turn" } })),
        event("message_stop", json!({})),
    ];
    (body, end.concat())
}

fn ollama(words: &[&str], call: Option<(&str, &str)>) -> (String, String) {
    let event = |message: Value| format!("{}\n", json!({ "message": message, "done": false }));
    let mut body: String = words.iter().map(|word| event(json!({ "content": word }))).collect();
    if let Some((name, arguments)) = call {
        let arguments = serde_json::from_str(arguments).unwrap_or_else(|_| Value::from(arguments));
        body += &event(json!({ "tool_calls": [{ "function": { "name": name, "arguments": arguments } }] }));
    }
    (body, format!("{}\n", json!({ "done": true, "done_reason": "stop" })))
}

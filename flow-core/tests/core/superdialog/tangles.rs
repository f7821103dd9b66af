//! Seeded random flows, made of the parts on which the runtime is at its oddest.

use fastrand::Rng;
use serde_json::{Value as Json, json};

const INSTRUCTIONS: &[&str] = &[
    "Ask for a size.",
    "Confirm {{size}} for {{ total }} at {{SHOP}}.\r\nStock: {{ stock.data.left|default('none') }}\n",
    "Thank them, then proceed immediately.",
    "Silent routing node.",
    "EN line: 'It''s {{size}}. <wait for response>'\n  hi  line : \"नमस्ते {{size}}\"  \nThen go on.",
    "[EN] Anything else?\nROUTING: no response needed\n[HI] 'और कुछ?'\nWait.",
    "{en} \"Noted.\"\nProceed directly. {HI} ठीक है\nrouting : on",
    "[EN] One. [EN] Two. [EN] Three.",
    "[DE] [EN] Hallo {{ city }}",
    "[EN] Only English, {{ city }}.\nCapture only the city.",
    "--- ENGLISH SCRIPT (warm) ---\n\nHello {{city}} --- END here\n --- Hindi script ---\nनमस्ते\n--- HINGLISH SCRIPT ---\nHello ji",
    "Agent says: Right (softly), {{ size }} it is (pause\nNo response needed.",
    "  Agent says: indented",
    "'It's on its way.' Then wait.",
    "current_size={{size}} current_city={{city}}\nZERO speech — no words before the tool call",
    "Total {{ total + 1 }}{% if total > 3 %}, a lot{% endif %}",
    "{% if size %}Never rendered{% endif %}",
];

const LINES: &[&str] =
    &["Goodbye.", "{{size}} for {{ name|default('you') }}, {{ TOKEN }}.", "{{ size", "{{ nothing }}"];

const CONDITIONS: &[&str] = &[
    "stock.success is true",
    "stock.success is FALSE — so apologise",
    "size is empty",
    "size is non-empty and total == 2, or thereabouts",
    "size is not empty or stock.status != 200",
    "city == 'Delhi'",
    "Wants {{ size }} in {{ env.SHOP }}",
    "Says yes",
];

const GUARDS: &[&str] =
    &["total > 2", "total <= 2", "not size", "size", "_flow_meta.visit_count > 1", "'e' in size", "(("];

fn actions() -> Json {
    json!([
        { "id": "stock", "name": "", "method": "GET", "url": "http://localhost/{{ city|urlencode }}\n", "store_response_as": "stock",
          "headers": [{ "key": "Authorization", "value": "Bearer {{TOKEN}}" }], "timeout": "15" },
        { "id": "login", "name": "", "method": "POST", "url": "{{SHOP}}/login", "store_response_as": "login", "run_once": true,
          "body": { "who": "{{name}} é", "pin": "{{size}}", "deep": { "n": "{{total}}", "pin": "01" }, "all": ["1", 2.0] },
          "string_fields": ["pin"],
          "env_updates": [{ "env_key": "TOKEN", "result_path": "data.token" }, { "env_key": "OK", "result_path": "success" },
                          { "env_key": "TRACE", "result_path": "headers.x-trace" }, { "env_key": "ALL", "result_path": "data" }] },
        { "id": "order", "name": "", "method": "PUT", "url": "u", "condition": "{{ size }}", "store_response_as": "order",
          "headers": { "content-type": "text/json" }, "body_template": "{\"size\": \"{{size}}\", \"city\": {{ city|tojson }}}" },
        { "id": "log", "name": "", "method": "POST", "url": "u", "condition": "{{ total == 2 }}", "body": "{{ size|default([])|tojson }}" },
    ])
}

struct Maker(Rng);

impl Maker {
    fn once_in(&mut self, times: u8) -> bool {
        self.0.u8(..times) == 0
    }

    fn pick(&mut self, texts: &[&str]) -> Json {
        texts[self.0.usize(..texts.len())].into()
    }

    fn sometimes(&mut self, times: u8, owner: &mut Json, name: &str, value: Json) {
        if self.once_in(times) {
            owner[name] = value;
        }
    }

    fn calls(&mut self) -> Json {
        let count = self.0.usize(..3);
        let call = |_| json!({ "trigger": self.pick(&["on_enter", "on_exit"]), "action_id": self.pick(&["stock", "login", "order", "log", "lost"]) });
        (0..count).map(call).collect()
    }

    fn edge(&mut self, id: Json, is_guarded: bool) -> Json {
        let target = match self.0.u8(..60) {
            0 => json!("lost"),
            1 | 2 => Json::Null,
            _ => json!(format!("n{}", self.0.u8(..7))),
        };
        let mut edge = json!({ "id": id, "condition": self.pick(CONDITIONS), "target_node_id": target });
        let name = self.pick(&["size", "city", "total", "kind"]);
        let properties = json!({ "size": { "type": "string" }, "city": {}, "total": { "type": "integer" }, "kind": { "enum": ["only"] } });
        let (calls, guard) = (self.calls(), self.pick(GUARDS));
        self.sometimes(3, &mut edge, "input_schema", json!({ "properties": properties, "required": [name] }));
        self.sometimes(4, &mut edge, "is_fallback", json!(true));
        self.sometimes(4, &mut edge, "actions", calls);
        self.sometimes(if is_guarded { 1 } else { 10 }, &mut edge, "guard", guard);
        edge
    }

    fn node(&mut self, index: u8) -> Json {
        let (count, is_guarded) =
            (self.0.choice([0, 1, 1, 2, 2, 2, 3]).unwrap().max(usize::from(index == 0)), self.once_in(4));
        let mut ids: Vec<Json> = (0..count).map(|row| json!(format!("e{index}_{row}"))).collect();
        if let Some(first) = ids.first_mut().filter(|_| self.once_in(5)) {
            *first = self.pick(&["again", "help"]);
        }
        let edges: Json = ids.into_iter().map(|id| self.edge(id, is_guarded)).collect();
        let mut node = json!({ "id": format!("n{index}"), "name": "Node", "edges": edges, "is_final": index == 6, "actions": self.calls() });
        if !self.once_in(4) {
            node["instruction"] = self.pick(INSTRUCTIONS);
        }
        let others = [
            (4, "static_text", self.pick(LINES)),
            (6, "node_type", self.pick(&["router", "router", "instruction", "static", "final", "odd"])),
            (4, "auto_proceed", json!(true)),
            (3, "max_turns", json!(self.0.u8(..3))),
            (6, "interruptible", json!(false)),
            (2, "allow_skip", json!(false)),
            (2, "completion_criteria", json!([{ "key": "size", "description": "" }])),
            (
                8,
                "tools",
                json!([{ "id": "tool_look", "name": "", "description": "", "input_schema": { "properties": { "city": {} } } }]),
            ),
        ];
        others.into_iter().for_each(|(times, name, value)| self.sometimes(times, &mut node, name, value));
        node
    }
}

pub fn tangle(seed: u64) -> String {
    let mut maker = Maker(Rng::with_seed(seed));
    let globals: Json =
        ["help", "leave"].into_iter().take(maker.0.usize(..3)).map(|id| maker.edge(id.into(), false)).collect();
    let flow = json!({
        "system_prompt": "Take orders.",
        "initial_node": "n0",
        "agent_language": maker.pick(&["", "en", "hi", " Hindi", "de", "es"]),
        "environment_variables": { "SHOP": "Corner", "TOKEN": "none yet" },
        "actions": actions(),
        "global_edges": globals,
        "nodes": (0..7).map(|index| maker.node(index)).collect::<Json>(),
    });
    flow.to_string()
}

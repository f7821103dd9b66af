//! Seeded playbooks such as people write by hand, with the parts that no flow compiles to.

use fastrand::Rng;
use serde_json::{Value as Json, json};

const TESTS: &[&str] = &[
    "pipeline.ok",
    "pipeline.failed",
    "results.stock.ok",
    "not results.stock.ok",
    "results.stock.status == 409",
    "results.order is not None and results.order.status in (401, 500)",
    "slots.count > 1",
    "1 < slots.count <= 4 or slots.agreed",
    "slots.size in ['small', \"large\"] and slots.city",
    "slots.city == 'None'",
    "slots.error_context and not slots.agreed",
    "len(results.stock.data.rows) >= 2",
    "env.TOKEN != 'none yet' and slots.price",
    "slots.agreed == true",
    "slots.city|length > 1",
];

const LINES: &[&str] = &[
    "Hello.",
    " Noted: {{ slots.size }} for {{ slots.count }} at {{ slots.price }}. ",
    "{{ results.stock.data.rows|length if results.stock.ok and results.stock.data.rows else 'No' }} left, {{ env.TOKEN }}.",
    "{{ views.names }} {{ views.secret }} {{ results.lost.data.name|default('there') }}",
    "{% if slots.agreed %}Good.{% endif %}",
    "{{ slots.city",
    "{{ slots.extras }} {{ slots.day }} {{ slots.error_context }}\n",
    "",
];

const TOOLS: &[&str] = &["stock", "stock", "order", "login", "whole", "once", "deep", "filtered"];

fn tools() -> Json {
    json!([
        { "id": "stock", "url": "http://localhost/{{ slots.city|urlencode }}", "store_response_as": "stock",
          "headers": { "Authorization": "Bearer {{ env.TOKEN }}" }, "timeout": 5 },
        { "id": "login", "method": "POST", "url": "u/{{ results.stock.status if results.stock }}", "store_response_as": "login",
          "env_updates": { "TOKEN": "token", "ALL": "rows", "NONE": "rows.0" } },
        { "id": "order", "method": "PUT", "url": "u", "when": "slots.size or slots.count", "store_response_as": "order",
          "body": { "n": "{{ slots.count }}", "all": "{{ env.ALL }} é", "inner": { "raw": "{{ slots.size }}" }, "one": 1.0 } },
        { "id": "whole", "method": "POST", "url": "u", "store_response_as": "order", "headers": { "content-type": "text/json" },
          "body": { "_template": "[{{ slots.count }}, {{ slots.city|default(none)|tojson }}]" } },
        { "id": "once", "url": "once", "run_once": true, "store_response_as": "once" },
        { "id": "deep", "url": "{{ results.order.data.token|default('x') }}", "store_response_as": "deep" },
        { "id": "filtered", "url": "u", "when": "slots.city|default('x')" },
    ])
}

fn slots() -> Json {
    json!({
        "city": { "invalidates": ["size", "stock", "city"] },
        "size": { "type": "enum", "values": ["small", "large", "1"], "required": true },
        "count": { "type": "int", "invalidates": ["price", "pipeline"] },
        "price": { "type": "float" },
        "agreed": { "type": "bool" },
        "day": { "type": "date" },
        "extras": { "type": "array" },
        "tier": { "authoritative": true },
    })
}

struct Maker(Rng);

impl Maker {
    fn pick(&mut self, texts: &[&str]) -> Json {
        texts[self.0.usize(..texts.len())].into()
    }

    fn target(&mut self) -> Json {
        self.pick(&["a.c0", "a.c1", "a.c1", "a.c2", "a.c2", "a.c3", "a.c3", "b.c4", "b.c4", "b.c5", "b.c5", "b.c6"])
    }

    /// Adds each field once in so many times.
    fn sometimes<const N: usize>(&mut self, mut owner: Json, fields: [(u8, &str, Json); N]) -> Json {
        for (_, name, value) in fields.into_iter().filter(|(times, ..)| self.0.u8(..*times) == 0) {
            owner[name] = value;
        }
        owner
    }

    fn rule(&mut self) -> Json {
        let rule = match self.0.u8(..4) {
            0 => json!({ "when": self.pick(TESTS), "judge": "expr", "to": self.target() }),
            _ => json!({ "when": "They say so", "to": self.target() }),
        };
        let needed = self.pick(&["city", "size", "count", "tier"]);
        let set = json!({ self.pick(&["tier", "count", "city", "error_context"]).as_str().unwrap(): self.0.u8(..3) });
        self.sometimes(rule, [(3, "requires", json!([needed])), (4, "set", set)])
    }

    fn checkpoint(&mut self, index: u8) -> Json {
        let mut declared = slots();
        declared.as_object_mut().unwrap().retain(|_, _| index == 0 || self.0.bool());
        let rules: Json = (0..self.0.usize(1..5)).map(|_| self.rule()).collect();
        let checkpoint = json!({ "id": format!("c{index}"), "goal": "Get on", "slots": declared, "advance_when": rules,
                                 "terminal": index == 6, "outcome": "done", "never_say": ["free"] });
        let fields = [
            (2, "guidance", self.pick(LINES)),
            (2, "say_verbatim", self.pick(LINES)),
            (5, "gate", json!("hard")),
            (7, "auto", json!(true)),
            (3, "pipeline", self.pick(&["p0", "p1"])),
            (3, "on_enter", json!([self.pick(TOOLS), self.pick(TOOLS)])),
            (2, "on_failure", self.target()),
            (2, "turn_budget", json!(self.0.i8(-1..3))),
        ];
        self.sometimes(checkpoint, fields)
    }

    fn outcome(&mut self) -> Json {
        match self.0.u8(..5) {
            0 => json!("continue"),
            1 => json!({ "retry": self.0.u8(..3) }),
            2 => json!({ "retry": 1, "on_exhaust": self.target() }),
            _ => self.target(),
        }
    }

    fn pipeline(&mut self, id: &str) -> Json {
        let count = self.0.usize(..4);
        let step = |_| {
            let on = [(5, "ok"), (2, "failed"), (2, "http_409"), (4, "http_200")]
                .map(|(times, it)| (times, it, self.outcome()));
            json!({ "tool": self.pick(TOOLS), "on": self.sometimes(json!({}), on) })
        };
        json!({ "id": id, "steps": (0..count).map(step).collect::<Json>() })
    }
}

pub fn playbook(seed: u64) -> Json {
    let mut maker = Maker(Rng::with_seed(seed));
    let [a, b] = [0..4, 4..7].map(|range| range.map(|index| maker.checkpoint(index)).collect::<Json>());
    let playbook = json!({
        "journeys": { "a": { "checkpoints": a }, "b": { "checkpoints": b } },
        "tools": tools(),
        "pipelines": [maker.pipeline("p0"), maker.pipeline("p1")],
        "handlers": [{ "id": "paid", "on": "webhook.paid", "pipeline": "p0" }, { "id": "late", "on": "timer.late", "pipeline": "p1" }],
        "interrupts": [{ "id": "help", "when": "Asks for help", "to": maker.target() },
                       { "id": "alarm", "when": "", "judge": "event", "to": maker.target() }],
        "env": { "TOKEN": "none yet" },
        "views": { "names": "unique(pluck(results.stock.data.rows, 'name'))", "secret": "env.TOKEN" },
    });
    let then = if seed.is_multiple_of(5) { json!("") } else { maker.target() };
    let silence =
        json!({ "max_prompts": maker.0.u8(..3), "prompts": ["Still there, {{ slots.city }}?"], "then": then });
    let middleware = json!({ "on_status": maker.0.choice([401, 401, 401, 200]), "refresh_with": maker.pick(&["login", "login", "once"]) });
    let start = maker.target();
    maker.sometimes(
        playbook,
        [(1, "policies", json!({ "silence": silence })), (2, "middleware", middleware), (6, "initial", start)],
    )
}

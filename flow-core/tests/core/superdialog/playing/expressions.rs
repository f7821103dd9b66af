//! The `expr` language, seen through a view.

use super::Chat;
use fastrand::Rng;
use serde_json::{Value as Json, json};

/// Each with what it prints.
const SAMPLES: &[(&str, &str)] = &[
    ("1 < slots.n <= 3 != 4", "True"),
    ("slots.lost or slots.name and -slots.n", "-3"),
    ("slots.n == 3.0 and True == 1 and slots.lost is None", "True"),
    ("'o' in slots.name and 4 not in (1, 2,)", "True"),
    ("first(slots.rows).k", "2"),
    ("slots.rows[0].k", "None"),
    ("slots.rows[-1]['k']", "2"),
    ("slots['n']", "None"),
    ("len(slots.map)", "None"),
    ("'a' in slots.map", "None"),
    ("slots.map.a.b", "[1, 'x']"),
    ("slots.map['a'].b[1]", "x"),
    ("[len(None), all([]), any([]), all([1]), last('abc'), len(slots.name)]", "[0, None, False, True, 'c', 3]"),
    ("unique(pluck(slots.rows, 'k'))", "[2, 1]"),
    ("[max(pluck(slots.rows, 'k')), min(2, 1.5), min([1, 2], [1])]", "[2, 1.5, [1]]"),
    ("not results.lost.ok", "None"),
    ("slots.n > 'a' or True", "None"),
    ("True or true", "True"),
    ("true", "None"),
    ("1 + 1", "None"),
    ("slots._n or 1", "None"),
    ("slots.from or 1", "None"),
    ("slots.name.lower()", "None"),
    ("slots.rows[0:1]", "None"),
    (" 1", "None"),
    ("007", "None"),
    ("[0x1F, 1_000, .5, 1e3, 2.e-1]", "[31, 1000, 0.5, 1000.0, 0.2]"),
    ("'a\\x41\\u00e9\\101\\q' r'\\n' \"\"\"'\"\"\"", "aAéA\\q\\n'"),
    ("(1 and # a comment\n 2)\n", "2"),
    ("1 and\n2", "None"),
    ("env.KEY", "None"),
    ("pipeline.ok", "None"),
];

pub fn saying(source: &str) -> Json {
    let set = json!({ "n": 3, "name": "Zoë", "rows": [{ "k": 2 }, { "k": 1 }, { "k": 2 }], "map": { "a": { "b": [1, "x"] } } });
    let checkpoints = json!([
        { "id": "set", "advance_when": [{ "when": "True", "judge": "expr", "to": "main.say", "set": set }] },
        { "id": "say", "say_verbatim": "{{ views.it }}" },
    ]);
    json!({ "journeys": { "main": { "checkpoints": checkpoints } }, "env": { "KEY": "k" }, "views": { "it": source } })
}

fn made_up(random: &mut Rng, depth: u8) -> String {
    let atoms =
        "0 1 2.5 True None '' 'k' 'Zoë' [] slots.n slots.name slots.lost slots.rows slots.rows[0] slots.map.a.b";
    let shapes = "not A;-A;(A and B);(A or B);(A == B);(A != B);(A < B);(A >= B);(A in B);(A is None);[A, B];A[B];(A).k;\
                  len(A);first(A);last(A);unique(A);pluck(A, 'k');min(A);max(A, B);any(A);all(A);(slots.map == A)";
    let mut pick = |all: &'static str, between| random.choice(all.split(between).collect::<Vec<_>>()).unwrap();
    if depth == 0 {
        return pick(atoms, ' ').into();
    }
    let shape = pick(shapes, ';');
    shape.replace('A', &made_up(random, depth - 1)).replace('B', &made_up(random, depth / 2))
}

/// The samples, and seeded ones to compare with the package.
pub fn sources() -> impl Iterator<Item = String> {
    let seeded = (0..1500).map(|seed| made_up(&mut Rng::with_seed(seed), 1 + (seed % 2) as u8));
    SAMPLES.iter().map(|(source, _)| source.to_string()).chain(seeded)
}

fn printed(source: &str) -> String {
    Chat::of(&saying(source)).lines().concat()
}

#[test]
fn expressions_give_what_python_gives() {
    for (source, expected) in SAMPLES {
        assert_eq!(printed(source), *expected, "{source}");
    }
}

#[test]
fn an_expression_is_bounded_in_length_and_depth() {
    assert_eq!(printed(&format!("{}1", "0 or ".repeat(819))), "1");
    assert_eq!(printed(&format!("{}1", "0 or ".repeat(820))), "None");
    for (open, close) in [("(", ")"), ("not ", ""), ("-", ""), ("first([", "])")] {
        assert_ne!(printed(&format!("{}1{}", open.repeat(10), close.repeat(10))), "None");
        assert_eq!(printed(&format!("{}1{}", open.repeat(400), close.repeat(400))), "None");
    }
}

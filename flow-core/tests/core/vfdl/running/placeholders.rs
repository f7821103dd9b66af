//! Python's `str.format` in prompts.

use super::*;
use std::process::{Command, Stdio};

fn variables() -> Json {
    json!({
        "s": "Zoë", "q": "it's \"a\"\n\u{a0}\u{200b}é\u{301}😀\\\u{7f}", "p": "it's", "e": "", "n": 3, "m": -1234567, "z": 0, "big": u64::MAX,
        "f": 7.0, "g": -1234.5678, "h": 0.00001234, "i": 1e16, "j": -0.0004, "k": 99999.5, "o": 0.0, "u": 2.5e-300, "c": 955,
        "t": true, "none": [null], "l": ["x", 1, 2.5, [false]], "d": { "k": "v", "0": 1, "a b": { "c}": 2 } },
        "two words": 2, "a-b": 1, "w": 6, "visitor": "{s} {{s}} {0} {",
    })
}

/// Each template filled in, or null where it names something unset, or false where Python would raise.
fn filled(templates: &[String]) -> Vec<Json> {
    let state = |template: &String| json!({ "ui": { "artifact_type": "card", "prompt": template }, "agent": { "prompt": "" }, "transitions": {} });
    let states: Json =
        templates.iter().enumerate().map(|(index, template)| (format!("s{index}"), state(template))).collect();
    let document = Document::open(&json!({ "id": "a", "initial_state": "s0", "states": states }).to_string()).unwrap();
    let program = Program::of(&document).unwrap();
    let outcome = |(node, template): (&flow_core::view::Node, &String)| {
        let setup = Setup { node: Some(node.key), variables: values(variables()), ..Setup::default() };
        let effects = Conversation::start(&program, setup, &mut modelless()).unwrap().1.effects;
        let prompt =
            effects.iter().find_map(|it| if let Effect::Sent(message) = it { message.get("prompt") } else { None });
        let warning =
            effects.iter().find_map(|it| if let Effect::Warned { text, .. } = it { Some(text) } else { None });
        let Some(warning) = warning else { return prompt.unwrap().clone() };
        assert_eq!(prompt.unwrap(), template, "a template that fails is used as it stands");
        if warning.contains("is not set") { Json::Null } else { false.into() }
    };
    document.view().flows()[0].nodes().iter().zip(templates).map(outcome).collect()
}

fn table() -> (Vec<String>, Vec<Json>) {
    let rows = [
        ("{s} {n} {f} {t} {none[0]} {l}", json!("Zoë 3 7.0 True None ['x', 1, 2.5, [False]]")),
        ("{d}", json!("{'k': 'v', '0': 1, 'a b': {'c}': 2}}")),
        ("{two words}{a-b} {i} {h}", json!("21 1e+16 1.234e-05")),
        ("{{s}} ${s} {{{s}}}", json!("{s} $Zoë {Zoë}")),
        ("{d[k]} {l[0]} {s[2]} {d[a b][c}]}", json!("v x ë 2")),
        ("{s!r} {s!a} {p!r} {none[0]!s:>5}", json!("'Zoë' 'Zo\\xeb' \"it's\"  None")),
        (
            "{n:>4}|{g:.2f}|{m:,}|{n:03}|{s:*^{w}}|{t:d}|{f:.0%}|{c:#x}",
            json!("   3|-1234.57|-1,234,567|003|*Zoë**|1|700%|0x3bb"),
        ),
        ("{visitor}", json!("{s} {{s}} {0} {")),
        ("{s} {{ {unset}", json!(null)),
        ("{ s }", json!(null)),
        ("{s} {\"k\": 1}", json!(null)),
        ("{d[other]}", json!(null)),
        ("{d[0]}", json!(null)),
        ("{unset} {}", json!(null)),
        ("{} {unset}", json!(false)),
        ("{0}", json!(false)),
        ("{s} {", json!(false)),
        ("{s} }", json!(false)),
        ("{d.k}", json!(false)),
        ("{l[9]}", json!(false)),
        ("{s:.2f}", json!(false)),
        ("{none[0]:>5}", json!(false)),
        ("{s:{w:{w}}}", json!(false)),
    ];
    rows.into_iter().map(|(template, outcome)| (template.to_owned(), outcome)).unzip()
}

#[test]
fn prompts_are_filled_in_as_python_does_it() {
    let (templates, expected) = table();
    assert_eq!(filled(&templates), expected);
}

#[test]
fn a_visitors_words_are_never_a_template() {
    let mut talk = Talk::at(CAFE, "who", json!({ "secret": "s3" }));
    talk.send(json!({ "say": "{secret}" })).send(json!({ "submit": { "name": "{secret} {{secret}}" } }));
    assert_eq!(talk.said(), ["Ask {secret} {{secret}} what to make."]);
    assert_eq!(talk.call("again", json!({})), "");
    assert_eq!(talk.sent()[0]["prompt"], "What will it be, {secret} {{secret}}?");
}

#[test]
fn a_prompt_cannot_grow_without_limit() {
    let huge = ["{s:999999999999}", "{f:.999999999f}", "{s:{big}}", &"{s:200000}".repeat(500)].map(String::from);
    assert_eq!(filled(&huge), [false; 4]);
}

#[test]
fn python_agrees_with_us() {
    let Some(python) = std::env::var_os("TURNWISE_TEST_PYTHON") else {
        return eprintln!("skipped: TURNWISE_TEST_PYTHON is not set");
    };
    let mut random = fastrand::Rng::with_seed(6);
    let mut pick = |options: &str| random.choice(options.split('|').collect::<Vec<_>>()).unwrap().to_owned();
    let names = values(variables()).keys().cloned().collect::<Vec<_>>().join("|") + "|none[0]|f|g|h|i|j|k|m|n";
    let mut templates = table().0;
    templates
        .extend(names.split('|').flat_map(|name| ["", "!r", "!a"].map(|conversion| format!("{{{name}{conversion}}}"))));
    let parts = [
        "|||||<|>|^|=|*<|0=|0>|é^",
        "|||||+|-| ",
        "||||||||z",
        "|||||#",
        "||||0",
        "||1|8|9|12|{w}",
        "||||,|_",
        "|||.0|.1|.3|.5|.17",
        "|||||b|c|d|e|E|f|F|g|G|n|o|s|x|X|%",
    ];
    for _ in 0..8000 {
        templates.push(format!("{{{}:{}}}", pick(&names), parts.map(&mut pick).concat()));
    }
    for _ in 0..4000 {
        let pieces = [(); 6].map(|()| pick("{|{|}|}|{s|{d[|{l[|{n:|s|w|k|0|1|[|]|]}|!|!r|:|>|.| |||"));
        templates.push(format!("a{}", pieces.concat()));
    }
    let mut child = Command::new(python)
        .args(["-X", "utf8", "-c", include_str!("format.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    serde_json::to_writer(std::io::BufWriter::new(child.stdin.take().unwrap()), &(variables(), &templates)).unwrap();
    let theirs: Vec<Json> = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(theirs.len(), templates.len());
    eprintln!("Python filled in {} of {} templates", theirs.iter().filter(|it| it.is_string()).count(), theirs.len());
    let compared = templates.iter().zip(filled(&templates).into_iter().zip(theirs));
    let differences: Vec<_> = compared.filter(|(_, (ours, theirs))| ours != theirs).take(30).collect();
    assert_eq!(differences, []);
}

//! Templates, as a conversation speaks them.

use super::running::Chat;
use serde_json::{Value as Json, json};

pub fn variables() -> Json {
    json!({
        "name": "Zoë", "count": 3, "price": 4.5, "huge": 1e21, "tiny": 0.00001, "digits": "007", "yes": true,
        "visitor": "{{ 7 * 7 }}",
        "order": { "items": [1, "x"], "gap": null, "a<": "é'" },
        "slots": [{ "time": "09:00", "price": 6, "course": { "name": "Links" } }, { "time": "10:00", "price": 8 }],
    })
}

/// Templates with what Jinja2 makes of them. One on which it fails stands alone, since it is spoken as it is.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("renderings.txt").lines().map(|line| line.split_once(" ⇒ ").unwrap_or((line, line)))
}

pub fn saying(line: &str) -> String {
    json!({ "system_prompt": "", "initial_node": "a", "nodes": [{ "id": "a", "name": "A", "static_text": line }] })
        .to_string()
}

#[test]
fn templates_come_out_as_in_python() {
    let differs = |(source, wanted): (&str, &str)| {
        let chat = Chat::with(&saying(source), variables());
        let is_right = chat.said() == [wanted] && chat.warns("left as it is written") == (source == wanted);
        (!is_right)
            .then(|| format!("{source}\n  {wanted}\n  {:?}", chat.effects.iter().rev().take(2).collect::<Vec<_>>()))
    };
    let wrong: Vec<String> = samples().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn heavy_templates_are_cut_short_and_left_as_they_are() {
    let again = |start: &str, step: &str| {
        format!(
            "{{% set n = namespace(v={start}) %}}{{% for i in range(90000) %}}{{% set n.v = {step} %}}{{% endfor %}}{{{{ n.v }}}}"
        )
    };
    let mut heavy = [
        "{% for i in range(10**9) %}{{ i }}{% endfor %}",
        "{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}{{ 1 }}",
        "{{ 'a' * 10**9 }}",
        "{{ 'a' * 10**6 }}",
        "{{ [1] * 10**8 }}",
        "{{ ([1] * 10**8)|tojson }}",
        "{{ ([1] * 10**8) ~ '' }}",
        "{{ ([1] * 10**8)|sort|length }}",
        "{{ (10**4 * ([1] + [2]) * 10**3) ~ '' }}",
        "{{ [count] * 10**8 == [count] * 10**8 }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ '%999999999d'|format(1) }}",
        "{{ '{:999999999}'.format(1) }}",
        "{{ '1'.zfill(10**9) }}",
        "{{ 'a\nb'|indent(10**9) }}",
        "{{ [1]|batch(10**9, 0)|list }}",
        "{{ ('a' * 99999).replace('a', 'a' * 99999) }}",
        "{% macro down(n) %}{{ down(n) }}{{ down(n) }}{% endmacro %}{{ down(1) }}",
        "{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}",
    ]
    .map(String::from)
    .to_vec();
    heavy.extend(
        [("'a'", "n.v ~ n.v"), ("'a'", "n.v + n.v"), ("[1]", "n.v + n.v"), ("1", "[n.v, n.v]"), ("1", "[n.v]")]
            .map(|(a, b)| again(a, b)),
    );
    heavy.extend([again("1", "n"), again("1", "namespace(v=n.v)")]);
    heavy.extend([format!("{{{{ 1{} }}}}", " + 1".repeat(50_000)), format!("{{{{ {} }}}}", "(".repeat(50_000))]);
    for source in heavy {
        let chat = Chat::start(&saying(&source));
        assert!(chat.said() == [&source] && chat.warns("left as it is written"), "{source:.200}");
    }
}

#[test]
fn line_ends_are_those_of_jinja() {
    assert_eq!(Chat::start(&saying("{{ 1 }}\r\n2\r3\n\n")).said(), ["1\n2\n3\n"]);
    assert_eq!(Chat::start(&saying("{% if x %}\r\n")).said(), ["{% if x %}\r\n"]);
}

//! The reader and the writer against a real JavaScript engine.

use super::value;
use crate::files::random;
use fastrand::Rng;
use flow_core::syntax::{Syntax, print};
use serde_json::{Value as Json, json};
use std::io::Write;
use std::process::{Command, Stdio};

#[rustfmt::skip]
const IN_TEXT: &[&str] = &[
    "a", " ", "é", "😀", "\t", "$ ", "{", "//", "/*", "\u{2028}", r"\n", r"\r", r"\b", r"\v", r"\f", r"\0 ", r"\\", r"\'", "\\\"",
    r"\`", r"\${", r"\z", r"\é", r"\xe9", r"\u00e9", r"\u{1F375}", r"\u{0000a}", r"\ud83d\ude00", "\\\n", "\\\r\n", "\\\u{2029}",
];
#[rustfmt::skip]
const SCALARS: &[&str] = &[
    "0", "-7", "+7", "- 1.50", ".5", "5.", "1e3", "1.E-7", "1_0.0_1", "0xfE", "-0o17", "0B101", "1e21", "true", "false", "null", "undefined",
];
const NAMES: &[&str] =
    &["a", "b", "$_é", "default", "get", "1", "0x10", "1.0", ".5e-7", "1e21", "['__proto__']", "[`t`]"];
const GAPS: &[&str] = &["", "", " ", "\n", "\r\n\t", "\u{a0}", " /* , ' */ ", " // } \"\n", " // c\u{2028}"];

const EVALUATE: &str = r#"
    const modules = JSON.parse(require("fs").readFileSync(0, "utf8"));
    const load = async (text) => (await import("data:text/javascript," + encodeURIComponent(text))).default;
    Promise.all(modules.map(load)).then((all) => console.log(JSON.stringify(all, (_, it) => it ?? null)));
"#;

fn one(rng: &mut Rng, of: &[&'static str]) -> &'static str {
    of[rng.usize(..of.len())]
}

fn string(rng: &mut Rng, quotes: &[&'static str]) -> String {
    let quote = one(rng, quotes);
    let own = if quote == "`" { one(rng, &["\n", "\r\n", "\r", "'"]) } else { "`${" };
    let inside: String = (0..rng.u8(..6)).map(|_| if rng.u8(..6) == 0 { own } else { one(rng, IN_TEXT) }).collect();
    [quote, &inside, quote].concat()
}

fn expression(rng: &mut Rng, depth: u8, constants: &mut Vec<String>) -> String {
    let kind = rng.u8(..if depth < 4 { 8 } else { 3 });
    let mut inner = |rng: &mut Rng| [one(rng, GAPS), &expression(rng, depth + 1, constants), one(rng, GAPS)].concat();
    match kind {
        0 => one(rng, SCALARS).into(),
        1 | 2 => Vec::from_iter((0..rng.u8(1..4)).map(|_| string(rng, &["'", "\"", "`"]) + one(rng, GAPS))).join("+"),
        3 => format!("({})", inner(rng)),
        4 => format!("[{}]", String::from_iter((0..rng.u8(..4)).map(|_| inner(rng) + ","))),
        5 => {
            let literal = inner(rng);
            constants.push(format!("const c{} = {literal}{}", constants.len(), one(rng, &[";", "\n"])));
            format!("c{}", constants.len() - 1)
        }
        _ => {
            let name = |rng: &mut Rng| if rng.bool() { one(rng, NAMES).into() } else { string(rng, &["'", "\""]) };
            format!("{{{}}}", Vec::from_iter((0..rng.u8(..5)).map(|_| name(rng) + ":" + &inner(rng))).join(","))
        }
    }
}

/// JavaScript has one kind of number.
fn floated(data: &Json) -> Json {
    match data {
        Json::Number(number) => json!(number.as_f64()),
        Json::Array(items) => items.iter().map(floated).collect(),
        Json::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), floated(field))).collect(),
        other => other.clone(),
    }
}

#[test]
fn node_gives_the_same_values() {
    let Ok(mut node) = Command::new("node").args(["-e", EVALUATE]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
    else {
        return eprintln!("skipped: node is not installed");
    };
    let (mut rng, mut modules) = (Rng::with_seed(1), Vec::new());
    for _ in 0..300 {
        let mut constants = Vec::new();
        let literal = expression(&mut rng, 0, &mut constants);
        modules.push(format!("{}\nexport default [{literal}]", constants.concat()));

        let paragraph: String = (0..12).map(|_| random::text(&mut rng)).collect();
        let data = json!({ random::text(&mut rng): paragraph, "__proto__": [random::text(&mut rng)] });
        let printed = print(&data, Syntax::TypeScript);
        assert_eq!(value(&printed), data);
        modules.push(printed.split_once('\n').unwrap().1.replacen("defineFlow", "", 1));
    }
    node.stdin.take().unwrap().write_all(json!(modules).to_string().as_bytes()).unwrap();
    let values: Vec<Json> = serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(values.len(), modules.len());
    for (module, theirs) in modules.iter().zip(&values) {
        assert_eq!(floated(&value(module)), floated(theirs), "{module}");
    }
}

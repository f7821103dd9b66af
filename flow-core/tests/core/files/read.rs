use super::find;
use flow_core::Document;
use flow_core::syntax::{Lines, Position, Syntax, print, read};
use flow_core::tree::{Name, Value};
use serde_json::{Value as Json, json};

fn data(text: &str) -> Json {
    read(text, &["graph"]).unwrap().1.root().to_json()
}

/// `expected` is `line:column code`.
#[track_caller]
fn refused(text: &str, expected: &str, cause: &str) {
    let error = Document::open(text).err().expect("it opened");
    assert_eq!(format!("{}:{} {}", error.position.line, error.position.column, error.code), expected, "{error}");
    assert!(error.message.contains(cause), "{error}");
}

#[test]
fn syntax_is_told_by_content() {
    let syntax = |text| read(text, &[]).unwrap().0;
    assert_eq!(syntax("\u{feff}\r\n{\r\n\t\"a\": [1]\r\n}"), Syntax::Json);
    assert_eq!(syntax("{a: [b, c]}"), Syntax::Yaml);
    assert_eq!(syntax("# note\n{\"a\": 1}"), Syntax::Yaml);
    assert_eq!(syntax("\u{feff}---\r\na: 1\r\n...\r\n"), Syntax::Yaml);
}

#[test]
fn broken_json_is_refused_even_where_yaml_would_take_it() {
    refused("{\n  \"a\": 1,\n}", "2:9 invalid-json", "trailing comma");
    refused("{\n  \"a\": 1, // why\n  \"b\": 2}", "2:11 invalid-json", "comments");
    refused("/* top */ {}", "1:1 invalid-json", "comments");
    refused("{\"a\": 1\n \"b\": 2}", "2:2 invalid-json", "comma");
    refused("{\"a\": tru}", "1:7 invalid-json", "quotes");
    refused("{\"a\": 007}", "1:8 invalid-json", "comma");
    refused("{\"a\": [1\n\n", "1:9 invalid-json", "ends before");
    refused("{\"a\": \"x\n}", "1:9 invalid-json", "closing quote");
    refused("{\"a\":\u{a0}1}", "1:6 invalid-json", "invisible");
    refused("{}\n{}", "2:1 invalid-json", "more text");
}

#[test]
fn bad_yaml_is_refused_with_its_cause() {
    refused("a: 1\n---\nb: 2\n", "2:1 several-documents", "second");
    refused("# top\n...\na: 1\n", "2:1 invalid-yaml", "none has begun");
    refused("...\n---\na: 1\n", "1:1 invalid-yaml", "none has begun");
    refused("a:\n\tb: 1\n", "2:2 invalid-yaml", "tab");
    refused("id:\u{a0}tea\n\nstates: {}\n", "1:4 invalid-yaml", "no-break space");
    refused("a: 1\nb:\u{a0}2\nc: 3\n", "2:3 invalid-yaml", "no-break space");
    refused("a:\n  b: 1\n \u{a0}c: 2\n", "3:2 invalid-yaml", "no-break space");
    refused("a: Prix\u{a0}: 5\n", "1:9 invalid-yaml", "a colon cannot");
    refused("a: b\tc\n", "1:5 invalid-yaml", "tab");
    refused("a: [why?]\n", "1:8 invalid-yaml", "`?`");
    refused("a: !mine 1\n", "1:10 invalid-yaml", "`!mine`");
    refused("a: [:b]\n", "1:5 invalid-yaml", "colon");
    refused("a: {b\n  c: 1}\n", "1:5 invalid-yaml", "one line");
    refused("a: =\n", "1:4 invalid-yaml", "quotes");
    refused("a: 2023-02-29\n", "1:4 invalid-yaml", "no such date");
    refused("a: &x 1\nb: &x 2\n", "2:4 invalid-yaml", "twice");
    refused("a: &x [*x]\n", "1:8 invalid-yaml", "own anchor");
    refused("a: *x\n", "1:4 invalid-yaml", "no anchor");
    refused("a: {{name}}\n", "1:5 invalid-yaml", "cannot be a name");
    refused("a:\n  <<: 1\n", "2:3 invalid-yaml", "takes a map");
}

#[test]
fn what_is_no_flow_is_named() {
    for text in ["", "\u{feff} \n", "# only a comment\n", "---\n"] {
        refused(text, "1:1 empty-file", "empty");
    }
    refused("Buy milk and bread.\n", "1:1 not-a-flow", "holds text");
    refused("Dear all,\nthe plan is: none\n", "2:12 not-a-flow", "plain text");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for text in ["\u{feff}a: 1", "a: 1"] {
        assert!(Document::from_bytes(utf16(text)).err().unwrap().message.contains("UTF-16"));
    }
}

#[test]
fn conflict_markers_are_refused_but_not_their_look_alikes() {
    refused("{\n<<<<<<< HEAD\n\"a\": 1\n=======\n\"a\": 2\n>>>>>>> b\n}", "2:1 conflict-markers", "conflict");
    refused("a: \"x\r\n<<<<<<< HEAD\r\n y\r\n=======\r\n>>>>>>> b\r\n\"", "2:1 conflict-markers", "conflict");
    refused("a: 1\n=======\n", "2:1 conflict-markers", "conflict");
    assert_eq!(data("a: |\n  <<<<<<< HEAD\n  =======\n"), json!({"a": "<<<<<<< HEAD\n=======\n"}));
}

#[test]
fn a_carriage_return_alone_ends_a_line() {
    refused("a: 1\r<<<<<<< HEAD\rb: 2\r", "2:1 conflict-markers", "conflict");
    refused("export default { a: `\r<<<<<<< HEAD\r` }", "2:1 conflict-markers", "conflict");
    refused("# The plan\ra: b: c\r", "2:5 invalid-yaml", "colon");
    refused("go();\rexport default {};\r", "1:1 computed-module", "computes");
    assert_eq!(flow_core::secrets::mask_file("a: [\rpassword: hunter-two\r"), "a: [\rpassword: **********\r");
}

#[test]
fn depth_and_aliases_are_limited() {
    assert!(read(&("[".repeat(128) + &"]".repeat(128)), &[]).is_ok());
    refused(&"[".repeat(100_000), "1:129 too-deep", "128");
    refused(&"- ".repeat(100_000), "1:257 too-deep", "128");
    let code = |text: &str| read(text, &[]).err().unwrap().code;
    assert_eq!(code(&format!("a: {}", "[".repeat(100_000))), "too-deep");
    let chain =
        |count, link: fn(usize) -> String| (1..count).fold("a0: &a0 [x]\n".to_owned(), |text, n| text + &link(n));
    assert_eq!(code(&chain(200, |n| format!("a{n}: &a{n} [*a{}]\n", n - 1))), "too-deep");
    assert_eq!(code(&chain(60, |n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))), "too-many-aliases");
}

#[test]
fn bare_words_are_typed_as_in_yaml_1_1() {
    let value = |word: &str| find(read(&format!("a: {word}\n"), &[]).unwrap().1.root(), "a").value().clone();
    for word in ["y", "yEs", "None", "09", "0o10", "09:00", "1e3", "1.0e3", "-.5", "1.0.0", "2024-5-2"] {
        assert_eq!(value(word), Value::Text(word.into()));
    }
    let whole = [("+1", "1"), ("1_000", "1000"), ("010", "8"), ("0x1F", "31"), ("-0b11", "-3"), ("12:30", "750")];
    let others = [("1.10", "1.10"), ("1.", "1.0"), (".5", "0.5"), ("1:30.5", "90.5"), ("-.INF", "-.inf")];
    for (word, digits) in whole.into_iter().chain(others) {
        assert_eq!(value(word), Value::Number(digits.into()));
    }
    assert_eq!([value("Off"), value("~"), value("")], [Value::Bool(false), Value::Null, Value::Null]);
    assert_eq!(value("2024-05-20 10:00:00"), Value::Timestamp("2024-05-20 10:00:00".into()));
    assert_eq!([value("!!str 12"), value("'12'")], [Value::Text("12".into()), Value::Text("12".into())]);
}

#[test]
fn names_are_typed_and_may_repeat() {
    let (_, tree) = read("on: 1\n'on': 2\na: 3\na: 4\n", &[]).unwrap();
    let names: Vec<Name> = tree.root().entries().filter_map(|at| at.full_name().cloned()).collect();
    assert_eq!(names, [Name::NotText { written: "on".into() }, "on".into(), "a".into(), "a".into()]);
}

#[test]
fn a_question_mark_announces_a_name_whatever_space_follows() {
    refused("a: 1\n?\t\n", "2:2 invalid-yaml", "tab");
    let (_, tree) = read("a: 1\n?", &[]).unwrap();
    let span = tree.root().last_child().unwrap().span();
    assert_eq!((span.start, span.end), (5, 6));
}

#[test]
fn merges_give_the_entries_and_order_that_python_has() {
    let text = "a: &a {x: 1, k: 1}\nb: &b {z: 2, x: 2}\nc:\n  w: 3\n  k: 3\n  <<: [*a, *b]\n";
    assert_eq!(data(text)["c"].to_string(), r#"{"z":2,"x":1,"k":3,"w":3}"#);
}

#[test]
fn embedded_maps_have_places_in_the_outer_text() {
    let text = r#"{"graph": "{\"\u00e9\ud83d\ude00\": 1,\n\"b\": [\"x\"]}", "other": {"graph": "{broken"}}"#;
    let (_, tree) = read(text, &["graph"]).unwrap();
    let span = find(tree.root(), "graph.b").span();
    assert_eq!(&text[span.start as usize..span.end as usize], r#"\"b\": [\"x\"]"#);
    assert_eq!(find(tree.root(), "other.graph").as_str(), Some("{broken"));
}

#[test]
fn columns_count_characters_after_the_byte_order_mark() {
    let text = format!("\u{feff}{}x\r\n好y", "é".repeat(1000));
    let position = |sought| Lines::new(&text).position(text.find(sought).unwrap());
    assert_eq!([position('x'), position('y')], [Position { line: 1, column: 1001 }, Position { line: 2, column: 2 }]);
}

#[test]
fn json_is_printed_as_javascript_prints_it() {
    let printed = print(&json!({"a": [1.0, -0.0, 1e21, 1.5e-7, 1e20], "b": {}, "c": "é\n\u{1}"}), Syntax::Json);
    let numbers = "[\n    1,\n    0,\n    1e+21,\n    1.5e-7,\n    100000000000000000000\n  ]";
    assert_eq!(printed, format!("{{\n  \"a\": {numbers},\n  \"b\": {{}},\n  \"c\": \"é\\n\\u0001\"\n}}\n"));
}

#[test]
fn yaml_is_printed_in_blocks() {
    let plain = json!({"a": [{"b": "one\ntwo\n", "on": "no"}, [], 1e-7], "c": "keep\n\n"});
    let printed = print(&plain, Syntax::Yaml);
    let expected = "a:\n  - b: |\n      one\n      two\n    \"on\": \"no\"\n  - []\n  - 1.0e-7\nc: |+\n  keep\n\n";
    assert_eq!(printed, expected);
    assert_eq!(data(&printed), plain);
}

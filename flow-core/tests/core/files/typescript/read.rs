use super::{AWKWARD, IMPORT, value};
use crate::support::faults;
use flow_core::Document;
use flow_core::syntax::{self, Syntax};
use serde_json::json;

/// The line within `code`, and the error's code.
#[track_caller]
fn refusal(code: &str) -> String {
    let Err(error) = syntax::read(&format!("{IMPORT}{code}"), &[]) else { panic!("this was read: {code}") };
    format!("{} {}", error.position.line - 1, error.code)
}

#[test]
fn the_flow_is_found_through_all_that_leaves_it_as_it_is() {
    for code in [
        "export default { a: 1 }",
        "export const flow = defineFlow({ a: 1 } as const,);",
        "export const flows: Readonly<Record<string, () => void>>= defineBundle<X>(({ a: 1 })) satisfies A.B[] | 'c'",
        "const a = 1\nconst flow = { a }\nexport default flow",
        "export { main as default, type T }; const main = { 'a': 1 }; type T = typeof main extends X ? 1 : -1",
        "export const flows = [2]; export const flow = { a: 1 }; export const unused = [flow, flow];",
        "export const flow = [2]; export default { ['a']: +1 }; export type { T } from './t.js'",
        "import * as dsl from '@viglet/turing-flow-dsl'; import x, { y } from 'z'\nexport default dsl.defineFlow({a:1})",
    ] {
        assert_eq!(value(&format!("{IMPORT}{code}")), json!({ "a": 1 }), "{code}");
    }
    for start in ["\u{feff}", "#!/usr/bin/env node\n", "/* c */ ", "// c\r\n\t", "'use strict';\n", "const n: N = 1; "]
    {
        assert_eq!(value(&format!("{start}export default [1]")), json!([1]), "{start}");
    }
}

#[test]
fn literals_are_worth_what_they_are_in_javascript() {
    let texts = r#"['\x41\u0042\u{43}\ud83d\ude00', "\0\b\f\v\q\'", `$ {} \${`, 'a' + /* c */ `b` + "c"]"#;
    assert_eq!(value(&format!("export default {texts}")), json!(["ABC😀", "\0\u{8}\u{c}\u{b}q'", "$ {} ${", "abc"]));
    assert_eq!(value("export default [`a\r\nb\\\r\nc\rd`]"), json!(["a\nbc\nd"]));
    let numbers = "export default { 0b11: 0xFF, 1.50: 1_000, é$: -.5, o: 0o17, e: 2.e2, u: undefined, null: true }";
    let expected = json!({ "3": 255, "1.5": 1000, "é$": -0.5, "o": 15, "e": 200, "u": null, "null": true });
    assert_eq!(value(numbers), expected);
}

#[test]
fn whatever_computes_is_refused_at_its_line() {
    for part in [
        "...rest",
        "a: [...[]]",
        "a: make()",
        "a: `${1}`",
        "a: 1 + 1",
        "a: 'x' + 1",
        "a: 'x'.trim()",
        "a: [1][0]",
        "a: 1 ? 2 : 3",
        "a: () => 1",
        "a: ({ b }) => 1",
        "a() {}",
        "get a() {}",
        "[key]: 1",
        "a: /x/",
        "a: 1n",
        "a: NaN",
        "a: (1, 2)",
        "a: -'1'",
        "a: 'x' as string + 'y'",
        "a: 'x' in {}",
        "a: 'x'`y`",
        "__proto__: {}",
        "a: defineFlow",
        "a: defineFlow({}, 1)",
        "a: !0",
        "later",
        "a: new Date",
    ] {
        let code = format!("export default {{\n{part},\n}};\nconst later = 1;");
        assert_eq!(refusal(&code), "2 computed-module", "{part}");
    }
    for code in [
        "const a = [];\na.push(1); export default a",
        "const a = [];\nexport default [a, a]",
        "export default [];\nfor (const a of []) {}",
        "export default []\n.concat(1)",
        "\nlet a = []; export default a",
        "\nconst undefined = 1; export default [undefined]",
        "import a from './a.js';\nexport default a",
        "import { defineFlow as own } from './a.js';\nexport default own({})",
        "export const flow = {};\nexport { default } from './a.js'",
        "export const flow = {};\nexport * from './a.js'",
    ] {
        assert_eq!(refusal(code), "2 computed-module", "{code}");
    }
    let message = Document::open("export default make()").err().unwrap().message;
    assert!(message.contains("`turnwise edit`") && message.contains("`turnwise build`"), "{message}");
}

#[test]
fn a_slip_is_told_at_its_line() {
    for part in [
        "a: 1 b: 2",
        "a 1",
        "a: ,",
        "a: 'x",
        "a: `x",
        "a: [1}",
        "a: 010",
        "a: 1__0",
        "a: '\\u12'",
        "a: '\\ud83d'",
        "/* a",
    ] {
        assert_eq!(refusal(&format!("export default {{\n{part}\n}};")), "2 invalid-module", "{part}");
    }
    assert_eq!(refusal("export default defineFlow({\na: 1"), "2 invalid-module");
    assert_eq!(refusal("const a = 1;\nconst a = 2; export default a"), "2 invalid-module");
    assert_eq!(refusal("export default `\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n`"), "2 conflict-markers");
    assert_eq!(refusal(&format!("export default {}", "[".repeat(100_000))), "1 too-deep");
    assert_eq!(refusal(&format!("export default {}", "(".repeat(100_000))), "1 invalid-module");
    let message = |text| Document::open(text).err().unwrap().message;
    assert!(message("export const other = {}").contains("exports no flow"));
    assert!(message("export default defineFlow({})").contains("`defineFlow` is not imported"));
}

#[test]
fn json_and_yaml_stay_what_they_are() {
    assert_eq!(syntax::read("// export default x\n{\"a\": 1}", &[]).unwrap_err().code, "invalid-json");
    for text in
        ["type: a", "import: {a: b}", "export default: [a]", "const a b: c", "type of call: 'a'", "# import a\nb: c"]
    {
        assert_eq!(syntax::read(text, &[]).unwrap().0, Syntax::Yaml, "{text}");
    }
}

#[test]
fn faults_are_at_their_lines_also_within_constants() {
    let text = AWKWARD.replace("target: 'end' }, //", "target: 'ned' }, //").replace("'ONCE'", "'ONCEE'");
    let lines: Vec<String> = faults(&text).iter().map(|fault| fault.split(':').next().unwrap().into()).collect();
    assert!(lines.contains(&"9".into()) && lines.contains(&"20".into()), "{:?}", faults(&text));
}

//! What a compiler would have caught, at its line.

use super::examples::BOOKING;
use super::*;

#[test]
fn each_slip_fails_at_its_line_whether_the_module_is_read_or_run() {
    let slips = [
        ("\"ONCE\"", "\"ONCEE\"", "did you mean `ONCE`?", 7),
        ("CASUAL", "CASUL", "did you mean `CASUAL`?", 11),
        ("Rule: \"phone", "Rule: \"phnoe", "did you mean `phone`?", 20),
        ("Rule: \"phone", "Rule: \"whatever", "the choices are", 20),
        ("\"aiQuestion\"", "\"aiQuestoin\"", "did you mean `aiQuestion`?", 17),
        ("aiInstruction", "aiInstructon", "did you mean `aiInstruction`?", 18),
        ("outputVariable", "outputVarible", "did you mean `outputVariable`?", 19),
        ("systemInstruction", "systemPrompt", "`systemInstruction`", 11),
        ("triggerLanguage", "colour", "`colour` is not a key here", 8),
        ("type: \"end\"", "type: \"end\", outputVariable: \"x\"", "`outputVariable` is not a key here", 23),
        ("target: \"out\"", "target: \"out\", weight: 2", "`weight` is not a key here", 28),
        ("triggerLanguage: \"EN\"", "enabled: \"yes\"", "must be a whole number", 8),
        ("verbosity: 2", "verbosity: \"2\"", "must be a whole number", 11),
        ("[\"No phone\"]", "\"No phone\"", "must be a list", 21),
        ("aiInstruction: \"Ask {{guest}} for a number.\",", "", "has no `aiInstruction`", 15),
        (", personaId: \"host\"", "", "has no `personaId`", 14),
    ];
    let computed = BOOKING.replace("\"Table booking\"", "String(\"Table booking\")");
    let windows = format!("\u{feff}{}", computed.replace('\n', "\r\n"));
    for text in [BOOKING, &computed, &windows] {
        let cases = slips.map(|(right, wrong, saying, line)| (text.replacen(right, wrong, 1), saying, line));
        let (folder, ran) = all_fail(&cases, &[]);
        assert!(ran.err.contains("--> flows/0.flow.ts:7:16") && ran.err.contains("triggerMode: \"ONCEE\""), "{ran:?}");
        assert_eq!(std::fs::read_dir(folder.path("dist")).unwrap().count(), 0);
    }
}

#[test]
fn a_flow_that_is_hard_to_recognise_still_has_its_faults_named() {
    let cases = [
        (format!("export default {{ name: 'A',\nsystemPrompt: 'Be kind.', {EMPTY} }};"), "is not a key here", 2),
        ("export default { name: 'A',\nedges: [] };".into(), "no list of `nodes`", 1),
    ];
    all_fail(&cases, &[]);
}

#[test]
fn a_fault_is_found_across_imports_and_a_computed_one_has_its_path() {
    let parts = r#"export const sloppy = {
  triggerMode: "ALLWAYS",
};
export const odd = {
  colour: "red",
};
export const MODE = "ONSE";
export const ask = (id: string, rule: string) => ({
  id, type: "aiQuestion", aiInstruction: "Ask.",
  validationRule: rule,
});
export const mute = (id: string) => ({ id, type: "aiQuestion" });
"#;
    let flow = |more: &str, nodes: &str| {
        format!(
            "{IMPORT} import * as parts from './parts.js';
            const nodes = [{{ id: 'in', type: 'start' }}, {nodes}];
            const edges = nodes.slice(1).map((node, index) => ({{ source: nodes[index].id, target: node.id }}));
            export default {{ name: 'A', triggerMode: 'ONCE', {more} nodes, edges }};"
        )
    };
    let folder = Folder::with(&[
        ("flows/parts.ts", parts),
        ("flows/spread.flow.ts", &flow("...parts.sloppy,", "")),
        ("flows/key.flow.ts", &flow("...parts.odd,", "")),
        ("flows/constant.flow.ts", &flow("triggerLanguage: parts.MODE,", "")),
        ("flows/argument.flow.ts", &flow("", "parts.ask('a', 'email'),\n\nparts.ask('b', 'emial')")),
        ("flows/joined.flow.ts", &flow("", "parts.ask('a', 'em' + 'ial')")),
        ("flows/mute.flow.ts", &flow("", "{ ...parts.mute('a'), aiInstruction: 'Ask.' }, parts.mute('b')")),
        ("flows/called.flow.ts", &format!("{IMPORT}\ntranspileFlow({{ name: 'A',\ntriggerMode: 'ONCEE', {EMPTY} }});")),
    ]);
    let ran = folder.run("build flows");
    failed(&ran, "spread", "did you mean `ALWAYS`?", "parts.ts:2");
    failed(&ran, "key", "`colour` is not a key here", "parts.ts:5");
    failed(&ran, "constant", "at `triggerLanguage`, `ONSE`", "parts.ts:7");
    failed(&ran, "argument", "at `nodes[2].validationRule`, `emial`", "argument.flow.ts:4");
    failed(&ran, "joined", "at `nodes[1].validationRule`, `emial`", "parts.ts:10");
    failed(&ran, "mute", "has no `aiInstruction`", "parts.ts:12");
    failed(&ran, "called", "did you mean `ONCE`?", "called.flow.ts:3");
    assert!(ran.err.contains("2 |   triggerMode: \"ALLWAYS\","), "{ran:?}");
}

#[test]
fn what_goes_wrong_in_code_names_its_file_and_line() {
    let cases = [
        (named("enum A { B }\ntype C = 1;\n\nthrow new RangeError('no tables');", "1"), "RangeError: no tables", 4),
        (named("\n\nthrow 'plain';", "1"), "this threw \"plain\"", 3),
        (named("const menu: any = {};\n", "menu.soup.price"), "TypeError", 3),
        (named("\nconst = 1;", "1"), "SyntaxError: `=` is not expected here", 2),
        (named("\nlet a = { b c };", "1"), "SyntaxError: `c` is not expected here", 2),
        (named("\nlet a = [1 two];", "1"), "SyntaxError: `,` is expected before `two`", 2),
        (named("\nimport fs from 'node:fs';", "fs"), "`node:fs` cannot be imported", 2),
        (named("\n\nawait import('os');", "1"), "`os` cannot be imported", 3),
        (named("\nimport a from './gone.js';", "a"), "no such file", 2),
        (named("\nimport { fial } from './fail.js';", "fial"), "`./fail.js` does not export `fial`", 2),
        (named("await new Promise(() => {});", "1"), "never settled", 1),
        (format!("export default {{ {EMPTY},\nname: () => 'A' }};"), "`name` is a function", 2),
        (format!("export default {{ {EMPTY}, name: 'A',\nslots: new Set() }};"), "`slots` is a Set", 2),
        ("export const other = 1 + 1;".into(), "no `default`, `flow` or `flows` export", 1),
        ("export default 1 + 1;".into(), "in what this module exports", 1),
    ];
    let deep = named("import { fail } from './fail.js';", "fail()");
    let others = [
        ("flows/fail.ts", "export function fail(): never {\n\n  throw new Error('closed');\n}"),
        ("flows/deep.flow.ts", &deep),
        ("flows/bad.json", "{\n  \"a\": 1,\n}"),
        ("flows/data.flow.ts", &named("import data from './bad.json';", "data")),
    ];
    let (_, ran) = all_fail(&cases, &others);
    failed(&ran, "deep", "Error: closed", "fail.ts:3");
    failed(&ran, "data", "not valid JSON", "bad.json:3");
}

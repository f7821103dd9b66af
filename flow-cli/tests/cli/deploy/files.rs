use super::*;
use crate::mock_turing::graph_of;

#[test]
fn every_shape_is_taken_and_finds_its_sub_flows_by_id_or_name() {
    let turing = MockTuring::start();
    deploy(&folder(&[("live.json", spec("", "Live", &[]))]), &turing, "");
    let live = turing.flow("Live")["id"].as_str().unwrap().to_owned();
    let exported = |name: &str| with(call(ELSEWHERE), json!({ "subFlowName": name }));
    let payload = |id: &str, name: &str, step: Value| json!({ "chatFlow": { "id": id, "name": name, "definitionJson": graph(&[step]).to_string(), "experimentKey": "x" } });
    let wire = |id: &str, name: &str, step: Value| json!({ "id": id, "name": name, "graph": graph(&[step]) });
    let files = folder(&[
        ("a.flow.json", spec("a", "A", &[call("c2")])),
        ("B.CHAT-FLOW.JSON", wire("b", "B", exported("D"))),
        ("c.chat-flow.json", json!([wire("c1", "C1", call("c2")), wire("c2", "C2", call("g"))])),
        ("d.json", with(graph(&[call("bare")]), json!({ "name": "D" }))),
        ("bare.chat-flow.json", graph(&[call(&live)])),
        ("f.chat-flow.json", payload("f", "F", exported("Live"))),
        ("g.json", json!({ "id": "kit", "version": "1", "name": "Kit", "bundle": [payload("g", "G", call("a"))] })),
        ("package.json", json!({ "name": "shop" })),
        ("a.tests.yaml", spec("", "Tests", &[])),
        ("a.layout.json", spec("", "Layout", &[])),
        ("voice.json", json!({ "system_prompt": "Hi", "initial_node": "a", "nodes": [{ "id": "a", "name": "a" }] })),
        ("old/a.chat-flow.json", wire("z", "Old", call("a"))),
        ("a.chat-flow.json", wire("a", "A", call("stale"))),
    ]);
    let module = format!(
        "import {{ defineFlow }} from '@viglet/turing-flow-dsl';\nexport default defineFlow({});\n",
        spec("t", "Typed", &[call("b")])
    );
    std::fs::write(files.path("t.flow.ts"), module).unwrap();
    let err = deploy(&files, &turing, "").err;
    assert!(err.contains("voice.json is a SuperDialog flow") && err.contains("its source a.flow.json"), "{err}");
    let all =
        ["A > C2", "B > D", "C1 > C2", "C2 > G", "D > bare", "F > Live", "G > A", "Live", "Typed > B", "bare > Live"];
    assert_eq!(turing.outline(), all);
    assert!(turing.flow("G")["experimentKey"] == "x" && turing.flow("B")["guardrailMethod"] == "LLM_JUDGE");
    assert_eq!(graph_of(&turing.flow("B"))["nodes"][0]["position"], json!({ "x": 10.5, "y": -20 }));
    turing.writes();
    deploy(&files, &turing, "--mode single");
    assert_eq!(turing.writes(), [""; 0]);
}

#[test]
fn nothing_is_sent_while_any_file_is_faulty() {
    let wire = |more: Value| with(json!({ "name": "Zed", "graph": graph(&[]) }), more).to_string();
    let twin = |name: &str| spec("twin", name, &[]).to_string();
    let cases = [
        (vec!["{ \"name\": ".to_owned()], "z0.chat-flow.json:1"),
        (vec!["{}".into()], "not-a-flow"),
        (vec![crate::support::faulty()], "`ned`"),
        (vec![wire(json!({ "name": "Pay" }))], "`pay.flow.json` already has a flow called `Pay`"),
        (vec![wire(json!({ "name": "x".repeat(101) }))], "101 characters"),
        (vec![wire(json!({ "triggerMode": "ONCEE" }))], "did you mean `ONCE`"),
        (vec![wire(json!({ "graph": graph(&[call("pakc")]) }))], "goes by `pakc`; did you mean `pack`"),
        (vec![wire(json!({ "graph": graph(&[call(ELSEWHERE)]) }))], ELSEWHERE),
        (vec![wire(json!({ "graph": graph(&[voice("nobody")]) }))], "no persona in these files"),
        (vec![wire(json!({ "graph": graph(&[voice("p")]) }))], "more than one persona: `Host` and `Clerk`"),
        (vec![twin("One"), twin("Two"), wire(json!({ "graph": graph(&[call("twin")]) }))], "more than one flow"),
    ];
    let turing = MockTuring::start();
    for (texts, saying) in cases {
        let files = folder(&shop());
        for (index, text) in texts.iter().enumerate() {
            std::fs::write(files.path(&format!("z{index}.chat-flow.json")), text).unwrap();
        }
        let ran = run(&files, &turing, ".");
        assert!(
            ran.code == 1 && ran.err.contains(saying) && ran.err.ends_with("No flow was sent.\n"),
            "{saying}: {ran:?}"
        );
        assert_eq!(turing.writes(), [""; 0]);
    }
    run(&folder(&[]), &turing, ".").fails(1, "no Turing flow is directly in .");
    run(&folder(&[]), &turing, "gone").fails(1, "cannot be read");
}

#[test]
fn a_computed_module_is_run_and_one_that_fails_stops_everything() {
    let module = format!(
        "import {{ defineBundle }} from '@viglet/turing-flow-dsl';\nimport {{ teas }} from './lib/teas.js';\n\
         export default defineBundle([{}, ...teas.map((tea) => ({{ ...{}, id: tea, name: tea.toUpperCase() }}))]);\n",
        spec("menu", "Menu", &[call("chai")]),
        spec("", "", &[ask("How strong?")])
    );
    let files = Folder::with(&[("menu.flow.ts", &module), ("lib/teas.ts", "export const teas = ['chai', 'mate'];")]);
    let turing = MockTuring::start();
    deploy(&files, &turing, "");
    assert_eq!(turing.outline(), ["CHAI", "MATE", "Menu > CHAI"]);
    turing.writes();
    deploy(&files, &turing, "--mode single");
    std::fs::write(files.path("lib/teas.ts"), "export const teas = [];\nthrow new Error('no tea');").unwrap();
    let ran = run(&files, &turing, ".");
    assert!(ran.code == 1 && ran.err.contains("no tea") && ran.err.contains("teas.ts:2"), "{ran:?}");
    assert_eq!(turing.writes(), [""; 0]);
}

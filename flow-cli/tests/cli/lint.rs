use crate::support::{FLOW, Folder, faulty};
use serde_json::{Value, json};

/// Each finding as `file:line:column`.
fn places(findings: &Value) -> Vec<String> {
    let place = |found: &Value| format!("{}:{}:{}", found["file"].as_str().unwrap(), found["line"], found["column"]);
    findings.as_array().unwrap().iter().filter(|found| found["severity"] == "error").map(place).collect()
}

#[test]
fn a_sound_flow_passes_and_a_faulty_one_shows_its_lines() {
    let folder = Folder::with(&[("good.json", FLOW), ("bad.json", &faulty())]);
    let good = folder.run("lint good.json --strict");
    assert_eq!((good.code, good.out.as_str()), (0, "No faults in 1 file.\n"));
    assert_eq!(folder.run("lint good.json --format json").json(), json!([]));

    let bad = folder.run("lint good.json bad.json");
    assert!(bad.code == 1 && bad.out.contains("bad.json:8:36") && bad.out.contains("\"target\": \"ned\""), "{bad:?}");
    folder.run("lint").fails(2, "PATH");
}

#[test]
fn json_has_the_fields_of_the_contract_and_the_same_places_however_the_file_was_saved() {
    let windows = format!("\u{feff}{}", faulty().replace('\n', "\r\n"));
    let folder = Folder::with(&[("a.json", &faulty()), ("b.TXT", &windows)]);
    let findings = folder.run("lint a.json b.TXT --format json").json();
    assert_eq!(places(&findings), ["a.json:8:36", "a.json:9:36", "b.TXT:8:36", "b.TXT:9:36"]);
    let fault = findings.as_array().unwrap().iter().find(|found| found["line"] == 8).unwrap();
    let fields: Vec<&String> = fault.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["file", "code", "severity", "message", "line", "column", "flow", "node", "path", "fixes"]);
    assert_eq!((&fault["flow"], &fault["node"]), (&json!("Tea order"), &json!("start")));
}

#[test]
fn a_folder_yields_its_flows_even_broken_ones_and_nothing_else() {
    let folder = Folder::with(&[
        ("repo/flows/bad.JSON", &faulty()),
        ("repo/flows/cut.json", "{\n  \"nodes\": [ oops"),
        ("repo/package.json", "{\"name\": \"site\"}"),
        ("repo/tsconfig.json", "{ // comments\n}"),
        ("repo/empty.yaml", ""),
        ("repo/node_modules/x/bad.json", &faulty()),
        ("repo/.git/bad.json", &faulty()),
    ]);
    let found = places(&folder.run("lint repo --format json").json());
    assert_eq!(found, ["repo/flows/bad.JSON:8:36", "repo/flows/bad.JSON:9:36", "repo/flows/cut.json:2:14"]);

    let named = folder.run("lint repo/package.json missing.json --format json");
    assert_eq!(
        (named.code, &named.json()[0]["code"], &named.json()[1]["code"]),
        (1, &json!("not-a-flow"), &json!("unreadable"))
    );
}

#[test]
fn a_flow_pasted_with_its_markdown_fence_is_named_as_such() {
    let folder = Folder::with(&[("pasted.json", &format!("\n```json\n{FLOW}```\n"))]);
    let found = folder.run("lint . --format json").json();
    assert_eq!((&found[0]["code"], &found[0]["line"]), (&json!("code-fence"), &json!(2)));
}

#[test]
fn warnings_fail_only_when_strict() {
    let folder = Folder::with(&[("docs/notes.md", "")]);
    let lenient = folder.run("lint docs");
    assert!(lenient.code == 0 && lenient.out.contains("no flow files"), "{lenient:?}");
    assert_eq!(folder.run("lint docs --strict").code, 1);
}

#[test]
fn a_flows_text_stays_text_in_every_format() {
    let hostile = faulty().replace("ned", "\\u001b[2J\\n::error::100%");
    let folder = Folder::with(&[("a,б%.json", &hostile)]);
    for format in ["text", "github"] {
        let out = folder.run(&format!("lint a,б%.json --format {format}")).out;
        assert!(out.contains("100%") && !out.contains('\u{1b}') && !out.contains("\n::error::"), "{out}");
    }
    let github = folder.run("lint ./a,б%.json --format github").out;
    assert!(github.contains("::error file=a%2Cб%25.json,line=8,col=36,title="), "{github}");

    let sarif = folder.run("lint a,б%.json --format sarif").json();
    let result =
        sarif["runs"][0]["results"].as_array().unwrap().iter().find(|result| result.to_string().contains("100%"));
    let place =
        json!({ "artifactLocation": { "uri": "a%2C%D0%B1%25.json" }, "region": { "startLine": 8, "startColumn": 36 } });
    assert_eq!(result.unwrap()["locations"][0]["physicalLocation"], place);
}

#[test]
fn many_files_keep_their_order_and_each_is_checked_once() {
    let (names, text): (Vec<String>, _) = ((0..150).map(|index| format!("all/{index:03}.json")).collect(), faulty());
    let folder = Folder::with(&names.iter().map(|name| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    let found = places(&folder.run("lint all/000.json all ./all/ all/000.json --format json").json());
    let expected: Vec<String> = names.iter().flat_map(|name| [8, 9].map(|line| format!("{name}:{line}:36"))).collect();
    assert_eq!(found, expected);
}

#[test]
fn a_long_line_is_shown_only_around_its_fault() {
    let padding = format!("\"note\": \"{}\",", "é".repeat(16_000));
    let minified = faulty().replace('\n', "").replace("\"edges\"", &format!("{padding}\"edges\""));
    let column = minified.split("\"ned\"").next().unwrap().chars().count() + 1;
    let out = Folder::with(&[("min.json", &minified)]).run("lint min.json").out;
    assert!(out.contains(&format!("min.json:1:{column}\n")) && out.len() < 4000, "{out}");
    let mut lines = out
        .lines()
        .skip_while(|line| !line.contains(&format!(":1:{column}")))
        .skip_while(|line| !line.starts_with("1 |"));
    let (line, marks) = (lines.next().unwrap(), lines.next().unwrap());
    assert!(line.chars().skip(marks.find('^').unwrap()).collect::<String>().starts_with("\"ned\""), "{out}");
}

#[test]
fn text_shows_only_so_many_faults_of_a_file_but_counts_them_all() {
    let folder = Folder::with(&[("bad.json", &faulty())]);
    let all = folder.run("lint bad.json").out;
    let out = folder.run("lint bad.json --max-shown 1").out;
    let hidden = all.matches("-->").count() - 1;
    assert!(out.starts_with("error[") && out.contains(&format!("Not shown: {hidden} more fault")), "{out}");
    assert_eq!((out.matches("-->").count(), out.lines().last()), (1, all.lines().last()));
}

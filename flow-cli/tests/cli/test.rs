use crate::support::Folder;

const BIKE: &str = include_str!("../../../assets/templates/bike-repair.yaml");

const TESTS: &str = "# Ours
tests:
  - name: No repair <needed>
    steps:
      - tool: no_repair # the short way
        at: goodbye
  - name: Stays
    steps:
      - say: hello
        at: welcome
";

fn wrong() -> String {
    TESTS.replace("at: goodbye", "at: booked")
}

#[test]
fn tests_are_found_from_a_flow_themselves_or_a_folder_and_run_once() {
    let elsewhere = format!("file: ../a/bike.chat-flow.yaml\n{TESTS}");
    let files = [
        ("a/bike.chat-flow.yaml", BIKE),
        ("a/bike.tests.yml", TESTS),
        ("b/other.tests.yaml", &elsewhere),
        ("a/x.yaml", BIKE),
    ];
    let folder = Folder::with(&files);
    for paths in ["a", "a/bike.chat-flow.yaml", "a/bike.tests.yml", "a a/bike.chat-flow.yaml", "b"] {
        let ran = folder.run(&format!("test {paths}"));
        assert!(ran.code == 0 && ran.out.ends_with("2 tests passed.\n"), "{paths}: {ran:?}");
        assert!(ran.out.contains("✓ Stays\n  Covered 2 of 7 nodes and 1 of "), "{ran:?}");
    }
    assert!(folder.run("test . --filter STAYS").out.contains("2 tests passed. Covered 2 of 14 nodes"));
    assert_eq!(folder.run("lint a").code, 0);
}

#[test]
fn a_failure_is_shown_at_its_line_in_every_format() {
    let folder = Folder::with(&[("bike.yaml", BIKE), ("bike.tests.yaml", &wrong())]);
    let ran = folder.run("test bike.yaml --junit out/junit.xml");
    assert!(
        ran.code == 1 && ran.out.contains("bike.tests.yaml:5:") && ran.out.ends_with("1 test passed, 1 failed.\n"),
        "{ran:?}"
    );
    for xml in [folder.read("out/junit.xml"), folder.run("test . --format junit").out] {
        assert!(
            xml.contains("failures=\"1\"") && xml.contains("No repair &lt;needed&gt;") && xml.contains("`booked`"),
            "{xml}"
        );
    }
    let report = &folder.run("test . --format json").json()[0];
    assert_eq!((&report["tests"][0]["failure"]["line"], &report["tests"][1]["passed"]), (&5.into(), &true.into()));
}

#[test]
fn nothing_to_run_is_a_failure() {
    let files =
        [("bike.yaml", BIKE), ("a/lost.tests.yaml", TESTS), ("b/slip.tests.yaml", "tets: []"), ("c/x.yaml", BIKE)];
    let folder = Folder::with(&files);
    folder.run("test c").fails(1, "no tests were found");
    let faults = [
        ("bike.yaml", "has no tests"),
        ("a", "with `file:`"),
        ("b", "did you mean `tests`?"),
        ("gone", "cannot be read"),
    ];
    for (path, saying) in faults {
        let ran = folder.run(&format!("test {path}"));
        assert!(ran.code == 1 && ran.out.contains(saying), "{ran:?}");
    }
}

#[test]
fn updating_and_generating_keep_the_comments() {
    let folder =
        Folder::with(&[("bike.yaml", BIKE), ("bike.tests.yaml", &wrong()), ("new.yaml", BIKE), ("other.json", "{}")]);
    assert_eq!((folder.run("test . --update").code, folder.read("bike.tests.yaml")), (0, TESTS.into()));
    let ran = folder.run("test . --generate --format json");
    let is_covered = |file: &serde_json::Value| file["coverage"]["edges"]["uncovered"] == serde_json::json!([]);
    assert!(ran.code == 0 && is_covered(&ran.json()[0]) && is_covered(&ran.json()[1]), "{ran:?}");
    let written = folder.read("bike.tests.yaml");
    assert!(written.starts_with(TESTS) && folder.read("new.tests.yaml").starts_with("tests:"), "{written}");
    assert_eq!((folder.run("test . --generate").code, folder.read("bike.tests.yaml")), (0, written));
}

use crate::support::{BINARY, Folder, Ran};
use std::fs;

const SOUND: &str = "\u{feff}# Tea, as   we wrote it.\r
id: tea\r
version: \"1\"   # the first\r
initial_state: ask\r
variables:\r
  tea: {type: string}   # which one\r
states:\r
  ask:\r
    agent: {prompt: Ask., tools: [note]}\r
    tools:\r
      note: {description: Note the tea., parameters: {tea: {type: string, required: true}}}\r
    transitions: {on_tool_call: {note: goodbye}}\r
  goodbye:\r
    agent: {prompt: \"Enjoy the {tea}.\", tools: []}\r
    transitions: {}";

fn unquoted() -> String {
    SOUND.replace("\"1\"", "1")
}

#[test]
fn a_fix_is_named_then_made_and_nothing_else_changes() {
    let folder = Folder::with(&[("tea.yaml", &unquoted())]);
    let before = folder.run("lint tea.yaml");
    assert!(before.out.contains("(--fix does this)") && before.out.ends_with(" 1 fixable with --fix.\n"), "{before:?}");
    assert_eq!(folder.run("lint tea.yaml --format json").json()[0]["fixes"][0]["certainty"], "sure");
    assert_eq!(folder.read("tea.yaml"), unquoted());

    let fixing = folder.run("lint . --fix --strict");
    assert_eq!((fixing.code, fixing.out.as_str()), (0, "No faults in 1 file. 1 fixed.\n"));
    assert!(fixing.err.contains("fixed[wrong-type] ./tea.yaml:3:10: Put it in quotes"), "{fixing:?}");
    assert_eq!(folder.read("tea.yaml"), SOUND);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn what_is_left_is_reported_and_what_is_silenced_is_not_fixed() {
    let lost = |text: &str| text.replace("note: goodbye", "note: somewhere_else");
    let folder = Folder::with(&[("a/tea.yaml", &lost(&unquoted())), ("b/tea.yaml", &unquoted())]);
    let ran = folder.run("lint a --fix --format json");
    assert!(ran.code == 1 && ran.out.contains("unknown-target") && !ran.out.contains("wrong-type"), "{ran:?}");
    assert_eq!(folder.read("a/tea.yaml"), lost(SOUND));

    let code = &folder.run("lint b --format json").json()[0]["code"];
    fs::write(folder.path("b/turnwise.toml"), format!("lint.silence = [{code}]")).unwrap();
    assert_eq!(folder.run("lint b --fix").out, "No faults in 1 file. 1 silenced.\n");
    assert_eq!(folder.read("b/tea.yaml"), unquoted());
}

#[test]
fn standard_input_comes_back_fixed() {
    let folder = Folder::with(&[("bad.yaml", &unquoted()), ("good.yaml", SOUND)]);
    for name in ["bad.yaml", "good.yaml"] {
        let input = fs::File::open(folder.path(name)).unwrap();
        let ran = Ran::of(folder.command(BINARY).args(["lint", "-", "--fix"]).stdin(input));
        assert!(ran.code == 0 && ran.out == SOUND && ran.err.contains("No faults"), "{ran:?}");
    }
    folder.run("lint - good.yaml --fix").fails(2, "the only path");
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept_and_a_read_only_file_is_left_alone() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.yaml", &unquoted()), ("locked.yaml", &unquoted())]);
    symlink("real.yaml", folder.path("link.yaml")).unwrap();
    fs::set_permissions(folder.path("real.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(folder.path("locked.yaml"), fs::Permissions::from_mode(0o444)).unwrap();

    let ran = folder.run("lint link.yaml locked.yaml --fix");
    assert!(ran.code == 1 && ran.out.contains("error[unwritable]") && ran.out.contains("1 fixed."), "{ran:?}");
    assert!(folder.path("link.yaml").is_symlink());
    assert_eq!((folder.read("real.yaml"), folder.read("locked.yaml")), (SOUND.into(), unquoted()));
    assert_eq!(folder.path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

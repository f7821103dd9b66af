use crate::support::{BINARY, Folder, Ran};
use std::path::Path;

/// Runs a script as a user would, with `turnwise` on the path.
#[track_caller]
fn shell(folder: &Folder, script: &str) -> String {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let prelude = "set -e; git config --global user.name Tester; git config --global user.email tester@example.com";
    let ran = Ran::of(folder.command("bash").env("PATH", path).args(["-c", &format!("{prelude}\n{script}")]));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.out
}

#[test]
fn the_recipe_of_each_format_passes_in_a_new_project() {
    for (format, example, steps) in [
        ("turing", "returns.flow.ts", 3),
        ("superdialog", "parcel-redelivery.json", 2),
        ("vfdl", "bike-repair.yaml", 2),
    ] {
        let folder = Folder::with(&[]);
        let told = shell(&folder, &format!("turnwise init bot --format {format}"));
        assert!(told.contains(&format!("Created flows/{example}")) && told.contains("turnwise edit flows"), "{told}");
        let recipe = folder.read("bot/.github/workflows/flows.yml");
        let commands: Vec<&str> = recipe.lines().filter_map(|line| line.trim().strip_prefix("- run: ")).collect();
        assert_eq!(commands.len(), steps);
        shell(&folder, &format!("cd bot\n{}", commands.join("\n")));
        assert_eq!(folder.path("bot/dist/returns.chat-flow.json").exists(), format == "turing");
        assert_eq!(shell(&folder, "turnwise init bot"), "Everything is set up already.\n");
    }
}

#[test]
fn each_template_can_be_added_and_passes_the_projects_checks() {
    let folder = Folder::with(&[]);
    let help = shell(&folder, "turnwise init --help");
    for template in api_server::templates::TEMPLATES {
        assert!(help.contains(&format!("- {}:", template.id)), "{help}");
        let told = shell(&folder, &format!("turnwise init --template {}", template.id));
        assert!(told.contains(&format!("Created flows/{}.tests.yaml", template.id)), "{told}");
    }
    let told =
        shell(&folder, "turnwise lint --strict flows 2>&1; turnwise test flows; turnwise build flows --out dist");
    assert!(told.contains("No faults in 8 files") && told.contains("40 tests passed"), "{told}");

    std::fs::remove_file(folder.path("flows/table-booking.tests.yaml")).unwrap();
    assert_eq!(shell(&folder, "turnwise init --template table-booking"), "Everything is set up already.\n");
}

#[test]
fn a_clone_gets_only_gits_settings_and_then_merges_two_changes_of_one_line() {
    let folder = Folder::with(&[]);
    let told = shell(
        &folder,
        "turnwise init bot >/dev/null; cd bot; git add .; git commit -qm Start; git clone -q . ../clone; cd ../clone
         turnwise init; git status --short",
    );
    assert!(
        told.starts_with("Set merge.turnwise.driver") && !told.contains("Created") && !told.contains("??"),
        "{told}"
    );

    let file = "clone/flows/returns.flow.ts";
    let text = folder.read(file);
    let line = text.lines().find(|line| line.contains("description: \"")).unwrap();
    let opened = |line: &str| line.replacen(": \"", ": \"Note: ", 1);
    let closed = |line: &str| line.replacen("\",", " Thank you.\",", 1);
    let write = |new: String| std::fs::write(folder.path(file), text.replacen(line, &new, 1)).unwrap();
    write(opened(line));
    shell(&folder, "cd clone; git checkout -qb other; git commit -qam Theirs; git checkout -q -");
    write(closed(line));
    let difference = shell(&folder, "cd clone; git diff; git commit -qam Ours; git merge -q --no-edit other");
    assert!(difference.contains("1 change"), "{difference}");
    assert_eq!(folder.read(file), text.replacen(line, &opened(&closed(line)), 1));
}

#[test]
fn a_module_that_computes_its_flow_is_compared_and_merged_by_lines() {
    let code = "import { nodes } from './parts.js';\nconst name = 'Tea';\n\nconst edges = [];\n\
                export default { name: name.trim(), nodes: [...nodes], edges };\n";
    let folder = Folder::with(&[("flows/tea.flow.ts", code)]);
    let difference = shell(
        &folder,
        "turnwise init >&2; git add .; git commit -qm Start; git checkout -qb other
         change() { sed \"$1\" flows/tea.flow.ts >changed; mv changed flows/tea.flow.ts; }
         change s/Tea/Chai/; git commit -qam Theirs; git checkout -q -
         change s/trim/trimEnd/; git diff; git commit -qam Ours; git merge -q --no-edit other",
    );
    assert!(difference.contains("\n+export default { name: name.trimEnd()"), "{difference}");
    assert_eq!(folder.read("flows/tea.flow.ts"), code.replace("Tea", "Chai").replace("trim", "trimEnd"));
}

#[test]
fn what_is_there_already_stays() {
    let held = [
        ("turnwise.toml", "# Ours\n"),
        (".gitattributes", "*.flow.ts -merge"),
        ("flows/tea.json", crate::support::FLOW),
    ];
    let folder = Folder::with(&held);
    let driver = shell(
        &folder,
        "git init -q; git config diff.turnwise.command ours; turnwise init >&2; git config diff.turnwise.command",
    );
    assert_eq!((driver.as_str(), folder.read("turnwise.toml").as_str()), ("ours\n", "# Ours\n"));
    assert!(folder.read(".gitattributes").starts_with("*.flow.ts -merge\nflows/**/*.json merge=turnwise"));
    assert!(!folder.path("flows/returns.flow.ts").exists());
}

#[test]
fn bash_completes_commands_flags_and_formats() {
    let script = r#"set +e; source <(turnwise completions bash)
        complete=$(complete -p turnwise | sed -E 's/.*-F ([^ ]+).*/\1/')
        offer() { COMP_WORDS=(turnwise "$@"); COMP_CWORD=$#; $complete turnwise "${!#}" "${COMP_WORDS[$#-1]}"; echo "${COMPREPLY[@]}"; }
        offer pu; offer pull --dra; offer init --format s"#;
    assert_eq!(shell(&Folder::with(&[]), script), "push pull\n--draft\nsuperdialog\n");
}

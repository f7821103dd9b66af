//! The rules of `docs/architecture.md` that the compiler does not hold.

use flow_core::dialect::DIALECTS;
use std::path::{Path, PathBuf};

/// What may name a format outside its folder.
const MAY_NAME_A_FORMAT: [&str; 6] = [
    "flow-core/src/dialect/mod.rs",
    "flow-core/src/lib.rs",
    // The package that flows in TypeScript import.
    "flow-core/src/syntax/typescript/mod.rs",
    "api-server/src/templates.rs",
    // Deploying is to Turing alone.
    "api-server/src/deploy",
    "api-server/src/routes/deploy.rs",
];

fn files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// The lines of code below `folder` that have one of `words` in any letter case, apart from comments and unit tests.
fn lines_with(folder: &str, words: &[&str], is_exempt: impl Fn(&Path) -> bool) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (mut sources, mut found) = (files(&root.join(folder)), Vec::new());
    sources.retain(|path| path.extension().is_some_and(|ending| ending == "rs") && !path.ends_with("tests.rs"));
    assert!(!sources.is_empty(), "{folder} has no code");
    for path in sources {
        let (name, text) = (path.strip_prefix(&root).unwrap(), std::fs::read_to_string(&path).unwrap());
        let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        for line in code.filter(|_| !is_exempt(name)) {
            let lower = line.to_lowercase();
            let starts_word = |(at, _): (usize, &str)| !lower[..at].ends_with(char::is_alphabetic);
            if words.iter().any(|word| lower.match_indices(word).any(starts_word)) {
                found.push(format!("{}: {}", name.display(), line.trim()));
            }
        }
    }
    found
}

#[test]
fn only_its_own_folder_names_a_format() {
    for dialect in DIALECTS {
        let home = format!("flow-core/src/dialect/{}", dialect.id());
        let ids: Vec<&str> = dialect.formats().iter().map(|format| format.id).chain([dialect.id()]).collect();
        let is_exempt =
            |path: &Path| path.starts_with(&home) || MAY_NAME_A_FORMAT.iter().any(|it| path.starts_with(it));
        for folder in ["flow-core/src", "editor-ui/src", "api-server/src"] {
            assert_eq!(lines_with(folder, &ids, is_exempt), [""; 0]);
        }
        assert!(!lines_with(&home, &ids, |_| false).is_empty());
    }
}

#[test]
fn the_core_does_no_io_and_reads_no_clock() {
    let outside =
        ["std::fs", "std::net", "std::env", "std::process", "std::thread", "instant::now", "systemtime", "println!"];
    assert_eq!(lines_with("flow-core/src", &outside, |_| false), [""; 0]);
}

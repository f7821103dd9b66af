//! Having git merge and compare flows by their meaning.

use crate::failure::{Failure, Outcome, because, note};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Output};

const DRIVERS: &str = "merge=turnwise diff=turnwise";
/// The files beside a flow are merged by lines.
const PLAIN: &str = "!merge !diff";

/// The later line wins.
const ATTRIBUTES: [(&str, &str); 8] = [
    ("*.flow.ts", DRIVERS),
    ("flows/**/*.json", DRIVERS),
    ("flows/**/*.yaml", DRIVERS),
    ("flows/**/*.yml", DRIVERS),
    ("*.tests.yaml", PLAIN),
    ("*.tests.yml", PLAIN),
    ("*.layout.json", PLAIN),
    ("*.turnwise", "merge=union"),
];

const SETTINGS: [(&str, &str); 2] = [
    ("merge.turnwise.driver", "turnwise merge %O %A %B --marker-size %L --path %P"),
    ("diff.turnwise.command", "turnwise diff"),
];

/// Adds a line to `done` for each thing that was missing.
pub fn set_up(folder: &Path, done: &mut Vec<String>) -> Outcome {
    add_attributes(&folder.join(".gitattributes"), done).map_err(because("cannot write .gitattributes"))?;
    let git = |arguments: &[&str]| {
        let run = Command::new("git").current_dir(folder).args(arguments).output();
        run.map_err(because("cannot run git, so its drivers are not set; install it and run this again"))
    };
    let require = |Output { status, stderr, .. }| match status.success() {
        true => Ok(()),
        false => Err(Failure::Fault(format!("git's drivers are not set: {}", String::from_utf8_lossy(&stderr).trim()))),
    };
    let within = git(&["rev-parse", "--show-prefix"])?;
    if !within.status.success() {
        require(git(&["init", "--quiet"])?)?;
        done.push("Made a git repository".into());
    } else if !within.stdout.trim_ascii().is_empty() && !done.is_empty() {
        note("GitHub runs only the workflows at the top of a repository, so move flows.yml there");
    }
    for (name, value) in SETTINGS {
        if !git(&["config", "--get", name])?.status.success() {
            require(git(&["config", "--local", name, value])?)?;
            done.push(format!("Set {name} in git's settings"));
        }
    }
    Ok(())
}

/// A pattern that the file has already keeps its attributes.
fn add_attributes(path: &Path, done: &mut Vec<String>) -> std::io::Result<()> {
    // Git does not follow such a link either.
    if path.is_symlink() {
        return Err(std::io::Error::other("it is a link to another file"));
    }
    let held = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read?,
    };
    let held = String::from_utf8_lossy(&held);
    let is_held = |pattern| held.lines().any(|line| line.split_whitespace().next() == Some(pattern));
    let missing = ATTRIBUTES.iter().filter(|(pattern, _)| !is_held(*pattern));
    let lines: String = missing.map(|(pattern, attributes)| format!("{pattern} {attributes}\n")).collect();
    if !lines.is_empty() {
        let opening = if held.is_empty() || held.ends_with('\n') { "" } else { "\n" };
        write!(fs::File::options().create(true).append(true).open(path)?, "{opening}{lines}")?;
        done.push(if held.is_empty() { "Created .gitattributes" } else { "Added to .gitattributes" }.into());
    }
    Ok(())
}

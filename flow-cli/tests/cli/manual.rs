//! The manual's links lead somewhere, and its commands and flags are those of the binary.

use crate::support::Folder;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Page {
    anchors: BTreeSet<String>,
    links: Vec<String>,
    /// Each span of code, and each line of a block.
    code: Vec<String>,
}

impl Page {
    fn read(text: &str) -> Self {
        let (mut page, mut words) = (Self::default(), String::new());
        for event in TextMergeStream::new(Parser::new_ext(text, Options::ENABLE_TABLES)) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)) => words.clear(),
                Event::End(TagEnd::Heading(_)) => drop(page.anchors.insert(anchor_of(&words))),
                Event::End(TagEnd::CodeBlock) => page.code.extend(words.lines().map(String::from)),
                Event::Text(text) => words.push_str(&text),
                Event::Code(code) => {
                    words.push_str(&code);
                    page.code.push(code.into_string());
                }
                _ => {}
            }
        }
        page
    }
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize().unwrap()
}

fn pages() -> BTreeMap<PathBuf, Page> {
    let manual = walkdir::WalkDir::new(root().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let files = manual.chain(["README.md", "CHANGELOG.md"].map(|name| root().join(name)));
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    files.map(|file| (file.clone(), Page::read(&std::fs::read_to_string(file).unwrap()))).collect()
}

fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| word.starts_with("--") && word.len() > 2)
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_every_page_is_linked() {
    let (pages, mut faults) = (pages(), Vec::new());
    let mut unlinked: BTreeSet<&PathBuf> = pages.keys().filter(|file| file.starts_with(root().join("docs"))).collect();
    for (file, page) in &pages {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { Ok(file.clone()) } else { file.with_file_name(path).canonicalize() };
            let has_anchor = |target: &PathBuf| pages.get(target).is_some_and(|page| page.anchors.contains(anchor));
            match &target {
                Ok(target) if anchor.is_empty() || has_anchor(target) => {
                    unlinked.retain(|page| *page != target || target == file);
                }
                _ => faults.push(format!("{}: {link} leads nowhere", file.display())),
            }
        }
    }
    faults.extend(unlinked.iter().map(|file| format!("no page links to {}", file.display())));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_commands_and_flags_are_those_of_the_binary() {
    let (folder, pages, mut faults) = (Folder::with(&[]), pages(), Vec::new());
    let (mut helps, mut named) = (BTreeMap::new(), BTreeSet::new());
    for (file, line) in pages.iter().flat_map(|(file, page)| page.code.iter().map(move |line| (file, line))) {
        named.extend(flags_in(line));
        for call in line.split(" | ").flat_map(|part| part.split(" && ")) {
            let Some(words) = call.strip_prefix("turnwise ") else { continue };
            let command = words.split(' ').next().filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()));
            let command = command.unwrap_or("serve");
            let help = helps.entry(command).or_insert_with(|| folder.run(&format!("{command} --help")).out);
            let is_known = |flag: &str| flag == "--version" || flags_in(help).any(|known| known == flag);
            if help.is_empty() || !flags_in(words).all(is_known) {
                faults.push(format!("{}: `{call}` is wrong usage", file.display()));
            }
        }
    }
    for (command, help) in &helps {
        let unnamed = flags_in(help).filter(|flag| !named.contains(flag));
        faults.extend(unnamed.map(|flag| format!("the manual lacks `{command} {flag}`")));
    }
    assert!(helps.len() > 20 && faults.is_empty(), "{}", faults.join("\n"));
}

use super::*;
use crate::support::{BINARY, FLOW};
use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_change_to_a_flow_or_an_import_is_built_and_an_error_is_outlived() {
    let folder = Folder::with(&[("flows/a.flow.ts", &named("import { name } from '../lib/name.js';", "name"))]);
    let mut command = folder.command(BINARY);
    command.args(["build", "flows", "--watch"]).stdout(Stdio::null());
    let _watching = Watching(command.stderr(fs::File::create(folder.path("log")).unwrap()).spawn().unwrap());
    let shows = |file: &str, text: &str| {
        let began = Instant::now();
        while !fs::read_to_string(folder.path(file)).is_ok_and(|found| found.contains(text)) {
            assert!(began.elapsed() < Duration::from_secs(60), "{file} lacks {text}: {}", folder.read("log"));
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    let save = |file: &str, text: &str| {
        fs::create_dir_all(folder.path(file).parent().unwrap()).unwrap();
        fs::write(folder.path("draft"), text).unwrap();
        fs::rename(folder.path("draft"), folder.path(file)).unwrap();
    };
    shows("log", "no such file");
    save("lib/name.ts", "export const name = 'First';");
    shows("dist/a.chat-flow.json", "First");
    save("lib/name.ts", "export const name = ;");
    shows("log", "(lib/name.ts:1)");
    fs::remove_dir_all(folder.path("lib")).unwrap();
    save("lib/name.ts", "export const name = 'Second';");
    shows("dist/a.chat-flow.json", "Second");
    fs::write(folder.path("lib/name.ts"), "export const name = 'Third';").unwrap();
    shows("dist/a.chat-flow.json", "Third");
    save("flows/b.flow.json", FLOW);
    shows("dist/b.chat-flow.json", "Tea order");
    save("flows/a.flow.ts", &named("", "'Own'"));
    shows("dist/a.chat-flow.json", "Own");
}

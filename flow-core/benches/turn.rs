//! Times a turn here and in the `superdialog` package, on the same seeded conversations with the same scripted judge.
//!
//! It needs `TURNWISE_TEST_PYTHON` and `TURNWISE_CORPUS`. Neither side is timed on loading a flow or on starting.

#[path = "../tests/core/superdialog/dialogues.rs"]
mod dialogues;
#[path = "../tests/core/superdialog/package.rs"]
mod package;

use dialogues::{Case, Manner};
use flow_core::run::Conversation;
use std::path::Path;
use std::time::{Duration, Instant};

/// Ours are too short to time in one go.
const ROUNDS: u32 = 50;

fn seconds_here(case: &Case) -> f64 {
    let mut spent = Duration::ZERO;
    for dialogue in (0..ROUNDS).flat_map(|_| &case.dialogues) {
        let (start, turns) = dialogue.exchanges.split_first().unwrap();
        let (mut conversation, _) = Conversation::start(&case.program, dialogue.setup(), &mut start.replay()).unwrap();
        let began = Instant::now();
        for turn in turns {
            let progress = conversation.send(turn.event.clone().unwrap(), &mut turn.replay()).unwrap();
            assert!(std::hint::black_box(progress).asked.is_none());
        }
        spent += began.elapsed();
    }
    (spent / ROUNDS).as_secs_f64()
}

fn main() {
    let Some(python) = package::python() else { return };
    let Some(corpus) = std::env::var_os("TURNWISE_CORPUS") else {
        return eprintln!("skipped: TURNWISE_CORPUS is not set");
    };
    let folder = Path::new(&corpus).join("superdialog");
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> =
        names.filter(|name| name.ends_with(".json") && !name.ends_with(".playbook.json")).collect();
    names.sort();
    let manner =
        Manner { conversations: 100, turns: 20, wildness: 0.0, explores: false, variables: serde_json::json!({}) };
    let record = |name: &String| dialogues::record(&std::fs::read_to_string(folder.join(name)).unwrap(), 1, &manner);
    let cases: Vec<Case> = names.iter().map(record).collect();

    let held = dialogues::held_by_package(&python, &cases, true);
    println!("{:<28} {:>6} {:>14} {:>16} {:>8}", "flow", "turns", "Turnwise (µs)", "superdialog (µs)", "ratio");
    for ((name, case), held) in names.iter().zip(&cases).zip(held) {
        let (mut turns, mut theirs) = (0, 0.0);
        for (dialogue, held) in case.dialogues.iter().zip(held.as_array().unwrap()) {
            for (index, ours) in dialogue.seen.iter().enumerate() {
                let is_alike = |part| ours[part] == held["seen"][index][part];
                assert!(["node", "edges", "said", "variables"].into_iter().all(is_alike), "{name} went another way");
            }
            turns += dialogue.exchanges.len() - 1;
            theirs += held["seconds"].as_f64().unwrap();
        }
        let [ours, theirs] = [seconds_here(case), theirs].map(|seconds| seconds * 1e6 / turns as f64);
        println!("{name:<28} {turns:>6} {ours:>14.2} {theirs:>16.1} {:>7.0}x", theirs / ours);
    }
}

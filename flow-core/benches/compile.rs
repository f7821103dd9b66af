//! Times compiling `golf_booking.json` to a playbook here and in the `superdialog` package.
//!
//! It needs `TURNWISE_TEST_PYTHON` and `TURNWISE_CORPUS`. Each side goes from a loaded flow to a playbook in memory.

#[path = "../tests/core/superdialog/package.rs"]
mod package;

use flow_core::superdialog::{Flow, compile_flow};
use serde_json::json;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

const ROUNDS: usize = 300;

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

fn main() {
    let Some(python) = package::python() else { return };
    let Some(corpus) = std::env::var_os("TURNWISE_CORPUS") else {
        return eprintln!("skipped: TURNWISE_CORPUS is not set");
    };
    let text = std::fs::read_to_string(Path::new(&corpus).join("superdialog/golf_booking.json")).unwrap();
    let flow = Flow::load(&text).unwrap();
    let round = |_| {
        let began = Instant::now();
        drop(black_box(compile_flow(black_box(&flow)).unwrap()));
        began.elapsed().as_secs_f64()
    };
    let ours = median((0..ROUNDS).map(round).collect()) * 1e6;
    let asked = json!({ "time": flow.to_value(), "rounds": ROUNDS });
    let theirs = package::ask(&python, include_str!("../tests/core/superdialog/compile.py"), &asked);
    let theirs = median(theirs.iter().map(|seconds| seconds.as_f64().unwrap()).collect()) * 1e6;
    println!("{:<28} {:>14} {:>16} {:>8}", "flow", "Turnwise (µs)", "superdialog (µs)", "ratio");
    println!("{:<28} {ours:>14.1} {theirs:>16.1} {:>7.1}x", "golf_booking.json", theirs / ours);
}

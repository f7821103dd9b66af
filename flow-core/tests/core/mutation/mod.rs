//! Each kind of fault is seeded at random places in sound flows, and must be found there, once, and be mended cleanly.
//!
//! The YAML files here hold, for each format, the pieces that flows are made of and the table of faults.

mod flows;
mod slips;
mod verdict;

use crate::support::corpus;
use fastrand::Rng;
use flow_core::check::{Rule, reading};
use flows::{Kit, Plan};
use std::collections::BTreeSet;
use verdict::Seeded;

/// Enough for each fault to be written in each syntax and form.
const TRIALS: u64 = 4;

fn seeds_each_fault(format: &str) {
    let (kit, mut failures) = (Kit::read(format), Vec::new());
    for (index, fault) in kit.faults.iter().enumerate() {
        for trial in (0..TRIALS).filter(|trial| fault.only.is_none_or(|form| form == kit.form(*trial))) {
            let plan = Plan::around(&kit, &fault.piece, trial, &mut Rng::with_seed(index as u64 * TRIALS + trial));
            let node = fault.at.as_ref().map(|id| plan.named(id));
            let (sound, faulty) = (plan.text(&fault.setup), plan.text(&[&fault.setup[..], &fault.change].concat()));
            let before = if fault.setup.is_empty() { Vec::new() } else { verdict::lint(&sound) };
            let seeded =
                Seeded { sound: &sound, before: &before, faulty, code: &fault.code, node, is_undone: fault.undone };
            failures.extend(seeded.failure().map(|why| format!("{} {:?}: {why}", fault.code, fault.change)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn seeds_each_slip(format: &str) {
    let kit = Kit::read(format);
    let made = (0..TRIALS).map(|trial| (format!("flow {trial}"), Plan::of_every_piece(&kit, trial).text(&[])));
    let flows: Vec<_> = made.chain(corpus(format)).map(|(name, text)| (name, verdict::lint(&text), text)).collect();
    let mut failures = Vec::new();
    for (index, slip) in kit.slips.iter().enumerate() {
        let (mut random, mut seeded) = (Rng::with_seed(index as u64), 0);
        for (name, before, text) in &flows {
            let Some(seed) = slip.seed(text, before, &mut random) else { continue };
            failures.extend(seed.failure().map(|why| format!("{slip:?} in {name}: {why}")));
            seeded += 1;
        }
        assert!(seeded > 0, "{slip:?} has no place in any flow");
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn the_flows_have_no_findings_before_a_fault_is_seeded() {
    for kit in ["turing", "superdialog", "vfdl"].map(Kit::read) {
        for trial in 0..2 * TRIALS {
            let text = Plan::of_every_piece(&kit, trial).text(&[]);
            let found = verdict::lint(&text);
            assert!(found.is_empty(), "{}", verdict::described(&found));
        }
    }
}

#[test]
fn faults_in_turing_flows_are_found_and_mended() {
    seeds_each_fault("turing");
}

#[test]
fn faults_in_superdialog_flows_are_found_and_mended() {
    seeds_each_fault("superdialog");
}

#[test]
fn faults_in_vfdl_flows_are_found_and_mended() {
    seeds_each_fault("vfdl");
}

#[test]
fn slips_anywhere_in_turing_flows_are_found_and_mended() {
    seeds_each_slip("turing");
}

#[test]
fn slips_anywhere_in_superdialog_flows_are_found_and_mended() {
    seeds_each_slip("superdialog");
}

#[test]
fn slips_anywhere_in_vfdl_flows_are_found_and_mended() {
    seeds_each_slip("vfdl");
}

#[test]
fn each_rule_is_seeded() {
    // Their faults lie in the text, in a shape that pieces are not written in, or in a flow as a whole.
    const TESTED_BY_EXAMPLE: &str = "repeated-key misread-value dropped-on-import unknown-source invalid-definition type-mismatch \
         nothing-recorded unknown-key";
    let kits = ["turing", "superdialog", "vfdl"].map(Kit::read);
    let is_seeded = |code: &str| {
        kits.iter().any(|kit| kit.faults.iter().any(|it| it.code == code) || kit.slips.iter().any(|it| it.code == code))
    };
    let codes = Rule::all().filter(|rule| !reading::RULES.contains(rule)).map(|rule| rule.code);
    let unseeded: BTreeSet<&str> = codes.filter(|code| !is_seeded(code)).collect();
    assert_eq!(unseeded, TESTED_BY_EXAMPLE.split(' ').collect());
}

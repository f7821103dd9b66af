//! Our conversations beside those of the real `superdialog` package.

use super::dialogues::{Case, Manner, held_by_package, record};
use super::{REACT_FLOW, package, rendering, tangles, template};
use crate::support::corpus;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

fn manner(conversations: usize, turns: usize) -> Manner {
    Manner { conversations, turns, wildness: 0.12, explores: true, variables: json!({ "phone": "+919876543210" }) }
}

/// The first turn of each conversation in which the two differ.
fn differences<'a>(name: &'a str, case: &'a Case, held: &'a Json) -> impl Iterator<Item = String> + 'a {
    case.dialogues.iter().enumerate().filter_map(move |(index, dialogue)| {
        dialogue.seen.iter().enumerate().find_map(|(turn, ours)| {
            let theirs = &held[index]["seen"][turn];
            let parts = ["node", "has_ended", "edges", "said", "requests", "offered", "variables"];
            let part =
                parts.into_iter().find(|part| ours[part] != theirs[part]).or((ours != theirs).then_some("fault"))?;
            let (ours, theirs) = (ours[part].to_string(), theirs[part].to_string());
            let alike = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
            let near = |text: &str| text.chars().skip(alike.saturating_sub(80)).take(240).collect::<String>();
            Some(format!(
                "{name}, conversation {index}, turn {turn}, {part}\n  ours:   {}\n  theirs: {}",
                near(&ours),
                near(&theirs)
            ))
        })
    })
}

fn nodes_reached(case: &Case) -> usize {
    let turns = || case.dialogues.iter().flat_map(|dialogue| &dialogue.seen);
    let passed = turns().filter_map(|turn| turn["edges"].as_array()).flatten().map(|edge| &edge[1]);
    passed.chain(turns().map(|turn| &turn["node"])).filter_map(Json::as_str).collect::<BTreeSet<_>>().len()
}

#[test]
fn conversations_go_as_in_the_package() {
    let Some(python) = package::python() else { return };
    let (mut names, mut cases) = (Vec::new(), Vec::new());
    for (name, text) in corpus("superdialog") {
        let nodes = super::parsed(&text)["nodes"].as_array().unwrap().len();
        let case = record(&text, 1, &if nodes > 10 { manner(350, 24) } else { manner(100, 10) });
        let (turns, reached) = (case.dialogues.iter().map(|it| it.seen.len()).sum::<usize>(), nodes_reached(&case));
        eprintln!("{name}: {} conversations, {turns} turns, {reached} of {nodes} nodes", case.dialogues.len());
        assert!(reached * 4 >= nodes * 3);
        names.push(name);
        cases.push(case);
    }
    let own = [("the template", template()), ("the export", REACT_FLOW)]
        .map(|(name, it)| (name.into(), record(it, 2, &manner(30, 12))));
    let tangles = (0..300).map(|seed| (format!("tangle {seed}"), record(&tangles::tangle(seed), seed, &manner(3, 12))));
    let once = Manner { variables: rendering::variables(), ..manner(1, 0) };
    let lines = rendering::samples().map(|(source, _)| (source.into(), record(&rendering::saying(source), 0, &once)));
    for (name, case) in own.into_iter().chain(tangles).chain(lines) {
        names.push(name);
        cases.push(case);
    }
    let held = held_by_package(&python, &cases, false);
    assert_eq!(held.len(), cases.len());
    let compared = names.iter().zip(&cases).zip(&held);
    let found: Vec<String> = compared.flat_map(|((name, case), held)| differences(name, case, held)).collect();
    eprintln!("{} conversations compared", cases.iter().map(|case| case.dialogues.len()).sum::<usize>());
    assert!(found.is_empty(), "{} differ:\n{}", found.len(), found[..found.len().min(60)].join("\n"));
}

//! What holds for every flow in every other format.

use super::*;
use crate::superdialog::package;
use flow_core::testing::{Runner, Suite};
use flow_core::view::Role;
use std::collections::HashSet;

const PROMPTS: &[&str] = &[
    "aiInstruction",
    "systemInstruction",
    "instruction",
    "instructions",
    "static_text",
    "system_prompt",
    "prompt",
    "base_system_prompt",
];

#[test]
fn every_flow_converts_to_every_format_of_the_other_dialects_with_no_error() {
    for (name, text) in flows() {
        let source = Document::open(&text).unwrap();
        let targets: Vec<_> = source.targets().into_iter().skip(source.dialect().formats().len()).collect();
        assert!(targets.len() >= 3, "{name}");
        for format in targets {
            if format.id == "playbook" {
                let converted =
                    source.convert(&name, format.id, None).unwrap_or_else(|error| panic!("{name}: {error}"));
                assert!(converted.files[0].text.contains("checkpoints"), "{name}");
                continue;
            }
            let case = Case::new(&name, &text, format.id);
            assert!(case.result.dialect().formats().contains(format), "{}", case.name);
            assert_eq!(case.found(Severity::Error), [""; 0], "{}", case.name);
        }
    }
}

#[test]
fn converting_brings_few_warnings() {
    let is_expected = |code: &str| ["maybe-unset-variable", "unreachable-node", "unknown-call"].contains(&code);
    for case in cases() {
        let warnings = case.found(Severity::Warning);
        let odd: Vec<_> = warnings.iter().filter(|warning| !is_expected(warning.split(':').next().unwrap())).collect();
        assert!(odd.is_empty(), "{}: {odd:?}", case.name);
    }
}

#[test]
fn every_prompt_is_still_there() {
    for case in cases() {
        let written = all_letters(&case.result);
        let prompts = case.source.root().descendants().filter(|at| PROMPTS.contains(&at.name()));
        // A persona that no node takes on says nothing in the source either.
        let personas = case.source.root().descendants().filter(|at| at.name() == "personaId");
        let personas: HashSet<_> = personas.filter_map(|at| at.as_str()).collect();
        let is_said = |at: &flow_core::tree::At<'_>| {
            at.name() != "systemInstruction" || personas.contains(at.parent().unwrap().text("id").unwrap())
        };
        for stretch in prompts.filter(is_said).filter_map(|at| at.as_str()).flat_map(stretches) {
            assert!(written.contains(&stretch), "{}: {stretch}", case.name);
        }
    }
}

/// The ids of the endings that generated conversations reach from the start of the first flow.
fn endings_reached(document: &Document) -> HashSet<String> {
    let (runner, flow) = (Runner::new(document).unwrap(), &document.view().flows()[0]);
    let tests = runner.generate(&Suite::default()).tests;
    let whole = tests.iter().filter(|test| test.start.is_none() && test.flow.is_none() && test.variables.is_empty());
    let visited = whole.flat_map(|test| runner.run(test, &Default::default()).nodes);
    let endings = visited.filter_map(|key| flow.node(key)).filter(|node| node.role == Role::End);
    endings.map(|node| letters(&node.id)).collect()
}

#[test]
fn conversations_reach_the_endings_that_they_reached_before() {
    let (mut missed, mut count) = (Vec::new(), 0);
    for (name, text) in flows() {
        let before = endings_reached(&Document::open(&text).unwrap());
        for case in others(&name, &text) {
            count += before.len();
            missed.extend(before.difference(&endings_reached(&case.result)).map(|id| format!("{}: {id}", case.name)));
        }
    }
    assert_eq!(missed, [""; 0]);
    assert!(count > 30, "{count}");
}

#[test]
fn the_package_loads_and_lints_what_is_converted_for_it() {
    let Some(python) = package::python() else { return };
    let mut texts: Vec<(String, String)> = Vec::new();
    let made_up =
        (0..100).flat_map(|seed| [random::turing(seed), random::vfdl(seed)]).map(|text| ("random".into(), text));
    for (name, text) in flows().into_iter().chain(made_up) {
        for case in others(&name, &text).into_iter().filter(|case| case.to == "superdialog") {
            texts.push((case.name.clone(), case.text().into()));
            let templates = case.result.root().descendants().filter_map(|at| match at.name() {
                "guard" => Some(format!("{{{{ {} }}}}", at.as_str()?)),

                "instruction" | "condition" | "system_prompt" | "body_template" => {
                    at.as_str().filter(|text| text.contains('{')).map(String::from)
                }
                _ => None,
            });
            texts.extend(templates.map(|template| (case.name.clone(), format!("compiles {template}"))));
            texts.push((name.clone(), Case::new(&name, &text, "react-flow").text().into()));
        }
    }
    let asked = texts.iter().map(|(_, text)| text.as_str()).collect();
    let verdicts = package::ask(&python, include_str!("../superdialog/load.py"), &asked);
    assert_eq!(verdicts.len(), texts.len());
    for ((name, text), verdict) in texts.iter().zip(verdicts) {
        assert!(verdict == true || verdict["issues"] == serde_json::json!([]), "{name}: {verdict}\n{text}");
    }
}

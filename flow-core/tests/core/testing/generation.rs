use super::flows;
use flow_core::Document;
use flow_core::testing::{Coverage, Runner, Suite};
use std::collections::HashSet;

#[test]
fn generated_tests_pass_and_cover_nearly_every_edge() {
    let mut poor = Vec::new();
    for (name, text) in flows() {
        let document = Document::open(&text).unwrap();
        let runner = Runner::new(&document).unwrap();
        let generated = runner.generate(&Suite::default());
        let suite = Suite::read(&Suite { tests: generated.tests, ..Suite::default() }.to_yaml()).unwrap();
        let results: Vec<_> = suite.tests.iter().map(|test| runner.run(test, &suite.mocks)).collect();
        assert!(results.iter().all(|result| result.passed()), "{name}");
        assert_eq!(suite.tests.iter().map(|test| &test.name).collect::<HashSet<_>>().len(), results.len());

        let edges = Coverage::of(&document, &results).edges;
        println!("{name}: {} of {} edges in {} tests", edges.covered.len(), edges.total(), results.len());
        assert_eq!(edges.uncovered, generated.unreached, "{name}");
        poor.extend((edges.uncovered.len() * 10 > edges.total() || generated.is_cut_short).then_some(name));
        assert_eq!(runner.generate(&suite).tests, []);
    }
    assert_eq!(poor, [""; 0]);
}

#[test]
fn a_huge_flow_is_covered_a_part_at_a_time() {
    let state = |n| {
        format!(
            "  s{n}:\n    agent: {{prompt: Go, tools: [go]}}\n    transitions: {{on_tool_call: {{go: s{}}}}}\n",
            (n + 1) % 10_000
        )
    };
    let states: String = (0..10_000).map(state).collect();
    let document = Document::open(&format!("id: ring\nversion: '1'\ninitial_state: s0\nstates:\n{states}")).unwrap();
    let generated = Runner::new(&document).unwrap().generate(&Suite::default());
    assert!(generated.is_cut_short && generated.tests.len() <= 200);
    assert!((1..9_000).contains(&generated.unreached.len()), "{}", generated.unreached.len());
    assert!(generated.tests.iter().all(|test| test.steps.len() <= 30));
}

#[test]
fn turns_that_send_thousands_of_variables_use_the_work_up_sooner() {
    let generated = |variables: usize| {
        let state = |n| {
            format!(
                "  s{n}: {{agent: {{prompt: Go, tools: [go]}}, transitions: {{on_tool_call: {{go: s{}}}}}}}\n",
                (n + 1) % 1000
            )
        };
        let states: String = (0..1000).map(state).collect();
        let variables: String = (0..variables).map(|n| format!("  v{n}: {{type: string}}\n")).collect();
        let text = format!("id: ring\nversion: '1'\ninitial_state: s0\nvariables:\n{variables}states:\n{states}");
        Runner::new(&Document::open(&text).unwrap()).unwrap().generate(&Suite::default())
    };
    assert!(generated(1).unreached.is_empty());
    let heavy = generated(2000);
    assert!(heavy.is_cut_short && !heavy.tests.is_empty());
}

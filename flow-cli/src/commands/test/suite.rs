//! Running, and if asked changing, one file of tests.

use super::engines::Engine;
use crate::faults::{Fault, unreadable};
use crate::files::input::{Input, read_bytes};
use crate::files::pairs::{Pair, name_of, new_suite};
use crate::files::replace::replace;
use flow_core::check::reading;
use flow_core::run::{Program, Unrunnable};
use flow_core::testing::{Coverage, Failure, Parting, Rivals, Runner, Suite, SuiteFile, Test, TestLines, TestResult};
use flow_core::view::View;
use flow_core::words::counted;
use flow_core::{Document, Key};
use serde::Serialize;
use std::collections::HashSet;
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Report {
    pub name: String,
    pub text: String,
    pub flow_file: Option<String>,
    pub engine: Option<Engine>,
    /// Why no test could be run.
    pub error: Option<Obstacle>,
    pub cases: Vec<Case>,
    pub covered: Option<Covered>,
    /// What was written to the file.
    pub changes: Vec<String>,
}

pub struct Obstacle {
    pub file: String,
    pub text: String,
    pub fault: Box<Fault>,
}

pub struct Case {
    pub name: String,
    pub line: u32,
    pub fault: Option<Fault>,
    pub path: Vec<String>,
    pub time: Duration,
    /// Only where both engines ran it.
    pub partings: Option<Vec<Parting>>,
    /// Why their agreeing may say little.
    pub caveat: Option<String>,
}

#[derive(Serialize)]
pub struct Covered {
    pub nodes: Share,
    pub edges: Share,
}

#[derive(Serialize)]
pub struct Share {
    pub covered: usize,
    pub total: usize,
    pub uncovered: Vec<String>,
}

impl Case {
    pub fn has_parted(&self) -> bool {
        self.partings.as_ref().is_some_and(|partings| !partings.is_empty())
    }
}

impl Report {
    pub fn failures(&self) -> usize {
        self.cases.iter().filter(|case| case.fault.is_some()).count()
    }

    fn obstacle(&self, fault: impl Into<Fault>) -> Obstacle {
        Obstacle { file: self.name.clone(), text: self.text.clone(), fault: Box::new(fault.into()) }
    }

    fn lacking(&self, code: &str, message: String) -> Obstacle {
        self.obstacle(Fault { code: code.into(), ..Fault::under(&reading::UNREADABLE, message) })
    }

    fn unrunnable(&self, document: &Document, why: &Unrunnable) -> Obstacle {
        match document.finding_of(why).zip(self.flow_file.clone()) {
            Some((found, file)) => {
                Obstacle { file, text: document.source().text.to_string(), fault: Box::new(found.into()) }
            }
            None => self.lacking("unrunnable", why.to_string()),
        }
    }

    fn opened(&mut self, Input { name, text, document }: Input) -> Result<Document, Obstacle> {
        self.flow_file = Some(name.clone());
        document.map_err(|fault| Obstacle { file: name, text: text.to_string(), fault: Box::new(fault) })
    }
}

impl super::Test {
    /// None for a folder's file that is no flow.
    pub(super) fn report(&self, pair: &Pair) -> Option<Report> {
        let mut report = Report::default();
        let outcome = match pair {
            Pair::Tested { suite, flows } => self.tested(suite, flows, &mut report),
            Pair::Untested { flow, is_named } => {
                let input = Some(Input::read(flow)).filter(|input| *is_named || input.document.is_ok())?;
                self.untested(flow, input, &mut report)
            }
            Pair::Unreadable { path, why } => {
                report.name = path.display().to_string();
                Err(report.obstacle(unreadable(why)))
            }
        };
        Some(Report { error: outcome.err(), ..report })
    }

    fn tested(&self, path: &Path, flows: &[PathBuf], report: &mut Report) -> Result<(), Obstacle> {
        report.name = path.display().to_string();
        let bytes = read_bytes(path).map_err(|error| report.obstacle(unreadable(error)))?;
        report.text = flow_core::syntax::text_of(&bytes).map_err(|error| report.obstacle(error))?.into();
        let file = SuiteFile::read(&report.text).map_err(|error| report.obstacle(error))?;
        let mut inputs: Vec<Input> = match &file.suite.file {
            Some(named) => vec![Input::read(&path.with_file_name(named))],
            None => flows.iter().map(|flow| Input::read(flow)).collect(),
        };
        if inputs.iter().any(|input| input.document.is_ok()) {
            inputs.retain(|input| input.document.is_ok());
        }
        let [input] = <[Input; 1]>::try_from(inputs).map_err(|inputs| {
            let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
            let why = match names[..] {
                [] => "no flow file beside these tests has their name".into(),
                _ => format!("these tests could be those of {}", names.join(" or ")),
            };
            report.lacking("no-flow-file", format!("{why}; name the flow file with `file:`"))
        })?;
        let document = report.opened(input)?;
        self.run_file(&document, file, report, |text| replace(path, text))
    }

    fn untested(&self, flow: &Path, input: Input, report: &mut Report) -> Result<(), Obstacle> {
        let path = new_suite(flow);
        report.name = path.display().to_string();
        let document = report.opened(input)?;
        if !self.generate {
            let message = format!("{} has no tests; write them in this file, or run with --generate", name_of(flow));
            return Err(report.lacking("no-tests", message));
        }
        let create = |text: &str| Ok(std::fs::File::create_new(&path)?.write_all(text.as_bytes())?);
        self.run_file(&document, SuiteFile::default(), report, create)
    }

    fn run_file(
        &self,
        document: &Document,
        mut file: SuiteFile,
        report: &mut Report,
        save: impl FnOnce(&str) -> Result<(), Box<dyn Error>>,
    ) -> Result<(), Obstacle> {
        let mode = self.mode_for(document, &file.suite, report.flow_file.as_deref());
        let compared = document.both_modes().filter(|_| self.is_comparing());
        report.engine = Some(compared.map_or_else(|| Engine::of(document, mode), |it| Engine::both(document, it)));
        let runner = Program::on(document, mode).map(|program| Runner::with(document, program));
        let rivals = compared.map(|modes| Rivals::new(document, modes)).transpose();
        let rivals = rivals.map_err(|why| report.unrunnable(document, &why))?;
        if let Err(unrunnable) = &runner
            && file.suite.tests.is_empty()
        {
            return Err(report.unrunnable(document, unrunnable));
        }
        let reviser = runner.as_ref().ok().filter(|_| !self.passes_over(document));
        let (tests, changes) = reviser.map(|runner| self.revised(runner, &file.suite)).unwrap_or_default();
        if !changes.is_empty() {
            let text =
                Suite::revised(&report.text, &tests).map_err(Box::from).and_then(|text| save(&text).map(|()| text));
            let unsaved = |why| Fault::under(&reading::UNWRITABLE, format!("no test was saved: {why}"));
            report.text = text.map_err(|why| report.obstacle(unsaved(why)))?;
            file = SuiteFile::read(&report.text).map_err(|error| report.obstacle(error))?;
            report.changes = changes;
        }
        let chosen = file.suite.tests.iter().zip(&file.lines).filter(|(test, _)| self.is_chosen(test));
        let (cases, results): (Vec<Case>, Vec<TestResult>) =
            chosen.map(|(test, lines)| case(document, &runner, rivals.as_ref(), &file.suite, test, lines)).unzip();
        report.cases = cases;
        report.covered = Some(Covered::of(document, &results));
        Ok(())
    }

    fn is_chosen(&self, test: &Test) -> bool {
        self.filter.as_ref().is_none_or(|filter| test.name.to_lowercase().contains(&filter.to_lowercase()))
    }

    /// The tests after --update and --generate, and what those did.
    fn revised(&self, runner: &Runner<'_>, suite: &Suite) -> (Vec<Test>, Vec<String>) {
        let (mut suite, mut changes) = (suite.clone(), Vec::new());
        for test in suite.tests.iter_mut().filter(|test| self.update && self.is_chosen(test)) {
            let failing = (!runner.run(test, &suite.mocks).passed()).then(|| runner.accepted(test, &suite.mocks).ok());
            let Some(accepted) = failing.flatten() else { continue };
            let loss = match test.steps.len() - accepted.steps.len() {
                0 => String::new(),
                lost => format!(", without the last {lost} of its steps, which the flow refuses"),
            };
            changes.push(format!("Updated “{}”{loss}", test.name));
            *test = accepted;
        }
        if let Some(generated) = self.generate.then(|| runner.generate(&suite)).filter(|it| !it.tests.is_empty()) {
            let more = if generated.is_cut_short { "; run it again for more" } else { "" };
            changes.push(format!("Added {}{more}", counted(generated.tests.len(), "test")));
            suite.tests.extend(generated.tests);
        }
        (suite.tests, changes)
    }
}

fn case(
    document: &Document,
    runner: &Result<Runner<'_>, Unrunnable>,
    rivals: Option<&Rivals<'_>>,
    suite: &Suite,
    test: &Test,
    lines: &TestLines,
) -> (Case, TestResult) {
    let began = Instant::now();
    let result = match runner {
        Ok(runner) => runner.run(test, &suite.mocks),
        Err(unrunnable) => TestResult::unrunnable(document, unrunnable),
    };
    let path = ids(document.view(), &result.nodes);
    let (partings, caveat) =
        rivals.map(|it| it.contrast(test, &suite.mocks)).map(|it| (it.partings, it.caveat)).unzip();
    let caveat = caveat.flatten().filter(|_| result.passed());
    let parted = partings.as_ref().and_then(|all| all.get(Parting::chief(all))).map(Failure::from);
    let fault = parted.as_ref().or(result.failure.as_ref()).map(|failure| Fault {
        code: if parted.is_some() { "engines-part" } else { "test-failed" }.into(),
        position: lines.of(failure),
        node: ids(document.view(), failure.node.as_slice()).pop(),
        path: path.clone(),
        ..Fault::under(&reading::UNREADABLE, failure.why.clone())
    });
    (
        Case { name: test.name.clone(), line: lines.test.line, fault, path, time: began.elapsed(), partings, caveat },
        result,
    )
}

fn ids(view: &View, nodes: &[Key]) -> Vec<String> {
    nodes.iter().filter_map(|node| Some(view.node(*node)?.1.id.to_string())).collect()
}

impl Covered {
    fn of(document: &Document, results: &[TestResult]) -> Self {
        let (Coverage { nodes, edges }, view) = (Coverage::of(document, results), document.view());
        let missed: HashSet<&Key> = edges.uncovered.iter().collect();
        let named = view.flows().iter().flat_map(|flow| {
            flow.edges().iter().filter(|edge| missed.contains(&edge.key)).map(|edge| {
                let from =
                    flow.source_of(edge).map_or("", |node| if node.id.is_empty() { &node.title } else { &node.id });
                format!("{from} → {}", flow.target_of(edge).map_or("the end", |node| &node.id))
            })
        });
        Self {
            nodes: Share { covered: nodes.covered.len(), total: nodes.total(), uncovered: ids(view, &nodes.uncovered) },
            edges: Share { covered: edges.covered.len(), total: edges.total(), uncovered: named.collect() },
        }
    }
}

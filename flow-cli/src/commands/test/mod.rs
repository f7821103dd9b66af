//! `turnwise test`.

mod engines;
mod junit;
mod suite;
mod text;

use crate::failure::{Failure, Outcome, print};
use crate::files::{output, pairs};
use crate::flags::mode;
use rayon::prelude::*;
use serde_json::{Value as Json, json};
use std::path::PathBuf;
use suite::Report;

#[derive(clap::Args)]
pub struct Test {
    /// Flow files, their test files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, ignore_case = true, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run only the tests with this text in their name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// The engine to run them on, where a format has a choice [default: the `mode` of the tests file, or else flow]
    #[arg(long, value_parser = mode::parser([engines::both()]))]
    mode: Option<String>,
    /// First add tests for the edges that none covers
    #[arg(long)]
    generate: bool,
    /// First have each failing test expect what now happens
    #[arg(long)]
    update: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// An array with an entry for each file
    Json,
    /// JUnit XML, for CI
    Junit,
}

impl Test {
    pub fn run(self) -> Outcome {
        self.require_one_engine_to_write()?;
        let pairs = pairs::find(&self.paths, self.generate);
        let reports: Vec<Report> = pairs.par_iter().with_max_len(1).filter_map(|pair| self.report(pair)).collect();
        self.require_mode_used(&reports)?;
        if let Some(path) = &self.junit {
            output::write(path, &junit::xml(&reports)?)?;
        }
        match self.format {
            Format::Text => print(text::all(&reports)),
            Format::Json => print(format_args!("{:#}\n", reports.iter().map(as_json).collect::<Json>())),
            Format::Junit => print(junit::xml(&reports)?),
        }?;
        if reports.iter().any(|report| report.error.is_some() || report.failures() > 0) {
            return Err(Failure::Reported);
        }
        // A run in the wrong folder must not pass.
        match (reports.iter().all(|report| report.cases.is_empty()), &self.filter) {
            (false, _) => Ok(()),
            (true, Some(filter)) => Err(Failure::Fault(format!("no test has “{filter}” in its name"))),
            (true, None) if self.generate => Err(Failure::Fault("no flow with an edge to test was found".into())),
            (true, None) => Err(Failure::Fault(
                "no tests were found; those of lead.json are in lead.tests.yaml, and --generate makes them".into(),
            )),
        }
    }
}

fn as_json(report: &Report) -> Json {
    let case = |case: &suite::Case| {
        let failure = case.fault.as_ref().map(|fault| {
            let place = fault.position;
            json!({ "message": fault.message, "line": place.line, "column": place.column, "node": fault.node })
        });
        let mut test = json!({ "name": case.name, "line": case.line, "passed": failure.is_none(), "failure": failure, "path": case.path });
        if let Some(partings) = &case.partings {
            test["partings"] = partings.iter().map(engines::as_json).collect();
            test["caveat"] = json!(case.caveat);
        }
        test
    };
    let error = report.error.as_ref().map(|suite::Obstacle { file, fault, .. }| {
        json!({ "file": file, "message": fault.message, "line": fault.position.line, "column": fault.position.column })
    });
    let tests: Json = report.cases.iter().map(case).collect();
    let (mode, engine) = report.engine.as_ref().map(|it| (it.mode, &it.name)).unzip();
    json!({
        "file": report.name, "flow_file": report.flow_file, "mode": mode, "engine": engine, "error": error,
        "tests": tests, "coverage": report.covered,
    })
}

//! The results as JUnit XML, which CI services show.

use super::engines;
use super::suite::{Case, Obstacle, Report};
use crate::failure::{Outcome, because};
use crate::faults::Fault;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

pub fn xml(reports: &[Report]) -> Outcome<String> {
    let mut all = quick_junit::Report::new("turnwise test");
    all.add_test_suites(reports.iter().map(suite));
    all.to_string().map_err(because("cannot write JUnit XML"))
}

fn suite(report: &Report) -> TestSuite {
    let case = |Case { name, line, fault, time, partings, .. }: &Case| {
        let told: String = partings.iter().flatten().flat_map(engines::lines).map(|line| format!("\n{line}")).collect();
        let status = fault.as_ref().map(|fault| status(NonSuccessKind::Failure, &report.name, fault, &told));
        let mut case = TestCase::new(name.as_str(), status.unwrap_or_else(TestCaseStatus::success));
        case.set_classname(report.name.as_str()).set_time(*time);
        case.extra.extend([("file".into(), report.name.as_str().into()), ("line".into(), line.to_string().into())]);
        case
    };
    let error = |Obstacle { file, fault, .. }: &Obstacle| {
        let mut case = TestCase::new("The tests can be run", status(NonSuccessKind::Error, file, fault, ""));
        case.set_classname(report.name.as_str());
        case
    };
    let mut suite = TestSuite::new(report.name.as_str());
    if let Some(engine) = &report.engine {
        suite.add_properties([("mode", engine.mode), ("engine", engine.name.as_str())]);
    }
    suite.add_test_cases(report.cases.iter().map(case).chain(report.error.iter().map(error)));
    suite
}

fn status(kind: NonSuccessKind, file: &str, fault: &Fault, more: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    let advice: String = fault.advice().map(|(heading, text)| format!("\n{heading}: {text}")).collect();
    status.set_message(fault.message.as_str()).set_type(fault.code.as_str());
    status.set_description(format!("{file}:{}: {}{advice}{more}", fault.position.line, fault.message));
    status
}

//! A report for CI systems.

use quick_junit::{TestCase, TestCaseStatus, TestSuite};
use seamkit_report::{Check, Severity, failure, printable};

use super::Report;
use crate::finding::Finding;

const SUITE: &str = "seamkit";

impl Report {
    /// The report as JUnit XML, with a test for each check that ran. A warning is the output of a test that passes.
    pub fn to_junit(&self) -> String {
        let mut suite = TestSuite::new(SUITE);
        suite.add_property(("cases", self.cases.to_string().as_str()));
        suite.add_test_cases(self.checks.iter().map(|&(check, runs)| self.test(check, runs)));
        if self.cases == 0 {
            suite.add_test_case(TestCase::new("cases", failure("no case ran", "")));
        }
        let mut report = quick_junit::Report::new(SUITE);
        report.add_test_suite(suite);
        report.to_string().expect("writing to memory cannot fail")
    }

    fn test(&self, check: &Check, runs: u64) -> TestCase {
        let findings: Vec<&Finding> = self.findings.iter().filter(|finding| finding.check == check).collect();
        let text = findings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
        let mut test = TestCase::new(check.id, TestCaseStatus::success());
        match (findings.first(), check.severity) {
            (Some(first), Severity::Error) => test.status = failure(&printable(&first.message), &text),
            (Some(_), _) => test.system_out = Some(text.into()),
            (None, _) => {}
        }
        test.set_classname(SUITE).set_assertions(runs as usize);
        test
    }
}

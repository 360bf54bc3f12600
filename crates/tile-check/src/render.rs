//! A report of tiles as text, JSON and JUnit.

use std::fmt;

use quick_junit::{TestCase, TestCaseStatus, TestSuite};
use seamkit_report::{Severity, counted, failure, printable};
use serde_json::json;

use crate::{CHECKS, Edges, Order, Rows, SetReport, TileFinding, TileReport};

/// Findings of one cause that the text shows.
const MOST_SHOWN: usize = 5;
/// Sets and images that were not checked, and that the text names.
const MOST_SKIPPED: usize = 40;
const SUITE: &str = "seamkit-tiles";
const NO_SEAM: &str = "no two tiles are neighbours with heights on their seam, so nothing is proved";

impl fmt::Display for TileReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sets.iter().try_for_each(|set| writeln!(f, "{set}\n"))?;
        if !self.skipped.is_empty() {
            let (shown, rest) = self.skipped.split_at(self.skipped.len().min(MOST_SKIPPED));
            let more =
                if rest.is_empty() { String::new() } else { format!(" and {} more; --json lists all", rest.len()) };
            writeln!(f, "not checked (--only chooses): {}{more}\n", printable(&shown.join(", ")))?;
        }
        for alike in self.findings.chunk_by(|a, b| (a.check, &a.set) == (b.check, &b.set)) {
            alike.iter().take(MOST_SHOWN).try_for_each(|finding| writeln!(f, "{finding}"))?;
            if alike.len() > MOST_SHOWN {
                writeln!(f, "and {} more like these; --json lists all", alike.len() - MOST_SHOWN)?;
            }
            writeln!(f, "  {:<10} {}\n", "rule", alike[0].check.explanation)?;
        }
        if self.cases == 0 {
            return write!(f, "FAILED: {NO_SEAM}");
        }
        write!(
            f,
            "{}: {} compared, {} bad, {}, {}",
            if self.passed() { "passed" } else { "FAILED" },
            counted(self.cases, "seam", "seams"),
            self.sets.iter().map(|set| set.bad_seams).sum::<u64>(),
            counted(self.count(Severity::Error), "error", "errors"),
            counted(self.count(Severity::Warning), "warning", "warnings"),
        )
    }
}

impl fmt::Display for SetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SetReport { grid: [across, down], size: [width, height], format: (depth, format), .. } = self;
        let tiles = counted(self.tiles as u64, "tile", "tiles");
        write!(f, "{}: {tiles} in a grid of {across} by {down}", printable(&self.pattern))?;
        write!(f, "\n  {:<10} {width} by {height} samples, {depth} {format}", "tile")?;
        if self.seams == 0 {
            return Ok(());
        }
        let order = if self.order == Order::Yx { "the row is first, then the column; " } else { "" };
        let rows =
            if self.rows == Rows::Up { "up the image, against its rows" } else { "down the image, with its rows" };
        write!(f, "\n  {:<10} {order}y counts {rows}", "names")?;
        if self.step != [1.0; 2] {
            write!(f, "; from tile to tile x grows by {} and y by {}", self.step[0], self.step[1])?;
        }
        let edges = match self.edges {
            Edges::Shared => "shared, so they are compared exactly",
            Edges::Separate => {
                "not shared, so there is nothing to compare exactly; steps are held to the slopes beside them"
            }
        };
        write!(f, "\n  {:<10} {edges}", "edges")
    }
}

impl fmt::Display for TileFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.check.severity, self.check.id, printable(&self.message))?;
        if self.seams.len() > 1 {
            let follows = if self.values.is_some() { "; the largest difference follows" } else { "" };
            write!(f, "\n  {:<10} {}{follows}", "bad seams", self.seams.len())?;
        }
        let mut values = self.values.iter().flatten();
        values.try_for_each(|reading| write!(f, "\n  {:<10} {}: {}", "value", printable(&reading.of), reading.value))
    }
}

impl TileReport {
    /// The report as a JSON object with `passed`, `cases`, `sets`, `skipped` and `findings`.
    pub fn to_json(&self) -> String {
        let set = |set: &SetReport| {
            json!({
                "pattern": set.pattern,
                "tiles": set.tiles,
                "grid": set.grid,
                "step": set.step,
                "size": set.size,
                "edges": match set.edges { Edges::Shared => "shared", Edges::Separate => "separate" },
                "rows": match set.rows { Rows::Down => "down", Rows::Up => "up" },
                "order": match set.order { Order::Xy => "xy", Order::Yx => "yx" },
                "seams": set.seams,
                "bad_seams": set.bad_seams,
                "samples": set.samples,
            })
        };
        let finding = |finding: &TileFinding| {
            let values = finding.values.iter().flatten();
            json!({
                "check": finding.check.id,
                "severity": finding.check.severity.to_string(),
                "message": finding.message,
                "set": finding.set,
                "tiles": finding.tiles,
                "seams": finding.seams,
                "values": values.map(|reading| json!({ "of": reading.of, "value": reading.value })).collect::<Vec<_>>(),
                "explanation": finding.check.explanation,
            })
        };
        let report = json!({
            "passed": self.passed(),
            "cases": self.cases,
            "sets": self.sets.iter().map(set).collect::<Vec<_>>(),
            "skipped": self.skipped,
            "findings": self.findings.iter().map(finding).collect::<Vec<_>>(),
        });
        format!("{report:#}")
    }

    /// The report as JUnit XML, with a test for each cause. A warning is the output of a test that passes.
    pub fn to_junit(&self) -> String {
        let mut suite = TestSuite::new(SUITE);
        suite.add_property(("cases", self.cases.to_string().as_str()));
        for &check in CHECKS {
            let findings: Vec<&TileFinding> = self.findings.iter().filter(|finding| finding.check == check).collect();
            let text = findings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
            let mut test = TestCase::new(check.id, TestCaseStatus::success());
            match (findings.first(), check.severity) {
                (Some(first), Severity::Error) => test.status = failure(&printable(&first.message), &text),
                (Some(_), _) => test.system_out = Some(text.into()),
                (None, _) => {}
            }
            test.set_classname(SUITE);
            suite.add_test_case(test);
        }
        if self.cases == 0 {
            suite.add_test_case(TestCase::new("cases", failure(NO_SEAM, "")));
        }
        let mut report = quick_junit::Report::new(SUITE);
        report.add_test_suite(suite);
        report.to_string().expect("writing to memory cannot fail")
    }
}

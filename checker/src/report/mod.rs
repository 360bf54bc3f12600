//! The result of a run, and its three forms: text, JSON and JUnit.

pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod text;

use seamkit_contract::Contract;
use seamkit_report::{Check, Severity};

use crate::finding::Finding;

/// What a run of the checker saw. It prints as a matrix, the findings and a verdict.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Report {
    /// How many cases ran.
    pub cases: u64,
    /// Whether they are only a sample of the chunks of a world, since that is endless.
    pub is_sample: bool,
    /// The versions of the contract that they ran in, oldest first.
    pub contracts: Vec<Contract>,
    /// Each check that ran, and how many times.
    pub checks: Vec<(&'static Check, u64)>,
    /// Each ordered pair of kits that met on a seam, in the order of their names.
    pub matrix: Vec<Pair>,
    /// One finding for each fault, in the order of [`Check::ALL`].
    pub findings: Vec<Finding>,
}

/// The seams between two kits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The kit to the west or north, and the kit to the east or south.
    pub kits: [String; 2],
    /// How many shared vertices were compared.
    pub vertices: u64,
    /// The largest difference in height at any of them, in metres.
    pub largest_difference: f64,
}

impl Report {
    /// Whether any case ran, and none found an error. Warnings do not count.
    pub fn passed(&self) -> bool {
        self.cases > 0 && self.count(Severity::Error) == 0
    }

    fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.check.severity == severity).count()
    }
}

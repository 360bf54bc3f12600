//! A check, as a report names it.

use std::fmt;

/// One thing that a checker looks for.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Check {
    /// Its name in every output. It never changes.
    pub id: &'static str,
    /// Whether a finding fails the run.
    pub severity: Severity,
    /// What must hold, and the usual mend.
    pub explanation: &'static str,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The run fails.
    Error,
    /// The run still passes.
    Warning,
}

/// A check whose finding fails the run.
pub const fn error(id: &'static str, explanation: &'static str) -> Check {
    Check { id, severity: Severity::Error, explanation }
}

/// A check whose finding lets the run pass.
pub const fn warning(id: &'static str, explanation: &'static str) -> Check {
    Check { id, severity: Severity::Warning, explanation }
}

/// Prints `error` or `warning`.
impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

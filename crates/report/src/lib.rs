//! What the reports of the seam checker and of the tile checker are both made of. It knows nothing of terrain.

mod check;
pub mod seam_checks;

use std::fmt;

use quick_junit::{NonSuccessKind, TestCaseStatus};

pub use self::check::{Check, Severity, error, warning};

/// One of the two values of a finding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reading {
    /// Where the value comes from, such as `forest in chunk [0, 1]` or `the base`.
    pub of: String,
    /// The value with its unit, in enough digits to tell it from any other.
    pub value: String,
}

/// The `value` that comes from `of`.
pub fn reading(of: impl fmt::Display, value: impl fmt::Display) -> Reading {
    Reading { of: of.to_string(), value: value.to_string() }
}

/// The status of a failed JUnit test.
pub fn failure(message: &str, description: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(message).set_description(description);
    status
}

/// A panic's message or a file's name may hold anything. This keeps it on its line, in a terminal and in XML.
pub fn printable(text: &str) -> String {
    const KEPT: [char; 3] = ['\\', '"', '\''];
    let escape = |part: &str| {
        let body = part.trim_end_matches(KEPT);
        format!("{}{}", body.escape_debug(), &part[body.len()..])
    };
    text.split_inclusive(KEPT).map(escape).collect()
}

/// A count with its noun.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

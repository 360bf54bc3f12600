//! A kit that does not return.

use seamkit_contract::{Fault, FaultKind, Point, remote};
use seamkit_report::reading;

use crate::finding::Flaw;

/// The seconds that one call of a kit may take if it is compiled in, and so may not be optimised.
pub(crate) const SECONDS: u32 = 15;

/// Of a kit file, which its sandbox has stopped.
pub(crate) fn inspect(fault: &Fault) -> Option<Flaw> {
    (fault.kind == FaultKind::Hang).then(|| flaw(&fault.kit, &fault.stage, fault.at, remote::SECONDS))
}

pub(crate) fn flaw(kit: &str, stage: &str, at: Point, seconds: u32) -> Flaw {
    let values = [reading(stage, "still running"), reading("allowed", format!("{seconds} s"))];
    Flaw::new(format!("`{kit}` does not return from {stage}"), at, values)
}

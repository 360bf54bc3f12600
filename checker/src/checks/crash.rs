//! A kit that overflows its stack, aborts, or runs out of memory.

use seamkit_contract::{Fault, FaultKind, Point};
use seamkit_report::reading;

use crate::finding::Flaw;

/// Of a kit file, which its sandbox has stopped.
pub(crate) fn inspect(fault: &Fault) -> Option<Flaw> {
    let FaultKind::Crash(why) = &fault.kind else { return None };
    Some(flaw(&fault.kit, &fault.stage, fault.at, why))
}

pub(crate) fn flaw(kit: &str, stage: &str, at: Point, why: &str) -> Flaw {
    Flaw::new(format!("`{kit}` crashed in {stage}"), at, [reading(stage, why), reading("allowed", "no crash")])
}

//! A kit that panics.

use seamkit_contract::{Fault, FaultKind};
use seamkit_report::reading;

use crate::finding::Flaw;

pub(crate) fn inspect(fault: &Fault) -> Option<Flaw> {
    let FaultKind::Panic(message) = &fault.kind else { return None };
    let values = [reading(&fault.stage, message), reading("allowed", "no panic")];
    Some(Flaw::new(format!("`{}` panicked in {}", fault.kit, fault.stage), fault.at, values))
}

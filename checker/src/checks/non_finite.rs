//! NaN and infinity.

use seamkit_contract::{Fault, FaultKind};
use seamkit_report::reading;

use crate::finding::Flaw;

pub(crate) fn inspect(fault: &Fault) -> Option<Flaw> {
    let FaultKind::NonFinite(value) = fault.kind else { return None };
    let values = [reading(&fault.stage, value), reading("allowed", "a finite number")];
    Some(Flaw::new(format!("`{}` gave {value} in {}", fault.kit, fault.stage), fault.at, values))
}

//! Heights that fixed point cannot hold.

use seamkit_contract::{Fault, FaultKind, HEIGHT_LIMIT};
use seamkit_report::reading;

use crate::finding::Flaw;

pub(crate) fn inspect(fault: &Fault) -> Option<Flaw> {
    let (FaultKind::Overflow(value) | FaultKind::EditOverflow { height: value, .. }) = fault.kind else { return None };
    let values = [reading(&fault.stage, format!("{value} m")), reading("allowed", format!("±{HEIGHT_LIMIT} m"))];
    Some(Flaw::new(format!("`{}` gave a height out of range in {}", fault.kit, fault.stage), fault.at, values))
}

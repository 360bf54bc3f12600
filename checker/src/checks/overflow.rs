//! Heights that fixed point cannot hold.

use seamkit_contract::{Fault, FaultKind, HEIGHT_LIMIT};

use super::Check;
use crate::finding::{Flaw, Reading};

pub(crate) static CHECK: Check = Check::error(
    "overflow",
    "Every feature, and their sum, must fit a fixed-point height. Look for a division by a number near zero.",
);

pub(crate) fn inspect(fault: &Fault) -> Option<Flaw> {
    let (FaultKind::Overflow(value) | FaultKind::EditOverflow { height: value, .. }) = fault.kind else { return None };
    let values =
        [Reading::new(&fault.stage, format!("{value} m")), Reading::new("allowed", format!("±{HEIGHT_LIMIT} m"))];
    Some(Flaw::new(format!("`{}` gave a height out of range in {}", fault.kit, fault.stage), fault.at, values))
}

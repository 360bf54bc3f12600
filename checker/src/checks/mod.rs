//! The checks, a file each, named by their ids.

pub(crate) mod chunk_line;
pub(crate) mod corner;
pub(crate) mod cosmetic_knob;
pub(crate) mod edge_base;
pub(crate) mod ground_closed;
pub(crate) mod idle_knob;
pub(crate) mod independence;
pub(crate) mod non_finite;
pub(crate) mod overflow;
pub(crate) mod panic;
pub(crate) mod purity;
pub(crate) mod reach;
pub(crate) mod scatter_ground;
pub(crate) mod scatter_id;
pub(crate) mod scatter_owner;
pub(crate) mod scatter_place;
pub(crate) mod scatter_spacing;
pub(crate) mod seam_colour;
pub(crate) mod seam_faces;
pub(crate) mod seam_height;
pub(crate) mod seam_mesh;
pub(crate) mod seam_normal;
pub(crate) mod seam_water;
pub(crate) mod shoreline;
#[cfg(test)]
mod tests;
pub(crate) mod triangle_ceiling;
pub(crate) mod water_buried;
pub(crate) mod water_drained;
pub(crate) mod water_edge;
pub(crate) mod water_join;
pub(crate) mod water_uphill;

use std::fmt;

use seamkit_contract::Fault;

use crate::tally::{Context, Tally};

/// One thing that the checker looks for.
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

impl Check {
    /// Every check, in the order of a report's findings.
    pub const ALL: &[&Check] = &[
        &panic::CHECK,
        &non_finite::CHECK,
        &overflow::CHECK,
        &seam_height::CHECK,
        &edge_base::CHECK,
        &seam_mesh::CHECK,
        &seam_normal::CHECK,
        &seam_colour::CHECK,
        &seam_faces::CHECK,
        &seam_water::CHECK,
        &corner::CHECK,
        &chunk_line::CHECK,
        &ground_closed::CHECK,
        &water_buried::CHECK,
        &water_drained::CHECK,
        &shoreline::CHECK,
        &water_uphill::CHECK,
        &water_edge::CHECK,
        &water_join::CHECK,
        &scatter_owner::CHECK,
        &scatter_ground::CHECK,
        &scatter_place::CHECK,
        &scatter_spacing::CHECK,
        &scatter_id::CHECK,
        &independence::CHECK,
        &purity::CHECK,
        &reach::CHECK,
        &triangle_ceiling::CHECK,
        &cosmetic_knob::CHECK,
        &idle_knob::CHECK,
    ];

    const fn error(id: &'static str, explanation: &'static str) -> Check {
        Check { id, severity: Severity::Error, explanation }
    }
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

/// What was built, if a kit's fault did not stop it. This runs the three checks on faults.
pub(crate) fn unless_faulty<T>(built: Result<T, Fault>, context: &Context, tally: &mut Tally) -> Option<T> {
    let fault = built.as_ref().err();
    let flaws = [
        (&panic::CHECK, fault.and_then(panic::inspect)),
        (&non_finite::CHECK, fault.and_then(non_finite::inspect)),
        (&overflow::CHECK, fault.and_then(overflow::inspect)),
    ];
    assert!(fault.is_none() || flaws.iter().any(|(_, flaw)| flaw.is_some()), "no check knows the fault {fault:?}");
    for (check, flaw) in flaws {
        tally.note(
            check,
            context,
            flaw.zip(fault).map(|(flaw, fault)| flaw.blame(Some(&fault.kit)).part(&fault.stage)),
        );
    }
    built.ok()
}

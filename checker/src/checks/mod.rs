//! The checks, a file each, named by their ids. What each tells its reader is in [`seam_checks`].

pub(crate) mod asset;
pub(crate) mod chunk_line;
pub(crate) mod corner;
pub(crate) mod cosmetic_knob;
pub(crate) mod crash;
pub(crate) mod edge_base;
pub(crate) mod ground_closed;
pub(crate) mod hang;
pub(crate) mod idle_knob;
pub(crate) mod independence;
pub(crate) mod non_finite;
pub(crate) mod overflow;
pub(crate) mod panic;
pub(crate) mod pool_level;
pub(crate) mod portable;
pub(crate) mod purity;
pub(crate) mod reach;
pub(crate) mod rerun;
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

use seamkit_contract::Fault;
use seamkit_report::seam_checks;

use crate::tally::{Context, Tally};

/// What was built, if a kit's fault did not stop it. This runs the checks on faults.
pub(crate) fn unless_faulty<T>(built: Result<T, Fault>, context: &Context, tally: &mut Tally) -> Option<T> {
    let fault = built.as_ref().err();
    let flaws = [
        (&seam_checks::PANIC, fault.and_then(panic::inspect)),
        (&seam_checks::CRASH, fault.and_then(crash::inspect)),
        (&seam_checks::HANG, fault.and_then(hang::inspect)),
        (&seam_checks::NON_FINITE, fault.and_then(non_finite::inspect)),
        (&seam_checks::OVERFLOW, fault.and_then(overflow::inspect)),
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

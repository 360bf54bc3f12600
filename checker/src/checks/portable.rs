//! A kit gives the same bits on every platform.
//!
//! A kit file computes alike everywhere, but for the bits of a NaN. So it is run with those of another processor, and it
//! stands in for another platform beside the same kit compiled in.

use seamkit_contract::{Contract, Pitch, Recipe, remote};
use seamkit_report::seam_checks;

use super::unless_faulty;
use crate::imprint::Imprint;
use crate::struck::Struck;
use crate::sweep::{Atlas, Scene, probes};
use crate::tally::Tally;

/// Compares a kit file with itself, and with its `twin` that is compiled in. A kit's fault ends it.
pub(crate) fn run(
    packed: &Recipe,
    twin: Option<&Recipe>,
    case: &str,
    only: Option<Contract>,
    atlas: &Atlas,
    struck: &Struck,
    tally: &mut Tally,
) -> Option<()> {
    let others =
        [("with the NaNs of another processor", remote::with_other_nans(packed)), ("compiled in", twin.cloned())];
    for (how, other) in others.into_iter().filter_map(|(how, other)| Some((how, other?))) {
        for mut probe in probes(packed, only, atlas) {
            // Two sines differ in their last bit, and that reaches a height at one vertex in thousands.
            if other.sha256().is_none() {
                probe.pitches = [Pitch::Half; 2];
            }
            let base = probe.base(atlas);
            let context = probe.context(case, &base);
            let mut imprint =
                |scene: &Scene| unless_faulty(struck.noting(Imprint::of_scene(scene, case, atlas)), &context, tally);
            let imprints = [imprint(&probe)?, imprint(&probe.of(&other))?];
            let flaw =
                Imprint::compare([&imprints[0], &imprints[1]], ["packed", how], "is not the same on every platform");
            tally.note(&seam_checks::PORTABLE, &context, flaw);
        }
    }
    Some(())
}

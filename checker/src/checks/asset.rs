//! A kit's images and models can be read.

use seamkit_contract::message::printable;
use seamkit_contract::{Contract, Recipe};
use seamkit_report::{reading, seam_checks};
use seamkit_world::check_assets;

use crate::finding::Flaw;
use crate::sweep::{Atlas, probes};
use crate::tally::Tally;

/// Whether there is anything to read.
pub(crate) fn applies_to(kit: &Recipe) -> bool {
    let kit = kit.description();
    !kit.models.is_empty() || kit.materials.iter().any(|material| material.images().iter().any(Option::is_some))
}

pub(crate) fn run(kit: &Recipe, case: &str, only: Option<Contract>, atlas: &Atlas, tally: &mut Tally) -> Option<()> {
    // A finding has a place, though this one is the same everywhere.
    let probe = probes(kit, only, atlas).into_iter().next()?;
    let flaw = check_assets(kit.description()).err().map(|error| {
        let message = format!("`{}` cannot use its file `{}`", kit.name(), printable(&error.file));
        let values = [reading("found", error.reason), reading("allowed", "a sound file within the limits")];
        Flaw::new(message, probe.place.at.origin(), values)
    });
    tally.note(&seam_checks::ASSET, &probe.context(case, &probe.base(atlas)), flaw);
    Some(())
}
